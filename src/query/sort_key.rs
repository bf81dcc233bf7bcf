//! What a query can be sorted by.

use lorepack_format::Kind;

use super::column::Column;
use crate::{Pack, Path, Result, Table};

/// What [`Query::sort`](crate::Query::sort) takes: a path's text, or a [`Path`] that was resolved
/// once.
///
/// This trait is sealed: other crates cannot implement it.
pub trait IntoPath: sealed::Sealed {
    /// Resolves the path against `table`.
    #[doc(hidden)]
    fn resolve(self, table: Table<'_>) -> Result<Path>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for &str {}
    impl Sealed for &String {}
    impl Sealed for &crate::Path {}
}

impl IntoPath for &str {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        table.path(self)
    }
}

impl IntoPath for &String {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        table.path(self)
    }
}

impl IntoPath for &Path {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        self.check_start(table.root())?;
        Ok(self.clone())
    }
}

/// A path that gives each record one ordered value, and a direction.
#[derive(Clone, Debug)]
pub(super) struct SortKey {
    pub path: Path,
    pub is_descending: bool,
}

impl SortKey {
    pub fn new(path: Path, is_descending: bool) -> Result<Self> {
        path.check_one_type()?;
        if let Some(problem) = why_unsortable(&path) {
            return Err(path.text.error(problem));
        }
        Ok(Self {
            path,
            is_descending,
        })
    }

    /// For each of `rows`, a number that is smaller the earlier the row comes.
    ///
    /// An ordinal can be any `u64`, so it takes a wider type to put null after them all.
    pub fn ranks(&self, pack: &Pack, rows: &[u32]) -> Result<Vec<u128>> {
        let column = Column::of(pack, &self.path.end)?;
        rows.iter().map(|&row| self.rank(column, row)).collect()
    }

    #[inline]
    fn rank(&self, column: Column<'_>, row: u32) -> Result<u128> {
        let ordinal = match Path::follow_refs(&self.path.hops, row)? {
            Some((target_row, _)) => column.ordinal(target_row)?,
            None => None,
        };
        Ok(match ordinal {
            None => u128::MAX,
            Some(ordinal) if self.is_descending => u128::from(u64::MAX - ordinal),
            Some(ordinal) => u128::from(ordinal),
        })
    }
}

fn why_unsortable(path: &Path) -> Option<&'static str> {
    if path.crosses_list() {
        return Some("this path goes through a list, so a record has no one value to sort by");
    }
    match path.end.stored_kind() {
        Kind::List { .. } => Some("this is a list, so a record has no one value to sort by"),
        Kind::Struct | Kind::Union { .. } => Some("this has fields; sort by one of them"),
        Kind::Json => Some("a `json` value has no order"),
        Kind::Unknown => Some("this reader cannot sort that type"),
        _ => None,
    }
}
