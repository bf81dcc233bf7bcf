//! RON's numbers, strings and characters.

use crate::encodings::with_line_feeds;
use crate::node::Raw;
use crate::source::scanner::Scanner;
use crate::source::{SyntaxError, unicode_escape};

const INTEGER_SUFFIXES: [&str; 10] = [
    "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128",
];
const FLOAT_SUFFIXES: [&str; 2] = ["f32", "f64"];

/// Reads a literal, if one is next.
pub(super) fn read(scanner: &mut Scanner<'_>) -> Result<Option<Raw>, SyntaxError> {
    let rest = scanner.rest();
    Ok(Some(match rest.chars().next() {
        Some('0'..='9' | '-' | '+' | '.') => Raw::Number(number(scanner)?.into()),
        Some(quote @ ('"' | '\'')) => Raw::String(quoted(scanner, quote)?.into()),
        Some('r') if rest[1..].trim_start_matches('#').starts_with('"') => {
            Raw::String(with_line_feeds(raw_string(scanner)?).into())
        }
        _ => return Ok(None),
    }))
}

/// The digits as they are written, without `_` and without a suffix such as `u8`. A number in
/// another base is given in decimal.
fn number(scanner: &mut Scanner<'_>) -> Result<String, SyntaxError> {
    let before = scanner.clone();
    let written = scanner.take_while(|next| next.is_ascii_alphanumeric() || "+-._".contains(next));
    let written = written.replace('_', "");
    let (sign, unsigned) = written.split_at(usize::from(written.starts_with(['+', '-'])));
    let sign = sign.trim_start_matches('+');
    let unsigned = without_suffix(unsigned, &INTEGER_SUFFIXES);
    let radix = match unsigned.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    if radix == 10 {
        let digits = without_suffix(unsigned, &FLOAT_SUFFIXES);
        if digits.parse::<f64>().is_ok() && !digits.starts_with(['+', '-']) {
            return Ok(format!("{sign}{digits}"));
        }
    } else if let Ok(integer) = u128::from_str_radix(&unsigned[2..], radix) {
        return Ok(format!("{sign}{integer}"));
    }
    Err(before.unexpected("a number"))
}

fn without_suffix<'t>(digits: &'t str, suffixes: &[&str]) -> &'t str {
    let stripped = suffixes
        .iter()
        .find_map(|suffix| digits.strip_suffix(suffix));
    stripped.unwrap_or(digits)
}

fn quoted(scanner: &mut Scanner<'_>, quote: char) -> Result<String, SyntaxError> {
    let start = scanner.place();
    scanner.take_char();
    let mut text = String::new();
    loop {
        text += &with_line_feeds(scanner.take_while(|next| next != quote && next != '\\'));
        if scanner.rest().starts_with('\\') {
            text.push(escape(scanner)?);
        } else if scanner.take_char().is_some() {
            return Ok(text);
        } else {
            return Err(scanner.invalid(start, "this quote is never closed"));
        }
    }
}

fn escape(scanner: &mut Scanner<'_>) -> Result<char, SyntaxError> {
    let before = scanner.clone();
    // Older versions of RON write `\u00e9`.
    if scanner.rest().starts_with(r"\u") && !scanner.rest().starts_with(r"\u{") {
        let (character, len) = unicode_escape::read(scanner.rest(), scanner.place())?;
        scanner.take(len);
        return Ok(character);
    }
    scanner.skip("\\");
    let character = match scanner.take_char() {
        Some('n') => Some('\n'),
        Some('r') => Some('\r'),
        Some('t') => Some('\t'),
        Some('0') => Some('\0'),
        Some(itself @ ('"' | '\'' | '\\')) => Some(itself),
        Some('x') if scanner.rest().is_char_boundary(2) => {
            from_hex(scanner.take(2)).filter(char::is_ascii)
        }
        Some('u') => {
            scanner.skip("{");
            let digits = scanner.take_while(|next| next.is_ascii_hexdigit());
            let is_closed = scanner.skip("}");
            from_hex(digits).filter(|_| is_closed)
        }
        _ => None,
    };
    character.ok_or_else(|| before.unexpected(r"an escape such as `\n`, `\\` or `\u{e9}`"))
}

fn from_hex(digits: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// A string such as `r#"a "b""#`.
fn raw_string<'t>(scanner: &mut Scanner<'t>) -> Result<&'t str, SyntaxError> {
    let start = scanner.place();
    scanner.skip("r");
    let close = format!("\"{}", scanner.take_while(|next| next == '#'));
    scanner.skip("\"");
    let Some(len) = scanner.rest().find(&close) else {
        return Err(scanner.invalid(start, "this quote is never closed"));
    };
    let text = scanner.take(len);
    scanner.skip(&close);
    Ok(text)
}
