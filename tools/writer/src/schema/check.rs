//! Finds everything that is wrong with a schema, before any record is read.

use std::collections::HashSet;

use icu_locale_core::Locale;
use lorepack_format::MAX_DEPTH;
use lorepack_format::names;
use lorepack_suggest::suggest;

use super::extent::Ruler;
use super::paths::{follow, no_field};
use super::types::is_type_name;
use super::{Field, Schema, SchemaProblem, Subject, Table, Type, Union};

/// Tables, and the nodes of one table, are numbered in 16 bits.
const MAX_COUNT: usize = u16::MAX as usize;
const KEY_TYPES: &str = "an integer, string, enum or ref that cannot be null";

impl Schema {
    /// Everything that would keep a [`Builder`](crate::Builder) from accepting this schema.
    pub fn problems(&self) -> Vec<SchemaProblem> {
        let mut checker = Checker {
            schema: self,
            problems: Vec::new(),
            ruler: Ruler::new(self),
        };
        checker.check_languages();
        for tag in self
            .markup
            .tags()
            .iter()
            .filter(|tag| !crate::Markup::is_tag_name(tag))
        {
            checker.report(
                &Subject::Markup,
                format!("found {tag:?}, expected a tag's name alone, such as \"color\""),
            );
        }
        checker.check_named_types();
        checker.check_tables();
        let advice =
            "a type cannot contain itself; make it a table, and link its records with refs";
        std::mem::take(&mut checker.ruler.recursive)
            .iter()
            .for_each(|subject| checker.report(subject, advice));
        [checker.problems, self.target_problems()].concat()
    }
}

struct Checker<'s> {
    schema: &'s Schema,
    problems: Vec<SchemaProblem>,
    ruler: Ruler<'s>,
}

impl<'s> Checker<'s> {
    fn report(&mut self, subject: &Subject, message: impl Into<String>) {
        self.problems.push(SchemaProblem {
            subject: subject.clone(),
            message: message.into(),
        });
    }

    fn check_languages(&mut self) {
        let schema = self.schema;
        let tags = || {
            schema
                .languages
                .iter()
                .map(|language| language.tag.as_str())
        };
        let unknown = |tag: &str| {
            format!(
                "`{tag}` is not one of the pack's languages; {}",
                suggest(tag, tags())
            )
        };
        if schema.language_position(&schema.default_language).is_none() {
            self.report(&Subject::DefaultLanguage, unknown(&schema.default_language));
        }
        let mut seen = HashSet::new();
        for language in &schema.languages {
            let (tag, subject) = (&language.tag, Subject::Language(language.tag.clone()));
            if !names::is_language_tag(tag) || tag.parse::<Locale>().is_err() {
                self.report(
                    &subject,
                    format!("found {tag:?}, expected a BCP 47 tag such as fr, pt-BR or zh-Hans"),
                );
            } else if !seen.insert(tag.to_ascii_lowercase()) {
                self.report(&subject, "this language is listed twice");
            }
            if let Some(fallback) = language
                .fallback
                .as_ref()
                .filter(|it| schema.language_position(it).is_none())
            {
                self.report(&subject, unknown(fallback));
            }
        }
    }

    fn check_name(&mut self, subject: &Subject, name: &'s str, taken: &mut HashSet<&'s str>) {
        if !is_type_name(name) {
            self.report(
                subject,
                format!("found {name:?}, expected a name without spaces or any of < > [ ] ? , ."),
            );
        } else if !taken.insert(name) {
            self.report(subject, "this name is used twice");
        } else if !matches!(subject, Subject::Table(_))
            && !matches!(name.parse(), Ok(Type::Named(_)))
        {
            self.report(subject, "this is the name of a built-in type");
        }
    }

