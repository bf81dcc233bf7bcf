//! Writes an export as PO.

use super::export::Entry;
use super::{Export, State};
use crate::catalog::provenance::{REVISION_COMMENT, without_controls};

pub(super) const FUZZY_FLAG: &str = "#, fuzzy\n";

impl Export<'_> {
    /// As a PO file. Where a text has an id, that is its `msgid`, and a comment gives the text.
    pub fn to_po(&self) -> String {
        let name = self.survey.pack_name.replace(char::is_control, " ");
        let language = self.survey.languages[self.language].replace('-', "_");
        let header = format!(
            "Project-Id-Version: {name}\nLanguage: {language}\nMIME-Version: 1.0\n\
             Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"
        );
        let header = part("msgid", "") + &part("msgstr", &header);
        [header]
            .into_iter()
            .chain(self.entries.iter().map(whole_entry))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

pub(super) fn whole_entry(entry: &Entry<'_>) -> String {
    let address = &entry.first.address;
    let mut written = comments(entry);
    if let State::Fuzzy(..) = entry.translation.state {
        written += FUZZY_FLAG;
    }
    if !address.context.is_empty() {
        written += &part("msgctxt", &address.context);
    }
    written + &part("msgid", &address.id) + &part("msgstr", entry.translation.state.text())
}

/// The source text unless it is the id, the records that have it, and the revision.
pub(super) fn comments(entry: &Entry<'_>) -> String {
    let source = &entry.first.source;
    let mut lines = Vec::new();
    if entry.first.address.id != *source {
        lines.extend(source.split(['\r', '\n']).map(without_controls));
    }
    lines.extend(entry.uses());
    let revision = entry.revision();
    if !revision.is_empty() {
        lines.push(format!("{REVISION_COMMENT}{revision}"));
    }
    lines.iter().map(|line| format!("#. {line}\n")).collect()
}

/// A keyword and its string, with a line for each of the string's.
pub(super) fn part(keyword: &str, text: &str) -> String {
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
            // A terminal would obey it, also outside ASCII. An escape in PO is one byte.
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
