//! `ib-matcher`, which tests each name in turn for a pattern in pinyin.

use ib_matcher::matcher::{IbMatcher, PinyinMatchConfig};
use ib_matcher::pinyin::PinyinNotation;

pub const NAME: &str = "ib-matcher";

pub struct PinyinScanner<'a> {
    /// With their positions, shortest first. So a scan meets them in the order of their ranks.
    names: Vec<(u32, &'a str)>,
    /// Its tables are built once, and every keystroke shares them.
    config: PinyinMatchConfig<'static>,
}

impl<'a> PinyinScanner<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let mut names = Vec::from_iter((0..).zip(names.iter().map(String::as_str)));
        names.sort_by_key(|(_, name)| name.chars().count());
        let notations = PinyinNotation::Ascii | PinyinNotation::AsciiFirstLetter;
        Self {
            names,
            config: PinyinMatchConfig::notations(notations),
        }
    }

    /// The best `limit` names: those that start with the query, and then the others. The scan stops as
    /// soon as the first kind fill the page.
    pub fn page(&self, query: &str, limit: usize) -> Vec<u32> {
        let matcher = self.matcher(query);
        let mut at_start = Vec::new();
        let mut elsewhere = Vec::new();
        for &(position, name) in &self.names {
            // Once enough names match elsewhere, the quicker test of only the start will do.
            let found = if elsewhere.len() < limit {
                matcher.find(name)
            } else {
                matcher.test(name)
            };
            match found {
                Some(found) if found.start() == 0 => at_start.push(position),
                Some(_) => elsewhere.push(position),
                None => continue,
            }
            if at_start.len() == limit {
                break;
            }
        }
        at_start.append(&mut elsewhere);
        at_start.truncate(limit);
        at_start
    }

    /// The positions of all the names that match.
    pub fn all(&self, query: &str) -> Vec<u32> {
        let matcher = self.matcher(query);
        let matches = self
            .names
            .iter()
            .filter(|(_, name)| matcher.is_match(*name));
        matches.map(|(position, _)| *position).collect()
    }

    fn matcher(&self, query: &str) -> IbMatcher<'_> {
        IbMatcher::builder(query)
            .pinyin(self.config.shallow_clone())
            .is_pattern_partial(true)
            .analyze(true)
            .build()
    }
}
