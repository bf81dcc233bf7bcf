//! Exports over one of the game's own catalogs, and keeps all that it holds.

use std::fs;
use std::path::Path;

use super::export::Entry;
use super::{Export, State};
use crate::Failure;
use crate::catalog::provenance::Provenance;
use crate::manifest::Format;

/// What an export does to an entry that its file has already.
#[derive(PartialEq, Eq)]
pub(super) enum Change {
    /// The entry has a translation that is nowhere else, so it stays as it is.
    Keep,
    /// It has the exported translation, and gets the export's comments and fuzzy flag.
    Annotate,
    /// It gets the exported translation too.
    Replace,
}

impl Export<'_> {
    /// If the game is built from the file at `path`, that file with this export merged into it. Its other entries,
    /// its comments and its plural forms stay.
    ///
    /// # Errors
    ///
    /// If the file is a source, but not a PO or xlsx catalog in this language, or has something that would be lost.
    pub fn merged_into(&self, path: &Path) -> Result<Option<Vec<u8>>, Failure> {
        let Ok(canonical) = path.canonicalize() else {
            return Ok(None);
        };
        let is_same_file =
            |other: &Path| other.canonicalize().is_ok_and(|other| other == canonical);
        if !self.survey.inputs.iter().any(|input| is_same_file(input)) {
            return Ok(None);
        }
        let refuse = |problem: &str| {
            Failure::unplaced(format!(
                "{} is one of the sources, and {problem}; choose another name",
                path.display()
            ))
        };
        let mut files = self.survey.catalog_files.iter();
        let file = files.find(|file| file.language == self.language && is_same_file(&file.path));
        let read = || fs::read(path).map_err(|error| refuse(&format!("cannot be read: {error}")));
        let merged = match file.and_then(|file| file.format) {
            Some(Format::Po) => self.merged_into_po(&read()?).map(String::into_bytes),
            Some(Format::Xlsx) => self.merged_into_xlsx(&read()?),
            _ => Err(format!(
                "is no PO or xlsx catalog for {} alone",
                self.survey.languages[self.language]
            )),
        };
        merged.map(Some).map_err(|problem| refuse(&problem))
    }
}

impl Entry<'_> {
    /// For the entry that a file has at this one's address, with `text` as its translation or its draft.
    pub(super) fn change_to(
        &self,
        text: &str,
        is_fuzzy: bool,
        provenance: Option<&Provenance>,
    ) -> Change {
        let state = &self.translation.state;
        let is_untouched_copy =
            provenance.is_some_and(|provenance| provenance.revision.exported(text));
        if text == state.text()
            && (text.is_empty() || !is_fuzzy || matches!(state, State::Fuzzy(..)))
        {
            Change::Annotate
        } else if text.is_empty() || (is_untouched_copy && !is_fuzzy) {
            Change::Replace
        } else {
            Change::Keep
        }
    }
}
