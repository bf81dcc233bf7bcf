//! Recognises languages in the names of columns and files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use lorepack_writer::language_of_country;

use super::names;
use crate::manifest::LANGUAGE_MARK;

pub(super) const ENGLISH: &str = "en";
/// The languages that games are commonly translated into.
const COMMON: &str = "ar bg bn ca cs cy da de el en eo es et eu fa fi fil fr ga gl he hi hr hu it \
                      ja ko lt lv ms nb nl nn no pl pt ro ru sk sl sr sv ta th tr uk ur vi zh";
/// Countries' codes that are often written for a language, and seldom mean anything else.
const COUNTRY_CODES: [&str; 6] = ["cn", "cz", "jp", "kr", "tw", "ua"];
const SCRIPTS: [&str; 6] = ["Hans", "Hant", "Hrkt", "Roma", "Latn", "Cyrl"];
/// Codes of three letters that seldom mean anything else, with their tags.
const LIKELY_CODES: &str = "eng=en enu=en fra=fr fre=fr deu=de ger=de ita=it spa=es esp=es por=pt \
    ptb=pt-BR pol=pl rus=ru jpn=ja jap=ja kor=ko chi=zh zho=zh chs=zh-Hans cht=zh-Hant";
/// Codes that ISO 639 has withdrawn or lists for libraries only, with their tags.
const RARE_CODES: &str = "in=id iw=he dut=nl cze=cs gre=el rum=ro per=fa";
/// What languages are called besides their names in ISO 639, with their tags.
const OTHER_NAMES: &str = "greek=el farsi=fa indonesian=id schinese=zh-Hans tchinese=zh-Hant \
    koreana=ko brazilian=pt-BR latam=es-419 deutsch=de français=fr español=es italiano=it \
    português=pt polski=pl русский=ru 日本語=ja 한국어=ko 中文=zh 简体中文=zh-Hans 繁體中文=zh-Hant";
/// Words beside a language's name, with the subtags that they add.
const NAME_MODIFIERS: &str = "simplified=Hans traditional=Hant brazilian=BR brazil=BR latin=419 \
    american=US british=GB";
/// The longest code or name that is looked for within a longer name.
const MAX_CODE_LEN: usize = 24;

/// The tags of the common languages, by their English names in lower case.
static TAGS_BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let mut tags = HashMap::default();
    for tag in COMMON.split_whitespace() {
        let language = isolang::Language::from_639_1(tag).or(isolang::Language::from_639_3(tag));
        tags.extend(language.map(|own| (own.to_name().to_lowercase(), tag)));
    }
    tags.extend(pairs(OTHER_NAMES).map(|(name, tag)| (name.to_owned(), tag)));
    tags
});

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Language {
    pub tag: String,
    /// What the sources call it.
    pub code: String,
}

/// How surely some letters mean a language.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// As `id` or `is`, which count only beside two likelier languages.
    Rare,
    /// As `eng`, which counts beside another language.
    Likely,
    Sure,
}

/// Files or columns whose names differ only by their languages.
pub(super) struct Family {
    /// Their name, with `{lang}` for the language.
    pub pattern: String,
    pub members: Vec<FamilyMember>,
}

pub(super) struct FamilyMember {
    pub name: String,
    pub language: Language,
    /// Whether its name has no language, as `items.csv` beside `items_fr.csv`. It is taken for
    /// English.
    pub is_bare: bool,
}

/// One way to see a language in a name.
struct Reading {
    pattern: String,
    language: Language,
    certainty: Certainty,
}

impl Language {
    /// Parses a code such as `fr` or `pt_BR`, or a name such as `French`.
    pub fn parse(code: &str) -> Option<Self> {
        let (language, certainty) = Self::recognise(code)?;
        (certainty > Certainty::Rare).then_some(language)
    }

    /// Parses anything that could be a language's code.
    pub fn parse_rare(code: &str) -> Option<Self> {
        Self::recognise(code).map(|(language, _)| language)
    }

    fn recognise(code: &str) -> Option<(Self, Certainty)> {
        let (tag, certainty) = match tag_of_name(code) {
            Some(tag) => (tag, Certainty::Sure),
            None => tag_of_code(&code.to_ascii_lowercase())?,
        };
        let code = code.to_owned();
        Some((Self { tag, code }, certainty))
    }
}

/// The families among the paths of some files. A language can be in the name of the file or of any
/// folder above it.
pub(super) fn families(paths: &[&str]) -> Vec<Family> {
    group(paths, |path| {
        let stem_end = path.rfind('.').unwrap_or(path.len());
        let mut readings = Vec::new();
        let mut step_end = stem_end;
        for step in path[..stem_end].rsplit('/') {
            let step_start = step_end - step.len();
            readings.extend(readings_of(path, step_start..step_end));
            step_end = step_start.saturating_sub(1);
        }
        readings
    })
}

