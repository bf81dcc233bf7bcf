//! Dotted paths through structs, lists and refs.

use std::fmt;

use lorepack_format::{Kind, MAX_DEPTH, names};
use smallvec::SmallVec;

use crate::error::Snippet;
use crate::{Error, Field, Pack, Result, Table};

/// A path such as `drops.item.name`, resolved once by [`Table::path`].
#[derive(Clone)]
pub struct Path {
    pub(crate) text: Snippet,
    start: Field,
    /// A struct's fields share its rows, so only lists and refs make hops.
    pub(crate) hops: Vec<Hop>,
    pub(crate) end: Field,
    /// If it names a field that has several types in a union, `end` is that union, and each of these goes on from it
    /// through one of them.
    pub(crate) branches: Vec<Path>,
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
        let (Self::Elements(field)
        | Self::Target {
            reference: field, ..
        }) = self;
        field
    }
}

impl Path {
    /// The path as it was written.
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    /// The field at its end, or the union in which it names fields of several types.
    pub fn field(&self) -> &Field {
        &self.end
    }

    /// Resolves `text` from the struct `start`, which may be the root of `table`.
    pub(crate) fn resolve<'p>(
        pack: &'p Pack,
        start: &Field,
        table: Option<Table<'p>>,
        text: Snippet,
    ) -> Result<Self> {
        let steps = text.as_str().split('.').scan(0, |offset, written| {
            let place = text.part(*offset..*offset + written.len());
            *offset += written.len() + 1;
            Some(place)
        });
        let steps: SmallVec<[Snippet; 4]> = steps.take(MAX_DEPTH + 1).collect();
        if let Some(extra) = steps.get(MAX_DEPTH) {
            return Err(too_long(extra));
        }
        let mut path = Self::empty(start, text);
        path.extend(pack, table, &steps, true)?;
        Ok(path)
    }

    fn empty(start: &Field, text: Snippet) -> Self {
        Self {
            text,
            start: start.clone(),
            hops: Vec::new(),
            end: start.clone(),
            branches: Vec::new(),
        }
    }

    /// Takes `steps` from the struct at the end, which may be the root of `table`.
    fn extend<'p>(
        &mut self,
        pack: &'p Pack,
        mut table: Option<Table<'p>>,
        steps: &[Snippet],
        may_fork: bool,
    ) -> Result<()> {
        for (step, place) in steps.iter().enumerate() {
            let name = super::quote::unquote_name(place.as_str());
            if step > 0 {
                table = self.enter(pack, place)?;
            }
            if self.hops.len() > 2 * MAX_DEPTH {
                return Err(too_long(place));
            }
            if matches!(self.end.stored_kind(), Kind::Union { .. })
                && self.end.namesakes(name).nth(1).is_some()
            {
                // Each further fork would multiply the branches.
                let second =
                    || place.error("a path can go through only one field that has several types");
                return if may_fork {
                    self.fork(pack, name, &steps[step + 1..])
                } else {
                    Err(second())
                };
            }
            self.end = match table.map(|table| &table.key_fields()[0]) {
                Some(position) if name == names::POSITION && position.name() == name => {
                    position.clone()
                }
                _ => self
                    .end
                    .child(name)
                    .map_err(|error| place.error(error.to_string()))?
                    .clone(),
            };
        }
        Ok(())
    }

    /// Makes a branch for each field `name` of the union at the end that has the `rest` of the path.
    fn fork(&mut self, pack: &Pack, name: &str, rest: &[Snippet]) -> Result<()> {
        let branches = self.end.namesakes(name).map(|field| {
            let mut branch = Self {
                end: field.clone(),
                ..Self::empty(&self.end, self.text.clone())
            };
            if let Some(next) = rest.first() {
                let table = branch.enter(pack, next)?;
                branch.extend(pack, table, rest, false)?;
            }
            Ok(branch)
        });
        self.branches = those_that_fit(branches)?;
        Ok(())
    }

    /// Fails if it leads to values of several types, which have no order among them.
    pub(crate) fn check_one_type(&self) -> Result<()> {
        let problem = "this has a different type in each of several variants, so its values cannot be compared";
        if self.branches.is_empty() {
            Ok(())
        } else {
            Err(self.text.error(problem))
        }
    }

    /// Moves the end into whatever lists it is.
    pub(crate) fn enter_lists(&mut self) {
        while let Some(element) = self.end.element().cloned() {
            self.hops
                .push(Hop::Elements(std::mem::replace(&mut self.end, element)));
        }
    }

    /// Moves the end through lists and a ref to a struct, and gives the table whose root that is, if any.
    pub(crate) fn enter<'p>(
        &mut self,
        pack: &'p Pack,
        place: &Snippet,
    ) -> Result<Option<Table<'p>>> {
        self.enter_lists();
        match *self.end.stored_kind() {
            Kind::Struct | Kind::Union { .. } => Ok(None),
            Kind::Ref { table } => {
                let target = pack.table_at(table)?;
                let reference = std::mem::replace(&mut self.end, target.root().clone());
                self.hops.push(Hop::Target {
                    reference,
                    row_count: target.row_count(),
                });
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
    pub(crate) fn follow_refs(
        hops: &[Hop],
        mut row: u32,
    ) -> lorepack_format::Result<Option<(u32, &[Hop])>> {
        for (done, hop) in hops.iter().enumerate() {
            match (hop, hop.field().ordinal(row)?) {
                (_, None) => return Ok(None),
                (Hop::Elements(_), _) => return Ok(Some((row, &hops[done..]))),
                (
                    Hop::Target {
                        reference,
                        row_count,
                    },
                    Some(target),
                ) => row = reference.as_id(target, *row_count)?,
            }
        }
        Ok(Some((row, &[])))
    }

    /// Fails unless the path was resolved from `start`.
    pub(crate) fn check_start(&self, start: &Field) -> Result<()> {
        if self.start.is(start) {
            Ok(())
        } else {
            Err(Error::ForeignHandle {
                name: self.as_str().to_owned(),
            })
        }
    }
}

fn too_long(place: &Snippet) -> Error {
    place.error(format!("a path can have {MAX_DEPTH} steps at most"))
}

/// The attempts that are not mistakes in a query, or the first mistake if they all are.
pub(crate) fn those_that_fit<T>(attempts: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut fitting, mut mistake) = (Vec::new(), None);
    for attempt in attempts {
        match attempt {
            Err(error @ Error::Query(_)) => drop(mistake.get_or_insert(error)),
            other => fitting.push(other?),
        }
    }
    mistake
        .filter(|_| fitting.is_empty())
        .map_or(Ok(fitting), Err)
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
