//! Random searches: a query, and the options that go with it.

use lorepack::{Pack, Search};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::entries::Entry;
use super::sorting::{LABEL, label};
use super::spelling::Rules;
use super::typing::random_query;
use crate::filters::{Request, SortKey, random_path, random_sort_keys};
use crate::games::{FieldType, Game, table_name};
use crate::packs::Indexes;
use crate::scan::Scan;
use crate::sets::ModelSet;
use crate::{Random, pick};

/// One search to try.
pub struct Case {
    pub typed: String,
    /// The table to search, or `None` for the whole pack.
    pub table: Option<usize>,
    /// A request on `table` whose filter narrows the search.
    pub filter: Option<Request>,
    pub tab: Option<usize>,
    pub is_exact: bool,
    pub within: Vec<ModelSet>,
    pub through: Vec<ModelSet>,
    pub sort_keys: Vec<SortKey>,
    pub offset: usize,
    pub limit: usize,
    /// A path to count the hits by.
    pub counted_path: Option<Vec<String>>,
}

impl Case {
    pub fn random(
        scan: &Scan,
        entries: &[Entry],
        rules: &Rules,
        packs: &[(Indexes, Pack)],
        random: &mut Random,
    ) -> Self {
        let game = scan.game;
        let mut case = Self {
            typed: String::new(),
            table: None,
            filter: None,
            tab: None,
            is_exact: random.random_bool(0.08),
            within: Vec::new(),
            through: Vec::new(),
            sort_keys: Vec::new(),
            offset: pick(&[0, 0, 0, 0, 2, 15], random),
            limit: pick(&[0, 1, 3, 20, 20, usize::MAX], random),
            counted_path: None,
        };
        let mut sources: Vec<&Entry> = entries.iter().collect();
        if let Some(entry) = entries.choose(random) {
            if random.random_bool(0.5) {
                case.draw_options_for_table(scan, entry.table, random);
            } else {
                case.draw_options_for_pack(game, entry.table, random);
            }
            // Most queries come from the table that is listed, so that they have hits.
            if random.random_bool(0.8) {
                sources.retain(|source| source.table == entry.table);
            }
        }
        case.typed = random_query(&sources, rules, random);

        for sets in [&mut case.within, &mut case.through] {
            for _ in 0..pick(&[0, 0, 0, 0, 0, 0, 1, 2], random) {
                let table = random.random_range(0..game.tables.len());
                sets.push(ModelSet::random(game, table, packs, random));
            }
        }
        case
    }

    fn draw_options_for_table(&mut self, scan: &Scan, table: usize, random: &mut Random) {
        let game = scan.game;
        let fields = &game.tables[table].fields;
        self.table = Some(table);
        let request = Request::random(scan, table, random);
        if request.filter.is_some() && random.random_bool(0.3) {
            self.filter = Some(request);
        }
        if random.random_bool(0.3) {
            self.sort_keys = random_sort_keys(game, fields, random);
            if label(game, table).is_some() && random.random_bool(0.4) {
                self.add_sort_key(LABEL, random);
            }
        }
        let path = random_path(game, fields, false, random);
        if !matches!(path.end.innermost(), FieldType::Struct(_)) {
            self.counted_path = Some(path.names);
        }
    }

    fn draw_options_for_pack(&mut self, game: &Game, tab: usize, random: &mut Random) {
        if random.random_bool(0.2) {
            self.tab = Some(tab);
        }

        // The manual does not say how values of different types compare. So several tables are only
        // sorted by what has one type in all of them.
        let mut searched_tables: Vec<usize> = (0..game.tables.len()).collect();
        searched_tables.retain(|&table| !game.tables[table].search_paths.is_empty());
        let mut paths = Vec::new();
        for name in ["name", "note", "price"] {
            if game.tables[tab]
                .fields
                .iter()
                .any(|field| field.name == name)
            {
                paths.push(name);
            }
        }
        if let Some(name) = paths.choose(random) {
            self.counted_path = Some(vec![name.to_string()]);
        }
        let has_text_label = |&table: &usize| matches!(label(game, table), Some((_, true)));
        if searched_tables.iter().all(has_text_label) {
            paths.push(LABEL);
        }
        for _ in 0..pick(&[0, 0, 0, 1, 1, 2], random) {
            if let Some(path) = paths.choose(random) {
                self.add_sort_key(path, random);
            }
        }
    }

    fn add_sort_key(&mut self, name: &str, random: &mut Random) {
        self.sort_keys.push(SortKey {
            path: vec![name.to_owned()],
            is_descending: random.random_bool(0.5),
        });
    }

    /// Searches one of the game's packs for `typed`, with all the options but the page.
    pub fn search<'p>(
        &self,
        packs: &'p [(Indexes, Pack)],
        number: usize,
        typed: &str,
    ) -> Search<'p> {
        let (_, pack) = &packs[number];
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
        if let Some(table) = self.tab {
            search = search.tab(&table_name(table));
        }
        if self.is_exact {
            search = search.exact();
        }
        for set in &self.within {
            search = search.within(&set.in_pack[number]);
        }
        for set in &self.through {
            search = search.through(&set.in_pack[number]);
        }
        for key in &self.sort_keys {
            let path = key.path.join(".");
            search = if key.is_descending {
                search.sort_desc(&path)
            } else {
                search.sort(&path)
            };
        }
        search
    }

    pub fn describe(&self) -> String {
        let mut parts = vec![format!(
            "{:?}, page {}+{}",
            self.typed, self.offset, self.limit
        )];
        if let Some(table) = self.table {
            parts.push(format!("table {table}"));
        }
        if let Some(request) = &self.filter {
            parts.push(format!(
                "filter {} with {:?}",
                request.filter_text, request.parameters
            ));
        }
        if let Some(table) = self.tab {
            parts.push(format!("tab {table}"));
        }
        if self.is_exact {
            parts.push("exact".to_owned());
        }
        for set in &self.within {
            parts.push(format!(
                "within {} rows of table {}",
                set.rows.len(),
                set.table
            ));
        }
        for set in &self.through {
            parts.push(format!(
                "through {} rows of table {}",
                set.rows.len(),
                set.table
            ));
        }
        for key in &self.sort_keys {
            parts.push(format!("{key:?}"));
        }
        parts.join(", ")
    }
}
