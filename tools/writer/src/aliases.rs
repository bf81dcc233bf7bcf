//! Brings the aliases of one row and language into the form in which a pack stores them.

use std::collections::HashSet;

use lorepack_format::names::split_aliases;

/// Joins the entries of all the `lists` with `;`, in order. Each entry is trimmed, and empty ones
/// and repeats are left out. So `[" Rat ;; Big Rat", "Rat"]` gives `Rat;Big Rat`.
pub(crate) fn join_aliases(lists: &[String]) -> String {
    let mut seen = HashSet::new();
    let mut entries = Vec::new();
    for list in lists {
        for entry in split_aliases(list) {
            if seen.insert(entry) {
                entries.push(entry);
            }
        }
    }
    entries.join(";")
}
