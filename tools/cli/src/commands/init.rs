use std::path::PathBuf;

use lorepack_compiler::MANIFEST_FILE;

use crate::failure::Failure;
use crate::output::messages::{self, counted};
use crate::output::save;

/// Draft a manifest from the files in a folder
///
/// Every row is read, for types, keys, nulls, likely refs and languages. The draft builds as it is, and its guesses
/// are marked. A manifest that is already there is never overwritten.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack init testdata/sheets")]
pub struct Init {
    /// The folder that holds the game's data
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
}

const ADVICE: &str = "is never overwritten; move it away for a new draft";

impl Init {
    pub fn run(self) -> Result<(), Failure> {
        if self.folder.is_file() {
            return Err(Failure::Other(format!(
                "{} is a file; give the folder that holds it",
                self.folder.display()
            )));
        }
        let path = self.folder.join(MANIFEST_FILE);
        if path.exists() {
            return Err(Failure::Other(format!(
                "{} exists, and {ADVICE}",
                path.display()
            )));
        }
        let draft = lorepack_compiler::draft(&self.folder)?;
        save(&path, draft.manifest.as_bytes(), false, ADVICE)?;
        draft
            .omissions
            .iter()
            .for_each(|omission| messages::warning(&format!("left out {omission}")));
        draft.notes.iter().for_each(|note| messages::note(note));
        let (tables, guesses) = (
            counted(draft.tables, "table"),
            counted(draft.guesses, "line"),
        );
        messages::success(
            "drafted",
            &format!(
                "{}: {tables}, with {guesses} marked \"guess\"",
                path.display()
            ),
        );
        Ok(())
    }
}
