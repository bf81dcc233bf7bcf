use std::fs;
use std::path::PathBuf;

use crate::failure::Failure;
use crate::output::messages;

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack man -o man/man1")]
pub struct Man {
    /// The folder to write them to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Man {
    pub fn run(self, lorepack: clap::Command) -> Result<(), Failure> {
        fs::create_dir_all(&self.output)?;
        clap_mangen::generate_to(lorepack, &self.output)?;
        let main_page = self.output.join("lorepack.1");
        let summary = format!("{} and a page for each command", main_page.display());
        messages::success("wrote", &summary);
        Ok(())
    }
}
