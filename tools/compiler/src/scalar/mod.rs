//! Numbers, bools and enums as people write them, and the settings that bear on them.
//! Manifests, sources and the passes all build on this.

mod checks;
mod decimal;
mod enums;
mod number;
mod read;
mod units;
mod value;

pub(crate) use checks::Checks;
pub(crate) use decimal::Decimal;
pub(crate) use enums::EnumSpec;
pub(crate) use number::{Mark, Number, Refusal, is_number_literal};
pub(crate) use read::{AMBIGUOUS, ScalarType, check_shown_text, read_string};
pub(crate) use units::Units;
pub(crate) use value::{Arithmetic, Float, KeyValue, Scalar};

use crate::node::{Node, Raw};

/// Reads a bool. Besides the English words, it takes those that spreadsheets save in French,
/// German, Spanish, Italian and Portuguese.
pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    let word = text.trim().trim_start_matches('\'').to_ascii_lowercase();
    match word.as_str() {
        "true" | "1" | "1.0" | "yes" | "y" | "vrai" | "wahr" | "verdadero" | "vero"
        | "verdadeiro" => Some(true),
        "false" | "0" | "0.0" | "no" | "n" | "faux" | "falsch" | "falso" => Some(false),
        _ => None,
    }
}

/// Whether a source's value is the one that a setting names. Its type is the setting's: `-1` is
/// also `-1.0`, and `true` is also `TRUE`, but `"1"` is not `01`.
pub(crate) fn same_scalar(setting: &Node, value: &Node, decimal: Option<char>) -> bool {
    let (Some(wanted), Some(found)) = (setting.text(), value.spelling()) else {
        return false;
    };
    match setting.raw {
        Raw::Bool(_) => parse_bool(found) == setting.as_bool(),
        Raw::Number(_) => match (
            Number::from_literal(wanted),
            Number::from_node(value, decimal),
        ) {
            (Ok(wanted), Ok(found)) => {
                wanted.to_integer() == found.to_integer() && wanted.to_float() == found.to_float()
            }
            // NaN or an infinity, in any of their spellings.
            _ => match (wanted.parse::<f64>(), found.parse::<f64>()) {
                (Ok(wanted), Ok(found)) => wanted == found || (wanted.is_nan() && found.is_nan()),
                _ => false,
            },
        },
        _ => wanted.trim() == found || (value.is_number() && value.text() == Some(wanted.trim())),
    }
}
