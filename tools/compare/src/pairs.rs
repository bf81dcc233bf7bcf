//! Matches what two packs have by name.

use std::collections::HashMap;
use std::hash::Hash;

use lorepack::{Pack, Result, Table};

/// The old and the new item with each name, in the new order, after those that were removed.
pub(crate) fn pair_up<T, N: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> N,
) -> Vec<[Option<T>; 2]> {
    let mut old: Vec<Option<T>> = old.into_iter().map(Some).collect();
    let positions: HashMap<N, usize> = old.iter().flatten().map(&name).zip(0..).collect();
    let pair = |new: T| {
        [
            positions
                .get(&name(&new))
                .and_then(|&position| old[position].take()),
            Some(new),
        ]
    };
    let kept: Vec<_> = new.into_iter().map(pair).collect();
    old.into_iter()
        .flatten()
        .map(|removed| [Some(removed), None])
        .chain(kept)
        .collect()
}

pub(crate) fn tables<'p>(old: &'p Pack, new: &'p Pack) -> Result<Vec<[Option<Table<'p>>; 2]>> {
    let all = |pack: &'p Pack| pack.tables().collect::<Result<Vec<_>>>();
    Ok(pair_up(all(old)?, all(new)?, Table::name))
}

/// The languages that the packs were built with, whether or not their files are there.
pub(crate) fn languages(old: &Pack, new: &Pack) -> Result<Vec<[Option<String>; 2]>> {
    Ok(pair_up(
        built_languages(old)?,
        built_languages(new)?,
        |tag| tag.to_ascii_lowercase(),
    ))
}

/// A pack from release 0.1.0 records only its default language, so its files have to speak for the others.
fn built_languages(pack: &Pack) -> Result<Vec<String>> {
    match pack.built_languages()? {
        Some(tags) => Ok(tags),
        None => Ok([pack.languages()?, pack.missing_languages()?].concat()),
    }
}

/// One of a pair, which is never empty.
pub(crate) fn either<T>([old, new]: [Option<T>; 2]) -> T {
    new.or(old).expect("a pair has an item")
}
