//! Formatting texts with arguments, beside Fluent's `fluent-bundle`.
//!
//! Both hold 1,000 messages of each kind in memory, and write into a buffer that they reuse. Each call
//! finds its message by its id, and gets its arguments anew. Fluent's isolation marks are turned off.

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

/// Nanoseconds for one of `calls`.
fn time(
    calls: &[(&str, u32)],
    mut format: impl FnMut(&str, u32, &mut String) -> Result<()>,
) -> Result<f64> {
    let mut buffer = String::new();
    let start = Instant::now();
    for &(id, count) in calls {
        buffer.clear();
        format(id, count, &mut buffer)?;
        black_box(&buffer);
    }
    Ok(start.elapsed().as_nanos() as f64 / calls.len() as f64)
}

fn main() -> Result<()> {
    let ids: Vec<String> = (0..MESSAGE_COUNT)
        .map(|number| format!("line-{number}"))
        .collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    // Fluent writes no separators, so the counts stay below 1,000, where the two agree.
    let mut next_call = |_| {
        (
            ids[random.random_range(..ids.len())].as_str(),
            random.random_range(..1000),
        )
    };
    let calls: Vec<(&str, u32)> = (0..CALL_COUNT).map(&mut next_call).collect();

    println!(
        "\n## Formatting\n\n| Message | lorepack, ns | fluent-bundle, ns | Ratio |\n| --- | ---: | ---: | ---: |"
    );
    for [kind, language, in_icu, in_fluent] in KINDS {
        let pack = pack_of(language, &ids, in_icu)?;
        let table = pack.table("ui")?;
        let field = table.field("text")?;
        let ours = |id: &str, count: u32, out: &mut String| -> Result<()> {
            let text: Text = table.require(id)?.get(field)?;
            Ok(text.format_into(&[("who", "Ada".into()), ("n", count.into())], out)?)
        };
        let bundle = bundle_of(language, &ids, in_fluent)?;
        let theirs = |id: &str, count: u32, out: &mut String| -> Result<()> {
            let pattern = bundle.get_message(id).and_then(|message| message.value());
            let mut arguments = FluentArgs::with_capacity(2);
            arguments.set("who", "Ada");
            arguments.set("n", count);
            Ok(bundle.write_pattern(
                out,
                pattern.ok_or("no message")?,
                Some(&arguments),
                &mut Vec::new(),
            )?)
        };

        for &(id, count) in &calls[..MESSAGE_COUNT] {
            let mut texts = [String::new(), String::new()];
            ours(id, count, &mut texts[0])?;
            theirs(id, count, &mut texts[1])?;
            assert_eq!(texts[0], texts[1]);
        }
        let mut best = [f64::MAX; 2];
        for _ in 0..ROUNDS {
            best[0] = best[0].min(time(&calls, ours)?);
            best[1] = best[1].min(time(&calls, theirs)?);
        }
        println!(
            "| {kind} | {:.0} | {:.0} | {:.1}× |",
            best[0],
            best[1],
            best[1] / best[0]
        );
    }
    Ok(())
}
