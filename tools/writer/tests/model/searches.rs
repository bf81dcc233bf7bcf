//! Random searches: their ranking, highlights, counts and completions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use lorepack::{Pack, Search};
use lorepack_format::fold::fold;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::filters::{Path, Request, random_path};
use crate::games::{FieldType, Game, LANGUAGES, random_phrase, table_name};
use crate::ranking::{Query, Text};
use crate::scan::Scan;
use crate::{Random, packs, page_of, pick, seeds};

#[test]
fn searches_match_a_linear_scan_with_and_without_indexes() {
    let mut exact_distances = BTreeSet::new();
    let mut fuzzy_distances = BTreeSet::new();
    let mut completion_count = 0;
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let game = Game::random(random);
        let language = random.random_range(0..LANGUAGES.len());
        let scan = Scan::new(&game, language);
        let packs = packs::with_and_without_indexes(&game, language, random);
        let entries = searchable_entries(&scan);

        // The model is slow on a large game.
        let case_count = if entries.len() < 5000 { 24 } else { 4 };
        for _ in 0..case_count {
            let case = Case::random(&scan, &entries, random);
            let expected = Expected::new(&scan, &entries, &case);
            let distances = expected.hits.iter().map(|hit| hit.rank.distance);
            if expected.is_fuzzy {
                fuzzy_distances.extend(distances);
            } else {
                exact_distances.extend(distances);
            }

            for (indexes, pack) in &packs {
                let context = format!("seed {seed}, {indexes:?}, {}", case.describe());
                let search = case.search(pack, &case.typed);
                check_hits(&search, &game, &case, &expected, &context);
                check_counts(&search, &game, &expected, &context);
                check_count_by(&search, &scan, &case, &expected, &context);
                check_completions(&search, &case, &expected, &context);
                completion_count += check_completions_have_hits(&search, pack, &case, &context);
            }
        }
    }
    // Agreement would mean little unless every step of the ranking was met.
    assert_eq!(exact_distances, (0..8).collect());
    assert!(
        fuzzy_distances.is_superset(&(0..=5).collect()),
        "{fuzzy_distances:?}"
    );
    assert!(completion_count > 1000, "{completion_count}");
}

/// One text on one search path of one record.
struct Entry {
    table: usize,
    row: u32,
    /// A position among the table's search paths.
    path: usize,
    text: Rc<Text>,
}

fn searchable_entries(scan: &Scan) -> Vec<Entry> {
    // A `Text` is slow to make, so entries with the same text share one.
    let mut texts = BTreeMap::new();
    let mut entries = Vec::new();
    for (table, model) in scan.game.tables.iter().enumerate() {
        for row in 0..model.rows.len() {
            for (path, names) in model.search_paths.iter().enumerate() {
                for (original, has_markup) in BTreeSet::from_iter(scan.texts(table, row, names)) {
                    let text = texts
                        .entry((original.clone(), has_markup))
                        .or_insert_with(|| Rc::new(Text::new(&original, has_markup)));
                    entries.push(Entry {
                        table,
                        row: row as u32,
                        path,
                        text: Rc::clone(text),
                    });
                }
            }
        }
    }
    entries
}

/// One search to try.
struct Case {
    typed: String,
    /// The table to search, or `None` for the whole pack.
    table: Option<usize>,
    /// A request on `table` whose filter narrows the search.
    filter: Option<Request>,
    offset: usize,
    limit: usize,
    /// A path in `table` to count the hits by.
    counted_path: Option<Path>,
}

impl Case {
    fn random(scan: &Scan, entries: &[Entry], random: &mut Random) -> Self {
        let typed = random_query(entries, random);
        let mut table = None;
        let mut filter = None;
        if let Some(entry) = entries.choose(random)
            && random.random_bool(0.7)
        {
            table = Some(entry.table);
            let request = Request::random(scan, entry.table, random);
            if request.filter.is_some() && random.random_bool(0.4) {
                filter = Some(request);
            }
        }
        let offset = pick(&[0, 0, 0, 2, 60], random);
        let limit = pick(&[0, 1, 3, 20, 20, usize::MAX], random);
        let mut counted_path = None;
        if let Some(table) = table {
            let fields = &scan.game.tables[table].fields;
            counted_path = Some(random_path(scan.game, fields, false, random));
        }
        Self {
            typed,
            table,
            filter,
            offset,
            limit,
            counted_path,
        }
    }

    /// Searches for `typed` in this case's table, with its filter.
    fn search<'p>(&self, pack: &'p Pack, typed: &str) -> Search<'p> {
        let mut search = match self.table {
            Some(table) => pack.table(&table_name(table)).unwrap().search(typed),
            None => pack.search(typed),
        };
        if let Some(request) = &self.filter {
            search = search.filter(&request.filter_text);
            for value in &request.parameters {
                search = search.bind(value.clone());
            }
        }
        search
    }

    fn describe(&self) -> String {
        let filter = self.filter.as_ref().map(Request::describe);
        format!(
            "{:?} in {:?}, {}+{}, {filter:?}",
            self.typed, self.table, self.offset, self.limit
        )
    }
}

