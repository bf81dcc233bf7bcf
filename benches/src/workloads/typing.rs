//! The search box, as names are typed into it letter by letter.

use std::path::Path;

use lorepack::{Pack, RecordSet, Search};

use crate::inputs::{Corpus, Game, Keystrokes};
use crate::peers::sqlite;
use crate::peers::sqlite_search_box::SqliteSearchBox;
use crate::race::{OURS, Times, percentile, time_each, used};
use crate::report::{figure, print_table};
use crate::{Report, Result};

const PAGE: usize = 20;
/// The player owns one record in this many, which makes 5,000 of 80,000.
const OWNED_STEP: usize = 16;
const PERCENTS: [usize; 3] = [50, 99, 100];
/// The empty box, punctuation that is common and that is rare, and words that narrow nothing down.
const ODD_QUERIES: [&str; 4] = ["", ".", "‹", "a e i o u"];

pub fn run(corpus: &Corpus, names: Option<&Path>, report: &mut Report) -> Result<()> {
    let Keystrokes { queries, mut typos } = Keystrokes::new(corpus, names)?;
    let table = corpus.pack.table("entry")?;
    let peer = SqliteSearchBox::new(corpus)?;
    let game = Game::new(corpus).pack()?;
    let search = |query: &str| table.search(query).limit(PAGE);
    // SQLite only finds what matches as typed. The searches that are timed do more.
    for query in &queries {
        let ours: Vec<_> = search(query)
            .exact()
            .hits()?
            .iter()
            .map(|hit| (hit.record.position(), hit.text.to_owned()))
            .collect();
        if ours != peer.in_one_step(query, 0, PAGE)? || ours != peer.in_two_steps(query, PAGE)? {
            return Err(format!("lorepack and SQLite disagree on {query:?}").into());
        }
    }
    // A typo that happens to match as it stands would not measure fuzzy matching.
    typos.retain(|query| search(query).is_near().unwrap_or(false));

    let first_page = |query: &String| used(search(query).hits()?);
    let from_id = table.prepare("id >= ?1")?;
    let monsters = game.table("monster")?;
    let owned = RecordSet::from_keys(table, (0..table.len()).step_by(OWNED_STEP))?;
    let met = RecordSet::from_keys(monsters, (0..monsters.len()).step_by(2))?;
    let items = game.table("item")?;
    let found = RecordSet::from_keys(items, (0..items.len()).step_by(2))?;
    let [
        ours,
        exact,
        within,
        sorted,
        discovered,
        two_steps,
        one_step,
        filtered,
        bestiary,
        completions,
        counts,
    ] = time_each(
        &queries,
        [
            &first_page,
            &|query| used(search(query).exact().hits()?),
            &|query| used(search(query).within(&owned).hits()?),
            &|query| used(search(query).sort("text").hits()?),
            &|query| {
                used(
                    monsters
                        .search(query)
                        .within(&met)
                        .through(&found)
                        .limit(PAGE)
                        .hits()?,
                )
            },
            &|query| used(peer.in_two_steps(query, PAGE)?),
            &|query| used(peer.in_one_step(query, 0, PAGE)?),
            &|query| {
                used(
                    search(query)
                        .filter(&from_id)
                        .bind(table.len() / 2)
                        .hits()?,
                )
            },
            &|query| used(monsters.search(query).limit(PAGE).hits()?),
            &|query| used(search(query).limit(5).completions()?),
            &|query| used(search(query).count()?),
        ],
    )?;
    let [near] = time_each(&typos, [&first_page])?;
    let [odd] = time_each(&ODD_QUERIES.map(String::from), [&first_page])?;
    let offset = table.len() / 4;
    let deep_hits = search("e").exact().offset(offset).hits()?;
    let deep_keys = deep_hits.iter().map(|hit| hit.record.position());
    let their_hits = peer.in_one_step("e", offset, PAGE)?;
    if deep_keys.ne(their_hits.iter().map(|(key, _)| *key)) {
        return Err("lorepack and SQLite disagree on a deep page".into());
    }
    let [deep, their_deep] = time_each(
        &["e"],
        [
            &|query| used(search(query).offset(offset).hits()?),
            &|query| used(peer.in_one_step(query, offset, PAGE)?),
        ],
    )?;

    let times =
        |name: &str, times: &[f64]| line(name, |percent| figure(percentile(times, percent)));
    let ratios = |name, peer: &[f64]| {
        line(name, |percent| {
            figure(percentile(peer, percent) / percentile(&ours, percent)) + "×"
        })
    };
    let lines = [
        times("lorepack, best 20 with highlights", &ours),
        times("SQLite in two steps", &two_steps),
        times("SQLite in one step", &one_step),
        ratios("Against two steps", &two_steps),
        ratios("Against one step", &one_step),
        times("lorepack, exact", &exact),
        times("lorepack, sorted by name", &sorted),
        times(
            "lorepack, within a set of a sixteenth of the records",
            &within,
        ),
        times("lorepack, filtered to half of the records", &filtered),
        times("lorepack, the bestiary with its drops", &bestiary),
        times(
            "lorepack, the same, with half of each discovered",
            &discovered,
        ),
        times("lorepack, typos", &near),
        times("lorepack, empty and odd queries", &odd),
        times("lorepack, `e` from a quarter of the way down", &deep),
        times("SQLite in one step, for that page", &their_deep),
        times("lorepack, 5 completions", &completions),
        times("lorepack, number of hits", &counts),
    ];
    let title = format!(
        "{} keystrokes and {} typos, in µs",
        queries.len(),
        typos.len()
    );
    print_table(&title, &["", "Median", "99th percentile", "Slowest"], lines);
    for (name, percent) in [
        ("Search box, median", 50),
        ("Search box, 99th percentile", 99),
    ] {
        let times = Times(vec![
            (OURS, percentile(&ours, percent)),
            (sqlite::NAME, percentile(&two_steps, percent)),
        ]);
        report.keep(name, &times);
    }
    print_first_searches(corpus, &queries, &typos)
}

/// Prints how long it takes to open the pack, ask one thing of it, and close it.
fn print_first_searches(corpus: &Corpus, queries: &[String], typos: &[String]) -> Result<()> {
    let median = |queries: &[String], ask: fn(Search<'_>) -> Result<()>| -> Result<f64> {
        let open_and_ask = |query: &String| {
            let pack = Pack::open(&corpus.folder)?;
            ask(pack.table("entry")?.search(query))
        };
        let [times] = time_each(queries, [&open_and_ask])?;
        Ok(percentile(&times, 50))
    };
    let ordinary = median(queries, |search| used(search.limit(PAGE).hits()?))?;
    let typo = median(typos, |search| used(search.limit(PAGE).hits()?))?;
    let completion = median(queries, |search| used(search.limit(5).completions()?))?;

    let firsts = [
        ("An ordinary search", ordinary),
        ("A typo", typo),
        ("5 completions", completion),
    ];
    let lines = firsts
        .map(|(name, time)| vec![name.to_owned(), figure(time), figure(time / ordinary) + "×"]);
    let header = ["", "Median, µs", "Relative to an ordinary search"];
    print_table("The first search after opening", &header, lines);
    Ok(())
}

/// A line of the table: its name, and then `cell(percent)` for each of `PERCENTS`.
fn line(name: &str, cell: impl Fn(usize) -> String) -> Vec<String> {
    let mut cells = vec![name.to_owned()];
    cells.extend(PERCENTS.map(cell));
    cells
}
