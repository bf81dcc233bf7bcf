//! Gives each column of a sheet a path, and finds the columns that together are one list.

use std::collections::BTreeMap;

use arcstr::Substr;
use foldhash::HashMap;

use super::layout::{Layout, is_number};
use crate::grid::column_name;
use crate::node::{Member, Node, Raw};
use crate::source::Row;
use crate::value_path::{ANY_ELEMENT, NUMBER_MARK};

/// A nameless column holds notes if fewer than one row in so many fills it.
const ROWS_FOR_EACH_NOTE: usize = 5;
/// What joins the patterns of a list of structs in the name of its member, as in `Item{n}+Count{n}`.
pub(super) const PATTERN_JOINER: char = '+';

/// The columns of a sheet that are read.
pub(super) struct Columns(Vec<Column>);

struct Column {
    position: usize,
    /// Empty if it has none.
    name: String,
    /// The name of the nearest column that has one, from this one leftwards.
    base: String,
    /// Whether that name is merged across it.
    is_merged: bool,
    /// What reads just this column.
    path: String,
}

/// What one member of a row is made of. Columns are given by their positions in [`Columns`].
enum Recipe {
    Cell(usize),
    List(Vec<usize>),
    /// For each field of the struct, its pattern and its columns.
    Structs(Vec<(String, Vec<usize>)>),
}

impl Columns {
    pub fn new(layout: &Layout) -> Self {
        let names = &layout.names;
        let mut name_counts = HashMap::<&str, usize>::default();
        for name in names {
            *name_counts.entry(name).or_default() += 1;
        }
        // How many columns so far lie under each name, its nameless followers included.
        let mut counts_under = HashMap::<&str, usize>::default();
        let mut base = "";
        let mut columns = Vec::new();
        for (position, name) in names.iter().enumerate() {
            if !name.is_empty() {
                base = name;
            }
            let index = counts_under.entry(base).or_default();
            let is_plain = *index == 0 && (base.is_empty() || name_counts[base] == 1);
            columns.push(Column {
                position,
                name: name.clone(),
                base: base.to_owned(),
                is_merged: layout.are_merged.get(position) == Some(&true),
                path: if is_plain {
                    name.clone()
                } else {
                    format!("{base}[{index}]")
                },
            });
            *index += 1;
        }
        Self(columns)
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.iter().map(|column| column.path.clone()).collect()
    }

    /// Stops reading the nameless columns that have no values, or only a few notes beside the
    /// table. Returns the letters of those with notes.
    pub fn remove_notes(&mut self, rows: &[Row]) -> Vec<String> {
        let last_named = self.0.iter().rposition(|column| !column.name.is_empty());
        let mut letters = Vec::new();
        self.0.retain(|column| {
            let is_header_mark = column.position == 0 && column.name.starts_with("##");
            if !column.name.is_empty() && !is_header_mark {
                return true;
            }
            let values: Vec<&Node> = column.values(rows).collect();
            let is_beside_table = Some(column.position) > last_named && !column.is_merged;
            let is_rare = values.len() * ROWS_FOR_EACH_NOTE < rows.len();
            let has_notes = is_beside_table && is_rare && !values.iter().any(|own| is_number(own));
            if has_notes && !values.is_empty() {
                letters.push(column_name(column.position as u32));
            }
            !has_notes && !values.is_empty()
        });
        letters
    }

    /// Turns a sheet's rows into objects, each of whose members is named by the path that reads it.
    pub fn to_objects(&self, mut rows: Vec<Row>) -> Vec<Row> {
        let recipes = self.recipes(&rows);
        for row in &mut rows {
            let mut members = Vec::with_capacity(recipes.len());
            for (name, recipe) in &recipes {
                let value = self.value(recipe, &row.node);
                members.push(Member {
                    name: name.clone(),
                    name_place: value.place,
                    value,
                });
            }
            row.node.raw = Raw::Object(members.into());
        }
        rows
    }

