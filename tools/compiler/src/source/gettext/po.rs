//! PO files as games ship them, which is less strictly than `msgfmt` takes them. Whatever has one
//! sensible reading is accepted.

use super::{Entry, Form, extracted_comment};
use crate::files::{Place, Text};
use crate::problem::{Allowed, Problem, ProblemKind};
use crate::quote::quoted;
use crate::report::Report;

/// The part of an entry that a line starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Context,
    Id,
    PluralId,
    Form,
}

struct Parser<'r> {
    report: &'r mut Report,
    allowed: Allowed,
    entries: Vec<Entry>,
    /// The part of the last entry that a bare string continues.
    part: Option<Part>,
    /// Whether the comments since the last entry mark the next as fuzzy.
    is_fuzzy: bool,
    /// The `#.` comments since the last entry, a line each.
    comments: String,
}

/// The entries that are not obsolete. A line that cannot be read is reported, and the rest are
/// still read.
pub(super) fn parse(text: &Text, allowed: Allowed, report: &mut Report) -> Vec<Entry> {
    let mut parser = Parser {
        report,
        allowed,
        entries: Vec::new(),
        part: None,
        is_fuzzy: false,
        comments: String::new(),
    };
    let mut line_start = text.start;
    for line in text.content.split(['\n', '\r']) {
        let indent = line.len() - line.trim_start().len();
        parser.line(line.trim(), line_start.plus(indent));
        line_start = line_start.plus(line.len() + 1);
    }
    parser.check_complete();
    parser.entries
}

impl Parser<'_> {
    fn line(&mut self, line: &str, place: Place) {
        if line.starts_with('#') {
            self.comment(line);
            return;
        }
        let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let is_expected = match keyword.trim_end() {
            "" if string.is_empty() => return,
            _ if string.is_empty() && !keyword.starts_with("msg") => false,
            "" => self.part.is_some(),
            keyword => self.start_part(keyword, place),
        };
        if !is_expected {
            let expected = match self.part {
                Some(Part::Context) => "`msgid`",
                Some(Part::Id | Part::PluralId) => "`msgstr`",
                Some(Part::Form) | None => "`msgid`, `msgctxt` or a comment",
            };
            let message = format!("not valid PO: found {}, expected {expected}", quoted(line));
            self.report.error(place, message);
            return;
        }
        let string = if string.is_empty() {
            String::new()
        } else {
            self.unquote(string, place.plus(keyword.len()))
        };
        match (self.entries.last_mut(), self.part) {
            (Some(entry), Some(Part::Context)) => entry.context += &string,
            (Some(entry), Some(Part::Id)) => entry.id += &string,
            (Some(entry), Some(Part::Form)) => {
                if let Some(form) = entry.forms.last_mut() {
                    form.text += &string;
                    form.end = place.plus(line.len());
                }
            }
            _ => {}
        }
    }

    fn comment(&mut self, line: &str) {
        if let Some(text) = extracted_comment(line) {
            self.comments.extend([text, "\n"]);
        } else if let Some(flags) = line.strip_prefix("#,").or(line.strip_prefix("#=")) {
            self.is_fuzzy |= flags.split(',').any(|flag| flag.trim() == "fuzzy");
        } else if line.starts_with("#~") {
            // An obsolete entry is all comments, and those before it end with it.
            self.is_fuzzy = false;
            self.comments.clear();
        }
    }

    /// Starts the part that `keyword` opens, and a new entry if it opens one. Returns false if the
    /// keyword cannot stand here.
    fn start_part(&mut self, keyword: &str, place: Place) -> bool {
        if keyword == "msgctxt" || (keyword == "msgid" && self.part != Some(Part::Context)) {
            self.check_complete();
            self.entries.push(Entry {
                place,
                context: String::new(),
                id: String::new(),
                forms: Vec::new(),
                comments: std::mem::take(&mut self.comments),
                is_plural: false,
                is_fuzzy: std::mem::take(&mut self.is_fuzzy),
            });
        }
        let Some(entry) = self.entries.last_mut() else {
            return false;
        };
        let index = keyword
            .strip_prefix("msgstr")
            .and_then(|rest| rest.trim().strip_prefix('[')?.strip_suffix(']'));
        let is_next_form = match index {
            Some(index) => index.trim().parse() == Ok(entry.forms.len()),
            None => keyword == "msgstr" && entry.forms.is_empty(),
        };
        self.part = Some(match (keyword, self.part) {
            ("msgctxt", _) => Part::Context,
            ("msgid", _) => Part::Id,
            ("msgid_plural", Some(Part::Id)) => Part::PluralId,
            (_, Some(Part::Id | Part::PluralId | Part::Form)) if is_next_form => {
                entry.is_plural = index.is_some();
                entry.forms.push(Form {
                    place,
                    end: place,
                    text: String::new(),
                });
                Part::Form
            }
            _ => return false,
        });
        true
    }

    fn check_complete(&mut self) {
        if let Some(entry) = self.entries.last().filter(|entry| entry.forms.is_empty()) {
            self.report
                .error(entry.place, "not valid PO: this entry has no `msgstr`");
        }
    }

    /// The text of `written`, which starts with a quote at `place`.
    fn unquote(&mut self, written: &str, place: Place) -> String {
        // Escapes spell bytes, so the text is not known to be UTF-8 until its end.
        let mut text = Vec::new();
        let mut rest = &written[1..];
        loop {
            let Some(offset) = rest.find(['"', '\\']) else {
                let message = "not valid PO: this quote is not closed on its line";
                self.report.error(place, message);
                return String::new();
            };
            text.extend(rest[..offset].bytes());
            let here = place.plus(written.len() - rest.len() + offset);
            let is_escape = rest[offset..].starts_with('\\');
            rest = &rest[offset + 1..];
            if is_escape {
                rest = self.escape(rest, here, &mut text);
                continue;
            }

            let next = rest.trim_start();
            let is_comment = next.starts_with('#') && !next.ends_with('"');
            if next.is_empty() || is_comment {
                break;
            }
            // Strings with a space between them are one, as they are on lines of their own.
            let has_space = next.len() < rest.len();
            if has_space && next.starts_with('"') && next.len() > 1 {
                rest = &next[1..];
                continue;
            }
            let message = "this quote has no backslash before it, and is read as part of the text";
            let problem = Problem::new(ProblemKind::StrayQuote, "", here, message);
            self.report.warn(problem, self.allowed);
            text.push(b'"');
        }
        String::from_utf8(text).unwrap_or_else(|_| {
            let message = "not valid PO: the escapes in this string do not spell UTF-8";
            self.report.error(place, message);
            String::new()
        })
    }

    /// Adds the byte of the escape that `after` continues, and returns what follows the escape.
    fn escape<'t>(&mut self, after: &'t str, place: Place, text: &mut Vec<u8>) -> &'t str {
        if let Some((byte, rest)) = parse_escape(after) {
            text.push(byte);
            return rest;
        }
        let message = format!(
            "found `\\{after:.1}`, which is no escape, and is kept as it is; a backslash is `\\\\`"
        );
        let problem = Problem::new(ProblemKind::StrayEscape, "", place, message);
        self.report.warn(problem, self.allowed);
        text.push(b'\\');
        after
    }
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
        _ => return parse_digits(after, 8, 3),
    };
    Some((byte, &after[1..]))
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
