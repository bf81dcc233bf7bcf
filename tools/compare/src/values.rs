//! The smallest parts in which two values differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::change::child_path;
use crate::pairs::{either, pair_up};
use crate::plural;
use crate::{Change, Datum};

/// Aligning two lists can take quadratic time. If more elements than this lie between the first
/// change and the last, they are paired in order instead.
const MAX_ALIGNED_LEN: usize = 2000;

/// Finds the changes within one record.
pub(crate) struct ValueDiffer<'a, 'p> {
    /// Each change starts as a copy of this one, which has the table and the key.
    pub template: Change<'p>,
    pub changes: &'a mut Vec<Change<'p>>,
}

impl<'p> ValueDiffer<'_, 'p> {
    pub fn compare(&mut self, path: &str, old: &Datum<'p>, new: &Datum<'p>) {
        if is_equivalent(old, new) {
            return;
        }
        match (old, new) {
            // A value of another variant is reported whole.
            (Datum::Union(old_fields), Datum::Union(new_fields))
                if tag(old_fields) != tag(new_fields) =>
            {
                self.push(path, [Some(old), Some(new)]);
            }
            (Datum::Struct(old), Datum::Struct(new)) | (Datum::Union(old), Datum::Union(new)) => {
                for pair in pair_up(old, new, |(name, _)| *name) {
                    // A field that only one side has is a change to the schema.
                    if let [Some((_, old)), Some((name, new))] = pair {
                        self.compare(&child_path(path, name), old, new);
                    }
                }
            }
            (Datum::Map(old), Datum::Map(new)) => {
                for pair in pair_up(old, new, |(key, _)| key) {
                    let (key, _) = either(pair);
                    let values = pair.map(|entry| entry.map(|(_, value)| value));
                    self.compare_pair(&format!("{path}[{key:#}]"), values);
                }
            }
            (Datum::List(old), Datum::List(new)) => self.compare_lists(path, old, new),
            (Datum::Text(texts), Datum::Text(_) | Datum::Null)
            | (Datum::Null, Datum::Text(texts)) => {
                self.compare_texts(path, texts, old, new);
            }
            _ => self.push(path, [Some(old), Some(new)]),
        }
    }

    /// Compares two elements or entries, or reports the one that was added or removed.
    fn compare_pair(&mut self, path: &str, pair: [Option<&Datum<'p>>; 2]) {
        match pair {
            [Some(old), Some(new)] => self.compare(path, old, new),
            _ => self.push(path, pair),
        }
    }

    /// Aligns the elements that are equal, so that an insertion is one change. The elements between
    /// those are paired in order.
    fn compare_lists(&mut self, path: &str, old: &[Datum<'p>], new: &[Datum<'p>]) {
        for (old_range, new_range) in differing_ranges(old, new) {
            for offset in 0..old_range.len().max(new_range.len()) {
                let old_index = old_range.clone().nth(offset);
                let new_index = new_range.clone().nth(offset);
                let old_element = old_index.map(|index| &old[index]);
                let new_element = new_index.map(|index| &new[index]);
                let index = either([old_index, new_index]);
                self.compare_pair(&format!("{path}[{index}]"), [old_element, new_element]);
            }
        }
    }

    /// Compares a text in each of `languages`. Those in which it changed in the same way share one
    /// change, as happens when they fall back on one text.
    fn compare_texts(
        &mut self,
        path: &str,
        languages: &[(&'p str, Datum<'p>)],
        old_text: &Datum<'p>,
        new_text: &Datum<'p>,
    ) {
        let first_change = self.changes.len();
        for (position, (tag, _)) in languages.iter().enumerate() {
            let old = translation(old_text, position);
            let new = translation(new_text, position);
            if old == new {
                continue;
            }
            let Some([old, new]) = &plural::difference(old, new) else {
                continue;
            };
            let same_change = self.changes[first_change..].iter_mut().find(|change| {
                change.old.as_ref() == Some(old) && change.new.as_ref() == Some(new)
            });
            if let Some(change) = same_change {
                change.languages.push(tag);
            } else {
                let mut change = self.change(path, [Some(old), Some(new)]);
                change.languages = vec![tag];
                self.changes.push(change);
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

/// A text in the language at `position`. A null text is null in every language.
fn translation<'d, 'p>(text: &'d Datum<'p>, position: usize) -> &'d Datum<'p> {
    match text {
        Datum::Text(translations) => &translations[position].1,
        null => null,
    }
}

/// The tag of a union's value, which is its first field.
fn tag<'d, 'p>(fields: &'d [(&'p str, Datum<'p>)]) -> &'d Datum<'p> {
    &fields[0].1
}

/// Whether two values are equal, but for the type of a number and the fields that only one has.
/// Those are changes to the schema.
fn is_equivalent(old: &Datum<'_>, new: &Datum<'_>) -> bool {
    if old == new {
        return true;
    }
    match (old, new) {
        // Either conversion can round, so both must be exact.
        (Datum::Int(int), Datum::Float(float)) | (Datum::Float(float), Datum::Int(int)) => {
            (*int as f64).to_bits() == float.get().to_bits() && float.get() as i128 == *int
        }
        (Datum::Struct(old), Datum::Struct(new)) => shared_fields_are_equivalent(old, new),
        (Datum::Union(old), Datum::Union(new)) => {
            tag(old) == tag(new) && shared_fields_are_equivalent(old, new)
        }
        (Datum::List(old), Datum::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_equivalent(a, b))
        }
        (Datum::Map(old), Datum::Map(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|((old_key, old_value), (new_key, new_value))| {
                        old_key == new_key && is_equivalent(old_value, new_value)
                    })
        }
        _ => false,
    }
}

fn shared_fields_are_equivalent(old: &[(&str, Datum<'_>)], new: &[(&str, Datum<'_>)]) -> bool {
    for (position, (name, old_value)) in old.iter().enumerate() {
        // A field is usually at the same position, so look there first.
        let new_field = match new.get(position) {
            Some(field) if field.0 == *name => Some(field),
            _ => new.iter().find(|(new_name, _)| new_name == name),
        };
        if let Some((_, new_value)) = new_field
            && !is_equivalent(old_value, new_value)
        {
            return false;
        }
    }
    true
}

/// The ranges of `old` and of `new` that differ, found by Myers's diff.
///
/// The elements outside the ranges are equivalent, and in the same order on both sides. The common
/// prefix and suffix take linear time, and what lies between them takes quadratic time at worst.
///
/// ```text
/// old: a b c d
/// new: a x b c
/// ranges: (1..1, 1..2) for x, and (3..4, 4..4) for d
/// ```
fn differing_ranges(old: &[Datum<'_>], new: &[Datum<'_>]) -> Vec<(Range<usize>, Range<usize>)> {
    let from_start = old.iter().zip(new);
    let prefix = from_start.take_while(|(a, b)| is_equivalent(a, b)).count();
    let from_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_end.take_while(|(a, b)| is_equivalent(a, b)).count();

    let old_middle = prefix..old.len() - suffix;
    let new_middle = prefix..new.len() - suffix;
    if old_middle.len().max(new_middle.len()) > MAX_ALIGNED_LEN {
        return vec![(old_middle, new_middle)];
    }

    let old = &old[old_middle];
    let new = &new[new_middle];
    let old_classes = equivalence_classes(old, old);
    let new_classes = equivalence_classes(new, old);
    let after_prefix = |range: Range<usize>| range.start + prefix..range.end + prefix;
    let mut ranges = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_classes, &new_classes) {
        let (kind, old_range, new_range) = operation.as_tag_tuple();
        if kind != DiffTag::Equal {
            ranges.push((after_prefix(old_range), after_prefix(new_range)));
        }
    }
    ranges
}

/// For each of `elements`, the position of the first equivalent one in `old`. The diff compares
/// these positions, since it knows only equality.
fn equivalence_classes(elements: &[Datum<'_>], old: &[Datum<'_>]) -> Vec<Option<usize>> {
    let class_of = |element| old.iter().position(|first| is_equivalent(first, element));
    elements.iter().map(class_of).collect()
}
