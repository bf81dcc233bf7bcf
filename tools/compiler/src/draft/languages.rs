//! Recognises language codes in the names of columns and files.

use std::ops::Range;

use lorepack_writer::language_of_country;

use crate::manifest::LANGUAGE_MARK;

/// The languages that games are commonly translated into. Indonesian is left out, because `id`
/// rarely means that.
const KNOWN: &str = "ar bg bn ca cs cy da de el en eo es et eu fa fi fil fr ga gl he hi hr hu it \
                     ja ko lt lv ms nb nl nn no pl pt ro ru sk sl sr sv ta th tr uk ur vi zh";
/// Countries' codes that are often written for a language, and seldom mean anything else.
const COUNTRY_CODES: [&str; 6] = ["cn", "cz", "jp", "kr", "tw", "ua"];
const SCRIPTS: [&str; 6] = ["Hans", "Hant", "Hrkt", "Roma", "Latn", "Cyrl"];
/// The longest code that is looked for within a name, such as `zh-hans`.
const MAX_CODE_LEN: usize = 7;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Language {
    pub tag: String,
    /// What the sources call it.
    pub code: String,
}

impl Language {
    /// Parses a code such as `fr`, `pt_BR` or `zh-hans`.
    pub fn parse(code: &str) -> Option<Self> {
        Some(Self {
            tag: tag_of(&code.to_ascii_lowercase())?,
            code: code.to_owned(),
        })
    }

    /// Finds a language at the end or the start of `name`, as in `name_fr`, `nameFr` or `fr.name`.
    /// Also returns the name with `{lang}` in place of the code.
    pub fn find_in(name: &str) -> Option<(Self, String)> {
        for range in code_ranges(name) {
            if let Some(language) = Self::parse(&name[range.clone()]) {
                let pattern = [&name[..range.start], LANGUAGE_MARK, &name[range.end..]].concat();
                return Some((language, pattern));
            }
        }
        None
    }
}

/// The BCP 47 tag for a code in lower case.
fn tag_of(code: &str) -> Option<String> {
    let is_known = |language: &str| KNOWN.split(' ').any(|known| known == language);
    let Some((language, subtag)) = code.split_once(['-', '_']) else {
        if is_known(code) {
            return Some(code.to_owned());
        }
        if !COUNTRY_CODES.contains(&code) {
            return None;
        }
        return language_of_country(code).map(str::to_owned);
    };
    if !is_known(language) {
        return None;
    }
    let is_country = subtag.len() == 2 && subtag.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_region = subtag.len() == 3 && subtag.bytes().all(|byte| byte.is_ascii_digit());
    if is_country || is_region {
        return Some(format!("{language}-{}", subtag.to_uppercase()));
    }
    let script = SCRIPTS
        .iter()
        .find(|script| script.eq_ignore_ascii_case(subtag))?;
    Some(format!("{language}-{script}"))
}

/// Where a code could be in `name`: its suffixes and then its prefixes, the longest first.
fn code_ranges(name: &str) -> Vec<Range<usize>> {
    let mut word_boundaries = Vec::new();
    let mut previous = ' ';
    for (offset, character) in name.char_indices() {
        let is_camel_case = previous.is_lowercase() && character.is_uppercase();
        if is_camel_case || !previous.is_alphanumeric() || !character.is_alphanumeric() {
            word_boundaries.push(offset);
        }
        previous = character;
    }

    let mut ranges = Vec::new();
    let name_end = name.trim_end_matches([')', ']']).len();
    for &start in &word_boundaries {
        if start < name_end && name_end - start <= MAX_CODE_LEN {
            ranges.push(start..name_end);
        }
    }
    for &end in word_boundaries.iter().rev() {
        if end <= MAX_CODE_LEN {
            ranges.push(0..end);
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_found_at_either_end_of_a_name() {
        for (name, expected_tag, expected_pattern) in [
            ("name_pt_BR", "pt-BR", "name_{lang}"),
            ("Name (FR)", "fr", "Name ({lang})"),
            ("nameJp", "ja", "name{lang}"),
            ("de.title", "de", "{lang}.title"),
            ("zh-hans", "zh-Hans", "{lang}"),
        ] {
            let (language, pattern) = Language::find_in(name).expect(name);
            assert_eq!(language.tag, expected_tag);
            assert_eq!(pattern, expected_pattern);
        }
    }

    #[test]
    fn ordinary_names_have_no_language() {
        for name in ["item_id", "token", "max_hp", "", "名前"] {
            assert!(Language::find_in(name).is_none(), "{name}");
        }
    }
}
