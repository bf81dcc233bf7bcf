//! Names for tables and fields, from those of files and columns.

use foldhash::HashSet;

/// A name that filters and types can spell as it is.
fn spelled(written: &str, otherwise: &str) -> String {
    let is_separator = |it: char| {
        it != '_'
            && (it.is_whitespace() || it.is_control() || (it.is_ascii() && !it.is_alphanumeric()))
    };
    let name = written
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    if name.is_empty() {
        otherwise.to_owned()
    } else {
        name
    }
}

pub(super) fn field(column: &str) -> String {
    spelled(column, "unnamed")
}

pub(super) fn table(file: &str) -> String {
    spelled(file, "table")
}

/// The first of `choices` that is not `taken`, or else the last with a number. It is taken from then on.
pub(super) fn claim(taken: &mut HashSet<String>, choices: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", choices[choices.len() - 1]));
    choices
        .iter()
        .cloned()
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .expect("numbers do not run out")
}

/// The words of `monsterTypes` or `monster_types`, in lower case and the singular.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in name.chars() {
        spaced.extend((previous.is_lowercase() && character.is_uppercase()).then_some('_'));
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    spaced
        .split('_')
        .filter(|word| !word.is_empty())
        .map(singular)
        .collect()
}

/// Not always English, but the same for a word and its plural.
fn singular(word: &str) -> String {
    let word = word
        .strip_suffix('s')
        .filter(|stem| !stem.ends_with(['s', 'u']) && stem.len() > 1)
        .unwrap_or(word);
    let word = word
        .strip_suffix('e')
        .filter(|stem| stem.len() > 2)
        .unwrap_or(word);
    word.strip_suffix('y')
        .filter(|stem| stem.len() > 2)
        .map_or_else(|| word.to_owned(), |stem| format!("{stem}i"))
}

/// Whether a name is or ends with one of `endings`, in the singular or the plural.
pub(super) fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    words(name)
        .last()
        .is_some_and(|last| endings.iter().any(|ending| singular(ending) == *last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_cases_give_the_same_words() {
        for (a, b) in [
            ("abilities", "Ability"),
            ("moveTypes", "move_type"),
            ("classes", "class"),
            ("boxes", "box"),
            ("IDs", "id"),
            ("statuses", "status"),
        ] {
            assert_eq!(words(a), words(b));
        }
        assert_eq!(
            [
                field("Max HP (%)"),
                field("size.x"),
                field("名前"),
                field(" ")
            ],
            ["Max_HP", "size_x", "名前", "unnamed"]
        );
    }
}
