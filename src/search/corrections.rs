//! Finds the words of a field that a word of the query may be a typo for.

use std::ops::Range;

use lorepack_format::blocks::Words;
use memchr::memmem;

use super::levenshtein::PrefixAutomaton;
use super::parsed_query::MAX_FORGIVEN_CHARS;
use super::vocabulary::accepted_terms;
use crate::Result;

/// The distance for adding, dropping or changing a letter, or for swapping two neighbours.
const DISTANCE_PER_EDIT: u8 = 2;
/// The distance for matching only the start of a word of the text.
const PREFIX_DISTANCE: u8 = 1;
/// The distance for matching from the middle of one.
const INFIX_DISTANCE: u8 = 2;

/// A shorter word is nearly the same as some part of too many others.
const MIN_LETTERS_FOR_INFIX: usize = 5;

/// A word of the texts, or a part of one, that is nearly what was typed.
pub(super) struct Correction<'a> {
    pub folded: &'a str,
    /// The id in the dictionary of the word that has it.
    pub id: u32,
    pub distance: u8,
}

/// The typos that are tolerated in one folded word.
pub(super) struct Tolerance {
    /// The most edits, if the match starts where a word of the text does.
    prefix_edits: u8,
    infix_edit: InfixEdit,
}

/// The one edit that is tolerated anywhere within a word of the text.
#[derive(Clone, Copy, PartialEq)]
enum InfixEdit {
    None,
    /// The text can have one character more. Any other edit would leave a single character to match.
    Omission,
    Any,
}

impl Tolerance {
    pub fn of(word: &str) -> Self {
        let char_count = word.chars().count();
        let mut letter_count = word.chars().filter(|it| it.is_alphabetic()).count();
        if char_count > MAX_FORGIVEN_CHARS {
            letter_count = 0;
        }
        let infix_edit = match letter_count {
            _ if word.contains(char::is_numeric) => InfixEdit::None,
            MIN_LETTERS_FOR_INFIX.. => InfixEdit::Any,
            // A few of these say as much as a long word in an alphabet does.
            3.. if word.chars().all(is_han_or_kana) => InfixEdit::Any,
            2 if word.chars().all(is_han_or_kana) => InfixEdit::Omission,
            _ => InfixEdit::None,
        };
        Self {
            prefix_edits: match letter_count {
                0..4 => 0,
                4..8 => 1,
                8.. => 2,
            },
            infix_edit,
        }
    }

    pub fn is_none(&self) -> bool {
        self.prefix_edits == 0 && self.infix_edit == InfixEdit::None
    }

    /// Returns what `words` have that is nearly `typed`, nearest first.
    pub fn corrections<'a>(&self, typed: &str, words: &'a Words) -> Result<Vec<Correction<'a>>> {
        let mut corrections = Vec::new();
        if self.prefix_edits > 0 {
            add_prefix_corrections(typed, self.prefix_edits, words, &mut corrections)?;
        }
        if self.infix_edit != InfixEdit::None {
            add_infix_corrections(typed, self.infix_edit, words, &mut corrections)?;
        }
        // Both searches can find an entry, and only its nearer correction is kept.
        corrections.sort_by_key(|correction| (correction.id, correction.distance));
        corrections.dedup_by_key(|correction| correction.id);
        corrections.sort_by_key(|correction| correction.distance);
        Ok(corrections)
    }
}

fn is_han_or_kana(character: char) -> bool {
    matches!(u32::from(character), 0x3005 | 0x3041..=0x30ff | 0x3400..=0x9fff | 0x20000..=0x3ffff)
}

/// Adds the terms that start nearly as `typed` does.
fn add_prefix_corrections<'a>(
    typed: &str,
    max_edits: u8,
    words: &'a Words,
    corrections: &mut Vec<Correction<'a>>,
) -> Result<()> {
    let automaton = PrefixAutomaton::new(typed, max_edits);
    let typed_digits = digits_of(typed);
    for (id, state) in accepted_terms(words, &automaton)? {
        let folded = words.entries.text(id)?;
        // The digits that were typed must match exactly: "level7" is not a typo for "level1".
        if !typed_digits.is_empty() && !digits_of(folded).starts_with(&typed_digits) {
            continue;
        }
        let mut distance = DISTANCE_PER_EDIT * state.fewest_edits;
        if state.matched_only_prefix() {
            distance += PREFIX_DISTANCE;
        }
        corrections.push(Correction {
            folded,
            id,
            distance,
        });
    }
    Ok(())
}

fn digits_of(word: &str) -> String {
    word.matches(char::is_numeric).collect()
}

/// Adds the parts of entries that are one edit from `typed`.
///
/// One edit cannot touch both what is before the middle character and what is after it. So every such
/// part has one of those halves, and a substring search of the whole dictionary finds them.
fn add_infix_corrections<'a>(
    typed: &str,
    edit: InfixEdit,
    words: &'a Words,
    corrections: &mut Vec<Correction<'a>>,
) -> Result<()> {
    let typed = Vec::from_iter(typed.chars());
    let middle = typed.len() / 2;
    let halves = [&typed[..middle], &typed[middle + 1..]];

    let heap = words.entries.heap()?;
    let mut ids = Vec::new();
    for half in halves.into_iter().filter(|half| !half.is_empty()) {
        for position in memmem::find_iter(heap, &String::from_iter(half)) {
            ids.push(words.entries.holding(position)?);
        }
    }
    ids.sort_unstable();
    ids.dedup();

    let mut entries = words.entries.walk();
    let mut written = Vec::new();
    for id in ids {
        let entry = entries.text(id)?;
        written.clear();
        written.extend(entry.chars());
        let Some(part) = find_nearly(&typed, &written, edit) else {
            continue;
        };
        let mut distance = DISTANCE_PER_EDIT;
        if part.start > 0 {
            distance += INFIX_DISTANCE;
        } else if part.end < written.len() {
            distance += PREFIX_DISTANCE;
        }
        let byte_offset = |index: usize| written[..index].iter().map(|it| it.len_utf8()).sum();
        corrections.push(Correction {
            folded: &entry[byte_offset(part.start)..byte_offset(part.end)],
            id,
            distance,
        });
    }
    Ok(())
}

/// The first part of `written` that is within one edit of `typed`. Of several that start at the same
/// character, this is the longest.
fn find_nearly(typed: &[char], written: &[char], edit: InfixEdit) -> Option<Range<usize>> {
    for start in 0..written.len() {
        let written = &written[start..];
        let same = std::iter::zip(typed, written)
            .take_while(|(a, b)| a == b)
            .count();
        // Whether the two agree again after skipping so many characters of each.
        let agree_after = |typed_count: usize, written_count: usize| match (
            typed.get(same + typed_count..),
            written.get(same + written_count..),
        ) {
            (Some(typed), Some(written)) => written.starts_with(typed),
            _ => false,
        };
        if same == typed.len() {
            return Some(start..start + same);
        }
        if same > 0 && agree_after(0, 1) {
            return Some(start..start + typed.len() + 1);
        }
        if edit == InfixEdit::Omission {
            continue;
        }
        let is_swap = agree_after(2, 2)
            && typed[same] == written[same + 1]
            && typed[same + 1] == written[same];
        if is_swap || agree_after(1, 1) {
            return Some(start..start + typed.len());
        }
        if agree_after(1, 0) {
            return Some(start..start + typed.len() - 1);
        }
    }
    None
}
