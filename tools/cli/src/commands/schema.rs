use std::io::Write;

use lorepack_compiler::MANIFEST_SCHEMA;

use crate::failure::Failure;
use crate::output::stdout;

/// Print a JSON Schema of the manifest, which gives editors completion
///
/// Save it beside the manifest as lorepack.schema.json, and start the manifest with the line
/// `#:schema ./lorepack.schema.json`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack schema")]
pub struct Schema;

impl Schema {
    pub fn run(self) -> Result<(), Failure> {
        let mut out = stdout();
        out.write_all(MANIFEST_SCHEMA.as_bytes())?;
        Ok(out.flush()?)
    }
}
