//! The smallest parts in which two values differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::pairs::{either, pair_up};
use crate::{Change, Datum};

/// Lining up lists can take quadratic time, so where more elements lie between the first change and the last,
/// they are paired in order.
const LONGEST_LINED_UP: usize = 2000;

pub(crate) struct Differ<'a, 'p> {
    /// With the table and the key.
    pub template: Change<'p>,
    pub changes: &'a mut Vec<Change<'p>>,
}

impl<'p> Differ<'_, 'p> {
    pub fn compare(&mut self, path: &str, old: &Datum<'p>, new: &Datum<'p>) {
        match (old, new) {
            _ if is_alike(old, new) => {}
            (Datum::Union(before), Datum::Union(after)) if before[0].1 != after[0].1 => {
                self.push(path, [Some(old), Some(new)])
            }
            (Datum::Struct(old), Datum::Struct(new)) | (Datum::Union(old), Datum::Union(new)) => {
                for pair in pair_up(old, new, |(name, _)| *name) {
                    if let [Some((_, old)), Some((name, new))] = pair {
                        self.compare(
                            &if path.is_empty() {
                                name.to_string()
                            } else {
                                format!("{path}.{name}")
                            },
                            old,
                            new,
                        );
                    }
                }
            }
            (Datum::Map(old), Datum::Map(new)) => {
                for pair in pair_up(old, new, |(key, _)| key) {
                    let key = &either(pair).0;
                    self.compare_any(
                        &format!("{path}[{key:#}]"),
                        pair.map(|entry| entry.map(|(_, value)| value)),
                    );
                }
            }
            (Datum::List(old), Datum::List(new)) => self.compare_lists(path, old, new),
            (Datum::Text(texts), Datum::Text(_) | Datum::Null)
            | (Datum::Null, Datum::Text(texts)) => {
                self.compare_texts(path, texts, [old, new]);
            }
            _ => self.push(path, [Some(old), Some(new)]),
        }
    }

    fn compare_any(&mut self, path: &str, pair: [Option<&Datum<'p>>; 2]) {
        if let [Some(old), Some(new)] = pair {
            self.compare(path, old, new)
        } else {
            self.push(path, pair)
        }
    }

    /// Lines up the elements that are equal, so that an insertion is one change, and pairs those between in order.
    fn compare_lists(&mut self, path: &str, old: &[Datum<'p>], new: &[Datum<'p>]) {
        for (before, after) in differing_stretches(old, new) {
            for offset in 0..before.len().max(after.len()) {
                let (from, to) = (before.clone().nth(offset), after.clone().nth(offset));
                let index = either([from, to]);
                self.compare_any(
                    &format!("{path}[{index}]"),
                    [from.map(|it| &old[it]), to.map(|it| &new[it])],
                );
            }
        }
    }

    /// A text that others fall back on changes in all their languages alike, which is one change.
    fn compare_texts(
        &mut self,
        path: &str,
        languages: &[(&'p str, Datum<'p>)],
        texts: [&Datum<'p>; 2],
    ) {
        let first = self.changes.len();
        for (position, (tag, _)) in languages.iter().enumerate() {
            let [old, new] = texts.map(|it| {
                if let Datum::Text(all) = it {
                    &all[position].1
                } else {
                    it
                }
            });
            let is_alike =
                |it: &&mut Change<'p>| it.old.as_ref() == Some(old) && it.new.as_ref() == Some(new);
            if let Some(alike) = self.changes[first..].iter_mut().find(is_alike) {
                alike.languages.push(tag);
            } else if old != new {
                self.changes.push(Change {
                    languages: vec![tag],
                    ..self.change(path, [Some(old), Some(new)])
                });
            }
        }
    }

    fn push(&mut self, path: &str, pair: [Option<&Datum<'p>>; 2]) {
        self.changes.push(self.change(path, pair));
    }

    fn change(&self, path: &str, [old, new]: [Option<&Datum<'p>>; 2]) -> Change<'p> {
        Change {
            path: path.to_owned(),
            old: old.cloned(),
            new: new.cloned(),
            ..self.template.clone()
        }
    }
}

/// Whether they are equal, but for the type of a number and the fields that only one has. Those are the schema's changes.
fn is_alike(old: &Datum<'_>, new: &Datum<'_>) -> bool {
    match (old, new) {
        _ if old == new => true,
        (Datum::Int(int), Datum::Float(float)) | (Datum::Float(float), Datum::Int(int)) => {
            (*int as f64).to_bits() == float.get().to_bits() && float.get() as i128 == *int
        }
        (Datum::Union(old), Datum::Union(new)) if old[0].1 != new[0].1 => false,
        (Datum::Struct(old), Datum::Struct(new)) | (Datum::Union(old), Datum::Union(new)) => {
            old.iter().enumerate().all(|(position, (name, value))| {
                let namesake = new
                    .get(position)
                    .into_iter()
                    .chain(new)
                    .find(|(other, _)| other == name);
                namesake.is_none_or(|(_, other)| is_alike(value, other))
            })
        }
        (Datum::List(old), Datum::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_alike(a, b))
        }
        (Datum::Map(old), Datum::Map(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(a, b)| a.0 == b.0 && is_alike(&a.1, &b.1))
        }
        _ => false,
    }
}

fn differing_stretches(old: &[Datum<'_>], new: &[Datum<'_>]) -> Vec<(Range<usize>, Range<usize>)> {
    let start = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| is_alike(old, new))
        .count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| is_alike(a, b))
        .count();
    let (before, after) = (start..old.len() - end, start..new.len() - end);
    if before.len().max(after.len()) > LONGEST_LINED_UP {
        return vec![(before, after)];
    }
    // Each element is given the position of the first old one that it is like.
    let (old, new) = (&old[before], &new[after]);
    let classes = |elements: &[Datum<'_>]| -> Vec<Option<usize>> {
        elements
            .iter()
            .map(|element| old.iter().position(|first| is_alike(first, element)))
            .collect()
    };
    let stretches = capture_diff_slices(Algorithm::Myers, &classes(old), &classes(new));
    let moved = |range: Range<usize>| range.start + start..range.end + start;
    let differing = stretches
        .iter()
        .map(|it| it.as_tag_tuple())
        .filter(|(tag, ..)| *tag != DiffTag::Equal);
    differing
        .map(|(_, old, new)| (moved(old), moved(new)))
        .collect()
}
