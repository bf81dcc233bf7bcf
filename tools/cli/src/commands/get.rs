use lorepack::Scalar;

use crate::failure::Failure;
use crate::output::{Cardinality, RecordOptions};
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
        let Some(record) = table.get(key.as_slice())? else {
            let key = self.key.join(" ");
            let problem = format!("{} has no record with the key {key}", self.table);
            return Err(Failure::Other(problem));
        };
        let records = std::iter::once(Ok(record));
        self.options.print(table, records, Cardinality::One)
    }
}
