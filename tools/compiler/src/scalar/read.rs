//! Reads a source value as a number, a bool, a string or an enum's value.

use lorepack_suggest::suggest;
use lorepack_writer::IntType;

use super::{EnumSpec, Float, Mark, Number, Refusal, Scalar, Units, parse_bool};
use crate::node::{Node, Raw, Shown};

pub(crate) const AMBIGUOUS: &str = "a number with one reading, but its mark could be decimal or \
    group thousands; set the source's `decimal`";

/// A type that one scalar gives.
///
/// The error of each method that reads is what a message says after "expected".
#[derive(Clone, Copy)]
pub(crate) enum ScalarType<'m> {
    Bool,
    Int(IntType),
    F32,
    F64,
    String,
    Enum(&'m EnumSpec),
}

impl ScalarType<'_> {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int(_) | Self::F32 | Self::F64)
    }

    /// What to say after "expected", when a source has `found`.
    pub fn expectation(self, found: &str) -> String {
        match self {
            Self::Bool => "true or false".to_owned(),
            Self::Int(int) => {
                let range = int.range();
                format!("an integer from {} to {}", range.start(), range.end())
            }
            Self::F32 => "a finite number that fits an f32".to_owned(),
            Self::F64 => "a finite number".to_owned(),
            Self::String => "a string".to_owned(),
            Self::Enum(EnumSpec { def, .. }) => {
                let names = def.values.iter().map(|value| value.name.as_str());
                format!("a value of {}; {}", def.name, suggest(found, names))
            }
        }
    }

    /// Whether a number is within the type's range.
    pub fn holds(self, value: &Scalar<'_>) -> bool {
        match (self, value) {
            (Self::Int(int), Scalar::Int(number)) => int.range().contains(number),
            (_, Scalar::Float(number)) => number.stored().is_finite(),
            _ => true,
        }
    }

    /// Reads `node`, and says what decimal mark it has.
    pub fn read<'n>(
        self,
        node: &'n Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Scalar<'n>, Mark), String> {
        let text = node.text().ok_or_else(|| self.expectation(""))?;
        self.check_digits(node)?;
        let unformatted = node.unformatted_text().unwrap_or(text);
        let value = match self {
            Self::Int(_) | Self::F32 | Self::F64 => return self.read_number(node, decimal, units),
            Self::Bool => parse_bool(unformatted).map(Scalar::Bool),
            Self::String => {
                check_format(node)?;
                Some(Scalar::String(text.into()))
            }
            Self::Enum(spec) => {
                let number = spec.number(text).or_else(|| spec.number(unformatted));
                number.map(|number| Scalar::Int(number.into()))
            }
        };
        match value {
            Some(value) => Ok((value, Mark::None)),
            None => Err(self.expectation(text.trim())),
        }
    }

    /// The number that `node` spells, and whether it has units.
    pub fn number(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Number, bool), String> {
        let text = match node.text() {
            Some(text) if !matches!(node.raw, Raw::Date(_)) => text,
            _ => return Err(self.expectation("")),
        };
        self.check_digits(node)?;
        let mut read = Number::from_node(node, decimal);
        let mut has_units = false;
        if let Some(units) = units {
            check_format(node)?;
            if let Some(quantity) = shown_quantity(node) {
                read = units.read(quantity, Some('.'));
                has_units = true;
            } else if matches!(read, Err(Refusal::NotANumber)) {
                read = units.read(text, decimal);
                has_units = true;
            }
        }
        match read {
            Ok(number) => Ok((number, has_units)),
            Err(Refusal::Ambiguous) => Err(AMBIGUOUS.to_owned()),
            Err(Refusal::NotANumber) => Err(self.number_expectation(node, decimal, units)),
        }
    }

    /// What was expected of a `node` that is no number, with the settings that bear on that.
    fn number_expectation(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> String {
        let text = node.cell_text();
        let mut expected = self.expectation(text);
        let ends_in_unit = text.starts_with(|first: char| first.is_ascii_digit())
            && text.ends_with(|last: char| last == '%' || last.is_alphabetic());
        if let Some(units) = units {
            expected += &format!(", bare or in {}", units.names());
        } else if ends_in_unit && self.is_number() {
            expected += ", or a unit that the field's `units` names";
        }
        if let Some(decimal) = decimal
            && !node.is_number()
        {
            expected += &format!(", with `{decimal}` as the source's `decimal`");
        }
        expected
    }

    fn read_number(
        self,
        node: &Node,
        decimal: Option<char>,
        units: Option<&Units>,
    ) -> Result<(Scalar<'static>, Mark), String> {
        let (number, has_units) = self.number(node, decimal, units)?;
        let value = if let Self::Int(_) = self {
            if number.mark == Mark::DoubtfulPoint && !has_units {
                return Err(AMBIGUOUS.to_owned());
            }
            if !node.is_number() && number.is_rounded_by_spreadsheet() {
                let expected = "all the digits, which a spreadsheet has rounded away; format the \
                                column as text";
                return Err(expected.to_owned());
            }
            number.to_integer().map(Scalar::Int)
        } else {
            let nearest = match &node.raw {
                Raw::SheetNumber(sheet_number) if !has_units => Some(sheet_number.stored),
                _ => number.to_float(),
            };
            let is_f32 = matches!(self, Self::F32);
            nearest.map(|nearest| Scalar::Float(Float::new(nearest, is_f32)))
        };
        match value {
            Some(value) if self.holds(&value) => Ok((value, number.mark)),
            _ if has_units => Err(self.expectation("") + " once its units are converted"),
            _ => Err(self.expectation("")),
        }
    }

    /// A spreadsheet keeps 15 digits of what is typed, and makes the rest zeros. Only a round
    /// float, such as 1e18, is safe.
    fn check_digits(self, node: &Node) -> Result<(), String> {
        let Raw::SheetNumber(sheet_number) = &node.raw else {
            return Ok(());
        };
        let is_round = sheet_number.digits.trim_matches(['-', '0']).len() <= 6;
        if sheet_number.stored.abs() < 1e15 || (is_round && matches!(self, Self::F32 | Self::F64)) {
            return Ok(());
        }
        let expected = "15 digits at most, as a spreadsheet loses the rest; format the cell as \
                        text, and type it again";
        Err(expected.to_owned())
    }
}

/// Reads `node` as a string field would, for a text or a part of its id.
pub(crate) fn read_string(node: &Node) -> Result<&str, String> {
    ScalarType::String.read(node, None, None)?;
    Ok(node.cell_text())
}

/// Says what was expected, unless the text of `node` is all that was typed, as its cell shows it.
pub(crate) fn check_shown_text(node: &Node) -> Result<(), String> {
    ScalarType::String.check_digits(node)?;
    check_format(node)
}

fn check_format(node: &Node) -> Result<(), String> {
    if let Raw::SheetNumber(sheet_number) = &node.raw
        && matches!(sheet_number.shown, Shown::Unknown)
    {
        let expected =
            "a number format that can be read; format the cell as text, and type what it shows";
        return Err(expected.to_owned());
    }
    Ok(())
}

/// The number and the unit that a workbook's cell shows, if it shows a unit.
fn shown_quantity(node: &Node) -> Option<&str> {
    if let Raw::SheetNumber(sheet_number) = &node.raw
        && let Shown::Text { quantity, .. } = &sheet_number.shown
    {
        return quantity.as_deref();
    }
    None
}
