//! The search box, as Chinese names are typed into it in pinyin, in full and by their initials.

use std::path::Path;

use lorepack::{Pack, Table};

use crate::inputs::{ChineseNames, TypedName};
use crate::peers::ib_matcher::{self, PinyinScanner};
use crate::race::{OURS, Times, percentile, time_each, used};
use crate::report::{figure, print_table};
use crate::{Report, Result};

const PAGE: usize = 20;

pub fn run(file: Option<&Path>, report: &mut Report) -> Result<()> {
    let chinese = ChineseNames::new(file)?;
    let table = chinese.pack.table("entry")?;
    let peer = PinyinScanner::new(&chinese.names);
    let typed = chinese.draw()?;
    check_names_are_found(&typed, table, &peer)?;

    let in_full = keystrokes(typed.iter().map(|name| &name.in_full));
    let initials = keystrokes(typed.iter().map(|name| &name.initials));
    let mut lines = Vec::new();
    for (kind, queries) in [("Pinyin", &in_full), ("Pinyin initials", &initials)] {
        let [our_pages, their_pages, our_counts, their_counts] = time_each(
            queries,
            [
                &|query| used(table.search(query).limit(PAGE).hits()?),
                &|query| used(peer.page(query, PAGE)),
                &|query| used(table.search(query).count()?),
                &|query| used(peer.all(query).len()),
            ],
        )?;
        lines.push(line(format!("{kind}, best 20"), &our_pages, &their_pages));
        lines.push(line(
            format!("{kind}, number of hits"),
            &our_counts,
            &their_counts,
        ));
        let times = Times(vec![
            (OURS, percentile(&our_pages, 50)),
            (ib_matcher::NAME, percentile(&their_pages, 50)),
        ]);
        report.keep(&format!("{kind}, median"), &times);
    }
    let title = format!(
        "Keystrokes in pinyin on {} names, in µs",
        chinese.names.len()
    );
    let header = [
        "",
        "Median",
        "Against ib-matcher",
        "Mean",
        "Against it",
        "99th percentile",
        "Against it",
    ];
    print_table(&title, &header, lines);

    let first_search = |name: &TypedName| {
        let pack = Pack::open(&chinese.folder)?;
        used(
            pack.table("entry")?
                .search(&name.initials)
                .limit(PAGE)
                .hits()?,
        )
    };
    let [first] = time_each(&typed, [&first_search])?;
    println!(
        "Opening the pack and a first search take {} µs.",
        figure(percentile(&first, 50))
    );
    Ok(())
}

/// The two have different tables of rare readings, so their hits cannot be required to be the same.
fn check_names_are_found(
    typed: &[TypedName],
    table: Table<'_>,
    peer: &PinyinScanner<'_>,
) -> Result<()> {
    for name in typed {
        for query in [&name.in_full, &name.initials] {
            let ours = table.search(query).hits()?;
            if !ours
                .iter()
                .any(|hit| hit.record.position() == name.position && !hit.is_near)
            {
                return Err(format!("lorepack does not find the name of {query:?}").into());
            }
            if !peer.all(query).contains(&name.position) {
                return Err(format!("ib-matcher does not find the name of {query:?}").into());
            }
        }
    }
    Ok(())
}

/// Every prefix of each of `words`.
fn keystrokes<'a>(words: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut queries = Vec::new();
    for word in words {
        for (position, last) in word.char_indices() {
            queries.push(word[..position + last.len_utf8()].to_owned());
        }
    }
    queries
}

fn line(name: String, ours: &[f64], theirs: &[f64]) -> Vec<String> {
    let measures: [fn(&[f64]) -> f64; 3] = [
        |times| percentile(times, 50),
        |times| times.iter().sum::<f64>() / times.len() as f64,
        |times| percentile(times, 99),
    ];
    let mut cells = vec![name];
    for measure in measures {
        cells.push(figure(measure(ours)));
        cells.push(figure(measure(theirs) / measure(ours)) + "×");
    }
    cells
}
