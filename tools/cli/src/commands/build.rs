use std::path::PathBuf;

use indicatif::DecimalBytes;
use lorepack_compiler::{Compiled, Compiler};

use crate::compilation::{CompileOptions, with_progress};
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
    /// Build again whenever the manifest or a source changes, until interrupted
    #[arg(long)]
    watch: bool,
}

impl Build {
    pub fn run(self) -> Result<(), Failure> {
        let compiler = self.options.compiler();
        if !self.watch {
            return self.write(with_progress(compiler, Compiler::compile));
        }
        for outcome in compiler.watch() {
            self.write(outcome).err().map(Failure::report);
            messages::note("watching for changes; Ctrl-C stops");
        }
        Ok(())
    }

    fn write(&self, outcome: Result<Compiled, lorepack_compiler::Failure>) -> Result<(), Failure> {
        let Compiled { pack, tables, .. } = self.options.report(outcome, |compiled| &compiled.diagnostics)?;
        pack.write(&self.output)?;
        let (summary, size) = (messages::summary(&tables, pack.languages.len()), DecimalBytes(pack.byte_len() as u64));
        messages::success("built", &format!("{}: {summary}, {size}", self.output.display()));
        Ok(())
    }
}
