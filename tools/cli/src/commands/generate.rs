use std::fs;
use std::path::PathBuf;

use lorepack_codegen::Model;

use crate::failure::Failure;
use crate::output::messages::{self, counted};
use crate::output::save;
use crate::source::PackArgument;

/// Write code with a type for each of a pack's tables, structs, enums and unions
///
/// The code finds its fields by name, so it keeps working on newer packs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack gen rust testdata/game -o src/data.rs")]
pub struct Generate {
    /// The language to write
    language: Language,
    #[command(flatten)]
    pack: PackArgument,
    /// The file to write. Only one that was generated is ever replaced.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
}

impl Generate {
    pub fn run(self) -> Result<(), Failure> {
        let model = Model::new(&self.pack.open(None)?)?;
        let code = match self.language {
            Language::Rust => lorepack_codegen::rust(&model),
        };
        let old = self.output.is_file().then(|| fs::read_to_string(&self.output).ok()).flatten();
        // A file that is left alone is not compiled again.
        if old.as_ref() != Some(&code) {
            let is_ours = old.is_some_and(|old| old.is_empty() || old.lines().next() == code.lines().next());
            save(&self.output, code.as_bytes(), is_ours, "was not generated; choose another name")?;
        }
        messages::success("generated", &format!("{}: {}", self.output.display(), counted(model.tables.len(), "table")));
        Ok(())
    }
}
