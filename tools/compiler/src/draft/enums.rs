//! Finds enums: strings of which many rows have the same few.

use foldhash::HashSet;

use super::model::{Field, Table};
use super::vocabulary::{is_about_text, is_category_name};
use crate::source::FILE_NAME;

const MAX_VALUES: usize = 24;
const MAX_VALUE_LEN: usize = 32;
/// How often the average value must occur. Half as often will do for a field such as `rarity`.
const MIN_USES: usize = 4;

pub(super) fn find(tables: &mut [Table]) {
    for table in tables.iter_mut().filter(|table| !table.is_declared()) {
        table.visit_outside_key(&mut |field| {
            if is_enum(field) {
                field.enum_values = field.strings().map(str::to_owned).collect();
                field.enum_values.sort_unstable();
                field.guess = Some("many rows have the same few values".to_owned());
            }
        });
    }
}

fn is_enum(field: &Field) -> bool {
    let count = field.values.len();
    let min_uses = if is_category_name(&field.name) {
        MIN_USES / 2
    } else {
        MIN_USES
    };
    let has_few_values = (2..=MAX_VALUES).contains(&count) && field.value_count >= min_uses * count;
    if !has_few_values || !field.holds_strings() || field.has_empty_string() {
        return false;
    }
    // An enum takes its names in any case, so those must still tell its values apart.
    let in_lower_case: HashSet<String> = field.strings().map(str::to_lowercase).collect();
    in_lower_case.len() == count
        && field.strings().all(is_name)
        && !is_about_text(&field.name)
        && field.path() != FILE_NAME
}

fn is_name(value: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
    value.starts_with(char::is_alphabetic)
        && value.len() <= MAX_VALUE_LEN
        && value.trim_end() == value
        && value.chars().all(is_part)
}
