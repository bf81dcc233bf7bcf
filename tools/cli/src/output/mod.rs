//! Printing. Data goes to standard output and all else to standard error, and a game's text stays text in both.

mod cell;
pub mod changes;
pub mod diagnostics;
mod file;
pub mod findings;
mod grid;
mod json;
pub mod lines;
pub mod messages;
mod records;

use std::borrow::Cow;
use std::io::{self, BufWriter, StdoutLock};

pub use cell::Cell;
pub use file::save;
pub use grid::{Grid, write_csv};
pub use json::{write_json, write_json_array, write_json_lines};
pub use records::{RecordOptions, Shape};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Jsonl,
    Csv,
}

pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(io::stdout().lock())
}

/// Whether a terminal would obey the character rather than show it: controls, and what reorders or breaks a line.
fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with all that a terminal would obey spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_command(character) {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown.into()
}
