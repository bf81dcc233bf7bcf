//! Compares the reader's answers to one case with the model's.

use std::cmp::Reverse;

use lorepack::{Hit, Search};
use lorepack_format::fold::fold;
use serde_json::json;

use super::cases::Case;
use super::coverage::{Feature, Features};
use super::expected::Expected;
use super::ranking::{Candidate, ExpectedHit};
use crate::games::{Game, table_name};
use crate::page_of;
use crate::scan::Scan;

/// Checks the first screenful of hits, and then the case's own page.
pub fn check_hits(search: &Search, game: &Game, case: &Case, expected: &Expected, context: &str) {
    check_page(search, game, (0, 30), expected, context);
    check_page(search, game, (case.offset, case.limit), expected, context);
}

/// Checks the records on one page, and their texts and highlights.
fn check_page(
    search: &Search,
    game: &Game,
    (offset, limit): (usize, usize),
    expected: &Expected,
    context: &str,
) {
    let paged_search = search.clone().offset(offset).limit(limit);
    let hits = paged_search.hits().expect(context);
    let page = page_of(&expected.hits, offset, limit);

    for position in 0..hits.len().max(page.len()) {
        let hit = hits.get(position);
        let expected_hit = page.get(position);
        let agrees = match (hit, expected_hit) {
            (Some(hit), Some(expected_hit)) => is_expected(game, hit, expected_hit),
            _ => false,
        };
        assert!(
            agrees,
            "{context}: hit {offset}+{position}\n  reader: {:?}\n  model: {:?}\n  model, for the reader's record: {:?}",
            hit.map(describe_hit),
            expected_hit.map(describe_expected),
            hit.and_then(|hit| find_record(expected, hit))
                .map(describe_expected),
        );
    }
    for hit in &hits {
        let joined_pieces: String = hit.pieces().map(|(piece, _)| piece).collect();
        assert_eq!(joined_pieces, hit.text, "{context}");
    }
    assert_eq!(
        paged_search.is_near().unwrap(),
        expected.is_near(),
        "{context}: is_near"
    );
}

fn is_same_record(hit: &Hit, expected: &ExpectedHit) -> bool {
    hit.table.name() == table_name(expected.table) && hit.record.position() == expected.row
}

fn is_expected(game: &Game, hit: &Hit, expected: &ExpectedHit) -> bool {
    let is_shown = |candidate: &Candidate| {
        let entry = candidate.entry;
        let (_, source_row) = entry.source();
        hit.path == game.tables[entry.table].search_paths[entry.path].join(".")
            && hit.source.position() == source_row
            && hit.text == entry.text().original
            && hit.ranges == candidate.highlights
    };
    is_same_record(hit, expected)
        && hit.is_near == expected.is_near()
        && expected.best.iter().any(is_shown)
}

fn find_record<'a, 'e>(expected: &'a Expected<'e>, hit: &Hit) -> Option<&'a ExpectedHit<'e>> {
    expected
        .hits
        .iter()
        .find(|other| is_same_record(hit, other))
}

fn describe_hit(hit: &Hit) -> String {
    let table = hit.table.name();
    let row = hit.record.position();
    format!(
        "{table}:{row} {} `{}` {:?}, near: {}",
        hit.path, hit.text, hit.ranges, hit.is_near
    )
}

fn describe_expected(hit: &ExpectedHit) -> String {
    let shown = &hit.best[0];
    let names: Vec<&str> = shown
        .entry
        .names()
        .map(|name| name.text.original.as_str())
        .collect();
    let names = names.join("` or `");
    format!(
        "t{}:{} `{names}` {:?}, {:?}",
        hit.table, hit.row, shown.highlights, shown.rank
    )
}

pub fn check_counts(search: &Search, game: &Game, expected: &Expected, context: &str) {
    let hits = &expected.hits;
    assert_eq!(search.count().unwrap(), hits.len(), "{context}: count");

    let mut expected_by_table = Vec::new();
    for (number, table) in game.tables.iter().enumerate() {
        let count = hits.iter().filter(|hit| hit.table == number).count();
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

pub fn check_count_by(
    search: &Search,
    scan: &Scan,
    case: &Case,
    expected: &Expected,
    met: &mut Features,
    context: &str,
) {
    let Some(path) = &case.counted_path else {
        return;
    };
    let is_hidden = |table, row| case.through.iter().any(|set| set.hides(table, row));
    let mut tallies = Vec::new();
    for (number, table) in scan.game.tables.iter().enumerate() {
        if table.fields.iter().all(|field| field.name != path[0]) {
            continue;
        }
        let hits = expected.hits.iter().filter(|hit| hit.table == number);
        let rows: Vec<u32> = hits.map(|hit| hit.row).collect();
        for (value, count) in scan.count_by(number, &rows, path, is_hidden) {
            tallies.push((table.name.as_str(), value, count));
        }
    }
    tallies.sort_by_key(|(_, value, count)| (value.is_null(), Reverse(*count)));
    if tallies.iter().any(|(table, ..)| *table != tallies[0].0) {
        met.insert(Feature::CountByOfTables);
    } else if tallies.len() > 1 {
        met.insert(Feature::CountBy);
    }

    // Texts that sort alike count as one value, which either spelling may stand for. So the values
    // are compared folded.
    let mut expected_counts = Vec::new();
    for (table, value, count) in tallies {
        expected_counts.push((table, fold(&value.to_string()), count));
    }
    let mut counts = Vec::new();
    for tally in search.count_by(&path.join(".")).expect(context) {
        counts.push((
            tally.table.name(),
            fold(&json!(tally.value).to_string()),
            tally.count,
        ));
    }
    assert_eq!(counts, expected_counts, "{context}: count by {path:?}");
}

pub fn check_completions(search: &Search, expected: &Expected, context: &str) {
    let Some(ranks) = &expected.completions else {
        return;
    };
    let completions = search.completions().unwrap();
    let mut words = Vec::new();
    for completion in &completions {
        words.push(fold(completion.word));
    }
    for word in &words {
        let count = words.iter().filter(|other| *other == word).count();
        assert_eq!(
            count,
            usize::from(ranks.contains_key(word)),
            "{context}: completion `{word}`"
        );
    }
    for (word, rank) in ranks {
        assert!(
            rank.is_optional || words.contains(word),
            "{context}: no completion `{word}`"
        );
    }
    // An optional word can be offered from a later path than its first.
    words.retain(|word| !ranks[word].is_optional);
    assert!(
        words.is_sorted_by_key(|word| (
            ranks[word].is_loose,
            ranks[word].path,
            ranks[word].text_count
        )),
        "{context}: the order of completions {words:?}, with {ranks:?}"
    );

    let page = search.clone().offset(1).limit(2).completions().unwrap();
    assert_eq!(
        page,
        page_of(&completions, 1, 2),
        "{context}: a page of completions"
    );
}

/// Checks that the first and the last completion each have hits that are not just near.
pub fn check_completions_have_hits<'p>(
    search: &Search,
    search_for: impl Fn(&str) -> Search<'p>,
    context: &str,
) {
    let completions = search.completions().unwrap();
    for completion in completions.first().into_iter().chain(completions.last()) {
        let completed = search_for(&completion.query);
        let has_hits = completed.count().unwrap() > 0 && !completed.is_near().unwrap();
        assert!(has_hits, "{context}: {completion:?} has no hits");
    }
}
