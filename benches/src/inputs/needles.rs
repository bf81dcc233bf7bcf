use std::collections::BTreeSet;

use lorepack_format::fold::fold;
use memchr::memmem::Finder;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::random;

/// Distinct needles drawn for each length, from which the rare and the common ones are taken.
const DRAWN: usize = 256;

/// Needles of one length and about one frequency.
pub struct Class {
    /// Such as `3 rare`.
    pub name: String,
    /// The needles, which all differ.
    pub needles: Vec<String>,
    /// Whether a trigram index can find them.
    pub is_long: bool,
    /// The mean number of texts that one of them is in.
    pub mean_hits: usize,
}

/// Needles of 1, 2, 3, 5 and 8 or more characters, and of two words, from random places in `folded` texts. For each length,
/// the rare class is the quarter with the fewest hits, and the common one the quarter with the most.
pub fn classes(folded: &[String]) -> Vec<Class> {
    let mut random = random();
    let lengths = [
        ("1", Some(1..=1)),
        ("2", Some(2..=2)),
        ("3", Some(3..=3)),
        ("5", Some(5..=5)),
        ("8+", Some(8..=12)),
    ];
    let mut classes = Vec::new();
    for (name, length) in lengths.into_iter().chain([("two words", None)]) {
        let mut draw = || {
            let words: Vec<&str> = folded.choose(&mut random)?.split(' ').collect();
            let Some(length) = length.clone() else {
                return Some(
                    words
                        .windows(2)
                        .collect::<Vec<_>>()
                        .choose(&mut random)?
                        .join(" "),
                );
            };
            let letters: Vec<char> = words.choose(&mut random)?.chars().collect();
            let runs: Vec<_> = letters
                .windows(usize::from(random.random_range::<u8, _>(length)))
                .collect();
            Some(runs.choose(&mut random)?.iter().collect())
        };
        let mut drawn = BTreeSet::new();
        for needle in (0..20 * DRAWN)
            .filter_map(|_| draw())
            .filter(|it: &String| !it.is_empty() && fold(it) == *it)
        {
            if drawn.len() < DRAWN {
                drawn.insert(needle);
            }
        }
        let mut by_hits: Vec<(usize, String)> = drawn
            .into_iter()
            .map(|it| (hits(folded, &it), it))
            .collect();
        by_hits.sort();
        let quarter = by_hits.len() / 4;
        if quarter > 0 {
            classes.push(class(format!("{name} rare"), &by_hits[..quarter]));
            classes.push(class(
                format!("{name} common"),
                &by_hits[by_hits.len() - quarter..],
            ));
        }
    }
    classes
}

fn hits(folded: &[String], needle: &str) -> usize {
    let finder = Finder::new(needle);
    folded
        .iter()
        .filter(|text| finder.find(text.as_bytes()).is_some())
        .count()
}

fn class(name: String, candidates: &[(usize, String)]) -> Class {
    let (hits, needles): (Vec<usize>, Vec<String>) = candidates.iter().cloned().unzip();
    let is_long = needles.iter().all(|needle| needle.chars().count() >= 3);
    Class {
        name,
        is_long,
        mean_hits: hits.iter().sum::<usize>() / hits.len(),
        needles,
    }
}
