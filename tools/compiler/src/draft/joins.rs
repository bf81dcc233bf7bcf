//! Tables with one row for each record of another and each language, whose texts that other table can join.

use std::collections::{BTreeMap, BTreeSet};

use lorepack_writer::Type;

use super::languages::Language;
use super::render::{shortest, string};
use super::{Field, Table, names, optional};

pub(super) fn add_joined_texts(tables: &mut [Table]) {
    for position in 0..tables.len() {
        let Some((owner, fields)) = joined_texts(&tables[position], tables) else {
            continue;
        };
        let mut taken = tables[owner]
            .fields
            .iter()
            .map(|field| field.name.clone())
            .collect();
        for field in fields {
            let choices = [
                field.name.clone(),
                format!("{}_{}", tables[position].name, field.name),
            ];
            tables[owner].fields.push(Field {
                name: names::claim(&mut taken, &choices),
                ..field
            });
        }
    }
}

pub(super) fn is_language_column(field: &Field) -> bool {
    ["language", "lang", "locale"]
        .iter()
        .any(|word| names::words(&field.name).contains(&names::words(word)[0]))
}

/// If `table` is such a one: the position of the other, and the fields that join it.
fn joined_texts(table: &Table, tables: &[Table]) -> Option<(usize, Vec<Field>)> {
    let [first, second] = table.key[..] else {
        return None;
    };
    let (owner, language) = if is_language_column(&table.fields[second]) {
        (first, second)
    } else {
        (second, first)
    };
    let (owner, language) = (
        &table.fields[owner],
        Some(&table.fields[language]).filter(|it| is_language_column(it))?,
    );
    let position_of = |field: &Field| {
        tables
            .iter()
            .position(|table| Some(&table.name) == field.target.as_ref())
    };
    let listed = position_of(language)
        .map(|position| listed_languages(&tables[position]))
        .unwrap_or_default();
    let language_of = |code: &str| listed.get(code).cloned().or_else(|| Language::parse(code));

    let is_text = |(position, field): &(usize, &Field)| {
        !table.key.contains(position)
            && *field.ty.required() == Type::String
            && field.target.is_none()
    };
    let join = |(_, field): (usize, &Field)| {
        let filled = table.rows.iter().filter(|row| {
            row.find(&field.from)
                .value()
                .is_some_and(|it| !it.cell_text().is_empty())
        });
        let codes: BTreeSet<&str> = filled
            .filter_map(|row| row.find(&language.from).value()?.tidy_text())
            .collect();
        let languages: BTreeSet<Language> = codes.into_iter().filter_map(language_of).collect();
        let settings = vec![
            ("source", shortest(&table.source)),
            ("join", string(&owner.from)),
            ("language", string(&language.from)),
        ];
        let guess = Some("one row for each language".to_owned());
        (!languages.is_empty()).then(|| Field {
            languages,
            settings,
            guess,
            is_joined: true,
            ..Field::new(&field.from, optional(&Type::Text))
        })
    };
    Some((
        position_of(owner)?,
        table
            .fields
            .iter()
            .enumerate()
            .filter(is_text)
            .filter_map(join)
            .collect(),
    ))
}

/// The languages in a table of them, by key. Their tags are in the column that has the most distinct ones.
fn listed_languages(table: &Table) -> BTreeMap<String, Language> {
    let in_column = |field: &Field| {
        let mut tags = BTreeSet::new();
        let listed = table.rows.iter().filter_map(|row| {
            let code = row
                .find(&table.fields[*table.key.first()?].from)
                .value()?
                .tidy_text()?
                .to_owned();
            let tag = Language::parse(row.find(&field.from).value()?.text()?)?.tag;
            tags.insert(tag.clone())
                .then(|| (code.clone(), Language { tag, code }))
        });
        listed.collect::<BTreeMap<_, _>>()
    };
    table
        .fields
        .iter()
        .map(in_column)
        .max_by_key(BTreeMap::len)
        .unwrap_or_default()
}