/// The families among the names of some columns.
pub(super) fn column_families(names: &[&str]) -> Vec<Family> {
    group(names, |name| {
        let mut readings = readings_of(name, 0..name.len());
        // In a heading, `id` is never Indonesian.
        readings.retain(|reading| !reading.language.code.eq_ignore_ascii_case("id"));
        readings
    })
}

/// Reads each of `names` by the pattern that the most languages share.
fn group(names: &[&str], readings_of: impl Fn(&str) -> Vec<Reading>) -> Vec<Family> {
    let all_readings: Vec<Vec<Reading>> = names.iter().map(|name| readings_of(name)).collect();
    let mut tags_by_pattern = HashMap::<String, HashSet<String>>::default();
    for reading in all_readings.iter().flatten() {
        if reading.certainty > Certainty::Rare {
            let tags = tags_by_pattern.entry(reading.pattern.clone()).or_default();
            tags.insert(reading.language.tag.clone());
        }
    }
    let support = |reading: &Reading| {
        tags_by_pattern
            .get(&reading.pattern)
            .map_or(0, HashSet::len)
    };

    let mut by_pattern = BTreeMap::<String, Vec<FamilyMember>>::new();
    for (name, mut readings) in names.iter().zip(all_readings) {
        readings.retain(|reading| reading.certainty == Certainty::Sure || support(reading) > 1);
        // `max_by_key` takes the last of equals, so in reverse a tie goes to the first.
        let Some(best) = readings.into_iter().rev().max_by_key(support) else {
            continue;
        };
        let members = by_pattern.entry(best.pattern).or_default();
        if members
            .iter()
            .all(|own| own.language.tag != best.language.tag)
        {
            members.push(FamilyMember {
                name: name.to_string(),
                language: best.language,
                is_bare: false,
            });
        }
    }
    let all_names: HashSet<&str> = names.iter().copied().collect();
    let mut families = Vec::new();
    for (pattern, mut members) in by_pattern {
        let bare_name = without_mark(&pattern);
        let has_english = members.iter().any(|own| own.language.tag == ENGLISH);
        if !has_english && all_names.contains(&*bare_name) && !bare_name.is_empty() {
            let english = FamilyMember {
                name: bare_name,
                language: Language::parse(ENGLISH).expect("English is a language"),
                is_bare: true,
            };
            members.insert(0, english);
        }
        families.push(Family { pattern, members });
    }
    families
}

/// `pattern` without `{lang}`, and without what parts that from the rest of the name.
pub(super) fn without_mark(pattern: &str) -> String {
    let Some((before, after)) = pattern.split_once(LANGUAGE_MARK) else {
        return pattern.to_owned();
    };
    if before.is_empty() || before.ends_with('/') {
        return [before, after.trim_start_matches(['_', '-', '.', ' ', '/'])].concat();
    }
    let before = before.trim_end_matches(['_', '-', '.', ' ', '(', '[']);
    [before, after.trim_start_matches([')', ']'])].concat()
}

/// The languages at the end or the start of a `part` of `name`, as in `name_fr`, `nameFr` or
/// `fr.name`, the longest first.
fn readings_of(name: &str, part: Range<usize>) -> Vec<Reading> {
    let mut readings = Vec::new();
    for range in code_ranges(&name[part.clone()]) {
        let (start, end) = (part.start + range.start, part.start + range.end);
        if let Some((language, certainty)) = Language::recognise(&name[start..end]) {
            readings.push(Reading {
                pattern: [&name[..start], LANGUAGE_MARK, &name[end..]].concat(),
                language,
                certainty,
            });
        }
    }
    readings
}

/// Where a code could be in `name`: all of it, its suffixes and then its prefixes.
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
    ranges.push(0..name.len());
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

/// The names and values in a list such as `a=1 b=2`.
fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split_whitespace()
        .filter_map(|pair| pair.split_once('='))
}

fn look_up<'l>(list: &'l str, name: &str) -> Option<&'l str> {
    pairs(list)
        .find(|(own, _)| *own == name)
        .map(|(_, value)| value)
}

/// The BCP 47 tag for a code in lower case, such as `pt_br` or Android's `pt-rbr` and `b+sr+latn`.
fn tag_of_code(code: &str) -> Option<(String, Certainty)> {
    let mut subtags = code.trim_start_matches("b+").split(['-', '_', '+']);
    let (mut tag, certainty) = tag_of_primary_code(subtags.next()?)?;
    for subtag in subtags {
        let region = if subtag.len() == 3 {
            subtag.trim_start_matches('r')
        } else {
            subtag
        };
        let is_country = region.len() == 2 && region.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_area = subtag == "419";
        // A tag has one script at most, and nothing follows its region.
        if tag.ends_with(char::is_uppercase) || (tag.contains('-') && !is_country) {
            return None;
        }
        tag.push('-');
        if is_country || is_area {
            tag += &region.to_uppercase();
        } else {
            tag += SCRIPTS
                .iter()
                .find(|script| script.eq_ignore_ascii_case(subtag))?;
        }
    }
    Some((tag, certainty))
}

