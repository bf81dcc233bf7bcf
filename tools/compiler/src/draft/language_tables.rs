//! Makes one table of those that are the same in several languages, each in a file of its own.

use std::collections::BTreeSet;

use foldhash::HashMap;
use lorepack_writer::Type;

use super::languages::{self, Family, FamilyMember, Language};
use super::model::{Field, Game, Note, Table, optional, with_innermost};
use super::{keys, names};
use crate::problem::ProblemKind;
use crate::source::FILE_NAME;

/// The families of the tables' paths that have several languages.
pub(super) fn families(tables: &[Table]) -> Vec<Family> {
    let tables = tables.iter().filter(|table| !table.is_declared());
    let paths: BTreeSet<&str> = tables.filter_map(only_path).collect();
    let mut families = languages::families(&Vec::from_iter(paths));
    families.retain(|family| family.members.len() > 1);
    families
}

fn only_path(table: &Table) -> Option<&str> {
    match &table.sources[..] {
        [only] => Some(&only.path),
        _ => None,
    }
}

/// Folds the tables of other languages into that of the default language, whose source gets `{lang}`.
/// Returns whether there were any.
pub(super) fn fold(game: &mut Game) -> bool {
    let mut by_path = HashMap::<String, Vec<usize>>::default();
    for (position, table) in game.tables.iter().enumerate() {
        if let Some(path) = only_path(table) {
            by_path.entry(path.to_owned()).or_default().push(position);
        }
    }
    let mut is_folded = vec![false; game.tables.len()];
    let mut taken_names = game.table_names();
    for family in families(&game.tables) {
        let mut members = family.members.iter();
        let Some(default) = members.find(|own| own.language.tag == game.default_language) else {
            continue;
        };
        for &position in &by_path[&default.name] {
            let mut table = std::mem::take(&mut game.tables[position]);
            for member in family.members.iter().filter(|own| own.name != default.name) {
                let mut others = by_path[&member.name].iter().copied();
                let Some(other) = others.find(|&other| is_translation(&game.tables[other], &table))
                else {
                    continue;
                };
                is_folded[other] = true;
                taken_names.remove(&game.tables[other].name);
                add_language(
                    &mut table,
                    &game.tables[other],
                    &member.language,
                    &mut game.notes,
                );
            }
            if !table.file_languages.is_empty() {
                taken_names.remove(&table.name);
                table.name =
                    names::claim(&mut taken_names, &name_without_language(&table, default));
                set_sources(&mut table, &family.pattern, default);
            }
            game.tables[position] = table;
        }
    }
    let mut are_folded = is_folded.iter();
    game.tables.retain(|_| are_folded.next() != Some(&true));
    is_folded.contains(&true)
}

/// Whether `other` has records of `table`, and no field that it lacks.
fn is_translation(other: &Table, table: &Table) -> bool {
    let has_path = |field: &Field| table.fields.iter().any(|own| own.from == field.from);
    let [other_source] = &other.sources[..] else {
        return false;
    };
    if other_source.kind() != table.sources[0].kind() || !other.fields.iter().all(has_path) {
        return false;
    }
    match (table.single_key(), other.single_key()) {
        (Some(own), Some(key)) if own.from == key.from && keys::is_key_name(&own.name) => {
            2 * key.values.intersection(&own.values).count() >= key.values.len()
        }
        _ => other.rows.len() == table.rows.len(),
    }
}

/// Makes texts of the strings in which `other`, the table's file in a `language`, differs.
fn add_language(table: &mut Table, other: &Table, language: &Language, notes: &mut Vec<Note>) {
    table.file_languages.insert(language.clone());
    table.sources[0].widen(&other.sources[0]);
    let other_values =
        |key: &Field| Some(&other.fields.iter().find(|own| own.from == key.from)?.values);
    if let Some(key) = table.single_key()
        && let Some(values) = other_values(key)
        && !values.is_subset(&key.values)
    {
        if keys::is_key_name(&key.name) {
            table.sources[0].allowed.insert(ProblemKind::Dangling);
            let text = "the rows of other languages that the default one lacks are left out";
            notes.push(Note::new(&table.name, text));
        } else {
            // What seemed to be the key is translated too.
            keys::number_rows(table);
        }
    }
    let key_paths: Vec<_> = table
        .key
        .iter()
        .map(|&own| table.fields[own].from.clone())
        .collect();
    let fields = table
        .fields
        .iter_mut()
        .filter(|field| !key_paths.contains(&field.from));
    if mark_differences(fields, &other.fields, language) {
        let text = "values other than texts are taken from the default language's file, though \
                    the others differ";
        notes.push(Note::new(&table.name, text));
    }
}

/// Makes a text of each of `fields` that has other strings among `others`. Returns whether one
/// that holds no strings differs too.
fn mark_differences<'f>(
    fields: impl Iterator<Item = &'f mut Field>,
    others: &[Field],
    language: &Language,
) -> bool {
    let mut has_other_numbers = false;
    for field in fields {
        let Some(other) = others.iter().find(|other| other.from == field.from) else {
            continue;
        };
        has_other_numbers |= mark_differences(field.members.iter_mut(), &other.members, language);
        if other.values.is_subset(&field.values) || field.path() == FILE_NAME {
            continue;
        }
        if !matches!(field.ty.innermost(), Type::String | Type::Text) {
            has_other_numbers = true;
            continue;
        }
        let text = if field.has_empty_string() {
            optional(&Type::Text)
        } else {
            Type::Text
        };
        field.ty = with_innermost(&field.ty, text);
        field.languages.insert(language.clone());
        field.guess = Some("each language's file has its own".to_owned());
    }
    has_other_numbers
}

fn set_sources(table: &mut Table, pattern: &str, default: &FamilyMember) {
    let translated = table.sources[0].with_path(pattern);
    if !default.is_bare {
        table.sources.clear();
        table.file_languages.insert(default.language.clone());
    }
    table.sources.push(translated);
    table.visit_fields(&mut |field| {
        if !field.languages.is_empty() && field.language_columns.is_empty() {
            field.complete_languages.push(default.language.tag.clone());
        }
    });
}

/// `mount` for a table called `mount_en` or `en_mount`.
fn name_without_language(table: &Table, default: &FamilyMember) -> String {
    let code = names::table(&default.language.code);
    let shorter = table.name.strip_suffix(&format!("_{code}"));
    let shorter = shorter.or_else(|| table.name.strip_prefix(&format!("{code}_")));
    // A file that is only called `en` goes by its folder.
    let folder = table
        .folder
        .rsplit('/')
        .nth(1)
        .filter(|_| table.name == code);
    names::table(shorter.or(folder).unwrap_or(&table.name))
}
