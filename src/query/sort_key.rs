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
pub(crate) struct SortKey {
    pub path: Path,
    pub is_descending: bool,
}

impl SortKey {
    pub fn new(path: Path, is_descending: bool) -> Result<Self> {
        path.check_one_type()?;
        if let Some(problem) = why_unsortable(&path) {
            return Err(path.text.error(problem).with_near_miss(true));
        }
        Ok(Self {
            path,
            is_descending,
        })
    }

    /// Calls `visit` with the entry of each of `rows`.
    #[inline]
    pub(super) fn for_each_entry(
        &self,
        pack: &Pack,
        rows: &[u32],
        mut visit: impl FnMut(SortEntry),
    ) -> Result<()> {
        let column = Column::of(pack, &self.path.end)?;
        // Inverting the bits of the ordinals reverses their order.
        let inversion = if self.is_descending { u64::MAX } else { 0 };
        let mut visit_row = |row, ordinal: Option<u64>| {
            visit(SortEntry::new(ordinal.map(|it| it ^ inversion), row));
        };
        let Some((first_hop, further_hops)) = self.path.hops.split_first() else {
            return Ok(column.for_each(rows.iter().copied(), visit_row)?);
        };
        let ordinal_beyond = |hops, row| -> Result<Option<u64>> {
            match Path::follow_refs(hops, row)? {
                Some((target_row, _)) => Ok(column.ordinal(target_row)?),
                None => Ok(None),
            }
        };
        let target_count = first_hop.row_count();
        if rows.len() < 2 * target_count as usize {
            for &row in rows {
                visit_row(row, ordinal_beyond(&self.path.hops, row)?);
            }
            return Ok(());
        }

        // Many rows share each target, so the rest of the path is followed once for each target.
        let mut ordinals = Vec::with_capacity(target_count as usize);
        for target in 0..target_count {
            ordinals.push(ordinal_beyond(further_hops, target)?);
        }
        let reference = first_hop.field();
        let mut highest = None;
        Column::Data(reference).for_each(rows.iter().copied(), |row, target| {
            highest = highest.max(target);
            let ordinal = target.and_then(|target| ordinals.get(target as usize));
            visit_row(row, ordinal.copied().flatten());
        })?;
        if let Some(highest) = highest {
            reference.as_id(highest, target_count)?;
        }
        Ok(())
    }
}

/// A row and its rank by one key, packed into one number with the row in the low 32 bits. So
/// entries sort by rank, and then by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortEntry(u128);

impl SortEntry {
    pub const LAST: Self = Self(u128::MAX);

    #[inline]
    fn new(ordinal: Option<u64>, row: u32) -> Self {
        // An ordinal can be any `u64`, so it takes one more bit to put null after them all.
        let rank = ordinal.map_or(1 << 64, u128::from);
        Self((rank << 32) | u128::from(row))
    }

    #[inline]
    pub fn row(self) -> u32 {
        self.0 as u32
    }

    /// The last entry that can have the same rank.
    #[inline]
    pub fn end_of_tie(self) -> Self {
        Self(self.0 | u128::from(u32::MAX))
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
