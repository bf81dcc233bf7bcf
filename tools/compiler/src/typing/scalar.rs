//! From a located value to a number, bool, string or enum value.

use foldhash::{HashMap, HashSet};
use lorepack_format::spelling::suggest;
use lorepack_writer::{Enum, IntType, Type, Value};

use super::number::{Mark, Number, Refusal};
use super::units::Units;
use crate::manifest::Manifest;
use crate::node::{Node, Raw};

/// A type that one scalar gives.
#[derive(Clone, Copy)]
pub(crate) enum ScalarType<'m> {
    Bool,
    Int(IntType),
    F32,
    F64,
    String,
    Enum(&'m EnumSpec),
}

/// How sources can write an enum's values.
pub(crate) struct EnumSpec {
    def: Enum,
    by_name: HashMap<String, i64>,
    /// `None` where two names differ only by case.
    by_lower_case_name: HashMap<String, Option<i64>>,
    /// Empty if the enum gives no numbers.
    numbers: HashSet<i64>,
}

impl EnumSpec {
    pub fn new(def: &Enum, is_numbered: bool) -> Self {
        let mut by_lower_case_name = HashMap::default();
        for variant in &def.variants {
            let entry = by_lower_case_name.entry(variant.name.to_lowercase());
            entry.and_modify(|number| *number = None).or_insert(Some(variant.number));
        }
        Self {
            by_lower_case_name,
            def: def.clone(),
            by_name: def.variants.iter().map(|variant| (variant.name.clone(), variant.number)).collect(),
            numbers: def.variants.iter().map(|variant| variant.number).filter(|_| is_numbered).collect(),
        }
    }

    fn number(&self, text: &str) -> Option<i64> {
        let numbered = || Number::from_cell(text, None).ok()?.to_integer()?.try_into().ok();
        let named = self.by_name.get(text).or_else(|| self.by_name.get(text.trim()));
        let recased = || *self.by_lower_case_name.get(&text.trim().to_lowercase())?;
        named.copied().or_else(recased).or_else(|| numbered().filter(|number| self.numbers.contains(number)))
    }
}

