//! Dotted paths through structs, lists and refs.

use std::fmt;

use lorepack_format::{Kind, MAX_DEPTH, names};

use crate::error::Snippet;
use crate::{Error, Field, Pack, Result, Table, Value};

/// Through refs and backrefs a selection grows exponentially with its path, so it stops after this many rows.
const MAX_SELECTED: usize = 1 << 22;

/// A path such as `drops.item.name`, resolved once by [`Table::path`].
#[derive(Clone)]
pub struct Path {
    pub(crate) text: Snippet,
    start: Field,
    /// A struct's fields share its rows, so only lists and refs make hops.
    pub(crate) hops: Vec<Hop>,
    pub(crate) end: Field,
}

/// A step from one set of rows to another.
#[derive(Clone)]
pub(crate) enum Hop {
    /// From the rows that hold this list to its elements.
    Elements(Field),
    /// From the rows that hold a ref to those of its target, or a string to its distinct values: `row_count` of them.
    Target { reference: Field, row_count: u32 },
}

impl Hop {
    /// The number of rows that it leads to.
    pub fn row_count(&self) -> u32 {
        match self {
            Self::Elements(list) => list.element().map_or(0, |element| element.rows().count()),
            Self::Target { row_count, .. } => *row_count,
        }
    }

    pub fn field(&self) -> &Field {
        let (Self::Elements(field) | Self::Target { reference: field, .. }) = self;
        field
    }
}

/// What a path leads to from one record.
#[derive(Clone, Debug)]
pub enum Selection<'p> {
    /// The path goes through no list, or meets a null before it does.
    One(Value<'p>),
    /// The values found through all the lists on the way, in order.
    Many(Vec<Value<'p>>),
}

impl Path {
    /// The path as it was written.
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    /// The field at its end.
    pub fn field(&self) -> &Field {
        &self.end
    }

    /// Resolves `text` from the struct `start`, which may be the root of `table`.
    pub(crate) fn resolve<'p>(
        pack: &'p Pack,
        start: &Field,
        mut table: Option<Table<'p>>,
        text: Snippet,
    ) -> Result<Self> {
        let mut path = Self { text: text.clone(), start: start.clone(), hops: Vec::new(), end: start.clone() };
        let mut offset = 0;
        for (step, written) in text.as_str().split('.').enumerate() {
            let (name, place) = (written.trim_matches('`'), text.part(offset..offset + written.len()));
            offset += written.len() + 1;
            if step > 0 {
                table = path.enter(pack, &place)?;
            }
            if step >= MAX_DEPTH || path.hops.len() > 2 * MAX_DEPTH {
                return Err(place.error(format!("a path can have {MAX_DEPTH} steps at most")));
            }
            path.end = match table.map(|table| &table.key_fields()[0]) {
                Some(position) if name == names::POSITION && position.name() == name => position.clone(),
                _ => path.end.child(name).map_err(|error| place.error(error.to_string()))?.clone(),
            };
        }
        Ok(path)
    }

    /// Moves the end into whatever lists it is.
    pub(crate) fn enter_lists(&mut self) {
        while let Some(element) = self.end.element().cloned() {
            self.hops.push(Hop::Elements(std::mem::replace(&mut self.end, element)));
        }
    }

    /// Moves the end through lists and a ref to a struct, and gives the table whose root that is, if any.
    pub(crate) fn enter<'p>(&mut self, pack: &'p Pack, place: &Snippet) -> Result<Option<Table<'p>>> {
        self.enter_lists();
        match *self.end.stored_kind() {
            Kind::Struct => Ok(None),
            Kind::Ref { table } => {
                let target = pack.table_at(table)?;
                let reference = std::mem::replace(&mut self.end, target.root().clone());
                self.hops.push(Hop::Target { reference, row_count: target.row_count() });
                Ok(Some(target))
            }
            _ => Err(place.error(format!(
                "`{}` has type {}, which has no fields",
                self.end.name(),
                self.end.type_name()
            ))),
        }
    }

    pub(crate) fn crosses_list(&self) -> bool {
        self.hops.iter().any(|hop| matches!(hop, Hop::Elements(_)))
    }

    /// Follows the refs at the start of the path from `row`. Gives the row reached and the hops that are left, or
    /// `None` at a null.
    #[inline]
    pub(crate) fn follow_refs(hops: &[Hop], mut row: u32) -> lorepack_format::Result<Option<(u32, &[Hop])>> {
        for (done, hop) in hops.iter().enumerate() {
            match (hop, hop.field().ordinal(row)?) {
                (_, None) => return Ok(None),
                (Hop::Elements(_), _) => return Ok(Some((row, &hops[done..]))),
                (Hop::Target { reference, row_count }, Some(target)) => row = reference.as_id(target, *row_count)?,
            }
        }
        Ok(Some((row, &[])))
    }

    /// Fails unless the path was resolved from `start`.
    pub(crate) fn check_start(&self, start: &Field) -> Result<()> {
        if self.start.is(start) { Ok(()) } else { Err(Error::ForeignHandle { name: self.as_str().to_owned() }) }
    }

    pub(super) fn select<'p>(&self, pack: &'p Pack, from: &Field, row: u32) -> Result<Selection<'p>> {
        self.check_start(from)?;
        let end = self.end.within(pack)?;
        Ok(match Self::follow_refs(&self.hops, row)? {
            None => Selection::One(Value::Null),
            Some((row, [])) => Selection::One(Value::read_at(pack, end, row)?),
            Some((row, hops)) => {
                let mut gatherer =
                    Gatherer { pack, end, text: &self.text, values: Vec::new(), rows_left: MAX_SELECTED };
                gatherer.gather(hops, row)?;
                Selection::Many(gatherer.values)
            }
        })
    }
}

struct Gatherer<'p, 'a> {
    pack: &'p Pack,
    end: &'p Field,
    text: &'a Snippet,
    values: Vec<Value<'p>>,
    rows_left: usize,
}

impl<'p> Gatherer<'p, '_> {
    fn gather(&mut self, hops: &[Hop], row: u32) -> Result<()> {
        self.spend()?;
        match Path::follow_refs(hops, row)? {
            None => self.push(Value::Null),
            Some((row, [])) => self.push(Value::read_at(self.pack, self.end, row)?),
            Some((row, [list, rest @ ..])) => {
                list.field().lists()?.elements.get(row)?.try_for_each(|element| self.gather(rest, element))
            }
        }
    }

    fn push(&mut self, value: Value<'p>) -> Result<()> {
        let Value::List(list) = value else {
            self.values.push(value);
            return Ok(());
        };
        list.iter().try_for_each(|element| self.spend().and_then(|()| self.push(element?)))
    }

    fn spend(&mut self) -> Result<()> {
        let too_many = || self.text.error(format!("this reaches more than {MAX_SELECTED} values from one record"));
        self.rows_left = self.rows_left.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
