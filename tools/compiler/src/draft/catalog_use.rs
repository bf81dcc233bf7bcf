//! Gives each catalog the fields that seem to use it, or else a table of its own.

use lorepack_writer::Type;

use super::catalogs::{Catalog, CatalogFile};
use super::model::{Field, Game, Table, optional, with_innermost};
use super::{names, toml, translations};
use crate::source::{CONTEXT, EVERY_VALUE, ID, ROW_NAME, TEXT};

pub(super) fn assign_catalogs(game: &mut Game) {
    let mut taken = game.table_names();
    for (position, catalog) in game.catalogs.iter().enumerate() {
        let mut is_used = false;
        for table in &mut game.tables {
            let is_declared = table.is_declared();
            table.visit_outside_key(&mut |field| {
                if !is_declared {
                    assign_if_suited(field, catalog, position, &game.default_language);
                }
                is_used |= field.catalog == Some(position);
            });
        }
        if !is_used && !catalog.is_declared {
            let mut table = table_of_texts(catalog, position, &game.default_language);
            table.name = names::claim(&mut taken, &catalog.name);
            game.tables.push(table);
        }
    }
}

/// Makes `field` a text of the catalog, if its values seem to be the catalog's ids, or texts in the
/// default language that the catalog translates.
fn assign_if_suited(field: &mut Field, catalog: &Catalog, position: usize, default_language: &str) {
    if field.values.is_empty() || field.target.is_some() {
        return;
    }
    let value_count = field.values.len();
    let translated_in = |file: &CatalogFile| file.count_translated(&field.values);
    let default_file = catalog
        .files
        .iter()
        .find(|file| file.language.tag == default_language);
    let holds_ids = default_file.is_some_and(|file| translated_in(file) == value_count);
    let is_suited = match field.ty.innermost() {
        // A third of the values in any one language is enough.
        Type::String => {
            let mut files = catalog.files.iter();
            files.any(|file| 3 * translated_in(file) >= value_count)
        }
        // Small numbers match by chance, so the field must also be named like a text.
        Type::Int(_) => {
            let words = names::words(&field.name);
            holds_ids && words.iter().any(|word| translations::is_text_name(word))
        }
        _ => false,
    };
    if !is_suited {
        return;
    }

    field.languages = catalog.languages_of(&field.values);
    field.ty = with_innermost(&field.ty, Type::Text);
    field.catalog = Some(position);
    if holds_ids {
        field.guess = Some("its values are ids in the catalog".to_owned());
        field.settings.push(toml::id_setting(&field.from));
        field.from.clone_from(&field.name);
    } else {
        field.guess = Some("its values are translated in the catalog".to_owned());
    }
}

/// A table of all the catalog's texts, as suits the strings of an interface. It has no name yet.
fn table_of_texts(catalog: &Catalog, position: usize, default_language: &str) -> Table {
    let default_file = catalog.file_with_texts(default_language);
    let fullest_file = catalog
        .files
        .iter()
        .max_by_key(|file| file.translated.len());
    let file = default_file.or(fullest_file).expect("a catalog has a file");

    let mut source = vec![("path", toml::string(&catalog.path_of(file)))];
    let mut id_column = ID;
    if file.is_object {
        let rows = if file.is_under_code {
            format!("{}.{EVERY_VALUE}", file.language.code)
        } else {
            EVERY_VALUE.to_owned()
        };
        source.push(("rows", toml::string(&rows)));
        id_column = ROW_NAME;
    }

    // With no file in the default language, the ids are the texts in that language.
    let mut text = Field::new(id_column, optional(&Type::Text));
    text.name = TEXT.to_owned();
    text.catalog = Some(position);
    if default_file.is_some() {
        text.from = TEXT.to_owned();
        text.settings.push(toml::id_setting(id_column));
    }
    for other in &catalog.files {
        if !other.translated.is_disjoint(&file.translated) {
            text.languages.insert(other.language.clone());
        }
    }

    let mut id = Field::new(id_column, Type::String);
    id.name = ID.to_owned();
    let mut fields = vec![id];
    if file.has_contexts {
        let mut context = Field::new(CONTEXT, Type::String);
        context.settings.push(("default", toml::string("")));
        fields.push(context);
        text.settings.push(("context", toml::string(CONTEXT)));
    }
    let key = (0..fields.len()).collect();
    fields.push(text);
    Table {
        source,
        source_guess: Some("no column uses this catalog, so its texts are a table".to_owned()),
        key,
        fields,
        ..Table::default()
    }
}
