//! Writes an export as PO.

use super::export::Entry;
use super::{Export, State};
use crate::catalog::provenance::{REVISION_COMMENT, source_mark, without_controls};

pub(super) const FUZZY_FLAG: &str = "#, fuzzy\n";

impl Export<'_> {
    /// Writes the export as a PO file. Where a text has an id, that is its `msgid`, and a comment
    /// gives the text.
    pub fn to_po(&self) -> String {
        let name = self.survey.pack_name.replace(char::is_control, " ");
        let language = self.survey.languages[self.language].replace('-', "_");
        let header = format!(
            "Project-Id-Version: {name}\nLanguage: {language}\nMIME-Version: 1.0\n\
             Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"
        );
        let mut file = keyword_lines("msgid", "");
        file += &keyword_lines("msgstr", &header);
        for entry in &self.entries {
            file.push('\n');
            file += &whole_entry(entry);
        }
        file
    }
}

pub(super) fn whole_entry(entry: &Entry<'_>) -> String {
    let address = &entry.first.address;
    let mut written = comments(entry);
    if let State::Fuzzy(..) = entry.translation.state {
        written += FUZZY_FLAG;
    }
    if !address.context.is_empty() {
        written += &keyword_lines("msgctxt", &address.context);
    }
    written += &keyword_lines("msgid", &address.id);
    written += &keyword_lines("msgstr", entry.translation.state.text());
    written
}

/// Writes an entry's comments: its source mark and source text unless that text is the id, the
/// records that use it, and its revision mark.
pub(super) fn comments(entry: &Entry<'_>) -> String {
    let source = &entry.first.source;
    let mut written = String::new();
    let mut lines = Vec::new();
    if entry.first.address.id != *source {
        written += &source_mark(entry.sources());
        lines.extend(source.split(['\r', '\n']).map(without_controls));
    }
    lines.extend(entry.use_lines());
    let revision = entry.revision();
    if !revision.is_empty() {
        lines.push(format!("{REVISION_COMMENT}{revision}"));
    }
    for line in lines {
        written += &format!("#. {line}\n");
    }
    written
}

/// Writes a keyword such as `msgid` and its quoted text. As in gettext, a text of several lines
/// starts with `""`, and then has one line of the file for each of its own.
pub(super) fn keyword_lines(keyword: &str, text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(escaped).collect();
    if lines.len() != 1 {
        lines.insert(0, String::new());
    }
    format!("{keyword} \"{}\"\n", lines.join("\"\n\""))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => escaped.extend(character.escape_default()),
            // A terminal would obey a control character, even one outside ASCII. An octal escape
            // in PO stands for one byte.
            _ if character.is_control() => {
                for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                    escaped += &format!("\\{byte:03o}");
                }
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
