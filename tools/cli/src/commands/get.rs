use lorepack::Scalar;

use crate::failure::Failure;
use crate::output::{Cardinality, RecordOptions};
use crate::source::PackArgument;

/// Print the records with given keys
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack get pack item 12
  lorepack get pack item 12 4 1 --select name
  lorepack get pack monster sap-boar --lang ja --format json
  lorepack get pack affinity fire wood --select factor")]
pub struct Get {
    #[command(flatten)]
    pack: PackArgument,
    /// The table's name
    table: String,
    /// One value for each field of the table's key, and the same for any further record
    #[arg(required = true, allow_negative_numbers = true)]
    key: Vec<String>,
    #[command(flatten)]
    options: RecordOptions,
}

impl Get {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.options.lang.as_deref())?;
        let table = pack.table(&self.table)?;
        let values: Vec<Scalar<'_>> = self
            .key
            .iter()
            .map(|value| Scalar::Input(value.into()))
            .collect();
        // Values that do not make whole keys are taken as one key, which `get_many` then refuses.
        let mut key_len = table.key_fields().len();
        if !values.len().is_multiple_of(key_len) {
            key_len = values.len();
        }

        let found = table.get_many(values.chunks(key_len))?;
        let mut records = Vec::new();
        for (record, key) in found.zip(self.key.chunks(key_len)) {
            let Some(record) = record? else {
                let key = key.join(" ");
                let problem = format!("{} has no record with the key {key}", self.table);
                return Err(Failure::Other(problem));
            };
            records.push(record);
        }
        let cardinality = match records.len() {
            1 => Cardinality::One,
            _ => Cardinality::Many,
        };
        self.options
            .print(table, records.into_iter().map(Ok), cardinality)
    }
}
