//! Finds the documents that contain, start with or equal a needle.
//!
//! A document is a row's text, or one of a string field's distinct values. The index holds a folded
//! copy of each original, without case, accents or markup.

mod prefilter;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use lorepack_format::fold::fold;
use lorepack_format::{Ints, Result};
use memchr::memmem::Finder;
use prefilter::Prefilter;

use super::cost::{Estimate, GATHER_COST};
use super::explain::Method;
use super::filter::Operator;
use super::page::Candidates;
use super::set::IdSet;
use crate::Field;
use crate::read::Documents;

/// The cost of looking for the needle in one document, in the units of [`Estimate`].
const VERIFY_COST: f32 = 30.0;
/// The same, for a document that has to be folded first.
const FOLD_AND_VERIFY_COST: f32 = 200.0;
/// Testing this many documents is quicker than even looking a needle up in the index.
const FEW_CANDIDATES: usize = 32;

pub(super) struct TextSearch<'a> {
    pub field: &'a Field,
    pub operator: Operator,
    /// Never empty, so that a null text, which is stored as an empty one, never matches.
    pub needle: &'a str,
    folded_needle: Cow<'a, str>,
    documents: Documents<'a>,
    /// Chosen at first use, since a search that only tests candidates does not need one.
    cached_access_path: OnceCell<AccessPath<'a>>,
}

