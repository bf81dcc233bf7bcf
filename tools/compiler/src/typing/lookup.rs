//! Finds a text's translations in a catalog, by its id or by what it says in the default language.

use super::exposure::Usage;
use super::{FieldPlan, Reader, ScalarType, Scope};
use crate::catalog::{Address, Catalog, Entry, Resolved, Subject};
use crate::files::Place;
use crate::manifest::{IdTemplate, Lookup};
use crate::node::{Found, Node, quoted};

/// A text in each language, as far as it is known.
pub(super) struct Translations<'n> {
    pub texts: Vec<Option<&'n Node>>,
    /// By language, what else there is of it. Empty unless it is surveyed and a catalog was asked.
    pub versions: Vec<Versions<'n>>,
    /// Where a catalog has it, or would.
    pub address: Option<Address>,
}

/// The versions of a translation other than the one that is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Versions<'n> {
    pub draft: Option<&'n Node>,
    pub beside_row: Option<&'n Node>,
    pub entries: [Option<&'n Entry>; 2],
}

/// A value as part of an id or a context, or else what was expected.
pub(crate) fn id_part(node: &Node) -> Result<&str, String> {
    ScalarType::String
        .read(node, None, None)
        .map(|_| node.cell_text())
}

impl<'a: 'n, 'n> Reader<'a> {
    /// Looks up a text that has an id. If the field reads a part of that id, the part stands in `found` as a text
    /// would.
    pub(super) fn by_id(
        &mut self,
        plan: &FieldPlan<'_>,
        found: &mut Translations<'n>,
        scope: Scope<'_>,
    ) -> Option<()> {
        let Some((lookup, template)) = plan.spec.lookup.as_ref().zip(plan.spec.id_template())
        else {
            return Some(());
        };
        let (catalog, default_language) = (&self.catalogs[lookup.catalog], self.last_resort[0]);
        let last_part = if template.is_read_as_value {
            found.texts[default_language].take()
        } else {
            scope.find_outward(template.last_path()).filled()
        };
        let Some(last_part) = last_part else {
            return Some(());
        };
        let context = self.context(plan, lookup, scope)?;
        let [written, tidy] = self
            .ids(plan, template, last_part, scope)?
            .map(|id| Address::new(&context, &id));
        let address = if catalog.lists(&written) {
            written
        } else {
            tidy
        };
        self.translate(plan, catalog, &address, None, found);
        found.address = Some(address);
        Some(())
    }

    /// Looks up a text that has no id, in its field's catalog or else in the pack's.
    pub(super) fn by_source(
        &mut self,
        plan: &FieldPlan<'_>,
        found: &mut Translations<'n>,
        scope: Scope<'_>,
    ) -> Option<()> {
        let source = found.texts[self.last_resort[0]].and_then(Node::text);
        let Some(id) = source.filter(|_| plan.spec.id_template().is_none()) else {
            return Some(());
        };
        if let Some(lookup) = &plan.spec.lookup {
            let address = Address::new(&self.context(plan, lookup, scope)?, id);
            self.translate(plan, &self.catalogs[lookup.catalog], &address, None, found);
            found.address = Some(address);
        } else if let Some(record) = &self.record {
            let address = Address::new(&format!("{}:{record}", plan.label), id);
            if let Some(catalog) = self.manifest.overlay.map(|overlay| &self.catalogs[overlay]) {
                self.translate(plan, catalog, &address, Some(&Address::new("", id)), found);
            }
            found.address = Some(address);
        }
        Some(())
    }

    /// Whether a catalog has any text for the id that the row at `scope` gives the field. True if it has no id.
    pub(super) fn has_entry(&mut self, plan: &FieldPlan<'_>, scope: Scope<'_>) -> bool {
        let template = plan.spec.id_template().filter(|it| it.is_read_as_value);
        let last_part = template
            .and_then(|it| scope.find_one(it.last_path()).value())
            .filter(|it| it.text().is_some());
        let Some(last_part) = last_part
            .filter(|it| !plan.spec.is_collection() && !super::value::is_null(plan, it, scope))
        else {
            return true;
        };
        let mut found = Translations {
            texts: vec![None; self.manifest.codes.len()],
            versions: Vec::new(),
            address: None,
        };
        found.texts[self.last_resort[0]] = Some(last_part);
        self.by_id(plan, &mut found, scope).is_none() || found.texts.iter().any(Option::is_some)
    }

