//! A route as one search sees it: in the pack's language, and under the filter.

use std::borrow::Cow;

use super::Route;
use super::typed::{Typed, Word};
use crate::query::{IdSet, containing};
use crate::read::Documents;
use crate::{Result, Table};

pub(super) struct Lane<'p> {
    pub route: &'p Route,
    pub documents: Documents<'p>,
    /// The documents that lead to a record which the filter lets through, or `None` if all do.
    pub scope: Option<Cow<'p, IdSet>>,
}

impl<'p> Lane<'p> {
    /// `allowed` has the records that pass the filter, if there is one.
    pub fn new(table: Table<'p>, route: &'p Route, allowed: Option<&IdSet>) -> Result<Self> {
        let scope = match allowed {
            Some(records) => Some(Cow::Owned(route.forward(records.clone())?)),
            None => route.reach()?.map(Cow::Borrowed),
        };
        Ok(Self { route, documents: Documents::of(table.pack, &route.field)?.searchable()?, scope })
    }

    /// The documents in scope that have every word.
    pub fn matching(&self, typed: &Typed) -> Result<IdSet> {
        let (Some((first, others)), false) = (typed.words.split_first(), typed.is_literal()) else {
            let (all, mut written) = (IdSet::all(self.documents.count()), self.documents.written.walk());
            return Ok(self.scope.as_deref().unwrap_or(&all).filter(|it| Ok(self.shows(written.text(it)?, typed)))?);
        };
        let mut documents = self.containing(first, self.scope.as_deref())?;
        for word in others {
            if documents.is_empty() {
                break;
            }
            documents = self.containing(word, Some(&documents))?;
        }
        Ok(documents)
    }

    /// Those of the `candidates`, or of all documents, that contain a folded word.
    pub fn containing(&self, word: &Word, candidates: Option<&IdSet>) -> Result<IdSet> {
        Ok(containing(&self.route.field, self.documents, &word.text, candidates)?)
    }

    /// Whether a document is not null, and has each word of a literal query outside its markup.
    pub fn shows(&self, written: &str, typed: &Typed) -> bool {
        let is_shown = |word: &Word| self.documents.shown_parts(written).any(|(_, part)| word.is_in(part.as_bytes()));
        !self.documents.is_null(written.as_bytes())
            && typed.words.iter().all(|word| word.is_in(written.as_bytes()) && is_shown(word))
    }
}
