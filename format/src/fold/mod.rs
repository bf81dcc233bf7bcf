//! The folding rule: what is left of a text once case, accents and punctuation no longer matter.
//!
//! A text matches a query when its folded copy contains the folded query. One rule serves every language, and it
//! prefers an extra result to a missed one. `SPEC.md` gives it step by step.
//!
//! ```
//! use lorepack_format::fold::{Markup, fold};
//!
//! assert_eq!(fold("Œuf d’Épée-Lune"), "oeuf depee lune");
//! assert_eq!(Markup::default().fold("<b>É</b>pée {count}"), "epee");
//! ```

mod chars;
mod latin;
mod markup;
mod sources;

use std::ops::Range;
use std::str::Chars;

pub use chars::is_unspaced;
pub use markup::Markup;
pub use sources::LatinSources;
use unicode_normalization::char::compose;

/// The version of the rule. Files record it, because a query must be folded as their copies were.
pub const VERSION: u32 = 1;

/// Folds a query or a string. Texts go through [`Markup::fold`].
pub fn fold(text: &str) -> String {
    let mut folder = Folder::with_capacity(text.len());
    folder.push_str(text);
    folder.out
}

/// Whether `gap` leaves no space in a folded copy when it stands between these two letters, as an apostrophe does not.
pub fn joins(before: char, gap: char, after: char) -> bool {
    let mut joins = true;
    chars::map(gap, &mut |it| {
        joins &= it == '\'' || (it == ' ' && (is_unspaced(before) || is_unspaced(after)))
    });
    joins
}

/// Folds a text bit by bit. It has the steps that look at a character's neighbours: joining marks, and squeezing spaces.
pub struct Folder {
    out: String,
    /// A space is written only once it is known to stand between two words.
    space_pending: bool,
    /// How much of `out` the character being traced has left as it was.
    untouched: usize,
}

