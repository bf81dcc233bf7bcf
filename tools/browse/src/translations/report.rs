//! The counts and the lists that the translator's view shows.

use std::collections::BTreeMap;

/// What is left to translate, by language tag. A language with nothing to translate can be absent.
pub type Report = BTreeMap<String, LanguageReport>;

/// What is left to translate in one language.
#[derive(Default)]
pub struct LanguageReport {
    /// The counts of each field that has texts.
    pub fields: Vec<FieldCounts>,
    /// Each catalog that has unused entries, with their number.
    pub unused: Vec<(String, usize)>,
    /// The texts that `fields` counts as missing, fuzzy or mismatched.
    pub findings: Vec<TextFinding>,
}

/// One row of `texts status`.
#[derive(Default)]
pub struct FieldCounts {
    /// The field's table and its path there, as in `achievement.objectives.text`.
    pub field: String,
    /// The catalog in which its texts are looked up, if any.
    pub catalog: Option<String>,
    /// How many texts it has.
    pub texts: usize,
    /// How many have no translation.
    pub missing: usize,
    /// How many have a translation that is out of date.
    pub fuzzy: usize,
    /// How many have a translation that does not match them.
    pub placeholders: usize,
}

/// One text for a translator to look at.
pub struct TextFinding {
    /// `missing`, `fuzzy` or `placeholders`.
    pub kind: &'static str,
    /// As in [`FieldCounts::field`].
    pub field: String,
    /// The values of its record's key, joined by commas.
    pub key: String,
    /// The text in the default language. A built pack may have been installed without that.
    pub source: Option<String>,
    /// The translation, or in a built pack the text that stands in for it.
    pub translation: Option<String>,
    /// How a mismatched translation differs from its source text.
    pub detail: Option<String>,
    /// Where it is in the sources.
    pub place: Option<String>,
}
