//! How a message shows a user's string.

/// The most characters that are shown.
const MAX_SHOWN: usize = 60;

/// `text` in quotes, on one line, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from('"');
    for (position, character) in text.chars().enumerate() {
        if position == MAX_SHOWN {
            shown.push('…');
            break;
        }
        if character.is_control() {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown.push('"');
    shown
}
