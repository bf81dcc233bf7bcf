//! Finds a text's translations in a catalogue, by its id or by what it says in the default language.

use super::{FieldPlan, Reader, Scope};
use crate::catalog::{Address, Catalog, tidy_text};
use crate::files::Place;
use crate::manifest::{IdTemplate, Lookup};
use crate::node::{Found, Node, Raw};
use crate::report::{Doubt, quoted};

/// A text in each language, as far as it is known.
pub(super) struct Translations<'n> {
    pub texts: Vec<Option<&'n Node>>,
    /// The fuzzy ones, by language. Empty unless a catalogue was asked.
    pub drafts: Vec<Option<&'n Node>>,
    /// Where a catalogue has it, or would.
    pub address: Option<Address>,
}

impl<'a> Reader<'a> {
    /// Looks up a text that has an id. If the field reads a part of that id, the part stands in `found` as a text would.
    pub(super) fn by_id<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        found: &mut Translations<'n>,
        scope: Scope<'_>,
    ) -> Option<()>
    where
        'a: 'n,
    {
        let Some((lookup, template)) = plan.spec.lookup.as_ref().zip(plan.spec.id_template()) else { return Some(()) };
        let last_part = if template.is_read_as_value {
            found.texts[self.last_resort[0]].take()
        } else {
            scope.find_outward(template.last_path()).value().filter(|node| !matches!(node.raw, Raw::Null))
        };
        if let Some(last_part) = last_part {
            let context = self.context(plan, lookup, scope)?;
            let [written, tidy] =
                self.ids(plan, template, last_part, scope)?.map(|id| Address { id, context: context.clone() });
            let addresses = [&written, &tidy];
            self.fill(
                plan,
                &self.catalogs[lookup.catalog],
                &addresses[..1 + usize::from(tidy != written)],
                found,
                true,
            );
            found.address = Some(written);
        }
        Some(())
    }

    /// Looks up a text that has no id, in its field's catalogue or else in the pack's.
    pub(super) fn by_source<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        found: &mut Translations<'n>,
        scope: Scope<'_>,
    ) -> Option<()>
    where
        'a: 'n,
    {
        let source = found.texts[self.last_resort[0]].and_then(Node::text);
        let Some(id) = source.filter(|_| plan.spec.id_template().is_none()) else { return Some(()) };
        if let Some(lookup) = &plan.spec.lookup {
            let address = Address { context: self.context(plan, lookup, scope)?, id: id.to_owned() };
            self.fill(plan, &self.catalogs[lookup.catalog], &[&address], found, false);
            found.address = Some(address);
        } else if let Some(record) = &self.record {
            let address = Address { context: format!("{}:{record}", plan.label), id: id.to_owned() };
            if let Some(overlay) = self.manifest.overlay {
                let anywhere = Address { context: String::new(), id: id.to_owned() };
                self.fill(plan, &self.catalogs[overlay], &[&address, &anywhere], found, false);
            }
            found.address = Some(address);
        }
        Some(())
    }

    /// Whether a catalogue has any text for the id that the row at `scope` gives the field. True if it has no id.
    pub(super) fn has_entry(&mut self, plan: &FieldPlan<'_>, scope: Scope<'_>) -> bool {
        let template = plan.spec.id_template().filter(|it| it.is_read_as_value);
        let last_part = template.and_then(|it| scope.find_one(it.last_path()).value()).filter(|it| it.text().is_some());
        let Some(last_part) =
            last_part.filter(|it| !plan.spec.is_collection() && !super::value::is_null(plan, it, scope))
        else {
            return true;
        };
        let mut found =
            Translations { texts: vec![None; self.manifest.codes.len()], drafts: Vec::new(), address: None };
        found.texts[self.last_resort[0]] = Some(last_part);
        self.by_id(plan, &mut found, scope).is_none() || found.texts.iter().any(Option::is_some)
    }

    /// Takes each language's text from the first of `addresses` that has one. Any later one only fills gaps.
    fn fill<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        catalog: &'n Catalog,
        addresses: &[&Address],
        found: &mut Translations<'n>,
        is_by_id: bool,
    ) {
        found.drafts = vec![None; found.texts.len()];
        for (language, (text, draft)) in found.texts.iter_mut().zip(&mut found.drafts).enumerate() {
            for (rank, entry) in
                addresses.iter().enumerate().filter_map(|(rank, it)| Some((rank, catalog.get(language, it)?)))
            {
                let is_default = language == self.last_resort[0];
                if (is_default && !is_by_id) || (rank > 0 && text.is_some()) {
                    continue;
                }
                if let Some((beside, listed)) =
                    text.zip(entry.text.as_ref()).filter(|(a, b)| !is_default && a.text() != b.text())
                {
                    let message =
                        format!("{}: found {beside}, but the catalog has {listed}, which is used", plan.label);
                    self.report.warning(
                        Doubt::Overridden,
                        &plan.label,
                        beside.place,
                        message,
                        Some((listed.place, "its entry")),
                    );
                }
                (*text, *draft) = (entry.text.as_ref().or(*text), draft.or(entry.draft.as_ref()));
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
            let part =
                if position + 1 == template.parts.len() { Some(last_part) } else { scope.find_outward(path).value() };
            let Some(part) = part else {
                self.report.error(scope.node.place, format!("{}: found no `{path}`, which its `id` needs", plan.label));
                return None;
            };
            written.extend([
                before,
                part.text().or_else(|| self.mismatch(plan, part, "a string or a number for its `id`"))?,
            ]);
            tidy.extend([before, tidy_text(part)?]);
        }
        Some([written, tidy].map(|id| id + &template.suffix))
    }

    fn context(&mut self, plan: &FieldPlan<'_>, lookup: &Lookup, scope: Scope<'_>) -> Option<String> {
        match lookup.context.as_ref().map(|path| scope.find_outward(path)) {
            Some(Found::Value(node)) if !matches!(node.raw, Raw::Null) => {
                node.text().map(str::to_owned).or_else(|| self.mismatch(plan, node, "a string for its `context`"))
            }
            Some(Found::Twice(first, second)) => self.twice(plan, first, second),
            _ => Some(String::new()),
        }
    }

    /// Reports a text whose id leads to nothing that every language can fall back on.
    pub(super) fn report_no_entry(&mut self, plan: &FieldPlan<'_>, lookup: &Lookup, address: &Address, place: Place) {
        if self.catalogs[lookup.catalog].is_complete {
            let (catalog, language) = (&self.manifest.catalogs[lookup.catalog], &self.manifest.schema.default_language);
            let lack = format!("catalog {} has no text for it in {language}", catalog.name);
            self.report.error(place, format!("{}: found the id {}, but {lack}", plan.label, quoted(&address.id)));
        }
    }
}
