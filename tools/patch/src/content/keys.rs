//! Writes a column's values, and a ref as its target's key, which an insertion does not change.
//!
//! A key can have several fields, and those can be refs. Its **parts** are the numbers and strings
//! that they all lead to. Any other scalar is its own one part.

use lorepack_encode::{Cells, Table};
use lorepack_format::blocks::TableDef;
use lorepack_format::{Kind, MAX_DEPTH, NodeDef};

use super::numbers::Stepper;
use super::wire::{Reader, Writer};

/// The most parts of a key. Keys of several refs could otherwise double them at each step.
const MAX_PARTS: usize = 256;

/// One part in one row. These sort as keys do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar<'a> {
    Ordinal(u64),
    String(&'a str),
}

impl<'a> Scalar<'a> {
    pub fn as_ordinal(self) -> Option<u64> {
        match self {
            Self::Ordinal(ordinal) => Some(ordinal),
            Self::String(_) => None,
        }
    }

    pub fn as_string(self) -> Option<&'a str> {
        match self {
            Self::Ordinal(_) => None,
            Self::String(string) => Some(string),
        }
    }
}

pub(super) struct Part {
    /// The table and the node of each key field that leads from a ref's row to the value.
    hops: Vec<(usize, usize)>,
    is_string: bool,
}

/// The parts of a value of some `kind`. `None` if there are too many, or keys lead in a circle.
pub(super) fn parts_of(defs: &[&TableDef], kind: &Kind) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    add_parts(defs, kind, &[], &mut parts)?;
    Some(parts)
}

pub(super) fn key_fields(def: &TableDef) -> impl Iterator<Item = &NodeDef> {
    def.key
        .iter()
        .map(|&position| &def.root.children[usize::from(position)])
}

fn add_parts(
    defs: &[&TableDef],
    kind: &Kind,
    hops: &[(usize, usize)],
    parts: &mut Vec<Part>,
) -> Option<()> {
    if hops.len() > MAX_DEPTH || parts.len() == MAX_PARTS {
        return None;
    }
    match *kind {
        Kind::Ref { table } if !defs[usize::from(table)].key.is_empty() => {
            let table = usize::from(table);
            for field in key_fields(defs[table]) {
                let hops = [hops, &[(table, usize::from(field.number))]].concat();
                add_parts(defs, &field.kind, &hops, parts)?;
            }
        }
        _ => parts.push(Part {
            hops: hops.to_vec(),
            is_string: matches!(kind, Kind::String | Kind::Json),
        }),
    }
    Some(())
}

/// The value in a `row`. `None` if that is null, or is no row.
pub(super) fn scalar_at<'a>(cells: &Cells<'a>, row: usize) -> Option<Scalar<'a>> {
    match cells {
        Cells::Ordinals(ordinals) => ordinals.get(row)?.map(Scalar::Ordinal),
        Cells::Strings(strings) => strings.get(row)?.map(Scalar::String),
        Cells::Lengths(_) | Cells::Texts => None,
    }
}

impl Part {
    /// Writes this part of each of `values`. `None` if a ref leads to no record.
    pub fn write(
        &self,
        values: &[Scalar<'_>],
        tables: &[Table<'_>],
        out: &mut Writer,
    ) -> Option<()> {
        let mut stepper = Stepper::default();
        for &value in values {
            match self.follow(value, tables)? {
                Scalar::String(string) => out.terminated(string.as_bytes()),
                Scalar::Ordinal(ordinal) => out.number(stepper.encode(ordinal)),
            }
        }
        Some(())
    }

    fn follow<'a>(&self, mut value: Scalar<'a>, tables: &[Table<'a>]) -> Option<Scalar<'a>> {
        for &(table, node) in &self.hops {
            let row = value.as_ordinal()?.try_into().ok()?;
            value = scalar_at(&tables[table].columns[node].cells, row)?;
        }
        Some(value)
    }

    pub fn read<'a>(&self, count: usize, input: &mut Reader<'a>) -> Option<Vec<Scalar<'a>>> {
        if self.is_string {
            return input.items(count, |input| input.string().map(Scalar::String));
        }
        let mut stepper = Stepper::default();
        input.items(count, |input| {
            Some(Scalar::Ordinal(stepper.decode(input.number()?)))
        })
    }
}

/// Some keys, as a column for each of their parts.
#[derive(Clone, Default)]
pub(super) struct Keys<'a>(pub Vec<Vec<Scalar<'a>>>);

impl<'a> Keys<'a> {
    pub fn len(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    fn key(&self, row: usize) -> impl Iterator<Item = Scalar<'a>> {
        self.0.iter().map(move |part| part[row])
    }

    pub fn are_rising(&self) -> bool {
        (1..self.len()).all(|row| self.key(row - 1).lt(self.key(row)))
    }

    /// The row of each of `wanted` among these keys, which must rise. `None` if one is not here.
    pub fn rows_of(&self, wanted: &Self) -> Option<Vec<u64>> {
        let mut rows = Vec::with_capacity(wanted.len());
        for position in 0..wanted.len() {
            // The rows that have the key's first parts are one range, sorted by the next part.
            let mut range = 0..self.len();
            for (part, value) in self.0.iter().zip(wanted.key(position)) {
                let candidates = &part[range.clone()];
                let start = candidates.partition_point(|own| *own < value);
                let len = leading_count(&candidates[start..], value);
                range = range.start + start..range.start + start + len;
            }
            rows.push(range.next()? as u64);
        }
        Some(rows)
    }
}

/// How many of some sorted `values` are equal to `first` from their start. Mostly it is one.
fn leading_count(values: &[Scalar<'_>], first: Scalar<'_>) -> usize {
    match values {
        [own, next, ..] if *own == first && *next != first => 1,
        _ => values.partition_point(|own| *own == first),
    }
}
