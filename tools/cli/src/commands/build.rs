use std::path::PathBuf;

use indicatif::DecimalBytes;

use crate::compilation::CompileOptions;
use crate::failure::Failure;
use crate::output::messages;

/// Compile a manifest's sources into a pack
///
/// If anything is wrong, every problem is listed and the previous pack stays as it was.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack build testdata/game -o pack
  lorepack build testdata/game/lorepack.toml --output pack")]
pub struct Build {
    #[command(flatten)]
    options: CompileOptions,
    /// The folder to write the pack to
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
}

impl Build {
    pub fn run(self) -> Result<(), Failure> {
        let compiled = self.options.compile()?;
        compiled.pack.write(&self.output)?;
        let size = DecimalBytes(compiled.pack.byte_len() as u64);
        messages::success("built", &format!("{}: {}, {size}", self.output.display(), messages::summary(&compiled)));
        Ok(())
    }
}
