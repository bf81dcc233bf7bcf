//! Lists: from an array, from a cell that holds one as JSON, or from text that is split at a separator.

use std::borrow::Cow;

use lorepack_writer::{Type, Value};

use super::plan::Content;
use super::scalar::{ScalarType, check_shown_text};
use super::{FieldPlan, Reader, Scope, all, unity};
use crate::node::{Figure, Node, Raw, Shown};

pub(super) const DEFAULT_SEPARATOR: &str = ";";

impl Reader<'_> {
    /// A list of what `read` makes of each of `items`, less the refs that it drops.
    pub(super) fn list<T>(
        &mut self,
        plan: &FieldPlan<'_>,
        items: impl Iterator<Item = T>,
        mut read: impl FnMut(&mut Self, T) -> Option<Value>,
    ) -> Option<Value> {
        let dropped = || plan.tally.borrow().dropped.len();
        let elements = all(items.map(|item| {
            let dropped_before = dropped();
            read(self, item)
                .map(|value| (value != Value::Null || dropped() == dropped_before).then_some(value))
        }))?;
        Some(Value::List(elements.into_iter().flatten().collect()))
    }

    /// The elements of `node`, each still to be read as an `element`.
    pub(super) fn elements<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        element: &Type,
        node: &'n Node,
        scope: Scope<'_>,
    ) -> Option<Cow<'n, [Node]>> {
        let is_scalar = !matches!(element.required(), Type::List(_)) && plan.holds_scalars();
        let separator = plan.spec.separator.as_deref().unwrap_or(DEFAULT_SEPARATOR);
        if let Content::Scalar(scalar) | Content::Ref { key: scalar, .. } = plan.content
            && !matches!(scalar, ScalarType::String)
            && is_scalar
            && unity::is_hex_array(node, scope.row)
        {
            return unity::elements(node, scope.row, scalar).map_or_else(
                |expected| self.mismatch(plan, node, expected),
                |it| Some(it.into()),
            );
        }
        let text = match &node.raw {
            Raw::Array(elements) => return Some(Cow::Borrowed(elements)),
            Raw::Cell(text) => text.trim(),
            // A spreadsheet takes `101,102,103` for one number, and keeps its commas as a format.
            Raw::Figure(figure) if is_split_as_shown(figure, separator, plan) => {
                match check_shown_text(node) {
                    Ok(()) => node.cell_text(),
                    Err(expected) => return self.mismatch(plan, node, &expected),
                }
            }
            Raw::String(text) if plan.spec.separator.is_some() || text.is_empty() => text.trim(),
            _ if is_scalar && node.text().is_some() => return Some(node.one_or_many().into()),
            _ => return self.mismatch(plan, node, "a list"),
        };
        if is_meant_as_json(
            text,
            is_scalar && plan.holds_text(),
            plan.spec.separator.is_some(),
        ) {
            return Some(self.json_in_cell(plan, node)?.one_or_many().to_vec().into());
        }
        if !is_scalar {
            return self.mismatch(plan, node, "a list in JSON");
        }

        let pieces = text
            .split(separator)
            .map(str::trim)
            .filter(|it| !it.is_empty() || (element.is_optional() && !text.is_empty()));
        let holds_numbers = matches!(plan.content, Content::Scalar(it) | Content::Ref { key: it, .. } if it.is_number());
        // `1,5` or `100 200 300` can be one number or several.
        let allowed_commas =
            usize::from(scope.row.decimal == Some(',') || text.contains(separator));
        let is_doubtful = |piece: &str| {
            (piece.contains(' ') && plan.spec.units.is_none())
                || piece.matches(',').count() > allowed_commas
        };
        if holds_numbers && plan.spec.separator.is_none() && pieces.clone().any(is_doubtful) {
            let advice = match scope.row.decimal {
                None => {
                    "set the field's `separator`, or the source's `decimal` if that is a decimal comma"
                }
                Some(_) => {
                    "set the field's `separator`, even to that one if these are grouped digits"
                }
            };
            return self.mismatch(
                plan,
                node,
                &format!("numbers separated by `{separator}`; {advice}"),
            );
        }
        Some(pieces.map(|piece| Node::cell(node.place, piece)).collect())
    }
}

/// Whether a workbook's number is read from the text that its cell shows, and not as one element.
fn is_split_as_shown(figure: &Figure, separator: &str, plan: &FieldPlan<'_>) -> bool {
    match &figure.shown {
        Shown::Digits => figure.digits.contains(separator),
        Shown::Text { text, quantity } => {
            quantity.is_none() || plan.spec.units.is_none() || text.contains(separator)
        }
        Shown::Unknown => true,
    }
}

/// Among texts, `[Rare] amulet` and `[{key}]` are not JSON, but what looks like a list of them, in any quotes, is meant
/// as one.
fn is_meant_as_json(cell: &str, holds_text: bool, has_separator: bool) -> bool {
    let Some(inside) = cell.strip_prefix('[').map(str::trim_start) else {
        return false;
    };
    let is_quoted = inside
        .strip_prefix('{')
        .map_or(inside, str::trim_start)
        .starts_with(['"', '\'', '“', '‘', '„', '«']);
    let is_bare_list = !has_separator
        && inside
            .strip_suffix(']')
            .is_some_and(|it| it.contains(',') && !it.contains(']'));
    !holds_text || is_quoted || is_bare_list || inside == "]" || inside.starts_with("null")
}
