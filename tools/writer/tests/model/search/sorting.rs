//! The order of hits that are sorted by fields.

use std::cmp::Ordering;
use std::collections::VecDeque;

use lorepack_writer::Type;

use super::ranking::ExpectedHit;
use crate::filters::{SortKey, fields_within};
use crate::games::{FieldType, Game};
use crate::scan::{Scan, SortedRecord};

pub const LABEL: &str = "$label";

/// Where a path leads.
struct PathEnd<'g> {
    ty: &'g FieldType,
    has_list: bool,
    /// The table that holds the last field, and the path to it within that table.
    field: (usize, &'g [String]),
}

fn path_end<'g>(game: &'g Game, table: usize, path: &'g [String]) -> Option<PathEnd<'g>> {
    let mut fields = game.tables[table].fields.as_slice();
    let mut last_field = (table, path);
    let mut has_list = false;
    let mut end = None;
    for (position, name) in path.iter().enumerate() {
        let field = fields.iter().find(|field| field.name == *name)?;
        let ty = field.ty.innermost();
        has_list |= field.ty.is_list();
        end = Some(PathEnd {
            ty,
            has_list,
            field: last_field,
        });

        fields = fields_within(game, ty).unwrap_or_default();
        if let FieldType::Ref(target) = ty {
            last_field = (*target, &path[position + 1..]);
        }
    }
    end
}

/// The path to the names of a table's records, if its search paths give one, and whether it ends at
/// a translated text.
pub fn label(game: &Game, table: usize) -> Option<(&[String], bool)> {
    for path in &game.tables[table].search_paths {
        let end = path_end(game, table, path).unwrap();
        match end.ty {
            FieldType::Scalar(Type::Text | Type::String) if end.has_list => return None,
            FieldType::Scalar(Type::Text) => return Some((path, true)),
            FieldType::Scalar(Type::String) => return Some((path, false)),
            _ => {}
        }
    }
    None
}

/// Whether a record sorts by a field that holds the names of some table, perhaps through a ref.
fn sorts_by_name(game: &Game, record: SortedRecord) -> bool {
    let Some(end) = path_end(game, record.table, record.path) else {
        return false;
    };
    for table in 0..game.tables.len() {
        if let Some((path, true)) = label(game, table)
            && path_end(game, table, path).unwrap().field == end.field
        {
            return true;
        }
    }
    false
}

fn sorted_record<'p>(game: &'p Game, hit: &ExpectedHit, key: &'p SortKey) -> SortedRecord<'p> {
    let mut path = key.path.as_slice();
    if path == [LABEL] {
        (path, _) = label(game, hit.table).unwrap();
    }
    SortedRecord {
        table: hit.table,
        row: hit.row,
        path,
    }
}

fn order_by_key(scan: &Scan, key: &SortKey, a: &ExpectedHit, b: &ExpectedHit) -> Ordering {
    let a = sorted_record(scan.game, a, key);
    let b = sorted_record(scan.game, b, key);
    let is_collated =
        a.table == b.table || (sorts_by_name(scan.game, a) && sorts_by_name(scan.game, b));
    if !is_collated
        && let Some(folded_a) = scan.folded_sort_text(a)
        && let Some(folded_b) = scan.folded_sort_text(b)
    {
        let ascending = folded_a.cmp(&folded_b);
        return if key.is_descending {
            ascending.reverse()
        } else {
            ascending
        };
    }
    scan.record_order(a, b, key.is_descending)
}

fn order(scan: &Scan, keys: &[SortKey], a: &ExpectedHit, b: &ExpectedHit) -> Ordering {
    for key in keys {
        let ordering = order_by_key(scan, key, a, b);
        if ordering.is_ne() {
            return ordering;
        }
    }
    (a.table, a.row).cmp(&(b.table, b.row))
}

/// Sorts each table's hits, and merges those lists. One sort would not do, since texts can compare
/// in one way within a table and in another between tables.
pub fn sort<'e>(scan: &Scan, keys: &[SortKey], hits: &[ExpectedHit<'e>]) -> Vec<ExpectedHit<'e>> {
    let mut lists = Vec::new();
    for table in 0..scan.game.tables.len() {
        let mut list = hits.to_vec();
        list.retain(|hit| hit.table == table);
        list.sort_by(|a, b| order(scan, keys, a, b));
        lists.push(VecDeque::from(list));
    }

    let mut merged = Vec::new();
    loop {
        let unfinished = lists.iter_mut().filter(|list| !list.is_empty());
        match unfinished.min_by(|a, b| order(scan, keys, &a[0], &b[0])) {
            Some(list) => merged.extend(list.pop_front()),
            None => return merged,
        }
    }
}
