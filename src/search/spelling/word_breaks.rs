//! Finds the candidates for a word that was typed without its spaces, as `pokeball` for "Poké Ball".
//!
//! This is the word break problem, on a field's dictionary: the typed word must be one or more of its
//! words, and then the start of another. Dynamic programming keeps, for each position, the documents
//! that have all the words of some way to reach it.
//!
//! Cost: one binary search for each position that can be reached. Posting lists are only read once
//! a second word is known to fit, which for most typed words never happens.

use lorepack_format::blocks::Words;
use smallvec::SmallVec;

use crate::Result;
use crate::query::IdSet;
use crate::search::path_searcher::PathSearcher;

/// A word of the dictionary that is part of the typed word.
struct Piece {
    start: usize,
    end: usize,
    id: u32,
}

/// Returns documents, `among` those given, that include all which have `typed` with spaces in it,
/// from the start of a word.
pub(super) fn candidates(
    searcher: &PathSearcher<'_, '_>,
    typed: &str,
    among: Option<&IdSet>,
) -> Result<IdSet> {
    let words = searcher.documents.words()?;
    let universe = searcher.documents.count();

    let mut pieces = SmallVec::<[Piece; 8]>::new();
    // The positions from which the rest of `typed` is the start of a word.
    let mut last_starts = SmallVec::<[usize; 8]>::new();
    for (start, _) in typed.char_indices() {
        if start > 0 && !pieces.iter().any(|piece| piece.end == start) {
            continue;
        }
        let rest = &typed.as_bytes()[start..];
        let place = words.entries.lower_bound(rest)?;
        if start > 0 && place < words.count() && words.entries.get(place)?.starts_with(rest) {
            last_starts.push(start);
        }
        for_each_prefix_word(words, rest, place, |len, id| {
            let end = start + len;
            pieces.push(Piece { start, end, id });
        })?;
    }

    if last_starts.is_empty() {
        return Ok(IdSet::EMPTY);
    }
    remove_dead_ends(&mut pieces, &last_starts);

    let mut reached = vec![IdSet::EMPTY; typed.len()];
    for Piece { start, end, id } in pieces {
        let earlier = if start == 0 {
            among
        } else {
            Some(&reached[start])
        };
        let documents = match earlier {
            Some(earlier) if earlier.is_empty() => continue,
            Some(earlier) => earlier.intersect_posting_list(universe, words.documents.get(id)?)?,
            None => IdSet::from_posting_list(universe, words.documents.get(id)?)?,
        };
        let others = std::mem::replace(&mut reached[end], IdSet::EMPTY);
        reached[end] = others.union(documents, universe);
    }

    let mut candidates = IdSet::EMPTY;
    for start in last_starts {
        if reached[start].is_empty() {
            continue;
        }
        let (before, rest) = typed.split_at(start);
        let mut phrase = String::from_iter(before.chars().next_back());
        phrase.push(' ');
        phrase.push_str(rest);
        let documents = searcher.containing(&phrase, Some(&reached[start]))?;
        candidates = candidates.union(documents, universe);
    }
    Ok(candidates)
}

/// Calls `visit` with the length and the id of each entry that `text` starts with, other than `text`
/// itself. `place` is where `text` would be inserted among the entries.
fn for_each_prefix_word(
    words: &Words,
    text: &[u8],
    place: u32,
    mut visit: impl FnMut(usize, u32),
) -> Result<()> {
    let Some(mut id) = place.checked_sub(1) else {
        return Ok(());
    };
    // The entries are a trie in preorder, so those that `text` starts with are all on the way from
    // the entry before it to the root.
    let shared_lengths = words.shared_lengths()?;
    let entry = words.entries.get(id)?;
    let mut len = std::iter::zip(entry, text)
        .take_while(|(a, b)| a == b)
        .count();
    len = len.min(text.len() - 1).min(u8::MAX.into());
    while len > 0 {
        // The first entry that has these bytes of `text` is the only one that can have no more.
        let Some(first) = last_less_than(&shared_lengths[..=id as usize], len as u8) else {
            break;
        };
        id = first as u32;
        if words.entries.get(id)?.len() == len {
            visit(len, id);
        }
        len = shared_lengths[first].into();
    }
    Ok(())
}

/// The index of the last of `lengths` that is less than `limit`.
fn last_less_than(lengths: &[u8], limit: u8) -> Option<usize> {
    // Whole chunks are skipped with vector code.
    const CHUNK: usize = 64;
    let mut end = lengths.len();
    for chunk in lengths.rchunks_exact(CHUNK) {
        if chunk.iter().fold(u8::MAX, |least, &len| least.min(len)) < limit {
            break;
        }
        end -= CHUNK;
    }
    lengths[..end].iter().rposition(|&len| len < limit)
}

/// Removes the `pieces` from which none of `last_starts` can be reached. They are in the order of
/// their starts, and stay so.
fn remove_dead_ends(pieces: &mut SmallVec<[Piece; 8]>, last_starts: &[usize]) {
    let mut useful_ends = SmallVec::<[usize; 16]>::from_slice(last_starts);
    for index in (0..pieces.len()).rev() {
        if useful_ends.contains(&pieces[index].end) {
            useful_ends.push(pieces[index].start);
        } else {
            pieces.remove(index);
        }
    }
}
