use lorepack_compare::schema_changes;

use crate::failure::Failure;
use crate::output::messages::{self, counted};
use crate::output::{Format, changes};
use crate::source::TwoPacks;

/// Fail if a client that was built for the old pack would break on the new one, and list why
///
/// Added tables, fields, enum values, union variants and languages break nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack compat pack testdata/game")]
pub struct Compat {
    #[command(flatten)]
    packs: TwoPacks,
    /// How to print
    #[arg(long, default_value = "table")]
    format: Format,
}

impl Compat {
    pub fn run(self) -> Result<(), Failure> {
        let [old, new] = self.packs.open()?;
        let mut breaking = schema_changes(&old, &new)?;
        breaking.retain(|change| change.breaks_clients);
        let printed = changes::print(&breaking, self.format);
        // The status must tell of them, even if they cannot be printed.
        if !breaking.is_empty() {
            return Err(Failure::Other(format!("{} would break old clients", counted(breaking.len(), "change"))));
        }
        messages::success("compatible", "with clients built for the old pack");
        printed
    }
}
