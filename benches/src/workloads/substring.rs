//! Substring search: all the hits in key order, and the first 20 by name.

use super::positions;
use crate::inputs::{Class, Corpus, classes};
use crate::peers::{decoding, sqlite, tantivy};
use crate::race::{OURS, Race, Times, time_each, used};
use crate::report::{figure, print_races};
use crate::{Report, Result};

pub fn run(corpora: &[Corpus], report: &mut Report) -> Result<()> {
    for (number, corpus) in corpora.iter().enumerate() {
        let is_main_corpus = number == 0;
        let classes = classes(&corpus.folded);
        let peers = Peers::new(corpus)?;
        let title = format!("{} texts of {}", corpus.texts.len(), corpus.name);
        let all = by_class(&format!("All hits in {title}"), &classes, |needles| {
            all_hits(corpus, &peers, needles, is_main_corpus)
        })?;
        if is_main_corpus {
            let first = by_class(
                &format!("First 20 by name in {title}"),
                &classes,
                |needles| first_by_name(corpus, &peers, needles),
            )?;
            report.keep("Substring, all hits", &all);
            report.keep("Substring, first 20 by name", &first);
            print_slowest(corpus, &classes)?;
        }
    }
    Ok(())
}

/// Prints each class's race, and gives their mean.
pub fn by_class(
    title: &str,
    classes: &[Class],
    race: impl Fn(&[String]) -> Result<Times>,
) -> Result<Times> {
    let mut rows = Vec::new();
    let mut all_times = Vec::new();
    let mut long_times = Vec::new();
    for class in classes {
        let times = race(&class.needles)?;
        if class.is_long {
            long_times.push(times.clone());
        }
        all_times.push(times.clone());
        rows.push((format!("{} ({} hits)", class.name, class.mean_hits), times));
    }
    if !long_times.is_empty() && long_times.len() < all_times.len() {
        rows.push((
            "mean from 3 characters".to_owned(),
            Times::mean(&long_times),
        ));
    }
    let mean = Times::mean(&all_times);
    rows.push(("geometric mean".to_owned(), mean.clone()));
    print_races(title, &rows);
    Ok(mean)
}

struct Peers {
    sqlite: sqlite::Texts,
    tantivy: tantivy::Texts,
}

impl Peers {
    fn new(corpus: &Corpus) -> Result<Self> {
        Ok(Self {
            sqlite: sqlite::Texts::create(corpus)?,
            tantivy: tantivy::Texts::create(corpus)?,
        })
    }
}

fn all_hits(
    corpus: &Corpus,
    peers: &Peers,
    needles: &[String],
    with_decoding: bool,
) -> Result<Times> {
    let table = corpus.pack.table("entry")?;
    let filter = table.prepare("text ~ ?1")?;
    let mut race = Race::new(needles).enter_as(
        OURS,
        |typed| Ok(table.filter(&filter).bind(typed).rows()?),
        positions,
    )?;
    for count in tantivy::GRAM_COUNTS {
        race = race.enter(tantivy::POSTINGS, move |typed| {
            peers.tantivy.all_hits(typed, count)
        })?;
    }
    race = race.enter(tantivy::NAME, |typed| {
        peers.tantivy.all_hits_by_query(typed)
    })?;
    race = race.enter(sqlite::NAME, |typed| peers.sqlite.all_hits(typed))?;
    if with_decoding {
        race = race.enter("decoding", |typed| decoding::all_hits(table, typed))?;
    }
    race.run()
}

fn first_by_name(corpus: &Corpus, peers: &Peers, needles: &[String]) -> Result<Times> {
    let table = corpus.pack.table("entry")?;
    let filter = table.prepare("text ~ ?1")?;
    let name = table.path("text")?;
    let ours = |typed: &String| {
        Ok(table
            .filter(&filter)
            .bind(typed)
            .sort(&name)
            .limit(20)
            .rows()?)
    };
    let mut race = Race::new(needles).enter_as(OURS, ours, positions)?;
    for count in tantivy::GRAM_COUNTS {
        race = race.enter(tantivy::POSTINGS, move |typed| {
            peers.tantivy.first_by_name(typed, count)
        })?;
    }
    for uses_trigrams in [true, false] {
        race = race.enter(sqlite::NAME, move |typed| {
            peers.sqlite.first_by_name(typed, uses_trigrams)
        })?;
    }
    race.run()
}

/// Prints the slowest search among the needles and among phrases of the commonest short words,
/// which the index narrows down least.
fn print_slowest(corpus: &Corpus, classes: &[Class]) -> Result<()> {
    let short = classes
        .iter()
        .filter(|class| !class.is_long)
        .flat_map(|class| class.needles.iter().rev().take(6));
    let phrases = short
        .clone()
        .flat_map(|first| short.clone().map(move |second| format!("{first} {second}")));
    let needles: Vec<String> = classes
        .iter()
        .flat_map(|class| class.needles.clone())
        .chain(phrases)
        .collect();
    let table = corpus.pack.table("entry")?;
    let filter = table.prepare("text ~ ?1")?;
    let [times] = time_each(
        &needles,
        [&|typed| used(table.filter(&filter).bind(typed).rows()?)],
    )?;
    if let Some((needle, time)) = needles.iter().zip(times).max_by(|a, b| a.1.total_cmp(&b.1)) {
        println!(
            "\nThe slowest of {} needles is {needle:?}, at {} µs for all its hits.",
            needles.len(),
            figure(time)
        );
    }
    Ok(())
}
