//! Matches what two packs have by name.

use std::collections::HashMap;
use std::hash::Hash;

use lorepack::{Pack, Result, Table};

/// Pairs the old and the new item with each name, as `[old, new]`. The items that were removed come
/// first, and then the others in their new order.
pub(crate) fn pair_up<T, N: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> N,
) -> Vec<[Option<T>; 2]> {
    let mut old_positions = HashMap::new();
    let mut unpaired = Vec::new();
    for (position, item) in old.into_iter().enumerate() {
        old_positions.insert(name(&item), position);
        unpaired.push(Some(item));
    }

    let mut kept_or_added = Vec::new();
    for item in new {
        let old_item = match old_positions.get(&name(&item)) {
            Some(&position) => unpaired[position].take(),
            None => None,
        };
        kept_or_added.push([old_item, Some(item)]);
    }

    let mut pairs = Vec::new();
    for removed in unpaired.into_iter().flatten() {
        pairs.push([Some(removed), None]);
    }
    pairs.extend(kept_or_added);
    pairs
}

pub(crate) fn tables<'p>(old: &'p Pack, new: &'p Pack) -> Result<Vec<[Option<Table<'p>>; 2]>> {
    let old_tables = old.tables().collect::<Result<Vec<_>>>()?;
    let new_tables = new.tables().collect::<Result<Vec<_>>>()?;
    Ok(pair_up(old_tables, new_tables, Table::name))
}

/// The languages that the packs were built with, whether or not their files are there.
pub(crate) fn languages(old: &Pack, new: &Pack) -> Result<Vec<[Option<String>; 2]>> {
    let old_tags = built_languages(old)?;
    let new_tags = built_languages(new)?;
    Ok(pair_up(old_tags, new_tags, |tag| tag.to_ascii_lowercase()))
}

/// A pack from release 0.1.0 records only its default language, so the others are taken from the
/// files that it has.
fn built_languages(pack: &Pack) -> Result<Vec<String>> {
    match pack.built_languages()? {
        Some(tags) => Ok(tags),
        None => Ok([pack.languages()?, pack.missing_languages()?].concat()),
    }
}

/// The new item of a pair, or the old one if it was removed.
pub(crate) fn either<T>([old, new]: [Option<T>; 2]) -> T {
    new.or(old).expect("a pair has an item")
}
