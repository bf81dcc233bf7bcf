//! Finds the header of a sheet whose columns no manifest names yet.

use foldhash::HashSet;

use super::infer_scalar::is_null_word;
use crate::Position;
use crate::files::Files;
use crate::node::Node;
use crate::scalar::is_number_literal;
use crate::value_path::ANY_NAME;

const COMMENT_MARKS: [&str; 3] = ["##", "#", "//"];
/// The most rows of types and captions that are expected below a header.
const MAX_DESCRIBING_ROWS: usize = 3;

/// What a sheet's first lines say of it.
pub(super) struct Layout {
    /// The columns to ask the loader for.
    pub columns: Vec<String>,
    /// The header's line, from 1, unless only blank lines are above it.
    pub header_line: Option<usize>,
    header_has_numbers: bool,
    /// How many rows below the header describe the columns.
    pub skipped_rows: usize,
    pub comment_mark: Option<&'static str>,
}

impl Layout {
    /// `lines` are the first lines that are not blank. `None` if none of them can be a header.
    pub fn of(lines: &[Vec<Node>], files: &Files) -> Option<Self> {
        let position = header_position(lines)?;
        let header = &lines[position];
        let below = &lines[position + 1..];

        let mut header_line = None;
        if position > 0 {
            header_line = line_number(&header[0], files);
        }
        let comment_mark = comment_mark(below);
        let skipped_rows = match comment_mark {
            Some(_) => 0,
            None => count_describing_rows(below),
        };
        Some(Self {
            columns: wanted_columns(header),
            header_line,
            header_has_numbers: header.iter().any(is_number),
            skipped_rows,
            comment_mark,
        })
    }

    pub fn guesses(&self) -> Vec<String> {
        let mut guesses = Vec::new();
        if let Some(line) = self.header_line {
            guesses.push(format!("the header is in row {line}"));
        }
        if self.header_has_numbers {
            let guess = "the header holds numbers; if it is data, add a row of names above it";
            guesses.push(guess.to_owned());
        }
        if self.skipped_rows > 0 {
            guesses.push("the rows below the header describe the columns".to_owned());
        }
        if let Some(mark) = self.comment_mark {
            guesses.push(format!("rows that start with {mark} are comments"));
        }
        guesses
    }
}

fn line_number(cell: &Node, files: &Files) -> Option<usize> {
    let (_, location) = files.locate([cell.place].into_iter()).pop_first()?;
    match location.position {
        Position::Text { line, .. } => Some(line as usize),
        Position::Cell { row, .. } => Some(row as usize),
        Position::Byte(_) => None,
    }
}

fn is_number(cell: &Node) -> bool {
    cell.is_number() || is_number_literal(cell.cell_text().trim())
}

fn is_word(cell: &Node) -> bool {
    let text = cell.cell_text();
    text.contains(char::is_alphabetic) && !is_null_word(text)
}

fn count_filled(line: &[Node]) -> usize {
    line.iter().filter(|cell| !cell.is_blank_cell()).count()
}

/// The header is the first line that is more than half as full as the median line, which a title
/// is not. A line of several cells that starts with `##` is a header too.
fn header_position(lines: &[Vec<Node>]) -> Option<usize> {
    let mut counts: Vec<usize> = lines.iter().map(|line| count_filled(line)).collect();
    counts.sort_unstable();
    let median = *counts.get(counts.len() / 2)?;
    lines.iter().position(|line| {
        let filled = count_filled(line);
        let is_marked = filled > 1 && line[0].cell_text().starts_with("##");
        is_marked || 2 * filled > median
    })
}

/// Counts the rows of types or captions at the top of `lines`. They have a word in every column in
/// which all later lines have a number, and the first column must be one of those.
fn count_describing_rows(lines: &[Vec<Node>]) -> usize {
    let count = lines
        .iter()
        .take_while(|line| !line.iter().any(is_number))
        .count();
    let (top, data) = lines.split_at(count);
    if count > MAX_DESCRIBING_ROWS || data.is_empty() {
        return 0;
    }
    let all_are = |lines: &[Vec<Node>], column: usize, test: fn(&Node) -> bool| {
        lines.iter().all(|line| line.get(column).is_some_and(test))
    };
    if !all_are(data, 0, is_number) {
        return 0;
    }
    for column in 0..data[0].len() {
        if all_are(data, column, is_number) && !all_are(top, column, is_word) {
            return 0;
        }
    }
    count
}

/// The header's names, and `*`. A repeated name cannot be asked for, so it is left to `*`, and the
/// repair later says why its column is left out.
fn wanted_columns(header: &[Node]) -> Vec<String> {
    let mut names: Vec<&str> = header.iter().map(|cell| cell.cell_text().trim()).collect();
    let mut seen = HashSet::default();
    let mut repeated = HashSet::default();
    for &name in &names {
        if !name.is_empty() && !seen.insert(name) {
            repeated.insert(name);
        }
    }
    names.retain(|name| !repeated.contains(name));
    names.push(ANY_NAME);
    names.into_iter().map(str::to_owned).collect()
}

/// A mark that starts some of `lines`. One that starts all of them is data, as in the colour
/// `#ff0000`, unless it is `##`.
fn comment_mark(lines: &[Vec<Node>]) -> Option<&'static str> {
    for mark in COMMENT_MARKS {
        let marked_count = lines
            .iter()
            .filter(|line| line[0].cell_text().starts_with(mark))
            .count();
        if marked_count > 0 && (marked_count < lines.len() || mark == "##") {
            return Some(mark);
        }
    }
    None
}
