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
        let mut spec = Self {
            def: def.clone(),
            by_name: HashMap::default(),
            by_lower_case_name: HashMap::default(),
            numbers: HashSet::default(),
        };
        for value in &def.values {
            spec.by_name.insert(value.name.clone(), value.number);
            spec.by_lower_case_name
                .entry(value.name.to_lowercase())
                .and_modify(|number| *number = None)
                .or_insert(Some(value.number));
            if is_numbered {
                spec.numbers.insert(value.number);
            }
        }
        spec
    }

    pub fn name(&self, number: i128) -> Option<&str> {
        let mut values = self.def.values.iter();
        let value = values.find(|value| i128::from(value.number) == number)?;
        Some(&value.name)
    }

    /// The number of the value that `text` names: exactly, in another case, or by that number.
    pub fn number(&self, text: &str) -> Option<i64> {
        for name in [text, text.trim()] {
            if let Some(&number) = self.by_name.get(name) {
                return Some(number);
            }
        }
        if let Some(&Some(number)) = self.by_lower_case_name.get(&text.trim().to_lowercase()) {
            return Some(number);
        }
        let number = Number::from_cell(text, None).ok()?.to_integer()?;
        self.numbers.get(&i64::try_from(number).ok()?).copied()
    }
}
