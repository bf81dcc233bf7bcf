//! Lower case with the accents kept, by which a text that has a word just as it was typed ranks higher.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// `text` in NFC and lower case. The final sigma is an ordinary one, since a query can stop mid-word.
pub(super) fn lower_case(text: &str) -> String {
    let lower = |character: char| {
        character
            .to_lowercase()
            .map(|it| if it == 'ς' { 'σ' } else { it })
    };
    let mut lowered = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\0'..='\x7f' => lowered.push(character.to_ascii_lowercase()),
            'ß'..='ÿ' | '’' => lowered.push(character),
            // Nothing below the combining marks changes under NFC.
            '\u{80}'..'\u{300}' => lowered.extend(lower(character)),
            _ if is_nfc_quick(text.chars()) == IsNormalized::Yes => {
                return text.chars().flat_map(lower).collect();
            }
            _ => return text.nfc().flat_map(lower).collect(),
        }
    }
    lowered
}

/// A short cut that needs no decoding. It holds, and returns true, if `text` has only Latin-1 and the likes of `’`, and
/// nothing that could open markup.
#[inline]
pub(super) fn lower_case_latin(text: &[u8], lowered: &mut Vec<u8>) -> bool {
    let (mut previous, mut holds) = (0, true);
    lowered.clear();
    lowered.extend(text.iter().map(|&byte| {
        let before = std::mem::replace(&mut previous, byte);
        // C3 leads U+00C0 to U+00FF, of which 97 is the times sign, and E2 80 leads punctuation.
        let is_capital =
            byte.is_ascii_uppercase() | ((before == 0xc3) & (byte < 0x9f) & (byte != 0x97));
        let is_other = ((byte > 0xc3) & (byte != 0xe2)) | ((before == 0xe2) & (byte != 0x80));
        holds &= !(is_other | (byte == b'<') | (byte == b'[') | (byte == b'{'));
        byte + 32 * u8::from(is_capital)
    }));
    holds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_change_nothing() {
        let (mut lowered, mut taken) = (b"old".to_vec(), 0);
        // The two quads are spaces, which no word has.
        for character in ('\0'..'\u{2200}').filter(|it| !"ςΣ\u{2000}\u{2001}".contains(*it)) {
            for text in [format!("E{character}"), format!("{character}\u{301}")] {
                assert_eq!(
                    lower_case(&text),
                    text.nfc().collect::<String>().to_lowercase(),
                    "{text}"
                );
                if lower_case_latin(text.as_bytes(), &mut lowered) {
                    assert_eq!(lowered, lower_case(&text).as_bytes(), "{text}");
                    taken += 1;
                }
            }
        }
        assert_eq!(taken, 256 - 3 + 62);
        assert_eq!(lower_case("ΛΌΓΟΣ λόγος"), "λόγοσ λόγοσ");
    }
}
