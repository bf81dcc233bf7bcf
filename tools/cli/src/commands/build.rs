use std::path::PathBuf;

use indicatif::DecimalBytes;

use crate::failure::Failure;
use crate::output::messages;
use crate::source::compile;

/// Compile a manifest's sources into a pack
///
/// If anything is wrong, every problem is listed and the previous pack stays as it was.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack build testdata/game -o pack
  lorepack build testdata/game/lorepack.toml --output pack")]
pub struct Build {
    /// The manifest, or the folder that holds lorepack.toml
    #[arg(default_value = ".")]
    manifest: PathBuf,
    /// The folder to write the pack to
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
}

impl Build {
    pub fn run(self) -> Result<(), Failure> {
        let compiled = compile(&self.manifest)?;
        compiled.pack.write(&self.output)?;
        let size = DecimalBytes(compiled.pack.byte_len() as u64);
        messages::success("built", &format!("{}: {}, {size}", self.output.display(), messages::summary(&compiled)));
        Ok(())
    }
}
