//! Tells languages' codes in the names of columns and files.

use crate::manifest::LANGUAGE_MARK;

/// Those that games are commonly translated into. Indonesian is left out, as `id` is rarely meant that way.
const KNOWN: &str = "ar bg bn ca cs cy da de el en eo es et eu fa fi fil fr ga gl he hi hr hu it ja ko lt lv ms nb nl nn \
                     no pl pt ro ru sk sl sr sv ta th tr uk ur vi zh";
/// Countries' codes that are often written for their language.
const STAND_INS: [(&str, &str); 4] = [
    ("jp", "ja"),
    ("kr", "ko"),
    ("cn", "zh-Hans"),
    ("tw", "zh-Hant"),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Language {
    pub tag: String,
    /// What the sources call it.
    pub code: String,
}

impl Language {
    /// From a code such as `fr`, `pt_BR` or `zh-hans`.
    pub fn parse(code: &str) -> Option<Self> {
        let lower = code.to_ascii_lowercase();
        let (language, rest) = lower
            .split_once(['-', '_'])
            .map_or((&*lower, None), |(first, rest)| (first, Some(rest)));
        let is_known = KNOWN.split(' ').any(|known| known == language);
        let is_all = |text: &str, test: fn(&u8) -> bool| text.as_bytes().iter().all(test);
        let tag = match rest {
            None if is_known => language.to_owned(),
            None => STAND_INS
                .iter()
                .find(|(country, _)| *country == language)?
                .1
                .to_owned(),
            Some(_) if !is_known => return None,
            Some(region) if region.len() == 2 && is_all(region, u8::is_ascii_alphabetic) => {
                format!("{language}-{}", region.to_uppercase())
            }
            Some(region) if region.len() == 3 && is_all(region, u8::is_ascii_digit) => {
                format!("{language}-{region}")
            }
            Some(script @ ("hans" | "hant" | "hrkt" | "roma" | "latn" | "cyrl")) => {
                format!("{language}-{}{}", script[..1].to_uppercase(), &script[1..])
            }
            Some(_) => return None,
        };
        Some(Self {
            tag,
            code: code.to_owned(),
        })
    }

    /// The language at the end or the start of `name`, as in `name_fr`, `nameFr` or `fr.name`, and the name with
    /// `{lang}` in its place.
    pub fn within(name: &str) -> Option<(Self, String)> {
        let is_boundary = |&at: &usize| {
            let (before, after) = (name[..at].chars().next_back(), name[at..].chars().next());
            before.zip(after).is_none_or(|(a, b)| {
                !a.is_alphanumeric()
                    || !b.is_alphanumeric()
                    || (a.is_lowercase() && b.is_uppercase())
            })
        };
        let (boundaries, end) = (
            name.char_indices().map(|(at, _)| at).filter(is_boundary),
            name.trim_end_matches([')', ']']).len(),
        );
        let endings = boundaries
            .clone()
            .filter(|&at| at < end && end - at <= 7)
            .map(|at| at..end);
        let mut places = endings.chain(boundaries.rev().filter(|&at| at <= 7).map(|at| 0..at));
        places.find_map(|at| {
            Some((
                Self::parse(&name[at.clone()])?,
                [&name[..at.start], LANGUAGE_MARK, &name[at.end..]].concat(),
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_found_where_people_put_them() {
        let found = |name| {
            Language::within(name).map(|(language, pattern)| format!("{} {pattern}", language.tag))
        };
        for (name, expected) in [
            ("name_pt_BR", "pt-BR name_{lang}"),
            ("Name (FR)", "fr Name ({lang})"),
            ("nameJp", "ja name{lang}"),
            ("de.title", "de {lang}.title"),
            ("zh-hans", "zh-Hans {lang}"),
        ] {
            assert_eq!(found(name).as_deref(), Some(expected));
        }
        assert_eq!(
            [
                found("item_id"),
                found("token"),
                found("max_hp"),
                found(""),
                found("名前")
            ],
            [const { None }; 5]
        );
    }
}
