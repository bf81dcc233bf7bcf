//! Checks a schema's `targets` and `only` settings, and that no target lacks something it needs.

use std::collections::HashSet;

use super::targets::allows;
use super::{Field, Schema, SchemaProblem, Subject, Table, Type};

pub(super) fn target_problems(schema: &Schema) -> Vec<SchemaProblem> {
    let mut checker = TargetChecker {
        schema,
        problems: Vec::new(),
    };
    checker.check_target_names();
    checker.check_only_settings();
    // After a misspelt name, a target would seem to lack everything that was meant for it.
    if checker.problems.is_empty() {
        for target in &schema.targets {
            checker.check_target(target);
        }
    }
    checker.problems
}

struct TargetChecker<'s> {
    schema: &'s Schema,
    problems: Vec<SchemaProblem>,
}

impl<'s> TargetChecker<'s> {
    fn report(&mut self, subject: &Subject, message: impl Into<String>) {
        self.problems.push(SchemaProblem::new(subject, message));
    }

    fn check_target_names(&mut self) {
        let mut seen = HashSet::new();
        for target in &self.schema.targets {
            if target.is_empty() || target.contains(',') || target.contains(char::is_whitespace) {
                let message = format!("found {target:?}, expected a name without spaces or commas");
                self.report(&Subject::Targets, message);
            } else if !seen.insert(target) {
                self.report(&Subject::Targets, format!("`{target}` is listed twice"));
            }
        }
    }

    fn check_only_settings(&mut self) {
        for structure in &self.schema.structs {
            for field in &structure.fields {
                self.check_only(&field.only, &Subject::struct_field(&structure.name, field));
            }
        }
        for table in &self.schema.tables {
            self.check_only(&table.only, &Subject::Table(table.name.clone()));
            for field in &table.fields {
                let subject = Subject::table_field(table, field);
                self.check_only(&field.only, &subject);
                if let Some(targets) = &field.only
                    && !targets.is_empty()
                    && !targets.iter().any(|target| allows(&table.only, target))
                {
                    self.report(&subject, "`only` names no target that gets its table");
                }
            }
        }
    }

    fn check_only(&mut self, only: &Option<Vec<String>>, subject: &Subject) {
        let Some(names) = only else {
            return;
        };
        if names.is_empty() {
            self.report(subject, "`only` needs a target at least");
        }
        for name in names {
            if !self.schema.targets.contains(name) {
                let advice = self.schema.suggest_target(name);
                let message = format!("`only` names `{name}`, which is not a target; {advice}");
                self.report(subject, message);
            }
        }
    }

    /// Checks that `target` gets the whole key of each of its tables, the table of each ref, and the
    /// text of each alias field.
    fn check_target(&mut self, target: &str) {
        let mut field_types = Vec::new();
        for table in &self.schema.tables {
            if !allows(&table.only, target) {
                continue;
            }
            self.check_key(table, target);
            for field in &table.fields {
                if needs_check(field, target) {
                    let subject = Subject::table_field(table, field);
                    self.check_alias(&subject, field, &table.fields, target);
                    field_types.push((subject, &field.ty));
                }
            }
        }
        self.check_types(field_types, target);
    }

    fn check_key(&mut self, table: &Table, target: &str) {
        for name in &table.key {
            if let Some(field) = table.field(name)
                && !allows(&field.only, target)
            {
                let message =
                    format!("`{target}` gets this table, so it needs this field of the key");
                self.report(&Subject::table_field(table, field), message);
            }
        }
    }

    /// Checks the refs in the `pending` types, and the refs and alias fields in the structs that
    /// those types reach. Other structs are not checked: a struct can refer to any table, as long
    /// as the targets that lack that table never use the struct.
    fn check_types(&mut self, mut pending: Vec<(Subject, &'s Type)>, target: &str) {
        let schema = self.schema;
        let mut visited = HashSet::new();
        while let Some((subject, ty)) = pending.pop() {
            match ty.innermost() {
                Type::Map(key, value) => {
                    pending.push((subject.clone(), key));
                    pending.push((subject, value));
                }
                Type::Ref(table_name) => self.check_ref(&subject, table_name, target),
                Type::Named(type_name) => {
                    for struct_name in struct_names(schema, type_name) {
                        if !visited.insert(struct_name) {
                            continue;
                        }
                        let Some(structure) = schema.find_struct(struct_name) else {
                            continue;
                        };
                        for field in &structure.fields {
                            if needs_check(field, target) {
                                let subject = Subject::struct_field(struct_name, field);
                                self.check_alias(&subject, field, &structure.fields, target);
                                pending.push((subject, &field.ty));
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// If `field` is an alias field, checks that `target` gets its text too.
    fn check_alias(&mut self, subject: &Subject, field: &Field, siblings: &[Field], target: &str) {
        let Some(alias) = &field.alias else {
            return;
        };
        let name = &alias.text;
        let is_withheld = |text: &Field| text.name == *name && !allows(&text.only, target);
        if siblings.iter().any(is_withheld) {
            let advice = "give the field an `only` too";
            let message =
                format!("`{target}` gets this field, but not its text `{name}`; {advice}");
            self.report(subject, message);
        }
    }

    fn check_ref(&mut self, subject: &Subject, name: &str, target: &str) {
        let is_withheld = |table: &Table| table.name == name && !allows(&table.only, target);
        if self.schema.tables.iter().any(is_withheld) {
            let advice = "give the field an `only` too";
            let message = format!("`{target}` gets this ref, but not the table `{name}`; {advice}");
            self.report(subject, message);
        }
    }
}

/// A backref needs no check, since it is left out whenever the table that it comes from is.
fn needs_check(field: &Field, target: &str) -> bool {
    allows(&field.only, target) && field.backref.is_none()
}

/// The names of the structs that a named type may stand for: a union's variants, or the type.
fn struct_names<'s>(schema: &'s Schema, type_name: &'s str) -> Vec<&'s str> {
    let mut names = Vec::new();
    if let Some(union) = schema.find_union(type_name) {
        for (_, struct_name) in &union.variants {
            names.push(struct_name.as_str());
        }
    }
    names.push(type_name);
    names
}
