//! Reads a field from the joined rows that belong to a record.

use lorepack_writer::Type;

use super::Converter;
use crate::manifest::Join;
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::passes::tree::Tree;
use crate::source::Row;

impl<'a> Converter<'a, '_> {
    /// `rows` are by language, or all in the first if the source has no languages. `owner`
    /// is the row of the table that they belong to.
    pub fn joined(
        &mut self,
        plan: &'a FieldPlan<'a>,
        rows: &[Vec<&'a Row>],
        owner: Scope<'a>,
    ) -> Tree<'a> {
        let ty = &plan.spec.ty;
        if rows.iter().all(Vec::is_empty) {
            return self.absent(plan, ty, owner.node.place, owner);
        }
        let join = plan.spec.join.as_ref();
        if join.is_some_and(Join::has_languages) {
            return self.joined_texts(plan, rows, owner);
        }
        if plan.spec.is_alias() {
            return self.aliases_in_rows(plan, &rows[0]);
        }
        let Type::List(element_type) = ty.required() else {
            return self.field(plan, ty, Scope::new(rows[0][0], None));
        };
        let mut elements = Vec::with_capacity(rows[0].len());
        for row in &rows[0] {
            elements.push(self.field(plan, element_type, Scope::new(row, None)));
        }
        Tree::List(elements)
    }

    fn joined_texts(
        &mut self,
        plan: &'a FieldPlan<'a>,
        rows: &[Vec<&'a Row>],
        owner: Scope<'a>,
    ) -> Tree<'a> {
        let first_row = rows[self.inputs.default_language()].first();
        let place = first_row.map_or(owner.node.place, |row| row.node.place);
        let mut is_valid = true;
        let mut lists = Vec::with_capacity(rows.len());
        for in_language in rows {
            let mut list = Vec::with_capacity(in_language.len());
            for row in in_language {
                match self.find(plan, plan.spec.paths(), Scope::new(row, None)) {
                    Some(located) => list.push(located.node),
                    None => is_valid = false,
                }
            }
            lists.push(list);
        }
        if !is_valid {
            return Tree::Invalid;
        }

        if let Type::List(element_type) = plan.spec.ty.required() {
            return self.parallel_lists(plan, element_type, &lists, place, owner);
        }
        if plan.spec.is_alias() {
            return match self.join_aliases_by_language(plan, &lists, owner) {
                Ok(translations) => {
                    self.translations(plan, &plan.spec.ty, translations, place, owner)
                }
                Err(_) => Tree::Invalid,
            };
        }
        let translations = lists.iter().map(|list| *list.first()?).collect();
        self.translations(plan, &plan.spec.ty, translations, place, owner)
    }
}
