//! Spells values, keys and comments in TOML.

use crate::problem::ProblemKind;

/// A setting's name, and its value in TOML.
pub(super) type Setting = (&'static str, String);
pub(super) type Settings = Vec<Setting>;

pub(super) fn string(text: &str) -> String {
    // JSON's escapes are valid in TOML, which also needs one for DEL.
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{7f}', "\\u007f")
}

/// An array of values that are already in TOML.
pub(super) fn array(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}

pub(super) fn inline_table(settings: &[Setting]) -> String {
    let pairs: Vec<String> = settings
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    if pairs.is_empty() {
        return "{}".to_owned();
    }
    format!("{{ {} }}", pairs.join(", "))
}

/// The manifest's short form, such as `"u32"` for `{ type = "u32" }`, if there is only one setting.
/// Otherwise an inline table.
pub(super) fn value_or_table(settings: &[Setting]) -> String {
    match settings {
        [(_, value)] => value.clone(),
        _ => inline_table(settings),
    }
}

pub(super) fn allow_setting(kinds: impl IntoIterator<Item = ProblemKind>) -> Setting {
    let names = kinds.into_iter().map(|kind| string(kind.name()));
    ("allow", array(names))
}

/// The setting by which a text takes its id from the value at `path`.
pub(super) fn id_setting(path: &str) -> Setting {
    ("id", string(&format!("{{{path}}}")))
}

/// Quotes `name` only if it cannot be a bare key.
pub(super) fn key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    if !name.is_empty() && name.bytes().all(is_bare) {
        name.to_owned()
    } else {
        string(name)
    }
}

pub(super) fn comment(text: &str) -> String {
    // A line break in a file's or a column's name must not end the comment.
    let line = format!("# {}", text.replace(char::is_control, " "));
    line.trim_end().to_owned()
}
