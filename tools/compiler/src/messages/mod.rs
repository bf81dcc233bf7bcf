//! Texts with arguments: what is wrong with one, and how a plural entry travels to a translator and back.

pub(crate) mod check;
mod placeholders;
pub(crate) mod respell;

use std::borrow::Cow;
use std::sync::OnceLock;

use lorepack_format::message::EMPTY_TEXT;
use lorepack_writer::{LanguageRules, Plural, PluralCategory, USUAL_COUNTS};

use crate::node::Node;

/// A text in one language.
#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    /// What it reads as without arguments.
    pub text: &'a str,
    pub plural: Option<&'a Plural>,
}

impl<'a> Wording<'a> {
    pub fn of(node: &'a Node) -> Self {
        Self {
            text: node.cell_text(),
            plural: node.as_plural().map(AsRef::as_ref),
        }
    }

    pub fn of_plural(plural: &'a Plural) -> Self {
        Self {
            text: plural.text(),
            plural: Some(plural),
        }
    }

    /// Each of a plural entry's forms, or else the text.
    fn forms(self) -> Vec<&'a str> {
        match self.plural {
            Some(plural) => plural.forms().map(|(_, form)| form).collect(),
            None => vec![self.text],
        }
    }

    /// All of it in one string, as a sheet's cell holds it.
    pub fn in_full(self, language: &Language) -> Cow<'a, str> {
        match self.plural {
            Some(plural) => respell::to_message(plural, language).into(),
            None if self.text.is_empty() => EMPTY_TEXT.into(),
            None => self.text.into(),
        }
    }
}

/// One of the pack's languages. Its rules are looked up when a text first needs them.
pub(crate) struct Language {
    pub tag: String,
    grammar: OnceLock<Grammar>,
}

struct Grammar {
    rules: LanguageRules,
    /// The category of each usual count, and that of each usual position.
    cardinals: Vec<PluralCategory>,
    ordinals: Vec<PluralCategory>,
    /// The categories of those counts, in order, each with a typical count.
    categories: Vec<(PluralCategory, u64)>,
}

impl Language {
    pub fn new(tag: &str) -> Self {
        Self {
            tag: tag.to_owned(),
            grammar: OnceLock::new(),
        }
    }

    fn grammar(&self) -> &Grammar {
        self.grammar.get_or_init(|| {
            let rules = LanguageRules::of(&self.tag).expect("tags were checked");
            Grammar {
                cardinals: USUAL_COUNTS.map(|count| rules.cardinal(count)).collect(),
                ordinals: USUAL_COUNTS.map(|count| rules.ordinal(count)).collect(),
                categories: rules.categories(),
                rules,
            }
        })
    }

    pub fn rules(&self) -> &LanguageRules {
        &self.grammar().rules
    }

    /// The form of `plural` for `count`.
    fn form_for<'p>(&self, plural: &'p Plural, count: u64) -> &'p str {
        match plural.rule() {
            Some(rule) => plural.form(rule.form_for(count)),
            None => plural.form(self.rules().cardinal(count) as u64),
        }
    }
}
