//! Help with misspelt names, worded alike by the reader, the writer and the compiler.

/// The known name that `typed` is most likely a slip for, if any is close.
fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a name this long.
    const LONGEST: usize = 128;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    let candidates = known.into_iter().filter(|name| name.len() <= LONGEST);
    let distances =
        candidates.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    distances
        .min_by_key(|(distance, _)| *distance)
        .filter(|(distance, _)| *distance <= allowed)
        .map(|(_, name)| name)
}

/// Advice for someone who typed an unknown name: the nearest known one, or else what there is to choose from.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there is none to choose from".to_owned(),
        None if known.len() <= LISTED => format!("choose from {}", known.join(", ")),
        None => format!(
            "choose from {} and {} more",
            known[..LISTED].join(", "),
            known.len() - LISTED
        ),
    }
}

/// Whether `message` ends with advice from [`suggest`] that names one near name.
pub fn ends_with_near_name(message: &str) -> bool {
    message.ends_with("`?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_suggested_and_far_ones_listed() {
        assert_eq!(suggest("levle", ["name", "level"]), "did you mean `level`?");
        assert_eq!(suggest("NAME", ["name", "level"]), "did you mean `name`?");
        assert_eq!(
            suggest("weight", ["name", "level"]),
            "choose from name, level"
        );
    }
}
