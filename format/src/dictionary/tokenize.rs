//! Splits a text into its terms: the words that a player would type.
//!
//! A *run* is a sequence of letters and digits in one script. A *compound* is several runs that
//! folding joins into one word. Both are words: "d’ambre" gives "d", "ambre" and "d’ambre".

use unicode_normalization::char::is_combining_mark;

use crate::fold::{is_unspaced, joins};

/// Anything longer than this is taken for a sentence in a script without spaces, and is left out.
pub(crate) const MAX_WORD_CHARS: usize = 32;

/// A run ends where the script changes. In Japanese, nothing else marks the end of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    /// Any script that puts spaces between its words, such as Latin or Cyrillic.
    Spaced,
    Hiragana,
    Katakana,
    /// Any other script whose spaces folding ignores, such as Chinese, Korean or Thai.
    OtherUnspaced,
}

/// Returns the script of `character`, or `None` if it is not part of a word. A mark takes the
/// script of the character before it, which is `previous`.
#[inline]
fn script_of(character: char, previous: Option<Script>) -> Option<Script> {
    match character {
        // The most common characters come first, to avoid the lookups in Unicode's tables.
        'a'..='z' | 'A'..='Z' | '0'..='9' | 'à'..='ö' => Some(Script::Spaced),
        '\0'..='\x7f' => None,
        // The long vowel and the voicing marks are used with both kinds of kana.
        'ー' | 'ｰ' | 'ﾞ' | 'ﾟ' | '゛' | '゜' => previous,
        _ if is_combining_mark(character) => previous,
        _ if !character.is_alphanumeric() => None,
        'ぁ'..='ゟ' => Some(Script::Hiragana),
        'ァ'..='ヿ' | 'ｦ'..='ﾝ' => Some(Script::Katakana),
        // Hangul letters and syllables.
        '\u{1100}'..='\u{11ff}' | '가'..='힣' => Some(Script::OtherUnspaced),
        _ if is_unspaced(character) => Some(Script::OtherUnspaced),
        _ => Some(Script::Spaced),
    }
}

/// Calls `visit` with each run of `text`, and with each compound after its last run.
pub fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(&'t str)) {
    let mut emit = |word: &'t str| {
        // Checking the bytes first saves counting the characters of most words.
        if word.len() <= MAX_WORD_CHARS || word.chars().nth(MAX_WORD_CHARS).is_none() {
            visit(word);
        }
    };
    // The script of the run that is being read, or `None` between runs.
    let mut current_script = None;
    // The latest run. Its end is set only when it is finished.
    let mut run = 0..0;
    // Where the latest run's compound starts. This is `run.start` if it is joined to nothing.
    let mut compound_start = 0;

    // The extra space finishes the last run.
    for (position, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let script = script_of(character, current_script);
        if script == current_script {
            continue;
        }
        if current_script.is_some() {
            run.end = position;
            emit(&text[run.clone()]);
        }
        if script.is_some() {
            let continues_compound = !run.is_empty()
                && folding_joins(&text[run.clone()], &text[run.end..position], character);
            if !continues_compound {
                if compound_start < run.start {
                    emit(&text[compound_start..run.end]);
                }
                compound_start = position;
            }
            run.start = position;
        }
        current_script = script;
    }
    if compound_start < run.start {
        emit(&text[compound_start..run.end]);
    }
}

/// Whether folding joins `run` to the run that starts with `next_letter`, across the `gap` between.
#[inline]
fn folding_joins(run: &str, gap: &str, next_letter: char) -> bool {
    let mut gap_characters = gap.chars();
    let Some(separator) = gap_characters.next() else {
        return true;
    };
    if gap_characters.next().is_some() {
        return false;
    }
    let is_letter = |character: &char| script_of(*character, None).is_some();
    let Some(last_letter) = run.chars().rfind(is_letter) else {
        return false;
    };
    joins(
        folded_stand_in(last_letter),
        separator,
        folded_stand_in(next_letter),
    )
}

/// [`joins`] takes folded letters, but looks only at whether their script has spaces. This returns
/// a folded letter of the right sort, since a Hangul syllable counts as unspaced only once folded.
#[inline]
fn folded_stand_in(letter: char) -> char {
    if script_of(letter, None) == Some(Script::Spaced) {
        'a'
    } else {
        'ㄱ'
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_words(text: &str, expected: &[&str]) {
        let mut words = Vec::new();
        for_each_word(text, |word| words.push(word));
        assert_eq!(words, expected);
    }

    #[test]
    fn words_end_at_spaces_and_symbols() {
        assert_words(
            "(Épée-lune), +3 ! e\u{301}te\u{301}",
            &["Épée", "lune", "3", "e\u{301}te\u{301}"],
        );
        assert_words("… \u{301}", &[]);
    }

    #[test]
    fn runs_that_folding_joins_also_form_a_compound() {
        assert_words(
            "Éclat d’ambre noir",
            &["Éclat", "d", "ambre", "d’ambre", "noir"],
        );
        assert_words(
            "樹液のポーション",
            &["樹液", "の", "ポーション", "樹液のポーション"],
        );
        assert_words("용의 비늘!", &["용의", "비늘", "용의 비늘"]);
    }

    #[test]
    fn a_sentence_without_spaces_is_not_a_word() {
        assert_words(&format!("{}剣", "あ".repeat(33)), &["剣"]);
    }
}
