use std::collections::BTreeSet;
use std::ops::RangeInclusive;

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

/// Draws needles of 1, 2, 3, 5 and 8 or more characters, and of two words, from random places in
/// `folded` texts. For each length, the rare class is the quarter with the fewest hits, and the
/// common class is the quarter with the most.
pub fn classes(folded: &[String]) -> Vec<Class> {
    let mut random = random();
    let kinds = [
        ("1", NeedleKind::Letters(1..=1)),
        ("2", NeedleKind::Letters(2..=2)),
        ("3", NeedleKind::Letters(3..=3)),
        ("5", NeedleKind::Letters(5..=5)),
        ("8+", NeedleKind::Letters(8..=12)),
        ("two words", NeedleKind::TwoWords),
    ];
    let mut classes = Vec::new();
    for (name, kind) in kinds {
        let mut drawn = BTreeSet::new();
        // Stopping once the set is full would change the needles of the later kinds.
        for _ in 0..20 * DRAWN {
            let Some(needle) = draw(folded, &kind, &mut random) else {
                continue;
            };
            if drawn.len() < DRAWN && !needle.is_empty() && fold(&needle) == needle {
                drawn.insert(needle);
            }
        }
        let mut by_hits: Vec<(usize, String)> = drawn
            .into_iter()
            .map(|needle| (hits(folded, &needle), needle))
            .collect();
        by_hits.sort();
        let quarter = by_hits.len() / 4;
        if quarter > 0 {
            let rare = &by_hits[..quarter];
            let common = &by_hits[by_hits.len() - quarter..];
            classes.push(class(format!("{name} rare"), rare));
            classes.push(class(format!("{name} common"), common));
        }
    }
    classes
}

/// What a needle is made of.
enum NeedleKind {
    /// This many consecutive characters of one word.
    Letters(RangeInclusive<u8>),
    TwoWords,
}

/// Draws a needle from a random text. Returns `None` if the text or word drawn is too short.
fn draw(folded: &[String], kind: &NeedleKind, random: &mut impl Rng) -> Option<String> {
    let words: Vec<&str> = folded.choose(random)?.split(' ').collect();
    match kind {
        NeedleKind::Letters(lengths) => {
            let letters: Vec<char> = words.choose(random)?.chars().collect();
            let length: u8 = random.random_range(lengths.clone());
            let runs: Vec<&[char]> = letters.windows(usize::from(length)).collect();
            Some(runs.choose(random)?.iter().collect())
        }
        NeedleKind::TwoWords => {
            let pairs: Vec<&[&str]> = words.windows(2).collect();
            Some(pairs.choose(random)?.join(" "))
        }
    }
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
