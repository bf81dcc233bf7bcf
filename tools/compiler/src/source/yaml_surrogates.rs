//! Surrogate pairs in YAML's double quotes, such as `"\uD83D\uDC09"` for 🐉.
//!
//! JSON writes them, and so do Unity and other .NET programs, but the parser refuses them. They are
//! rewritten as `\U0001F409` beforehand, in a way that leaves every value at its place.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use saphyr_parser::{Event, Parser, ScalarStyle};

/// An escaped backslash is matched too, so that the `\u` of `\\u` is not taken for an escape.
static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\\\\|\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})";
    Regex::new(pattern).expect("a valid pattern")
});
static DOUBLE_QUOTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)^"([^"\\]|\\.)*""#).expect("a valid pattern"));

/// The same YAML with no surrogate pairs in its double quotes.
pub(super) fn without_pairs(yaml: &str) -> Cow<'_, str> {
    let has_hint = yaml.contains("\\ud") || yaml.contains("\\uD");
    if !has_hint {
        return Cow::Borrowed(yaml);
    }
    // Only the parser knows which quotes start a string. It is given a copy with harmless escapes.
    let harmless = replace_pairs(yaml, |_| r"\u0000\u0000".to_owned());
    let mut char_offsets = yaml.char_indices().map(|(offset, _)| offset).enumerate();
    let mut rewritten = String::with_capacity(yaml.len());
    for parsed in Parser::new_from_str(&harmless) {
        // The file has another mistake, which the caller finds again in this copy.
        let Ok((event, span)) = parsed else {
            return Cow::Owned(harmless.to_string());
        };
        if !matches!(event, Event::Scalar(_, ScalarStyle::DoubleQuoted, ..)) {
            continue;
        }
        let Some((_, start)) = char_offsets.find(|(index, _)| *index == span.start.index()) else {
            break;
        };
        let Some(string) = DOUBLE_QUOTED.find(&yaml[start..]) else {
            break;
        };
        rewritten += &yaml[rewritten.len()..start];
        rewritten += &replace_pairs(string.as_str(), |character| {
            format!(r"\U{:08X}", u32::from(character))
        });
        // The new escapes are shorter. Spaces after the closing quote make up for that.
        rewritten += &" ".repeat(start + string.len() - rewritten.len());
    }
    rewritten += &yaml[rewritten.len()..];
    Cow::Owned(rewritten)
}

fn replace_pairs<'t>(text: &'t str, spelling: impl Fn(char) -> String) -> Cow<'t, str> {
    PAIR.replace_all(text, |found: &Captures<'_>| {
        let unit = |group| u16::from_str_radix(found.get(group)?.as_str(), 16).ok();
        let units = unit(1).into_iter().chain(unit(2));
        match char::decode_utf16(units).next() {
            Some(Ok(character)) => spelling(character),
            _ => found[0].to_owned(),
        }
    })
}
