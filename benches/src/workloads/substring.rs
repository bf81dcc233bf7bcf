//! Substring search: all the hits in key order, and the first 20 by name.

use super::positions;
use crate::inputs::{Class, Corpus, classes};
use crate::peers::{decoding, sqlite, tantivy};
use crate::race::{OURS, Race, Times, time_each, used};
use crate::report::{figure, print_races};
use crate::{Report, Result};

pub fn run(corpora: &[Corpus], report: &mut Report) -> Result<()> {
    for (number, corpus) in corpora.iter().enumerate() {
        let (classes, peers) = (classes(&corpus.folded), Peers::new(corpus)?);
        let title = format!("{} texts of {}", corpus.texts.len(), corpus.name);
        let all = by_class(&format!("All hits in {title}"), &classes, |it| {
            all_hits(corpus, &peers, it, number == 0)
        })?;
        if number == 0 {
            let first = by_class(&format!("First 20 by name in {title}"), &classes, |it| {
                first_by_name(corpus, &peers, it)
            })?;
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
    let times: Vec<Times> = classes
        .iter()
        .map(|class| race(&class.needles))
        .collect::<Result<_>>()?;
    let names = classes
        .iter()
        .map(|class| format!("{} ({} hits)", class.name, class.mean_hits));
    let long = Vec::from_iter(
        times
            .iter()
            .zip(classes)
            .filter(|(_, class)| class.is_long)
            .map(|it| it.0.clone()),
    );
    let mean = Times::mean(&times);
    let mut means = vec![("geometric mean".to_owned(), mean.clone())];
    if (1..times.len()).contains(&long.len()) {
        means.insert(0, ("mean from 3 characters".to_owned(), Times::mean(&long)));
    }
    print_races(title, &Vec::from_iter(names.zip(times).chain(means)));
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
        |it| Ok(table.filter(&filter).bind(it).rows()?),
        positions,
    )?;
    for count in tantivy::GRAM_COUNTS {
        race = race.enter(tantivy::POSTINGS, move |it| {
            peers.tantivy.all_hits(it, count)
        })?;
    }
    race = race.enter(tantivy::NAME, |it| peers.tantivy.all_hits_by_query(it))?;
    race = race.enter(sqlite::NAME, |it| peers.sqlite.all_hits(it))?;
    if with_decoding {
        race = race.enter("decoding", |it| decoding::all_hits(table, it))?;
    }
    race.run()
}

fn first_by_name(corpus: &Corpus, peers: &Peers, needles: &[String]) -> Result<Times> {
    let table = corpus.pack.table("entry")?;
    let (filter, name) = (table.prepare("text ~ ?1")?, table.path("text")?);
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
        race = race.enter(tantivy::POSTINGS, move |it| {
            peers.tantivy.first_by_name(it, count)
        })?;
    }
    for uses_trigrams in [true, false] {
        race = race.enter(sqlite::NAME, move |it| {
            peers.sqlite.first_by_name(it, uses_trigrams)
        })?;
    }
    race.run()
}

/// Among the needles, and phrases of the commonest short words, which the index narrows down least.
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
