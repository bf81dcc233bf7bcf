use std::collections::HashSet;
use std::path::Path;

use lorepack_format::fold::fold;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Corpus, lines_of, random};
use crate::Result;

const NAMES: usize = 200;
const LONGEST_NAME: usize = 32;

/// What a search box holds as players type names into it.
pub struct Keystrokes {
    /// Every prefix of every name. Half of the names are typed as written, and half without
    /// accents or capitals.
    pub queries: Vec<String>,
    /// Whole names, each with one letter dropped, doubled or swapped with the next in its longest
    /// word.
    pub typos: Vec<String>,
}

impl Keystrokes {
    /// Types short texts of the corpus: those that are also in the file of `names`, if there is
    /// one.
    pub fn new(corpus: &Corpus, names: Option<&Path>) -> Result<Self> {
        let listed: Option<HashSet<String>> = match names {
            Some(path) => Some(lines_of(path)?.into_iter().collect()),
            None => None,
        };
        let mut candidates = Vec::new();
        for text in &corpus.texts {
            let is_listed = listed.as_ref().is_none_or(|listed| listed.contains(text));
            if is_listed && is_name(text) {
                candidates.push(text.as_str());
            }
        }
        if candidates.is_empty() {
            return Err(format!("{} has no name to type", corpus.name).into());
        }

        let mut random = random();
        let drawn = candidates.choose_multiple(&mut random, NAMES);
        let mut queries = Vec::new();
        let mut typos = Vec::new();
        for (number, &original) in drawn.enumerate() {
            let name = if number % 2 == 0 {
                original.to_owned()
            } else {
                fold(original)
            };
            queries.extend(prefixes(&name));
            if let Some(typo) = with_typo(&name, &mut random) {
                typos.push(typo);
            }
        }
        Ok(Self { queries, typos })
    }
}

fn is_name(text: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || " -'’".contains(character);
    text.starts_with(char::is_alphabetic)
        && text.chars().all(is_allowed)
        && text.chars().count() <= LONGEST_NAME
}

fn prefixes(name: &str) -> impl Iterator<Item = String> {
    name.char_indices()
        .map(|(at, character)| name[..at + character.len_utf8()].to_owned())
}

/// Makes one typo in the longest word of `name`. Returns `None` if that word is too short.
fn with_typo(name: &str, random: &mut impl Rng) -> Option<String> {
    let word = name
        .split(|character: char| !character.is_alphabetic())
        .max_by_key(|word| word.chars().count())?;
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() <= 4 {
        return None;
    }
    let at = random.random_range(0..letters.len() - 1);
    match random.random_range(0..3) {
        0 => {
            letters.remove(at);
        }
        1 => letters.insert(at, letters[at]),
        _ => letters.swap(at, at + 1),
    }
    Some(name.replacen(word, &String::from_iter(letters), 1))
}
