//! Finds the header of a sheet whose columns no manifest names yet.

use foldhash::HashSet;

use super::render::{allow_setting, string};
use super::scan::{Find, attempt};
use crate::Position;
use crate::manifest::{Format, Quotes, SourceSpec};
use crate::node::{ANY_NAME, Node};
use crate::problem::ProblemKind;
use crate::scalar::is_number_literal;
use crate::source::{Loader, Row};

const COMMENT_MARKS: [&str; 3] = ["##", "#", "//"];

/// One find for a CSV file, and one for each worksheet that people see.
pub(super) fn find(
    loader: &Loader<'_>,
    file: &str,
    format: Format,
) -> Result<Vec<Result<Find, String>>, String> {
    if format.is_delimited() {
        return Ok(find_in_sheet(loader, file, format, None)
            .transpose()
            .into_iter()
            .collect());
    }
    let sheets = attempt(loader, file, |source, path, report| {
        loader
            .visible_sheets(&source, &path, format, &mut report.files)
            .map_err(|error| report.syntax_error(error))
    })?;
    let in_sheet = |name: String| {
        let find = find_in_sheet(loader, file, format, Some(&name)).transpose()?;
        Some(find.map(|find| Find {
            part: Some(name),
            ..find
        }))
    };
    let mut finds: Vec<_> = sheets
        .unwrap_or_default()
        .into_iter()
        .filter_map(in_sheet)
        .collect();
    if let [Ok(only)] = &mut finds[..] {
        only.part = None;
    }
    Ok(finds)
}

/// What a sheet's first lines say of it.
struct Layout {
    columns: Vec<String>,
    /// The header's line, unless it is the first.
    line: Option<usize>,
    header_has_numbers: bool,
    skipped_rows: usize,
    comment: Option<&'static str>,
}

impl Layout {
    fn guess(&self) -> Option<String> {
        let guesses = [
            self.line.map(|line| format!("the header is in row {line}")),
            self.header_has_numbers.then(|| {
                "the header holds numbers; if it is data, add a row of names above it".to_owned()
            }),
            (self.skipped_rows > 0)
                .then(|| "the rows below the header describe the columns".to_owned()),
            self.comment
                .map(|mark| format!("rows that start with {mark} are comments")),
        ];
        guesses.into_iter().flatten().reduce(|a, b| a + "; " + &b)
    }
}

/// The settings that a CSV file needs for the habits of the program that wrote it.
#[derive(Clone, Copy, Default)]
struct Dialect {
    quotes: Option<Quotes>,
    has_short_rows: bool,
}

impl Dialect {
    /// Those to try for a format, the plainest first. Commas and semicolons are never read without quotes, since any
    /// file would pass that way, and with wrong values.
    fn candidates(format: Format) -> Vec<Self> {
        let quotes: &[Option<Quotes>] = match format {
            Format::Csv => &[None, Some(Quotes::Backslash)],
            Format::Tsv => &[None, Some(Quotes::None), Some(Quotes::Doubled)],
            _ => return vec![Self::default()],
        };
        let with_rows = |has_short_rows| {
            quotes.iter().map(move |&quotes| Self {
                quotes,
                has_short_rows,
            })
        };
        with_rows(false).chain(with_rows(true)).collect()
    }

    fn note(self) -> Option<String> {
        let mut notes = Vec::new();
        if self.has_short_rows {
            notes.push(
                "some rows have fewer cells than the header, which `allow = [\"short-row\"]` takes as empty \
                        ones at the end; remove that to see whether they lack a delimiter"
                    .to_owned(),
            );
        }
        if let Some(quotes) = self.quotes {
            notes.push(format!(
                "its quotes are read as `quotes = \"{}\"` says",
                quotes.name()
            ));
        }
        if notes.is_empty() {
            None
        } else {
            Some(notes.join("; "))
        }
    }
}

/// A sheet's rows, and the settings with which they were read.
struct Loaded {
    rows: Vec<Row>,
    header: Option<usize>,
    dialect: Dialect,
}

/// Reads a sheet in the first dialect that gives no error.
fn load(
    loader: &Loader<'_>,
    file: &str,
    format: Format,
    sheet: Option<&str>,
    layout: &Layout,
    header: Option<usize>,
) -> Result<Loaded, String> {
    let mut first_failure = None;
    for dialect in Dialect::candidates(format) {
        let mut rows = Vec::new();
        let outcome = attempt(loader, file, |mut source, _, report| {
            source.sheet = sheet.map(Into::into);
            source.header = header;
            source.skipped_rows = layout.skipped_rows;
            source.comment = layout.comment.map(Into::into);
            source.quotes = dialect.quotes;
            if dialect.has_short_rows {
                source.allowed = source.allowed.with(ProblemKind::ShortRow);
            }
            rows = loader.load(&[source], &layout.columns, report).rows;
        });
        match outcome {
            Ok(()) => {
                return Ok(Loaded {
                    rows,
                    header,
                    dialect,
                });
            }
            Err(problem) => first_failure.get_or_insert((problem, rows)),
        };
    }
    // An error that leaves rows may be one column's, and the trial finds out which.
    let (problem, rows) = first_failure.unwrap_or_default();
    if rows.is_empty() {
        Err(problem)
    } else {
        Ok(Loaded {
            rows,
            header,
            dialect: Dialect::default(),
        })
    }
}

