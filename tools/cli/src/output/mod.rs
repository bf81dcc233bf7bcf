//! Printing. Data goes to standard output, and everything else to standard error. In both, a game's
//! text is escaped so that it cannot control a terminal.

mod cell;
pub mod changes;
pub mod diagnostics;
mod file;
mod grid;
mod json;
pub mod lines;
pub mod messages;
pub mod progress;
mod records;
pub mod search_results;

use std::borrow::Cow;
use std::io::{self, BufWriter, StdoutLock};

pub use cell::Cell;
pub use file::save;
pub use grid::{Grid, write_csv};
pub use json::{write_json, write_json_array, write_json_lines};
pub use records::{Cardinality, RecordOptions};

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

/// Whether a terminal would obey the character rather than show it. That covers the control
/// characters, and those that reorder or break a line.
fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with an escape for each character that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_terminal_control) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_terminal_control(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}
