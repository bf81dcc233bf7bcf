use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::is_command;

/// Writes compact JSON that is also safe to show in a terminal.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> serde_json::Result<()> {
    value.serialize(&mut Serializer::with_formatter(out, TerminalSafe))
}

/// JSON must escape only the first 32 controls, and terminals obey others too.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        fragment.split_inclusive(is_command).try_for_each(|piece| match piece.char_indices().next_back() {
            Some((at, last)) if is_command(last) => write!(out, "{}\\u{:04x}", &piece[..at], u32::from(last)),
            _ => out.write_all(piece.as_bytes()),
        })
    }
}
