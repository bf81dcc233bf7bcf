//! An enum's values, as sources write them.

use foldhash::{HashMap, HashSet};
use lorepack_writer::Enum;

use super::Number;

/// How sources can write an enum's values.
pub(crate) struct EnumSpec {
    pub def: Enum,
    by_name: HashMap<String, i64>,
    /// `None` where two names differ only by case.
    by_lower_case_name: HashMap<String, Option<i64>>,
    /// Empty if the enum gives no numbers.
    numbers: HashSet<i64>,
}

impl EnumSpec {
    pub fn new(def: &Enum, is_numbered: bool) -> Self {
        let mut by_lower_case_name = HashMap::default();
        for value in &def.values {
            let entry = by_lower_case_name.entry(value.name.to_lowercase());
            entry
                .and_modify(|number| *number = None)
                .or_insert(Some(value.number));
        }
        Self {
            by_lower_case_name,
            def: def.clone(),
            by_name: def
                .values
                .iter()
                .map(|it| (it.name.clone(), it.number))
                .collect(),
            numbers: def
                .values
                .iter()
                .map(|it| it.number)
                .filter(|_| is_numbered)
                .collect(),
        }
    }

    pub fn name(&self, number: i128) -> Option<&str> {
        let mut values = self.def.values.iter();
        let value = values.find(|value| i128::from(value.number) == number)?;
        Some(&value.name)
    }

    pub fn number(&self, text: &str) -> Option<i64> {
        let numbered = || {
            Number::from_cell(text, None)
                .ok()?
                .to_integer()?
                .try_into()
                .ok()
        };
        let named = self
            .by_name
            .get(text)
            .or_else(|| self.by_name.get(text.trim()));
        let recased = || *self.by_lower_case_name.get(&text.trim().to_lowercase())?;
        named
            .copied()
            .or_else(recased)
            .or_else(|| numbered().filter(|number| self.numbers.contains(number)))
    }
}
