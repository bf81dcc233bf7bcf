//! Texts, which have a value in each language.

use lorepack_writer::{Type, Value};

use super::lookup::{Translations, Versions};
use super::scalar::ScalarType;
use super::value::is_null;
use super::{FieldPlan, Reader, Scope, all};
use crate::catalog::provenance::Revision;
use crate::catalog::{Address, Entry};
use crate::files::Place;
use crate::node::{Found, Node, Raw};
use crate::texts::{State, Translation, Use};

/// Each use of a text gets a copy. Together they can be this many times as long as the sources, or else this long.
const MAX_GROWTH: usize = 64;
const ANY_GAMES_ROOM: usize = 128 << 20;

impl Reader<'_> {
    /// Reads a text, or a list of them, from each language's value. `place` is where the default language's belongs.
    pub(super) fn translations(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        nodes: &[Option<&Node>],
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let is_given = |node: &&Node| !is_null(plan, node, scope) && node.text() != Some("");
        let mut found = Translations {
            texts: nodes.iter().map(|it| it.filter(is_given)).collect(),
            versions: Vec::new(),
            address: None,
        };
        let element = if let Type::List(element) = ty.required() {
            Some(element)
        } else {
            None
        };
        if element.is_none() {
            self.by_id(plan, &mut found, scope)?;
        }
        if *ty == plan.spec.ty && self.last_resort_in(&found).is_none() {
            found.texts[self.last_resort[0]] = plan
                .spec
                .default
                .as_ref()
                .filter(|default| default.text() != Some(""));
        }
        match element {
            _ if ty.is_optional() && found.texts.iter().all(Option::is_none) => Some(Value::Null),
            Some(element) => {
                let lists = found.texts.iter().map(|node| {
                    node.map_or(Some([][..].into()), |it| {
                        self.elements(plan, element, it, scope)
                    })
                });
                let lists = all(lists)?;
                let lists: Vec<Vec<Option<&Node>>> = lists
                    .iter()
                    .map(|list| list.iter().map(Some).collect())
                    .collect();
                self.parallel_lists(plan, element, &lists, place, scope)
            }
            None => {
                self.by_source(plan, &mut found, scope)?;
                self.text(plan, ty, found, place, scope)
            }
        }
    }

    /// The text that any language can fall back on.
    fn last_resort_in<'n>(&self, found: &Translations<'n>) -> Option<&'n Node> {
        self.last_resort
            .iter()
            .find_map(|&language| found.texts[language])
    }

    fn text(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        found: Translations<'_>,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        self.count_text(
            found
                .texts
                .iter()
                .flatten()
                .map(|text| text.cell_text().len())
                .sum(),
            place,
        )?;
        let given = found
            .texts
            .iter()
            .enumerate()
            .filter_map(|(language, node)| Some((language, (*node)?)));
        let texts =
            all(given.map(|(language, node)| self.translation(plan, language, node, scope)));
        match (
            self.last_resort_in(&found),
            &found.address,
            &plan.spec.lookup,
        ) {
            (Some(source), Some(address), _) => {
                self.add_to_survey(plan, &found, source, address, place)
            }
            (None, Some(address), Some(lookup)) if !ty.is_optional() => {
                self.report_no_entry(plan, lookup, address, place);
                return None;
            }
            (None, ..) if !ty.is_optional() => {
                plan.tally.borrow_mut().missing.push(place);
                return None;
            }
            _ => {}
        }
        texts.map(Value::Text)
    }

    /// If texts are surveyed, adds this one. `source` is what it says in the default language.
    fn add_to_survey(
        &mut self,
        plan: &FieldPlan<'_>,
        found: &Translations<'_>,
        source: &Node,
        address: &Address,
        place: Place,
    ) {
        let (Some(survey), Some(record)) = (&mut self.survey, &self.record) else {
            return;
        };
        let mut languages = Vec::new();
        for (language, text) in found.texts.iter().copied().enumerate() {
            let without_catalog = Versions {
                beside_row: text,
                ..Versions::default()
            };
            let versions = found.versions.get(language).unwrap_or(&without_catalog);
            let entries = versions
                .entries
                .into_iter()
                .flatten()
                .flat_map(Entry::layers);
            let revision = Revision::new(
                text.and_then(Node::text),
                versions.beside_row.and_then(Node::text),
                entries,
            );
            languages.push(Translation {
                state: State::new(text, versions.draft),
                revision,
            });
        }
        survey.push(Use {
            field: plan.label.clone(),
            record: record.clone(),
            place,
            catalog: plan
                .spec
                .lookup
                .as_ref()
                .map(|lookup| lookup.catalog)
                .or(self.manifest.overlay),
            address: address.clone(),
            source: source.cell_text().to_owned(),
            languages,
            targets: self
                .exposure
                .recipient(plan)
                .map(|field| field.targets.clone())
                .unwrap_or_default(),
        });
    }

    /// Gives `None` from the moment when the texts are past their limit.
    fn count_text(&mut self, len: usize, place: Place) -> Option<()> {
        let Some(total) = &mut self.text_len else {
            return Some(());
        };
        let limit = self
            .report
            .files
            .bytes_read
            .saturating_mul(MAX_GROWTH)
            .max(ANY_GAMES_ROOM);
        if *total <= limit && *total + len > limit {
            let message = format!(
                "this is past the limit of {limit} bytes of text, counting each use of a text"
            );
            self.report.error(place, message);
        }
        *total += len;
        (*total <= limit).then_some(())
    }

    /// Pairs up each language's list by position. A language has either all the elements or none.
    pub(super) fn parallel_lists(
        &mut self,
        plan: &FieldPlan<'_>,
        element: &Type,
        lists: &[Vec<Option<&Node>>],
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let len = lists.iter().map(Vec::len).max().unwrap_or(0);
        if let Some(short) = lists.iter().position(|list| (1..len).contains(&list.len())) {
            let (tag, found) = (
                &self.manifest.schema.languages[short].tag,
                lists[short].len(),
            );
            let place = lists[short]
                .iter()
                .flatten()
                .next()
                .map_or(place, |node| node.place);
            let expected = format!("{len} as in another language, or none");
            self.report.error(
                place,
                format!(
                    "{}: found {found} text(s) in {tag}, expected {expected}",
                    plan.label
                ),
            );
            return None;
        }
        let elements = (0..len).map(|position| {
            let nodes: Vec<_> = lists
                .iter()
                .map(|list| list.get(position).copied().flatten())
                .collect();
            self.translations(plan, element, &nodes, place, scope)
        });
        all(elements).map(Value::List)
    }

    /// Reads a text from a string in the default language, or from an object with a member for each language's code.
    pub(super) fn text_in_one_value(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let mut nodes = vec![None; self.manifest.codes.len()];
        if matches!(node.raw, Raw::Object(_))
            && !plan
                .spec
                .id_template()
                .is_some_and(|it| it.is_read_as_value)
        {
            for (translation, language) in nodes.iter_mut().zip(&self.manifest.codes) {
                *translation = match node.find(&language.code) {
                    Found::Value(text) => Some(text),
                    Found::Twice(..) => {
                        return self.mismatch(
                            plan,
                            node,
                            &format!("`{}` only once", language.code),
                        );
                    }
                    Found::Absent | Found::Empty(_) => {
                        let is_alike = |name: &str| {
                            name.replace('_', "-")
                                .eq_ignore_ascii_case(&language.code.replace('_', "-"))
                        };
                        node.members()
                            .iter()
                            .find(|member| is_alike(&member.name))
                            .map(|member| &member.value)
                    }
                };
            }
            if nodes.iter().all(Option::is_none) && !node.paths().is_empty() {
                return self.mismatch(plan, node, "a string, or members named after the languages");
            }
        } else {
            nodes[self.last_resort[0]] = Some(node);
        }
        self.translations(plan, ty, &nodes, node.place, scope)
    }

    fn translation(
        &mut self,
        plan: &FieldPlan<'_>,
        language: usize,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<(String, String)> {
        self.has_texts[language] = true;
        let Value::String(text) = self.scalar(plan, ScalarType::String, node, scope, language)?
        else {
            return None;
        };
        Some((self.manifest.schema.languages[language].tag.clone(), text))
    }
}
