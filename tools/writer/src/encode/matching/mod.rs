//! Works out the rules by which a reader chooses among a pack's languages for a player's locale.
//!
//! Each language that a player may have is tried against the pack's, from its bare subtag to its
//! scripts and regions. A rule is added only where the rules so far give another ranking than CLDR
//! does. For a pack in `en` and `en-GB`, that leaves `en`, then `en-*` for any region, and then the
//! few regions that write as the United States does.

mod cldr;
mod offer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use icu_locale::subtags::{Language, Region, Script};
use lorepack_format::BlockWriter;
use lorepack_format::blocks::{LanguageRanking, MatchRule, MatchRules};
use rayon::prelude::*;

use self::offer::{Offer, Relatives};

/// The languages with a code of three letters that systems offer, and that CLDR relates to another.
/// Rules for all the hundreds that it knows would double the block.
const LONGER_CODES: [&str; 19] = [
    "bem", "ceb", "chr", "ckb", "cmn", "fil", "gaa", "gsw", "hak", "haw", "mai", "mfe", "nan",
    "nso", "nyn", "pcm", "scn", "wuu", "yue",
];

/// Encodes the block for a pack with these languages. With only one, there is nothing to choose.
pub(super) fn encode_rules<'a>(tags: impl Iterator<Item = &'a str>) -> Option<BlockWriter> {
    // The rules take milliseconds, which is longer than the rest of a small build. A process that
    // builds again and again nearly always has the same languages.
    static CACHE: Mutex<BTreeMap<Vec<String>, MatchRules>> = Mutex::new(BTreeMap::new());
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);

    let mut tags: Vec<String> = tags.map(str::to_owned).collect();
    if tags.len() < 2 {
        return None;
    }
    // The rules name a language by its position in the `LNGS` block, which is sorted.
    tags.sort_unstable();
    if let Some(rules) = cache().get(&tags) {
        return Some(rules.encode());
    }
    let rules = rules_for_pack(&tags);
    let block = rules.encode();
    cache().insert(tags, rules);
    Some(block)
}

fn rules_for_pack(tags: &[String]) -> MatchRules {
    let offers = Offer::all(tags);
    let by_language: Vec<Vec<MatchRule>> = player_languages(&offers)
        .into_par_iter()
        .map(|language| rules_for_language(language, &offers))
        .collect();

    // Many languages have the same rule, such as all those whose speakers are offered English.
    let mut merged: Vec<MatchRule> = Vec::new();
    for rule in by_language.into_iter().flatten() {
        let twin = merged
            .iter_mut()
            .find(|other| other.qualifiers == rule.qualifiers && other.ranking == rule.ranking);
        match twin {
            Some(twin) => add_word(&mut twin.languages, &rule.languages),
            None => merged.push(rule),
        }
    }
    MatchRules(merged)
}

/// The language subtags that a player's locale may start with.
fn player_languages(offers: &[Offer]) -> BTreeSet<Language> {
    let mut languages = BTreeSet::new();
    for code in cldr::letter_pairs() {
        let language = Language::try_from_utf8(&code).expect("two letters are a language");
        if cldr::is_known(language) {
            languages.insert(language);
        }
    }
    for code in LONGER_CODES {
        languages.insert(code.parse().expect("three letters are a language"));
    }
    for offer in offers {
        languages.insert(offer.written_language);
        languages.insert(offer.locale.language);
    }
    languages
}

fn rules_for_language(language: Language, offers: &[Offer]) -> Vec<MatchRule> {
    let relatives = Relatives::of(language, offers);
    if relatives.is_empty() {
        return Vec::new();
    }
    let mut builder = RuleBuilder {
        language,
        relatives: &relatives,
        rules: MatchRules::default(),
    };
    if relatives.has_near_one() {
        builder.add_all();
    } else {
        // A second language is a last resort in any region, so one rule is enough.
        builder.add_if_needed(None, None);
    }

    match builder.rules.0.as_slice() {
        [only] if relatives.is_obvious(&only.ranking) => Vec::new(),
        _ => builder.rules.0,
    }
}

/// The rules for one language. General rules are added first, and exceptions to them later.
struct RuleBuilder<'a> {
    language: Language,
    relatives: &'a Relatives<'a>,
    rules: MatchRules,
}

impl RuleBuilder<'_> {
    fn add_all(&mut self) {
        let mut scripts = self.relatives.scripts();
        let mut special_regions = self.relatives.special_regions();
        for (region, script) in cldr::scripts_by_region(self.language) {
            special_regions.insert(region);
            scripts.insert(script);
        }
        let mut regions = vec![None, Some(cldr::OTHER_REGION)];
        regions.extend(special_regions.into_iter().map(Some));

        for &region in &regions {
            self.add_if_needed(None, region);
        }
        for script in scripts.into_iter().map(Some) {
            let is_right =
                |&region| self.gives(script, region, &self.relatives.rank(script, region));
            if regions.iter().all(is_right) {
                continue;
            }
            // Even if the script alone is ranked rightly, it needs a rule to override those of the
            // regions: `zh-Hans-HK` is not `zh-HK`.
            self.add(script, None, self.relatives.rank(script, None));
            for &region in &regions {
                self.add_if_needed(script, region);
            }
        }
    }

    fn add_if_needed(&mut self, script: Option<Script>, region: Option<Region>) {
        let ranking = self.relatives.rank(script, region);
        if !self.gives(script, region, &ranking) {
            self.add(script, region, ranking);
        }
    }

    /// Whether a reader would find this `ranking` in the rules so far.
    fn gives(
        &self,
        script: Option<Script>,
        region: Option<Region>,
        ranking: &LanguageRanking,
    ) -> bool {
        let script = in_lower_case(script);
        let region = in_lower_case(region);
        match self.rules.ranking(self.language.as_str(), &script, &region) {
            Some(found) => found == ranking,
            None => *ranking == LanguageRanking::default(),
        }
    }

    fn add(&mut self, script: Option<Script>, region: Option<Region>, ranking: LanguageRanking) {
        let qualifier = qualifier(script, region);
        let rules = &mut self.rules.0;
        match rules.iter_mut().find(|rule| rule.ranking == ranking) {
            Some(rule) => add_word(&mut rule.qualifiers, &qualifier),
            None => rules.push(MatchRule {
                languages: self.language.to_string(),
                qualifiers: qualifier,
                ranking,
            }),
        }
    }
}

fn qualifier(script: Option<Script>, region: Option<Region>) -> String {
    let mut parts = Vec::new();
    if script.is_some() {
        parts.push(in_lower_case(script));
    }
    if region == Some(cldr::OTHER_REGION) {
        parts.push(MatchRules::ANY_REGION.to_owned());
    } else if region.is_some() {
        parts.push(in_lower_case(region));
    }
    if parts.is_empty() {
        return MatchRules::UNQUALIFIED.to_owned();
    }
    parts.join("-")
}

fn in_lower_case(subtag: Option<impl ToString>) -> String {
    match subtag {
        Some(subtag) => subtag.to_string().to_ascii_lowercase(),
        None => String::new(),
    }
}

fn add_word(words: &mut String, word: &str) {
    words.push(' ');
    words.push_str(word);
}
