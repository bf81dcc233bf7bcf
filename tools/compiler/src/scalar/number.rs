//! Numbers as files and people write them.

use super::decimal::Decimal;
use crate::node::Node;

/// A number as it was written, exactly: an optional sign, digits, a point and an exponent, and
/// nothing else.
pub(crate) struct Number {
    plain: String,
    /// What its spelling says of its file's habits.
    pub mark: Mark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    /// It can only be read with a decimal point, as `0.5`.
    DecimalPoint,
    /// It can only be read with a decimal comma, as `0,5`.
    DecimalComma,
    /// Its point was taken as decimal, but could group thousands, as in `1.250`.
    DoubtfulPoint,
}

pub(crate) enum Refusal {
    NotANumber,
    /// Its mark could be decimal or group thousands.
    Ambiguous,
}

/// What can stand between groups of three digits, besides the mark that is not decimal.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

impl Number {
    /// Reads a scalar by its format's syntax if it is a number there, and else as a person wrote
    /// it.
    pub fn from_node(node: &Node, decimal: Option<char>) -> Result<Self, Refusal> {
        let text = node.unformatted_text().unwrap_or_default();
        if node.is_number() {
            Self::from_literal(text)
        } else {
            Self::from_cell(text, decimal)
        }
    }

    /// Reads a number of a document, which has a syntax of its own.
    pub fn from_literal(text: &str) -> Result<Self, Refusal> {
        for (prefix, radix) in [("0x", 16), ("0o", 8)] {
            if let Some(digits) = text.strip_prefix(prefix)
                && let Ok(number) = u128::from_str_radix(digits, radix)
            {
                return Self::from_plain(&number.to_string());
            }
        }
        Self::from_plain(text)
    }

    pub fn from_decimal(decimal: Decimal, mark: Mark) -> Self {
        Self {
            plain: decimal.to_string(),
            mark,
        }
    }

    fn from_plain(text: &str) -> Result<Self, Refusal> {
        let is_plain = text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        if !is_plain || text.parse::<f64>().is_err() {
            return Err(Refusal::NotANumber);
        }
        Ok(Self {
            plain: text.to_owned(),
            mark: Mark::None,
        })
    }

    /// Reads a number that a person or a spreadsheet wrote. `decimal` is the mark that its source
    /// declares.
    pub fn from_cell(text: &str, decimal: Option<char>) -> Result<Self, Refusal> {
        // Most cells are bare digits.
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Self {
                plain: text.to_owned(),
                mark: Mark::None,
            });
        }
        // A leading apostrophe is how spreadsheets keep digits as text.
        let text: String = text
            .trim()
            .trim_start_matches('\'')
            .chars()
            .map(to_ascii)
            .collect();
        let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['-', '+'])));
        let (point, mark) = match decimal {
            Some(point) => (point, Mark::None),
            None => infer_point(unsigned)?,
        };
        let (whole, fraction) = unsigned
            .split_once(point)
            .map_or((unsigned, None), |(a, b)| (a, Some(b)));
        let is_grouping =
            |character: char| matches!(character, '.' | ',') || GROUPING.contains(&character);
        if whole.contains(is_grouping) && !is_grouped(whole, is_grouping) {
            return Err(Refusal::NotANumber);
        }
        let (point, fraction) = fraction.map_or(("", ""), |fraction| (".", fraction));
        let plain = [sign, &whole.replace(is_grouping, ""), point, fraction].concat();
        Self::from_plain(&plain).map(|number| Self { mark, ..number })
    }

    pub fn to_float(&self) -> Option<f64> {
        self.plain
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    }

    /// Its exact value, if that is whole and not absurdly large.
    pub fn to_integer(&self) -> Option<i128> {
        if let Ok(integer) = self.plain.parse() {
            return Some(integer);
        }
        let (whole, is_exact) = self.to_decimal()?.split()?;
        if is_exact { Some(whole) } else { None }
    }

    pub fn to_decimal(&self) -> Option<Decimal> {
        Decimal::parse(&self.plain)
    }

    /// Whether it looks like `1.23457E+11`, which is what spreadsheets leave of a long integer.
    pub fn is_rounded_by_spreadsheet(&self) -> bool {
        self.plain
            .split_once("E+")
            .is_some_and(|(_, exponent)| exponent.parse().is_ok_and(|power: u32| power >= 11))
    }
}

/// Whether a document's bare word is a number.
pub(crate) fn is_number_literal(text: &str) -> bool {
    Number::from_literal(text).is_ok()
}

/// The typographic minus, and the full-width forms that East Asian keyboards type.
fn to_ascii(character: char) -> char {
    match character {
        '−' => '-',
        '＋'..='９' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

fn is_grouped(whole: &str, is_grouping: impl Fn(char) -> bool) -> bool {
    let mut groups = whole.split(is_grouping);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark of an unsigned number, as far as its own spelling tells.
fn infer_point(text: &str) -> Result<(char, Mark), Refusal> {
    let is_mark = |character: char| matches!(character, '.' | ',');
    let Some(last) = text.chars().rfind(|&character| is_mark(character)) else {
        return Ok(('.', Mark::None));
    };
    let is_repeated = text.matches(last).count() > 1;
    let could_group = text.matches(is_mark).count() == 1 && is_grouped(text, is_mark);
    Ok(match last {
        ',' if could_group => return Err(Refusal::Ambiguous),
        '.' if could_group => ('.', Mark::DoubtfulPoint),
        _ if (last == ',') != is_repeated => (',', Mark::DecimalComma),
        _ => ('.', Mark::DecimalPoint),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn float(text: &str, decimal: Option<char>) -> Option<f64> {
        Number::from_cell(text, decimal).ok()?.to_float()
    }

    #[test]
    fn spellings_that_allow_one_reading_are_read() {
        for (text, value) in [
            (" 12 ", 12.0),
            ("'12", 12.0),
            ("+.5", 0.5),
            ("－１２．５", -12.5),
            ("−3,25", -3.25),
            ("0,125", 0.125),
            ("1.125", 1.125),
            ("1234,567", 1234.567),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1,234,567", 1_234_567.0),
            ("1.234.567", 1_234_567.0),
            ("1\u{202f}234,567", 1234.567),
            ("1,5E+03", 1500.0),
        ] {
            assert_eq!(float(text, None), Some(value), "{text}");
        }
    }

    #[test]
    fn the_rest_is_refused_unless_the_source_settles_it() {
        assert!(matches!(
            Number::from_cell("1,234", None),
            Err(Refusal::Ambiguous)
        ));
        assert_eq!(float("1,234", Some(',')), Some(1.234));
        assert_eq!(float("1,234", Some('.')), Some(1234.0));
        assert_eq!(float("1.234", Some(',')), Some(1234.0));
        assert_eq!(float("1.5", Some(',')), None);
        for text in [
            "", "-", "1,2,3", "1 2", "12%", "0x10", "nan", "inf", "1e999", "1.2.3", "--1", "1,5.2",
        ] {
            assert_eq!(float(text, None), None, "{text}");
        }
    }

    #[test]
    fn integers_never_pass_through_a_float() {
        let integer = |text| Number::from_literal(text).ok()?.to_integer();
        assert_eq!(integer("9007199254740993.0"), Some(9_007_199_254_740_993));
        assert_eq!(integer("-1.25e2"), Some(-125));
        assert_eq!(integer("1200e-2"), Some(12));
        assert_eq!(integer("-.0"), Some(0));
        assert_eq!(
            [integer("1.5"), integer("1e-1"), integer("1e99")],
            [None; 3]
        );
    }
}
