//! `json` values, spelt one way whatever their source's format and layout.

use foldhash::HashMap;
use serde_json::value::RawValue;

use super::Converter;
use crate::node::{Member, Node, Raw};
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::passes::tree::Tree;
use crate::scalar::{Number, Scalar, ScalarType};

impl<'a> Converter<'a, '_> {
    pub(super) fn json(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &'a Node,
        scope: Scope<'_>,
    ) -> Tree<'a> {
        match self.json_text(plan, node, scope) {
            Some(text) => Tree::leaf(Scalar::String(text.into()), node),
            None => Tree::Invalid,
        }
    }

    fn json_text(&mut self, plan: &FieldPlan<'_>, node: &Node, scope: Scope<'_>) -> Option<String> {
        if node.text().is_some() || node.is_null() {
            self.exposure.note_value(plan, node, scope);
        }
        match &node.raw {
            Raw::Null => Some("null".to_owned()),
            Raw::Bool(text) => Some(text.to_ascii_lowercase()),
            Raw::String(text) | Raw::Date(text) => Some(json_string(text)),
            Raw::Plural(plural) => Some(json_string(plural.text())),
            Raw::Number(text) => {
                self.expect(plan, node, json_number(text).ok_or("a finite number"))
            }
            Raw::SheetNumber(sheet_number) => {
                self.expect(plan, node, ScalarType::F64.read(node, None, None))?;
                Some(sheet_number.digits.to_string())
            }
            Raw::Cell(_) => {
                let parsed = self.json_in_cell(plan, node)?;
                self.json_text(plan, parsed, scope)
            }
            Raw::Array(elements) => {
                let mut texts = Vec::new();
                for element in elements {
                    texts.push(self.json_text(plan, element, scope));
                }
                Some(format!("[{}]", comma_separated(texts)?))
            }
            Raw::Object(members) => self.json_object(plan, members, scope),
            Raw::Error(_) | Raw::Row(..) => self.expect(plan, node, Err("JSON")),
        }
    }

    fn json_object(
        &mut self,
        plan: &FieldPlan<'_>,
        members: &[Member],
        scope: Scope<'_>,
    ) -> Option<String> {
        let mut places = HashMap::default();
        let mut texts = Vec::new();
        for member in members {
            if let Some(first) = places.insert(&member.name, member.name_place) {
                self.report_twice(plan, first, member.name_place);
                texts.push(None);
                continue;
            }
            let value = self.json_text(plan, &member.value, scope);
            texts.push(value.map(|value| format!("{}:{value}", json_string(&member.name))));
        }
        Some(format!("{{{}}}", comma_separated(texts)?))
    }
}

/// `None` if any of the parts is.
fn comma_separated(parts: Vec<Option<String>>) -> Option<String> {
    let parts: Option<Vec<String>> = parts.into_iter().collect();
    Some(parts?.join(","))
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// As written if JSON allows that, which it does not for `+1`, `.5` or `0x10`.
fn json_number(written: &str) -> Option<String> {
    let number = Number::from_literal(written).ok()?;
    if serde_json::from_str::<&RawValue>(written).is_ok() {
        return Some(written.to_owned());
    }
    match number.to_integer() {
        Some(integer) => Some(integer.to_string()),
        None => Some(format!("{:?}", number.to_float()?)),
    }
}
