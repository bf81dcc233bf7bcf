//! Compares records of different tables, whose ordinals mean nothing to each other.

use std::cmp::Ordering;

use lorepack_format::fold::{Markup, fold};
use lorepack_format::{Kind, ordinal};

use super::column::Column;
use super::sort_key::SortKey;
use crate::{Pack, Path, Result};

/// What a record has at the path of a [`SortKey`], if that is not null.
pub(crate) enum SortValue<'a> {
    /// An integer, or the ordinal of a bool, an enum or a ref.
    Int(i128),
    Float(f64),
    String(&'a str),
    Text(RankedText<'a>),
}

pub(crate) struct RankedText<'a> {
    text: &'a str,
    markup: &'a Markup,
    column: u32,
    /// Its rank within its column.
    rank: u64,
    /// Its rank among the labels of all tables, if it is one.
    shared_rank: Option<u64>,
}

impl<'a> SortValue<'a> {
    /// Reads the value of the record `row`, or `None` for null.
    pub fn read(pack: &'a Pack, key: &'a SortKey, row: u32) -> Result<Option<Self>> {
        let field = &key.path.end;
        let Some((row, _)) = Path::follow_refs(&key.path.hops, row)? else {
            return Ok(None);
        };
        let column = Column::of(pack, field)?;
        let Some(ordinal) = column.ordinal(row)? else {
            return Ok(None);
        };
        let value = match (field.stored_kind(), column) {
            (Kind::Text { column: number }, Column::Text(column)) => Self::Text(RankedText {
                text: column.texts().originals.text(row)?,
                markup: &pack.texts()?.info.markup,
                column: *number,
                rank: ordinal,
                shared_rank: column.shared_rank(ordinal)?,
            }),
            (Kind::String, _) => {
                let strings = field.strings()?;
                Self::String(strings.text(field.as_id(ordinal, strings.count())?)?)
            }
            (Kind::Int(int), _) => Self::Int(i128::from(ordinal) - int.bias()),
            (Kind::F32, _) => Self::Float(ordinal::to_f32(ordinal).into()),
            (Kind::F64, _) => Self::Float(ordinal::to_f64(ordinal)),
            _ => Self::Int(ordinal.into()),
        };
        Ok(Some(value))
    }

    /// The ascending order of two values. Numbers come before strings and texts.
    ///
    /// This is not a total order: three texts can each be compared by a different rule. So use it
    /// to merge lists, and not to sort one.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Int(a), Self::Float(b)) => (*a as f64).total_cmp(b),
            (Self::Float(a), Self::Int(b)) => a.total_cmp(&(*b as f64)),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) if a.column == b.column => a.rank.cmp(&b.rank),
            (Self::Text(a), Self::Text(b)) if a.shared_rank.and(b.shared_rank).is_some() => {
                a.shared_rank.cmp(&b.shared_rank)
            }
            // The reader has no collator, and the folded texts are its nearest thing to one.
            _ => self.folded().cmp(&other.folded()),
        }
    }

    fn folded(&self) -> Option<String> {
        match self {
            Self::Int(_) | Self::Float(_) => None,
            Self::String(string) => Some(fold(string)),
            Self::Text(text) => Some(text.markup.fold(text.text)),
        }
    }
}
