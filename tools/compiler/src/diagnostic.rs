use std::fmt;
use std::path::PathBuf;

/// How many of a summed warning's other places its text shows.
const SHOWN_REPEATS: usize = 3;

/// Whether a problem stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It does.
    Error,
    /// It does only if warnings are denied.
    Warning,
    /// It never does: the manifest asked for what happened.
    Note,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, by way of the path that the manifest was given as.
    pub file: PathBuf,
    /// Where in it.
    pub position: Position,
    /// In a workbook or a CSV file, the cell's name as a spreadsheet shows it, such as `C14`.
    pub cell: Option<String>,
}

/// A place within a file, in the terms of its format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// In a text file.
    Text {
        /// From 1.
        line: u32,
        /// The character in that line, from 1.
        column: u32,
    },
    /// In a workbook.
    Cell {
        /// The worksheet's name.
        sheet: String,
        /// From 1.
        row: u32,
        /// From 1, which is column A.
        column: u32,
    },
    /// In a binary file, from 0.
    Byte(u64),
}

/// One problem in a manifest or a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// Whether it is an error only because warnings are denied.
    pub is_denied_warning: bool,
    /// A name for its kind, such as `near-name`. Every warning and note has one, and so do some
    /// errors.
    pub kind: Option<&'static str>,
    /// Where it is. Only a file that the caller named and that cannot be used has no place.
    pub location: Option<Location>,
    /// The field or setting, the value found, and what was expected.
    pub message: String,
    /// A second place that bears on it.
    pub related: Option<Related>,
    /// The later problems of the same kind and subject, which this one stands for.
    pub repeats: Vec<Diagnostic>,
}

/// A second place that bears on a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// Where it is.
    pub location: Location,
    /// What is there.
    pub message: String,
}

/// A compilation that met errors.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// All the errors, warnings and notes, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    /// The lines that follow its message: the related place, and a summary of the repeats.
    #[doc(hidden)]
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(related) = &self.related {
            lines.push(format!("{}: {}", related.location, related.message));
        }
        if !self.repeats.is_empty() {
            let places = self
                .repeats
                .iter()
                .filter_map(|repeat| repeat.location.as_ref())
                .take(SHOWN_REPEATS);
            let places = places
                .map(Location::to_string)
                .collect::<Vec<_>>()
                .join(", ");
            let rest = if self.repeats.len() > SHOWN_REPEATS {
                ", …"
            } else {
                ""
            };
            lines.push(format!(
                "and {} more like it: {places}{rest}",
                self.repeats.len()
            ));
        }
        lines
    }
}

impl Failure {
    pub(crate) fn unplaced(message: String) -> Self {
        let error = Diagnostic {
            severity: Severity::Error,
            is_denied_warning: false,
            kind: None,
            location: None,
            message,
            related: None,
            repeats: Vec::new(),
        };
        Self {
            diagnostics: vec![error],
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.file.display())?;
        match &self.position {
            Position::Text { line, column } => write!(f, "{line}:{column}"),
            Position::Cell { sheet, .. } => {
                write!(f, "{sheet}!{}", self.cell.as_deref().unwrap_or_default())
            }
            Position::Byte(offset) => write!(f, "byte {offset}"),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        for line in self.details() {
            write!(f, "\n  {line}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            writeln!(f, "{diagnostic}")?;
        }
        Ok(())
    }
}

/// As `Display`, since that is what `unwrap` and `main` in a build script show.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}
