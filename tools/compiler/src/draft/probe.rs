//! Reads a file that no manifest describes yet, and keeps the reason if that fails.

use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::toml::Settings;
use crate::files::View;
use crate::manifest::SourceSpec;
use crate::problem::ProblemKind;
use crate::report::Report;
use crate::source::{Loader, Row};
use crate::{Diagnostic, MANIFEST_FILE, Severity};

/// Rows that a table could be made of.
pub(super) struct Candidate {
    /// The worksheet or member that holds the rows, if its file has several.
    pub part: Option<String>,
    pub source: Settings,
    pub guess: Option<String>,
    /// What the user is told of the settings that its file needs.
    pub note: Option<String>,
    pub rows: Vec<Row>,
}

impl Candidate {
    pub fn new(source: Settings, rows: Vec<Row>) -> Self {
        Self {
            part: None,
            source,
            guess: None,
            note: None,
            rows,
        }
    }
}

/// Why something is left out of the draft. Its paths start at the folder that is drafted.
#[derive(Default, PartialEq)]
pub(super) struct Reason {
    /// The file and the position in it, if the error is in a source.
    location: Option<String>,
    message: String,
}

impl Reason {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            location: None,
            message: message.into(),
        }
    }

    /// The first error among `diagnostics`.
    pub fn first_error(diagnostics: &[Diagnostic], folder: &Path) -> Self {
        let is_error = |diagnostic: &&Diagnostic| diagnostic.severity == Severity::Error;
        let Some(error) = diagnostics.iter().find(is_error) else {
            return Self::default();
        };
        let folder_text = folder.display().to_string();
        let trimmed = folder_text.trim_end_matches(MAIN_SEPARATOR);
        let prefix = format!("{trimmed}{MAIN_SEPARATOR}");

        // A place in the draft itself would mean nothing to the user, who never sees that version.
        let mut location = None;
        if let Some(place) = &error.location
            && !place.file.ends_with(MANIFEST_FILE)
        {
            let mut relative = place.clone();
            if let Ok(file) = place.file.strip_prefix(folder) {
                relative.file = file.to_owned();
            }
            location = Some(relative.to_string());
        }
        Self {
            location,
            message: error.message.replace(&prefix, ""),
        }
    }

    /// The reason as a line that starts with its location, or else with `file`.
    pub fn with_file_name(&self, file: &str) -> String {
        let location = self.location.as_deref().unwrap_or(file);
        format!("{location}: {}", self.message)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Calls `read` with a source that has no settings, the file's path and an empty report. Fails with
/// the first error that `read` reports.
pub(super) fn try_read<T>(
    loader: &Loader<'_>,
    file: &str,
    read: impl FnOnce(SourceSpec, PathBuf, &mut Report) -> T,
) -> Result<T, Reason> {
    let mut report = Report::default();
    let place = report.files.start(Path::new(MANIFEST_FILE), View::Bytes);
    let mut source = SourceSpec::plain(file, place);
    // A draft has its own message for a file without rows.
    source.allowed = source.allowed.with(ProblemKind::NoRows);
    let outcome = read(source, loader.folder.join(file), &mut report);
    if report.has_errors() {
        return Err(Reason::first_error(&report.diagnostics(), loader.folder));
    }
    Ok(outcome)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Failure, Location, Position};

    #[test]
    fn a_location_keeps_a_subfolder_whose_name_ends_like_the_drafted_folder() {
        let folder = Path::new("data");
        let file = Path::new("metadata").join("items.json");
        let mut diagnostics = Failure::unplaced("not valid JSON".to_owned()).diagnostics;
        diagnostics[0].location = Some(Location {
            file: folder.join(&file),
            position: Position::Text { line: 1, column: 2 },
            cell: None,
        });
        assert_eq!(
            Reason::first_error(&diagnostics, folder).to_string(),
            format!("{}:1:2: not valid JSON", file.display())
        );
    }
}
