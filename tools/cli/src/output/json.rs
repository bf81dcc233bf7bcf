//! JSON that is safe to show in a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::is_terminal_control;
use crate::failure::Failure;

/// Writes compact JSON, with no line break at the end.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> serde_json::Result<()> {
    value.serialize(&mut Serializer::with_formatter(out, TerminalSafe))
}

pub fn to_json(value: &impl Serialize) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value)?;
    Ok(String::from_utf8(bytes).expect("JSON is UTF-8"))
}

pub fn write_json_lines(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<impl Serialize, Failure>>,
) -> Result<(), Failure> {
    for line in lines {
        write_json(out, &line?)?;
        writeln!(out)?;
    }
    Ok(())
}

/// Writes an array with one element on each line.
pub fn write_json_array(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<impl Serialize, Failure>>,
) -> Result<(), Failure> {
    let mut is_empty = true;
    for line in lines {
        let line = line?;
        let opening = if is_empty { '[' } else { ',' };
        write!(out, "{opening}\n  ")?;
        write_json(out, &line)?;
        is_empty = false;
    }
    let closing = if is_empty { "[]" } else { "\n]" };
    Ok(writeln!(out, "{closing}")?)
}

/// Escapes every character that a terminal would obey. JSON itself requires that only of the first
/// 32 control characters.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_raw_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        self.write_string_fragment(out, fragment)
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (offset, control) in fragment.match_indices(is_terminal_control) {
            out.write_all(&fragment.as_bytes()[written..offset])?;
            for unit in control.encode_utf16() {
                write!(out, "\\u{unit:04x}")?;
            }
            written = offset + control.len();
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}
