//! Tags and placeholders, which players do not see and so do not search for.

use memchr::{memchr2, memchr3_iter};

use super::Folder;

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
    /// Markup with exactly these tags. A `br` among them folds to a space, and the others to nothing.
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
        let mut folder = Folder::with_capacity(text.len());
        self.shown(text).for_each(|(_, part)| folder.push_str(part));
        folder.out
    }

    /// What a player sees of a text: the parts between its markup, and a space for each `br`, with their offsets.
    pub fn shown<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
        let (mut openers, mut done) = (memchr3_iter(b'<', b'[', b'{', text.as_bytes()), Some(0));
        let up_to_markup = move || {
            let from = done?;
            let markup_at =
                |start: usize| Some((start, self.markup_at(&text.as_bytes()[start..])?));
            let markup = openers
                .by_ref()
                .filter(|&start| start >= from)
                .find_map(markup_at);
            done = markup.map(|(start, (len, _))| start + len);
            let (end, (_, stand_in)) = markup.unwrap_or((text.len(), (0, "")));
            Some([(from, &text[from..end]), (end, stand_in)])
        };
        std::iter::from_fn(up_to_markup)
            .flatten()
            .filter(|(_, part)| !part.is_empty())
    }

    /// If `text` starts with markup, its length and what stands for it.
    fn markup_at(&self, text: &[u8]) -> Option<(usize, &'static str)> {
        let (open, close) = match text[0] {
            b'<' => (b'<', b'>'),
            b'[' => (b'[', b']'),
            _ => {
                let name = leading(&text[1..], |byte| {
                    byte.is_ascii_alphanumeric() || byte == b'_'
                });
                return (!name.is_empty() && text.get(1 + name.len()) == Some(&b'}'))
                    .then_some((name.len() + 2, ""));
            }
        };
        let is_closing = text.get(1) == Some(&b'/');
        let name_start = 1 + usize::from(is_closing);
        let name = leading(&text[name_start..], is_tag_byte);
        self.tags
            .binary_search_by(|tag| tag.as_bytes().cmp(name))
            .ok()?;

        let name_end = name_start + name.len();
        let end = match text.get(name_end)? {
            b'=' | b' ' | b'/' => name_end + memchr2(open, close, &text[name_end..])?,
            _ => name_end,
        };
        let shown = if name == LINE_BREAK.as_bytes() && !is_closing {
            " "
        } else {
            ""
        };
        (text[end] == close).then_some((end + 1, shown))
    }
}

fn is_tag_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn leading(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().take_while(|&&byte| belongs(byte)).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_tags_and_placeholders_go() {
        let markup = Markup::default();
        assert_eq!(
            markup.fold("[color=#fa0]A[/color]mbre<br/>jaune {n}"),
            "ambre jaune"
        );
        assert_eq!(markup.fold("<link href=\"{url}\">ici</link>"), "ici");
    }

    #[test]
    fn the_shown_parts_know_their_places() {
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
