//! Finds the words of a dictionary that start with a pattern, for completions.

use std::ops::Range;

use lorepack_format::Blobs;
use lorepack_format::blocks::Words;

use super::{Pattern, Subject};
use crate::Result;
use crate::search::vocabulary::count_sharing;

/// Returns the terms that start with `pattern` in any spelling, as ascending runs of ids.
pub(in crate::search) fn entries_starting_with(
    pattern: &Pattern<'_>,
    words: &Words,
    originals: &Blobs,
) -> Result<Vec<Range<u32>>> {
    let shared_lengths = words.shared_lengths()?;
    let mut entries = words.entries.walk();
    let mut runs: Vec<Range<u32>> = Vec::new();
    let mut next_id = 0;
    while next_id < words.count() {
        let id = next_id;
        next_id += 1;
        let entry = entries.text(id)?;
        let first = entry.chars().next().unwrap_or_default();
        if !pattern.can_start_at(first) {
            next_id += count_sharing(&shared_lengths[next_id as usize..], first.len_utf8()) as u32;
            continue;
        }
        if !words.is_term(id)? {
            continue;
        }
        let subject = Subject::new(entry.as_bytes(), words.spelling(id, originals)?);
        if pattern.occurrence_at(&subject, 0).is_none() {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.end == id => run.end = next_id,
            _ => runs.push(id..next_id),
        }
    }
    Ok(runs)
}