    fn check_named_types(&mut self) {
        let mut taken = HashSet::new();
        for enumeration in &self.schema.enums {
            let subject = Subject::Enum(enumeration.name.clone());
            self.check_name(&subject, &enumeration.name, &mut taken);
            let (mut names, mut numbers) = (HashSet::new(), HashSet::new());
            for variant in &enumeration.values {
                if variant.name.is_empty() {
                    self.report(
                        &subject,
                        "a value needs a name; for none, make the field optional",
                    );
                } else if !names.insert(&variant.name) {
                    self.report(&subject, format!("two values are named {:?}", variant.name));
                } else if !numbers.insert(variant.number) {
                    self.report(
                        &subject,
                        format!("two values have the number {}", variant.number),
                    );
                }
            }
        }
        for structure in &self.schema.structs {
            self.check_name(
                &Subject::Struct(structure.name.clone()),
                &structure.name,
                &mut taken,
            );
            let subject = |field| Subject::StructField {
                structure: structure.name.clone(),
                field,
            };
            self.check_fields(&structure.fields, None, subject);
            self.ruler.named(&structure.name, 0);
        }
        for union in &self.schema.unions {
            self.check_name(&Subject::Union(union.name.clone()), &union.name, &mut taken);
            self.check_union(union);
        }
    }

    fn check_union(
        &mut self,
        Union {
            name,
            tag,
            variants,
        }: &Union,
    ) {
        let (schema, subject, mut names) =
            (self.schema, Subject::Union(name.clone()), HashSet::new());
        if let Err(message) = check_field_name(tag) {
            self.report(&subject, message);
        }
        if variants.is_empty() {
            self.report(&subject, "a union needs a variant at least");
        }
        for (variant, structure) in variants {
            let problem = match schema.find_struct(structure) {
                None => {
                    let advice =
                        suggest(structure, schema.structs.iter().map(|it| it.name.as_str()));
                    format!("there is no struct `{structure}`; {advice}")
                }
                Some(found) if found.fields.iter().any(|field| field.name == *tag) => {
                    format!(
                        "`{structure}` has a field `{tag}`, but the union adds its tag by itself"
                    )
                }
                Some(_) if variant.is_empty() => "a variant needs a name".to_owned(),
                Some(_) if !names.insert(variant) => format!("two variants are named {variant:?}"),
                Some(_) => continue,
            };
            self.report(&subject, problem);
        }
    }

    fn check_tables(&mut self) {
        let mut taken = HashSet::new();
        for (position, table) in self.schema.tables.iter().enumerate() {
            let subject = Subject::Table(table.name.clone());
            if position == MAX_COUNT {
                return self.report(
                    &subject,
                    format!("a pack can have {MAX_COUNT} tables at most"),
                );
            }
            self.check_name(&subject, &table.name, &mut taken);
            self.check_fields(&table.fields, Some(table), |field| Subject::TableField {
                table: table.name.clone(),
                field,
            });
            let extent = self.ruler.fields(&table.fields, 0);
            if extent.depth > MAX_DEPTH {
                self.report(
                    &subject,
                    format!("lists and structs can be nested {MAX_DEPTH} deep at most"),
                );
            } else if extent.nodes > MAX_COUNT {
                self.report(
                    &subject,
                    format!("a table can have {MAX_COUNT} fields at most, nested ones included"),
                );
            }
            self.check_key(table);
            self.check_search(table);
        }
    }

    fn check_fields(
        &mut self,
        fields: &[Field],
        table: Option<&Table>,
        subject: impl Fn(String) -> Subject,
    ) {
        let mut taken = HashSet::new();
        for field in fields {
            let (name, subject) = (&field.name, subject(field.name.clone()));
            if let Err(message) = check_field_name(name) {
                self.report(&subject, message);
            } else if !taken.insert(name) {
                self.report(&subject, "this name is used twice");
            }
            let outcome = match (&field.backref, table) {
                (None, _) => self.check_type(&field.ty),
                (Some(path), Some(table)) => self
                    .check_type(&field.ty)
                    .and_then(|()| self.check_backref(table, path)),
                (Some(_), None) => Err("a backref belongs in a table, not in a struct".to_owned()),
            };
            if let Err(message) = outcome {
                self.report(&subject, message);
            }
        }
    }