/// Draws a few words of one of the game's texts, with up to two mistakes.
fn random_query(entries: &[Entry], random: &mut Random) -> String {
    let source = match entries.choose(random) {
        Some(entry) => entry.text.original.clone(),
        None => random_phrase(random),
    };
    let mut words: Vec<&str> = source.split(' ').collect();
    if random.random_bool(0.4) {
        words.shuffle(random);
    }
    words.truncate(random.random_range(1..=3));
    let mut phrase = words.join(" ");
    if random.random_bool(0.3) {
        phrase = fold(&phrase);
    }

    let mut characters: Vec<char> = phrase.chars().collect();
    for _ in 0..random.random_range(0..=2) {
        make_mistake(&mut characters, random);
    }
    characters.into_iter().collect()
}

fn make_mistake(characters: &mut Vec<char>, random: &mut Random) {
    const EXTRA_CHARACTERS: [char; 9] = ['e', 'É', 'м', 'の', ' ', '.', '"', '!', '7'];
    let position = random.random_range(0..=characters.len());
    match random.random_range(0..7) {
        0..=1 => characters.truncate(position),
        2 => {
            characters.drain(..position.min(2));
        }
        3 => characters.insert(position, pick(&EXTRA_CHARACTERS, random)),
        4 if position < characters.len() => {
            characters.remove(position);
        }
        5 if position + 1 < characters.len() => characters.swap(position, position + 1),
        6 => characters.retain(|character| *character != ' '),
        _ => {}
    }
}

/// Hits are sorted by these fields, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    path: usize,
    distance: usize,
    text_len: usize,
    table: usize,
    row: u32,
}

struct ExpectedHit<'e> {
    rank: Rank,
    /// The record's texts that have this rank. The reader may show any of them.
    texts: Vec<&'e Text>,
}

/// The model's answer to a case.
struct Expected<'e> {
    query: Query,
    /// The entries that are in the case's table and pass its filter.
    candidates: Vec<&'e Entry>,
    is_fuzzy: bool,
    /// All the hits, best first.
    hits: Vec<ExpectedHit<'e>>,
}

impl<'e> Expected<'e> {
    fn new(scan: &Scan, entries: &'e [Entry], case: &Case) -> Self {
        let query = Query::new(&case.typed);
        let mut candidates: Vec<&Entry> = entries.iter().collect();
        if let Some(table) = case.table {
            candidates.retain(|entry| entry.table == table);
        }
        // Typos are allowed only if nothing matches exactly, even among what the filter removes.
        let is_fuzzy = candidates
            .iter()
            .all(|entry| query.exact_distance(&entry.text).is_none());
        if let Some(request) = &case.filter {
            let rows = BTreeSet::from_iter(scan.matching_rows(case.table.unwrap(), request));
            candidates.retain(|entry| rows.contains(&entry.row));
        }
        let hits = if is_fuzzy {
            rank_hits(&candidates, |text| query.fuzzy_distance(text))
        } else {
            rank_hits(&candidates, |text| query.exact_distance(text))
        };
        Self {
            query,
            candidates,
            is_fuzzy,
            hits,
        }
    }

    /// Each folded completion of the query's last word, with the first search path that has it.
    fn completions(&self) -> BTreeMap<String, usize> {
        let (last_word, other_words) = self.query.words.split_last().unwrap();
        let mut completions = BTreeMap::new();
        for entry in &self.candidates {
            let text = &entry.text;
            let has_other_words = other_words
                .iter()
                .all(|other| text.folded.contains(&other.folded));
            if !has_other_words {
                continue;
            }
            for word in &text.words {
                let is_already_typed = other_words.iter().any(|other| other.folded == *word);
                let is_one_letter = matches!(word.as_bytes(), [b'a'..=b'z']);
                if word.starts_with(&last_word.folded) && !is_already_typed && !is_one_letter {
                    let first_path = completions.entry(word.clone()).or_insert(entry.path);
                    *first_path = entry.path.min(*first_path);
                }
            }
        }
        completions
    }
}

/// Gives one hit for each record that matches, best first.
fn rank_hits<'e>(
    entries: &[&'e Entry],
    distance_of: impl Fn(&Text) -> Option<usize>,
) -> Vec<ExpectedHit<'e>> {
    let mut texts_by_rank: BTreeMap<Rank, Vec<&Text>> = BTreeMap::new();
    for entry in entries {
        let Some(distance) = distance_of(&entry.text) else {
            continue;
        };
        let rank = Rank {
            path: entry.path,
            distance,
            text_len: entry.text.original.chars().count(),
            table: entry.table,
            row: entry.row,
        };
        texts_by_rank.entry(rank).or_default().push(&entry.text);
    }

    let mut seen_records = BTreeSet::new();
    let mut hits = Vec::new();
    for (rank, texts) in texts_by_rank {
        if seen_records.insert((rank.table, rank.row)) {
            hits.push(ExpectedHit { rank, texts });
        }
    }
    hits
}

