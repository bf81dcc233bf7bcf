//! The names that a pack's files and paths use, and how a list of aliases is written.

/// The name of the data file in a pack's folder.
pub const DATA_FILE: &str = "data.lore";

/// The subfolder of a pack's folder that holds complete new files until they are moved into place.
/// A file there overrides the pack's file of the same name, and an empty file marks its removal.
pub const PENDING_FOLDER: &str = ".lorepack-pending";

/// The name that stands for a row's position, as a key and in paths.
pub const POSITION: &str = "$row";

/// The fields of a map's entry.
pub const MAP_ENTRY: [&str; 2] = ["key", "value"];

/// Whether `tag` can name a language. A tag becomes part of a file name, so it may only have
/// letters, digits and hyphens.
pub fn is_language_tag(tag: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    (1..=64).contains(&tag.len()) && tag.bytes().all(is_allowed)
}

/// The name of a language's file in a pack's folder.
pub fn language_file(tag: &str) -> String {
    format!("text.{tag}.lore")
}

/// The inverse of [`language_file`].
pub fn language_of_file(file_name: &str) -> Option<&str> {
    file_name
        .strip_prefix("text.")?
        .strip_suffix(".lore")
        .filter(|tag| is_language_tag(tag))
}

/// Whether a pack can have a file of this name.
pub fn is_pack_file(file_name: &str) -> bool {
    file_name == DATA_FILE || language_of_file(file_name).is_some()
}

/// The aliases or readings in the value of an alias field. They are separated by `;`, `；` or a line
/// break. Each is trimmed, and empty ones are left out.
pub fn split_aliases(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', '；', '\n', '\r'])
        .map(str::trim)
        .filter(|alias| !alias.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_tag_cannot_leave_the_folder() {
        assert!(is_language_tag("zh-Hans"));
        for tag in ["", "../fr", "a.b", "fr/", "c:"] {
            assert!(!is_language_tag(tag), "{tag:?}");
        }
        assert_eq!(language_of_file(&language_file("es-419")), Some("es-419"));
    }

    #[test]
    fn aliases_are_split_at_every_separator_and_trimmed() {
        let aliases = Vec::from_iter(split_aliases(" Big Rat ;;鼠；\u{3000}ねずみ\r\nrat, old\n"));
        assert_eq!(aliases, ["Big Rat", "鼠", "ねずみ", "rat, old"]);
        assert_eq!(split_aliases(" ; ").count(), 0);
    }
}
