//! Random searches: their ranking, ranges, counts and completions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use lorepack::{Pack, Search};
use lorepack_format::fold::fold;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::filters::{self, Request};
use crate::games::{self, Game, Indexes, LANGUAGES, Ty};
use crate::ranking::{Query, Text};
use crate::scan::Scan;
use crate::{Random, open, seeds};

/// One text on one search path of one record.
struct Entry<'t> {
    table: usize,
    row: u32,
    path: usize,
    text: &'t Text,
}

/// What the hits are sorted by: path, distance, length, table and row.
type Rank = (usize, usize, usize, usize, u32);

fn random_query(entries: &[Entry], random: &mut Random) -> String {
    let source = entries
        .choose(random)
        .map_or_else(|| games::phrase(random), |it| it.text.written.clone());
    let mut words: Vec<&str> = source.split(' ').collect();
    if random.random_bool(0.4) {
        words.shuffle(random);
    }
    words.truncate(random.random_range(1..=3));
    let mut typed: Vec<char> = if random.random_bool(0.3) {
        fold(&words.join(" "))
    } else {
        words.join(" ")
    }
    .chars()
    .collect();
    for _ in 0..random.random_range(0..=2) {
        let at = random.random_range(0..=typed.len());
        match random.random_range(0..7) {
            0..=1 => typed.truncate(at),
            2 => drop(typed.drain(..at.min(2))),
            3 => typed.insert(
                at,
                *['e', 'É', 'м', 'の', ' ', '.', '"', '!', '7']
                    .choose(random)
                    .unwrap(),
            ),
            4 if at < typed.len() => drop(typed.drain(at..=at)),
            6 => typed.retain(|it| *it != ' '),
            5 if at + 1 < typed.len() => typed.swap(at, at + 1),
            _ => {}
        }
    }
    typed.into_iter().collect()
}

/// Each record that is a hit, best first, with the texts that it can be shown by.
fn rank<'t>(
    entries: &[&Entry<'t>],
    distance: impl Fn(&Text) -> Option<usize>,
) -> Vec<(Rank, Vec<&'t Text>)> {
    let mut ranked: BTreeMap<Rank, Vec<&Text>> = BTreeMap::new();
    for Entry {
        table,
        row,
        path,
        text,
    } in entries
    {
        if let Some(distance) = distance(text) {
            ranked
                .entry((*path, distance, text.written.chars().count(), *table, *row))
                .or_default()
                .push(text);
        }
    }
    let mut seen = BTreeSet::new();
    ranked
        .into_iter()
        .filter(|(rank, _)| seen.insert((rank.3, rank.4)))
        .collect()
}

/// Each folded completion, with the first path that has it.
fn complete(entries: &[&Entry], query: &Query) -> BTreeMap<String, usize> {
    let ((prefix, _), others) = query.words.split_last().unwrap();
    let mut completions = BTreeMap::new();
    for entry in entries
        .iter()
        .filter(|it| others.iter().all(|(word, _)| it.text.folded.contains(word)))
    {
        for word in entry
            .text
            .words
            .iter()
            .filter(|it| it.starts_with(prefix) && others.iter().all(|other| other.0 != **it))
        {
            if matches!(word.as_bytes(), [b'a'..=b'z']) {
                continue;
            }
            let path = completions.entry(word.clone()).or_insert(entry.path);
            *path = entry.path.min(*path);
        }
    }
    completions
}

fn search<'p>(
    pack: &'p Pack,
    table: Option<usize>,
    request: Option<&Request>,
    typed: &str,
) -> Search<'p> {
    let search = table.map_or_else(
        || pack.search(typed),
        |table| pack.table(&format!("t{table}")).unwrap().search(typed),
    );
    request.map_or(search.clone(), |request| {
        request
            .parameters
            .iter()
            .cloned()
            .fold(search.filter(&request.text), Search::bind)
    })
}