    /// Lays the catalog's entries at `address` over the texts beside the row. Those at `for_gaps` are only for the
    /// languages that have no text there.
    fn translate(
        &mut self,
        plan: &FieldPlan<'_>,
        catalog: &'n Catalog,
        address: &Address,
        for_gaps: Option<&Address>,
        found: &mut Translations<'n>,
    ) {
        // The default language comes first, since the others are outdated if its text has changed.
        let default_language = self.last_resort[0];
        let others = (0..found.texts.len()).filter(|language| *language != default_language);
        let mut subject = Subject {
            label: &plan.label,
            source: None,
        };
        for language in [default_language].into_iter().chain(others) {
            let beside_row = found.texts[language];
            let entries = &catalog.languages[language];
            let gap_entry = for_gaps.and_then(|address| entries.get(address));
            let own_entry = entries.get(address);

            let mut resolved = Resolved::beside_row(beside_row);
            match gap_entry {
                Some(entry) if beside_row.is_none() => {
                    resolved = resolved.under(entry, &subject, self.report)
                }
                Some(entry) if language != default_language => entry.is_used.set(true),
                _ => {}
            }
            if let Some(entry) = own_entry {
                resolved = resolved.under(entry, &subject, self.report);
            }
            found.texts[language] = resolved.text;
            // Even a fuzzy text shows that the language's files are found.
            self.has_texts[language] |= resolved.draft.is_some();
            if language == default_language {
                subject.source = resolved.text.and_then(Node::text);
            }
            if self.survey.is_some() {
                found
                    .versions
                    .resize(found.texts.len(), Versions::default());
                found.versions[language] = Versions {
                    draft: resolved.draft,
                    beside_row,
                    entries: [own_entry, gap_entry],
                };
            }
        }
    }

    /// An id from its parts as they are written, and from the same tidied.
    fn ids(
        &mut self,
        plan: &FieldPlan<'_>,
        template: &IdTemplate,
        last_part: &Node,
        scope: Scope<'_>,
    ) -> Option<[String; 2]> {
        let (mut written, mut tidy) = (String::new(), String::new());
        for (position, (before, path)) in template.parts.iter().enumerate() {
            let part = if position + 1 == template.parts.len() {
                Some(last_part)
            } else {
                scope.find_outward(path).value()
            };
            let Some(part) = part else {
                self.report.error(
                    scope.node.place,
                    format!("{}: found no `{path}`, which its `id` needs", plan.label),
                );
                return None;
            };
            self.exposure
                .note(plan.recipient, part, Usage::Setting("id"), scope);
            written.extend([before, self.part(plan, part)?]);
            tidy += before;
            tidy += if template.string_paths.contains(path) {
                part.text()?
            } else {
                part.tidy_text()?
            };
        }
        Some([written, tidy].map(|id| id + &template.suffix))
    }

    fn context(
        &mut self,
        plan: &FieldPlan<'_>,
        lookup: &Lookup,
        scope: Scope<'_>,
    ) -> Option<String> {
        let Some(found) = lookup.context.as_ref().map(|path| scope.find_outward(path)) else {
            return Some(String::new());
        };
        *plan.tally.borrow_mut().has_context.get_or_insert(false) |=
            !matches!(found, Found::Absent);
        if let Some(node) = found.filled() {
            self.exposure
                .note(plan.recipient, node, Usage::Setting("context"), scope);
        }
        match found {
            Found::Twice(first, second) => self.twice(plan, first, second),
            _ => found
                .filled()
                .map_or(Some(""), |node| self.part(plan, node))
                .map(str::to_owned),
        }
    }

    fn part<'p>(&mut self, plan: &FieldPlan<'_>, node: &'p Node) -> Option<&'p str> {
        id_part(node).map_or_else(|expected| self.mismatch(plan, node, &expected), Some)
    }

    /// Reports a text whose id leads to nothing that every language can fall back on.
    pub(super) fn report_no_entry(
        &mut self,
        plan: &FieldPlan<'_>,
        lookup: &Lookup,
        address: &Address,
        place: Place,
    ) {
        if self.catalogs[lookup.catalog].is_complete {
            let (catalog, language) = (
                &self.manifest.catalogs[lookup.catalog],
                &self.manifest.schema.default_language,
            );
            let lack = format!("catalog {} has no text for it in {language}", catalog.name);
            self.report.error(
                place,
                format!(
                    "{}: found the id {}, but {lack}",
                    plan.label,
                    quoted(&address.id)
                ),
            );
        }
    }
}
