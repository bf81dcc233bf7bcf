//! Chooses the language that the others fall back on, and that plain texts are taken to be in.

use std::collections::BTreeMap;

use super::languages::{ENGLISH, Language};
use super::model::{Game, Table};
use super::{language_tables, search};

/// Takes the language whose script the records' names are in. Failing that, takes English if
/// anything is in it, or else the language that most fields and tables have.
pub(super) fn choose(game: &mut Game) -> String {
    let counts = count_uses(game);
    if let Some(tag) = language_of_names(&game.tables) {
        let known = counts.keys().find(|own| own.split('-').next() == Some(tag));
        let tag = known.map_or(tag, String::as_str);
        // An id has no text unless its catalog has one in the default language.
        if game
            .catalogs
            .iter()
            .all(|own| own.file_with_texts(tag).is_some())
        {
            return tag.to_owned();
        }
    }
    let merit =
        |(tag, count): &(&String, &usize)| (*tag == ENGLISH, tag.starts_with(ENGLISH), **count);
    // `max_by_key` takes the last of equals, so in reverse a tie goes to the first tag.
    let most_used = counts.iter().rev().max_by_key(merit);
    most_used.map_or(ENGLISH, |(tag, _)| tag).to_owned()
}

/// By tag, how many fields and tables are in each language.
fn count_uses(game: &mut Game) -> BTreeMap<String, usize> {
    let mut languages: Vec<Language> = Vec::new();
    for family in language_tables::families(&game.tables) {
        languages.extend(family.members.into_iter().map(|member| member.language));
    }
    for table in &mut game.tables {
        table.visit_fields(&mut |field| languages.extend(field.languages.iter().cloned()));
    }
    // The language that catalogs translate from needs no file, so they only tell of English.
    let files = game.catalogs.iter().flat_map(|catalog| &catalog.files);
    let in_english = files.filter(|file| file.language.tag.starts_with(ENGLISH));
    languages.extend(in_english.map(|file| file.language.clone()));

    let mut counts = BTreeMap::new();
    for language in languages {
        *counts.entry(language.tag).or_default() += 1;
    }
    counts
}

/// The language that most of the names which are in no stated language must be in, by their script.
fn language_of_names(tables: &[Table]) -> Option<&'static str> {
    if !language_tables::families(tables).is_empty() {
        return None;
    }
    let mut counts = BTreeMap::<Option<&str>, usize>::new();
    for table in tables {
        let name = search::name_position(&table.fields).map(|position| &table.fields[position]);
        for text in name.iter().flat_map(|field| field.strings()) {
            // Kana among Chinese characters make a name Japanese, and `ja` sorts before `zh`.
            let language = text.chars().filter_map(language_of_letter).min();
            *counts.entry(language).or_default() += 1;
        }
    }
    let name_count: usize = counts.values().sum();
    let other_count = counts.remove(&None).unwrap_or(0);
    // Japanese has many names in Chinese characters alone.
    let has_kana = counts
        .get(&Some("ja"))
        .is_some_and(|count| 10 * count >= name_count);
    let (commonest, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    let tag = if has_kana { Some("ja") } else { commonest };
    tag.filter(|_| 2 * other_count < name_count)
}

/// The likeliest language of a letter that is not Latin.
fn language_of_letter(letter: char) -> Option<&'static str> {
    match letter {
        '\u{370}'..='\u{3ff}' => Some("el"),
        '\u{400}'..='\u{4ff}' => Some("ru"),
        '\u{590}'..='\u{5ff}' => Some("he"),
        '\u{600}'..='\u{6ff}' => Some("ar"),
        '\u{e00}'..='\u{e7f}' => Some("th"),
        '\u{3040}'..='\u{30ff}' => Some("ja"),
        '\u{4e00}'..='\u{9fff}' => Some("zh"),
        '\u{ac00}'..='\u{d7af}' => Some("ko"),
        _ => None,
    }
}
