//! Puts a text beside each text id of a `.d2o` file, and gives the texts of a `.d2i` file tables of their own.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lorepack_writer::{IntType, Type};

use crate::draft::catalogs::Catalog;
use crate::draft::render::string;
use crate::draft::{Field, Game, Table, Union, names, optional, with_leaf};
use crate::source::dofus::d2i::IS_NAMED;
use crate::source::{ID, TEXT};
use crate::typing::Identity;

pub(in crate::draft) fn add_texts(game: &mut Game) {
    let mut is_used = vec![false; game.catalogs.len()];
    for table in game.tables.iter_mut().filter(|table| table.is_declared) {
        // A folder can hold several versions of the game, each with its own texts.
        let nearness = |catalog: &Catalog| {
            let path = string(&catalog.path);
            path.split('/').zip(table.source[0].1.split('/')).take_while(|(a, b)| a == b).count()
        };
        let nearest = game.catalogs.iter().enumerate().min_by_key(|(_, it)| Reverse((it.is_d2i(), nearness(it))));
        if let Some((position, catalog)) = nearest {
            is_used[position] |= add_beside_ids(&mut table.fields, None, position, catalog);
        }
    }
    let mut taken = game.tables.iter().map(|table| table.name.clone()).collect();
    for (position, catalog) in game.catalogs.iter().enumerate().filter(|(_, catalog)| catalog.is_d2i()) {
        for (is_named, suffix) in [(true, "named"), (false, "numbered")] {
            let Some(mut table) = own_table(position, catalog, is_named) else { continue };
            if !is_named && is_used[position] {
                table.is_searched = false;
                table.fields[1].settings.push(("index", "false".to_owned()));
                table.source_guess = Some("it keeps the texts that no field names; searches leave it out".to_owned());
            }
            table.name = names::claim(&mut taken, &[format!("{}_{suffix}", catalog.name)]);
            game.tables.push(table);
        }
    }
}

/// `fields` are those of a table, a struct or a `union`. Tells whether any text was added, however deep.
fn add_beside_ids(fields: &mut Vec<Field>, union: Option<&mut Union>, position: usize, catalog: &Catalog) -> bool {
    let tag = union.as_ref().map(|union| union.tag.clone());
    let mut taken: HashSet<String> = fields.iter().map(|field| field.name.clone()).chain(tag).collect();
    let (mut has_added, mut texts) = (false, HashMap::default());
    for mut field in std::mem::take(fields) {
        has_added |= add_beside_ids(&mut field.members, field.union.as_mut(), position, catalog);
        let text = field.text_ids.as_ref().map(|ids| text_field(&field.from, &field.ty, position, catalog, ids));
        // Another kind of catalogue may have nothing to do with these ids.
        let text = text.filter(|text| catalog.is_d2i() || !text.languages.is_empty()).map(|text| {
            let name = names::claim(&mut taken, &text_names(&field.name));
            texts.insert(field.name.clone(), name.clone());
            Field { from: name.clone(), name, ..text }
        });
        fields.extend([field].into_iter().chain(text));
    }
    for (_, own) in union.into_iter().flat_map(|union| &mut union.variants) {
        *own = own.iter().flat_map(|name| [name].into_iter().chain(texts.get(name))).cloned().collect();
    }
    has_added || !texts.is_empty()
}

/// For `nameId`, `name`; for `tipIds`, `tips`; and failing those, `nameId_text`.
fn text_names(id: &str) -> Vec<String> {
    let bare = id.strip_suffix("Id").map(str::to_owned).or_else(|| Some(format!("{}s", id.strip_suffix("Ids")?)));
    bare.filter(|bare| bare.len() > 1).into_iter().chain([format!("{id}_text")]).collect()
}

/// For the `ids` that a field of type `ty` has at `path`.
fn text_field(path: &str, ty: &Type, position: usize, catalog: &Catalog, ids: &HashSet<Identity>) -> Field {
    Field {
        catalog: Some(position),
        settings: vec![("id", string(&format!("{{{path}}}")))],
        languages: catalog.files.iter().filter(|file| file.known(ids) > 0).map(|file| file.language.clone()).collect(),
        ..Field::new(TEXT, with_leaf(ty, optional(&Type::Text)))
    }
}

/// The texts that have names, or those that have numbers, if there are any.
fn own_table(position: usize, catalog: &Catalog, is_named: bool) -> Option<Table> {
    let fullest = catalog.files.iter().min_by_key(|file| Reverse(file.translated.len()))?;
    let is_of_kind = |id: &&Identity| matches!(id, Identity::String(id) if id.parse::<i32>().is_err() == is_named);
    let ids: HashSet<Identity> = fullest.translated.iter().filter(is_of_kind).cloned().collect();
    let key = Field::new(ID, if is_named { Type::String } else { Type::Int(IntType::I32) });
    let text = text_field(ID, &key.ty, position, catalog, &ids);
    let source = vec![("path", string(&catalog.path_of(fullest))), ("where", format!("{{ {IS_NAMED} = {is_named} }}"))];
    (!ids.is_empty()).then(|| Table { key: vec![0], is_declared: true, ..Table::new(source, vec![key, text]) })
}
