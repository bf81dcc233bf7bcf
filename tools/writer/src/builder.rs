use lorepack_suggest::suggest;

use crate::cell::{Cell, Checker};
use crate::layout::{TableLayout, lay_out};
use crate::link::Linked;
use crate::projection::Projection;
use crate::{Error, PackFiles, Schema, Value, encode};

/// The most records that a table can have.
pub const MAX_RECORDS: usize = 10_000_000;

/// Gathers records and turns them into a pack. Their order matters only in tables keyed by position.
pub struct Builder {
    /// With all that any target has, which is how records are given.
    schema: Schema,
    /// The part of it that goes into the pack.
    packed: Schema,
    target: Option<String>,
    tables: Vec<TableLayout>,
    records: Vec<Vec<Cell>>,
    last_resort: Vec<usize>,
}

impl Builder {
    /// A builder for a `schema` that has no targets, or all that is wrong with it.
    pub fn new(schema: Schema) -> Result<Self, Error> {
        Self::with(schema, None)
    }

    /// A builder for one of the `schema`'s targets. It takes whole records, and leaves out what is only for others.
    pub fn for_target(schema: Schema, target: &str) -> Result<Self, Error> {
        Self::with(schema, Some(target))
    }

    fn with(schema: Schema, target: Option<&str>) -> Result<Self, Error> {
        let problems = schema.problems();
        if !problems.is_empty() {
            return Err(Error::Schema(problems));
        }
        if target.is_none() && !schema.targets.is_empty() {
            return Err(Error::NoTarget {
                targets: schema.targets,
            });
        }
        if let Some(name) = target.filter(|name| !schema.targets.iter().any(|it| it == name)) {
            return Err(Error::UnknownTarget {
                name: name.to_owned(),
                suggestion: schema.suggest_target(name),
            });
        }
        let (tables, last_resort) = (
            lay_out(&schema),
            schema.fallback_chain(&schema.default_language),
        );
        let packed = schema.shared_by(target.as_slice());
        Ok(Self {
            records: vec![Vec::new(); tables.len()],
            schema,
            packed,
            target: target.map(str::to_owned),
            tables,
            last_resort,
        })
    }

    /// Whether the pack will have this table.
    #[doc(hidden)]
    pub fn packs(&self, table: &str) -> bool {
        self.packed.table_position(table).is_some()
    }

    /// Adds a record. One that does not fit its table is refused, and leaves the builder as it was.
    pub fn insert(&mut self, table: &str, record: Value) -> Result<(), Error> {
        let position = self
            .schema
            .table_position(table)
            .ok_or_else(|| Error::UnknownTable {
                name: table.to_owned(),
                suggestion: suggest(table, self.tables.iter().map(|table| table.name.as_str())),
            })?;
        if self.records[position].len() == MAX_RECORDS {
            return Err(Error::TooManyRecords {
                table: table.to_owned(),
            });
        }
        let checker = Checker {
            schema: &self.schema,
            tables: &self.tables,
            last_resort: &self.last_resort,
        };
        let record = checker
            .check(&self.tables[position].def.root, record)
            .map_err(|mismatch| Error::Value {
                path: format!("{table}{}", mismatch.path),
                found: mismatch.found,
                expected: mismatch.expected,
            })?;
        self.records[position].push(record);
        Ok(())
    }

    /// Checks keys and refs, and encodes the pack, on all cores.
    pub fn finish(self) -> Result<PackFiles, Error> {
        self.finish_reporting(&|_| {})
    }

    /// Like [`finish`](Self::finish), and gives `on_file` the name of each file once it is encoded.
    #[doc(hidden)]
    pub fn finish_reporting(self, on_file: &(dyn Fn(&str) + Sync)) -> Result<PackFiles, Error> {
        // The encoders never see what is left out, so none of it can show in their choices.
        let Self {
            packed,
            target,
            tables: whole,
            records: given,
            ..
        } = self;
        let (tables, mut records) = (lay_out(&packed), Vec::new());
        let kept = whole
            .iter()
            .zip(given)
            .filter(|(table, _)| packed.table_position(&table.name).is_some());
        for ((whole, mut given), part) in kept.zip(&tables) {
            if whole.def.root != part.def.root {
                let projection = Projection::new(&whole.def.root, &part.def.root);
                given.iter_mut().for_each(|record| projection.apply(record));
            }
            records.push(given);
        }
        encode::pack(
            &packed,
            target.as_deref(),
            &Linked::new(tables, records)?,
            on_file,
        )
    }
}
