//! The names of a pack's files, and help with misspelt names.

/// The name of the data file in a pack's folder.
pub const DATA_FILE: &str = "data.lore";

/// What stands for a row's position, as a key and in paths.
pub const POSITION: &str = "$row";

/// Whether `tag` can name a language. It becomes part of a file name, so it is only letters, digits and hyphens.
pub fn is_language_tag(tag: &str) -> bool {
    (1..=64).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// The name of a language's file in a pack's folder.
pub fn language_file(tag: &str) -> String {
    format!("text.{tag}.lore")
}

/// The inverse of [`language_file`].
pub fn language_of_file(file_name: &str) -> Option<&str> {
    file_name.strip_prefix("text.")?.strip_suffix(".lore").filter(|tag| is_language_tag(tag))
}

/// The known name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a name this long.
    const LONGEST: usize = 128;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    let candidates = known.into_iter().filter(|name| name.len() <= LONGEST);
    let distances = candidates.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    distances.min_by_key(|(distance, _)| *distance).filter(|(distance, _)| *distance <= allowed).map(|(_, name)| name)
}

/// Advice for someone who typed an unknown name: the nearest known one, or else what there is to choose from.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there is none to choose from".to_owned(),
        None if known.len() <= LISTED => format!("choose from {}", known.join(", ")),
        None => format!("choose from {} and {} more", known[..LISTED].join(", "), known.len() - LISTED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_tag_cannot_leave_the_folder() {
        assert!(is_language_tag("zh-Hans"));
        assert!(!["", "../fr", "a.b", "fr/", "c:"].into_iter().any(is_language_tag));
        assert_eq!(language_of_file(&language_file("es-419")), Some("es-419"));
    }

    #[test]
    fn near_names_are_suggested_and_far_ones_listed() {
        assert_eq!(suggest("levle", ["name", "level"]), "did you mean `level`?");
        assert_eq!(suggest("NAME", ["name", "level"]), "did you mean `name`?");
        assert_eq!(suggest("weight", ["name", "level"]), "choose from name, level");
    }
}
