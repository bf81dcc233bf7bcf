use lorepack_format::names::{DATA_FILE, language_file};

use crate::failure::Failure;
use crate::output::messages::{self, counted};
use crate::source::PackArgument;

/// Check every byte of a pack, and that its language files belong to its data
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack verify pack")]
pub struct Verify {
    #[command(flatten)]
    pack: PackArgument,
}

impl Verify {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(None)?;
        let mut outcomes = vec![(DATA_FILE.to_owned(), pack.verify_data())];
        let languages = pack.languages()?;
        for tag in &languages {
            outcomes.push((language_file(tag), pack.with_language(tag).and_then(|pack| pack.verify_language())));
        }
        for (file, outcome) in &outcomes {
            match outcome {
                Ok(()) => messages::success("verified", file),
                Err(error) => messages::error(&error.to_string()),
            }
        }
        // A client may well be shipped with its own language alone.
        let default_language = pack.default_language();
        if !languages.iter().any(|tag| tag == default_language) {
            messages::warning(&format!("there is no {}, the default language", language_file(default_language)));
        }
        match outcomes.iter().filter(|(_, outcome)| outcome.is_err()).count() {
            0 => Ok(()),
            failed => Err(Failure::Other(format!("{} failed", counted(failed, "file")))),
        }
    }
}