#[test]
fn searches_match_a_linear_scan_with_and_without_indexes() {
    let (mut distances, mut near_distances, mut completed) = (BTreeSet::new(), BTreeSet::new(), 0);
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let game = Game::random(random);
        let language = random.random_range(0..LANGUAGES.len());
        let scan = Scan::new(&game, language);
        let packs = [Indexes::All, Indexes::None, Indexes::Some]
            .map(|it| (it, open(&game, it, language, random)));

        let (mut texts, mut places) = (BTreeMap::new(), Vec::new());
        for (table, model) in game.tables.iter().enumerate() {
            for (row, (path, names)) in (0..model.rows.len())
                .flat_map(|row| model.search.iter().enumerate().map(move |it| (row, it)))
            {
                for text in BTreeSet::from_iter(scan.texts(table, row, names)) {
                    texts
                        .entry(text.clone())
                        .or_insert_with(|| Text::new(&text.0, text.1));
                    places.push((table, row as u32, path, text));
                }
            }
        }
        let entries: Vec<Entry> = places
            .into_iter()
            .map(|(table, row, path, text)| Entry {
                table,
                row,
                path,
                text: &texts[&text],
            })
            .collect();

        for _ in 0..if entries.len() < 5000 { 24 } else { 4 } {
            let typed = random_query(&entries, random);
            let table = entries
                .choose(random)
                .map(|it| it.table)
                .filter(|_| random.random_bool(0.7));
            let request = table.map(|table| Request::random(&scan, table, random));
            let request = request.filter(|it| it.filter.is_some() && random.random_bool(0.4));
            let allowed = request
                .as_ref()
                .map(|request| BTreeSet::from_iter(scan.answer(table.unwrap(), request)));
            let query = Query::new(&typed);
            let mut entries: Vec<&Entry> = entries
                .iter()
                .filter(|it| table.is_none_or(|table| it.table == table))
                .collect();
            // Near spellings are decided on before the filter applies.
            let is_near = entries.iter().all(|it| query.distance(it.text).is_none());
            entries.retain(|it| allowed.as_ref().is_none_or(|rows| rows.contains(&it.row)));

            let exact = rank(&entries, |text| query.distance(text));
            let hits = if is_near {
                rank(&entries, |text| query.near_distance(text))
            } else {
                exact
            };
            if is_near {
                &mut near_distances
            } else {
                &mut distances
            }
            .extend(hits.iter().map(|(rank, _)| rank.1));
            let (offset, limit) = (
                *[0, 0, 0, 2, 60].choose(random).unwrap(),
                *[0, 1, 3, 20, 20, usize::MAX].choose(random).unwrap(),
            );
            let page: Vec<_> = hits.iter().skip(offset).take(limit).collect();
            let counted = table.map(|table| {
                filters::random_path(&game, &game.tables[table].fields, false, random)
            });

            for (indexes, pack) in &packs {
                let context = format!(
                    "seed {seed}, {indexes:?}, {typed:?} in {table:?}, {offset}+{limit}, {:?}",
                    request.as_ref().map(Request::describe)
                );
                let search = search(pack, table, request.as_ref(), &typed);
                let found = search
                    .clone()
                    .offset(offset)
                    .limit(limit)
                    .hits()
                    .expect(&context);
                let places: Vec<_> = found
                    .iter()
                    .map(|it| {
                        (
                            it.table.name().to_owned(),
                            it.record.position(),
                            it.path.to_owned(),
                        )
                    })
                    .collect();
                let place = |&&((path, _, _, table, row), _): &&(Rank, _)| {
                    (
                        format!("t{table}"),
                        row,
                        game.tables[table].search[path].join("."),
                    )
                };
                assert_eq!(
                    places,
                    page.iter().map(place).collect::<Vec<_>>(),
                    "{context}"
                );
                for (hit, (_, texts)) in found.iter().zip(&page) {
                    let text = texts
                        .iter()
                        .find(|it| it.written == hit.text)
                        .expect(&context);
                    assert_eq!(
                        (&hit.ranges, hit.is_near),
                        (&query.ranges(text, is_near), is_near),
                        "{context}: {:?}",
                        hit.text
                    );
                    assert_eq!(
                        hit.pieces().map(|(piece, _)| piece).collect::<String>(),
                        hit.text
                    );
                }

                assert_eq!(search.count().unwrap(), hits.len(), "{context}");
                assert_eq!(
                    search.clone().exact().count().unwrap(),
                    if is_near { 0 } else { hits.len() },
                    "{context}"
                );
                let in_table = |table| {
                    (
                        format!("t{table}"),
                        hits.iter().filter(|(rank, _)| rank.3 == table).count(),
                    )
                };
                let mut by_table: Vec<_> = (0..game.tables.len())
                    .map(in_table)
                    .filter(|it| it.1 > 0)
                    .collect();
                by_table.sort_by_key(|it| Reverse(it.1));
                let found = search
                    .count_by_table()
                    .unwrap()
                    .into_iter()
                    .map(|(table, count)| (table.name().to_owned(), count));
                assert_eq!(found.collect::<Vec<_>>(), by_table, "{context}");
                if let Some(path) = counted
                    .as_ref()
                    .filter(|path| !matches!(path.end.innermost(), Ty::Struct(_)))
                {
                    let rows: Vec<u32> = hits.iter().map(|(rank, _)| rank.4).collect();
                    let found = search.count_by(&path.names.join(".")).unwrap();
                    // Texts that sort alike can be shown by either's spelling.
                    let alike = |(value, count): (serde_json::Value, usize)| {
                        (fold(&value.to_string()), count)
                    };
                    let found: Vec<_> = found
                        .iter()
                        .map(|it| alike((json!(it.value), it.count)))
                        .collect();
                    let expected: Vec<_> = scan
                        .tally(table.unwrap(), &rows, &path.names)
                        .into_iter()
                        .map(alike)
                        .collect();
                    assert_eq!(found, expected, "{context}, by {:?}", path.names);
                }

                let completions = search.completions().unwrap();
                if query.words.last().is_some() && typed.ends_with(char::is_alphanumeric) {
                    let expected = complete(&entries, &query);
                    let words: Vec<String> = completions.iter().map(|it| fold(it.word)).collect();
                    assert_eq!(
                        BTreeSet::from_iter(&words),
                        expected.keys().collect(),
                        "{context}"
                    );
                    assert!(words.is_sorted_by_key(|word| expected[word]), "{context}");
                    assert_eq!(
                        search.clone().limit(2).completions().unwrap(),
                        completions[..words.len().min(2)],
                        "{context}"
                    );
                }
                for completion in completions.iter().take(3) {
                    let search = self::search(pack, table, request.as_ref(), &completion.query);
                    assert!(
                        search.exact().count().unwrap() > 0,
                        "{context}: {completion:?}"
                    );
                    completed += 1;
                }
            }
        }
    }
    // Agreement would mean little unless every step of the ranking was met.
    assert_eq!(distances, (0..8).collect());
    assert!(
        near_distances.is_superset(&(0..=5).collect()) && completed > 1000,
        "{near_distances:?}, {completed}"
    );
}