impl Folder {
    /// A folder with room for a copy of `capacity` bytes.
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            out: String::with_capacity(capacity),
            space_pending: false,
            untouched: 0,
        }
    }

    /// Folds the text's next character, and gives the bytes of the copy that it wrote or changed.
    #[inline]
    pub fn trace(&mut self, character: char) -> Range<usize> {
        self.untouched = self.out.len();
        self.push(character);
        self.untouched..self.out.len()
    }

    fn push_str(&mut self, text: &str) {
        let mut rest = text.chars();
        while let Some(character) = rest.next() {
            self.push(character);
            if self.out.as_bytes().last().is_some_and(u8::is_ascii) {
                rest = self.push_latin(rest);
            }
        }
    }

    #[inline]
    fn push(&mut self, character: char) {
        match latin::fold(character) {
            Some(b' ') => self.space_pending = true,
            Some(letter) if letter.is_ascii_alphanumeric() => self.keep(letter.into()),
            _ => chars::map(character, &mut |mapped| self.join(mapped)),
        }
    }

    /// A short cut for what follows an ASCII character, as far as it stays within Latin-1 and the buffer. Nothing joins
    /// there and no space is dropped between words, so the loop need not branch on what it reads.
    fn push_latin<'a>(&mut self, mut rest: Chars<'a>) -> Chars<'a> {
        let (mut buffer, mut len, mut space_pending) = ([0; 256], 0_u8, self.space_pending);
        let mut ahead = rest.clone();
        while let Some(folded) = ahead
            .next()
            .and_then(latin::fold)
            .filter(|_| len < u8::MAX - 1)
        {
            let is_kept = folded > b' ';
            buffer[usize::from(len)] = b' ';
            len += u8::from(is_kept & space_pending);
            buffer[usize::from(len)] = folded;
            len += u8::from(is_kept);
            space_pending = (folded == b' ') | (space_pending & !is_kept);
            rest = ahead.clone();
        }
        self.out.push_str(
            std::str::from_utf8(&buffer[..len.into()]).expect("the table holds only ASCII"),
        );
        self.space_pending = space_pending;
        rest
    }

    fn join(&mut self, next: char) {
        let last = self
            .out
            .chars()
            .next_back()
            .filter(|_| !self.space_pending)
            .unwrap_or(' ');
        match next {
            ' ' => self.space_pending = true,
            '\u{300}'..='\u{36f}' => {
                let letter = ('\u{400}'..='\u{4ff}')
                    .contains(&last)
                    .then(|| compose(last, next))
                    .flatten();
                letter
                    .filter(|letter| !matches!(letter, 'ё' | 'ѐ' | 'ѝ'))
                    .into_iter()
                    .for_each(|it| self.replace(it));
            }
            '\'' if !('\u{5d0}'..='\u{5ea}').contains(&last) => {}
            '\u{93c}' if !matches!(last, 'ड' | 'ढ' | 'न' | 'र' | 'ळ') => {}
            _ if next.is_ascii() => self.keep(next),
            _ => match compose(last, next) {
                Some(composed) => self.replace(composed),
                None => self.keep(next),
            },
        }
    }

    #[inline]
    fn keep(&mut self, next: char) {
        if std::mem::take(&mut self.space_pending)
            && !chars::is_unspaced(next)
            && self
                .out
                .chars()
                .next_back()
                .is_some_and(|last| !chars::is_unspaced(last))
        {
            self.out.push(' ');
        }
        self.out.push(next);
    }

    fn replace(&mut self, last: char) {
        self.out.pop();
        self.untouched = self.untouched.min(self.out.len());
        self.out.push(last);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(cases: &[(&str, &str)]) {
        for (text, folded) in cases {
            assert_eq!(fold(text), *folded, "{text}");
        }
    }

    #[test]
    fn case_and_accents_go() {
        check(&[
            ("Forêt Maudite", "foret maudite"),
            ("Fore\u{302}t", "foret"),
            ("WEIẞE Bœuf Łódź", "weisse boeuf lodz"),
            ("İLAÇ ılık", "ilac ilik"),
            ("ΛΌΓΟΣ λόγος", "λογοσ λογοσ"),
            ("ﬂèche ＸＬ Ⅳ", "fleche xl iv"),
        ]);
    }

    #[test]
    fn marks_that_make_another_letter_stay() {
        check(&[
            ("Зелёный", "зеленый"),
            ("Киі\u{308}в", "київ"),
            ("ｶﾞﾗｽ", "がらす"),
            ("ハ゜ン", "ぱん"),
            ("ไม้", "ไม้"),
        ]);
        check(&[("पेड\u{93c}", "पेड\u{93c}"), ("फ\u{93c}ौज", "फौज")]);
    }

    #[test]
    fn hangul_becomes_its_keystrokes() {
        check(&[
            ("광", "ㄱㅗㅏㅇ"),
            ("닭", "ㄷㅏㄹㄱ"),
            ("깨", "ㄲㅐ"),
            ("ㅄ", "ㅂㅅ"),
        ]);
    }

    #[test]
    fn punctuation_and_spaces_are_forgiven() {
        check(&[
            ("  L’arc-en-ciel,\n« vif » ", "larc en ciel vif"),
            ("Potion™ +3 !", "potion +3 !"),
            ("炎の 剣 X 2", "炎の剣x 2"),
            ("ג׳ירפה", "ג'ירפה"),
            ("...", ""),
        ]);
    }

    #[test]
    fn the_short_cut_for_latin_changes_nothing() {
        let long_way = |text: &str| {
            let mut folder = Folder::with_capacity(0);
            text.chars()
                .for_each(|character| chars::map(character, &mut |mapped| folder.join(mapped)));
            folder.out
        };
        for character in ('\0'..='\u{100}').chain(['’']) {
            for context in [
                "_",
                "a_b",
                "a _ b",
                "a__\u{301}",
                "ג_",
                "剣 _ 剣",
                "и_\u{306}",
                &"a _".repeat(200),
            ] {
                let text = context.replace('_', &character.to_string());
                assert_eq!(fold(&text), long_way(&text), "{text:?}");
            }
        }
    }

    #[test]
    fn no_character_folds_to_a_nul_or_a_stray_space() {
        for character in '\0'..=char::MAX {
            let folded = fold(character.encode_utf8(&mut [0; 4]));
            assert!(
                !folded.contains('\0') && !folded.contains("  "),
                "{character:?}"
            );
            assert_eq!(folded.trim_matches(' '), folded, "{character:?}");
        }
    }
}
