use std::path::PathBuf;

use indicatif::DecimalBytes;
use lorepack::Pack;
use lorepack_compiler::{Compiled, Compiler};

use crate::compilation::{CompileOptions, with_progress};
use crate::failure::Failure;
use crate::language_files;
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
    /// Replace the pack in the folder even if it was built for another target, or for none
    #[arg(long)]
    replace_target: bool,
}

impl Build {
    pub fn run(mut self) -> Result<(), Failure> {
        let compiler = self.options.compiler();
        if !self.watch {
            return self.write(with_progress(compiler, Compiler::compile));
        }
        for outcome in compiler.watch() {
            match self.write(outcome) {
                // `--replace-target` is about the pack that was there at the start, and not about
                // one that someone puts there later.
                Ok(()) => self.replace_target = false,
                // No edit to the sources can fix this, so watching would be of no use.
                Err(failure @ Failure::Folder(lorepack_folder::Error::OtherTarget { .. })) => {
                    return Err(failure);
                }
                Err(failure) => {
                    failure.report();
                }
            }
            messages::note("watching for changes; Ctrl-C stops");
        }
        Ok(())
    }

    fn write(&self, outcome: Result<Compiled, lorepack_compiler::Failure>) -> Result<(), Failure> {
        let Compiled { pack, tables, .. } = self
            .options
            .report(outcome, |compiled| &compiled.diagnostics)?;
        if self.replace_target {
            pack.write_replacing_target(&self.output)?;
        } else {
            pack.write(&self.output)?;
        }
        language_files::warn_of_strays(&Pack::open(&self.output)?, &self.output)?;
        let folder = self.output.display();
        let summary = messages::summary(&tables, pack.languages.len());
        let size = DecimalBytes(pack.byte_len() as u64);
        messages::success("built", &format!("{folder}: {summary}, {size}"));
        Ok(())
    }
}
