//! Follows documents back to their records, best first, so that each record gets its best text.

use lorepack_format::Kind;
use lorepack_format::blocks::{Lists, Values};

use super::Route;
use super::rank::Rank;
use super::seen::Seen;
use crate::Result;
use crate::query::IdSet;
use crate::read::Hop;

/// A record, and the document that stands for it.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub rank: Rank,
    pub record: u32,
    pub document: u32,
    /// The row that the last ref on the way leads to, if there is a ref.
    pub source: Option<u32>,
}

/// The best records of one route.
pub(super) struct Best<'a> {
    route: &'a Route,
    wanted: usize,
    /// The records that pass the filter, if there is one.
    allowed: Option<&'a IdSet>,
    /// The records that this route or an earlier one has found.
    taken: &'a mut Seen,
    /// One for each hop, from the first document on.
    stairs: Vec<Stair<'a>>,
    found: Vec<Found>,
}

/// A hop taken backward.
struct Stair<'a> {
    way: Way<'a>,
    is_ref: bool,
    /// A row that a better document has passed leads to no new record, so no row is climbed twice.
    passed: Seen,
    /// Forged groups could overlap and make the climb quadratic.
    unread: usize,
}

enum Way<'a> {
    Parents(&'a Lists),
    ValueBlock(&'a Values),
    /// Stands in for a value block: each target with a row that points to it, sorted.
    Pairs(Vec<(u64, u32)>),
}

impl<'a> Best<'a> {
    pub fn new(
        route: &'a Route,
        wanted: usize,
        allowed: Option<&'a IdSet>,
        taken: &'a mut Seen,
    ) -> Self {
        Self {
            route,
            wanted,
            allowed,
            taken,
            stairs: Vec::new(),
            found: Vec::with_capacity(wanted.min(64)),
        }
    }

    /// Whether a document of this rank could still be among the best. Ties go by key.
    #[inline]
    pub fn wants(&self, rank: Rank) -> bool {
        self.found.len() < self.wanted
            || (self.found.last().is_some_and(|last| last.rank == rank)
                && !self.route.keeps_key_order())
    }

    /// Takes the next document, by rank and then by number.
    pub fn add(&mut self, rank: Rank, document: u32) -> Result<()> {
        if self.stairs.is_empty() {
            self.stairs = self
                .route
                .hops
                .iter()
                .map(Stair::new)
                .collect::<Result<_>>()?;
        }
        climb(&mut self.stairs, (document, None), &mut |record, source| {
            if self.allowed.is_none_or(|allowed| allowed.contains(record))
                && self.taken.insert(record)
            {
                self.found.push(Found {
                    rank,
                    record,
                    document,
                    source,
                });
            }
        })
    }

    /// Takes documents for as long as they are wanted.
    pub fn extend(&mut self, documents: impl IntoIterator<Item = (Rank, u32)>) -> Result<()> {
        for (rank, document) in documents {
            if !self.wants(rank) {
                break;
            }
            self.add(rank, document)?;
        }
        Ok(())
    }

    /// The wanted records and some that tie with them, by rank.
    pub fn finish(self) -> Vec<Found> {
        self.found
    }
}

impl<'a> Stair<'a> {
    fn new(hop: &'a Hop) -> Result<Self> {
        let (field, row_count) = (hop.field(), hop.field().rows().count());
        let way = match (hop, field.values()?) {
            (Hop::Elements(list), _) => Way::Parents(list.lists()?),
            (Hop::Target { .. }, Some(values)) => Way::ValueBlock(values),
            (Hop::Target { .. }, None) => {
                let pair = |row| {
                    field
                        .ordinal(row)
                        .map(|target| Some((target?, row)))
                        .transpose()
                };
                let mut pairs: Vec<_> =
                    (0..row_count).filter_map(pair).collect::<Result<_, _>>()?;
                pairs.sort_unstable();
                Way::Pairs(pairs)
            }
        };
        let is_ref = matches!(field.stored_kind(), Kind::Ref { .. });
        Ok(Self {
            way,
            is_ref,
            passed: Seen::new(hop.row_count()),
            unread: row_count as usize,
        })
    }
}

/// Gives `reach` the records that lead to `row`, which is at the foot of the `stairs`, each with its source.
fn climb(
    stairs: &mut [Stair<'_>],
    (row, source): (u32, Option<u32>),
    reach: &mut impl FnMut(u32, Option<u32>),
) -> Result<()> {
    let Some((stair, above)) = stairs.split_last_mut() else {
        reach(row, source);
        return Ok(());
    };
    if !stair.passed.insert(row) {
        return Ok(());
    }
    let source = source.or(stair.is_ref.then_some(row));
    let mut go_on = |row: u32| climb(above, (row, source), reach);
    match &stair.way {
        Way::Parents(lists) => go_on(lists.parent(row)?),
        Way::ValueBlock(values) => {
            let Some(group) = values.ordinals.position(row.into())? else {
                return Ok(());
            };
            let mut positions = values.groups.get(group)?;
            stair.unread = stair
                .unread
                .checked_sub(positions.len())
                .ok_or_else(|| values.rows.malformed("ranges overlap"))?;
            positions.try_for_each(|position| go_on(values.rows.id(position, values.rows.count())?))
        }
        Way::Pairs(pairs) => {
            let from_row = &pairs[pairs.partition_point(|pair| pair.0 < row.into())..];
            from_row
                .iter()
                .take_while(|pair| pair.0 == u64::from(row))
                .try_for_each(|pair| go_on(pair.1))
        }
    }
}
