//! Finds the candidates for a word in pinyin, romaji, variant characters or Korean initials.
//!
//! The word is a graph. Its nodes are the positions between its characters, and an edge is a piece
//! that can stand for something in a text. Each edge has the set of documents that contain such a
//! thing. A document can only match if it is in every set along some path, and dynamic programming
//! finds those documents with one intersection for each edge.
//!
//! ```text
//! "pika"   0 -p-> 1 -i-> 2 -k-> 3 -a-> 4      the letters themselves, and initials
//!          0 ----pi----> 2 ----ka----> 4      whole syllables: 皮 or 批 or …, then 卡 or 咖 or …
//! ```

use std::sync::Arc;

use super::pattern::{Pattern, is_initial};
use super::rules::Digraph;
use super::script_index::ScriptIndex;
use super::table::SpellingTable;
use crate::Result;
use crate::query::IdSet;
use crate::search::path_searcher::PathSearcher;

/// Returns documents, `among` those given, that include all in which `pattern` stands for
/// characters that it does not have.
pub(super) fn candidates(
    searcher: &PathSearcher<'_, '_>,
    pattern: &Pattern<'_>,
    among: Option<&IdSet>,
) -> Result<IdSet> {
    let universe = searcher.documents.count();
    let index = ScriptIndex::of(searcher.documents)?;
    // A list of aliases can be long although each of them is short.
    let mut short_documents = None;
    let has_pinyin_initials = pattern.table.is_some_and(|table| table.has_initials);
    if (has_pinyin_initials || pattern.has_korean_initials) && !searcher.is_of_aliases() {
        short_documents = Some(index.short_documents(searcher.documents)?);
    }

    let mut start = IdSet::EMPTY;
    if let Some(table) = pattern.table {
        start = IdSet::clone(&*index.documents_spelled(searcher, table, table.all())?);
    }
    if pattern.has_korean_initials {
        let short = short_documents
            .cloned()
            .unwrap_or_else(|| IdSet::all(universe));
        start = start.union(short, universe);
    }
    if let Some(among) = among {
        start = start.intersection(among);
    }

    let mut graph = Graph {
        searcher,
        index,
        typed: pattern.typed,
        digraphs: pattern.digraphs,
        short_documents,
        reached: vec![IdSet::EMPTY; pattern.typed.len() + 1],
    };
    graph.reached[0] = start;
    for (position, character) in pattern.typed.char_indices() {
        let documents = graph.take(position);
        if documents.is_empty() {
            continue;
        }
        if let Some(table) = pattern.table {
            graph.follow_spellings(table, position, &documents)?;
        }
        graph.follow_character(position, character, documents)?;
    }
    Ok(graph.take(pattern.typed.len()))
}

/// Returns documents that match `pattern` for certain, and so need not be read. A word that is one
/// syllable of pinyin, or the start of one, matches wherever a character has that reading.
pub(super) fn certain_matches(
    searcher: &PathSearcher<'_, '_>,
    pattern: &Pattern<'_>,
) -> Result<Option<Arc<IdSet>>> {
    let Some(table) = pattern
        .table
        .filter(|table| table.has_only_single_characters)
    else {
        return Ok(None);
    };
    let Some(spellings) = table.with_prefix(pattern.typed) else {
        return Ok(None);
    };
    let index = ScriptIndex::of(searcher.documents)?;
    index
        .documents_spelled(searcher, table, spellings.all.clone())
        .map(Some)
}

struct Graph<'a> {
    searcher: &'a PathSearcher<'a, 'a>,
    index: &'a ScriptIndex,
    typed: &'a str,
    digraphs: &'a [Digraph],
    /// The documents in which initials count, or `None` for all of them.
    short_documents: Option<&'a IdSet>,
    /// For each byte of `typed`, the documents that are in every set along some path to it.
    reached: Vec<IdSet>,
}

impl Graph<'_> {
    fn take(&mut self, position: usize) -> IdSet {
        std::mem::replace(&mut self.reached[position], IdSet::EMPTY)
    }

    fn reach(&mut self, position: usize, documents: IdSet) {
        let universe = self.searcher.documents.count();
        self.reached[position] = self.take(position).union(documents, universe);
    }

    /// Follows the edge on which the character at `position` stands for itself.
    fn follow_character(
        &mut self,
        position: usize,
        character: char,
        mut documents: IdSet,
    ) -> Result<()> {
        let end = position + character.len_utf8();
        // A text need not have a leading zero that was typed, or the second letter of a digraph.
        let ends_here = |digraph: &Digraph| self.typed[..end].ends_with(digraph.typed);
        if character != '0' && !self.digraphs.iter().any(ends_here) {
            let containing = self.searcher.containing(&self.typed[position..end], None)?;
            documents = containing.intersection(&documents);
        }
        self.reach(end, documents);
        Ok(())
    }

    /// Follows the edges from `position` that are spellings, or the start of one.
    fn follow_spellings(
        &mut self,
        table: &Arc<SpellingTable>,
        position: usize,
        documents: &IdSet,
    ) -> Result<()> {
        let rest = &self.typed[position..];
        for (offset, last) in rest.char_indices() {
            let piece = &rest[..offset + last.len_utf8()];
            let Some(spellings) = table.with_prefix(piece) else {
                break;
            };
            let spelled = |spellings| -> Result<IdSet> {
                let spelled = self
                    .index
                    .documents_spelled(self.searcher, table, spellings)?;
                Ok(documents.clone().intersection(&spelled))
            };
            let mut whole = IdSet::EMPTY;
            let mut as_initial = IdSet::EMPTY;
            if piece == rest {
                // The last spelling can be unfinished.
                whole = spelled(spellings.all.clone())?;
            } else {
                if !spellings.equal.is_empty() {
                    whole = spelled(spellings.equal.clone())?;
                }
                if table.has_initials && is_initial(piece) {
                    as_initial = spelled(spellings.all.clone())?;
                }
            }
            if let Some(short) = self.short_documents {
                as_initial = as_initial.intersection(short);
            }
            self.reach(position + piece.len(), whole);
            self.reach(position + piece.len(), as_initial);
        }
        Ok(())
    }
}
