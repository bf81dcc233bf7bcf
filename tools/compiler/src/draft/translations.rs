//! Which columns are texts, and where their other languages are.

use std::collections::BTreeMap;

use lorepack_writer::Type;

use super::languages::Language;
use super::{Field, Game, catalogs, dofus, joins, names, optional, with_leaf};
use crate::manifest::LANGUAGE_MARK;
use crate::node::{Node, Raw};

const USUAL_DEFAULT: &str = "en";

/// Whether a column with this name is likely to hold what players read.
pub(super) fn is_text_name(name: &str) -> bool {
    names::ends_with_any(
        name,
        &[
            "name",
            "title",
            "description",
            "desc",
            "text",
            "label",
            "summary",
        ],
    )
}

/// Makes one field of columns such as `name_en` and `name_fr`.
pub(super) fn join_columns(fields: Vec<Field>) -> Vec<Field> {
    let language_of = |field: &Field| {
        Language::within(&field.from).filter(|_| *field.ty.required() == Type::String)
    };
    let mut groups = BTreeMap::<String, Vec<Field>>::new();
    fields
        .iter()
        .filter_map(|field| Some((language_of(field)?.1, field)))
        .for_each(|(from, it)| groups.entry(from).or_default().push(it.clone()));
    groups.retain(|_, columns| columns.len() > 1);
    let joined = |field: Field| {
        let Some((from, columns)) =
            language_of(&field).and_then(|(_, from)| groups.get_key_value(&from))
        else {
            return Some(field);
        };
        (columns[0].from == field.from).then(|| {
            let filled = columns.iter().filter(|column| !column.values.is_empty());
            let whole = filled
                .clone()
                .filter(|column| column.ty == Type::String && !column.has_empty_string());
            let bare = from.replace(LANGUAGE_MARK, "");
            Field {
                name: if bare.is_empty() {
                    "text".to_owned()
                } else {
                    names::field(bare.trim_matches('_'))
                },
                languages: filled
                    .filter_map(|column| Some(language_of(column)?.0))
                    .collect(),
                guess: Some("a column for each language".to_owned()),
                whole_in: whole
                    .filter_map(|column| Some(language_of(column)?.0.tag))
                    .collect(),
                ..Field::new(from, Type::Text)
            }
        })
    };
    fields.into_iter().filter_map(joined).collect()
}

/// The type of `count` objects such as `{ "en": "Sword", "fr": "Épée" }`, if that is what they are.
pub(super) fn text_in_members(
    field: &mut Field,
    members: &[(&str, Vec<&Node>)],
    count: usize,
) -> Option<Type> {
    let is_text = |value: &&Node| matches!(value.raw, Raw::String(_) | Raw::Null);
    let filled = |values: &[&Node]| {
        values
            .iter()
            .filter(|value| !value.cell_text().is_empty())
            .count()
    };
    let languages = members.iter().map(|(name, values)| {
        Some((
            Language::parse(name).filter(|_| values.iter().all(is_text))?,
            filled(values),
        ))
    });
    let languages: Vec<(Language, usize)> = languages
        .collect::<Option<_>>()
        .filter(|_| !members.is_empty())?;
    field.whole_in = languages
        .iter()
        .filter(|(_, filled)| *filled == count)
        .map(|(it, _)| it.tag.clone())
        .collect();
    field.languages = languages
        .into_iter()
        .filter(|(_, filled)| *filled > 0)
        .map(|(language, _)| language)
        .collect();
    field.guess = Some("a member for each language".to_owned());
    Some(Type::Text)
}

/// Finds the other texts, and settles the default language.
pub(super) fn find(game: &mut Game) {
    joins::add_joined_texts(&mut game.tables);
    let mut uses = BTreeMap::<String, usize>::new();
    for table in &mut game.tables {
        Field::each(&mut table.fields, &mut |field| {
            field
                .languages
                .iter()
                .for_each(|it| *uses.entry(it.tag.clone()).or_default() += 1)
        });
    }
    // Catalogs alone do not tell: the language that they translate from needs no file.
    let has_english = game
        .catalogs
        .iter()
        .flat_map(|it| &it.files)
        .map(|file| &file.language.tag)
        .find(|tag| tag.starts_with(USUAL_DEFAULT));
    let most_used = uses
        .iter()
        .rev()
        .max_by_key(|(tag, uses)| (tag.starts_with(USUAL_DEFAULT), **uses))
        .map(|(tag, _)| tag);
    let usual = most_used
        .or(has_english)
        .map_or(USUAL_DEFAULT, String::as_str);
    game.default_language = dofus::own_language(&game.catalogs)
        .unwrap_or(usual)
        .to_owned();
    catalogs::put_to_use(game);

    for table in game
        .tables
        .iter_mut()
        .filter(|table| table.dofus_file.is_none())
    {
        // In a table with a row for each language, a name is not in the default one.
        let is_multilingual = table
            .key
            .iter()
            .any(|&field| joins::is_language_column(&table.fields[field]));
        table.each_outside_key(&mut |field| settle(field, is_multilingual, &game.default_language));
    }
}

fn settle(field: &mut Field, is_multilingual: bool, default_language: &str) {
    let is_plain =
        *field.ty.required() == Type::String && field.target.is_none() && !field.has_empty_string();
    if is_plain && is_text_name(&field.name) && !field.values.is_empty() && !is_multilingual {
        field.ty = with_leaf(&field.ty, Type::Text);
        field.guess = Some("players read it, so it can be searched and translated".to_owned());
    }
    let has_columns = field.catalog.is_none() && !field.languages.is_empty();
    let has_gaps = has_columns && !field.whole_in.iter().any(|tag| tag == default_language);
    if has_gaps || (field.catalog.is_some() && field.has_empty_string()) {
        field.ty = with_leaf(&field.ty, optional(&Type::Text));
    }
}
