use super::export::Entry;
use super::{Export, State};

impl Export<'_> {
    /// As a PO file. Where a text has an id, that is its `msgid`, and a comment gives the text.
    pub fn to_po(&self) -> String {
        let (name, language) = (self.pack_name.replace(char::is_control, " "), self.tag.replace('-', "_"));
        let header = format!(
            "Project-Id-Version: {name}\nLanguage: {language}\nMIME-Version: 1.0\n\
             Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"
        );
        let header = part("msgid", "") + &part("msgstr", &header);
        [header].into_iter().chain(self.entries.iter().map(entry)).collect::<Vec<_>>().join("\n")
    }
}

fn entry(entry: &Entry<'_>) -> String {
    let (address, source) = (&entry.first.address, &entry.first.source);
    let comments = (address.id != *source).then(|| source.clone()).into_iter().chain(entry.uses());
    let comment = |text: String| text.split(['\r', '\n']).map(|line| format!("#. {line}\n")).collect::<String>();
    let (flag, text) = match entry.state {
        State::Missing => ("", ""),
        State::Fuzzy(_, draft) => ("#, fuzzy\n", draft.as_str()),
        State::Translated(_, text) => ("", text.as_str()),
    };
    let context = if address.context.is_empty() { String::new() } else { part("msgctxt", &address.context) };
    comments.map(comment).collect::<String>() + flag + &context + &part("msgid", &address.id) + &part("msgstr", text)
}

/// A keyword and its string, with a line for each of the string's.
fn part(keyword: &str, text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(escaped).collect();
    if lines.len() != 1 {
        lines.insert(0, String::new());
    }
    format!("{keyword} \"{}\"\n", lines.join("\"\n\""))
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character.is_ascii_control() => format!("\\{:03o}", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
