//! Makes a table of all the texts of a catalog that no field uses, as suits the strings of an
//! interface.

use lorepack_writer::Type;

use super::catalog::{Catalog, Entries};
use super::model::{Field, Table, optional};
use super::toml;
use crate::source::{CONTEXT, EVERY_VALUE, ID, ROW_NAME, TEXT};

/// The table for the catalog at `position`. It has no name yet.
pub(super) fn table_of_texts(catalog: &Catalog, position: usize, default_language: &str) -> Table {
    let default_file = catalog.file_with_texts(default_language);
    let file = default_file.unwrap_or(catalog.fullest_file());
    let mut source = catalog.dialect.with_path(&file.path);
    let id_path = match &catalog.entries {
        Entries::Object { is_under_code } => {
            let code = if *is_under_code {
                format!("{}.", file.language.code)
            } else {
                String::new()
            };
            source.set("rows", toml::string(&format!("{code}{EVERY_VALUE}")));
            ROW_NAME
        }
        Entries::Rows { member, id, .. } => {
            if let Some(member) = member {
                source.set("rows", toml::string(member));
            }
            id
        }
    };

    let mut text = Field::lookup(optional(&Type::Text));
    text.name = TEXT.to_owned();
    text.catalog = Some(position);
    // With no file in the default language, the ids are the texts in that language.
    match default_file {
        Some(_) => text.settings.push(toml::id_setting(id_path)),
        None => text.from = Some(id_path.to_owned()),
    }
    for other in &catalog.files {
        if !other.translated.is_disjoint(&file.translated) {
            text.languages.insert(other.language.clone());
        }
    }

    let mut id = Field::new(id_path, Type::String);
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
        sources: vec![source],
        source_guess: Some("no column uses this catalog, so its texts are a table".to_owned()),
        key,
        // The catalog settles which of the entries with one id counts.
        takes_first: true,
        fields,
        ..Table::default()
    }
}
