//! Puts a text beside each text id of a `.d2o` file, and gives the texts of a `.d2i` file tables of their own.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use lorepack_writer::{IntType, Type};

use crate::draft::catalogs::Catalog;
use crate::draft::render::string;
use crate::draft::{Field, Game, Table, Union, names, optional, with_leaf};
use crate::manifest::LANGUAGE_MARK;
use crate::scalar::Identity;
use crate::source::dofus::d2i::IS_NAMED;
use crate::source::{ID, TEXT};

/// The one in which the game is written.
pub(in crate::draft) const LANGUAGE: &str = "fr";

/// [`LANGUAGE`], if a `.d2i` file has texts in it.
pub(in crate::draft) fn own_language(catalogs: &[Catalog]) -> Option<&'static str> {
    let mut files = catalogs
        .iter()
        .filter(|catalog| catalog.is_d2i())
        .flat_map(|catalog| &catalog.files);
    files
        .any(|file| file.language.tag == LANGUAGE && !file.translated.is_empty())
        .then_some(LANGUAGE)
}

pub(in crate::draft) fn add_texts(game: &mut Game) {
    let (mut is_used, mut lacks_texts) = (vec![false; game.catalogs.len()], false);
    for table in &mut game.tables {
        let mut ids = HashSet::default();
        Field::each(&mut table.fields, &mut |field| {
            ids.extend(field.text_ids.iter().flatten().cloned())
        });
        let Some(file) = &table.dofus_file else {
            continue;
        };
        let Some(position) = nearest_catalog(file, &ids, &game.catalogs) else {
            lacks_texts |= !ids.is_empty();
            continue;
        };
        let catalog = &game.catalogs[position];
        if add_beside_ids(&mut table.fields, None, position, catalog) {
            is_used[position] = true;
            table.source_guess = (game.catalogs.len() > 1)
                .then(|| format!("its texts are those of {}", catalog.path));
        }
    }
    if lacks_texts && !game.catalogs.iter().any(Catalog::is_d2i) {
        game.notes.push(
            "some texts are only ids, which cannot be searched; draft a folder that also has the .d2i files".into(),
        );
    }
    let mut taken = game.tables.iter().map(|table| table.name.clone()).collect();
    for (position, catalog) in game
        .catalogs
        .iter()
        .enumerate()
        .filter(|(_, catalog)| catalog.is_d2i())
    {
        for (is_named, suffix) in [(true, "named"), (false, "numbered")] {
            let Some(mut table) = own_table(position, catalog, is_named) else {
                continue;
            };
            if !is_named && is_used[position] {
                table.is_searched = false;
                table.fields[1].settings.push(("index", "false".to_owned()));
                table.source_guess = Some(
                    "it keeps the texts that no field names; searches leave it out".to_owned(),
                );
            }
            table.name = names::claim(&mut taken, &[format!("{}_{suffix}", catalog.name)]);
            game.tables.push(table);
        }
    }
}

/// A folder can hold several versions of the game, each with its own texts, and backups with longer names.
fn nearest_catalog(file: &Path, ids: &HashSet<Identity>, catalogs: &[Catalog]) -> Option<usize> {
    let could_serve = |catalog: &Catalog| {
        catalog.is_d2i() || catalog.files.iter().any(|file| file.known(ids) > 0)
    };
    let rank = |catalog: &Catalog| {
        let nearness = Path::new(&catalog.path)
            .iter()
            .zip(file)
            .take_while(|(a, b)| a == b)
            .count();
        (
            Reverse((
                nearness,
                catalog.is_d2i(),
                catalog.path.contains(LANGUAGE_MARK),
            )),
            catalog.path.len(),
        )
    };
    (0..catalogs.len())
        .filter(|&it| could_serve(&catalogs[it]))
        .min_by_key(|&it| rank(&catalogs[it]))
}

