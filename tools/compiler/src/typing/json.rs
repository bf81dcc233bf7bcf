//! `json` values, spelt one way whatever their source's format and layout.

use foldhash::HashMap;
use lorepack_writer::Value;
use serde_json::value::RawValue;

use super::scalar::ScalarType;
use super::{FieldPlan, Reader, Scope, all};
use crate::node::{Node, Raw};
use crate::scalar::Number;

impl Reader<'_> {
    pub(super) fn json(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        self.json_text(plan, node, scope).map(Value::String)
    }

    fn json_text(&mut self, plan: &FieldPlan<'_>, node: &Node, scope: Scope<'_>) -> Option<String> {
        if node.text().is_some() || node.is_null() {
            self.exposure.note_value(plan, node, scope);
        }
        match &node.raw {
            Raw::Null => Some("null".to_owned()),
            Raw::Bool(text) => Some(text.to_ascii_lowercase()),
            Raw::String(text) | Raw::Date(text) => Some(string(text)),
            Raw::Number(text) => {
                number(text).or_else(|| self.mismatch(plan, node, "a finite number"))
            }
            Raw::Figure(figure) => match ScalarType::F64.read(node, None, None) {
                Ok(_) => Some(figure.digits.to_string()),
                Err(expected) => self.mismatch(plan, node, &expected),
            },
            Raw::Cell(_) => {
                let parsed = self.json_in_cell(plan, node)?;
                self.json_text(plan, &parsed, scope)
            }
            Raw::Array(elements) => Some(format!(
                "[{}]",
                all(elements.iter().map(|it| self.json_text(plan, it, scope)))?.join(",")
            )),
            Raw::Object(members) => {
                let mut places = HashMap::default();
                let members = members.iter().map(|member| {
                    if let Some(first) = places.insert(&member.name, member.name_place) {
                        return self.twice(plan, first, member.name_place);
                    }
                    Some(format!(
                        "{}:{}",
                        string(&member.name),
                        self.json_text(plan, &member.value, scope)?
                    ))
                });
                Some(format!("{{{}}}", all(members)?.join(",")))
            }
            Raw::Fault(_) | Raw::Row(..) => self.mismatch(plan, node, "JSON"),
        }
    }
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// As written if JSON allows that, which it does not for `+1`, `.5` or `0x10`.
fn number(written: &str) -> Option<String> {
    let number = Number::from_literal(written).ok()?;
    if serde_json::from_str::<&RawValue>(written).is_ok() {
        return Some(written.to_owned());
    }
    number
        .to_integer()
        .map(|integer| integer.to_string())
        .or_else(|| Some(format!("{:?}", number.to_float()?)))
}
