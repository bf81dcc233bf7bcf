//! What each target gets of a schema, and what would keep it from getting that.

use std::collections::HashSet;

use lorepack_suggest::suggest;

use super::paths::follow;
use super::{Field, Schema, SchemaProblem, Subject, Table, Type};

impl Schema {
    /// The part of it that all of `targets` get. Backrefs and search paths go with whatever they lead through.
    pub(crate) fn shared_by(&self, targets: &[impl AsRef<str>]) -> Self {
        let is_shared =
            |only: &Option<Vec<String>>| targets.iter().all(|target| admits(only, target.as_ref()));
        let mut part = self.clone();
        part.tables.retain(|table| is_shared(&table.only));
        let structs = part
            .structs
            .iter_mut()
            .map(|structure| &mut structure.fields);
        let all_fields = part
            .tables
            .iter_mut()
            .map(|table| &mut table.fields)
            .chain(structs);
        all_fields.for_each(|fields| fields.retain(|field| is_shared(&field.only)));

        for table in 0..part.tables.len() {
            let has_path = |field: &&Field| {
                field
                    .backref
                    .as_deref()
                    .is_none_or(|path| part.has_backref_path(path))
            };
            part.tables[table].fields = part.tables[table]
                .fields
                .iter()
                .filter(has_path)
                .cloned()
                .collect();
        }
        // These can go through backrefs.
        for table in 0..part.tables.len() {
            let mut search = part.tables[table].search.take();
            search.iter_mut().for_each(|paths| {
                paths.retain(|path| follow(&part, &part.tables[table], path).is_ok())
            });
            part.tables[table].search = search;
        }
        part
    }

    fn has_backref_path(&self, path: &str) -> bool {
        let source = path
            .split_once('.')
            .and_then(|(table, rest)| Some((self.table_position(table)?, rest)));
        source.is_some_and(|(table, rest)| follow(self, &self.tables[table], rest).is_ok())
    }

    pub(crate) fn suggest_target(&self, name: &str) -> String {
        match self.targets.as_slice() {
            [] => "the pack declares no `targets`".to_owned(),
            targets => suggest(name, targets.iter().map(String::as_str)),
        }
    }

    /// The faults in `targets` and in each `only`, or if there are none, what a target would miss.
    pub(super) fn target_problems(&self) -> Vec<SchemaProblem> {
        let mut checker = Checker {
            schema: self,
            problems: Vec::new(),
        };
        checker.check_names();
        if checker.problems.is_empty() {
            self.targets
                .iter()
                .for_each(|target| checker.check_target(target));
        }
        checker.problems
    }
}

fn admits(only: &Option<Vec<String>>, target: &str) -> bool {
    only.as_ref()
        .is_none_or(|targets| targets.iter().any(|it| it == target))
}

struct Checker<'s> {
    schema: &'s Schema,
    problems: Vec<SchemaProblem>,
}

impl<'s> Checker<'s> {
    fn report(&mut self, subject: Subject, message: impl Into<String>) {
        self.problems.push(SchemaProblem {
            subject,
            message: message.into(),
        });
    }

    fn check_names(&mut self) {
        let (schema, mut seen) = (self.schema, HashSet::new());
        for target in &schema.targets {
            if target.is_empty() || target.contains(|it: char| it == ',' || it.is_whitespace()) {
                self.report(
                    Subject::Targets,
                    format!("found {target:?}, expected a name without spaces or commas"),
                );
            } else if !seen.insert(target) {
                self.report(Subject::Targets, format!("`{target}` is listed twice"));
            }
        }
        for structure in &schema.structs {
            structure
                .fields
                .iter()
                .for_each(|field| self.check_only(&field.only, in_struct(&structure.name, field)));
        }
        for table in &schema.tables {
            self.check_only(&table.only, Subject::Table(table.name.clone()));
            for field in &table.fields {
                self.check_only(&field.only, in_table(table, field));
                let has_target = |only: &Vec<String>| {
                    only.is_empty() || only.iter().any(|it| admits(&table.only, it))
                };
                if !field.only.iter().all(has_target) {
                    self.report(
                        in_table(table, field),
                        "`only` names no target that gets its table",
                    );
                }
            }
        }
    }

    fn check_only(&mut self, only: &Option<Vec<String>>, subject: Subject) {
        if only.as_ref().is_some_and(Vec::is_empty) {
            self.report(subject.clone(), "`only` needs a target at least");
        }
        for name in only
            .iter()
            .flatten()
            .filter(|name| !self.schema.targets.contains(name))
        {
            let advice = self.schema.suggest_target(name);
            self.report(
                subject.clone(),
                format!("`only` names `{name}`, which is not a target; {advice}"),
            );
        }
    }

    fn check_target(&mut self, target: &str) {
        let schema = self.schema;
        let is_kept = |field: &&Field| admits(&field.only, target) && field.backref.is_none();
        let mut pending: Vec<(Subject, &Type)> = Vec::new();
        for table in schema
            .tables
            .iter()
            .filter(|table| admits(&table.only, target))
        {
            for key in table
                .key
                .iter()
                .filter_map(|name| table.field(name))
                .filter(|it| !admits(&it.only, target))
            {
                let message =
                    format!("`{target}` gets this table, so it needs this field of the key");
                self.report(in_table(table, key), message);
            }
            pending.extend(
                table
                    .fields
                    .iter()
                    .filter(is_kept)
                    .map(|field| (in_table(table, field), &field.ty)),
            );
        }
        // A struct can refer to any table, as long as the targets that lack that table never use the struct.
        let mut seen = HashSet::new();
        while let Some((subject, ty)) = pending.pop() {
            match ty.innermost() {
                Type::Map(key, value) => {
                    pending.extend([(subject.clone(), &**key), (subject, &**value)])
                }
                Type::Ref(name)
                    if schema
                        .tables
                        .iter()
                        .any(|it| it.name == *name && !admits(&it.only, target)) =>
                {
                    let advice = "give the field an `only` too";
                    self.report(
                        subject,
                        format!("`{target}` gets this ref, but not the table `{name}`; {advice}"),
                    );
                }
                Type::Named(name) => {
                    let variants = schema
                        .find_union(name)
                        .into_iter()
                        .flat_map(|union| &union.variants);
                    for name in variants
                        .map(|(_, structure)| structure)
                        .chain([name])
                        .filter(|it| seen.insert(*it))
                    {
                        let fields = schema
                            .find_struct(name)
                            .into_iter()
                            .flat_map(|structure| &structure.fields);
                        pending.extend(
                            fields
                                .filter(is_kept)
                                .map(|field| (in_struct(name, field), &field.ty)),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

fn in_table(table: &Table, field: &Field) -> Subject {
    Subject::TableField {
        table: table.name.clone(),
        field: field.name.clone(),
    }
}

fn in_struct(structure: &str, field: &Field) -> Subject {
    Subject::StructField {
        structure: structure.to_owned(),
        field: field.name.clone(),
    }
}
