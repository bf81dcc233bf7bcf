//! What the generators for C# and TypeScript share: they write their code as indented text.

/// A string literal, as both languages write one.
pub(crate) fn literal(text: &str) -> String {
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_alphanumeric() || matches!(character, ' '..='~') => character.to_string(),
        _ => character
            .encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

/// A name for a comment, in which it stays one line of plain text.
pub(crate) fn commented(name: &str) -> String {
    name.escape_debug().to_string().replace("*/", "*\\/")
}

/// `text` with each of its lines moved right by `spaces`.
pub(crate) fn indented(text: &str, spaces: usize) -> String {
    let line = |line: &str| {
        if line.is_empty() {
            String::new()
        } else {
            format!("{:spaces$}{line}", "")
        }
    };
    Vec::from_iter(text.lines().map(line)).join("\n")
}