/// How a search finds its candidates.
enum AccessPath<'a> {
    /// The documents in one span of `order`, which sorts them by their folded copies.
    FoldedOrder { order: &'a Ints, span: Range<u32> },
    /// The documents in some posting lists.
    Postings(Prefilter<'a>),
    /// Every document.
    Scan,
}

impl<'a> TextSearch<'a> {
    pub fn new(
        field: &'a Field,
        documents: Documents<'a>,
        operator: Operator,
        needle: &'a str,
    ) -> Self {
        // An equal text has the same markup as the needle, and its copy was folded without it.
        let folded_needle = if operator == Operator::Equal {
            documents.fold(needle)
        } else {
            fold(needle)
        };
        Self {
            field,
            operator,
            needle,
            folded_needle: folded_needle.into(),
            documents,
            cached_access_path: OnceCell::new(),
        }
    }

    /// The documents that match. It tests the `candidates` if it is given any, and otherwise takes
    /// its own from the index.
    pub fn run(&self, candidates: Option<&IdSet>) -> Result<(IdSet, Method)> {
        if let Some(candidates) = candidates {
            return Ok((self.keep_matches(candidates)?, Method::TestCandidates));
        }
        let (candidates, method) = self.candidates()?;
        if candidates.pending_search.is_none() {
            return Ok((candidates.rows, method));
        }
        Ok((self.keep_matches(&candidates.rows)?, method))
    }

    /// Documents that include every match, and how they were found.
    pub fn candidates(&self) -> Result<(Candidates<'_, 'a>, Method)> {
        let (rows, is_exact, method) = match self.access_path()? {
            AccessPath::FoldedOrder { order, span } => {
                let rows = IdSet::from_spans(order, std::slice::from_ref(span))?;
                // Equality is about the originals, and different originals can fold alike.
                let is_exact = self.operator == Operator::Starts;
                (rows, is_exact, Method::FoldedOrder)
            }
            AccessPath::Postings(prefilter) => {
                let rows = prefilter.candidates()?;
                (rows, prefilter.is_exact, Method::SubstringIndex)
            }
            AccessPath::Scan => (IdSet::all(self.documents.count()), false, Method::Scan),
        };
        let candidates = Candidates {
            rows,
            pending_search: if is_exact { None } else { Some(self) },
        };
        Ok((candidates, method))
    }

    pub fn estimate(&self) -> Result<Estimate> {
        let document_count = self.documents.count() as f32;
        let test_cost = if self.documents.index.is_some() || self.compares_originals() {
            VERIFY_COST
        } else {
            FOLD_AND_VERIFY_COST
        };
        Ok(match self.access_path()? {
            AccessPath::FoldedOrder { span, .. } => Estimate {
                matches: span.len() as f32,
                find_all_cost: span.len() as f32 * GATHER_COST,
                test_cost,
            },
            AccessPath::Postings(prefilter) => Estimate {
                matches: prefilter.max_matches().min(document_count),
                find_all_cost: prefilter.cost(),
                test_cost,
            },
            // With no index to ask, a tenth of the documents are assumed to match.
            AccessPath::Scan => Estimate {
                matches: document_count / 10.0,
                find_all_cost: document_count * test_cost,
                test_cost,
            },
        })
    }

    /// Whether the original needle is compared with the original documents. That is so for
    /// equality, which is exact, and for a needle that folds to nothing.
    fn compares_originals(&self) -> bool {
        self.operator == Operator::Equal || self.folded_needle.is_empty()
    }

    fn access_path(&self) -> Result<&AccessPath<'a>> {
        if let Some(access_path) = self.cached_access_path.get() {
            return Ok(access_path);
        }
        let access_path = self.choose_access_path()?;
        Ok(self.cached_access_path.get_or_init(|| access_path))
    }

    fn choose_access_path(&self) -> Result<AccessPath<'a>> {
        let Some(index) = self.documents.index else {
            return Ok(AccessPath::Scan);
        };
        let order = &index.folded.order;
        if self.operator == Operator::Equal {
            let span = index.folded.equal_to(self.folded_needle.as_bytes())?;
            return Ok(AccessPath::FoldedOrder { order, span });
        }
        if self.compares_originals() {
            return Ok(AccessPath::Scan);
        }
        if self.operator == Operator::Starts {
            let span = index.folded.starting_with(self.folded_needle.as_bytes())?;
            return Ok(AccessPath::FoldedOrder { order, span });
        }
        match Prefilter::for_needle(index, &self.folded_needle)? {
            Some(prefilter) => Ok(AccessPath::Postings(prefilter)),
            None => Ok(AccessPath::Scan),
        }
    }

    fn keep_matches(&self, candidates: &IdSet) -> Result<IdSet> {
        if candidates.is_empty() {
            return Ok(IdSet::EMPTY);
        }
        candidates.filter(self.matcher())
    }

    /// A function that tells whether a document matches. Ask it about each document at most once.
    #[inline]
    pub fn matcher(&self) -> impl FnMut(u32) -> Result<bool> {
        let compares_originals = self.compares_originals();
        let finder = if compares_originals {
            Finder::new(self.needle)
        } else {
            Finder::new(self.folded_needle.as_bytes())
        };
        let mut originals = self.documents.originals.walk();
        let mut folded_texts = self.documents.folded_texts();
        move |document| {
            let haystack = if compares_originals {
                Cow::Borrowed(originals.get(document)?)
            } else {
                folded_texts.get(document)?
            };
            Ok(match self.operator {
                Operator::Contains => finder.find(&haystack).is_some(),
                Operator::Starts => haystack.starts_with(finder.needle()),
                _ => *haystack == *finder.needle(),
            })
        }
    }
}

/// The documents that contain `folded_needle`, among `candidates` or among all if that is `None`.
pub(crate) fn containing(
    field: &Field,
    documents: Documents<'_>,
    folded_needle: &str,
    candidates: Option<&IdSet>,
) -> Result<IdSet> {
    let search = TextSearch {
        field,
        operator: Operator::Contains,
        needle: folded_needle,
        folded_needle: Cow::Borrowed(folded_needle),
        documents,
        cached_access_path: OnceCell::new(),
    };
    if let Some(candidates) = candidates {
        let count = candidates.len();
        if count <= FEW_CANDIDATES || search.estimate()?.prefers_testing(count) {
            return search.keep_matches(candidates);
        }
    }
    let (matches, _method) = search.run(None)?;
    match candidates {
        Some(candidates) => Ok(matches.intersection(candidates)),
        None => Ok(matches),
    }
}
