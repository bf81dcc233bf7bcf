//! The quoted strings of a PO file, with C's escapes.

use encoding_rs::Encoding;

use crate::files::Place;
use crate::problem::{Allowed, Problem, ProblemKind};
use crate::report::Report;

/// Joins the strings that follow one keyword into a text.
pub(super) struct StringReader {
    /// The encoding of the bytes that escapes spell.
    encoding: &'static Encoding,
    allowed: Allowed,
    text: String,
    /// What follows `text`, from an escape outside ASCII on. A character's bytes can be spread over
    /// several escapes and strings, so these are decoded together.
    undecoded: Vec<u8>,
    /// The place of the first escape in `undecoded`.
    undecoded_place: Option<Place>,
}

impl StringReader {
    pub fn new(encoding: &'static Encoding, allowed: Allowed) -> Self {
        Self {
            encoding,
            allowed,
            text: String::new(),
            undecoded: Vec::new(),
            undecoded_place: None,
        }
    }

    /// The text of the strings that were read since the last call.
    pub fn take(&mut self, report: &mut Report) -> String {
        self.decode(report);
        std::mem::take(&mut self.text)
    }

    /// Reads the string that `written` starts with, at `place`, and returns the rest of the line.
    /// Unless the line [`is_well_formed`], a quote in the middle of it is taken for text.
    pub fn read<'t>(
        &mut self,
        written: &'t str,
        place: Place,
        mut is_well_formed: bool,
        report: &mut Report,
    ) -> &'t str {
        let mut rest = &written[1..];
        loop {
            let Some(offset) = rest.find(['"', '\\']) else {
                report.error(place, "not valid PO: this quote is not closed on its line");
                return "";
            };
            self.push_str(&rest[..offset], report);
            rest = &rest[offset..];
            let here = place.plus(written.len() - rest.len());
            if rest.starts_with('\\') {
                rest = self.read_escape(rest, here, report);
                continue;
            }
            rest = &rest[1..];
            if is_well_formed && is_comment_or_text(rest) {
                if !self.allowed.contains(ProblemKind::StrayQuote) {
                    self.refuse_ambiguous_quote(here, report);
                    return "";
                }
                is_well_formed = false;
            }
            if is_well_formed || could_follow_a_string(rest) {
                return rest;
            }
            let message = "this quote has no backslash before it, and is read as part of the text";
            let problem = Problem::new(ProblemKind::StrayQuote, "", here, message);
            report.warn(problem, self.allowed);
            self.push_str("\"", report);
        }
    }

    fn refuse_ambiguous_quote(&self, place: Place, report: &mut Report) {
        let message = "this quote could be part of the text, or end it before a comment; write \
                       `\\\"`, or put the comment on a line of its own";
        let problem = Problem::new(ProblemKind::StrayQuote, "", place, message);
        report.refuse_unless_allowed(problem, self.allowed, "such quotes are text");
    }

    /// Reads the escape that `written` starts with, and returns what follows it.
    fn read_escape<'t>(&mut self, written: &'t str, place: Place, report: &mut Report) -> &'t str {
        if let Some(next_line) = strip_continuation(written) {
            return next_line;
        }
        let after = strip_continuation(&written[1..]).unwrap_or(&written[1..]);
        let Some((byte, rest)) = parse_escape(after) else {
            let message = format!(
                "found `\\{after:.1}`, which is no escape, and is kept as it is; a backslash is `\\\\`"
            );
            let problem = Problem::new(ProblemKind::StrayEscape, "", place, message);
            report.warn(problem, self.allowed);
            self.push_str("\\", report);
            return after;
        };
        if byte.is_ascii() && self.undecoded.is_empty() {
            self.text.push(byte.into());
        } else {
            self.undecoded_place.get_or_insert(place);
            self.undecoded.push(byte);
        }
        rest
    }

    /// In Shift_JIS and its like, an ASCII letter after an escape can be a character's second byte.
    fn push_str(&mut self, mut text: &str, report: &mut Report) {
        if !self.undecoded.is_empty() {
            let ascii_len = Encoding::ascii_valid_up_to(text.as_bytes());
            self.undecoded.extend(&text.as_bytes()[..ascii_len]);
            text = &text[ascii_len..];
        }
        if !text.is_empty() {
            self.decode(report);
            self.text += text;
        }
    }

    fn decode(&mut self, report: &mut Report) {
        let Some(place) = self.undecoded_place.take() else {
            return;
        };
        let (decoded, had_errors) = self.encoding.decode_without_bom_handling(&self.undecoded);
        if had_errors {
            let encoding = self.encoding.name();
            let message =
                format!("not valid PO: the escapes in this string do not spell {encoding}");
            report.error(place, message);
        }
        self.text += &decoded;
        self.undecoded.clear();
    }
}

