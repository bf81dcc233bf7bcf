//! The rule worked out beforehand for the commonest characters. A test holds it against the rule itself.

/// Marks a character that needs the whole rule.
const HARD: u8 = 0xff;
pub(super) const DELETED: u8 = 0;

const TABLE: [u8; 256] = {
    let mut table = [HARD; 256];
    let mut code = 0;
    while code < 0x80 {
        table[code as usize] = match code {
            b'"' | b'\'' | b'`' => DELETED,
            0..=b' ' | b'-' | b'.' | b',' | b':' | b';' => b' ',
            _ => code.to_ascii_lowercase(),
        };
        code += 1;
    }
    // U+00C0 to U+00FF, with `?` for those that become two letters or stay as they are.
    let letters = b"aaaaaa?ceeeeiiiidnoooooxouuuuy??aaaaaa?ceeeeiiiidnooooo?ouuuuy?y";
    let mut index = 0;
    while index < letters.len() {
        table[0xc0 + index] = if letters[index] == b'?' {
            HARD
        } else {
            letters[index]
        };
        index += 1;
    }
    table
};

/// What `character` folds to after an ASCII character, if that is one ASCII byte, or 0 if it is deleted.
#[inline]
pub(super) fn fold(character: char) -> Option<u8> {
    match character {
        '’' => Some(DELETED),
        _ => TABLE
            .get(character as usize)
            .copied()
            .filter(|&byte| byte != HARD),
    }
}
