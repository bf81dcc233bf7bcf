use crate::compilation::CompileOptions;
use crate::failure::Failure;
use crate::output::messages;

/// List every problem in a manifest and its sources, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack check testdata/game
  lorepack check testdata/game --deny-warnings --format json")]
pub struct Check {
    #[command(flatten)]
    options: CompileOptions,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        messages::success("checked", &messages::summary(&self.options.compile()?));
        Ok(())
    }
}