impl<'m> ScalarType<'m> {
    /// How values of `ty` are written: a ref as its target's key, and a text as a string. `None` for containers.
    pub fn of(ty: &Type, manifest: &'m Manifest) -> Option<Self> {
        Some(match ty {
            Type::Bool => Self::Bool,
            Type::Int(int) => Self::Int(*int),
            Type::F32 => Self::F32,
            Type::F64 => Self::F64,
            Type::String | Type::Text => Self::String,
            Type::Ref(table) => Self::of(manifest.schema.ref_key_type(table)?, manifest)?,
            Type::Named(name) => Self::Enum(manifest.enums.get(name)?),
            Type::List(_) | Type::Map(..) | Type::Json | Type::Optional(_) => return None,
        })
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int(_) | Self::F32 | Self::F64)
    }

    /// What to say after "expected".
    pub fn expectation(self, found: &str) -> String {
        match self {
            Self::Bool => "true or false".to_owned(),
            Self::Int(int) => format!("an integer from {} to {}", int.range().start(), int.range().end()),
            Self::F32 => "a finite number that fits an f32".to_owned(),
            Self::F64 => "a finite number".to_owned(),
            Self::String => "a string".to_owned(),
            Self::Enum(EnumSpec { def, .. }) => {
                format!("a value of {}; {}", def.name, suggest(found, def.variants.iter().map(|it| it.name.as_str())))
            }
        }
    }

    /// Reads `node`, or says what was expected. An enum's value is given as its number.
    pub fn read(self, node: &Node, decimal: Option<char>, units: Option<&Units>) -> Result<(Value, Mark), String> {
        let text = node.text().ok_or_else(|| self.expectation(""))?;
        self.check_digits(node)?;
        let value = match self {
            Self::Int(_) | Self::F32 | Self::F64 => return self.read_number(node, decimal, units),
            Self::Bool => parse_bool(text).map(Value::Bool),
            Self::String => Some(text.into()),
            Self::Enum(spec) => spec.number(text).map(Value::from),
        };
        value.map(|value| (value, Mark::None)).ok_or_else(|| self.expectation(text.trim()))
    }

    /// A spreadsheet keeps 15 digits of what is typed, and makes the rest zeros. Only a round float, such as 1e18, is
    /// safe.
    fn check_digits(self, node: &Node) -> Result<(), String> {
        let Raw::Figure(shown, stored) = &node.raw else { return Ok(()) };
        let is_round_float = matches!(self, Self::F32 | Self::F64) && shown.trim_matches(['-', '0']).len() <= 6;
        if stored.abs() < 1e15 || is_round_float {
            return Ok(());
        }
        Err("15 digits at most, as a spreadsheet loses the rest; format the cell as text, and type it again".to_owned())
    }

    /// The number that `node` spells, and whether it has units.
    pub(super) fn number(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Number, bool), String> {
        let text = node.text().filter(|_| !matches!(node.raw, Raw::Date(_))).ok_or_else(|| self.expectation(""))?;
        self.check_digits(node)?;
        let read = match (Number::from_node(node, decimal), units) {
            (Err(Refusal::NotANumber), Some(units)) => units.read(text, decimal).map(|number| (number, true)),
            (bare, _) => bare.map(|number| (number, false)),
        };
        read.map_err(|refusal| {
            let units = units.map(|units| format!(", bare or in {}", units.names()));
            let mark =
                decimal.filter(|_| !node.is_number()).map(|it| format!(", with `{it}` as the source's `decimal`"));
            match refusal {
                Refusal::NotANumber => self.expectation(text) + &units.unwrap_or_default() + &mark.unwrap_or_default(),
                Refusal::Ambiguous => AMBIGUOUS.to_owned(),
            }
        })
    }

    fn read_number(self, node: &Node, decimal: Option<char>, units: Option<&Units>) -> Result<(Value, Mark), String> {
        let (number, has_units) = self.number(node, decimal, units)?;
        let float = || if let Raw::Figure(_, stored) = node.raw { Some(stored) } else { number.to_float() };
        let value = match self {
            Self::Int(_) if number.mark == Mark::DoubtfulPoint && !has_units => return Err(AMBIGUOUS.to_owned()),
            Self::Int(_) if !node.is_number() && number.is_rounded_by_spreadsheet() => {
                return Err(
                    "all the digits, which a spreadsheet has rounded away; format the column as text".to_owned()
                );
            }
            Self::Int(_) => number.to_integer().map(Value::Int),
            _ => float().map(Value::Float),
        };
        let value = value.and_then(|value| self.fitted(value));
        value
            .map(|value| (value, number.mark))
            .ok_or_else(|| self.expectation("") + if has_units { " once its units are converted" } else { "" })
    }

    /// A number as this type holds it, if it can.
    pub fn fitted(self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::Int(int), Value::Int(number)) => int.range().contains(&number).then_some(Value::Int(number)),
            (Self::F32, Value::Float(number)) => (number as f32).is_finite().then(|| Value::from(number as f32)),
            (_, Value::Float(number)) => number.is_finite().then_some(Value::Float(number)),
            (_, other) => Some(other),
        }
    }
}

pub(super) const AMBIGUOUS: &str =
    "a number with one reading, but its mark could be decimal or group thousands; set the source's `decimal`";

/// Besides English, what spreadsheets save in French, German, Spanish, Italian and Portuguese.
pub(super) fn parse_bool(text: &str) -> Option<bool> {
    match text.trim().trim_start_matches('\'').to_ascii_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" | "y" | "vrai" | "wahr" | "verdadero" | "vero" | "verdadeiro" => Some(true),
        "false" | "0" | "0.0" | "no" | "n" | "faux" | "falsch" | "falso" => Some(false),
        _ => None,
    }
}

/// Whether a source's value is the one that a setting names. Its type is the setting's: `-1` is also `-1.0`, and
/// `true` is also `TRUE`, but `"1"` is not `01`.
pub(crate) fn same_scalar(setting: &Node, value: &Node, decimal: Option<char>) -> bool {
    let (Some(wanted), Some(found)) = (setting.text(), value.spelling()) else { return false };
    match setting.raw {
        Raw::Bool(_) => parse_bool(found) == setting.as_bool(),
        Raw::Number(_) => match (Number::from_literal(wanted), Number::from_node(value, decimal)) {
            (Ok(wanted), Ok(found)) => {
                wanted.to_integer() == found.to_integer() && wanted.to_float() == found.to_float()
            }
            // NaN or an infinity, in any of their spellings.
            _ => match (wanted.parse::<f64>(), found.parse::<f64>()) {
                (Ok(wanted), Ok(found)) => wanted == found || (wanted.is_nan() && found.is_nan()),
                _ => false,
            },
        },
        _ => wanted.trim() == found,
    }
}
