use lorepack::Scalar;

use crate::failure::Failure;
use crate::output::{RecordOptions, Shape};
use crate::source::PackArgument;

/// Print the record with a given key
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack get pack item 12
  lorepack get pack monster sap-boar --lang ja --format json
  lorepack get pack affinity fire wood --select factor")]
pub struct Get {
    #[command(flatten)]
    pack: PackArgument,
    /// The table's name
    table: String,
    /// One value for each field of the table's key
    #[arg(required = true, allow_negative_numbers = true)]
    key: Vec<String>,
    #[command(flatten)]
    options: RecordOptions,
}

impl Get {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.options.lang.as_deref())?;
        let table = pack.table(&self.table)?;
        let key: Vec<Scalar<'_>> = self
            .key
            .iter()
            .map(|value| Scalar::Input(value.into()))
            .collect();
        let missing = || {
            Failure::Other(format!(
                "{} has no record with the key {}",
                self.table,
                self.key.join(" ")
            ))
        };
        let record = table.get(key.as_slice())?.ok_or_else(missing)?;
        self.options
            .print(table, [Ok(record)].into_iter(), Shape::One)
    }
}
