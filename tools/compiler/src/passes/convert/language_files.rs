//! Gives the texts of a field what the same record's rows say in the other languages' files.
//!
//! Each such row is converted as the record's own is, and the two trees are walked side by side.

use super::Converter;
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::passes::tree::{Text, Tree, field_plans};

impl<'a> Converter<'a, '_> {
    /// Reads a field of a record from the row at `scope`, and from that row's translations.
    pub fn translated_field(&mut self, plan: &'a FieldPlan<'a>, scope: Scope<'a>) -> Tree<'a> {
        let ty = &plan.spec.ty;
        let mut tree = self.field(plan, ty, scope);
        if scope.row.translations.is_empty() || !plan.has_texts() {
            return tree;
        }
        self.reads_translation = true;
        for row in &scope.row.translations {
            let other_scope = Scope::new(row, None).within(&row.node, scope.prefix);
            let other = self.field(plan, ty, other_scope);
            self.add_translations(plan, &mut tree, other, other_scope);
        }
        self.reads_translation = false;
        tree
    }

    /// Adds to the texts in `own` those in `other`, which was read at `scope`.
    fn add_translations(
        &mut self,
        plan: &'a FieldPlan<'a>,
        own: &mut Tree<'a>,
        other: Tree<'a>,
        scope: Scope<'a>,
    ) {
        match (own, other) {
            (Tree::Text(own), Tree::Text(other)) => self.add_translation(plan, own, &other, scope),
            (own @ Tree::Null, Tree::Text(other)) => {
                let mut text = Text::empty(self.inputs.language_count(), other.place, scope);
                text.is_optional = true;
                self.add_translation(plan, &mut text, &other, scope);
                *own = Tree::Text(text);
            }
            (Tree::List(own), Tree::List(other)) if !other.is_empty() => {
                if own.len() != other.len() {
                    let message = format!(
                        "{}: found {} element(s), expected {} as in the default language, or none",
                        plan.label,
                        other.len(),
                        own.len()
                    );
                    return self.report.error(scope.row.node.place, message);
                }
                for (own, other) in own.iter_mut().zip(other) {
                    self.add_translations(plan, own, other, scope);
                }
            }
            (Tree::Map(own), Tree::Map(other)) => {
                let [_, value_plan] = plan.map_entry();
                for other in other {
                    let key = other.key.key_value();
                    if let Ok(position) = own.binary_search_by_key(&key, |own| own.key.key_value())
                    {
                        let own = &mut own[position].value;
                        self.add_translations(value_plan, own, other.value, scope);
                    }
                }
            }
            // The members of a union only pair up within one variant.
            (Tree::Struct(own), Tree::Struct(other))
                if plan.tag().is_none() || own[0] == other[0] =>
            {
                for ((member, own), other) in field_plans(plan, own).zip(own).zip(other) {
                    if member.has_texts() {
                        self.add_translations(member, own, other, scope);
                    }
                }
            }
            _ => {}
        }
    }

    fn add_translation(
        &self,
        plan: &FieldPlan<'_>,
        own: &mut Text<'a>,
        other: &Text<'a>,
        scope: Scope<'_>,
    ) {
        let language = scope.row.language.expect("a translation has a language");
        let mut translation = other.translations[language];
        // A plain value is read as the default language's, whatever its file's is.
        if plan.translated_paths.is_none() {
            translation = translation.or(other.translations[self.inputs.default_language()]);
        }
        // The field's default stands in the manifest, and is no translation.
        let file = scope.row.node.place.file();
        if let Some(node) = translation.filter(|node| node.place.file() == file) {
            own.translations[language] = Some(node);
        }
    }
}
