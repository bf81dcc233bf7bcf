//! Finds the candidates for a word that has a digraph, other leading zeros, or a space too few.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::pattern::{Pattern, digraph_positions, is_digit, without_leading_zeros};
use super::word_breaks;
use crate::Result;
use crate::query::IdSet;
use crate::search::path_searcher::PathSearcher;

/// Returns documents, `among` those given, that include all which `pattern` matches in one of those
/// ways.
pub(super) fn candidates(
    searcher: &PathSearcher<'_, '_>,
    pattern: &Pattern<'_>,
    among: Option<&IdSet>,
) -> Result<IdSet> {
    // A text has each number without its leading zeros. That rules out enough of them that only the
    // letters before the first number need be looked up as well.
    let mut with_numbers: Option<IdSet> = None;
    let mut letters = pattern.typed;
    if pattern.has_digits {
        letters = letters.split(is_digit).next().unwrap_or_default();
        let numbers = pattern.typed.split(|character| !is_digit(character));
        for number in numbers.filter(|number| !number.is_empty()) {
            let candidates = with_numbers.as_ref().or(among);
            with_numbers = Some(searcher.containing(without_leading_zeros(number), candidates)?);
        }
    }
    if letters.is_empty() {
        return Ok(with_numbers.unwrap_or(IdSet::EMPTY));
    }
    let among = with_numbers.as_ref().or(among);

    let universe = searcher.documents.count();
    let mut candidates = IdSet::EMPTY;
    for variant in digraph_variants(letters, pattern) {
        if variant != pattern.typed {
            candidates = candidates.union(searcher.containing(&variant, among)?, universe);
        }
        if pattern.can_lack_spaces && !searcher.path.ends_at_number() {
            let broken = word_breaks::candidates(searcher, &variant, among)?;
            candidates = candidates.union(broken, universe);
        }
    }
    Ok(candidates)
}

/// Returns `letters` with each of its digraphs either kept, or folded as its accented letter is.
fn digraph_variants<'a>(letters: &'a str, pattern: &Pattern<'_>) -> SmallVec<[Cow<'a, str>; 2]> {
    let mut variants: SmallVec<[Cow<'a, str>; 2]> = smallvec![letters.into()];
    if pattern.digraphs.is_empty() {
        return variants;
    }
    // From the right, so that removing a letter does not move the positions that are still to come.
    let positions = Vec::from_iter(digraph_positions(letters, pattern.digraphs));
    for position in positions.into_iter().rev() {
        for index in 0..variants.len() {
            let mut shorter = variants[index].to_string();
            shorter.remove(position + 1);
            variants.push(shorter.into());
        }
    }
    variants
}
