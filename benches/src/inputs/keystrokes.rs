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
    pub slips: Vec<String>,
}

impl Keystrokes {
    /// Types short texts of the corpus: those that are also in the file of `names`, if there is
    /// one.
    pub fn new(corpus: &Corpus, names: Option<&Path>) -> Result<Self> {
        let listed: Option<HashSet<String>> =
            names.map(lines_of).transpose()?.map(HashSet::from_iter);
        let is_listed =
            |text: &&String| listed.as_ref().is_none_or(|listed| listed.contains(*text));
        let names: Vec<&String> = corpus
            .texts
            .iter()
            .filter(|text| is_name(text))
            .filter(is_listed)
            .collect();
        if names.is_empty() {
            return Err(format!("{} has no name to type", corpus.name).into());
        }
        let mut random = random();
        let drawn = names.choose_multiple(&mut random, NAMES).enumerate();
        let names: Vec<String> = drawn
            .map(|(at, name)| {
                if at % 2 == 0 {
                    (*name).clone()
                } else {
                    fold(name)
                }
            })
            .collect();
        Ok(Self {
            queries: names.iter().flat_map(|name| prefixes(name)).collect(),
            slips: names
                .iter()
                .filter_map(|name| slip(name, &mut random))
                .collect(),
        })
    }
}

fn is_name(text: &str) -> bool {
    let is_typed = |character: char| character.is_alphanumeric() || " -'’".contains(character);
    text.starts_with(char::is_alphabetic)
        && text.chars().all(is_typed)
        && text.chars().count() <= LONGEST_NAME
}

fn prefixes(name: &str) -> impl Iterator<Item = String> {
    name.char_indices()
        .map(|(at, character)| name[..at + character.len_utf8()].to_owned())
}

fn slip(name: &str, random: &mut impl Rng) -> Option<String> {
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
