//! Reads what a path leads to.

use super::Hop;
use crate::{Field, Pack, Path, Result, Value};

/// The most rows and values that one selection may visit. Through refs and backrefs, their number
/// grows exponentially with the length of the path.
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
    /// Reads the path from `row` of the struct `start`.
    pub(super) fn select<'p>(
        &self,
        pack: &'p Pack,
        start: &Field,
        row: u32,
    ) -> Result<Selection<'p>> {
        self.check_start(start)?;
        let Some((row, hops)) = Self::follow_refs(&self.hops, row)? else {
            return Ok(Selection::One(Value::Null));
        };
        let end = self.end.within(pack)?;
        if hops.is_empty() {
            return self.read_end(pack, end, row);
        }
        let mut collector = ValueCollector {
            pack,
            path: self,
            end,
            values: Vec::new(),
            budget: MAX_SELECTED,
        };
        collector.collect(hops, row)?;
        Ok(Selection::Many(collector.values))
    }

    /// Reads `row` of the path's last field. `end` is that field, borrowed from `pack`.
    #[inline]
    fn read_end<'p>(&self, pack: &'p Pack, end: &'p Field, row: u32) -> Result<Selection<'p>> {
        if self.branches.is_empty() {
            return Value::read_at(pack, end, row).map(Selection::One);
        }
        // Only the branch of this row's variant can have a value. The others give null.
        for branch in &self.branches {
            let selection = branch.select(pack, &self.end, row)?;
            if !matches!(selection, Selection::One(Value::Null)) {
                return Ok(selection);
            }
        }
        Ok(Selection::One(Value::Null))
    }
}

/// Collects the values at the end of a path that goes through lists, depth first.
struct ValueCollector<'p, 'a> {
    pack: &'p Pack,
    path: &'a Path,
    end: &'p Field,
    values: Vec<Value<'p>>,
    /// How many more rows and values may be visited.
    budget: usize,
}

impl<'p> ValueCollector<'p, '_> {
    fn collect(&mut self, hops: &[Hop], row: u32) -> Result<()> {
        self.spend()?;
        let Some((row, hops)) = Path::follow_refs(hops, row)? else {
            return self.push(Value::Null);
        };
        if let [list, rest @ ..] = hops {
            for element in list.field().lists()?.elements.get(row)? {
                self.collect(rest, element)?;
            }
            return Ok(());
        }
        match self.path.read_end(self.pack, self.end, row)? {
            Selection::One(value) => self.push(value)?,
            Selection::Many(values) => {
                for value in values {
                    self.spend()?;
                    self.push(value)?;
                }
            }
        }
        Ok(())
    }

    /// Adds a value, or if it is a list, each of its elements.
    fn push(&mut self, value: Value<'p>) -> Result<()> {
        let Value::List(list) = value else {
            self.values.push(value);
            return Ok(());
        };
        for element in list.iter() {
            self.spend()?;
            self.push(element?)?;
        }
        Ok(())
    }

    /// Counts one visit against the budget.
    fn spend(&mut self) -> Result<()> {
        if self.budget == 0 {
            let problem = format!("this reaches more than {MAX_SELECTED} values from one record");
            return Err(self.path.text.error(problem));
        }
        self.budget -= 1;
        Ok(())
    }
}
