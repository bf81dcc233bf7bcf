//! A kind of markup that is not a tag, such as the colour code `§c`.

use memchr::memmem;

/// In a pattern, this stands for one ASCII letter or digit.
const ANY_LETTER: u8 = b'?';
/// In a pattern, this stands for anything up to the rest of the pattern.
const ANY_RUN: char = '*';
/// The most bytes of a pattern, and of what a `*` and the rest stand for. Without a limit, a text
/// full of unfinished codes would take quadratic time.
const MAX_LEN: usize = 128;

/// A pattern that starts with a symbol, such as `§?`, `|c????????` or `<color_*>`. A lone symbol is
/// short for that symbol and a `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Code {
    /// The pattern up to its `*`. It is never empty.
    start: String,
    /// The pattern after its `*`, if it has one. It is never empty, and has no wildcard.
    end: Option<String>,
}

impl Code {
    /// Returns `None` if `pattern` is not valid.
    pub fn new(pattern: &str) -> Option<Self> {
        let first = pattern.chars().next()?;
        let is_wildcard = |character: char| character == ANY_RUN || character == ANY_LETTER.into();
        if first.is_alphanumeric() || first.is_whitespace() || is_wildcard(first) {
            return None;
        }
        if pattern.len() > MAX_LEN || matches!(pattern, "<" | "[" | "{") {
            return None;
        }

        let Some((start, end)) = pattern.split_once(ANY_RUN) else {
            let mut start = pattern.to_owned();
            if pattern.len() == first.len_utf8() {
                start.push(ANY_LETTER.into());
            }
            return Some(Self { start, end: None });
        };
        if end.is_empty() || end.contains(is_wildcard) {
            return None;
        }
        Some(Self {
            start: start.to_owned(),
            end: Some(end.to_owned()),
        })
    }

    /// The symbol that it starts with.
    pub fn opener(&self) -> &[u8] {
        let len = self.start.chars().next().map_or(0, char::len_utf8);
        &self.start.as_bytes()[..len]
    }

    /// The length of the code that `text` starts with, if it starts with one.
    pub fn len_at(&self, text: &[u8]) -> Option<usize> {
        let (start, rest) = text.split_at_checked(self.start.len())?;
        for (wanted, byte) in self.start.bytes().zip(start) {
            let fits = match wanted {
                ANY_LETTER => byte.is_ascii_alphanumeric(),
                _ => wanted == *byte,
            };
            if !fits {
                return None;
            }
        }
        let Some(end) = &self.end else {
            return Some(start.len());
        };
        let run_len = memmem::find(&rest[..rest.len().min(MAX_LEN)], end.as_bytes())?;
        Some(start.len() + run_len + end.len())
    }
}
