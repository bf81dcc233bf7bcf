//! Derives a backref from the refs that it reverses.
//!
//! One whose path leads through another table is stored as any other list of refs.

use lorepack_encode::{Cells, Table};
use lorepack_format::{Kind, NodeDef};

/// The cells of a backref and of its element.
pub(super) struct Backref<'a> {
    pub lengths: Cells<'a>,
    pub referrers: Cells<'a>,
}

/// If `node` is a backref, the number of the table whose records it lists.
pub(super) fn referring_table(node: &NodeDef) -> Option<usize> {
    let Kind::List {
        backref: Some(_), ..
    } = node.kind
    else {
        return None;
    };
    match node.children[0].kind {
        Kind::Ref { table } => Some(table.into()),
        _ => None,
    }
}

/// The nodes of `referring` that are refs to the table `target`, other than in its own backrefs.
pub(super) fn sources(referring: &Table<'_>, target: usize) -> Vec<u16> {
    let mut numbers = Vec::new();
    for field in referring
        .def
        .root
        .children
        .iter()
        .filter(|own| referring_table(own).is_none())
    {
        for node in field.in_preorder() {
            if matches!(node.kind, Kind::Ref { table } if usize::from(table) == target) {
                numbers.push(node.number);
            }
        }
    }
    numbers
}

/// For each of a table's `record_count` records, those of `referring` whose node `source` refers to it.
pub(super) fn derive(
    referring: &Table<'_>,
    source: u16,
    record_count: usize,
) -> Option<Backref<'static>> {
    let Cells::Ordinals(targets) = &referring.columns[usize::from(source)].cells else {
        return None;
    };
    let mut pairs = Vec::new();
    for (target, record) in targets.iter().zip(records_of_rows(referring, source)?) {
        pairs.extend(target.map(|target| (target, record)));
    }
    // The records already rise, and the stable sort keeps them so.
    pairs.sort_by_key(|&(target, _)| target);
    pairs.dedup();

    let mut lengths = vec![0; record_count];
    let mut referrers = Vec::with_capacity(pairs.len());
    for (target, record) in pairs {
        *lengths.get_mut(usize::try_from(target).ok()?)? += 1;
        referrers.push(Some(record));
    }
    Some(Backref {
        lengths: Cells::Lengths(lengths.into_iter().map(Some).collect()),
        referrers: Cells::Ordinals(referrers),
    })
}

/// For each row of the node with this `number`, the record that it is part of.
fn records_of_rows(table: &Table<'_>, number: u16) -> Option<Vec<u64>> {
    let record_count = table.columns[0].cells.row_count() as u64;
    let mut records = Vec::from_iter(0..record_count);
    let mut node = &table.def.root;
    while node.number != number {
        if let Cells::Lengths(lengths) = &table.columns[usize::from(node.number)].cells {
            let mut of_elements = Vec::new();
            for (record, length) in records.into_iter().zip(lengths) {
                of_elements.extend(std::iter::repeat_n(record, length.unwrap_or(0) as usize));
            }
            records = of_elements;
        }
        // Nodes are numbered in preorder, so it lies within the last child that is not after it.
        node = node.children.iter().rfind(|child| child.number <= number)?;
    }
    Some(records)
}
