//! Identifiers, from names that can hold any character.

use std::collections::HashSet;

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

/// The identifiers that are taken in one scope.
pub(crate) struct Scope(HashSet<String>);

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        let mut scope = Self(HashSet::new());
        scope.reserve(reserved);
        scope
    }

    pub fn reserve(&mut self, names: &[&str]) {
        self.0.extend(names.iter().map(|name| name.to_string()));
    }

    /// A distinct identifier for each of `names`, in the case that `recase` gives. Where two would be the same, one that
    /// is already spelt so keeps it, and the others get a number.
    pub fn claim<'n>(&mut self, names: impl IntoIterator<Item = &'n str>, recase: fn(&str) -> String) -> Vec<String> {
        let wishes = names.into_iter().map(|name| (name, identifier(name, recase))).enumerate();
        let mut wishes: Vec<_> = wishes.collect();
        wishes.sort_by_key(|(_, (name, wish))| name != wish);
        let mut granted = vec![String::new(); wishes.len()];
        wishes.retain(|(position, (_, wish))| {
            let is_free = self.0.insert(wish.clone());
            granted[*position].push_str(if is_free { wish } else { "" });
            !is_free
        });
        for (position, (_, wish)) in wishes {
            let mut numbered = (2..).map(|number| format!("{wish}_{number}"));
            granted[position] = numbered.find(|name| self.0.insert(name.clone())).expect("numbers do not run out");
        }
        granted
    }
}

/// Compilers compare identifiers in their composed form.
fn identifier(name: &str, recase: fn(&str) -> String) -> String {
    let recased = recase(&name.nfkc().collect::<String>());
    let name: String = recased.chars().filter(|&character| is_xid_continue(character)).nfc().collect();
    match name.chars().next() {
        Some(first) if is_xid_start(first) => name,
        Some(_) => format!("_{name}"),
        None => recase("unnamed"),
    }
}
