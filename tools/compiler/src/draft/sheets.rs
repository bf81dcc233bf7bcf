//! Finds the settings with which a CSV file or a worksheet can be read.

use super::layout::Layout;
use super::probe::{Candidate, Reason, try_read};
use super::toml;
use crate::manifest::{Format, Quotes};
use crate::problem::ProblemKind;
use crate::source::{Loader, Row};

/// One candidate for a CSV file, and one for each visible worksheet. Empty sheets give none.
pub(super) fn candidates(
    loader: &Loader<'_>,
    file: &str,
    format: Format,
) -> Result<Vec<Result<Candidate, Reason>>, Reason> {
    let mut sheet_names = vec![None];
    if !format.is_delimited() {
        let visible = try_read(loader, file, |source, path, report| {
            loader
                .visible_sheets(&source, &path, format, &mut report.files)
                .map_err(|error| report.syntax_error(error))
        })?;
        sheet_names = visible.unwrap_or_default().into_iter().map(Some).collect();
    }

    let mut candidates = Vec::new();
    for name in sheet_names {
        let sheet = Sheet {
            loader,
            file,
            format,
            name,
        };
        match sheet.layout() {
            Ok(Some(layout)) => candidates.push(sheet.candidate(&layout)),
            Ok(None) => {}
            Err(reason) => candidates.push(Err(reason)),
        }
    }
    // A workbook's only table is named after the file.
    if let [Ok(only)] = &mut candidates[..] {
        only.part = None;
    }
    Ok(candidates)
}

/// The settings that a CSV file needs for the habits of the program that wrote it.
#[derive(Clone, Copy, Default)]
struct Dialect {
    quotes: Option<Quotes>,
    has_short_rows: bool,
}

impl Dialect {
    /// The dialects to try for a format, the plainest first.
    fn all_for(format: Format) -> Vec<Self> {
        // Commas and semicolons are never read without quotes, since any file would pass that way,
        // and with wrong values.
        let quote_styles: &[Option<Quotes>] = match format {
            Format::Csv => &[None, Some(Quotes::Backslash)],
            Format::Tsv => &[None, Some(Quotes::None), Some(Quotes::Doubled)],
            _ => return vec![Self::default()],
        };
        let mut dialects = Vec::new();
        for has_short_rows in [false, true] {
            for &quotes in quote_styles {
                dialects.push(Self {
                    quotes,
                    has_short_rows,
                });
            }
        }
        dialects
    }

    fn notes(self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.has_short_rows {
            notes.push(
                "some rows have fewer cells than the header, which `allow = [\"short-row\"]` takes \
                 as empty ones at the end; remove that to see whether they lack a delimiter"
                    .to_owned(),
            );
        }
        if let Some(quotes) = self.quotes {
            let name = quotes.name();
            notes.push(format!("its quotes are read as `quotes = \"{name}\"` says"));
        }
        notes
    }
}

/// A CSV file, or one worksheet of a workbook.
struct Sheet<'a> {
    loader: &'a Loader<'a>,
    file: &'a str,
    format: Format,
    /// The worksheet's name.
    name: Option<String>,
}

/// A sheet's rows, and the settings with which they were read.
struct Loaded {
    rows: Vec<Row>,
    header_line: Option<usize>,
    dialect: Dialect,
}

impl Sheet<'_> {
    /// `None` if the sheet is empty.
    fn layout(&self) -> Result<Option<Layout>, Reason> {
        try_read(self.loader, self.file, |mut source, path, report| {
            source.sheet = self.name.clone();
            let files = &mut report.files;
            match self.loader.first_lines(&source, &path, self.format, files) {
                Ok(lines) => Layout::of(&lines, files),
                Err(error) => {
                    report.syntax_error(error);
                    None
                }
            }
        })
    }

    fn candidate(&self, layout: &Layout) -> Result<Candidate, Reason> {
        // Try without the setting `header` first: the manifest then holds if a row is added above.
        let mut outcome = self.load(layout, None);
        if outcome.is_err() && layout.header_line.is_some() {
            outcome = self.load(layout, layout.header_line);
        }
        let loaded = outcome?;

        let mut source = vec![("path", toml::string(self.file))];
        if let Some(name) = &self.name {
            source.push(("sheet", toml::string(name)));
        }
        if let Some(line) = loaded.header_line {
            source.push(("header", line.to_string()));
        }
        if layout.skipped_rows > 0 {
            source.push(("skip", layout.skipped_rows.to_string()));
        }
        if let Some(mark) = layout.comment_mark {
            source.push(("comment", toml::string(mark)));
        }
        if let Some(quotes) = loaded.dialect.quotes {
            source.push(("quotes", toml::string(quotes.name())));
        }
        if loaded.dialect.has_short_rows {
            source.push(toml::allow_setting([ProblemKind::ShortRow]));
        }

        let notes = loaded.dialect.notes();
        let mut guesses = layout.guesses();
        guesses.extend_from_slice(&notes);
        Ok(Candidate {
            part: self.name.clone(),
            source,
            guess: join_clauses(&guesses),
            note: join_clauses(&notes),
            rows: loaded.rows,
        })
    }

    /// Reads the sheet in the first dialect that gives no error.
    fn load(&self, layout: &Layout, header_line: Option<usize>) -> Result<Loaded, Reason> {
        let mut first_failure = None;
        for dialect in Dialect::all_for(self.format) {
            let mut rows = Vec::new();
            let outcome = try_read(self.loader, self.file, |mut source, _, report| {
                source.sheet = self.name.clone();
                source.header = header_line;
                source.skipped_rows = layout.skipped_rows;
                source.comment = layout.comment_mark.map(Into::into);
                source.quotes = dialect.quotes;
                if dialect.has_short_rows {
                    source.allowed = source.allowed.with(ProblemKind::ShortRow);
                }
                rows = self.loader.load(&[source], &layout.columns, report).rows;
            });
            let Err(reason) = outcome else {
                return Ok(Loaded {
                    rows,
                    header_line,
                    dialect,
                });
            };
            if first_failure.is_none() {
                first_failure = Some((reason, rows));
            }
        }
        // An error that leaves rows may concern only one column. The repair finds out which.
        let (reason, rows) = first_failure.unwrap_or_default();
        if rows.is_empty() {
            return Err(reason);
        }
        Ok(Loaded {
            rows,
            header_line,
            dialect: Dialect::default(),
        })
    }
}

fn join_clauses(clauses: &[String]) -> Option<String> {
    if clauses.is_empty() {
        None
    } else {
        Some(clauses.join("; "))
    }
}
