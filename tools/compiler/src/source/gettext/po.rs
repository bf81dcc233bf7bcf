//! PO files as games ship them, which is less strictly than `msgfmt` takes them. What has one sensible reading is read.

use super::{Entry, Form, extracted_comment};
use crate::files::{Place, Text};
use crate::node::quoted;
use crate::problem::{Allowed, Problem, ProblemKind};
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

/// The entries that are not obsolete. A line that cannot be read is reported, and the rest are still read.
pub(super) fn parse(text: &Text, allowed: Allowed, report: &mut Report) -> Vec<Entry> {
    let mut parser = Parser {
        report,
        allowed,
        entries: Vec::new(),
        part: None,
        is_fuzzy: false,
        comments: String::new(),
    };
    let mut next = text.start;
    for line in text.content.split(['\n', '\r']) {
        parser.line(line.trim(), next.plus(line.len() - line.trim_start().len()));
        next = next.plus(line.len() + 1);
    }
    parser.check_complete();
    parser.entries
}

impl Parser<'_> {
    fn line(&mut self, line: &str, place: Place) {
        if line.starts_with('#') {
            return self.comment(line);
        }
        let (keyword, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let is_placed = match keyword.trim_end() {
            "" if string.is_empty() => return,
            _ if string.is_empty() && !keyword.starts_with("msg") => false,
            "" => self.part.is_some(),
            keyword => self.start_part(keyword, place),
        };
        if !is_placed {
            let expected = match self.part {
                Some(Part::Context) => "`msgid`",
                Some(Part::Id | Part::PluralId) => "`msgstr`",
                Some(Part::Form) | None => "`msgid`, `msgctxt` or a comment",
            };
            return self.report.error(
                place,
                format!("not valid PO: found {}, expected {expected}", quoted(line)),
            );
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

    /// Whether the keyword can stand here.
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
        let is_next_form = index.map_or(keyword == "msgstr" && entry.forms.is_empty(), |it| {
            it.trim().parse() == Ok(entry.forms.len())
        });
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
        let (mut text, mut rest) = (Vec::new(), &written[1..]);
        loop {
            let Some(special) = rest.find(['"', '\\']) else {
                self.report
                    .error(place, "not valid PO: this quote is not closed on its line");
                return String::new();
            };
            let (here, after) = (
                place.plus(written.len() - rest.len() + special),
                &rest[special + 1..],
            );
            text.extend(rest[..special].bytes());
            rest = if rest[special..].starts_with('\\') {
                self.escape(after, here, &mut text)
            } else {
                match after.trim_start() {
                    end if end.is_empty() || (end.starts_with('#') && !end.ends_with('"')) => break,
                    // Strings side by side are one, as they are on lines of their own.
                    next if next.starts_with('"') && next.len() > 1 && next.len() < after.len() => {
                        &next[1..]
                    }
                    _ => {
                        let problem = "this quote has no backslash before it, and is read as part of the text";
                        self.report.warn(
                            Problem::new(ProblemKind::StrayQuote, "", here, problem),
                            self.allowed,
                        );
                        text.push(b'"');
                        after
                    }
                }
            };
        }
        String::from_utf8(text).unwrap_or_else(|_| {
            self.report.error(
                place,
                "not valid PO: the escapes in this string do not spell UTF-8",
            );
            String::new()
        })
    }

    /// Adds what the backslash before `after` stands for, and gives what follows that.
    fn escape<'t>(&mut self, after: &'t str, place: Place, text: &mut Vec<u8>) -> &'t str {
        const LETTERS: (&[u8], &[u8]) = (b"ntrabfv\\\"", b"\n\t\r\x07\x08\x0c\x0b\\\"");
        let byte = |digits: &'t str, radix: u32, most: usize| {
            let len = digits
                .chars()
                .take(most)
                .take_while(|digit| digit.is_digit(radix))
                .count();
            Some((
                u8::from_str_radix(&digits[..len], radix).ok()?,
                &digits[len..],
            ))
        };
        let letter = LETTERS
            .0
            .iter()
            .position(|letter| after.as_bytes().first() == Some(letter));
        let escaped = letter.map(|index| (LETTERS.1[index], &after[1..]));
        let escaped = escaped.or_else(|| {
            after
                .strip_prefix('x')
                .map_or(byte(after, 8, 3), |hex| byte(hex, 16, 2))
        });
        let (byte, rest) = escaped.unwrap_or_else(|| {
            let problem =
                format!("found `\\{after:.1}`, which is no escape, and is kept as it is; a backslash is `\\\\`");
            self.report.warn(Problem::new(ProblemKind::StrayEscape, "", place, problem), self.allowed);
            (b'\\', after)
        });
        text.push(byte);
        rest
    }
}
