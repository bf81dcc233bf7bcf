//! How a field's name is written in a filter or a path.

/// A field's name as a filter or a path must have it: between backticks if it has spaces or
/// symbols, or is the keyword `not`.
pub fn quote_name(name: &str) -> String {
    let is_keyword = name.eq_ignore_ascii_case("not");
    let is_word = name
        .chars()
        .all(|character| character.is_alphanumeric() || matches!(character, '_' | '$'));
    if is_word && !is_keyword {
        name.to_owned()
    } else {
        format!("`{name}`")
    }
}

/// The reverse of [`quote_name`].
pub(super) fn unquote_name(quoted: &str) -> &str {
    quoted.trim_matches('`')
}
