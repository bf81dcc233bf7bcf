use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::is_command;
use crate::failure::Failure;

/// Writes compact JSON that is also safe to show in a terminal.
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

pub fn write_json_array(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<impl Serialize, Failure>>,
) -> Result<(), Failure> {
    let mut is_empty = true;
    for line in lines {
        let line = line?;
        write!(
            out,
            "{}\n  ",
            if std::mem::take(&mut is_empty) {
                '['
            } else {
                ','
            }
        )?;
        write_json(out, &line)?;
    }
    Ok(writeln!(out, "{}", if is_empty { "[]" } else { "\n]" })?)
}

/// JSON must escape only the first 32 controls, and terminals obey others too.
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
        fragment.split_inclusive(is_command).try_for_each(|piece| {
            match piece.char_indices().next_back() {
                Some((at, last)) if is_command(last) => {
                    write!(out, "{}\\u{:04x}", &piece[..at], u32::from(last))
                }
                _ => out.write_all(piece.as_bytes()),
            }
        })
    }
}
