//! PO and MO files, read as sheets: one row for each entry.

mod mo;
mod plural;
mod po;
mod po_strings;

use std::rc::Rc;

use encoding_rs::Encoding;

use super::{Row, SourceSpec, SyntaxError};
use crate::encodings;
use crate::files::{Place, Text};
use crate::node::{Header, Node, Raw};
use crate::problem::Allowed;
use crate::report::Report;

pub(crate) const ID: &str = "id";
pub(crate) const CONTEXT: &str = "context";
pub(crate) const TEXT: &str = "text";
/// The column for the text of a fuzzy entry, which is not yet to be shown.
pub(crate) const FUZZY: &str = "fuzzy";
/// The column for an entry's `#.` comments. It is not among the header's names, so no draft has a
/// field for it.
pub(crate) const COMMENTS: &str = "#.";
/// Starts the one translator's comment that an export writes. It is kept with the `#.` comments.
pub(crate) const SOURCE_MARK: &str = "# translation of:";

pub(crate) struct File {
    /// All entries but the header.
    pub entries: Vec<Entry>,
    /// Which of a plural entry's forms is for 1.
    pub form_for_one: usize,
    /// The `Language` in its header.
    language: Option<Node>,
}

pub(crate) struct Entry {
    /// The place of its first keyword.
    pub place: Place,
    pub context: String,
    pub id: String,
    /// The translation, or one for each plural form.
    pub forms: Vec<Form>,
    /// Its `#.` comments and its [`SOURCE_MARK`] line, a line each.
    pub comments: String,
    pub is_plural: bool,
    pub is_fuzzy: bool,
}

pub(crate) struct Form {
    pub place: Place,
    /// In PO, the place after its last quote.
    pub end: Place,
    pub text: String,
}

pub(crate) fn parse_po(
    text: &Text,
    allowed: Allowed,
    report: &mut Report,
) -> Result<File, SyntaxError> {
    File::new(po::parse(text, allowed, report))
}

pub(super) fn po_rows(
    text: &Text,
    allowed: Allowed,
    report: &mut Report,
) -> Result<Vec<Row>, SyntaxError> {
    Ok(parse_po(text, allowed, report)?.into_rows(text.start))
}

pub(super) fn mo_rows(
    source: &SourceSpec,
    bytes: &[u8],
    start: Place,
    report: &mut Report,
) -> Result<Vec<Row>, SyntaxError> {
    let entries = mo::parse(source, bytes, start, report)?;
    Ok(File::new(entries)?.into_rows(start))
}

/// The text of a line that is a `#.` comment.
pub(crate) fn extracted_comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("#.").map(str::trim)
}

/// The encoding that a PO file's header declares. A `charset=` in a comment or in a translation
/// does not count.
pub(crate) fn po_charset(file: &str) -> Option<&'static Encoding> {
    // The current entry up to this line, without white space.
    let mut entry = String::new();
    for line in file.split(['\n', '\r']).map(str::trim_start) {
        if line.starts_with('#') {
            continue;
        }
        if line.starts_with("msgid") {
            entry.clear();
        }
        entry.extend(line.split_whitespace());
        if entry.starts_with(r#"msgid""msgstr"#) && line.contains("charset=") {
            return charset(line);
        }
    }
    None
}

/// The encoding that a header declares.
fn charset(header: &str) -> Option<&'static Encoding> {
    let (_, rest) = header.split_once("charset=")?;
    let label = rest.split(['\\', '"', '\n', ';']).next()?;
    // A header that could be read as ASCII is not in UTF-16, so this gives UTF-8 in its place.
    encodings::by_name(label).map(Encoding::output_encoding)
}

impl File {
    fn new(mut entries: Vec<Entry>) -> Result<Self, SyntaxError> {
        let headers: Vec<Entry> = entries
            .extract_if(.., |entry| entry.id.is_empty() && entry.context.is_empty())
            .collect();
        let Some(header) = headers.first().and_then(|header| header.forms.first()) else {
            return Ok(Self {
                entries,
                form_for_one: 0,
                language: None,
            });
        };
        let mut form_for_one = 0;
        if entries.iter().any(|entry| entry.forms.len() > 1) {
            let Some(form) = plural::form_for_one(&header.text) else {
                let message = format!(
                    "found a `Plural-Forms` that cannot be read, expected a rule such as \
                     `plural=n != 1;`, of {} bytes at most",
                    plural::MAX_RULE_LEN
                );
                return Err(SyntaxError(header.place, message));
            };
            form_for_one = form;
        }
        let language = header
            .text
            .lines()
            .find_map(|line| line.trim_start().strip_prefix("Language:"));
        let language = language.map(|name| Node::string(header.place, name.trim()));
        Ok(Self {
            entries,
            form_for_one,
            language,
        })
    }

    fn into_rows(self, start: Place) -> Vec<Row> {
        let mut header = Header::of_columns(start, &[ID, CONTEXT, TEXT, FUZZY]);
        header
            .columns
            .insert(COMMENTS.to_owned(), header.names.len());
        header.language = self.language;
        let header = Rc::new(header);
        self.entries
            .into_iter()
            .map(|entry| entry.into_row(&header, self.form_for_one))
            .collect()
    }
}

impl Entry {
    /// A row has one text, which for a plural entry is the form for 1.
    fn into_row(self, header: &Rc<Header>, form_for_one: usize) -> Row {
        let place = self.place;
        let form_index = if self.is_plural { form_for_one } else { 0 };
        let mut text = match self.forms.into_iter().nth(form_index) {
            Some(form) => Node::string(form.place, form.text),
            None => Node::string(place, ""),
        };
        let mut fuzzy_text = Node::string(place, "");
        if self.is_fuzzy {
            std::mem::swap(&mut text, &mut fuzzy_text);
        }
        let cells = [
            Node::string(place, self.id),
            Node::string(place, self.context),
            text,
            fuzzy_text,
            Node::string(place, self.comments),
        ];
        let raw = Raw::Row(Rc::clone(header), cells.into());
        Row::new(Node { place, raw })
    }
}
