//! Aliases and readings. A source can give one language's entries in an array or in several rows.
//! They are joined here into one string, so that the later passes see an ordinary text.

use lorepack_format::names::split_aliases;

use super::Converter;
use super::list::is_meant_as_json;
use super::value::is_null;
use crate::node::{Node, Raw};
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::passes::tree::{Text, Tree};
use crate::scalar::read_string;
use crate::source::Row;

/// A value that is not a string has been reported.
pub(in crate::passes) struct Reported;

impl<'a> Converter<'a, '_> {
    /// Joins the arrays in each language of `text`, and removes the values that have no entry.
    pub fn join_aliases_in(
        &mut self,
        plan: &FieldPlan<'_>,
        text: &mut Text<'a>,
    ) -> Result<(), Reported> {
        let mut outcome = Ok(());
        for translation in &mut text.translations {
            match self.join_aliases(plan, translation.as_slice(), text.scope) {
                Ok(joined) => *translation = joined,
                Err(reported) => outcome = Err(reported),
            }
        }
        outcome
    }

    /// One string with the entries of all the `values`, or `None` if they have none. It has the
    /// place of the first. A lone string stays as it is written, since a catalog may look it up.
    pub fn join_aliases(
        &mut self,
        plan: &FieldPlan<'_>,
        values: &[&'a Node],
        scope: Scope<'_>,
    ) -> Result<Option<&'a Node>, Reported> {
        let mut strings = Vec::new();
        let mut is_valid = true;
        for value in values {
            for element in self.alias_elements(plan, value)? {
                if is_null(plan, element, scope) {
                    continue;
                }
                match self.expect(plan, element, read_string(element)) {
                    Some(string) if split_aliases(string).next().is_none() => {}
                    Some(_) => strings.push(element),
                    None => is_valid = false,
                }
            }
        }
        if !is_valid {
            return Err(Reported);
        }
        if strings.len() < 2 {
            return Ok(strings.pop());
        }

        let mut parts = Vec::new();
        for string in &strings {
            // The later passes only see the place of the first.
            self.exposure.note_value(plan, string, scope);
            parts.push(string.cell_text());
        }
        let joined = Node::string(strings[0].place, parts.join("; "));
        Ok(Some(self.scratch.node(joined)))
    }

    /// The elements of an array or of a cell that holds one as JSON, or else the value itself.
    fn alias_elements(
        &mut self,
        plan: &FieldPlan<'_>,
        value: &'a Node,
    ) -> Result<&'a [Node], Reported> {
        let has_separator = plan.spec.has_separator();
        if let Raw::Cell(cell) = &value.raw
            && is_meant_as_json(cell.trim(), true, has_separator)
        {
            let array = self.json_in_cell(plan, value).ok_or(Reported)?;
            return Ok(array.one_or_many());
        }
        Ok(value.one_or_many())
    }

    /// Reads the aliases in joined `rows` that have no `language` column. Each row is read as a
    /// whole field would be, so it can have entries in several languages.
    pub(super) fn aliases_in_rows(
        &mut self,
        plan: &'a FieldPlan<'a>,
        rows: &[&'a Row],
    ) -> Tree<'a> {
        let mut texts = Vec::new();
        let mut is_valid = true;
        for row in rows {
            match self.field(plan, &plan.spec.ty, Scope::new(row, None)) {
                Tree::Text(text) => texts.push(text),
                Tree::Invalid => is_valid = false,
                _ => {}
            }
        }
        if !is_valid {
            return Tree::Invalid;
        }
        if texts.is_empty() {
            return Tree::Null;
        }

        let mut by_language = Vec::new();
        for language in 0..self.inputs.language_count() {
            let values = texts.iter().map(|text| text.translations[language]);
            by_language.push(values.collect());
        }
        let mut first = texts.swap_remove(0);
        match self.join_aliases_by_language(plan, &by_language, first.scope) {
            Ok(translations) => first.translations = translations,
            Err(Reported) => return Tree::Invalid,
        }
        Tree::Text(first)
    }

    /// Joins the values that several rows have in each language.
    pub(super) fn join_aliases_by_language(
        &mut self,
        plan: &FieldPlan<'_>,
        by_language: &[Vec<Option<&'a Node>>],
        scope: Scope<'_>,
    ) -> Result<Vec<Option<&'a Node>>, Reported> {
        let mut results = Vec::new();
        for values in by_language {
            let values: Vec<&Node> = values.iter().copied().flatten().collect();
            results.push(self.join_aliases(plan, &values, scope));
        }
        // Every language is read before any error is passed on, so that all are reported.
        results.into_iter().collect()
    }

    /// Puts `;` in place of the field's own `separator`, since the writer splits entries there.
    pub fn replace_separator(&self, plan: &FieldPlan<'_>, text: &mut Text<'a>) {
        let Some(separator) = plan.spec.separators.last() else {
            return;
        };
        for node in text.translations.iter_mut().flatten() {
            let replaced = node.cell_text().replace(separator, ";");
            *node = self.scratch.node(Node::string(node.place, replaced));
        }
    }
}
