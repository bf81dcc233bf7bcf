//! The model's answer to a whole case.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::Case;
use super::completions::{CompletionRank, Vocabulary, completions};
use super::coverage::{Feature, Features};
use super::entries::Entry;
use super::query::Query;
use super::ranking::{self, ExpectedHit};
use super::sorting::{self, LABEL};
use crate::page_of;
use crate::scan::{Scan, ValueKind};

pub struct Expected<'e> {
    /// All the hits, in the order that the case asks for.
    pub hits: Vec<ExpectedHit<'e>>,
    /// The folded completions. The model only knows them if the query ends inside a word.
    pub completions: Option<BTreeMap<String, CompletionRank>>,
    /// The features that this answer depends on.
    pub features: Features,
}

pub fn records(hits: &[ExpectedHit]) -> Vec<(usize, u32)> {
    hits.iter().map(|hit| (hit.table, hit.row)).collect()
}

impl<'e> Expected<'e> {
    pub fn new(scan: &Scan, entries: &'e [Entry], vocabulary: &Vocabulary, case: &Case) -> Self {
        let query = Query::new(&case.typed);
        let mut expected = Self {
            hits: Vec::new(),
            completions: None,
            features: Features::new(),
        };
        let mut entries: Vec<&Entry> = entries.iter().collect();
        if let Some(table) = case.table {
            entries.retain(|entry| entry.table == table);
        }
        expected.hits = ranking::hits(&query, &entries);

        // A hidden ref plays no part, so the search starts again without it.
        if !case.through.is_empty() {
            let is_hidden =
                |&(table, row): &(usize, u32)| case.through.iter().any(|set| set.hides(table, row));
            entries.retain(|entry| !entry.refs.iter().any(is_hidden));
            expected.replace_hits(ranking::hits(&query, &entries), Feature::Through);
        }
        if case.is_exact {
            expected.replace_hits(ranking::exact_hits(&query, &entries), Feature::Exact);
        }

        // A set, a filter or a tab only removes hits. It never makes the search give near ones.
        if !case.within.is_empty() {
            let is_hidden = |table, row| case.within.iter().any(|set| set.hides(table, row));
            entries.retain(|entry| !is_hidden(entry.table, entry.row));
            expected.keep_hits(|hit| !is_hidden(hit.table, hit.row), Feature::Within);
        }
        if let Some(request) = &case.filter {
            let rows = BTreeSet::from_iter(scan.matching_rows(case.table.unwrap(), request));
            entries.retain(|entry| rows.contains(&entry.row));
            expected.keep_hits(|hit| rows.contains(&hit.row), Feature::Filter);
        }
        if let Some(tab) = case.tab {
            entries.retain(|entry| entry.table == tab);
            expected.keep_hits(|hit| hit.table == tab, Feature::Tab);
        }
        if !case.sort_keys.is_empty() {
            expected.sort(scan, case);
        }
        expected.note_features_of_page(case);

        if !query.words.is_empty() && case.typed.ends_with(char::is_alphanumeric) {
            let mut words = completions(&query, &entries, vocabulary);
            if case.is_exact {
                words.retain(|_, rank| !rank.is_loose);
            }
            expected
                .features
                .extend(words.values().map(|rank| rank.feature));
            expected.completions = Some(words);
        }
        expected
    }

    pub fn is_near(&self) -> bool {
        self.hits.iter().any(ExpectedHit::is_near)
    }

    /// Takes the hits that an option leaves. The option counts as met if it changed them and left some.
    fn replace_hits(&mut self, hits: Vec<ExpectedHit<'e>>, option: Feature) {
        if !hits.is_empty() && records(&hits) != records(&self.hits) {
            self.features.insert(option);
        }
        let was_near = self.is_near();
        self.hits = hits;
        if self.is_near() && !was_near {
            self.features.insert(Feature::NearBecauseOfSet);
        }
    }

    fn keep_hits(&mut self, is_kept: impl Fn(&ExpectedHit) -> bool, option: Feature) {
        let mut hits = self.hits.clone();
        hits.retain(is_kept);
        self.replace_hits(hits, option);
    }

    fn sort(&mut self, scan: &Scan, case: &Case) {
        let ranked_page = records(page_of(&self.hits, case.offset, case.limit));
        self.hits = sorting::sort(scan, &case.sort_keys, &self.hits);
        let page = records(page_of(&self.hits, case.offset, case.limit));
        if page == ranked_page || page.is_sorted() {
            return;
        }

        let has_several_tables = page.iter().any(|(table, _)| *table != page[0].0);
        let first_key = &case.sort_keys[0];
        self.features
            .insert(match (has_several_tables, first_key.path == [LABEL]) {
                (false, false) => Feature::SortedTable,
                (false, true) => Feature::SortedByLabel,
                (true, false) => Feature::SortedTables,
                (true, true) => Feature::SortedLabelsOfTables,
            });
        if first_key.is_descending {
            self.features.insert(Feature::SortedDescending);
        }
        if case.offset > 0 {
            self.features.insert(Feature::SortedLaterPage);
        }
    }

    /// A feature only counts as met on the page, since not all the other hits are compared in full.
    fn note_features_of_page(&mut self, case: &Case) {
        for hit in page_of(&self.hits, case.offset, case.limit) {
            let shown = &hit.best[0];
            self.features.extend(&shown.features);
            if shown.highlights.is_empty() {
                continue;
            }
            match shown.entry.kind {
                ValueKind::Number => {
                    self.features.insert(Feature::Number);
                }
                ValueKind::Text => {
                    let original = &shown.entry.text().original;
                    if original[shown.highlights[0].end..].starts_with('§') {
                        self.features.insert(Feature::ColourCode);
                    }
                }
                ValueKind::String => {}
            }
        }
    }
}
