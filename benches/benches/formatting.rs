//! Formatting texts with arguments, beside Fluent's `fluent-bundle`.
//!
//! Both hold 1,000 messages of each kind in memory, and write into a buffer that they reuse. Each call gets its
//! arguments anew, and either has its message at hand or finds it by its id. Fluent's isolation marks are turned off.

use std::hint::black_box;
use std::time::Instant;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use lorepack::{Pack, Text};
use lorepack_benches::Result;
use lorepack_writer::{Builder, Field, Schema, Table, Value};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MESSAGE_COUNT: usize = 1000;
const CALL_COUNT: usize = 200_000;
const ROUNDS: usize = 7;

/// A name, a language, and the same text in ICU's syntax and in Fluent's.
const KINDS: [[&str; 4]; 5] = [
    [
        "A name",
        "en",
        "Welcome back, {who}!",
        "Welcome back, { $who }!",
    ],
    [
        "A name and a number",
        "en",
        "{who} dealt {n} damage.",
        "{ $who } dealt { $n } damage.",
    ],
    [
        "An English plural",
        "en",
        "{n, plural, one {You found # coin.} other {You found # coins.}}",
        "{ $n ->\n [one] You found { $n } coin.\n *[other] You found { $n } coins.\n }",
    ],
    [
        "A Russian plural",
        "ru",
        "{who}: {n, plural, one {# волк} few {# волка} many {# волков} other {# волка}}",
        "{ $who }: { $n ->\n [one] { $n } волк\n [few] { $n } волка\n [many] { $n } волков\n *[other] { $n } волка\n }",
    ],
    [
        "A plural within a select",
        "pl",
        "{who, select, Ada {{n, plural, one {Ma # kota} few {Ma # koty} other {Ma # kotów}}} other {Nie ma kota}}",
        "{ $who ->\n [Ada] { $n ->\n [one] Ma { $n } kota\n [few] Ma { $n } koty\n *[other] Ma { $n } kotów\n }\n *[other] Nie ma kota\n }",
    ],
];

fn pack_of(language: &str, ids: &[String], text: &str) -> Result<Pack> {
    let fields = [
        Field::new("id", "string".parse()?),
        Field::new("text", "text".parse()?),
    ];
    let mut builder =
        Builder::new(Schema::new("ui", language).table(Table::new("ui", ["id"], fields)))?;
    for id in ids {
        builder.insert(
            "ui",
            Value::List(vec![id.as_str().into(), format!("{id} {text}").into()]),
        )?;
    }
    let (data, languages) = builder.finish()?.into_parts();
    Ok(Pack::from_files(data, languages)?)
}

fn bundle_of(language: &str, ids: &[String], text: &str) -> Result<FluentBundle<FluentResource>> {
    let source: String = ids
        .iter()
        .map(|id| format!("{id} = {id} {text}\n"))
        .collect();
    let resource = FluentResource::try_new(source).map_err(|(_, errors)| format!("{errors:?}"))?;
    let mut bundle = FluentBundle::new(vec![language.parse()?]);
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(resource);
    Ok(bundle)
}

/// A message's number, and a count.
type Call = (usize, u32);

/// The best time for one of `calls`, in nanoseconds.
fn time(calls: &[Call], format: impl Fn(Call, &mut String) -> Result<()>) -> Result<f64> {
    let mut buffer = String::new();
    let mut best = f64::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for &call in calls {
            buffer.clear();
            format(call, &mut buffer)?;
            black_box(&buffer);
        }
        best = best.min(start.elapsed().as_nanos() as f64 / calls.len() as f64);
    }
    Ok(best)
}

fn print_row(
    [kind, language, in_icu, in_fluent]: [&str; 4],
    ids: &[String],
    calls: &[Call],
) -> Result<()> {
    let pack = pack_of(language, ids, in_icu)?;
    let table = pack.table("ui")?;
    let field = table.field("text")?;
    let find_text =
        |number: usize| -> Result<Text<'_>> { Ok(table.require(&ids[number])?.get(&field)?) };
    let ours = |text: &Text<'_>, count: u32, out: &mut String| -> Result<()> {
        Ok(text.format_into(&[("who", "Ada".into()), ("n", count.into())], out)?)
    };

    let bundle = bundle_of(language, ids, in_fluent)?;
    let find_pattern = |number: usize| {
        bundle
            .get_message(&ids[number])
            .and_then(|message| message.value())
    };
    let theirs = |pattern: Option<_>, count: u32, out: &mut String| -> Result<()> {
        let mut arguments = FluentArgs::with_capacity(2);
        arguments.set("who", "Ada");
        arguments.set("n", count);
        let pattern = pattern.ok_or("no message")?;
        Ok(bundle.write_pattern(out, pattern, Some(&arguments), &mut Vec::new())?)
    };

    let texts: Vec<Text<'_>> = (0..ids.len()).map(find_text).collect::<Result<_>>()?;
    let patterns: Vec<_> = (0..ids.len()).map(find_pattern).collect();
    for &(number, count) in &calls[..MESSAGE_COUNT] {
        let mut formatted = [String::new(), String::new()];
        ours(&texts[number], count, &mut formatted[0])?;
        theirs(patterns[number], count, &mut formatted[1])?;
        assert_eq!(formatted[0], formatted[1]);
    }

    let at_hand = [
        time(calls, |(number, count), out| {
            ours(&texts[number], count, out)
        })?,
        time(calls, |(number, count), out| {
            theirs(patterns[number], count, out)
        })?,
    ];
    let by_id = [
        time(calls, |(number, count), out| {
            ours(&find_text(number)?, count, out)
        })?,
        time(calls, |(number, count), out| {
            theirs(find_pattern(number), count, out)
        })?,
    ];
    print!("| {kind} |");
    for [ours, theirs] in [at_hand, by_id] {
        print!(" {ours:.0} | {theirs:.0} | {:.1}× |", theirs / ours);
    }
    println!();
    Ok(())
}

fn main() -> Result<()> {
    let ids: Vec<String> = (0..MESSAGE_COUNT)
        .map(|number| format!("line-{number}"))
        .collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    // Fluent writes no separators, so the counts stay below 1,000, where the two agree.
    let next_call = |_| {
        (
            random.random_range(..ids.len()),
            random.random_range(..1000),
        )
    };
    let calls: Vec<Call> = (0..CALL_COUNT).map(next_call).collect();

    println!("\n## Formatting, in ns\n");
    println!("| Message | At hand | fluent-bundle | Ratio | By id | fluent-bundle | Ratio |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for kind in KINDS {
        print_row(kind, &ids, &calls)?;
    }
    Ok(())
}
