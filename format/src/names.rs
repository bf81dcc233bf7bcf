//! The names that a pack's files and paths use.

/// The name of the data file in a pack's folder.
pub const DATA_FILE: &str = "data.lore";

/// In a pack's folder, the folder of whole new files that are yet to be moved into place. Each one stands for the file
/// of its name, and an empty one for its removal.
pub const PENDING_FOLDER: &str = ".lorepack-pending";

/// What stands for a row's position, as a key and in paths.
pub const POSITION: &str = "$row";

/// The fields of a map's entry.
pub const MAP_ENTRY: [&str; 2] = ["key", "value"];

/// Whether `tag` can name a language. It becomes part of a file name, so it is only letters, digits and hyphens.
pub fn is_language_tag(tag: &str) -> bool {
    (1..=64).contains(&tag.len())
        && tag
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_tag_cannot_leave_the_folder() {
        assert!(is_language_tag("zh-Hans"));
        assert!(
            !["", "../fr", "a.b", "fr/", "c:"]
                .into_iter()
                .any(is_language_tag)
        );
        assert_eq!(language_of_file(&language_file("es-419")), Some("es-419"));
    }
}
