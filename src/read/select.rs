//! Reads what a path leads to.

use super::Hop;
use crate::{Field, Pack, Path, Result, Value};

/// Through refs and backrefs a selection grows exponentially with its path, so it stops after this many rows.
const MAX_SELECTED: usize = 1 << 22;

/// What a path leads to from one record.
#[derive(Clone, Debug)]
pub enum Selection<'p> {
    /// The path goes through no list, or meets a null before it does.
    One(Value<'p>),
    /// The values found through all the lists on the way, in order.
    Many(Vec<Value<'p>>),
}

impl Path {
    pub(super) fn select<'p>(
        &self,
        pack: &'p Pack,
        from: &Field,
        row: u32,
    ) -> Result<Selection<'p>> {
        self.check_start(from)?;
        Ok(match Self::follow_refs(&self.hops, row)? {
            None => Selection::One(Value::Null),
            Some((row, [])) => self.read_end(pack, self.end.within(pack)?, row)?,
            Some((row, hops)) => {
                let end = self.end.within(pack)?;
                let mut gatherer = Gatherer {
                    pack,
                    path: self,
                    end,
                    values: Vec::new(),
                    rows_left: MAX_SELECTED,
                };
                gatherer.gather(hops, row)?;
                Selection::Many(gatherer.values)
            }
        })
    }

    #[inline]
    fn read_end<'p>(&self, pack: &'p Pack, end: &'p Field, row: u32) -> Result<Selection<'p>> {
        if self.branches.is_empty() {
            return Value::read_at(pack, end, row).map(Selection::One);
        }
        // The fields of the other variants are null.
        let mut found = self
            .branches
            .iter()
            .map(|branch| branch.select(pack, &self.end, row));
        found
            .find(|it| !matches!(it, Ok(Selection::One(Value::Null))))
            .unwrap_or(Ok(Selection::One(Value::Null)))
    }
}

struct Gatherer<'p, 'a> {
    pack: &'p Pack,
    path: &'a Path,
    end: &'p Field,
    values: Vec<Value<'p>>,
    rows_left: usize,
}

impl<'p> Gatherer<'p, '_> {
    fn gather(&mut self, hops: &[Hop], row: u32) -> Result<()> {
        self.spend()?;
        match Path::follow_refs(hops, row)? {
            None => self.push(Value::Null),
            Some((row, [])) => match self.path.read_end(self.pack, self.end, row)? {
                Selection::One(value) => self.push(value),
                Selection::Many(values) => values
                    .into_iter()
                    .try_for_each(|it| self.spend().and_then(|()| self.push(it))),
            },
            Some((row, [list, rest @ ..])) => list
                .field()
                .lists()?
                .elements
                .get(row)?
                .try_for_each(|element| self.gather(rest, element)),
        }
    }

    fn push(&mut self, value: Value<'p>) -> Result<()> {
        let Value::List(list) = value else {
            self.values.push(value);
            return Ok(());
        };
        list.iter()
            .try_for_each(|element| self.spend().and_then(|()| self.push(element?)))
    }

    fn spend(&mut self) -> Result<()> {
        let too_many = || {
            self.path.text.error(format!(
                "this reaches more than {MAX_SELECTED} values from one record"
            ))
        };
        self.rows_left = self.rows_left.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }
}
