//! The steps of the folding rule that look at one character alone: "Prepare" and "Map" in
//! `SPEC.md`.

use unicode_normalization::char::decompose_compatible;

/// Calls `emit` with each character that `character` becomes. There can be none, or several.
pub(super) fn map(character: char, emit: &mut impl FnMut(char)) {
    if character.is_ascii() {
        map_lowercase(character.to_ascii_lowercase(), emit);
        return;
    }
    match character {
        // Decomposing these would add the letters "tm" or "sm".
        '™' | '℠' => {}
        // These are accents that stand alone, and decomposing them would add a space. The acute
        // ones are typed for an apostrophe, and the others for a kana's voicing mark.
        '\u{b4}' | '\u{1ffd}' => emit('\''),
        '\u{309b}' => emit('\u{3099}'),
        '\u{309c}' => emit('\u{309a}'),
        _ => decompose_compatible(character, |part| {
            // These scripts have no case, and looking that up is slow.
            if is_unspaced(part) {
                map_lowercase(part, emit);
                return;
            }
            for lowercase in part.to_lowercase() {
                map_lowercase(lowercase, emit);
            }
        }),
    }
}

/// A fast path for kana and the common ideographs. Each folds to one character, whatever is before
/// it.
#[inline]
pub(super) fn map_common_cjk(character: char) -> Option<char> {
    match character {
        'ぁ'..='ゖ' | 'ー' | '\u{4e00}'..='\u{9fff}' => Some(character),
        'ァ'..='ヶ' => char::from_u32(u32::from(character) - 0x60),
        _ => None,
    }
}

/// Whether the character's script does not depend on spaces between words.
#[inline]
pub fn is_unspaced(character: char) -> bool {
    matches!(
        u32::from(character),
        0xe00..=0xeff // Thai and Lao
            | 0x1000..=0x109f // Myanmar
            | 0x1780..=0x17ff // Khmer
            | 0x3000..=0x9fff // CJK punctuation, kana, Hangul letters and ideographs
            | 0xf900..=0xfaff // compatibility ideographs
            | 0x20000..=0x3ffff // rarer ideographs
    )
}

/// Maps a character that is already decomposed and in lower case.
fn map_lowercase(character: char, emit: &mut impl FnMut(char)) {
    if let Some(letters) = spelled_out(character) {
        for letter in letters.chars() {
            emit(letter);
        }
    } else if !is_deleted(character) {
        emit(substitute(character));
    }
}

fn is_deleted(character: char) -> bool {
    let code = u32::from(character);
    let invisible = matches!(
        code,
        0xad // soft hyphen
            | 0x61c | 0x200b..=0x200f | 0x202a..=0x202e // zero-width and direction marks
            | 0x2060..=0x2069 | 0xfeff // joiners, invisible operators and isolates
            | 0xfe00..=0xfe0f | 0xe0100..=0xe01ef // variation selectors
    );
    let hebrew_point = matches!(
        code,
        0x591..=0x5bd | 0x5bf | 0x5c1 | 0x5c2 | 0x5c4 | 0x5c5 | 0x5c7
    );
    let arabic_mark = matches!(code, 0x640 | 0x64b..=0x65f | 0x670);
    let quote = matches!(
        character,
        '"' | '“' | '”' | '„' | '«' | '»' | '‹' | '›' | '「'..='』' | '\u{5f4}'
    );
    let symbol = matches!(character, '®' | '©' | '\u{b7}');
    invisible || hebrew_point || arabic_mark || quote || symbol
}

/// The character that stands for `character` in folded text. Most stand for themselves.
fn substitute(character: char) -> char {
    // Moves the character by the distance from `from` to `to`.
    let shifted = |from: char, to: char| {
        let code = u32::from(character) - u32::from(from) + u32::from(to);
        char::from_u32(code).unwrap_or(character)
    };
    match character {
        // Control characters and line breaks, then dashes, then other separators.
        '\0'..=' ' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{5be}' => ' ',
        '.' | ',' | ':' | ';' | '、' | '。' | '・' | '\u{60c}' => ' ',
        // Variants of the apostrophe.
        '`' | '\u{2018}'..='\u{201a}' | '\u{2bb}' | '\u{2bc}' | '\u{5f3}' => '\'',
        // Letters and signs that Unicode does not decompose.
        'ø' => 'o',
        'ł' => 'l',
        'đ' | 'ð' => 'd',
        'ħ' => 'h',
        'ı' => 'i',
        'ə' => 'e',
        'ς' => 'σ',
        '×' => 'x',
        '\u{2044}' => '/',
        '\u{301c}' => '~',
        // Each Hebrew final letter stands just before its ordinary form.
        '\u{5da}' | '\u{5dd}' | '\u{5df}' | '\u{5e3}' | '\u{5e5}' => shifted('\u{5da}', '\u{5db}'),
        // Variants of the Arabic alef, yeh, kaf and heh.
        '\u{671}' => '\u{627}',
        '\u{649}' | '\u{6cc}' => '\u{64a}',
        '\u{6a9}' => '\u{643}',
        '\u{629}' | '\u{6d5}' => '\u{647}',
        // Arabic and Persian digits.
        '\u{660}'..='\u{669}' => shifted('\u{660}', '0'),
        '\u{6f0}'..='\u{6f9}' => shifted('\u{6f0}', '0'),
        // Katakana becomes hiragana.
        'ァ'..='ヶ' | 'ヽ' => shifted('ァ', 'ぁ'),
        _ => character,
    }
}

/// Spells a ligature as its letters, and a Hangul jamo as the keys that type it on the two-set
/// keyboard. A Korean syllable that is still being typed is then a prefix of the finished one.
fn spelled_out(character: char) -> Option<&'static str> {
    #[rustfmt::skip]
    const INITIALS: [&str; 19] = [
        "ㄱ", "ㄲ", "ㄴ", "ㄷ", "ㄸ", "ㄹ", "ㅁ", "ㅂ", "ㅃ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅉ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ",
    ];
    #[rustfmt::skip]
    const VOWELS: [&str; 21] = [
        "ㅏ", "ㅐ", "ㅑ", "ㅒ", "ㅓ", "ㅔ", "ㅕ", "ㅖ", "ㅗ", "ㅗㅏ", "ㅗㅐ", "ㅗㅣ", "ㅛ", "ㅜ", "ㅜㅓ", "ㅜㅔ", "ㅜㅣ",
        "ㅠ", "ㅡ", "ㅡㅣ", "ㅣ",
    ];
    #[rustfmt::skip]
    const FINALS: [&str; 27] = [
        "ㄱ", "ㄲ", "ㄱㅅ", "ㄴ", "ㄴㅈ", "ㄴㅎ", "ㄷ", "ㄹ", "ㄹㄱ", "ㄹㅁ", "ㄹㅂ", "ㄹㅅ", "ㄹㅌ", "ㄹㅍ", "ㄹㅎ", "ㅁ",
        "ㅂ", "ㅂㅅ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ",
    ];
    Some(match character {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        '\u{1100}'..='\u{1112}' => INITIALS[character as usize - 0x1100],
        '\u{1161}'..='\u{1175}' => VOWELS[character as usize - 0x1161],
        '\u{11a8}'..='\u{11c2}' => FINALS[character as usize - 0x11a8],
        // What a lone ㅀ and ㅄ decompose into.
        '\u{111a}' => "ㄹㅎ",
        '\u{1121}' => "ㅂㅅ",
        _ => return None,
    })
}