    /// The members of a row, in the order of their first columns.
    fn recipes(&self, rows: &[Row]) -> Vec<(Substr, Recipe)> {
        let mut by_first_column = BTreeMap::new();
        for (position, column) in self.0.iter().enumerate() {
            by_first_column.insert(position, (column.path.clone(), Recipe::Cell(position)));
        }
        let mut lists = self.runs_under_names(rows);
        lists.extend(self.numbered_lists(rows));
        for (name, recipe) in lists {
            let positions = recipe.positions();
            for position in &positions {
                by_first_column.remove(position);
            }
            by_first_column.insert(positions[0], (name, recipe));
        }
        let recipes = by_first_column.into_values();
        recipes
            .map(|(name, recipe)| (name.into(), recipe))
            .collect()
    }

    /// The lists in adjacent columns of which only the first has a name, or all have the same.
    fn runs_under_names(&self, rows: &[Row]) -> Vec<(String, Recipe)> {
        let mut by_base = BTreeMap::<&str, Vec<usize>>::new();
        for (position, column) in self.0.iter().enumerate() {
            by_base.entry(&column.base).or_default().push(position);
        }
        let mut lists = Vec::new();
        for (base, run) in by_base {
            let first = &self.0[run[0]];
            let span = self.0[run[run.len() - 1]].position - first.position + 1;
            let is_whole = span == run.len() && !first.name.is_empty();
            // Past the last name, the columns that were dropped as notes would be read too.
            let is_before_notes =
                run.last() == Some(&(self.0.len() - 1)) && self.has_unread_last_column(rows);
            if run.len() > 1
                && run[0] > 0
                && is_whole
                && !is_before_notes
                && self.is_list(&run, rows)
            {
                lists.push((format!("{base}{ANY_ELEMENT}"), Recipe::List(run)));
            }
        }
        lists
    }

    /// Whether the header goes on past the last column that is read.
    fn has_unread_last_column(&self, rows: &[Row]) -> bool {
        let last = self.0.last().map_or(0, |column| column.position);
        matches!(&rows[0].node.raw, Raw::Row(header, _) if header.names.len() > last + 1)
    }

    /// The lists in columns such as `Item1` and `Item2`. Those whose columns alternate are one list
    /// of structs.
    fn numbered_lists(&self, rows: &[Row]) -> Vec<(String, Recipe)> {
        let mut series = self.numbered_series();
        series.retain(|(_, positions)| self.is_of_one_kind(positions, rows));
        let alternate = |(_, first): &(String, Vec<usize>), (_, next): &(String, Vec<usize>)| {
            first.len() == next.len() && first.iter().zip(next).all(|(a, b)| a + 1 == *b)
        };
        let mut lists = Vec::new();
        for fields in series.chunk_by(alternate) {
            let patterns: Vec<&str> = fields.iter().map(|(pattern, _)| &**pattern).collect();
            let name = patterns.join(&PATTERN_JOINER.to_string());
            match fields {
                [(pattern, positions)] => {
                    let is_enough = positions.len() > 2 || pattern.ends_with(']');
                    if is_enough && self.is_list(positions, rows) {
                        lists.push((name, Recipe::List(positions.clone())));
                    }
                }
                _ if self.has_no_empty_struct(fields, rows) => {
                    lists.push((name, Recipe::Structs(fields.to_vec())));
                }
                _ => {}
            }
        }
        lists
    }

    /// Each pattern whose columns count up from 0 or 1, in the order of their first columns.
    fn numbered_series(&self) -> Vec<(String, Vec<usize>)> {
        let mut by_pattern = HashMap::<String, Vec<(u64, usize)>>::default();
        for (position, column) in self.0.iter().enumerate() {
            let has_followers = self
                .0
                .get(position + 1)
                .is_some_and(|next| next.base == column.base);
            if let Some((pattern, number)) = split_number(&column.name).filter(|_| !has_followers) {
                by_pattern
                    .entry(pattern)
                    .or_default()
                    .push((number, position));
            }
        }
        let mut series = Vec::new();
        for (pattern, columns) in by_pattern {
            let (first_number, first_position) = columns[0];
            let is_counted = (first_number..)
                .zip(&columns)
                .all(|(own, (number, _))| own == *number);
            let is_made_up = pattern == format!("column_{NUMBER_MARK}");
            if columns.len() > 1
                && first_number <= 1
                && first_position > 0
                && is_counted
                && !is_made_up
            {
                series.push((
                    pattern,
                    columns.iter().map(|(_, own)| *own).collect::<Vec<_>>(),
                ));
            }
        }
        series.sort_by_key(|(_, positions)| positions[0]);
        series
    }

