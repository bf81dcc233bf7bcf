//! Finds a sheet's header. The manifest names the columns, so nothing is guessed: the header is the row that has them.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::SyntaxError;
use crate::files::Place;
use crate::manifest::SourceSpec;
use crate::node::{ANY_NAME, Header, Node, quoted};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::is_number_literal;

/// How many rows of captions and types can stand above a header. More are likely data.
const MAX_CAPTION_ROWS: usize = 2;
/// How many of the wanted columns a message lists.
const LISTED_COLUMNS: usize = 20;

/// How many rows are searched for the header.
pub(super) fn searched_rows(source: &SourceSpec) -> usize {
    if source.header.is_some() { 1 } else { 100 }
}

/// A row that could be the header.
pub(super) struct Candidate {
    /// Among the rows that are not blank.
    pub position: usize,
    pub cells: Vec<Node>,
    /// How many of the wanted columns it names.
    pub score: usize,
}

/// The wanted columns, by which a header is known.
pub(super) struct Names<'a> {
    wanted: &'a [String],
    loose: HashSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(wanted: &'a [String]) -> Self {
        Self {
            wanted,
            loose: wanted.iter().map(|name| loosely(name)).collect(),
        }
    }

    pub fn candidate(&self, position: usize, cells: Vec<Node>) -> Candidate {
        let named: HashSet<String> = cells.iter().map(|cell| loosely(cell.cell_text())).collect();
        let is_wanted = |name: &&String| {
            let mut prefixes = name
                .match_indices('.')
                .map(|(dot, _)| format!("{}.{ANY_NAME}", &name[..dot]));
            self.loose.contains(*name) || prefixes.any(|prefix| self.loose.contains(&prefix))
        };
        Candidate {
            position,
            score: named.iter().filter(is_wanted).count(),
            cells,
        }
    }

    /// The first of the best `candidates`, which are rows of the file at `start`, in order.
    pub fn choose<'c>(
        &self,
        candidates: &'c [Candidate],
        start: Place,
        source: &SourceSpec,
    ) -> Result<&'c Candidate, SyntaxError> {
        let Some(best) = candidates
            .iter()
            .min_by_key(|candidate| Reverse(candidate.score))
        else {
            return Err(SyntaxError(
                start,
                format!("found no rows, {}", self.expectation()),
            ));
        };
        if best.score == 0 && !self.wanted.iter().all(|name| name == ANY_NAME) {
            let closest = candidates
                .iter()
                .min_by_key(|it| Reverse((self.near_count(it), it.filled_count().min(2))));
            let closest = closest.unwrap_or(best);
            return Err(SyntaxError(
                closest.cells[0].place,
                format!("found {}, {}", closest.quoted(), self.expectation()),
            ));
        }
        // All above the header is skipped, so a rival there would mean the rows between them lost without a word.
        if let Some(rival) = candidates
            .iter()
            .find(|it| it.position + 1 < best.position && it.rivals(best))
        {
            let problem = format!(
                "this row could be the header, and so could {} below it",
                best.quoted()
            );
            return Err(SyntaxError(
                rival.cells[0].place,
                format!("{problem}; keep one, or give its line as `header`"),
            ));
        }
        if let Some(row) = data_above(best, candidates, source) {
            let problem = format!(
                "this row looks like data, but stands above the header {}",
                best.quoted()
            );
            let advice = "if the sheet was sorted with its header, move that up; if not, give its line as `header`";
            return Err(SyntaxError(
                row.cells[0].place,
                format!("{problem}; {advice}"),
            ));
        }
        Ok(best)
    }

    fn near_count(&self, candidate: &Candidate) -> usize {
        let listed = || self.wanted.iter().take(LISTED_COLUMNS);
        candidate
            .cells
            .iter()
            .filter(|cell| listed().any(|name| super::slips::is_slip(cell.cell_text(), name)))
            .count()
    }

    fn expectation(&self) -> String {
        let listed = self.wanted[..self.wanted.len().min(LISTED_COLUMNS)].join(", ");
        format!(
            "expected a header with the columns {listed}{}",
            if self.wanted.len() > LISTED_COLUMNS {
                ", …"
            } else {
                ""
            }
        )
    }
}

impl Candidate {
    fn quoted(&self) -> String {
        quoted(
            &self
                .cells
                .iter()
                .map(Node::cell_text)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }

    fn filled_count(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.is_blank_cell())
            .count()
    }

    /// Whether both rows have numbers, and in the same columns among those that both fill.
    fn has_numbers_like(&self, other: &Self) -> bool {
        let is_number =
            |cell: &Node| cell.is_number() || is_number_literal(cell.cell_text().trim());
        let pairs = self.cells.iter().zip(&other.cells);
        let filled: Vec<_> = pairs
            .filter(|(own, other)| !own.is_blank_cell() && !other.is_blank_cell())
            .collect();
        filled.iter().any(|(own, _)| is_number(own))
            && filled
                .iter()
                .all(|(own, other)| is_number(own) == is_number(other))
    }

    /// A title fills one cell, and rarely names a column.
    fn rivals(&self, best: &Self) -> bool {
        2 * self.score >= best.score && self.filled_count() > 1
    }
}

