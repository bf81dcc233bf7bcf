//! Maps: from an object, a list of pairs, a cell such as `a=1;b=2`, or dotted columns.

use std::borrow::Cow;

use foldhash::HashMap;
use lorepack_format::names::MAP_ENTRY;
use lorepack_writer::{Type, Value};

use super::list::DEFAULT_SEPARATOR;
use super::{FieldPlan, Reader, Scope, all};
use crate::node::{Member, Node, Raw};
use crate::scalar::Identity;

/// A key and its value.
pub(super) type Pair<'n> = [Cow<'n, Node>; 2];

impl Reader<'_> {
    pub(super) fn map(
        &mut self,
        plan: &FieldPlan<'_>,
        [key, value]: &[FieldPlan<'_>; 2],
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        // As an optional ref, a key without a target can be dropped, and its entry with it.
        let key_type = if key.spec.drops_dangling {
            &Type::Optional(key.spec.ty.clone().into())
        } else {
            &key.spec.ty
        };
        let mut places = HashMap::default();
        let entries = self
            .pairs(plan, node)?
            .into_iter()
            .map(|[key_node, value_node]| {
                let (key, value) = (
                    self.value(key, key_type, &key_node, scope),
                    self.given(value, &value.spec.ty, &value_node, scope),
                );
                let Some(identity) = Identity::of(key.as_ref()?) else {
                    return Some(None);
                };
                if let Some(first) = places.insert(identity, key_node.place) {
                    let message = format!(
                        "{}: found the key {key_node} again, expected each once",
                        plan.label
                    );
                    self.report
                        .conflict(key_node.place, message, first, "the first");
                    return None;
                }
                Some(Some(Value::List(vec![key?, value?])))
            });
        Some(Value::List(all(entries)?.into_iter().flatten().collect()))
    }

    pub(super) fn pairs<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &'n Node,
    ) -> Option<Vec<Pair<'n>>> {
        let pairs = match &node.raw {
            Raw::Object(members) => {
                let pair = |it: &'n Member| {
                    [
                        Cow::Owned(Node::string(it.name_place, it.name.clone())),
                        Cow::Borrowed(&it.value),
                    ]
                };
                Some(members.iter().map(pair).collect())
            }
            Raw::Array(elements) => {
                return all(elements
                    .iter()
                    .map(|it| pair_in(it).or_else(|| self.mismatch(plan, it, PAIR))));
            }
            Raw::Cell(text) if text.trim_start().starts_with(['{', '[']) => {
                let parsed = self.json_in_cell(plan, node)?;
                let owned = |pair: Pair<'_>| pair.map(|it| Cow::Owned(it.into_owned()));
                return Some(self.pairs(plan, &parsed)?.into_iter().map(owned).collect());
            }
            Raw::Cell(text) | Raw::String(text) => {
                let pieces =
                    text.split(plan.spec.separator.as_deref().unwrap_or(DEFAULT_SEPARATOR));
                let pair = |piece: &str| {
                    let mark = if piece.contains('=') { '=' } else { ':' };
                    // `a=x, b=y` is two entries with another separator, unless the field has settled on one.
                    let (key, value) = piece.split_once(mark).filter(|(_, value)| {
                        plan.spec.separator.is_some() || !value.contains(mark)
                    })?;
                    Some([key, value].map(|it| Cow::Owned(Node::cell(node.place, it.trim()))))
                };
                pieces
                    .filter(|piece| !piece.trim().is_empty())
                    .map(pair)
                    .collect()
            }
            _ => None,
        };
        pairs.or_else(|| self.mismatch(plan, node, &plan.expectation(self.manifest)))
    }
}

const PAIR: &str = "a key and its value, as a list of two or an object with `key` and `value`";

fn pair_in(node: &Node) -> Option<Pair<'_>> {
    let pair = match &node.raw {
        Raw::Array(pair) if pair.len() == 2 => [&pair[0], &pair[1]],
        _ => [
            node.find(MAP_ENTRY[0]).value()?,
            node.find(MAP_ENTRY[1]).value()?,
        ],
    };
    pair[0].text().map(|_| pair.map(Cow::Borrowed))
}

/// The filled columns of a map, such as `stats.speed`, as the object that they stand for.
pub(super) fn dotted_map(
    plan: &FieldPlan<'_>,
    [_, value]: &[FieldPlan<'_>; 2],
    scope: Scope<'_>,
) -> Option<Node> {
    let member = |name: &str, value: Node| Member {
        name: name.into(),
        name_place: value.place,
        value,
    };
    let object = |members: Vec<Member>| {
        Some(Node {
            place: members.first()?.name_place,
            raw: Raw::Object(members.into()),
        })
    };
    plan.spec.paths().iter().find_map(|path| {
        let mut columns = scope.node.columns_under(&scope.prefix_for(path));
        plan.tally.borrow_mut().is_supplied |= !columns.is_empty();
        // In `resist.fire.max`, what follows the key is a member of its value.
        let split = |name| str::split_once(name, '.').filter(|_| !value.holds_scalars());
        columns.retain(|(name, _)| split(name).is_none_or(|(_, member)| !value.hides(member)));
        columns.sort_by_key(|(name, _)| split(name).map(|(key, _)| key));
        let same_key =
            |a: &(_, _), b: &(_, _)| split(a.0).zip(split(b.0)).is_some_and(|(a, b)| a.0 == b.0);
        let entries = columns
            .chunk_by(same_key)
            .filter_map(|group| match split(group[0].0) {
                None => Some(member(group[0].0, group[0].1?.clone())),
                Some((key, _)) => {
                    let members = group
                        .iter()
                        .filter_map(|(name, cell)| Some(member(split(name)?.1, (*cell)?.clone())));
                    Some(member(key, object(members.collect())?))
                }
            });
        object(entries.collect())
    })
}
