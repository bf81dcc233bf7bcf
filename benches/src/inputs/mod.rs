//! The data and the queries. All that is drawn at random has a fixed seed.

mod chinese;
mod corpus;
pub(crate) mod dofus;
mod encounters;
mod game;
mod keystrokes;
mod needles;

pub(crate) use chinese::{ChineseNames, TypedName};
pub use corpus::{Corpus, pack_of_texts};
pub(crate) use encounters::{AREA, COLUMNS, KEY, MAX_LEVEL, MIN_LEVEL, POKEMON};
pub use encounters::{Encounter, encounters, pack_of_encounters};
pub(crate) use game::Game;
pub(crate) use keystrokes::Keystrokes;
pub use needles::{Class, classes};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::Result;

pub(crate) fn random() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

/// Fields from pairs of a name and a type.
pub(crate) fn fields(declared: &[(&str, &str)]) -> Result<Vec<lorepack_writer::Field>> {
    declared
        .iter()
        .map(|(name, ty)| Ok(lorepack_writer::Field::new(name, ty.parse()?)))
        .collect()
}

/// The lines of a file that are not empty. It is an error if there are none.
fn lines_of(path: &std::path::Path) -> Result<Vec<String>> {
    let content = std::fs::read_to_string(path)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let lines = content
        .trim_start_matches('\u{feff}')
        .lines()
        .filter(|line| !line.is_empty());
    let lines: Vec<String> = lines.map(str::to_owned).collect();
    if lines.is_empty() {
        Err(format!("{} is empty", path.display()).into())
    } else {
        Ok(lines)
    }
}
