//! The search box, as names are typed into it letter by letter.

use std::path::Path;
use std::time::Instant;

use crate::inputs::{Corpus, Game, Keystrokes};
use crate::peers::sqlite;
use crate::peers::sqlite_search_box::SqliteSearchBox;
use crate::race::{OURS, Times, percentile, time_each, used};
use crate::report::{figure, print_table};
use crate::{Report, Result};

const PAGE: usize = 20;
const PERCENTS: [usize; 3] = [50, 99, 100];
/// The empty box, punctuation that is common and that is rare, and words that narrow nothing down.
const ODD_QUERIES: [&str; 4] = ["", ".", "‹", "a e i o u"];

pub fn run(corpus: &Corpus, names: Option<&Path>, report: &mut Report) -> Result<()> {
    let Keystrokes { queries, mut slips } = Keystrokes::new(corpus, names)?;
    let table = corpus.pack.table("entry")?;
    let peer = SqliteSearchBox::new(corpus)?;
    let game = Game::new(corpus).pack()?;
    let search = |typed: &str| table.search(typed).limit(PAGE);
    for typed in &queries {
        let ours: Vec<_> = search(typed)
            .hits()?
            .iter()
            .map(|hit| (hit.record.position(), hit.text.to_owned()))
            .collect();
        if ours != peer.in_one_step(typed, PAGE)? || ours != peer.in_two_steps(typed, PAGE)? {
            return Err(format!("lorepack and SQLite disagree on {typed:?}").into());
        }
    }
    let started = Instant::now();
    corpus.pack.warm_up_search()?;
    let warm_up = started.elapsed();
    slips.retain(|typed| search(typed).exact().count().is_ok_and(|count| count == 0));

    let best = |typed: &String| used(search(typed).hits()?);
    let half = table.prepare(&format!("id >= {}", table.len() / 2))?;
    let monsters = game.table("monster")?;
    let [ours, tuned, plain, filtered, bestiary, completions, counts] = time_each(
        &queries,
        [
            &best,
            &|typed| used(peer.in_two_steps(typed, PAGE)?),
            &|typed| used(peer.in_one_step(typed, PAGE)?),
            &|typed| used(search(typed).filter(&half).hits()?),
            &|typed| used(monsters.search(typed).limit(PAGE).hits()?),
            &|typed| used(search(typed).limit(5).completions()?),
            &|typed| used(search(typed).count()?),
        ],
    )?;
    let [near] = time_each(&slips, [&best])?;
    let [odd] = time_each(&ODD_QUERIES.map(String::from), [&best])?;

    let times =
        |name: &str, times: &[f64]| line(name, |percent| figure(percentile(times, percent)));
    let ratios = |name, peer: &[f64]| {
        line(name, |percent| {
            figure(percentile(peer, percent) / percentile(&ours, percent)) + "×"
        })
    };
    let lines = [
        times("lorepack, best 20 with highlights", &ours),
        times("SQLite in two steps", &tuned),
        times("SQLite in one step", &plain),
        ratios("Against two steps", &tuned),
        ratios("Against one step", &plain),
        times("lorepack, filtered to half of the records", &filtered),
        times("lorepack, the bestiary with its drops", &bestiary),
        times("lorepack, near spellings", &near),
        times("lorepack, empty and odd queries", &odd),
        times("lorepack, 5 completions", &completions),
        times("lorepack, number of hits", &counts),
    ];
    let title = format!(
        "{} keystrokes and {} slips, after {warm_up:.0?} to warm up, in µs",
        queries.len(),
        slips.len()
    );
    print_table(&title, &["", "Median", "99th percentile", "Slowest"], lines);
    for (name, percent) in [
        ("Search box, median", 50),
        ("Search box, 99th percentile", 99),
    ] {
        report.keep(
            name,
            &Times(vec![
                (OURS, percentile(&ours, percent)),
                (sqlite::NAME, percentile(&tuned, percent)),
            ]),
        );
    }
    Ok(())
}

fn line(name: &str, cell: impl Fn(usize) -> String) -> Vec<String> {
    [name.to_owned()]
        .into_iter()
        .chain(PERCENTS.map(cell))
        .collect()
}
