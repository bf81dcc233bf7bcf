//! Changes to languages, tables and types, and which of them an old client cannot survive.

use std::collections::{HashMap, HashSet};

use lorepack::typed::compatibility::{Expected, check_readable};
use lorepack::{EnumValue, Field, FieldKind, Pack, Result, Table, Variant};

use crate::pairs::{self, either, pair_up};
use crate::{Change, Datum, Subject};

/// All that differs between two packs, records aside.
pub fn schema_changes<'p>(old: &'p Pack, new: &'p Pack) -> Result<Vec<Change<'p>>> {
    let mut log = Log {
        table: None,
        changes: Vec::new(),
        seen: HashSet::new(),
    };
    log.note(
        Subject::Name,
        "",
        [old, new].map(|pack| Some(pack.name())),
        false,
    );
    log.note(
        Subject::DefaultLanguage,
        "",
        [old, new].map(|pack| Some(pack.default_language())),
        true,
    );
    let targets = [old.target()?, new.target()?];
    log.note(
        Subject::Target,
        "",
        targets.clone(),
        !targets.contains(&None),
    );
    for tags in pairs::languages(old, new)? {
        if tags.contains(&None) {
            log.note(Subject::Language, "", tags.clone(), tags[1].is_none());
        }
    }
    for pair in pairs::tables(old, new)? {
        log.table = Some(either(pair).name());
        match pair {
            [Some(old), Some(new)] => log.compare_tables(old, new),
            [_, new] => log.push(
                Subject::Table,
                "",
                pair.map(|it| Some(Datum::Int(it?.len() as i128))),
                new.is_none(),
            ),
        }
    }
    Ok(log.changes)
}

struct Log<'p> {
    table: Option<&'p str>,
    changes: Vec<Change<'p>>,
    /// A union's variants share fields, and what is within those is compared once.
    seen: HashSet<(*const Field, *const Field)>,
}

