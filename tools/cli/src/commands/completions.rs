use std::io::Write;

use clap_complete::Shell;

use crate::failure::Failure;
use crate::output::stdout;

/// Print a script with which a shell completes these commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack completions bash")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut lorepack: clap::Command) -> Result<(), Failure> {
        // `generate` panics on a closed pipe, so it writes to a buffer first.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut lorepack, "lorepack", &mut script);
        let mut out = stdout();
        out.write_all(&script)?;
        Ok(out.flush()?)
    }
}
