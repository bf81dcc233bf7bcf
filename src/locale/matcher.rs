//! Finds the best of the available languages for one locale.

use lorepack_format::blocks::MatchRules;
use lorepack_format::names;

use super::parse::Locale;
use super::same_language;
use crate::{Pack, Result};

/// A language that can be chosen.
pub(super) struct Candidate {
    pub tag: String,
    pub locale: Locale,
    /// Its position among the languages that the pack was built with, by which the rules name it.
    position: Option<usize>,
}

/// A language that suits a locale.
pub(super) struct Match<'a> {
    pub tag: &'a str,
    /// False for a last resort, which gives way to a good match for a later locale.
    pub is_good: bool,
}

impl Candidate {
    pub fn as_match(&self, is_good: bool) -> Match<'_> {
        Match {
            tag: &self.tag,
            is_good,
        }
    }
}

/// A pack's rules, and the languages to choose among.
pub(super) struct Matcher {
    built: Vec<String>,
    rules: MatchRules,
    candidates: Vec<Candidate>,
}

impl Matcher {
    /// Reads the rules. A pack that has none is matched by the spelling of its tags alone.
    pub fn new(pack: &Pack) -> Result<Self> {
        let built = pack.built_languages()?.unwrap_or_default();
        let rules = pack.data_file().optional(0, built.len())?;
        Ok(Self {
            built,
            rules: rules.unwrap_or_default(),
            candidates: Vec::new(),
        })
    }

    /// Adds a language to choose from, unless no language can have this tag.
    pub fn offer(&mut self, tag: &str) {
        if !names::is_language_tag(tag) {
            return;
        }
        let is_same_tag = |built: &String| built.eq_ignore_ascii_case(tag);
        self.candidates.push(Candidate {
            tag: tag.to_owned(),
            locale: Locale::parse(tag).unwrap_or_default(),
            position: self.built.iter().position(is_same_tag),
        });
    }

    /// The best candidate for a locale as the system spells it, if any is near.
    pub fn best_match(&self, spelling: &str) -> Option<Match<'_>> {
        if let Some(exact) = self.find(&|candidate| candidate.tag.eq_ignore_ascii_case(spelling)) {
            return Some(exact.as_match(true));
        }
        let wanted = Locale::parse(spelling)?;
        if let Some(named) = self.named_by(&wanted) {
            return Some(named.as_match(true));
        }

        let ranking = self
            .rules
            .ranking(&wanted.language, &wanted.script, &wanted.region);
        let Some(ranking) = ranking else {
            return same_language::best_match(&wanted, &mut self.candidates.iter());
        };
        if let Some(good) = self.first_available(&ranking.good) {
            return Some(good.as_match(true));
        }
        // The rules say nothing of a language that was added after the build.
        let candidates = self.candidates.iter();
        let mut added = candidates.filter(|candidate| candidate.position.is_none());
        if let Some(found) = same_language::best_match(&wanted, &mut added) {
            return Some(found);
        }
        Some(self.first_available(&ranking.poor)?.as_match(false))
    }

    /// The candidate that `wanted` names outright. The rules do not tell `en` from `en-US`, and do
    /// not look at variants.
    fn named_by(&self, wanted: &Locale) -> Option<&Candidate> {
        let same = self.find(&|candidate| candidate.locale == *wanted);
        if same.is_some() || wanted.variants.is_empty() {
            return same;
        }
        self.find(&|Candidate { locale, .. }| {
            locale.language == wanted.language && locale.variants == wanted.variants
        })
    }

    fn first_available(&self, positions: &[u32]) -> Option<&Candidate> {
        positions.iter().find_map(|position| {
            self.find(&|candidate| candidate.position == Some(*position as usize))
        })
    }

    fn find(&self, test: &dyn Fn(&Candidate) -> bool) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| test(candidate))
    }
}
