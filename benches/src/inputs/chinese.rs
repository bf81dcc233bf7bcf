//! Chinese names, and what a player types to find them.

use std::path::Path;

use lorepack::Pack;
use pinyin::ToPinyin;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use tempfile::TempDir;

use super::corpus::pack_in_language;
use super::{lines_of, random};
use crate::Result;

const GENERATED_NAMES: usize = 16_000;
/// About as many different characters as a game's texts have.
const GENERATED_CHARACTERS: usize = 3000;
const TYPED_NAMES: usize = 200;
/// A longer text is a description, and is not typed.
const LONGEST_NAME: usize = 10;

pub struct ChineseNames {
    pub names: Vec<String>,
    /// Its table `entry` has a record for each name, whose key is the name's position.
    pub pack: Pack,
    pub folder: TempDir,
}

/// One name, in the two ways that it is typed.
pub struct TypedName {
    pub position: u32,
    pub in_full: String,
    pub initials: String,
}

impl ChineseNames {
    /// The names in `file`, or generated ones.
    pub fn new(file: Option<&Path>) -> Result<Self> {
        let names = match file {
            Some(file) => lines_of(file)?,
            None => generate(),
        };
        let folder = TempDir::new()?;
        pack_in_language("zh-Hans", &names, true)?.write(&folder)?;
        let pack = Pack::open(&folder)?;
        Ok(Self {
            names,
            pack,
            folder,
        })
    }

    /// Draws some of the names that have only Chinese characters.
    pub fn draw(&self) -> Result<Vec<TypedName>> {
        let mut candidates = Vec::new();
        for (position, name) in (0..).zip(&self.names) {
            let readings: Option<Vec<_>> = name.as_str().to_pinyin().collect();
            if let Some(readings) = readings.filter(|it| it.len() <= LONGEST_NAME) {
                candidates.push((position, readings));
            }
        }
        if candidates.is_empty() {
            return Err("there is no Chinese name to type".into());
        }

        let mut typed = Vec::new();
        for (position, readings) in candidates.choose_multiple(&mut random(), TYPED_NAMES) {
            let in_full = String::from_iter(readings.iter().map(|it| it.plain()));
            typed.push(TypedName {
                position: *position,
                in_full: in_full.replace('ü', "v"),
                initials: readings.iter().map(|it| it.first_letter()).collect(),
            });
        }
        Ok(typed)
    }
}

/// Names of two to six characters, of which a few are common and most are rare.
fn generate() -> Vec<String> {
    let mut random = random();
    let has_plain_reading = |it: &char| {
        it.to_pinyin()
            .is_some_and(|it| it.plain().len() > 1 && it.plain().is_ascii())
    };
    let mut characters = Vec::from_iter(('\u{4e00}'..='\u{9fa5}').filter(has_plain_reading));
    characters.shuffle(&mut random);

    let mut names = Vec::with_capacity(GENERATED_NAMES);
    for _ in 0..GENERATED_NAMES {
        let mut name = String::new();
        for _ in 0..random.random_range(2..=6) {
            let rank = random.random::<f64>().powi(3) * GENERATED_CHARACTERS as f64;
            name.push(characters[rank as usize]);
        }
        names.push(name);
    }
    names
}
