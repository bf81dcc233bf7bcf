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
    let pair = |new: T| [positions.get(&name(&new)).and_then(|&position| old[position].take()), Some(new)];
    let kept: Vec<_> = new.into_iter().map(pair).collect();
    old.into_iter().flatten().map(|removed| [Some(removed), None]).chain(kept).collect()
}

pub(crate) fn tables<'p>(old: &'p Pack, new: &'p Pack) -> Result<Vec<[Option<Table<'p>>; 2]>> {
    let all = |pack: &'p Pack| pack.tables().collect::<Result<Vec<_>>>();
    Ok(pair_up(all(old)?, all(new)?, Table::name))
}

pub(crate) fn languages(old: &Pack, new: &Pack) -> Result<Vec<[Option<String>; 2]>> {
    Ok(pair_up(old.languages()?, new.languages()?, |tag| tag.to_ascii_lowercase()))
}

/// One of a pair, which is never empty.
pub(crate) fn either<T>([old, new]: [Option<T>; 2]) -> T {
    new.or(old).expect("a pair has an item")
}
