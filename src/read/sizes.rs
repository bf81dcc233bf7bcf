//! Where a pack's bytes go.

use std::collections::BTreeMap;

use lorepack_format::{File, Kind, NodeDef, blocks};

use crate::{Field, Pack, Result};

/// Where a file's bytes go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileSizes {
    /// The version of the file's format.
    pub format: u16,
    /// The length of the whole file.
    pub total: u64,
    /// The bytes of each kind of block, by a short description. The rest is the directory and the
    /// checksums.
    pub blocks: BTreeMap<&'static str, u64>,
    /// Likewise for the blocks that are about each table, by its name.
    pub tables: BTreeMap<String, BTreeMap<&'static str, u64>>,
}

impl Pack {
    /// Where the bytes of the data file go.
    pub fn data_sizes(&self) -> Result<FileSizes> {
        let mut table_names = Vec::new();
        for table in self.tables() {
            table_names.push(table?.name());
        }
        FileSizes::of(self.data_file(), |owner| {
            let table = NodeDef::table_of(owner);
            table_names.get(usize::from(table)).copied()
        })
    }

    /// Where the bytes of the current language's file go.
    pub fn language_sizes(&self) -> Result<FileSizes> {
        // In a language file, the owner of a block is its text column.
        let mut table_of_column = BTreeMap::new();
        for table in self.tables() {
            let table = table?;
            add_text_columns(table.root(), table.name(), &mut table_of_column);
        }
        FileSizes::of(&self.texts()?.file, |column| {
            table_of_column
                .get(&(column & !blocks::Messages::FORMS_OWNER))
                .copied()
        })
    }
}

impl FileSizes {
    /// Adds up the blocks of `file`. `table_of` gives the name of the table of a block's owner.
    fn of<'p>(file: &File, table_of: impl Fn(u32) -> Option<&'p str>) -> Result<Self> {
        let mut sizes = Self {
            format: file.version(),
            total: file.byte_len(),
            blocks: BTreeMap::new(),
            tables: BTreeMap::new(),
        };
        for entry in file.directory() {
            let (id, len) = entry?;
            let description = blocks::describe(id.tag).unwrap_or("unknown blocks");
            *sizes.blocks.entry(description).or_default() += len;
            if !blocks::is_about_a_field(id.tag) {
                continue;
            }
            if let Some(table) = table_of(id.owner) {
                let table_sizes = sizes.tables.entry(table.to_owned()).or_default();
                *table_sizes.entry(description).or_default() += len;
            }
        }
        Ok(sizes)
    }
}

/// Records `table` as the table of each text column within `field`.
fn add_text_columns<'p>(
    field: &Field,
    table: &'p str,
    table_of_column: &mut BTreeMap<u32, &'p str>,
) {
    let field = field.innermost();
    if let Kind::Text { column } = field.stored_kind() {
        table_of_column.insert(*column, table);
    }
    for child in field.fields() {
        add_text_columns(child, table, table_of_column);
    }
}
