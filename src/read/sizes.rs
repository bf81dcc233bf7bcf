//! Where a pack's bytes go.

use std::collections::BTreeMap;

use lorepack_format::{File, Kind, NodeDef, blocks};

use crate::{Field, Pack, Result};

/// Where a file's bytes go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileSizes {
    /// The length of the whole file.
    pub total: u64,
    /// The bytes of each kind of block, by a short description. The rest is the directory and the checksums.
    pub blocks: BTreeMap<&'static str, u64>,
    /// Likewise for the blocks that are about each table, by its name.
    pub tables: BTreeMap<String, BTreeMap<&'static str, u64>>,
}

impl Pack {
    /// Where the bytes of the data file go.
    pub fn data_sizes(&self) -> Result<FileSizes> {
        let names = self
            .tables()
            .map(|table| Ok(table?.name()))
            .collect::<Result<Vec<_>>>()?;
        FileSizes::of(self.data_file(), |owner| {
            names.get(usize::from(NodeDef::table_of(owner))).copied()
        })
    }

    /// Where the bytes of the current language's file go.
    pub fn language_sizes(&self) -> Result<FileSizes> {
        let mut names = BTreeMap::new();
        for table in self.tables() {
            let table = table?;
            for_each_column(table.root(), &mut |column| {
                names.extend([(column, table.name())])
            });
        }
        FileSizes::of(&self.texts()?.file, |column| names.get(&column).copied())
    }
}

impl FileSizes {
    fn of<'p>(file: &File, table_of: impl Fn(u32) -> Option<&'p str>) -> Result<Self> {
        let mut sizes = Self {
            total: file.byte_len(),
            blocks: BTreeMap::new(),
            tables: BTreeMap::new(),
        };
        for entry in file.directory() {
            let (id, len) = entry?;
            let what = blocks::describe(id.tag).unwrap_or("unknown blocks");
            *sizes.blocks.entry(what).or_default() += len;
            if let Some(table) = table_of(id.owner).filter(|_| blocks::is_about_a_field(id.tag)) {
                *sizes
                    .tables
                    .entry(table.to_owned())
                    .or_default()
                    .entry(what)
                    .or_default() += len;
            }
        }
        Ok(sizes)
    }
}

fn for_each_column(field: &Field, visit: &mut impl FnMut(u32)) {
    match field.innermost().stored_kind() {
        Kind::Text { column } => visit(*column),
        _ => field
            .innermost()
            .fields()
            .iter()
            .for_each(|child| for_each_column(child, visit)),
    }
}
