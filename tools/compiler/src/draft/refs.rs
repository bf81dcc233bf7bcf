//! Finds refs: columns that are named after another table, and whose values are all keys of it.

use std::cmp::Reverse;
use std::path::PathBuf;

use foldhash::HashSet;
use lorepack_writer::Type;

use super::model::{Field, Table};
use super::names;
use crate::scalar::KeyValue;

/// A table that refs can point to.
struct RefTarget {
    name: String,
    words: Vec<String>,
    keys: HashSet<KeyValue>,
    /// The folder of its namespace.
    folder: Option<PathBuf>,
}

/// What the fields of one table can refer to.
struct Linker<'a> {
    /// The words of that table's name.
    table_words: Vec<String>,
    targets: Vec<&'a RefTarget>,
    /// A namespace can have a hundred tables, so some table's name always ends as a field's does.
    /// There, a target's whole name must be explained, and only a `parent` refers to its own table.
    is_strict: bool,
}

/// How well a target's name fits a field's. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// How many words end both the field's name and the target's.
    shared_suffix: Reverse<usize>,
    /// How many of the target's words are in neither the suffix nor the prefix.
    unexplained: usize,
    /// How many words start both the name of the field's table and the target's.
    shared_prefix: Reverse<usize>,
}

/// A field's name, such as `monster_id`, taken apart.
struct RefName {
    /// The words before any `id`.
    words: Vec<String>,
    has_id_suffix: bool,
}

impl RefName {
    fn parse(name: &str) -> Self {
        let mut words = names::words(name);
        let has_id_suffix = names::ends_with_any(name, &["id", "key", "ref", "slug"]);
        if has_id_suffix {
            words.pop();
        }
        Self {
            words,
            has_id_suffix,
        }
    }
}

/// Sets the `target` of each field that seems to be a ref.
pub(super) fn link(tables: &mut [Table]) {
    let targets: Vec<RefTarget> = tables.iter().filter_map(as_target).collect();
    for table in tables {
        let folder = namespace_folder(table);
        let is_reachable = |target: &&RefTarget| folder.is_none() || target.folder == folder;
        let linker = Linker {
            table_words: table_words(table),
            targets: targets.iter().filter(is_reachable).collect(),
            is_strict: folder.is_some(),
        };
        // The key that refs point to is not itself a ref.
        let mut key_column = None;
        if targets.iter().any(|target| target.name == table.name) {
            key_column = Some(table.fields[table.key[0]].from.clone());
        }
        for field in &mut table.fields {
            if Some(&field.from) != key_column.as_ref() {
                field.visit(&mut |field| linker.link_field(field));
            }
        }
    }
}

fn as_target(table: &Table) -> Option<RefTarget> {
    let [key_position] = table.key[..] else {
        return None;
    };
    let key = &table.fields[key_position];
    let key_name = RefName::parse(&key.name);
    let words = table_words(table);
    // A table whose key is named after another table only adds columns to that one.
    if key_name.has_id_suffix && !words.ends_with(&key_name.words) {
        return None;
    }
    Some(RefTarget {
        name: table.name.clone(),
        words,
        keys: key.values.clone(),
        folder: namespace_folder(table),
    })
}

fn namespace_folder(table: &Table) -> Option<PathBuf> {
    Some(table.namespace.as_ref()?.folder.clone())
}

fn table_words(table: &Table) -> Vec<String> {
    match &table.namespace {
        Some(namespace) => names::words(&namespace.local_name),
        None => names::words(&table.name),
    }
}

impl Linker<'_> {
    fn link_field(&self, field: &mut Field) {
        let has_key_type = matches!(field.ty.innermost(), Type::Int(_) | Type::String);
        // Inner lists are mostly pairs, such as an item and a count.
        if field.values.is_empty() || !has_key_type || is_list_of_lists(&field.ty) {
            return;
        }
        let Some((rank, target)) = self.best_target(field) else {
            return;
        };
        let lacking = field.values.difference(&target.keys).count();
        if lacking == 0 {
            field.target = Some(target.name.clone());
            field.guess = Some(format!("every value is a key of {}", target.name));
        } else if rank.unexplained == 0 && 2 * lacking <= field.values.len() {
            field.guess = Some(format!(
                "ref<{}>, but for {lacking} value(s) that it lacks; see `null` and `dangling`",
                target.name
            ));
        }
    }

    /// The target whose name fits best. There is none if two partial fits are tied.
    fn best_target(&self, field: &Field) -> Option<(Rank, &RefTarget)> {
        let name = RefName::parse(&field.name);
        let mut ranked = Vec::new();
        for &target in &self.targets {
            if let Some(rank) = self.rank(field, &name, target) {
                ranked.push((rank, target));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let &(best, target) = ranked.first()?;
        let is_tied = ranked.get(1).is_some_and(|(second, _)| *second == best);
        if is_tied && best.unexplained > 0 {
            return None;
        }
        Some((best, target))
    }

    /// `None` if the field is not named after `target`.
    fn rank(&self, field: &Field, name: &RefName, target: &RefTarget) -> Option<Rank> {
        let is_parent = name.words == ["parent"];
        let words = if is_parent {
            &self.table_words
        } else {
            &name.words
        };
        let suffix = common_len(words.iter().rev(), target.words.iter().rev());
        let prefix = common_len(self.table_words.iter(), target.words.iter());
        let unexplained = target.words.len().saturating_sub(suffix + prefix);

        // `color_id` can mean `monster_colors`, above all in `monsters`. A bare `color` must be the
        // target's whole name.
        let is_named_after_target = if name.has_id_suffix {
            suffix > 0
        } else {
            let is_string = *field.ty.innermost() == Type::String;
            suffix == target.words.len() && (suffix == words.len() || is_string)
        };
        let is_certain = unexplained == 0 && (is_parent || target.words != self.table_words);
        if !is_named_after_target || (self.is_strict && !is_certain) {
            return None;
        }
        Some(Rank {
            shared_suffix: Reverse(suffix),
            unexplained,
            shared_prefix: Reverse(prefix),
        })
    }
}

fn is_list_of_lists(ty: &Type) -> bool {
    match ty.required() {
        Type::List(element) => matches!(element.required(), Type::List(_)),
        _ => false,
    }
}

/// How many words two sequences have in common before they first differ.
fn common_len<'a, Words: Iterator<Item = &'a String>>(left: Words, right: Words) -> usize {
    left.zip(right).take_while(|(a, b)| a == b).count()
}
