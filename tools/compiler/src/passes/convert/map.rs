//! Maps: from an object, a list of pairs, a cell such as `a=1;b=2`, or dotted columns.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lorepack_format::names::MAP_ENTRY;
use lorepack_writer::Type;

use super::Converter;
use crate::node::{Member, Node, Raw};
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::passes::tree::{MapEntry, Tree, sort_entries};

const PAIR: &str = "a key and its value, as a list of two or an object with `key` and `value`";

impl<'a> Converter<'a, '_> {
    pub(super) fn map(
        &mut self,
        plan: &'a FieldPlan<'a>,
        node: &'a Node,
        scope: Scope<'a>,
    ) -> Tree<'a> {
        let Some(pairs) = self.pairs(plan, node) else {
            return Tree::Invalid;
        };
        let [key_plan, value_plan] = plan.map_entry();
        // Where a key without a target is dropped with its entry, so is a null key.
        let key_type = if key_plan.spec.drops_dangling {
            &Type::Optional(key_plan.spec.ty.clone().into())
        } else {
            &key_plan.spec.ty
        };

        let mut places = HashMap::default();
        let mut entries = Vec::with_capacity(pairs.len());
        for [key_node, value_node] in pairs {
            let mut key = self.value(key_plan, key_type, key_node, scope);
            let value = self.given(value_plan, &value_plan.spec.ty, value_node, scope);
            if key == Tree::Null {
                continue;
            }
            if let Some(key_value) = key.key_value()
                && let Some(first) = places.insert(key_value, key_node.place)
            {
                let message = format!(
                    "{}: found the key {key_node} again, expected each once",
                    plan.label
                );
                self.report
                    .conflict(key_node.place, message, first, "the first");
                key = Tree::Invalid;
            }
            entries.push(MapEntry { key, value });
        }
        sort_entries(&mut entries);
        Tree::Map(entries)
    }

    /// Each key in `node` with its value, both still to be read.
    pub(super) fn pairs(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &'a Node,
    ) -> Option<Vec<[&'a Node; 2]>> {
        let mut pairs = Vec::new();
        match &node.raw {
            Raw::Object(members) => {
                for member in members {
                    let key = Node::string(member.name_place, member.name.clone());
                    pairs.push([self.scratch.node(key), &member.value]);
                }
            }
            Raw::Array(elements) => {
                for element in elements {
                    pairs.extend(self.expect(plan, element, pair_in(element).ok_or(PAIR)));
                }
                if pairs.len() < elements.len() {
                    return None;
                }
            }
            Raw::Cell(text) if text.trim_start().starts_with(['{', '[']) => {
                let parsed = self.json_in_cell(plan, node)?;
                return self.pairs(plan, parsed);
            }
            Raw::Cell(text) | Raw::String(text) => {
                let pieces = text.split(plan.separator());
                for piece in pieces.filter(|piece| !piece.trim().is_empty()) {
                    let Some(pair) = split_pair(piece, plan) else {
                        return self.expect(
                            plan,
                            node,
                            Err(plan.expectation(self.inputs.manifest)),
                        );
                    };
                    pairs.push(pair.map(|part| self.scratch.node(Node::cell(node.place, part))));
                }
            }
            _ => return self.expect(plan, node, Err(plan.expectation(self.inputs.manifest))),
        }
        Some(pairs)
    }

    /// The filled columns of a map, such as `stats.speed`, as the object that they stand for.
    pub(super) fn map_columns(&self, plan: &FieldPlan<'_>, scope: Scope<'_>) -> Option<&'a Node> {
        let [_, value_plan] = plan.map_entry();
        for path in plan.spec.paths() {
            let columns = scope.node.columns_under(&scope.prefix_for(path));
            plan.stats.borrow_mut().is_supplied |= !columns.is_empty();
            if let Some(object) = object_of(entries_in_columns(&columns, value_plan)) {
                return Some(self.scratch.node(object));
            }
        }
        None
    }
}

fn pair_in(node: &Node) -> Option<[&Node; 2]> {
    let [key, value] = match &node.raw {
        Raw::Array(pair) if pair.len() == 2 => [&pair[0], &pair[1]],
        _ => [
            node.find(MAP_ENTRY[0]).value()?,
            node.find(MAP_ENTRY[1]).value()?,
        ],
    };
    // A key is a scalar.
    key.text()?;
    Some([key, value])
}

/// Splits `a=1` or `a:1`.
fn split_pair<'t>(piece: &'t str, plan: &FieldPlan<'_>) -> Option<[&'t str; 2]> {
    let sign = if piece.contains('=') { '=' } else { ':' };
    let (key, value) = piece.split_once(sign)?;
    // `a=x, b=y` is two entries with another separator, unless the field has settled on one.
    if value.contains(sign) && !plan.spec.has_separator() {
        return None;
    }
    Some([key.trim(), value.trim()])
}

/// The entries that `columns` give, each of which has its name after the map's, and its cell if
/// that is filled.
fn entries_in_columns(
    columns: &[(&str, Option<&Node>)],
    value_plan: &FieldPlan<'_>,
) -> Vec<Member> {
    let mut entries = Vec::new();
    let mut members_by_key = BTreeMap::<&str, Vec<Member>>::new();
    for &(name, cell) in columns {
        let Some(cell) = cell else {
            continue;
        };
        // In `resist.fire.max`, what follows the key is a member of its value.
        match name.split_once('.') {
            Some((key, inner)) if !value_plan.holds_scalars() => {
                if !value_plan.hides(inner) {
                    let members = members_by_key.entry(key).or_default();
                    members.push(Member::new(inner, cell.clone()));
                }
            }
            _ => entries.push(Member::new(name, cell.clone())),
        }
    }
    for (key, members) in members_by_key {
        entries.extend(object_of(members).map(|value| Member::new(key, value)));
    }
    entries
}

/// `None` if there are no members.
fn object_of(members: Vec<Member>) -> Option<Node> {
    Some(Node {
        place: members.first()?.name_place,
        raw: Raw::Object(members.into()),
    })
}
