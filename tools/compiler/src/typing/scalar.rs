//! From a located value to a number, bool, string or enum value.

use lorepack_suggest::suggest;
use lorepack_writer::{IntType, Type, Value};

use crate::manifest::Manifest;
use crate::node::{Figure, Node, Raw, Shown};
use crate::scalar::{EnumSpec, Mark, Number, Refusal, Units, parse_bool};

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
            _ => return None,
        })
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int(_) | Self::F32 | Self::F64)
    }

    /// What to say after "expected".
    pub fn expectation(self, found: &str) -> String {
        match self {
            Self::Bool => "true or false".to_owned(),
            Self::Int(int) => format!(
                "an integer from {} to {}",
                int.range().start(),
                int.range().end()
            ),
            Self::F32 => "a finite number that fits an f32".to_owned(),
            Self::F64 => "a finite number".to_owned(),
            Self::String => "a string".to_owned(),
            Self::Enum(EnumSpec { def, .. }) => {
                format!(
                    "a value of {}; {}",
                    def.name,
                    suggest(found, def.values.iter().map(|it| it.name.as_str()))
                )
            }
        }
    }

    /// Reads `node`, or says what was expected. An enum's value is given as its number.
    pub fn read(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Value, Mark), String> {
        let text = node.text().ok_or_else(|| self.expectation(""))?;
        self.check_digits(node)?;
        let value = match self {
            Self::Int(_) | Self::F32 | Self::F64 => return self.read_number(node, decimal, units),
            Self::Bool => node
                .unformatted_text()
                .and_then(parse_bool)
                .map(Value::Bool),
            Self::String => {
                check_format(node)?;
                Some(text.into())
            }
            Self::Enum(spec) => spec
                .number(text)
                .or_else(|| spec.number(node.unformatted_text()?))
                .map(Value::from),
        };
        value
            .map(|value| (value, Mark::None))
            .ok_or_else(|| self.expectation(text.trim()))
    }

    /// A spreadsheet keeps 15 digits of what is typed, and makes the rest zeros. Only a round float, such as 1e18, is
    /// safe.
    fn check_digits(self, node: &Node) -> Result<(), String> {
        let Raw::Figure(figure) = &node.raw else {
            return Ok(());
        };
        let is_round_float = matches!(self, Self::F32 | Self::F64)
            && figure.digits.trim_matches(['-', '0']).len() <= 6;
        if figure.stored.abs() < 1e15 || is_round_float {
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
        let text = node
            .text()
            .filter(|_| !matches!(node.raw, Raw::Date(_)))
            .ok_or_else(|| self.expectation(""))?;
        self.check_digits(node)?;
        if units.is_some() {
            check_format(node)?;
        }
        let read = match (
            Number::from_node(node, decimal),
            units,
            shown_quantity(node),
        ) {
            (_, Some(units), Some(quantity)) => {
                units.read(quantity, Some('.')).map(|number| (number, true))
            }
            (Err(Refusal::NotANumber), Some(units), _) => {
                units.read(text, decimal).map(|number| (number, true))
            }
            (bare, ..) => bare.map(|number| (number, false)),
        };
        read.map_err(|refusal| {
            let ends_in_unit = text.starts_with(|it: char| it.is_ascii_digit())
                && text.ends_with(|it: char| it == '%' || it.is_alphabetic());
            let units = match units {
                Some(units) => Some(format!(", bare or in {}", units.names())),
                None if ends_in_unit && self.is_number() => {
                    Some(", or a unit that the field's `units` names".to_owned())
                }
                None => None,
            };
            let mark = decimal
                .filter(|_| !node.is_number())
                .map(|it| format!(", with `{it}` as the source's `decimal`"));
            match refusal {
                Refusal::NotANumber => {
                    self.expectation(text) + &units.unwrap_or_default() + &mark.unwrap_or_default()
                }
                Refusal::Ambiguous => AMBIGUOUS.to_owned(),
            }
        })
    }

    fn read_number(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Value, Mark), String> {
        let (number, has_units) = self.number(node, decimal, units)?;
        let float = || match &node.raw {
            Raw::Figure(figure) if !has_units => Some(figure.stored),
            _ => number.to_float(),
        };
        let value = match self {
            Self::Int(_) if number.mark == Mark::DoubtfulPoint && !has_units => {
                return Err(AMBIGUOUS.to_owned());
            }
            Self::Int(_) if !node.is_number() && number.is_rounded_by_spreadsheet() => {
                return Err(
                    "all the digits, which a spreadsheet has rounded away; format the column as text".to_owned()
                );
            }
            Self::Int(_) => number.to_integer().map(Value::Int),
            _ => float().map(Value::Float),
        };
        let value = value.and_then(|value| self.fitted(value));
        value.map(|value| (value, number.mark)).ok_or_else(|| {
            self.expectation("")
                + if has_units {
                    " once its units are converted"
                } else {
                    ""
                }
        })
    }

    /// A number as this type holds it, if it can.
    pub fn fitted(self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::Int(int), Value::Int(number)) => {
                int.range().contains(&number).then_some(Value::Int(number))
            }
            (Self::F32, Value::Float(number)) => (number as f32)
                .is_finite()
                .then(|| Value::from(number as f32)),
            (_, Value::Float(number)) => number.is_finite().then_some(Value::Float(number)),
            (_, other) => Some(other),
        }
    }
}

/// The number and the unit that a workbook's cell shows, if it shows a unit.
fn shown_quantity(node: &Node) -> Option<&str> {
    let Raw::Figure(figure) = &node.raw else {
        return None;
    };
    let Figure {
        shown: Shown::Text { quantity, .. },
        ..
    } = &**figure
    else {
        return None;
    };
    quantity.as_deref()
}

/// Says what was expected, unless the text of `node` is all that was typed, as its cell shows it.
pub(super) fn check_shown_text(node: &Node) -> Result<(), String> {
    ScalarType::String.check_digits(node)?;
    check_format(node)
}

fn check_format(node: &Node) -> Result<(), String> {
    if matches!(&node.raw, Raw::Figure(figure) if matches!(figure.shown, Shown::Unknown)) {
        return Err(
            "a number format that can be read; format the cell as text, and type what it shows"
                .to_owned(),
        );
    }
    Ok(())
}

pub(super) const AMBIGUOUS: &str = "a number with one reading, but its mark could be decimal or group thousands; set the source's `decimal`";
