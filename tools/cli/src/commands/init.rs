use std::path::PathBuf;

use lorepack_compiler::{Drafter, MANIFEST_FILE};

use crate::failure::Failure;
use crate::output::messages::{self, counted};
use crate::output::progress::with_progress_bar;
use crate::output::save;

/// Draft a manifest from the files in a folder
///
/// Every row is read, for types, keys, nulls, likely refs and languages. The draft builds as it is,
/// and its guesses are marked. A manifest that is already there is never overwritten.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack init testdata/sheets")]
pub struct Init {
    /// The folder that holds the game's data
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// The encoding of the text files that are not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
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
        let path = path.strip_prefix(".").unwrap_or(&path);
        if path.exists() {
            return Err(Failure::Other(format!(
                "{} exists, and {ADVICE}",
                path.display()
            )));
        }
        let mut drafter = Drafter::new(&self.folder);
        if let Some(encoding) = &self.encoding {
            drafter = drafter.encoding(encoding);
        }
        let draft = with_progress_bar(|bar| {
            drafter
                .on_progress(move |step| bar.show_compiler(step))
                .draft()
        })?;
        save(path, draft.manifest.as_bytes(), false, ADVICE)?;
        for omission in &draft.omissions {
            messages::warning(&format!("left out {omission}"));
        }
        for note in &draft.notes {
            messages::note(note);
        }
        let path = path.display();
        let tables = counted(draft.tables, "table");
        let guesses = counted(draft.guesses, "line");
        let summary = format!("{path}: {tables}, with {guesses} marked \"guess\"");
        messages::success("drafted", &summary);
        Ok(())
    }
}