/// `fields` are those of a table, a struct or a `union`. Tells whether any text was added, however deep.
fn add_beside_ids(
    fields: &mut Vec<Field>,
    union: Option<&mut Union>,
    position: usize,
    catalog: &Catalog,
) -> bool {
    let tag = union.as_ref().map(|union| union.tag.clone());
    let mut taken: HashSet<String> = fields
        .iter()
        .map(|field| field.name.clone())
        .chain(tag)
        .collect();
    let (mut has_added, mut texts) = (false, HashMap::default());
    for mut field in std::mem::take(fields) {
        has_added |= add_beside_ids(&mut field.members, field.union.as_mut(), position, catalog);
        let text = field
            .text_ids
            .as_ref()
            .map(|ids| text_field(&field.from, &field.ty, position, catalog, ids));
        // Another kind of catalog may have nothing to do with these ids.
        let text = text
            .filter(|text| catalog.is_d2i() || !text.languages.is_empty())
            .map(|text| {
                let name = names::claim(&mut taken, &text_names(&field.name));
                texts.insert(field.name.clone(), name.clone());
                Field {
                    from: name.clone(),
                    name,
                    ..text
                }
            });
        fields.extend([field].into_iter().chain(text));
    }
    for (_, own) in union.into_iter().flat_map(|union| &mut union.variants) {
        *own = own
            .iter()
            .flat_map(|name| [name].into_iter().chain(texts.get(name)))
            .cloned()
            .collect();
    }
    has_added || !texts.is_empty()
}

/// For `nameId`, `name`; for `tipIds`, `tips`; and failing those, `nameId_text`.
fn text_names(id: &str) -> Vec<String> {
    let bare = id
        .strip_suffix("Id")
        .map(str::to_owned)
        .or_else(|| Some(format!("{}s", id.strip_suffix("Ids")?)));
    bare.filter(|bare| bare.len() > 1)
        .into_iter()
        .chain([format!("{id}_text")])
        .collect()
}

/// For the `ids` that a field of type `ty` has at `path`.
fn text_field(
    path: &str,
    ty: &Type,
    position: usize,
    catalog: &Catalog,
    ids: &HashSet<Identity>,
) -> Field {
    let languages: BTreeSet<_> = catalog
        .files
        .iter()
        .filter(|it| it.known(ids) > 0)
        .map(|it| it.language.clone())
        .collect();
    Field {
        catalog: Some(position),
        settings: vec![("id", string(&format!("{{{path}}}")))],
        guess: (languages.is_empty() && !ids.is_empty())
            .then(|| "the catalog has none of its ids".to_owned()),
        languages,
        ..Field::new(TEXT, with_leaf(ty, optional(&Type::Text)))
    }
}

/// The texts that have names, or those that have numbers, if there are any.
fn own_table(position: usize, catalog: &Catalog, is_named: bool) -> Option<Table> {
    let is_of_kind = |id: &&Identity| matches!(id, Identity::String(id) if id.parse::<i32>().is_err() == is_named);
    let (mut files, mut ids, mut sources) = (
        Vec::from_iter(&catalog.files),
        HashSet::default(),
        Vec::new(),
    );
    files.sort_by_key(|file| Reverse(file.translated.len()));
    for file in files {
        let count = ids.len();
        ids.extend(file.translated.iter().filter(is_of_kind).cloned());
        let source = vec![
            ("path", string(&catalog.path_of(file))),
            ("where", format!("{{ {IS_NAMED} = {is_named} }}")),
        ];
        sources.extend((ids.len() > count).then_some(source));
    }
    let key = Field::new(
        ID,
        if is_named {
            Type::String
        } else {
            Type::Int(IntType::I32)
        },
    );
    let text = text_field(ID, &key.ty, position, catalog, &ids);
    let mut sources = sources.into_iter();
    let table = Table::new(sources.next()?, vec![key, text]);
    Some(Table {
        key: vec![0],
        more_sources: sources.collect(),
        dofus_file: Some(catalog.path.clone().into()),
        ..table
    })
}
