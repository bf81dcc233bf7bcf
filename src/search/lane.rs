//! A route as one search sees it: in the pack's language, and under the filter.

use std::borrow::Cow;

use super::Route;
use super::typed::Typed;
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
        let Some((first, others)) = typed.words.split_first() else { return self.present() };
        let mut documents = self.containing((&first.spelt, &first.folded), self.scope.as_deref())?;
        for word in others {
            if documents.is_empty() {
                break;
            }
            documents = self.containing((&word.spelt, &word.folded), Some(&documents))?;
        }
        Ok(documents)
    }

    /// Those of the `candidates`, or of all documents, that contain a word, given as spelt and as folded.
    pub fn containing(&self, word: (&str, &str), candidates: Option<&IdSet>) -> Result<IdSet> {
        Ok(containing(&self.route.field, self.documents, word, candidates)?)
    }

    /// The documents in scope that are not null.
    fn present(&self) -> Result<IdSet> {
        let (all, mut written) = (IdSet::all(self.documents.count()), self.documents.written.walk());
        Ok(self.scope.as_deref().unwrap_or(&all).filter(|it| Ok(!self.documents.is_null(written.get(it)?)))?)
    }
}
