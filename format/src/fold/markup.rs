//! Tags and placeholders, which players do not see and so do not search for.

use std::borrow::Cow;

use memchr::{Memchr3, memchr2, memchr3, memchr3_iter};

use super::Normalizer;

const LINE_BREAK: &str = "br";

/// The names of the tags that a game's texts use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markup {
    /// Sorted and distinct.
    tags: Vec<String>,
}

impl Default for Markup {
    fn default() -> Self {
        Self::new([
            "b", "i", "u", "s", LINE_BREAK, "color", "size", "font", "sprite", "img", "link", "url",
        ])
    }
}

impl Markup {
    /// Markup with exactly these tags. If `br` is among them it folds to a space. All other tags
    /// fold to nothing.
    pub fn new(tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut tags: Vec<String> = tags.into_iter().map(Into::into).collect();
        tags.sort_unstable();
        tags.dedup();
        Self { tags }
    }

    /// Whether a tag can have this name.
    pub fn is_tag_name(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(is_tag_byte)
    }

    /// The tags' names, in byte order.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Folds a text, leaving out its markup.
    pub fn fold(&self, text: &str) -> String {
        let mut folder = Normalizer::with_capacity(text.len());
        for (_, part) in self.shown(text) {
            folder.push_str(part);
        }
        folder.out
    }

    /// Whether `text` has a character that can open a tag or a placeholder.
    #[inline]
    pub fn may_be_in(text: &[u8]) -> bool {
        memchr3(b'<', b'[', b'{', text).is_some()
    }

    /// A text without its markup, as a player sees it. It is borrowed only if it is the whole text.
    #[inline]
    pub fn visible_text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !Self::may_be_in(text.as_bytes()) {
            return Cow::Borrowed(text);
        }
        Cow::Owned(self.shown(text).map(|(_, part)| part).collect())
    }

    /// What a player sees of a text: the parts between its markup, and a space for each `br`. Each
    /// part comes with its byte offset in `text`, and none is empty.
    pub fn shown<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
        ShownParts {
            markup: self,
            text,
            openers: memchr3_iter(b'<', b'[', b'{', text.as_bytes()),
            position: 0,
            line_break: None,
        }
    }

    /// The tag or placeholder that `text` starts with, if any. `text` must start with `<`, `[` or
    /// `{`.
    fn token_at(&self, text: &[u8]) -> Option<Token> {
        match text[0] {
            b'<' => self.tag_at(text, b'<', b'>'),
            b'[' => self.tag_at(text, b'[', b']'),
            _ => placeholder_at(text),
        }
    }

    /// Parses a known tag between the brackets `open` and `close`, such as `<b>`, `</b>` or
    /// `[color=red]`.
    fn tag_at(&self, text: &[u8], open: u8, close: u8) -> Option<Token> {
        let is_closing = text.get(1) == Some(&b'/');
        let name_start = if is_closing { 2 } else { 1 };
        let name = prefix_while(&text[name_start..], is_tag_byte);
        if !self.has_tag(name) {
            return None;
        }

        // Attributes run to the next bracket, which must be the closing one.
        let name_end = name_start + name.len();
        let end = match text.get(name_end)? {
            b'=' | b' ' | b'/' => name_end + memchr2(open, close, &text[name_end..])?,
            _ => name_end,
        };
        if text[end] != close {
            return None;
        }
        Some(Token {
            len: end + 1,
            is_line_break: name == LINE_BREAK.as_bytes() && !is_closing,
        })
    }

    fn has_tag(&self, name: &[u8]) -> bool {
        self.tags
            .binary_search_by(|tag| tag.as_bytes().cmp(name))
            .is_ok()
    }
}

/// One tag or placeholder.
struct Token {
    /// The length in bytes, brackets included.
    len: usize,
    is_line_break: bool,
}

/// The iterator behind [`Markup::shown`].
struct ShownParts<'m, 't> {
    markup: &'m Markup,
    text: &'t str,
    /// The offsets of the brackets that could open markup.
    openers: Memchr3<'t>,
    /// The offset up to which the text has been consumed.
    position: usize,
    /// The offset of a `br` whose space is the next part to give.
    line_break: Option<usize>,
}

impl ShownParts<'_, '_> {
    /// The next markup from `position` on, and its offset.
    fn next_token(&mut self) -> Option<(usize, Token)> {
        for start in &mut self.openers {
            // Skip brackets within the previous tag, as in `<link href="{url}">`.
            if start < self.position {
                continue;
            }
            if let Some(token) = self.markup.token_at(&self.text.as_bytes()[start..]) {
                return Some((start, token));
            }
        }
        None
    }
}

impl<'t> Iterator for ShownParts<'_, 't> {
    type Item = (usize, &'t str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(offset) = self.line_break.take() {
                return Some((offset, " "));
            }
            let start = self.position;
            if start == self.text.len() {
                return None;
            }
            let Some((token_start, token)) = self.next_token() else {
                self.position = self.text.len();
                return Some((start, &self.text[start..]));
            };
            self.position = token_start + token.len;
            if token.is_line_break {
                self.line_break = Some(token_start);
            }
            if start < token_start {
                return Some((start, &self.text[start..token_start]));
            }
        }
    }
}

/// Parses a placeholder such as `{count}`.
fn placeholder_at(text: &[u8]) -> Option<Token> {
    let name = prefix_while(&text[1..], |byte| {
        byte.is_ascii_alphanumeric() || byte == b'_'
    });
    let name_end = 1 + name.len();
    if name.is_empty() || text.get(name_end) != Some(&b'}') {
        return None;
    }
    Some(Token {
        len: name_end + 1,
        is_line_break: false,
    })
}

fn is_tag_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// The longest prefix of `bytes` whose bytes all pass `test`.
fn prefix_while(bytes: &[u8], test: impl Fn(u8) -> bool) -> &[u8] {
    let len = bytes.iter().take_while(|&&byte| test(byte)).count();
    &bytes[..len]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_tags_and_placeholders_are_removed() {
        let markup = Markup::default();
        assert_eq!(
            markup.fold("[color=#fa0]A[/color]mbre<br/>jaune {n}"),
            "ambre jaune"
        );
        assert_eq!(markup.fold("<link href=\"{url}\">ici</link>"), "ici");
    }

    #[test]
    fn shown_parts_have_their_byte_offsets() {
        let markup = Markup::default();
        assert_eq!(
            markup.shown("<b>É</b>pée<br>[x]{n}").collect::<Vec<_>>(),
            [(3, "É"), (9, "pée"), (13, " "), (17, "[x]")]
        );
    }

    #[test]
    fn other_brackets_are_visible_text() {
        for text in [
            "[bonus]",
            "<B>",
            "<b",
            "<b x <",
            "{}",
            "{a b}",
            "1 < 2 > 0",
            "[",
            "</",
        ] {
            assert_eq!(Markup::default().fold(text), crate::fold::fold(text));
        }
    }

    #[test]
    fn a_game_can_name_its_own_tags() {
        assert_eq!(
            Markup::new(["wave"]).fold("[wave amp=5]boo[/wave] <b>"),
            "boo <b>"
        );
    }
}
