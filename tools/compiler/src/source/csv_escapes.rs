//! The setting `escapes`, with which a cell of CSV or TSV writes a line break as `\n`.

use super::Row;
use crate::node::Raw;

/// Decodes the escapes in every cell. This comes after the checks of quotes and widths, which
/// take a line break or a tab within a cell for a sign of a stray quote.
pub(super) fn decode_rows(rows: &mut [Row]) {
    for row in rows {
        let Raw::Row(_, cells) = &mut row.node.raw else {
            continue;
        };
        for cell in cells {
            if let Raw::Cell(text) = &mut cell.raw
                && text.contains('\\')
            {
                *text = decode(text).into();
            }
        }
    }
}

/// A backslash that starts no escape is kept, since games use it for codes of their own.
fn decode(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('\\') | None => text.push('\\'),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}
