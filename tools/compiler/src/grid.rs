//! Where the cells of a CSV file lie, so that a message can name one as a spreadsheet does.

use crate::quote::quoted;

/// The offsets of a CSV file's cells, by row.
#[derive(Default)]
pub(crate) struct Grid {
    cell_starts: Vec<usize>,
    rows: Vec<GridRow>,
    /// The name and the column of each part of a record's key.
    key_columns: Vec<(String, usize)>,
    /// How many of `rows` are the header and what stands above it.
    head_len: usize,
}

struct GridRow {
    /// As a spreadsheet counts, from 0: a blank line is a row, and a line break within a cell is
    /// not.
    number: u32,
    /// Its first cell's position among `cell_starts`.
    first_cell: usize,
}

impl Grid {
    pub fn start_row(&mut self, number: u32) {
        self.rows.push(GridRow {
            number,
            first_cell: self.cell_starts.len(),
        });
    }

    pub fn add_cell(&mut self, offset: usize) {
        self.cell_starts.push(offset);
    }

    pub fn forget_last_row(&mut self) {
        if let Some(row) = self.rows.pop() {
            self.cell_starts.truncate(row.first_cell);
        }
    }

    /// Says that the last row so far is the header, and where the rows below it have their keys.
    pub fn end_head(&mut self, key_columns: Vec<(String, usize)>) {
        self.head_len = self.rows.len();
        self.key_columns = key_columns;
    }

    /// The name of the cell at `offset`, such as `F5`.
    pub fn cell_name(&self, offset: usize) -> Option<String> {
        let (row, column) = self.find(offset)?;
        Some(cell_name(self.rows[row].number, column as u32))
    }

    /// The cell at `offset` in the file's `text`, and its record's key, such as `cell F5, id 12`.
    pub fn describe(&self, offset: usize, text: &str) -> Option<String> {
        let mut description = format!("cell {}", self.cell_name(offset)?);
        let (row, _) = self.find(offset)?;
        if row < self.head_len {
            return Some(description);
        }
        for (name, column) in &self.key_columns {
            let Some(key) = self.first_line_of_cell(row, *column, text) else {
                continue;
            };
            let is_number = key.bytes().all(|byte| byte.is_ascii_digit()) && key.len() <= 20;
            let key = if is_number {
                key.to_owned()
            } else {
                quoted(key)
            };
            let name = if name.is_empty() { "key" } else { name };
            description += &format!(", {name} {key}");
        }
        Some(description)
    }

    /// The positions of the row and the column that `offset` lies in.
    fn find(&self, offset: usize) -> Option<(usize, usize)> {
        let cell = self
            .cell_starts
            .partition_point(|start| *start <= offset)
            .checked_sub(1)?;
        let row = self
            .rows
            .partition_point(|row| row.first_cell <= cell)
            .checked_sub(1)?;
        Some((row, cell - self.rows[row].first_cell))
    }

    /// A cell's first line, without its quotes and spaces. `None` if the cell is empty, or the row
    /// ends before it.
    fn first_line_of_cell<'t>(&self, row: usize, column: usize, text: &'t str) -> Option<&'t str> {
        let row_end = self
            .rows
            .get(row + 1)
            .map_or(self.cell_starts.len(), |next| next.first_cell);
        let starts = &self.cell_starts[self.rows[row].first_cell..row_end];
        let start = *starts.get(column)?;
        let written = match starts.get(column + 1) {
            // The delimiter is one byte.
            Some(next_start) => text.get(start..next_start - 1)?,
            None => text.get(start..)?,
        };
        let first_line = written.split(['\r', '\n']).next()?;
        Some(first_line.trim().trim_matches('"')).filter(|key| !key.is_empty())
    }
}

/// A cell's name as a spreadsheet shows it. The row and the column count from 0.
pub(crate) fn cell_name(row: u32, column: u32) -> String {
    format!("{}{}", column_name(column), row + 1)
}

/// A column's letters as a spreadsheet shows them. It counts from 0.
pub(crate) fn column_name(column: u32) -> String {
    const LETTERS: u32 = 26;
    let mut letters = String::new();
    let mut rest = column + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % LETTERS) as u8));
        rest = (rest - 1) / LETTERS;
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        let names = [0, 25, 26, 701, 702, 16_383].map(|column| cell_name(4, column));
        assert_eq!(names, ["A5", "Z5", "AA5", "ZZ5", "AAA5", "XFD5"]);
    }
}