/// Checks the records on the case's page, and their texts and highlights.
fn check_hits(search: &Search, game: &Game, case: &Case, expected: &Expected, context: &str) {
    let paged_search = search.clone().offset(case.offset).limit(case.limit);
    let hits = paged_search.hits().expect(context);
    let page = page_of(&expected.hits, case.offset, case.limit);

    let mut records = Vec::new();
    for hit in &hits {
        records.push((hit.table.name(), hit.record.position(), hit.path.to_owned()));
    }
    let mut expected_records = Vec::new();
    for ExpectedHit { rank, .. } in page {
        let table = &game.tables[rank.table];
        let path = table.search_paths[rank.path].join(".");
        expected_records.push((table.name.as_str(), rank.row, path));
    }
    assert_eq!(records, expected_records, "{context}");

    for (hit, expected_hit) in hits.iter().zip(page) {
        let text = expected_hit
            .texts
            .iter()
            .find(|text| text.original == hit.text);
        let highlights = expected
            .query
            .highlights(text.expect(context), expected.is_fuzzy);
        assert_eq!(hit.ranges, highlights, "{context}: {:?}", hit.text);
        assert_eq!(hit.is_near, expected.is_fuzzy, "{context}: {:?}", hit.text);

        let joined_pieces: String = hit.pieces().map(|(piece, _)| piece).collect();
        assert_eq!(joined_pieces, hit.text, "{context}");
    }
}

fn check_counts(search: &Search, game: &Game, expected: &Expected, context: &str) {
    let hits = &expected.hits;
    assert_eq!(search.count().unwrap(), hits.len(), "{context}");

    let exact_count = search.clone().exact().count().unwrap();
    let expected_exact_count = if expected.is_fuzzy { 0 } else { hits.len() };
    assert_eq!(exact_count, expected_exact_count, "{context}");

    let mut expected_by_table = Vec::new();
    for (number, table) in game.tables.iter().enumerate() {
        let count = hits.iter().filter(|hit| hit.rank.table == number).count();
        if count > 0 {
            expected_by_table.push((table.name.clone(), count));
        }
    }
    expected_by_table.sort_by_key(|(_, count)| Reverse(*count));
    let mut by_table = Vec::new();
    for (table, count) in search.count_by_table().unwrap() {
        by_table.push((table.name().to_owned(), count));
    }
    assert_eq!(by_table, expected_by_table, "{context}");
}

fn check_count_by(search: &Search, scan: &Scan, case: &Case, expected: &Expected, context: &str) {
    let Some(path) = &case.counted_path else {
        return;
    };
    if let FieldType::Struct(_) = path.end.innermost() {
        return;
    }
    // Texts that sort alike count as one value, which either spelling may stand for. So the values
    // are compared folded.
    let mut counts = Vec::new();
    for facet in search.count_by(&path.names.join(".")).unwrap() {
        counts.push((fold(&json!(facet.value).to_string()), facet.count));
    }
    let rows: Vec<u32> = expected.hits.iter().map(|hit| hit.rank.row).collect();
    let mut expected_counts = Vec::new();
    for (value, count) in scan.count_by(case.table.unwrap(), &rows, &path.names) {
        expected_counts.push((fold(&value.to_string()), count));
    }
    assert_eq!(counts, expected_counts, "{context}, by {:?}", path.names);
}

fn check_completions(search: &Search, case: &Case, expected: &Expected, context: &str) {
    // The model only knows how to complete a query that ends inside a word.
    if expected.query.words.is_empty() || !case.typed.ends_with(char::is_alphanumeric) {
        return;
    }
    let completions = search.completions().unwrap();
    let mut words = Vec::new();
    for completion in &completions {
        words.push(fold(completion.word));
    }
    let path_by_word = expected.completions();
    let expected_words = BTreeSet::from_iter(path_by_word.keys());
    assert_eq!(BTreeSet::from_iter(&words), expected_words, "{context}");
    assert!(
        words.is_sorted_by_key(|word| path_by_word[word]),
        "{context}"
    );

    let first_two = search.clone().limit(2).completions().unwrap();
    assert_eq!(first_two, page_of(&completions, 0, 2), "{context}");
}

/// Checks that the first few completions each find something, and returns how many it tried.
fn check_completions_have_hits(search: &Search, pack: &Pack, case: &Case, context: &str) -> usize {
    let completions = search.completions().unwrap();
    let tried = page_of(&completions, 0, 3);
    for completion in tried {
        let completed = case.search(pack, &completion.query).exact();
        assert!(completed.count().unwrap() > 0, "{context}: {completion:?}");
    }
    tried.len()
}
