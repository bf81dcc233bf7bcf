use lorepack_format::blocks::Values;
use lorepack_format::{Kind, Result};

use crate::read::TextColumn;
use crate::{Field, Pack};

/// A field as ordinals, which is all that comparing and sorting need. A text's ordinal is its collation rank.
#[derive(Clone, Copy)]
pub(super) enum Column<'a> {
    Data(&'a Field),
    Text(TextColumn<'a>),
}

impl<'a> Column<'a> {
    #[inline]
    pub fn of(pack: &'a Pack, field: &'a Field) -> crate::Result<Self> {
        Ok(match field.stored_kind() {
            Kind::Text { column } => {
                Self::Text(pack.texts()?.column(*column, field.rows().count())?)
            }
            _ => Self::Data(field),
        })
    }

    #[inline]
    pub fn ordinal(self, row: u32) -> Result<Option<u64>> {
        match self {
            Self::Data(field) => field.ordinal(row),
            Self::Text(column) => column.texts().rank(row),
        }
    }

    /// The ordinals in many rows.
    pub fn ordinals(self, rows: &[u32]) -> Result<Vec<Option<u64>>> {
        match self {
            Self::Data(field) => rows.iter().map(|&row| field.ordinal(row)).collect(),
            Self::Text(column) => column.texts().ranks(rows),
        }
    }

    #[inline]
    pub fn values(self) -> Result<Option<&'a Values>> {
        match self {
            Self::Data(field) => field.values(),
            Self::Text(column) => column.values(),
        }
    }
}