impl<'p> Log<'p> {
    fn push(
        &mut self,
        subject: Subject,
        path: &str,
        [old, new]: [Option<Datum<'p>>; 2],
        breaks_clients: bool,
    ) {
        if old != new {
            self.changes.push(Change {
                path: path.to_owned(),
                breaks_clients,
                ..Change::new(subject, self.table, old, new)
            });
        }
    }

    fn note(
        &mut self,
        subject: Subject,
        path: &str,
        names: [Option<impl Into<String>>; 2],
        breaks_clients: bool,
    ) {
        self.push(
            subject,
            path,
            names.map(|name| Some(Datum::name(name?.into()))),
            breaks_clients,
        );
    }

    /// Notes it if the names that both sides have are in another order.
    fn note_order(
        &mut self,
        subject: Subject,
        path: &str,
        names: [Vec<&str>; 2],
        breaks_clients: bool,
    ) {
        let sets = names
            .each_ref()
            .map(|names| names.iter().copied().collect::<HashSet<_>>());
        let kept = names.map(|mut names| {
            names.retain(|name| sets.iter().all(|set| set.contains(name)));
            Some(names.join(", "))
        });
        self.note(subject, path, kept, breaks_clients);
    }

    fn compare_tables(&mut self, old: Table<'p>, new: Table<'p>) {
        let key = |table: Table<'p>| {
            table
                .key_fields()
                .iter()
                .map(Field::name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        self.note(Subject::Key, "", [old, new].map(key).map(Some), true);
        self.compare_members("", "", old.fields(), new.fields());
        for paths in pair_up(old.search_paths(), new.search_paths(), |path| *path) {
            self.note(Subject::SearchPath, "", paths, paths[1].is_none());
        }
        let paths =
            [old, new].map(|table| table.search_paths().iter().map(String::as_str).collect());
        self.note_order(Subject::SearchPath, "", paths, false);
    }

    /// `owner` says which variant of a union they are in, if any.
    fn compare_members<I: IntoIterator<Item = &'p Field>>(
        &mut self,
        parent: &str,
        owner: &str,
        old: I,
        new: I,
    ) {
        for pair in pair_up(old, new, |field| field.name()) {
            let name = either(pair).name();
            let path = if parent.is_empty() {
                name.to_owned()
            } else {
                format!("{parent}.{name}")
            };
            let fits = matches!(pair, [Some(old), Some(new)] if is_readable_as(new, old));
            let mut types = pair.map(|field| field.map(described));
            if !fits && types[0] == types[1] {
                types = pair.map(|field| {
                    field.map(|it| format!("{} ({})", described(it), named_kind(it.innermost())))
                });
            }
            self.note(
                Subject::Field,
                &format!("{path}{owner}"),
                types,
                pair[0].is_some() && !fits,
            );
            if let [Some(old), Some(new)] = pair {
                self.compare_within(&path, old.innermost(), new.innermost());
            }
        }
    }

    fn compare_within(&mut self, path: &str, old: &'p Field, new: &'p Field) {
        if !self.seen.insert((old, new)) {
            return;
        }
        match (old.kind(), new.kind()) {
            (FieldKind::Enum { values: old, .. }, FieldKind::Enum { values: new, .. }) => {
                for pair in pair_up(old, new, |it| &it.name) {
                    let name = &either(pair).name;
                    let numbers = pair.map(|variant| Some(Datum::Int(variant?.number.into())));
                    self.push(
                        Subject::EnumValue,
                        &format!("{path}.{name}"),
                        numbers,
                        pair[0].is_some(),
                    );
                }
            }
            (FieldKind::Struct { fields: old, .. }, FieldKind::Struct { fields: new, .. }) => {
                self.compare_members(path, "", old, new);
            }
            (FieldKind::Union { .. }, FieldKind::Union { .. }) => {
                self.compare_unions(path, old, new)
            }
            _ => {}
        }
    }

    /// A variant is known by its name. Its number is only its place in the manifest, by which tags are compared.
    fn compare_unions(&mut self, path: &str, old: &'p Field, new: &'p Field) {
        let [old_tag, new_tag] = [old, new].map(|union| &union.fields()[..1]);
        if old_tag[0].name() != new_tag[0].name() {
            self.compare_members(path, "", old_tag, new_tag);
        }
        for pair in pair_up(variants(old), variants(new), |(variant, _)| &variant.name) {
            let name = &either(pair).0.name;
            let structs = pair.map(|variant| variant.map(|(_, it)| &it.structure));
            self.note(
                Subject::Variant,
                &format!("{path}.{name}"),
                structs,
                pair[1].is_none(),
            );
            if let [Some((_, before)), Some((_, after))] = pair {
                self.compare_members(
                    path,
                    &format!(" of {name}"),
                    members(old, before),
                    members(new, after),
                );
            }
        }
        let names = [old, new].map(|union| {
            variants(union)
                .map(|(variant, _)| variant.name.as_str())
                .collect()
        });
        self.note_order(Subject::Variant, path, names, true);
        // A path to a field of several types can no longer be sorted by, counted by or given a handle.
        let (before, after) = (types_by_name(old), types_by_name(new));
        for name in old
            .fields()
            .iter()
            .map(Field::name)
            .filter(|name| before[name].len() == 1)
        {
            if let Some(types) = after.get(name).filter(|types| types.len() > 1) {
                let types = [&before[name], types].map(|types| Some(types.join(" or ")));
                self.note(Subject::Field, &format!("{path}.{name}"), types, true);
            }
        }
    }
}

fn described(field: &Field) -> String {
    match field.kind() {
        FieldKind::List {
            backref: Some(path),
            ..
        } => format!("backref {path}"),
        _ => field.type_name(),
    }
}

/// What a type's name stands for.
fn named_kind(field: &Field) -> &'static str {
    match field.kind() {
        FieldKind::Enum { .. } => "an enum",
        FieldKind::Union { .. } => "a union",
        _ => "a struct",
    }
}

fn variants(union: &Field) -> impl Iterator<Item = (&EnumValue, &Variant)> {
    let tags = if let FieldKind::Enum { values, .. } = union.fields()[0].kind() {
        values
    } else {
        &[]
    };
    tags.iter()
        .zip(if let FieldKind::Union { variants, .. } = union.kind() {
            variants
        } else {
            &[]
        })
}

fn members<'p>(union: &'p Field, variant: &Variant) -> Vec<&'p Field> {
    variant
        .fields
        .iter()
        .map(|&position| &union.fields()[usize::from(position)])
        .collect()
}

fn types_by_name(union: &Field) -> HashMap<&str, Vec<String>> {
    let mut types = HashMap::<_, Vec<_>>::new();
    union.fields().iter().for_each(|field| {
        types
            .entry(field.name())
            .or_default()
            .push(field.type_name())
    });
    types
}

/// Whether a client that was written for `old` can read `new`. What is within a map, an enum, a
/// struct or a union is compared separately.
fn is_readable_as(new: &Field, old: &Field) -> bool {
    if check_readable(new, Expected::of(old), old.is_optional()).is_err() {
        return false;
    }
    match (new.kind(), old.kind()) {
        (FieldKind::List { element: new, .. }, FieldKind::List { element: old, .. }) => {
            is_readable_as(new, old)
        }
        _ => true,
    }
}
