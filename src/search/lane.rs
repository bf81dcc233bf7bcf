//! A route as one search sees it: in the pack's language, and under the filter.

use std::borrow::Cow;

use super::Route;
use super::typed::{Typed, Word};
use crate::query::{IdSet, containing};
use crate::read::{Documents, may_have_markup};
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
        Ok(Self {
            route,
            documents: Documents::of(table.pack, &route.field)?,
            scope,
        })
    }

    /// The documents in scope that have every word.
    pub fn matching(&self, typed: &Typed) -> Result<IdSet> {
        let Some((first, others)) = typed.words.split_first().filter(|_| !typed.is_literal())
        else {
            return self.showing(&typed.words);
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
        Ok(containing(
            &self.route.field,
            self.documents,
            &word.text,
            candidates,
        )?)
    }

    /// Those of the `candidates` in which each word starts one of the document's, unless no index tells.
    pub fn at_word_starts(&self, typed: &Typed, mut candidates: IdSet) -> Result<Option<IdSet>> {
        let Some(words) = self.documents.index.and_then(|index| index.words.as_ref()) else {
            return Ok(None);
        };
        for word in &typed.words {
            let lists = words
                .documents
                .select(words.starting_with(word.text.as_bytes())?);
            let lists: Vec<_> = lists.collect::<Result<_, _>>()?;
            candidates =
                candidates.intersection(&IdSet::from_postings(self.documents.count(), &lists)?);
        }
        Ok(Some(candidates))
    }

    /// The documents in scope that are not null, and have each of `words` as typed, outside their markup.
    fn showing(&self, words: &[Word]) -> Result<IdSet> {
        let (documents, mut written) = (self.documents, self.documents.written.walk());
        let is_hit = |document| {
            let bytes = written.get(document)?;
            if documents.is_null(bytes) || !words.iter().all(|word| word.is_in(bytes)) {
                return Ok(false);
            }
            if words.is_empty() || !may_have_markup(bytes) {
                return Ok(true);
            }
            let text = documents.written.text(document)?;
            Ok(words.iter().all(|word| {
                documents
                    .shown_parts(text)
                    .any(|(_, part)| word.is_in(part.as_bytes()))
            }))
        };
        Ok(self
            .scope
            .as_deref()
            .unwrap_or(&IdSet::all(documents.count()))
            .filter(is_hit)?)
    }
}
