//! Settles a text's plural forms, and keeps what a game could not format out of the pack.

use std::sync::Arc;

use super::Localiser;
use crate::messages::{Language, Wording, check, respell};
use crate::passes::plan::FieldPlan;
use crate::passes::tree::Text;
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

impl Localiser<'_> {
    /// Adds the forms that no catalog gave: those beside the row, and those that a translator sent back as a message.
    pub(super) fn add_plurals(&self, text: &mut Text<'_>) {
        for (language, translation) in text.translations.iter().enumerate() {
            if let Some(plural) = translation.and_then(|node| node.as_plural())
                && text.plural(language).is_none()
            {
                text.plurals.push((language, Arc::clone(plural)));
            }
        }
        let Some(source) = text.plural(self.inputs.default_language()).cloned() else {
            return;
        };
        for (language, translation) in text.translations.iter().enumerate() {
            if let Some(node) = translation
                && text.plural(language).is_none()
                && let Some(plural) =
                    respell::from_message(node.cell_text(), &source, &self.languages[language])
            {
                text.plurals.push((language, Arc::new(plural)));
            }
        }
    }

    /// Sets aside each translation that would break, and tells whether the source text can be formatted.
    pub(super) fn check_messages(
        &self,
        plan: &FieldPlan<'_>,
        text: &mut Text<'_>,
        report: &mut Report,
    ) -> bool {
        let allowed = plan.spec.allowed;
        let source_language = text.source_language(self.inputs.default_chain);
        let source = source_language.and_then(|language| text.wording(language));
        let mut broken = Vec::new();
        for (position, language) in self.languages.iter().enumerate() {
            let (Some(node), Some(wording)) = (text.translations[position], text.wording(position))
            else {
                continue;
            };
            if !check::may_have_flaws(wording) {
                continue;
            }
            let is_source = Some(position) == source_language;
            let mut flaws = check::flaws(wording, source.filter(|_| !is_source), language);
            flaws
                .malformed
                .take_if(|_| report.allows(ProblemKind::BadMessage, allowed));
            let problem = |kind, clause: &str| {
                let message = format!(
                    "{}: found {node} in {}, which {clause}",
                    plan.label, language.tag
                );
                Problem::new(kind, &plan.label, node.place, message)
            };

            match flaws.malformed.or(flaws.unknown_placeholders) {
                Some(flaw) if is_source => {
                    let if_meant = "the game formats this text itself";
                    report.refuse_unless_allowed(
                        problem(ProblemKind::BadMessage, &flaw),
                        allowed,
                        if_meant,
                    );
                    return false;
                }
                Some(flaw) if !report.allows(ProblemKind::BrokenTranslation, allowed) => {
                    let clause = format!("{flaw}, so the text falls back");
                    let problem = problem(ProblemKind::BrokenTranslation, &clause);
                    report.warn_unless_allowed(
                        problem,
                        allowed,
                        "if the game can show it as it is",
                    );
                    broken.push(position);
                }
                _ => {
                    if let Some(flaw) = flaws.lacking_categories {
                        report.warn(problem(ProblemKind::PluralCategory, &flaw), allowed);
                    }
                }
            }
        }
        for language in broken {
            text.translations[language] = None;
            text.plurals.retain(|(own, _)| *own != language);
        }
        true
    }
}

/// Whether a game could not format a translation.
pub(super) fn is_broken(
    wording: Wording<'_>,
    source: Option<Wording<'_>>,
    language: &Language,
) -> bool {
    if !check::may_have_flaws(wording) {
        return false;
    }
    let flaws = check::flaws(wording, source, language);
    flaws.malformed.is_some() || flaws.unknown_placeholders.is_some()
}
