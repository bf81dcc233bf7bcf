//! A table's search paths, resolved to the hops that lead from its records to documents.

use lorepack_format::Kind;

use super::filter_cache::FilterCache;
use crate::query::IdSet;
use crate::read::{Hop, Lazy, get_or_load};
use crate::{Error, Field, Result, Table};

/// What the searches of one table share, in all languages.
pub(super) struct TableState {
    pub paths: Vec<SearchPath>,
    pub filters: FilterCache,
}

impl TableState {
    pub fn of(table: Table<'_>) -> Result<&Self> {
        table.search_cache().get_or_load(|| {
            Ok(Self {
                paths: SearchPath::resolve_all(table)?,
                filters: FilterCache::default(),
            })
        })
    }
}

/// A resolved search path. It is the same in every language, and is kept with its table.
pub(super) struct SearchPath {
    /// Its index in [`Table::search_paths`]. The hits of an earlier path come first.
    pub index: usize,
    /// The lists and refs between the records and the documents. A string field adds a last hop,
    /// from its rows to its distinct values.
    pub hops: Vec<Hop>,
    /// The text or string field that holds the documents.
    pub field: Field,
    reachable_documents: Lazy<IdSet>,
}

impl SearchPath {
    /// Returns the search paths of `table`, which are resolved at first use. A path that goes
    /// through a type from a later version of lorepack is left out.
    pub fn all_of(table: Table<'_>) -> Result<&[Self]> {
        Ok(&TableState::of(table)?.paths)
    }

    fn resolve_all(table: Table<'_>) -> Result<Vec<Self>> {
        let mut paths = Vec::new();
        for (index, name) in table.search_paths().iter().enumerate() {
            let mut path = match table.path(name) {
                Ok(path) => path,
                Err(Error::Query(_)) => continue,
                Err(error) => return Err(error),
            };
            path.enter_lists();
            let mut hops = path.hops;
            let field = path.end;
            match field.stored_kind() {
                Kind::Text { .. } => {}
                Kind::String => hops.push(Hop::Follow {
                    reference: field.clone(),
                    row_count: field.strings()?.count(),
                }),
                _ => continue,
            }
            paths.push(Self {
                index,
                hops,
                field,
                reachable_documents: Lazy::new(),
            });
        }
        Ok(paths)
    }

    /// The number of the table that the path's last ref leads to, if it has a ref.
    pub fn source_table(&self) -> Option<u16> {
        for hop in self.hops.iter().rev() {
            if let Kind::Ref { table } = hop.field().stored_kind() {
                return Some(*table);
            }
        }
        None
    }

    /// Whether documents are numbered in the order of their records' keys. Lists preserve that
    /// order, and refs and strings do not.
    pub fn preserves_key_order(&self) -> bool {
        self.hops.iter().all(|hop| matches!(hop, Hop::Elements(_)))
    }

    /// The documents that at least one record leads to, or `None` if the path has only lists and so
    /// reaches them all. For example, a quest's `reward.name` reaches only the few items that are
    /// rewards, and the names of the other items need not be searched.
    pub fn reachable_documents(&self) -> Result<Option<&IdSet>> {
        if self.preserves_key_order() {
            return Ok(None);
        }
        let documents = get_or_load(&self.reachable_documents, || {
            let record_count = self.hops[0].field().rows().count();
            self.documents_of(IdSet::all(record_count))
        })?;
        Ok(Some(documents))
    }

    /// Returns the documents that `records` lead to, in a form that is quick to look into.
    pub fn documents_of(&self, records: IdSet) -> Result<IdSet> {
        let mut rows = records;
        for hop in &self.hops {
            rows = hop.forward(&rows)?;
        }
        match self.hops.last() {
            Some(hop) => Ok(rows.into_lookup_form(hop.row_count())),
            None => Ok(rows),
        }
    }

    /// Returns the records that lead to `documents`.
    pub fn records_of(&self, documents: IdSet) -> Result<IdSet> {
        let mut rows = documents;
        for hop in self.hops.iter().rev() {
            rows = hop.backward(&rows)?;
        }
        Ok(rows)
    }
}
