use lorepack_compare::schema_changes;

use crate::failure::Failure;
use crate::language_files;
use crate::output::messages::{self, counted};
use crate::output::{Format, changes};
use crate::source::TwoPacks;

/// Fail if a client that was built for the old pack would break on the new one, and list why
///
/// Added tables, fields, enum values, union variants and languages break nothing. The exit status
/// is 1 if there is a break, and 3 if the packs cannot be read or the new one lacks a file.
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
        match self.list_breaks() {
            Ok(0) => {
                messages::success("compatible", "with clients built for the old pack");
                Ok(())
            }
            Ok(count) => Err(Failure::Other(format!(
                "{} would break old clients",
                counted(count, "change")
            ))),
            Err(failure @ Failure::Usage(_)) => Err(failure),
            Err(failure) => Err(Failure::CannotCompare(Box::new(failure))),
        }
    }

    /// Prints the breaking changes, and returns their number.
    fn list_breaks(&self) -> Result<usize, Failure> {
        let [old, new] = self.packs.open()?;
        let [old_folder, new_folder] = self.packs.folders();
        // The old pack's texts play no part, but clients will need all of the new one's.
        language_files::warn_of_missing(&old, old_folder)?;
        language_files::require_all(
            &new,
            new_folder,
            "finish copying the new pack, or build it again",
        )?;
        // Loading a language checks that its file belongs with the data.
        for tag in new.languages()? {
            new.with_language(&tag)?;
        }

        let mut breaking = schema_changes(&old, &new)?;
        breaking.retain(|change| change.breaks_clients);
        match changes::print(&breaking, self.format) {
            // The status must tell of any breaks, even if they cannot be printed.
            Err(failure) if breaking.is_empty() && !failure.is_closed_pipe() => Err(failure),
            _ => Ok(breaking.len()),
        }
    }
}
