//! Texts that have a form for each count, as catalogs give them.

mod cldr;
mod gettext;
mod language;

use std::sync::Arc;

pub(crate) use cldr::locale_of;
pub use gettext::{PluralRule, PluralRuleError};
pub use language::{LanguageRules, USUAL_COUNTS};
use lorepack_format::message::Category;

/// A text in one language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Translation {
    /// A string, which can have placeholders or be a message. An empty one counts as missing.
    Text(String),
    /// A plural entry.
    Plural(Arc<Plural>),
}

/// A plural entry: some forms, of which the argument `n` chooses one.
#[derive(Clone, Debug, PartialEq)]
pub struct Plural {
    /// `None` for the language's own.
    rule: Option<PluralRule>,
    /// Each form, after what the rule gives for it. The first serves where the rule gives none of them.
    forms: Vec<(u8, String)>,
    /// The position of the form that it reads as without arguments.
    plain: usize,
}

impl Plural {
    /// Forms that `rule` chooses among by number. Without arguments, it reads as the form for 1.
    /// Returns `None` if it has no form for 1, or more than 256.
    pub fn by_rule(rule: PluralRule, forms: Vec<String>) -> Option<Self> {
        let plain = usize::try_from(rule.form_for(1)).ok()?;
        if plain >= forms.len() || forms.len() > usize::from(u8::MAX) + 1 {
            return None;
        }
        Some(Self {
            rule: Some(rule),
            forms: (0..=u8::MAX).zip(forms).collect(),
            plain,
        })
    }

    /// Forms that the language's own rule chooses among. Without arguments, it reads as the form for
    /// `plain`, or else as `other`. Returns `None` if there is no form for `other`.
    pub fn by_category(mut forms: Vec<(Category, String)>, plain: Category) -> Option<Self> {
        forms.sort_by_key(|(category, _)| (*category != Category::Other, *category));
        forms.dedup_by_key(|(category, _)| *category);
        if forms.first()?.0 != Category::Other {
            return None;
        }
        let plain = forms.iter().position(|(category, _)| *category == plain);
        let numbered = forms
            .into_iter()
            .map(|(category, form)| (category as u8, form));
        Some(Self {
            rule: None,
            forms: numbered.collect(),
            plain: plain.unwrap_or(0),
        })
    }

    /// What it reads as without arguments.
    pub fn text(&self) -> &str {
        &self.forms[self.plain].1
    }

    /// Whether that is its form for `other`, as with Android's entries.
    pub fn reads_as_other(&self) -> bool {
        self.rule.is_none() && self.plain == 0
    }

    /// The rule that it came with, if its forms are not by category.
    pub fn rule(&self) -> Option<&PluralRule> {
        self.rule.as_ref()
    }

    /// Each form, after its number or that of its category.
    pub fn forms(&self) -> impl ExactSizeIterator<Item = (u8, &str)> {
        self.forms
            .iter()
            .map(|(number, form)| (*number, form.as_str()))
    }

    /// The form that is chosen where the rule gives `number`.
    pub fn form(&self, number: u64) -> &str {
        let found = self.forms.iter().find(|(own, _)| u64::from(*own) == number);
        &found.unwrap_or(&self.forms[0]).1
    }
}
