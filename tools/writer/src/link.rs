//! Puts records in key order, turns refs into row numbers, and fills in backrefs.

use lorepack_format::{Kind, NodeDef};
use rayon::slice::ParallelSliceMut;

use crate::Error;
use crate::cell::Cell;
use crate::layout::{TableLayout, written_kind};

/// Every table's records, ready to be encoded.
pub(crate) struct Linked {
    pub tables: Vec<TableLayout>,
    /// By table, in key order.
    pub records: Vec<Vec<Cell>>,
    /// By table, each record's key fields in turn, as they were before refs became row numbers.
    keys: Vec<Vec<Cell>>,
}

impl Linked {
    pub fn new(tables: Vec<TableLayout>, mut records: Vec<Vec<Cell>>) -> Result<Self, Error> {
        let keys = tables
            .iter()
            .zip(&mut records)
            .map(|(table, records)| sort_by_key(table, records))
            .collect();
        let mut linked = Self {
            tables,
            records: Vec::new(),
            keys,
        };
        for (table, records) in records.iter_mut().enumerate() {
            linked.check_keys_differ(table)?;
            for (row, record) in records.iter_mut().enumerate() {
                linked.link(&linked.tables[table].def.root, record, "", (table, row))?;
            }
        }
        linked.records = records;
        linked.fill_backrefs();
        Ok(linked)
    }

    /// The key of a record, as it was written.
    pub fn key(&self, table: usize, row: usize) -> impl Iterator<Item = crate::Value> {
        let layout = &self.tables[table];
        let width = layout.def.key.len();
        let fields = layout
            .key_positions()
            .zip(&self.keys[table][row * width..])
            .map(|(position, cell)| {
                cell.to_key_value(written_kind(
                    &self.tables,
                    &layout.def.root.children[position].kind,
                ))
            });
        fields.chain((width == 0).then(|| (row as u64).into()))
    }

    /// The key of a record that a ref can point to, which has one field.
    pub fn only_key(&self, table: u16, row: u64) -> &Cell {
        &self.keys[usize::from(table)][row as usize]
    }

    fn describe_key(&self, table: usize, row: usize) -> String {
        self.key(table, row)
            .map(|field| field.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn check_keys_differ(&self, table: usize) -> Result<(), Error> {
        let keys = self.keys[table].chunks(self.tables[table].def.key.len().max(1));
        match keys.clone().zip(keys.skip(1)).position(|(a, b)| a == b) {
            Some(row) => Err(Error::DuplicateKey {
                table: self.tables[table].name.clone(),
                key: self.describe_key(table, row),
            }),
            None => Ok(()),
        }
    }

    fn link(
        &self,
        node: &NodeDef,
        cell: &mut Cell,
        field: &str,
        owner: (usize, usize),
    ) -> Result<(), Error> {
        match node.kind {
            Kind::Struct | Kind::Union { .. } => (node.children.iter().zip(cell.parts_mut()))
                .try_for_each(|(child, part)| self.link(child, part, &child.name, owner)),
            Kind::List { .. } => cell
                .parts_mut()
                .iter_mut()
                .try_for_each(|part| self.link(&node.children[0], part, field, owner)),
            Kind::Ref { .. } if *cell == Cell::Null => Ok(()),
            Kind::Ref { table } => {
                let row = self.keys[usize::from(table)]
                    .binary_search(cell)
                    .map_err(|_| Error::DanglingRef {
                        table: self.tables[owner.0].name.clone(),
                        key: self.describe_key(owner.0, owner.1),
                        field: field.to_owned(),
                        target: node.type_name.clone(),
                        target_key: cell
                            .to_key_value(written_kind(&self.tables, &node.kind))
                            .to_string(),
                    })?;
                *cell = Cell::Ordinal(row as u64);
                Ok(())
            }
            Kind::Bool | Kind::Int(_) | Kind::F32 | Kind::F64 | Kind::Enum { .. } => Ok(()),
            Kind::String | Kind::Text { .. } | Kind::Json | Kind::Unknown => Ok(()),
        }
    }

    fn fill_backrefs(&mut self) {
        for table in 0..self.tables.len() {
            for (position, field) in self.tables[table].def.root.children.iter().enumerate() {
                let Kind::List {
                    backref: Some(path),
                    ..
                } = &field.kind
                else {
                    continue;
                };
                let Kind::Ref { table: source } = field.children[0].kind else {
                    continue;
                };
                let steps: Vec<&str> = path.split('.').skip(1).collect();
                let mut sources = vec![Vec::new(); self.records[table].len()];
                for row in 0..self.records[usize::from(source)].len() as u64 {
                    for target in self.reach(source, row, &steps) {
                        sources[target as usize].push(Cell::Ordinal(row));
                    }
                }
                for (record, sources) in self.records[table].iter_mut().zip(sources) {
                    record.parts_mut()[position] = Cell::Parts(sources.into());
                }
            }
        }
    }

    /// The distinct rows that a record points to along `steps`, which end at a ref.
    fn reach(&self, table: u16, row: u64, steps: &[&str]) -> Vec<u64> {
        let record = |table: u16, row: u64| &self.records[usize::from(table)][row as usize];
        let root = |table: u16| &self.tables[usize::from(table)].def.root;
        let (mut node, mut cells, mut rows) = (root(table), vec![record(table, row)], Vec::new());
        for step in steps {
            let position = node
                .children
                .iter()
                .position(|field| field.name == *step)
                .expect("the path was checked");
            node = &node.children[position];
            cells
                .iter_mut()
                .for_each(|cell| *cell = cell.field(position));
            while let Kind::List { .. } = node.kind {
                (node, cells) = (
                    &node.children[0],
                    cells.into_iter().flat_map(Cell::parts).collect(),
                );
            }
            if let Kind::Ref { table } = node.kind {
                rows = cells.into_iter().filter_map(Cell::ordinal).collect();
                rows.sort_unstable();
                rows.dedup();
                (node, cells) = (
                    root(table),
                    rows.iter().map(|&row| record(table, row)).collect(),
                );
            }
        }
        rows
    }
}

/// Sorts `records` and gives their keys' fields, one record after another. Positions count as keys of one field.
fn sort_by_key(table: &TableLayout, records: &mut [Cell]) -> Vec<Cell> {
    if table.def.key.is_empty() {
        return (0..records.len() as u64).map(Cell::Ordinal).collect();
    }
    fn key<'a>(table: &'a TableLayout, record: &'a Cell) -> impl Iterator<Item = &'a Cell> {
        table.key_positions().map(|position| record.field(position))
    }
    records.par_sort_unstable_by(|a, b| key(table, a).cmp(key(table, b)));
    records
        .iter()
        .flat_map(|record| key(table, record).cloned())
        .collect()
}
