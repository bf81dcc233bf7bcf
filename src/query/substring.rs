//! Finds the documents that contain, start with or equal a needle.

mod clues;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use clues::Clues;
use lorepack_format::fold::fold;
use lorepack_format::{Ints, Result};
use memchr::memmem::Finder;

use super::estimate::{Estimate, GATHER};
use super::explain::Method;
use super::filter::Operator;
use super::set::IdSet;
use crate::Field;
use crate::read::{Documents, SubstringIndex};

/// Looking for the needle in one folded copy, in the units of [`Estimate`].
const VERIFY: f32 = 30.0;
/// Folding one document first.
const FOLD: f32 = 200.0;
/// Testing this many documents is quicker than even looking a needle up.
const FEW: usize = 32;

pub(super) struct TextSearch<'a> {
    pub field: &'a Field,
    pub operator: Operator,
    /// Never empty, so that a null text, which is stored as an empty one, never matches.
    pub typed: &'a str,
    folded: Cow<'a, str>,
    documents: Documents<'a>,
    route: OnceCell<Route<'a>>,
}

/// How to find the matches without looking at every document.
enum Route<'a> {
    /// They are, or for equality are among, this part of the folded order.
    Sorted(&'a Ints, Range<u32>),
    Postings(Clues<'a>),
    Scan,
}

impl<'a> TextSearch<'a> {
    pub fn new(
        field: &'a Field,
        documents: Documents<'a>,
        operator: Operator,
        typed: &'a str,
    ) -> Self {
        // An equal text has the same markup as the needle, and its copy was folded without it.
        let folded = if operator == Operator::Equal {
            documents.fold(typed)
        } else {
            fold(typed)
        };
        Self {
            field,
            operator,
            typed,
            folded: folded.into(),
            documents,
            route: OnceCell::new(),
        }
    }

    /// The documents that match: by testing the candidates if there are any, and through the index if not.
    pub fn run(&self, candidates: Option<&IdSet>) -> Result<(IdSet, Method)> {
        if let Some(candidates) = candidates {
            return Ok((self.test(candidates)?, Method::TestCandidates));
        }
        let (documents, are_matches, method) = self.candidates()?;
        Ok((
            if are_matches {
                documents
            } else {
                self.test(&documents)?
            },
            method,
        ))
    }

    /// Documents among which are all that match, and whether they all do.
    pub fn candidates(&self) -> Result<(IdSet, bool, Method)> {
        Ok(match self.route()? {
            Route::Sorted(order, part) => {
                let documents = IdSet::from_parts(order, std::slice::from_ref(part))?;
                (
                    documents,
                    self.operator == Operator::Starts,
                    Method::FoldedOrder,
                )
            }
            Route::Postings(clues) => (clues.candidates()?, clues.is_exact, Method::SubstringIndex),
            Route::Scan => (
                IdSet::all(self.documents.written.count()),
                false,
                Method::Scan,
            ),
        })
    }

    pub fn estimate(&self) -> Result<Estimate> {
        let count = self.documents.written.count() as f32;
        let cost_of_one = if self.documents.index.is_some() || self.is_literal() {
            VERIFY
        } else {
            FOLD
        };
        let (matches, cost_of_all) = match self.route()? {
            Route::Sorted(_, part) => (part.len() as f32, part.len() as f32 * GATHER),
            Route::Postings(clues) => (clues.most_matches().min(count), clues.cost()),
            Route::Scan => (count / 10.0, count * cost_of_one),
        };
        Ok(Estimate {
            matches,
            cost_of_all,
            cost_of_one,
        })
    }

    /// Whether the needle is compared as typed with the documents as written. One that folds to nothing has to be.
    fn is_literal(&self) -> bool {
        self.operator == Operator::Equal || self.folded.is_empty()
    }

    fn route(&self) -> Result<&Route<'a>> {
        if let Some(route) = self.route.get() {
            return Ok(route);
        }
        let needle = self.folded.as_bytes();
        let route = match (self.documents.index, self.operator) {
            (Some(SubstringIndex { folded, .. }), Operator::Equal) => {
                Route::Sorted(&folded.order, folded.equal_to(needle)?)
            }
            _ if self.is_literal() => Route::Scan,
            (Some(SubstringIndex { folded, .. }), Operator::Starts) => {
                Route::Sorted(&folded.order, folded.starting_with(needle)?)
            }
            (Some(index), _) => {
                Clues::gather(index, &self.folded)?.map_or(Route::Scan, Route::Postings)
            }
            (None, _) => Route::Scan,
        };
        Ok(self.route.get_or_init(|| route))
    }

    fn test(&self, candidates: &IdSet) -> Result<IdSet> {
        if candidates.is_empty() {
            Ok(IdSet::EMPTY)
        } else {
            candidates.filter(self.tester())
        }
    }

    /// Tells whether a document matches. Each can be asked about once.
    #[inline]
    pub fn tester(&self) -> impl FnMut(u32) -> Result<bool> {
        let is_literal = self.is_literal();
        let finder = Finder::new(if is_literal { self.typed } else { &self.folded });
        let (mut written, mut copies) = (self.documents.written.walk(), self.documents.copies());
        move |document| {
            let document = if is_literal {
                written.get(document)?.into()
            } else {
                copies.get(document)?
            };
            Ok(match self.operator {
                Operator::Contains => finder.find(&document).is_some(),
                Operator::Starts => document.starts_with(finder.needle()),
                _ => *document == *finder.needle(),
            })
        }
    }
}

/// The documents, among the `candidates` or among all, that contain a needle which is already folded.
pub(crate) fn containing(
    field: &Field,
    documents: Documents<'_>,
    needle: &str,
    candidates: Option<&IdSet>,
) -> Result<IdSet> {
    let (operator, typed, folded, route) =
        (Operator::Contains, needle, needle.into(), OnceCell::new());
    let search = TextSearch {
        field,
        operator,
        typed,
        folded,
        documents,
        route,
    };
    match candidates.map(|wanted| (wanted, wanted.len())) {
        Some((wanted, count)) if count <= FEW || search.estimate()?.prefers_testing(count) => {
            search.test(wanted)
        }
        Some((wanted, _)) => Ok(search.run(None)?.0.intersection(wanted)),
        None => Ok(search.run(None)?.0),
    }
}
