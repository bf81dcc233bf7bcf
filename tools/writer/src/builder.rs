use std::path::Path;

use lorepack_format::spelling::suggest;

use crate::cell::{Cell, Checker};
use crate::layout::{TableLayout, lay_out};
use crate::link::Linked;
use crate::{Error, Schema, Value, encode, folder};

/// Gathers records and turns them into a pack. Their order matters only in tables keyed by position.
pub struct Builder {
    schema: Schema,
    tables: Vec<TableLayout>,
    records: Vec<Vec<Cell>>,
    last_resort: Vec<usize>,
}

impl Builder {
    /// A builder for `schema`, or all that is wrong with it.
    pub fn new(schema: Schema) -> Result<Self, Error> {
        let problems = schema.problems();
        if !problems.is_empty() {
            return Err(Error::Schema(problems));
        }
        let (tables, last_resort) = (lay_out(&schema), schema.fallback_chain(&schema.default_language));
        Ok(Self { records: vec![Vec::new(); tables.len()], schema, tables, last_resort })
    }

    /// Adds a record. One that does not fit its table is refused, and leaves the builder as it was.
    pub fn insert(&mut self, table: &str, record: Value) -> Result<(), Error> {
        let position = self.schema.table_position(table).ok_or_else(|| Error::UnknownTable {
            name: table.to_owned(),
            suggestion: suggest(table, self.tables.iter().map(|table| table.name.as_str())),
        })?;
        let checker = Checker { schema: &self.schema, tables: &self.tables, last_resort: &self.last_resort };
        let record = checker.check(&self.tables[position].def.root, record).map_err(|mismatch| Error::Value {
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
    pub fn finish_reporting(self, on_file: &(dyn Fn(&str) + Sync)) -> Result<PackFiles, Error> {
        encode::pack(&self.schema, &Linked::new(self.tables, self.records)?, on_file)
    }
}

/// The bytes of a pack.
#[derive(Clone, PartialEq, Eq)]
pub struct PackFiles {
    /// `data.lore`.
    pub data: Vec<u8>,
    /// Each language's tag and file, in the schema's order.
    pub languages: Vec<(String, Vec<u8>)>,
}

impl PackFiles {
    /// The file of the language with this tag.
    pub fn language(&self, tag: &str) -> Option<&[u8]> {
        self.languages.iter().find(|(it, _)| it == tag).map(|(_, bytes)| bytes.as_slice())
    }

    /// The size of all the files together.
    pub fn byte_len(&self) -> usize {
        self.data.len() + self.languages.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
    }

    /// Makes `folder` hold this pack, creating it if need be.
    ///
    /// Every new file is written aside and synced before any old one is replaced, so a failure destroys nothing and a
    /// running game keeps what it has mapped. Files that are already right are not touched. Lorepack files of
    /// languages that this pack lacks are removed.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        folder::write(folder.as_ref(), self)
    }
}

impl std::fmt::Debug for PackFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let languages = self.languages.iter().map(|(tag, bytes)| (tag.as_str(), bytes.len()));
        f.write_str("PackFiles with bytes ")?;
        f.debug_map().entry(&"data", &self.data.len()).entries(languages).finish()
    }
}
