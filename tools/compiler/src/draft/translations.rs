//! Decides which columns are texts, and which language is the default.

use std::collections::BTreeMap;

use lorepack_writer::Type;

use super::languages::Language;
use super::model::{Field, Game, optional, with_innermost};
use super::{joins, names};
use crate::manifest::LANGUAGE_MARK;
use crate::node::{Node, Raw};

const ENGLISH: &str = "en";
/// The last words of the names of columns that players usually read.
const TEXT_NAMES: [&str; 7] = [
    "name",
    "title",
    "description",
    "desc",
    "text",
    "label",
    "summary",
];

/// Whether a column with this name is likely to hold what players read.
pub(super) fn is_text_name(name: &str) -> bool {
    names::ends_with_any(name, &TEXT_NAMES)
}

/// Makes one text of columns such as `name_en` and `name_fr`, in the place of the first of them.
pub(super) fn merge_language_columns(fields: Vec<Field>) -> Vec<Field> {
    // The columns that have each pattern, such as `name_{lang}`.
    let mut groups = BTreeMap::<String, Vec<(Language, Field)>>::new();
    for field in &fields {
        if let Some((language, pattern)) = column_language(field) {
            let columns = groups.entry(pattern).or_default();
            columns.push((language, field.clone()));
        }
    }

    let mut merged = Vec::new();
    for field in fields {
        if let Some((_, pattern)) = column_language(&field)
            && let columns @ [(_, first), _, ..] = &groups[&pattern][..]
        {
            if first.from == field.from {
                merged.push(text_of_columns(&pattern, columns));
            }
        } else {
            merged.push(field);
        }
    }
    merged
}

/// The language in the name of a column of strings, and that name with `{lang}` in its place.
fn column_language(field: &Field) -> Option<(Language, String)> {
    if *field.ty.required() != Type::String {
        return None;
    }
    Language::find_in(&field.from)
}

fn text_of_columns(pattern: &str, columns: &[(Language, Field)]) -> Field {
    let mut text = Field::new(pattern, Type::Text);
    let bare_name = pattern.replace(LANGUAGE_MARK, "");
    text.name = if bare_name.is_empty() {
        "text".to_owned()
    } else {
        names::field(bare_name.trim_matches('_'))
    };
    text.guess = Some("a column for each language".to_owned());
    for (language, column) in columns {
        if column.values.is_empty() {
            continue;
        }
        text.languages.insert(language.clone());
        if column.ty == Type::String && !column.has_empty_string() {
            text.complete_languages.push(language.tag.clone());
        }
    }
    text
}

/// If `members` are those of objects such as `{ "en": "Sword", "fr": "Épée" }`, notes their
/// languages in `field` and returns the type `text`.
pub(super) fn text_of_members(
    field: &mut Field,
    members: &[(&str, Vec<&Node>)],
    object_count: usize,
) -> Option<Type> {
    if members.is_empty() {
        return None;
    }
    let is_text = |value: &&Node| matches!(value.raw, Raw::String(_) | Raw::Null);
    let mut text_counts = Vec::new();
    for (name, values) in members {
        let language = Language::parse(name)?;
        if !values.iter().all(is_text) {
            return None;
        }
        let filled = values.iter().filter(|value| !value.cell_text().is_empty());
        text_counts.push((language, filled.count()));
    }
    for (language, text_count) in text_counts {
        if text_count == object_count {
            field.complete_languages.push(language.tag.clone());
        }
        if text_count > 0 {
            field.languages.insert(language);
        }
    }
    field.guess = Some("a member for each language".to_owned());
    Some(Type::Text)
}

/// English if a field has texts in it, or else the language that most fields have.
pub(super) fn guess_default_language(game: &mut Game) -> String {
    let mut field_counts = BTreeMap::<String, usize>::new();
    for table in &mut game.tables {
        table.visit_fields(&mut |field| {
            for language in &field.languages {
                *field_counts.entry(language.tag.clone()).or_default() += 1;
            }
        });
    }
    // `max_by_key` takes the last of equals, so in reverse a tie goes to the first tag.
    let most_used = field_counts
        .iter()
        .rev()
        .max_by_key(|(tag, count)| (tag.starts_with(ENGLISH), **count));
    if let Some((tag, _)) = most_used {
        return tag.clone();
    }
    // Catalogs cannot show the default language, since the one that they translate from needs no
    // file. They only tell which English is meant.
    for file in game.catalogs.iter().flat_map(|catalog| &catalog.files) {
        if file.language.tag.starts_with(ENGLISH) {
            return file.language.tag.clone();
        }
    }
    ENGLISH.to_owned()
}

/// Turns the strings that players read into texts, and makes texts with gaps optional.
pub(super) fn mark_texts(game: &mut Game) {
    for table in &mut game.tables {
        if table.is_declared() {
            continue;
        }
        // In a table with a row for each language, a name is not in the default language.
        let has_row_per_language = table
            .key
            .iter()
            .any(|&position| joins::is_language_column(&table.fields[position]));
        table.visit_outside_key(&mut |field| {
            if !has_row_per_language && looks_like_text(field) {
                field.ty = with_innermost(&field.ty, Type::Text);
                field.guess =
                    Some("players read it, so it can be searched and translated".to_owned());
            }
            if lacks_some_texts(field, &game.default_language) {
                field.ty = with_innermost(&field.ty, optional(&Type::Text));
            }
        });
    }
}

fn looks_like_text(field: &Field) -> bool {
    *field.ty.required() == Type::String
        && field.target.is_none()
        && !field.values.is_empty()
        && !field.has_empty_string()
        && is_text_name(&field.name)
}

fn lacks_some_texts(field: &Field, default_language: &str) -> bool {
    if field.catalog.is_some() {
        return field.has_empty_string();
    }
    let mut complete = field.complete_languages.iter();
    !field.languages.is_empty() && !complete.any(|tag| tag == default_language)
}
