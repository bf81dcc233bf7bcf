//! The smallest parts in which two values differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::pairs::{either, pair_up};
use crate::{Change, Datum};

/// Lining up lists can take quadratic time, so longer ones are only lined up at their ends.
const LONGEST_LINED_UP: usize = 2000;

pub(crate) struct Differ<'a, 'p> {
    /// With the table and the key.
    pub template: Change<'p>,
    pub changes: &'a mut Vec<Change<'p>>,
}

impl<'p> Differ<'_, 'p> {
    pub fn compare(&mut self, path: &str, old: &Datum<'p>, new: &Datum<'p>) {
        match (old, new) {
            _ if old == new => {}
            (Datum::Union(before), Datum::Union(after)) if before[0].1 != after[0].1 => {
                self.push(path, [Some(old), Some(new)])
            }
            (Datum::Struct(old), Datum::Struct(new)) | (Datum::Union(old), Datum::Union(new)) => {
                for pair in pair_up(old, new, |(name, _)| *name) {
                    if let [Some((_, old)), Some((name, new))] = pair {
                        self.compare(
                            &if path.is_empty() { name.to_string() } else { format!("{path}.{name}") },
                            old,
                            new,
                        );
                    }
                }
            }
            (Datum::Map(old), Datum::Map(new)) => {
                for pair in pair_up(old, new, |(key, _)| key) {
                    let key = &either(pair).0;
                    self.compare_any(&format!("{path}[{key:#}]"), pair.map(|entry| entry.map(|(_, value)| value)));
                }
            }
            (Datum::List(old), Datum::List(new)) => self.compare_lists(path, old, new),
            (Datum::Text(texts), Datum::Text(_) | Datum::Null) | (Datum::Null, Datum::Text(texts)) => {
                self.compare_texts(path, texts, [old, new]);
            }
            _ => self.push(path, [Some(old), Some(new)]),
        }
    }

    fn compare_any(&mut self, path: &str, pair: [Option<&Datum<'p>>; 2]) {
        if let [Some(old), Some(new)] = pair { self.compare(path, old, new) } else { self.push(path, pair) }
    }

    /// Lines up the elements that are equal, so that an insertion is one change, and pairs those between in order.
    fn compare_lists(&mut self, path: &str, old: &[Datum<'p>], new: &[Datum<'p>]) {
        for (before, after) in differing_stretches(old, new) {
            for offset in 0..before.len().max(after.len()) {
                let (from, to) = (before.clone().nth(offset), after.clone().nth(offset));
                let index = either([from, to]);
                self.compare_any(&format!("{path}[{index}]"), [from.map(|it| &old[it]), to.map(|it| &new[it])]);
            }
        }
    }

    /// A text that others fall back on changes in all their languages alike, which is one change.
    fn compare_texts(&mut self, path: &str, languages: &[(&'p str, Datum<'p>)], texts: [&Datum<'p>; 2]) {
        let first = self.changes.len();
        for (position, (tag, _)) in languages.iter().enumerate() {
            let [old, new] = texts.map(|it| if let Datum::Text(all) = it { &all[position].1 } else { it });
            let is_alike = |it: &&mut Change<'p>| it.old.as_ref() == Some(old) && it.new.as_ref() == Some(new);
            if let Some(alike) = self.changes[first..].iter_mut().find(is_alike) {
                alike.languages.push(tag);
            } else if old != new {
                self.changes.push(Change { languages: vec![tag], ..self.change(path, [Some(old), Some(new)]) });
            }
        }
    }

    fn push(&mut self, path: &str, pair: [Option<&Datum<'p>>; 2]) {
        self.changes.push(self.change(path, pair));
    }

    fn change(&self, path: &str, [old, new]: [Option<&Datum<'p>>; 2]) -> Change<'p> {
        Change { path: path.to_owned(), old: old.cloned(), new: new.cloned(), ..self.template.clone() }
    }
}

fn differing_stretches(old: &[Datum<'_>], new: &[Datum<'_>]) -> Vec<(Range<usize>, Range<usize>)> {
    if old.len().max(new.len()) <= LONGEST_LINED_UP {
        let stretches = capture_diff_slices(Algorithm::Myers, old, new).into_iter().map(|it| it.as_tag_tuple());
        return stretches.filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, old, new)| (old, new)).collect();
    }
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    vec![(start..old.len() - end, start..new.len() - end)]
}
