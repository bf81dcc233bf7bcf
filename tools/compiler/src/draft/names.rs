//! Names for tables and fields, from those of files and columns.

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashSet;

use crate::value_path::{ANY_ELEMENT, NUMBER_MARK};

/// How many names a message lists before it counts the rest.
const LISTED_NAMES: usize = 8;

/// The name for a field that reads `path`. `Item{n}` gives `Item`, and `drops[*].id` gives `drops`.
pub(super) fn field(path: &str) -> String {
    let list = path.split(ANY_ELEMENT).next().unwrap_or_default();
    let name = identifier(&list.replace(NUMBER_MARK, ""), "unnamed");
    if path.starts_with("//") {
        "comment".to_owned()
    } else if path.starts_with('[') {
        format!("unnamed_{name}")
    } else {
        name
    }
}

pub(super) fn table(file: &str) -> String {
    identifier(file, "table")
}

/// Joins the words of `text` with `_`, so that filters and types can use it without quotes.
fn identifier(text: &str, if_empty: &str) -> String {
    let words: Vec<&str> = text
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        if_empty.to_owned()
    } else {
        words.join("_")
    }
}

fn is_separator(character: char) -> bool {
    let is_punctuation = character.is_ascii_punctuation() && character != '_';
    is_punctuation || character.is_whitespace() || character.is_control()
}

pub(super) fn file_stem(file: &str) -> Cow<'_, str> {
    let stem = Path::new(file).file_stem().unwrap_or_default();
    stem.to_string_lossy()
}

/// The first few of `names`, and how many more there are.
pub(super) fn list_some(names: &[impl AsRef<str>]) -> String {
    let listed: Vec<&str> = names.iter().take(LISTED_NAMES).map(AsRef::as_ref).collect();
    match names.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// Whether `part` is one or more whole words of `name`.
pub(super) fn has_whole_words(name: &str, part: &str) -> bool {
    let without_digits = |text: &str| identifier(&text.replace(char::is_numeric, " "), "");
    let wanted = words(&without_digits(part));
    let all = words(&without_digits(name));
    !wanted.is_empty() && all.windows(wanted.len()).any(|own| own == wanted)
}

/// Adds `name` to `taken` and returns it. If it is taken, it gets a number, as in `name_2`.
pub(super) fn claim(taken: &mut HashSet<String>, name: &str) -> String {
    let mut unique = name.to_owned();
    let mut number = 2;
    while !taken.insert(unique.clone()) {
        unique = format!("{name}_{number}");
        number += 1;
    }
    unique
}

/// Claims the first of `choices` that is free, or else the last one with a number.
pub(super) fn claim_first(taken: &mut HashSet<String>, choices: &[String]) -> String {
    let free = choices.iter().find(|name| !taken.contains(*name));
    let choice = free.or(choices.last()).expect("there is a choice");
    claim(taken, choice)
}

/// `monster_types` for `monsterTypes`.
pub(super) fn to_snake_case(name: &str) -> String {
    let mut snake_case = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            snake_case.push('_');
        }
        snake_case.extend(character.to_lowercase());
        previous = character;
    }
    snake_case
}

/// The words of `monsterTypes` or `monster_types`, in lower case and stemmed.
pub(super) fn words(name: &str) -> Vec<String> {
    let snake_case = to_snake_case(name);
    let words = snake_case.split('_').filter(|word| !word.is_empty());
    words.map(stem).collect()
}

/// Gives a word and its plural the same stem, such as `abiliti` for `ability` and `abilities`.
pub(super) fn stem(mut word: &str) -> String {
    if let Some(rest) = word.strip_suffix('s')
        && rest.len() > 1
        && !rest.ends_with(['s', 'u'])
    {
        word = rest;
    }
    if let Some(rest) = word.strip_suffix('e')
        && rest.len() > 2
    {
        word = rest;
    }
    match word.strip_suffix('y') {
        Some(rest) if rest.len() > 2 => format!("{rest}i"),
        _ => word.to_owned(),
    }
}

/// Whether the last word of `name` is one of `endings`, in the singular or the plural.
pub(super) fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let Some(last_word) = words(name).pop() else {
        return false;
    };
    endings.iter().any(|ending| stem(ending) == last_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_cases_give_the_same_words() {
        for (plural, singular) in [
            ("abilities", "Ability"),
            ("moveTypes", "move_type"),
            ("classes", "class"),
            ("boxes", "box"),
            ("IDs", "id"),
            ("statuses", "status"),
        ] {
            assert_eq!(words(plural), words(singular));
        }
    }

    #[test]
    fn field_names_lose_spaces_and_punctuation() {
        assert_eq!(field("Max HP (%)"), "Max_HP");
        assert_eq!(field("size.x"), "size_x");
        assert_eq!(field("名前"), "名前");
        assert_eq!(field(" "), "unnamed");
    }
}
