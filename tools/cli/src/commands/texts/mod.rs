mod export;
mod status;

use lorepack_compiler::Compiler;
use lorepack_compiler::texts::Survey;

use crate::compilation::{ManifestArgument, TargetOption, with_progress};
use crate::failure::Failure;
use crate::output::messages;

/// See what is left to translate, and hand it to translators
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack texts status testdata/game
  lorepack texts export testdata/game --lang ja --missing -o to-translate.po")]
pub struct Texts {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Status(status::Status),
    Export(export::Export),
}

impl Texts {
    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Status(command) => command.run(),
            Command::Export(command) => command.run(),
        }
    }
}

fn survey(source: &ManifestArgument, target: &TargetOption) -> Result<Survey, Failure> {
    let survey = with_progress(target.compiler(&source.manifest), Compiler::survey_texts)?;
    messages::diagnostics(&survey.diagnostics);
    Ok(survey)
}
