use std::path::PathBuf;

use crate::failure::Failure;
use crate::output::messages;
use crate::source::compile;

/// List every problem in a manifest and its sources, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack check testdata/game")]
pub struct Check {
    /// The manifest, or the folder that holds lorepack.toml
    #[arg(default_value = ".")]
    manifest: PathBuf,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        messages::success("checked", &messages::summary(&compile(&self.manifest)?));
        Ok(())
    }
}