    /// Whether the columns can be one list and lose nothing: not their kinds, and not a value's
    /// position.
    fn is_list(&self, positions: &[usize], rows: &[Row]) -> bool {
        let has_no_gap = |row: &Row| {
            let is_filled = |&position: &usize| self.0[position].is_filled(&row.node);
            is_filled_from_start(positions.iter().map(is_filled))
        };
        let mut cells = positions
            .iter()
            .flat_map(|&position| self.0[position].values(rows));
        self.is_of_one_kind(positions, rows)
            && rows.iter().all(has_no_gap)
            && cells.all(is_one_element)
    }

    fn has_no_empty_struct(&self, fields: &[(String, Vec<usize>)], rows: &[Row]) -> bool {
        rows.iter().all(|row| {
            let is_filled = |number: usize| {
                let mut columns = fields
                    .iter()
                    .map(|(_, positions)| &self.0[positions[number]]);
                columns.any(|column| column.is_filled(&row.node))
            };
            is_filled_from_start((0..fields[0].1.len()).map(is_filled))
        })
    }

    /// Whether the columns that have values all have only numbers, or all have something else.
    fn is_of_one_kind(&self, positions: &[usize], rows: &[Row]) -> bool {
        let mut kinds = Vec::new();
        for &position in positions {
            // Only a field of its own can say that an error such as `#N/A` is null.
            if self.0[position]
                .values(rows)
                .any(|value| value.text().is_none())
            {
                return false;
            }
            let mut values = self.0[position].values(rows).peekable();
            if values.peek().is_some() {
                kinds.push(values.all(is_number));
            }
        }
        kinds.windows(2).all(|pair| pair[0] == pair[1])
    }

    fn value(&self, recipe: &Recipe, row: &Node) -> Node {
        let cell = |position: usize| match row.find(&self.0[position].path).value() {
            Some(cell) => cell.clone(),
            None => Node::cell(row.place, ""),
        };
        let mut elements = Vec::new();
        match recipe {
            Recipe::Cell(position) => return cell(*position),
            Recipe::List(positions) => {
                elements.extend(positions.iter().map(|&position| cell(position)));
                elements.retain(|element| !element.is_blank_cell());
            }
            Recipe::Structs(fields) => {
                for number in 0..fields[0].1.len() {
                    let mut members = Vec::new();
                    for (pattern, positions) in fields {
                        members.push(Member::new(pattern, cell(positions[number])));
                    }
                    if !members.iter().all(|member| member.value.is_blank_cell()) {
                        let raw = Raw::Object(members.into());
                        elements.push(Node {
                            place: row.place,
                            raw,
                        });
                    }
                }
            }
        }
        Node::array(row.place, elements)
    }
}

impl Column {
    fn values<'r>(&self, rows: &'r [Row]) -> impl Iterator<Item = &'r Node> {
        rows.iter()
            .filter_map(|row| row.node.find(&self.path).filled())
    }

    fn is_filled(&self, row: &Node) -> bool {
        row.find(&self.path).filled().is_some()
    }
}

impl Recipe {
    fn positions(&self) -> Vec<usize> {
        match self {
            Self::Cell(position) => vec![*position],
            Self::List(positions) => positions.clone(),
            Self::Structs(fields) => fields.iter().flat_map(|(_, own)| own.clone()).collect(),
        }
    }
}

/// Whether a list would take a cell as it is written, and neither split nor trim it.
fn is_one_element(cell: &Node) -> bool {
    let text = cell.cell_text();
    !text.contains(';') && !text.starts_with('[') && text.trim() == text
}

/// Whether nothing is filled after the first that is not.
fn is_filled_from_start(are_filled: impl Iterator<Item = bool>) -> bool {
    are_filled
        .skip_while(|is_filled| *is_filled)
        .all(|is_filled| !is_filled)
}

/// `Item{n}` and 2, for `Item2`. `None` unless the name has a number after some other character.
fn split_number(name: &str) -> Option<(String, u64)> {
    let start = name
        .find(|letter: char| letter.is_ascii_digit())
        .filter(|&start| start > 0)?;
    let after = name[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = name[start..name.len() - after.len()].parse().ok()?;
    Some((format!("{}{NUMBER_MARK}{after}", &name[..start]), number))
}
