//! Finds the documents of one search path that match a query, in no order of merit.

use super::filter_cache::FilterResult;
use super::parsed_query::ParsedQuery;
use super::search_path::SearchPath;
use super::word::Word;
use crate::query::{IdSet, documents_containing};
use crate::read::Documents;
use crate::{Result, Table};

/// A search path as one search sees it: in the pack's language, and under the filter.
pub(super) struct PathSearcher<'s, 'p> {
    pub path: &'p SearchPath,
    pub documents: Documents<'p>,
    allowed_documents: Option<&'s IdSet>,
}

impl<'s, 'p: 's> PathSearcher<'s, 'p> {
    pub fn new(
        table: Table<'p>,
        path: &'p SearchPath,
        filter: Option<&'s FilterResult>,
    ) -> Result<Self> {
        let allowed_documents = match filter {
            Some(filter) => Some(filter.documents(path)?),
            None => path.reachable_documents()?,
        };
        Ok(Self {
            path,
            documents: Documents::of(table.pack, &path.field)?,
            allowed_documents,
        })
    }

    /// The documents that belong to a record which passes the filter, or `None` if all of them do.
    #[inline]
    pub fn allowed_documents(&self) -> Option<&'s IdSet> {
        self.allowed_documents
    }

    /// Returns the allowed documents that contain every word of `query`.
    pub fn matching(&self, query: &ParsedQuery) -> Result<IdSet> {
        if query.is_literal() || query.words.is_empty() {
            return self.matching_literally(&query.words);
        }
        // Each further word is sought only in the documents that have all the words before it.
        let mut matches = self.containing(&query.words[0], self.allowed_documents())?;
        for word in &query.words[1..] {
            if matches.is_empty() {
                break;
            }
            matches = self.containing(word, Some(&matches))?;
        }
        Ok(matches)
    }

    /// Returns the `candidates` that contain a folded word. `None` stands for all the documents.
    pub fn containing(&self, word: &Word, candidates: Option<&IdSet>) -> Result<IdSet> {
        let field = &self.path.field;
        Ok(documents_containing(
            field,
            self.documents,
            &word.text,
            candidates,
        )?)
    }

    /// Scans the original texts, and returns the allowed documents that are not null and have each
    /// of `words` exactly as typed, outside their markup.
    fn matching_literally(&self, words: &[Word]) -> Result<IdSet> {
        let documents = self.documents;
        let mut originals = documents.originals.walk();
        let is_match = |document| {
            let bytes = originals.get(document)?;
            if documents.is_null(bytes) || !words.iter().all(|word| word.is_in(bytes)) {
                return Ok(false);
            }
            if words.is_empty() || !documents.may_have_markup(bytes) {
                return Ok(true);
            }
            // A word may have been found inside a tag, so look again in the visible parts alone.
            let text = documents.originals.text(document)?;
            let is_visible = |word: &Word| {
                let mut parts = documents.visible_parts(text);
                parts.any(|(_, part)| word.is_in(part.as_bytes()))
            };
            Ok(words.iter().all(is_visible))
        };
        let all_documents = IdSet::all(documents.count());
        let candidates = self.allowed_documents().unwrap_or(&all_documents);
        Ok(candidates.filter(is_match)?)
    }
}
