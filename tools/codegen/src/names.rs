//! Identifiers, from names that can hold any character.

use std::collections::{HashMap, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use crate::Model;

/// The identifiers of one scope.
pub(crate) struct Scope {
    /// What the language or the generated code uses for itself.
    reserved: HashSet<String>,
    taken: HashSet<String>,
}

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        let mut scope = Self {
            reserved: HashSet::new(),
            taken: HashSet::new(),
        };
        scope.reserve(reserved);
        scope
    }

    pub fn reserve(&mut self, names: &[&str]) {
        self.reserved
            .extend(names.iter().map(|name| name.to_string()));
    }

    /// A distinct identifier for each of `names`, in the case that `recase` gives.
    ///
    /// Where several would be the same, none keeps it, and each gets a suffix that depends on its name alone. So when a
    /// schema grows, an identifier can stop compiling, but never comes to mean something else.
    pub fn claim<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
        recase: fn(&str) -> String,
    ) -> Vec<String> {
        let wish = |name| {
            let mut wish = identifier(name, recase);
            while self.reserved.contains(&wish) {
                wish.push('_');
            }
            (name, wish)
        };
        let (wishes, mut rivals): (Vec<_>, HashMap<_, usize>) =
            (names.into_iter().map(wish).collect(), HashMap::new());
        wishes
            .iter()
            .for_each(|(_, wish)| *rivals.entry(wish).or_default() += 1);
        let grant = |(name, wish): &(&str, String)| {
            let suffixed = (0..).map(|seed| {
                format!(
                    "{wish}_{:04x}",
                    crc32c::crc32c_append(seed, name.as_bytes()) as u16
                )
            });
            let mut choices = (rivals[wish] == 1)
                .then(|| wish.clone())
                .into_iter()
                .chain(suffixed);
            choices
                .find(|choice| self.taken.insert(choice.clone()))
                .expect("a scope has fewer names than suffixes")
        };
        wishes.iter().map(grant).collect()
    }
}

/// The identifiers of a model's types.
pub(crate) struct TypeNames<'m> {
    tables: HashMap<&'m str, String>,
    /// Structs, enums and unions.
    others: HashMap<&'m str, String>,
}

impl<'m> TypeNames<'m> {
    pub fn new(model: &'m Model, reserved: &[&str], recase: fn(&str) -> String) -> Self {
        let others = model
            .structs
            .keys()
            .chain(model.unions.keys())
            .chain(model.enums.keys());
        let mut scope = Scope::new(reserved);
        let mut claim = |names: Vec<&'m String>| {
            let names = names.into_iter().map(String::as_str);
            names.clone().zip(scope.claim(names, recase)).collect()
        };
        Self {
            tables: claim(model.tables.keys().collect()),
            others: claim(others.collect()),
        }
    }

    pub fn table(&self, name: &str) -> &str {
        &self.tables[name]
    }

    pub fn named(&self, name: &str) -> &str {
        &self.others[name]
    }
}

/// Compilers compare identifiers in their composed form.
fn identifier(name: &str, recase: fn(&str) -> String) -> String {
    let plain = name
        .nfkc()
        .collect::<String>()
        .replace('+', " plus ")
        .replace('%', " percent ");
    let plain = plain
        .strip_suffix('-')
        .map_or(plain.clone(), |before| format!("{before} minus"));
    let spelt: String = recase(&plain)
        .chars()
        .filter(|&character| is_xid_continue(character))
        .nfc()
        .collect();
    match spelt.chars().next() {
        Some(first) if first == '_' || is_xid_start(first) => spelt,
        Some(_) => format!("_{spelt}"),
        None => recase(&format!(
            "u{}",
            String::from_iter(name.chars().map(|it| format!("{:x}", u32::from(it))))
        )),
    }
}

#[cfg(test)]
mod tests {
    use heck::ToSnakeCase;

    use super::*;

    #[test]
    fn an_added_name_never_takes_over_an_identifier() {
        let claim =
            |names: &[&str]| Scope::new(&["self"]).claim(names.iter().copied(), str::to_snake_case);
        assert_eq!(
            claim(&["A+", "A-", "A", "hp%", "♠", "self", ""]),
            [
                "a_plus",
                "a_minus",
                "a",
                "hp_percent",
                "u2660",
                "self_",
                "u"
            ]
        );
        let (before, after, later) = (
            claim(&["maxHp"]),
            claim(&["max_hp", "maxHp"]),
            claim(&["MaxHp", "maxHp", "max_hp"]),
        );
        assert!(before == ["max_hp"] && !after.contains(&before[0]));
        assert_eq!([&later[2], &later[1]], [&after[0], &after[1]]);
    }
}
