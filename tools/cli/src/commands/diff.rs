use lorepack_compare::Comparison;

use crate::failure::Failure;
use crate::language_files;
use crate::output::{Format, changes, messages};
use crate::source::TwoPacks;

/// List what changed between two packs, by key and field, in every language
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack diff pack testdata/game
  lorepack diff pack testdata/game --format json")]
pub struct Diff {
    #[command(flatten)]
    packs: TwoPacks,
    /// Keep to these tables
    #[arg(long = "table", value_name = "NAME", value_delimiter = ',')]
    tables: Vec<String>,
    /// Accept packs that lack some of their languages, and compare texts in those that both have
    #[arg(long)]
    partial: bool,
    /// How to print
    #[arg(long, default_value = "table")]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Result<(), Failure> {
        let [old, new] = self.packs.open()?;
        for (pack, folder) in [&old, &new].into_iter().zip(self.packs.folders()) {
            if self.partial {
                language_files::warn_of_missing(pack, folder)?;
            } else {
                language_files::require_all(
                    pack,
                    folder,
                    "restore what is missing, or pass --partial to compare the rest",
                )?;
            }
        }
        let comparison = Comparison::of_installed_languages(&old, &new)?;
        // A table that was added or removed is in only one of the packs.
        for name in &self.tables {
            if old.table(name).is_err() {
                new.table(name)?;
            }
        }
        let mut changes = comparison.changes()?;
        if !self.tables.is_empty() {
            changes.retain(|change| self.tables.iter().any(|name| change.table == Some(name)));
        }
        if changes.is_empty() && self.format == Format::Table {
            messages::note("no changes");
        }
        changes::print(&changes, self.format)
    }
}
