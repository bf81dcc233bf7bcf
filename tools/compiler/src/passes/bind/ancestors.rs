//! Chooses the ancestor that a field is inherited from, and lists the operations since.
//!
//! This is prototype-chain lookup, field by field. The provider is the nearest row that gives the
//! whole field. Nothing older counts, and the operations of the provider and of each younger row
//! apply, oldest first. So a record is bound from source rows alone, without its parent's finished
//! value, at a cost of one lookup for each ancestor and operation.
//!
//! ```text
//! beast  hp = 100                     the provider of boar.hp
//! pig    copy-from beast, hp add 20   the first operation
//! boar   copy-from pig, hp times 2    the second, which gives 240
//! ```
//!
//! In a sheet, a row can fill only some of the dotted columns of a struct or a map. It is then no
//! provider, and its cells count as a `Set` operation.

use super::{Binding, Source};
use crate::manifest::Operation;
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;

/// `rows` is the record's own row and then its ancestors, from the nearest.
pub(super) fn bind<'a>(
    plan: &FieldPlan<'_>,
    rows: &[Scope<'a>],
    operation_prefixes: &'a [(Operation, String)],
    gives_unknown_id: impl FnMut(Scope<'a>) -> bool,
) -> Binding<'a> {
    let provider = find_provider(plan, rows, gives_unknown_id);
    let oldest = provider.unwrap_or(rows.len() - 1);

    let mut operations = Vec::new();
    for generation in (0..=oldest).rev() {
        let row = rows[generation];
        if Some(generation) != provider && plan.is_read_by_member(row) {
            operations.push((Operation::Set, row));
        }
        for (operation, prefix) in operation_prefixes {
            operations.push((*operation, row.within(row.node, prefix)));
        }
    }
    operations.retain(|(_, operands)| plan.mention(*operands).is_some());

    Binding {
        source: Source::Row(rows[provider.unwrap_or(0)]),
        operations,
    }
}

/// The position among `rows` of the one that the value starts from, if any has the field.
///
/// That is the nearest row that gives the whole field. A row that gives a text's id for which no
/// catalog has an entry is only the second choice. Failing both, it is the oldest row that gives a
/// part of the field.
pub(super) fn find_provider<'a>(
    plan: &FieldPlan<'_>,
    rows: &[Scope<'a>],
    mut gives_unknown_id: impl FnMut(Scope<'a>) -> bool,
) -> Option<usize> {
    let mut nearest_without_entry = None;
    let mut oldest_in_part = None;
    for (generation, &row) in rows.iter().enumerate() {
        if !plan.is_given(row) {
            continue;
        }
        if plan.is_read_by_member(row) {
            oldest_in_part = Some(generation);
        } else if gives_unknown_id(row) {
            nearest_without_entry.get_or_insert(generation);
        } else {
            return Some(generation);
        }
    }
    nearest_without_entry.or(oldest_in_part)
}