    fn check_type(&self, ty: &Type) -> Result<(), String> {
        let schema = self.schema;
        match ty.innermost() {
            Type::Named(name) if !self.type_names().any(|declared| declared == name) => {
                if schema.table_position(name).is_some() {
                    return Err(format!("`{name}` is a table; did you mean `ref<{name}>`?"));
                }
                let primitives = Type::primitives().map(|it| it.to_string());
                let known: Vec<String> = self.type_names().cloned().chain(primitives).collect();
                Err(format!(
                    "there is no type `{name}`; {}",
                    suggest(name, known.iter().map(String::as_str))
                ))
            }
            Type::Ref(name) => match schema
                .table_position(name)
                .map(|position| &schema.tables[position])
            {
                None => {
                    let tables = schema.tables.iter().map(|table| table.name.as_str());
                    Err(format!(
                        "there is no table `{name}`; {}",
                        suggest(name, tables)
                    ))
                }
                Some(target) if target.key.len() > 1 => Err(format!(
                    "`{name}` has a key of several fields, and a ref needs a key of one"
                )),
                Some(_) => Ok(()),
            },
            Type::Map(key, _) if !self.can_be_key(key) => {
                Err(format!("a map's key has type {key}, expected {KEY_TYPES}"))
            }
            Type::Map(key, value) => self.check_type(key).and_then(|()| self.check_type(value)),
            _ => Ok(()),
        }
    }

    fn type_names(&self) -> impl Iterator<Item = &'s String> {
        let Schema {
            enums,
            structs,
            unions,
            ..
        } = self.schema;
        enums
            .iter()
            .map(|it| &it.name)
            .chain(structs.iter().map(|it| &it.name))
            .chain(unions.iter().map(|it| &it.name))
    }

    fn can_be_key(&self, ty: &Type) -> bool {
        match ty {
            Type::Int(_) | Type::String | Type::Ref(_) => true,
            Type::Named(name) => {
                self.schema.find_struct(name).is_none() && self.schema.find_union(name).is_none()
            }
            _ => false,
        }
    }

    fn check_backref(&self, table: &Table, path: &str) -> Result<(), String> {
        let expected = || {
            format!(
                "found {path:?}, expected a table and the path to its `ref<{}>`",
                table.name
            )
        };
        let (source, rest) = path.split_once('.').ok_or_else(expected)?;
        let source =
            &self.schema.tables[self.schema.table_position(source).ok_or_else(expected)?];
        let fields = follow(self.schema, source, rest)?;
        if fields.iter().any(|field| field.backref.is_some()) {
            return Err(format!("`{path}` goes through another backref"));
        }
        match fields.last().map(|field| field.ty.innermost()) {
            Some(Type::Ref(target)) if *target == table.name => Ok(()),
            _ => Err(expected()),
        }
    }

    fn check_key(&mut self, table: &Table) {
        let subject = Subject::Key(table.name.clone());
        for (position, name) in table.key.iter().enumerate() {
            let Some(field) = table.field(name) else {
                self.report(&subject, no_field(&table.name, &table.fields, name));
                continue;
            };
            if !self.can_be_key(&field.ty) {
                self.report(
                    &subject,
                    format!("`{name}` has type {}, expected {KEY_TYPES}", field.ty),
                );
            } else if table.key[..position].contains(name) {
                self.report(&subject, format!("`{name}` is listed twice"));
            } else if table.key.len() == 1
                && self.check_type(&field.ty).is_ok()
                && self.schema.ref_key_type(&table.name).is_none()
            {
                self.report(
                    &subject,
                    format!("following `{name}` from key to key never reaches a value"),
                );
            }
        }
    }

    fn check_search(&mut self, table: &'s Table) {
        let subject = Subject::Search(table.name.clone());
        for path in table.search.iter().flatten() {
            match follow(self.schema, table, path)
                .map(|mut fields| fields.pop().map(|field| field.ty))
            {
                Err(message) => self.report(&subject, message),
                Ok(Some(ty)) if !matches!(ty.innermost(), Type::Text | Type::String) => {
                    self.report(
                        &subject,
                        format!("`{path}` has type {ty}, expected a text or a string"),
                    );
                }
                Ok(_) => {}
            }
        }
    }
}

fn check_field_name(name: &str) -> Result<(), String> {
    let breaks_paths = |it: char| ".`".contains(it) || it.is_control();
    if name.is_empty() || name == names::POSITION || name.contains(breaks_paths) {
        return Err(format!(
            "found {name:?}, expected a name that is not $row and has no . or ` or control character"
        ));
    }
    Ok(())
}
