//! A lookup table that folds Latin-1 characters, which are the commonest, in one step.
//!
//! It is only a fast path. A test in the parent module compares it with the full rule.

/// Marks a character that the table cannot fold, and that needs the full rule.
const NEEDS_FULL_RULE: u8 = 0xff;

/// Marks a character that folds to nothing.
pub(super) const DELETED: u8 = 0;

/// What U+00C0 to U+00FF fold to. A `?` marks those that become two letters or stay as they are.
const ACCENTED: &[u8; 64] = b"aaaaaa?ceeeeiiiidnoooooxouuuuy??aaaaaa?ceeeeiiiidnooooo?ouuuuy?y";

/// The folded byte of each code point below 256.
const TABLE: [u8; 256] = {
    let mut table = [NEEDS_FULL_RULE; 256];
    let mut code = 0;
    while code < 0x80 {
        table[code as usize] = match code {
            b'"' | b'\'' | b'`' => DELETED,
            0..=b' ' | b'-' | b'.' | b',' | b':' | b';' => b' ',
            _ => code.to_ascii_lowercase(),
        };
        code += 1;
    }
    let mut index = 0;
    while index < ACCENTED.len() {
        if ACCENTED[index] != b'?' {
            table[0xc0 + index] = ACCENTED[index];
        }
        index += 1;
    }
    table
};

/// What `character` folds to when it follows an ASCII character: one ASCII byte, or [`DELETED`].
/// Returns `None` if it needs the full rule.
#[inline]
pub(super) fn fold(character: char) -> Option<u8> {
    // The typographic apostrophe is outside Latin-1, but common in Latin text.
    if character == '’' {
        return Some(DELETED);
    }
    match *TABLE.get(character as usize)? {
        NEEDS_FULL_RULE => None,
        folded => Some(folded),
    }
}
