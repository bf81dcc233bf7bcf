//! Reads a file that no manifest describes yet, and keeps the reason if that fails.

use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::model::Note;
use super::source::Source;
use crate::manifest::{self, Format, SourceSpec};
use crate::problem::ProblemKind;
use crate::report::Report;
use crate::source::{Loader, Row};
use crate::{Diagnostic, MANIFEST_FILE, Severity};

/// Reads files as a build would read a draft's sources.
pub(super) struct Probe<'a> {
    pub loader: Loader<'a>,
    /// The encoding of the text files that are not UTF-8.
    pub encoding: Option<&'a str>,
}

impl Probe<'_> {
    /// Calls `read` with the source as a build would have it, its file's path and an empty report.
    /// Fails with the first error that `read` reports.
    pub fn read<T>(
        &self,
        source: &Source,
        read: impl FnOnce(SourceSpec, PathBuf, &mut Report) -> T,
    ) -> Result<T, Reason> {
        let mut report = Report::default();
        let mut outcome = None;
        if let Some(mut spec) = manifest::parse_source(&source.to_toml(), &mut report) {
            // A draft has its own message for a file without rows.
            spec.allowed = spec.allowed.with(ProblemKind::NoRows);
            spec.reads_tags = true;
            let path = self.loader.folder.join(&source.path);
            outcome = Some(read(spec, path, &mut report));
        }
        match outcome {
            Some(outcome) if !report.has_errors() => Ok(outcome),
            _ => Err(Reason::first_error(
                &report.diagnostics(),
                self.loader.folder,
            )),
        }
    }

    /// The rows of a source, with the `wanted` columns if it is a sheet.
    pub fn rows(&self, source: &Source, wanted: &[String]) -> Result<Vec<Row>, Reason> {
        self.read(source, |spec, path, report| {
            self.loader.read(&spec, &[path], wanted, false, report)
        })
    }

    /// Calls `read` with each way to read `file`, the plainest first, until one works. Fails with
    /// the reason of the last way whose encoding was the file's.
    pub fn in_any_dialect<T>(
        &self,
        file: &str,
        read: impl Fn(&Source) -> Result<T, Reason>,
    ) -> Result<(Source, T), Reason> {
        let mut source = Source::new(file);
        let mut outcome = read(&source);
        if let Err(reason) = &outcome
            && reason.is_about_encoding()
        {
            let Some(encoding) = self.encoding else {
                return Err(reason.with_message(ENCODING_ADVICE));
            };
            source = source.with_string("encoding", encoding);
            outcome = read(&source);
        }
        let looser = match source.format() {
            Some(Format::Json | Format::JsonLines) => {
                Some(source.with("lenient", true.to_string()))
            }
            Some(Format::Properties) => Some(source.with_string("delimiter", "=")),
            _ => None,
        };
        match (outcome, looser) {
            (Ok(value), _) => Ok((source, value)),
            (Err(reason), None) => Err(reason),
            (Err(_), Some(looser)) => read(&looser).map(|value| (looser, value)),
        }
    }
}

const ENCODING_ADVICE: &str =
    "found bytes that are not UTF-8; name its encoding, as in `--encoding windows-1252`";

/// Why something is left out of the draft. Its paths start at the folder that is drafted.
#[derive(Clone, Default, PartialEq)]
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
        let error = diagnostics.iter().find(is_error);
        error.map_or_else(Self::default, |error| Self::of(error, folder))
    }

    pub fn of(error: &Diagnostic, folder: &Path) -> Self {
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

    /// The reason without its advice, for when the draft has followed that.
    pub fn without_advice(&self) -> Self {
        let (problem, _) = self.message.split_once("; ").unwrap_or((&self.message, ""));
        self.with_message(problem)
    }

    fn is_about_encoding(&self) -> bool {
        self.message.starts_with("found bytes that are not UTF-8")
    }

    fn with_message(&self, message: &str) -> Self {
        Self {
            location: self.location.clone(),
            message: message.to_owned(),
        }
    }

    /// The reason as a note on its location, or else on `file`.
    pub fn to_note(&self, file: &str) -> Note {
        Note::new(self.location.as_deref().unwrap_or(file), &self.message)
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
