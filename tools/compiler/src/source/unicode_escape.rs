//! The escape `\uXXXX`, which Java, Android and Godot write in UTF-16.

use super::SyntaxError;
use crate::files::Place;

const ESCAPE_LEN: usize = r"\uXXXX".len();

/// Reads the escape that `text` starts with, and the next too if they are a surrogate pair. Gives
/// the character, and how many bytes spell it.
pub(super) fn read(text: &str, place: Place) -> Result<(char, usize), SyntaxError> {
    let Some(first) = code_unit(text) else {
        let message = r"found `\u` without four hex digits; write a backslash as `\\`";
        return Err(SyntaxError(place, message.to_owned()));
    };
    let second = code_unit(&text[ESCAPE_LEN..]);
    match char::decode_utf16([first].into_iter().chain(second)).next() {
        Some(Ok(character)) => Ok((character, character.len_utf16() * ESCAPE_LEN)),
        _ => {
            let message = format!(r"found `\u{first:04X}`, which is only half of a character");
            Err(SyntaxError(place, message))
        }
    }
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix(r"\u")?.get(..4)?;
    // `from_str_radix` would also take a sign.
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}
