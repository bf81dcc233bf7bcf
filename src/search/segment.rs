//! Cuts a text into the words that a player would type or complete.

use lorepack_format::fold::{is_unspaced, joins};
use unicode_normalization::char::is_combining_mark;

/// A longer run of characters is a sentence in a script without spaces, and not a word.
const LONGEST_WORD: usize = 32;

/// A word ends where this changes, which is all that marks one in Japanese.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Spaced,
    Hiragana,
    Katakana,
    OtherUnspaced,
}

/// The script of a character that belongs in a word, after a letter of the script `before`, if any.
#[inline]
fn script(character: char, before: Option<Script>) -> Option<Script> {
    match character {
        _ if character.is_ascii() => character.is_ascii_alphanumeric().then_some(Script::Spaced),
        'à'..='ö' => Some(Script::Spaced),
        // The long vowel and the voicing marks serve both kinds of kana.
        'ー' | 'ｰ' | 'ﾞ' | 'ﾟ' | '゛' | '゜' => before,
        _ if is_combining_mark(character) => before,
        _ if !character.is_alphanumeric() => None,
        'ぁ'..='ゟ' => Some(Script::Hiragana),
        'ァ'..='ヿ' | 'ｦ'..='ﾝ' => Some(Script::Katakana),
        '\u{1100}'..='\u{11ff}' | '가'..='힣' => Some(Script::OtherUnspaced),
        _ => Some(if is_unspaced(character) {
            Script::OtherUnspaced
        } else {
            Script::Spaced
        }),
    }
}

/// Gives `visit` each run of letters in one script. Runs that folding joins are also given together, so "d’ambre"
/// gives "d", "ambre" and "d’ambre".
pub(super) fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(&'t str)) {
    let mut visit = |start: usize, end: usize| {
        if end - start <= LONGEST_WORD || text[start..end].chars().nth(LONGEST_WORD).is_none() {
            visit(&text[start..end]);
        }
    };
    let (mut current, mut run, mut compound_start) = (None, 0..0, 0);
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let next = script(character, current);
        if next == current {
            continue;
        }
        if current.is_some() {
            run.end = at;
            visit(run.start, run.end);
        }
        if next.is_some() {
            if run.is_empty() || !is_joined(&text[run.clone()], &text[run.end..at], character) {
                if compound_start < run.start {
                    visit(compound_start, run.end);
                }
                compound_start = at;
            }
            run.start = at;
        }
        current = next;
    }
    if compound_start < run.start {
        visit(compound_start, run.end);
    }
}

#[inline]
fn is_joined(before: &str, gap: &str, after: char) -> bool {
    // Folding turns Hangul into letters that it knows as unspaced.
    let folded = |letter: char| {
        if script(letter, None) == Some(Script::Spaced) {
            'a'
        } else {
            'ㄱ'
        }
    };
    let (mut gap, last) = (
        gap.chars(),
        before.chars().rfind(|it| script(*it, None).is_some()),
    );
    match (last, gap.next(), gap.next()) {
        (Some(last), Some(gap), None) => joins(folded(last), gap, folded(after)),
        (_, gap, _) => gap.is_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let mut words = Vec::new();
        for_each_word(text, |word| words.push(word));
        assert_eq!(words, expected);
    }

    #[test]
    fn words_end_at_spaces_and_symbols() {
        check(
            "(Épée-lune), +3 ! e\u{301}te\u{301}",
            &["Épée", "lune", "3", "e\u{301}te\u{301}"],
        );
        check("… \u{301}", &[]);
    }

    #[test]
    fn what_folding_joins_is_a_word_too() {
        check(
            "Éclat d’ambre noir",
            &["Éclat", "d", "ambre", "d’ambre", "noir"],
        );
        check(
            "樹液のポーション",
            &["樹液", "の", "ポーション", "樹液のポーション"],
        );
        check("용의 비늘!", &["용의", "비늘", "용의 비늘"]);
    }

    #[test]
    fn a_sentence_without_spaces_is_not_a_word() {
        check(&format!("{}剣", "あ".repeat(33)), &["剣"]);
    }
}