/// Whether a line has only keywords and whole strings, and then perhaps a comment.
pub(super) fn is_well_formed(line: &str) -> bool {
    const KEYWORDS: [&str; 5] = ["", "msgctxt", "msgid", "msgid_plural", "msgstr"];
    let mut rest = skip_space(line);
    while !rest.is_empty() && !rest.starts_with('#') {
        let (keyword, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let is_after_name = |character: char| !character.is_alphabetic() && character != '_';
        let (name, index) = keyword.split_at(keyword.find(is_after_name).unwrap_or(keyword.len()));
        let is_index = |character: char| "[]0123456789 \t\\\r\n".contains(character);
        let is_keyword = KEYWORDS.contains(&name) && index.chars().all(is_index);
        if !is_keyword || (name.is_empty() && !index.is_empty()) {
            return false;
        }
        if string.is_empty() {
            return true;
        }
        let Some(after) = skip_string(string) else {
            return false;
        };
        rest = skip_space(after);
    }
    true
}

/// What follows the string that `text` starts with, or `None` if it is not closed.
fn skip_string(text: &str) -> Option<&str> {
    let mut rest = &text[1..];
    loop {
        rest = &rest[rest.find(['"', '\\'])?..];
        if let Some(after) = rest.strip_prefix('"') {
            return Some(after);
        }
        if let Some(next_line) = strip_continuation(rest) {
            rest = next_line;
            continue;
        }
        let escaped = strip_continuation(&rest[1..]).unwrap_or(&rest[1..]);
        rest = escaped.strip_prefix(['"', '\\']).unwrap_or(escaped);
    }
}

/// In a line with stray quotes, a quote closes its string if it is followed by the line's end, by a
/// comment, or by a space and another string.
fn could_follow_a_string(rest: &str) -> bool {
    let next = skip_space(rest);
    let is_another_string = next.len() < rest.len() && next.starts_with('"') && next.len() > 1;
    let is_comment = next.starts_with('#') && !is_comment_or_text(rest);
    next.is_empty() || is_comment || is_another_string
}

/// Whether the `rest` of a line after a quote is a comment to gettext, but could well be more of
/// the string, as in `"rank "#1" item"` and `"Pipe 12" #2"`. In `"Bow" # was "Arc"` it could not.
fn is_comment_or_text(rest: &str) -> bool {
    let comment = skip_space(rest);
    if !comment.starts_with('#') || !comment.contains('"') {
        return false;
    }
    let touches_quote = comment.len() == rest.len();
    if touches_quote {
        return true;
    }
    // A last quote that has no partner in the comment would close the string.
    comment.ends_with('"') && comment.matches('"').count() % 2 == 1
}

pub(super) fn skip_space(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(next_line) = strip_continuation(rest) {
        rest = next_line.trim_start();
    }
    rest
}

/// If `text` starts with a backslash that ends its line, gives what follows the line break.
fn strip_continuation(text: &str) -> Option<&str> {
    let line_break = text.strip_prefix('\\')?;
    line_break
        .strip_prefix("\r\n")
        .or(line_break.strip_prefix(['\n', '\r']))
}

/// Parses one of C's escapes from the text `after` its backslash. Returns its byte and the rest.
fn parse_escape(after: &str) -> Option<(u8, &str)> {
    let byte = match after.bytes().next()? {
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'v' => 0x0b,
        b'\\' => b'\\',
        b'"' => b'"',
        b'x' => return parse_digits(&after[1..], 16, 2),
        _ => return parse_octal(after),
    };
    Some((byte, &after[1..]))
}

/// The `\1` of `C:\1st` is no escape, since it would give a control character that no text has.
/// Programs that mean such a character write all three digits, as an export does.
fn parse_octal(text: &str) -> Option<(u8, &str)> {
    const MAX_DIGITS: usize = 3;
    let (byte, rest) = parse_digits(text, 8, MAX_DIGITS)?;
    let is_short = text.len() - rest.len() < MAX_DIGITS;
    // These are `\a` to `\r`, and the escape character that starts a terminal's colours.
    let is_usual = matches!(byte, 0x07..=0x0d | 0x1b);
    if is_short && byte.is_ascii_control() && !is_usual {
        return None;
    }
    Some((byte, rest))
}

fn parse_digits(text: &str, radix: u32, max_len: usize) -> Option<(u8, &str)> {
    let len = text
        .chars()
        .take(max_len)
        .take_while(|digit| digit.is_digit(radix))
        .count();
    let (digits, rest) = text.split_at(len);
    let byte = u8::from_str_radix(digits, radix).ok()?;
    Some((byte, rest))
}