/// A row above the `header` that would be a lost record: one that has its numbers where the row below the header
/// does, or the first of many full rows.
fn data_above<'c>(
    header: &Candidate,
    candidates: &'c [Candidate],
    source: &SourceSpec,
) -> Option<&'c Candidate> {
    let is_full =
        |row: &&Candidate| row.filled_count() > 1 && 2 * row.filled_count() > header.filled_count();
    let is_comment = |row: &&Candidate| {
        source
            .comment
            .as_ref()
            .is_some_and(|mark| row.cells[0].cell_text().starts_with(mark))
    };
    let full_rows: Vec<&Candidate> = candidates[..header.position]
        .iter()
        .filter(is_full)
        .filter(|row| !is_comment(row))
        .collect();
    if full_rows.len() > MAX_CAPTION_ROWS {
        return full_rows.first().copied();
    }
    let first_record = candidates.get(header.position + 1 + source.skipped_rows)?;
    full_rows
        .into_iter()
        .find(|row| row.has_numbers_like(first_record))
}

/// Whether a row below the header has the header's `names` as its `cells`, as where files were joined end to end.
/// If it has, that is reported.
pub(super) fn is_repeated<'n>(
    names: &[Box<str>],
    cells: impl Iterator<Item = &'n Node>,
    source: &SourceSpec,
    report: &mut Report,
) -> bool {
    // Each of the joined files can start with a byte order mark.
    let name_in = |cell: &'n Node| cell.cell_text().trim_start_matches('\u{feff}').trim();
    let mut filled = Vec::new();
    for cell in cells.filter(|cell| !cell.is_blank_cell()) {
        if !names.iter().any(|name| **name == *name_in(cell)) {
            return false;
        }
        filled.push(cell);
    }
    let mut found: Vec<&str> = filled.iter().map(|cell| name_in(cell)).collect();
    let mut expected: Vec<&str> = names
        .iter()
        .map(|name| &**name)
        .filter(|name| !name.is_empty())
        .collect();
    if expected.len() < 2 {
        return false;
    }
    if found == expected {
        let message = "this row repeats the header, and is skipped";
        report.warn(
            Problem::new(ProblemKind::RepeatedHeader, "", filled[0].place, message),
            source.allowed,
        );
        return true;
    }
    found.sort_unstable();
    expected.sort_unstable();
    if found == expected {
        let message = "this row repeats the header with its columns in another order; give the rows below it a \
                       file of their own, and list both under `source`";
        report.error(filled[0].place, message);
    }
    found == expected
}

/// A column's name without what does not set it apart.
pub(crate) fn loosely(name: &str) -> String {
    name.trim()
        .trim_matches('"')
        .to_lowercase()
        .replace(|it: char| it == '-' || it.is_whitespace(), "_")
}

/// Finds the `wanted` columns. One such as `stats.*` stands for all that start with `stats.`, and `*` for all.
pub(super) fn read(cells: &[Node], wanted: &[String]) -> Result<Header, SyntaxError> {
    let names: Vec<Box<str>> = cells
        .iter()
        .map(|cell| cell.cell_text().trim().into())
        .collect();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
    names
        .iter()
        .enumerate()
        .for_each(|(column, name)| by_name.entry(loosely(name)).or_default().push(column));
    let repeated = |column: usize, name: &str| {
        Err(SyntaxError(
            cells[column].place,
            format!("found a second column `{name}`, expected one"),
        ))
    };

    let mut columns = HashMap::default();
    for name in wanted {
        if let Some(prefix) = name
            .strip_suffix(ANY_NAME)
            .filter(|prefix| prefix.is_empty() || prefix.ends_with('.'))
        {
            for (column, rest) in names
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, after(it, prefix)?)))
            {
                let is_repeated =
                    *columns.entry(format!("{prefix}{rest}")).or_insert(column) != column;
                if is_repeated && !prefix.is_empty() {
                    return repeated(column, &names[column]);
                }
            }
            continue;
        }
        let alike = by_name.get(&loosely(name)).map_or(&[][..], Vec::as_slice);
        let mut named: Vec<usize> = alike
            .iter()
            .copied()
            .filter(|&column| *names[column] == **name)
            .collect();
        if named.is_empty() {
            // A looser match will do, unless that spelling is another field's.
            named.extend(
                alike
                    .iter()
                    .filter(|&&column| !wanted.iter().any(|other| *names[column] == **other)),
            );
        }
        match named[..] {
            // Spreadsheets pad a header with nameless columns.
            [_, second, ..] if !name.is_empty() => return repeated(second, name),
            [column, ..] => drop(columns.insert(name.clone(), column)),
            [] => {}
        }
    }
    let name_places = cells.iter().map(|cell| cell.place).collect();
    Ok(Header {
        place: cells[0].place,
        names,
        name_places,
        columns,
        language: None,
    })
}

/// What follows `prefix`, which is empty or ends with a dot, in a column's name.
fn after<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    let rest = name.splitn(prefix.matches('.').count() + 1, '.').last()?;
    (loosely(&name[..name.len() - rest.len()]) == loosely(prefix)).then_some(rest)
}