fn tag_of_primary_code(code: &str) -> Option<(String, Certainty)> {
    if COMMON.split_whitespace().any(|common| common == code) {
        return Some((code.to_owned(), Certainty::Sure));
    }
    if COUNTRY_CODES.contains(&code) {
        return Some((language_of_country(code)?.to_owned(), Certainty::Sure));
    }
    if let Some(tag) = look_up(LIKELY_CODES, code) {
        return Some((tag.to_owned(), Certainty::Likely));
    }
    let language = isolang::Language::from_639_1(code).or(isolang::Language::from_639_3(code));
    let tag = look_up(RARE_CODES, code).or_else(|| language?.to_639_1())?;
    Some((tag.to_owned(), Certainty::Rare))
}

/// The tag for a name such as `German`, `ChineseSimplified`, `French (Français)` or `French(fr)`.
fn tag_of_name(name: &str) -> Option<String> {
    let (plain, remarks) = name.split_once('(').unwrap_or((name, ""));
    if !remarks.is_empty() && !remarks.ends_with(')') {
        return None;
    }
    let mut tag = None;
    let mut subtag = None;
    for word in split_words(plain) {
        let modifier = look_up(NAME_MODIFIERS, &word);
        match (TAGS_BY_NAME.get(&word), modifier) {
            (Some(own), None) if tag.replace(*own).is_none() => {}
            (_, Some(_)) if subtag.is_none() => subtag = modifier,
            _ => return None,
        }
    }
    if !plain.starts_with(char::is_alphabetic) || plain.ends_with(['_', '-', '.']) {
        return None;
    }
    let tag = tag.or_else(|| TAGS_BY_NAME.get(&plain.to_lowercase()).copied())?;
    let last_remark = remarks
        .trim_end_matches(')')
        .rsplit('(')
        .next()
        .unwrap_or_default();
    if let Some((exact, _)) = tag_of_code(&last_remark.to_ascii_lowercase()) {
        return Some(exact);
    }
    let subtag = subtag.or_else(|| look_up(NAME_MODIFIERS, &last_remark.to_lowercase()));
    Some(match subtag {
        Some(subtag) if !tag.contains('-') => format!("{tag}-{subtag}"),
        _ => tag.to_owned(),
    })
}

/// The words of `name` in lower case.
fn split_words(name: &str) -> Vec<String> {
    let snake_case = names::to_snake_case(name);
    let words = snake_case
        .split(['_', '-', ' '])
        .filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_found_at_either_end_of_a_heading() {
        for (name, expected_tag, expected_pattern) in [
            ("name_pt_BR", "pt-BR", "name_{lang}"),
            ("Name (FR)", "fr", "Name ({lang})"),
            ("nameJp", "ja", "name{lang}"),
            ("de.title", "de", "{lang}.title"),
            ("zh-hans", "zh-Hans", "{lang}"),
            ("French(fr)", "fr", "{lang}"),
            ("Japanese (Japan)(ja-JP)", "ja-JP", "{lang}"),
            ("Chinese (Simplified)", "zh-Hans", "{lang}"),
            ("name_German", "de", "name_{lang}"),
        ] {
            let families = column_families(&[name]);
            assert_eq!(families[0].members[0].language.tag, expected_tag);
            assert_eq!(families[0].pattern, expected_pattern);
        }
    }

    #[test]
    fn ordinary_names_have_no_language() {
        let names = [
            "item_id", "token", "max_hp", "", "名前", "is_new", "icon_cat", "latin",
        ];
        assert!(column_families(&names).is_empty());
    }

    #[test]
    fn files_are_grouped_by_what_their_paths_share() {
        for (paths, expected_pattern, expected_tags) in [
            (
                "values/s.xml values-fr/s.xml values-pt-rBR/s.xml",
                "values-{lang}/s.xml",
                "en fr pt-BR",
            ),
            (
                "x.properties x_fr.properties x_de.properties x_in.properties",
                "x_{lang}.properties",
                "en fr de id",
            ),
            (
                "t/German.json t/Simplified_Chinese.json t/Template.json",
                "t/{lang}.json",
                "de zh-Hans",
            ),
            ("s-eng.json s-chi.json", "s-{lang}.json", "en zh"),
            (
                "en/item_no.csv fr/item_no.csv",
                "{lang}/item_no.csv",
                "en fr",
            ),
        ] {
            let families = families(&Vec::from_iter(paths.split(' ')));
            let tags: Vec<&str> = families[0]
                .members
                .iter()
                .map(|own| &*own.language.tag)
                .collect();
            assert_eq!(
                (families.len(), &*families[0].pattern),
                (1, expected_pattern)
            );
            assert_eq!(tags.join(" "), expected_tags);
        }
    }
}