/// `None` if it is empty.
fn find_in_sheet(
    loader: &Loader<'_>,
    file: &str,
    format: Format,
    sheet: Option<&str>,
) -> Result<Option<Find>, String> {
    let in_sheet = |source| SourceSpec {
        sheet: sheet.map(Into::into),
        ..source
    };
    let layout = attempt(loader, file, |source, path, report| {
        let lines = loader.first_lines(&in_sheet(source), &path, format, &mut report.files);
        let lines = lines.map_err(|error| report.syntax_error(error)).ok()?;
        let position = header_among(&lines)?;
        let (header, below) = (&lines[position], &lines[position + 1..]);
        let line = match report
            .files
            .locate([header[0].place].into_iter())
            .pop_first()?
            .1
            .position
        {
            Position::Text { line, .. } | Position::Cell { row: line, .. } => {
                (position > 0).then_some(line as usize)
            }
            Position::Byte(_) => None,
        };
        let comment = comment_mark(below);
        let skipped_rows = if comment.is_some() {
            0
        } else {
            describing_rows(below)
        };
        Some(Layout {
            columns: columns(header),
            line,
            header_has_numbers: header.iter().any(is_number),
            skipped_rows,
            comment,
        })
    })?;
    let Some(
        layout @ Layout {
            line,
            skipped_rows,
            comment,
            ..
        },
    ) = &layout
    else {
        return Ok(None);
    };
    // Without `header`, the manifest still holds when a row is added above.
    let Loaded {
        rows,
        header,
        dialect,
    } = match load(loader, file, format, sheet, layout, None) {
        Err(_) if line.is_some() => load(loader, file, format, sheet, layout, *line)?,
        outcome => outcome?,
    };

    let settings = [
        ("path", Some(string(file))),
        ("sheet", sheet.map(string)),
        ("header", header.map(|it| it.to_string())),
        (
            "skip",
            (*skipped_rows > 0).then(|| skipped_rows.to_string()),
        ),
        ("comment", comment.map(string)),
        ("quotes", dialect.quotes.map(|quotes| string(quotes.name()))),
    ];
    let mut source: Vec<_> = settings
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect();
    if dialect.has_short_rows {
        source.push(allow_setting([ProblemKind::ShortRow]));
    }
    let note = dialect.note();
    let guess = layout
        .guess()
        .into_iter()
        .chain(note.clone())
        .reduce(|a, b| a + "; " + &b);
    Ok(Some(Find {
        part: None,
        source,
        guess,
        note,
        rows,
    }))
}

fn is_number(cell: &Node) -> bool {
    cell.is_number() || is_number_literal(cell.cell_text().trim())
}

/// The first line that is more than half as full as most are, which a title is not.
fn header_among(lines: &[Vec<Node>]) -> Option<usize> {
    let filled = |line: &Vec<Node>| line.iter().filter(|cell| !cell.is_blank_cell()).count();
    let mut counts: Vec<usize> = lines.iter().map(filled).collect();
    counts.sort_unstable();
    let usual = *counts.get(counts.len() / 2)?;
    let is_marked = |line: &Vec<Node>| filled(line) > 1 && line[0].cell_text().starts_with("##");
    lines
        .iter()
        .position(|line| is_marked(line) || 2 * filled(line) > usual)
}

/// How many lines at the top have words where all below have numbers, the first column included, as types and captions
/// do.
fn describing_rows(below: &[Vec<Node>]) -> usize {
    const MOST: usize = 3;
    let count = below
        .iter()
        .take_while(|line| !line.iter().any(is_number))
        .count();
    let (top, rest) = below.split_at(count);
    let is_numeric = |&column: &usize| {
        rest.iter()
            .all(|line| line.get(column).is_some_and(is_number))
    };
    let numeric: Vec<usize> = (0..rest.first().map_or(0, Vec::len))
        .filter(is_numeric)
        .collect();
    let is_word = |cell: &Node| {
        cell.cell_text().contains(char::is_alphabetic)
            && !super::infer::is_null_word(cell.cell_text())
    };
    let describes = |line: &Vec<Node>| {
        numeric
            .iter()
            .all(|&column| line.get(column).is_some_and(is_word))
    };
    if count <= MOST && numeric.first() == Some(&0) && top.iter().all(describes) {
        count
    } else {
        0
    }
}

/// The header's names. Where two are alike, neither can be asked for, so `*` asks for them, and the trial says why.
fn columns(header: &[Node]) -> Vec<String> {
    let names: Vec<&str> = header.iter().map(|cell| cell.cell_text().trim()).collect();
    let mut seen = HashSet::default();
    let repeated: HashSet<&str> = names
        .iter()
        .copied()
        .filter(|name| !name.is_empty() && !seen.insert(*name))
        .collect();
    let distinct = names
        .iter()
        .filter(|name| !repeated.contains(*name))
        .map(|name| name.to_string());
    distinct.chain([ANY_NAME.to_owned()]).collect()
}

/// A mark that starts some of the lines below the header, but not all, as colours such as `#ff0000` would.
fn comment_mark(below: &[Vec<Node>]) -> Option<&'static str> {
    COMMENT_MARKS.into_iter().find(|mark| {
        let marked = below
            .iter()
            .filter(|line| line[0].cell_text().starts_with(mark))
            .count();
        marked > 0 && (marked < below.len() || *mark == "##")
    })
}
