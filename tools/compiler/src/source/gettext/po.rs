//! PO files as games ship them, which is less strictly than `msgfmt` takes them. Whatever has one
//! sensible reading is accepted.

use encoding_rs::Encoding;

use super::po_strings::{StringReader, is_well_formed, skip_space};
use super::{Entry, Form, SOURCE_MARK, extracted_comment, po_charset};
use crate::files::{Place, Text};
use crate::problem::Allowed;
use crate::quote::quoted;
use crate::report::Report;

/// The part of an entry that a keyword starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Context,
    Id,
    PluralId,
    Form,
}

struct Parser<'r> {
    report: &'r mut Report,
    strings: StringReader,
    entries: Vec<Entry>,
    /// The part of the last entry that a bare string continues.
    part: Option<Part>,
    /// Whether the comments since the last entry mark the next as fuzzy.
    is_fuzzy: bool,
    /// The `#.` comments and the source mark since the last entry, a line each.
    comments: String,
}

/// The entries that are not obsolete. A line that cannot be read is reported, and the rest are
/// still read.
pub(super) fn parse(text: &Text, allowed: Allowed, report: &mut Report) -> Vec<Entry> {
    let mut parser = Parser {
        report,
        strings: StringReader::new(escape_encoding(text), allowed),
        entries: Vec::new(),
        part: None,
        is_fuzzy: false,
        comments: String::new(),
    };
    let mut offset = 0;
    while offset < text.content.len() {
        let rest = &text.content[offset..];
        let line = &rest[..line_len(rest)];
        parser.line(line.trim_end(), text.start.plus(offset));
        offset += line.len() + 1;
    }
    parser.finish_part();
    parser.check_complete();
    parser.entries
}

impl Parser<'_> {
    /// Reads a line, which can have any number of keywords and strings, and then a comment.
    fn line(&mut self, line: &str, line_start: Place) {
        let place_of = |rest: &str| line_start.plus(line.len() - rest.len());
        let mut rest = skip_space(line);
        let is_well_formed = rest.starts_with('#') || is_well_formed(rest);
        while !rest.is_empty() {
            if rest.starts_with('#') {
                self.comment(rest);
                return;
            }
            let place = place_of(rest);
            let (keyword, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
            if !self.accept(keyword, !string.is_empty(), place) {
                self.report_unexpected(rest, place);
                return;
            }
            if string.is_empty() {
                return;
            }
            let quote = place_of(string);
            let after = self
                .strings
                .read(string, quote, is_well_formed, self.report);
            let last_form = self
                .entries
                .last_mut()
                .and_then(|entry| entry.forms.last_mut());
            if let (Some(form), Some(Part::Form)) = (last_form, self.part) {
                form.end = place_of(after);
            }
            rest = skip_space(after);
        }
    }

    /// Takes the `keyword` before a string, which is empty if the string continues the last part.
    /// Returns false if it cannot stand here.
    fn accept(&mut self, keyword: &str, has_string: bool, place: Place) -> bool {
        match keyword
            .trim_end_matches(['\\', '\r', '\n', ' ', '\t'])
            .trim_end()
        {
            "" => self.part.is_some(),
            keyword if !has_string && !keyword.starts_with("msg") => false,
            keyword => {
                self.finish_part();
                self.start_part(keyword, place)
            }
        }
    }

    fn report_unexpected(&mut self, found: &str, place: Place) {
        let expected = match self.part {
            Some(Part::Context) => "`msgid`",
            Some(Part::Id | Part::PluralId) => "`msgstr`",
            Some(Part::Form) | None => "`msgid`, `msgctxt` or a comment",
        };
        let message = format!("not valid PO: found {}, expected {expected}", quoted(found));
        self.report.error(place, message);
    }

    fn comment(&mut self, line: &str) {
        if let Some(text) = extracted_comment(line) {
            self.comments.extend([text, "\n"]);
        } else if line.starts_with(SOURCE_MARK) {
            self.comments.extend([line, "\n"]);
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
                plural_id: String::new(),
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

    /// Adds what the last part's strings have spelt to its entry.
    fn finish_part(&mut self) {
        let text = self.strings.take(self.report);
        match (self.entries.last_mut(), self.part) {
            (Some(entry), Some(Part::Context)) => entry.context += &text,
            (Some(entry), Some(Part::Id)) => entry.id += &text,
            (Some(entry), Some(Part::PluralId)) => entry.plural_id += &text,
            (Some(entry), Some(Part::Form)) => {
                if let Some(form) = entry.forms.last_mut() {
                    form.text += &text;
                }
            }
            _ => {}
        }
    }
}

/// The encoding of the bytes that escapes such as `\351` spell, which is that of the whole file. A
/// file that is all ASCII is in the one that its header declares.
fn escape_encoding(text: &Text) -> &'static Encoding {
    let mut encoding = text.encoding;
    if text.content.is_ascii() {
        encoding = po_charset(&text.content).unwrap_or(encoding);
    }
    // This is UTF-8 in place of UTF-16.
    encoding.output_encoding()
}

/// The length of the first line of `text`. A backslash at the end of a line joins the next to it,
/// except in a comment.
fn line_len(text: &str) -> usize {
    let is_comment = text.trim_start_matches([' ', '\t']).starts_with('#');
    let mut len = 0;
    while let Some(offset) = text[len..].find(['\n', '\r']) {
        len += offset;
        if is_comment || !text[..len].ends_with('\\') {
            return len;
        }
        len += if text[len..].starts_with("\r\n") {
            2
        } else {
            1
        };
    }
    text.len()
}
