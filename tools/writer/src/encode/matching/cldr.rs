//! What CLDR says of locales: their aliases, their likely subtags, and the distances between them.
//!
//! The distances are those of "Language Matching" in Unicode's UTS #35, where the distance between
//! two locales is the sum of those between their languages, their scripts and their regions.

use std::sync::LazyLock;

use icu_locale::fallback::{LocaleFallbackConfig, LocaleFallbacker};
use icu_locale::subtags::{Language, Region, Script, language, region, script};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};
use language_matcher::LanguageMatcher;

/// A region that CLDR does not know, which stands for all those that have no rule of their own.
pub(super) const OTHER_REGION: Region = region!("900");

/// The distance between two regions that no rule relates.
pub(super) const DEFAULT_REGION_DISTANCE: u16 = 4;

/// Stands for the script of a language that CLDR does not know.
const OTHER_SCRIPT: Script = script!("Zyyy");

/// The scripts that systems offer for a language, though no region implies them.
const SECOND_SCRIPTS: [(Language, Script); 4] = [
    (language!("be"), script!("Latn")),
    (language!("bs"), script!("Cyrl")),
    (language!("hi"), script!("Latn")),
    (language!("kk"), script!("Latn")),
];

thread_local! {
    // ICU4X's data cannot be shared between threads.
    static MATCHER: LanguageMatcher = LanguageMatcher::new();
}

/// Every code of two letters, and the groups of countries that systems offer.
static REGIONS: LazyLock<Vec<Region>> = LazyLock::new(|| {
    let mut regions = vec![region!("001"), region!("150"), region!("419")];
    for code in letter_pairs() {
        regions.push(Region::try_from_utf8(&code).expect("two letters are a region"));
    }
    // `ZZ` is not a region, but says that there is none.
    regions.retain(|region| *region != region!("ZZ"));
    regions
});

/// A locale with its aliases replaced and its likely subtags added: `iw` is `he-Hebr-IL`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Maximized {
    pub language: Language,
    pub script: Script,
    pub region: Region,
}

impl Maximized {
    pub fn new(language: Language, script: Option<Script>, region: Option<Region>) -> Self {
        let mut id = canonical((language, script, region).into());
        LocaleExpander::new_extended().maximize(&mut id);
        Self {
            language: id.language,
            script: id.script.unwrap_or(OTHER_SCRIPT),
            region: id.region.unwrap_or(OTHER_REGION),
        }
    }

    /// Whether it is the form of its language that other regions are likeliest to know: that of the
    /// language's home, or one of the others that CLDR calls paradigm locales.
    pub fn is_main_form(self) -> bool {
        let home = Self::new(self.language, Some(self.script), None);
        let subtags = (self.language.as_str(), self.region.as_str());
        self == home || matches!(subtags, ("en", "GB") | ("es", "419") | ("pt", "PT"))
    }

    fn id(self) -> LanguageIdentifier {
        (self.language, Some(self.script), Some(self.region)).into()
    }
}

fn canonical(id: LanguageIdentifier) -> LanguageIdentifier {
    let mut locale = Locale::from(id);
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    locale.id
}

/// `aa` to `zz`. ICU4X cannot list its languages or its regions, so each code is tried.
pub(super) fn letter_pairs() -> impl Iterator<Item = [u8; 2]> {
    (b'a'..=b'z').flat_map(|first| (b'a'..=b'z').map(move |second| [first, second]))
}

pub(super) fn regions() -> &'static [Region] {
    &REGIONS
}

pub(super) fn is_known(language: Language) -> bool {
    Maximized::new(language, None, None).script != OTHER_SCRIPT
}

/// The scripts of a language, other than those that only some regions imply.
pub(super) fn usual_scripts(language: Language) -> Vec<Script> {
    let mut scripts = vec![Maximized::new(language, None, None).script];
    for (other, script) in SECOND_SCRIPTS {
        if other == language {
            scripts.push(script);
        }
    }
    scripts
}

/// The regions that write a language in another script than its usual one, each with that script.
pub(super) fn scripts_by_region(language: Language) -> Vec<(Region, Script)> {
    let expander = LocaleExpander::new_extended();
    let mut id = canonical(language.into());
    let usual = expander.get_likely_script(&id);
    let mut found = Vec::new();
    for &region in regions() {
        id.region = Some(region);
        match expander.get_likely_script(&id) {
            Some(script) if Some(script) != usual => found.push((region, script)),
            _ => {}
        }
    }
    found
}

/// How far the language of `offered` is from the one that is `wanted`. It is 80 if they are unrelated.
pub(super) fn language_distance(wanted: Language, offered: Maximized) -> u16 {
    let mut relative = offered;
    relative.language = wanted;
    distance(relative, offered)
}

/// The sum of the distances between the languages and between the scripts.
pub(super) fn written_distance(mut wanted: Maximized, offered: Maximized) -> u16 {
    wanted.region = offered.region;
    distance(wanted, offered)
}

/// How far `offered` is from the same language and script in the region that is `wanted`.
pub(super) fn region_distance(wanted: Region, offered: Maximized) -> u16 {
    // Spanish and Portuguese have rules for "the Americas", but `language-matcher` does not know
    // which countries are in them.
    if matches!(offered.language.as_str(), "es" | "pt") && wanted != offered.region {
        let is_overseas = is_in_americas(wanted) != is_in_americas(offered.region);
        return DEFAULT_REGION_DISTANCE + u16::from(is_overseas);
    }
    let mut neighbour = offered;
    neighbour.region = wanted;
    distance(neighbour, offered)
}

/// ICU4X has no map of the regions either, but it knows whose Spanish inherits from `es-419`. That
/// is every country of the Americas where either language is much spoken, except for Canada.
fn is_in_americas(region: Region) -> bool {
    let latin_america = region!("419");
    if region == latin_america || region == region!("CA") {
        return true;
    }
    let spanish = LanguageIdentifier::from((language!("es"), None, Some(region)));
    let fallbacker = LocaleFallbacker::new().for_config(LocaleFallbackConfig::default());
    let mut ancestors = fallbacker.fallback_for(spanish.into());
    ancestors.step().get().region == Some(latin_america)
}

fn distance(wanted: Maximized, offered: Maximized) -> u16 {
    // The crate gives tenths, and takes one off to break ties, which `is_main_form` does for us.
    let tenths = MATCHER.with(|matcher| matcher.distance(wanted.id(), offered.id()));
    tenths.div_ceil(10)
}
