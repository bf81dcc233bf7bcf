//! A table's search path, from its records to the documents of a field.

use lorepack_format::Kind;

use crate::query::IdSet;
use crate::read::{Hop, Lazy, lazily};
use crate::{Error, Field, Result, Table};

pub(crate) struct Route {
    /// Its place among the table's search paths.
    pub(super) number: usize,
    pub(super) hops: Vec<Hop>,
    pub(super) field: Field,
    reach: Lazy<IdSet>,
}

impl Route {
    /// The routes of `table`, less any that go through types from a later version of lorepack.
    pub fn all_of(table: Table<'_>) -> Result<Vec<Self>> {
        let mut routes = Vec::new();
        for (number, path) in table.search_paths().iter().enumerate() {
            let mut path = match table.path(path) {
                Err(Error::Query(_)) => continue,
                resolved => resolved?,
            };
            path.enter_lists();
            let (mut hops, field) = (path.hops, path.end);
            match field.stored_kind() {
                Kind::Text { .. } => {}
                Kind::String => hops.push(Hop::Target {
                    reference: field.clone(),
                    row_count: field.strings()?.count(),
                }),
                _ => continue,
            }
            routes.push(Self {
                number,
                hops,
                field,
                reach: Lazy::new(),
            });
        }
        Ok(routes)
    }

    /// The number of the table that its last ref leads to, if it has a ref.
    pub(super) fn source_table(&self) -> Option<u16> {
        let target = |hop: &Hop| {
            if let Kind::Ref { table } = hop.field().stored_kind() {
                Some(*table)
            } else {
                None
            }
        };
        self.hops.iter().rev().find_map(target)
    }

    /// Whether documents rise as their records do, which they do unless a ref or a string comes between.
    pub(super) fn keeps_key_order(&self) -> bool {
        self.hops.iter().all(|hop| matches!(hop, Hop::Elements(_)))
    }

    /// The documents that any record leads to, or `None` if they all are. Of a game's items, few are rewards.
    pub(super) fn reach(&self) -> Result<Option<&IdSet>> {
        if self.keeps_key_order() {
            return Ok(None);
        }
        let records = || IdSet::all(self.hops[0].field().rows().count());
        lazily(&self.reach, || self.forward(records())).map(Some)
    }

    /// The documents that `records` lead to.
    pub(super) fn forward(&self, records: IdSet) -> Result<IdSet> {
        Ok(self
            .hops
            .iter()
            .try_fold(records, |rows, hop| hop.forward(&rows))?)
    }

    /// The records that lead to `documents`.
    pub(super) fn backward(&self, documents: IdSet) -> Result<IdSet> {
        Ok(self
            .hops
            .iter()
            .rev()
            .try_fold(documents, |rows, hop| hop.backward(&rows))?)
    }
}
