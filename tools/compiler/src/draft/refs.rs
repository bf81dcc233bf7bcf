//! Columns that seem to hold another table's keys: they are named after it, and it has all their values.

use std::cmp::Reverse;
use std::path::PathBuf;

use foldhash::HashSet;
use lorepack_writer::Type;

use super::{Field, Table, names};
use crate::scalar::Identity;

/// A table that refs can point to.
struct Target {
    name: String,
    words: Vec<String>,
    keys: HashSet<Identity>,
    dofus_folder: Option<PathBuf>,
}

/// Each folder of Dofus files is one version of the game, and its tables refer to each other alone.
fn dofus_folder(table: &Table) -> Option<PathBuf> {
    Some(table.dofus_file.as_ref()?.parent()?.to_owned())
}

fn words_of(table: &Table) -> Vec<String> {
    let stem = table
        .dofus_file
        .as_ref()
        .and_then(|file| file.file_stem()?.to_str());
    names::words(stem.unwrap_or(&table.name))
}

pub(super) fn link(tables: &mut [Table]) {
    // A table whose key is named after another one only adds to that one.
    let target = |table: &Table| {
        let [key] = table.key[..] else { return None };
        let (words, key) = (words_of(table), &table.fields[key]);
        let (stem, is_id) = stem(&key.name);
        (!is_id || words.ends_with(&stem)).then(|| Target {
            name: table.name.clone(),
            words,
            keys: key.values.clone(),
            dofus_folder: dofus_folder(table),
        })
    };
    let targets: Vec<Target> = tables.iter().filter_map(target).collect();
    for table in tables {
        let (own, key) = (
            words_of(table),
            if let [key] = table.key[..] {
                table.fields[key].from.clone()
            } else {
                String::new()
            },
        );
        let is_target = targets.iter().any(|target| target.name == table.name);
        let folder = dofus_folder(table);
        let is_strict = folder.is_some();
        let targets = Vec::from_iter(
            targets
                .iter()
                .filter(|target| !is_strict || target.dofus_folder == folder),
        );
        for field in table
            .fields
            .iter_mut()
            .filter(|field| !is_target || field.from != key)
        {
            Field::each(std::slice::from_mut(field), &mut |field| {
                link_field(field, &own, is_strict, &targets)
            });
        }
    }
}

/// The words of a name before its `id`, and whether it has one.
fn stem(name: &str) -> (Vec<String>, bool) {
    let (mut words, is_id) = (
        names::words(name),
        names::ends_with_any(name, &["id", "key", "ref", "slug"]),
    );
    words.truncate(words.len() - usize::from(is_id));
    (words, is_id)
}

/// Among the hundred tables of a Dofus folder, some name always ends alike. With `is_strict`, the target's whole name must
/// be accounted for, and only a parent is in the field's own table.
fn link_field(field: &mut Field, own_table: &[String], is_strict: bool, targets: &[&Target]) {
    // Inner lists are mostly pairs, such as an item and a count.
    let is_nested = matches!(field.ty.required(), Type::List(element) if matches!(element.required(), Type::List(_)));
    if field.values.is_empty()
        || is_nested
        || !matches!(field.ty.innermost(), Type::Int(_) | Type::String)
    {
        return;
    }
    let (stem, is_id) = stem(&field.name);
    let is_parent = stem == ["parent"];
    let stem = if is_parent { own_table } else { &stem };
    let shared = |a: &mut dyn Iterator<Item = &String>, b: &mut dyn Iterator<Item = &String>| {
        a.zip(b).take_while(|(a, b)| a == b).count()
    };
    // `color_id` can mean `monster_colors`, above all in `monsters`. A bare `color` must be the table's whole name.
    let rank = |target: &Target| {
        let ending = shared(&mut stem.iter().rev(), &mut target.words.iter().rev());
        let kinship = shared(&mut own_table.iter(), &mut target.words.iter());
        let unexplained = target.words.len().saturating_sub(ending + kinship);
        let is_named = if is_id {
            ending > 0
        } else {
            ending == target.words.len()
                && (stem.len() == ending || *field.ty.innermost() == Type::String)
        };
        let is_sure = unexplained == 0 && (is_parent || target.words != own_table);
        (is_named && (is_sure || !is_strict)).then_some((
            Reverse(ending),
            unexplained,
            Reverse(kinship),
        ))
    };
    let mut named: Vec<_> = targets
        .iter()
        .filter_map(|target| Some((rank(target)?, target)))
        .collect();
    named.sort_by_key(|(rank, _)| *rank);
    let Some(&(best, target)) = named.first() else {
        return;
    };
    if named
        .get(1)
        .is_some_and(|(second, _)| *second == best && best.1 > 0)
    {
        return;
    }
    match field.values.difference(&target.keys).count() {
        0 => {
            field.target = Some(target.name.clone());
            field.guess = Some(format!("every value is a key of {}", target.name));
        }
        lacking if best.1 == 0 && 2 * lacking <= field.values.len() => {
            field.guess = Some(format!(
                "ref<{}>, but for {lacking} value(s) that it lacks; see `null` and `dangling`",
                target.name
            ));
        }
        _ => {}
    }
}
