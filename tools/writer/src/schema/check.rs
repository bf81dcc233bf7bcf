//! Finds everything that is wrong with a schema, before any record is read.

use std::collections::{HashMap, HashSet};

use icu_locale_core::Locale;
use lorepack_format::MAX_DEPTH;
use lorepack_format::names;
use lorepack_format::spelling::suggest;

use super::types::is_type_name;
use super::{Field, Schema, SchemaProblem, Subject, Table, Type};

/// Tables, and the nodes of one table, are numbered in 16 bits.
const MAX_COUNT: usize = u16::MAX as usize;

impl Schema {
    /// Everything that would keep a [`Builder`](crate::Builder) from accepting this schema.
    pub fn problems(&self) -> Vec<SchemaProblem> {
        let mut checker = Checker { schema: self, problems: Vec::new(), extents: HashMap::new() };
        checker.check_languages();
        checker.check_named_types();
        checker.check_tables();
        checker.problems
    }
}

/// The size of a type once its structs are written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    depth: usize,
}

struct Checker<'s> {
    schema: &'s Schema,
    problems: Vec<SchemaProblem>,
    /// By struct. `None` while that struct is being measured, which is how a cycle shows.
    extents: HashMap<&'s str, Option<Extent>>,
}

impl<'s> Checker<'s> {
    fn report(&mut self, subject: &Subject, message: impl Into<String>) {
        self.problems.push(SchemaProblem { subject: subject.clone(), message: message.into() });
    }

    fn check_languages(&mut self) {
        let schema = self.schema;
        let tags = || schema.languages.iter().map(|language| language.tag.as_str());
        let unknown = |tag: &str| format!("`{tag}` is not one of the pack's languages; {}", suggest(tag, tags()));
        if schema.language_position(&schema.default_language).is_none() {
            self.report(&Subject::DefaultLanguage, unknown(&schema.default_language));
        }
        let mut seen = HashSet::new();
        for language in &schema.languages {
            let (tag, subject) = (&language.tag, Subject::Language(language.tag.clone()));
            if !names::is_language_tag(tag) || tag.parse::<Locale>().is_err() {
                self.report(&subject, format!("found {tag:?}, expected a BCP 47 tag such as fr, pt-BR or zh-Hans"));
            } else if !seen.insert(tag.to_ascii_lowercase()) {
                self.report(&subject, "this language is listed twice");
            }
            if let Some(fallback) = language.fallback.as_ref().filter(|it| schema.language_position(it).is_none()) {
                self.report(&subject, unknown(fallback));
            }
        }
    }

    fn check_name(&mut self, subject: &Subject, name: &'s str, taken: &mut HashSet<&'s str>) {
        if !is_type_name(name) {
            self.report(subject, format!("found {name:?}, expected a name without spaces or any of < > [ ] ? , ."));
        } else if !taken.insert(name) {
            self.report(subject, "this name is used twice");
        } else if !matches!(subject, Subject::Table(_)) && !matches!(name.parse(), Ok(Type::Named(_))) {
            self.report(subject, "this is the name of a built-in type");
        }
    }

    fn check_named_types(&mut self) {
        let mut taken = HashSet::new();
        for enumeration in &self.schema.enums {
            let subject = Subject::Enum(enumeration.name.clone());
            self.check_name(&subject, &enumeration.name, &mut taken);
            let (mut names, mut numbers) = (HashSet::new(), HashSet::new());
            for variant in &enumeration.variants {
                if !names.insert(&variant.name) {
                    self.report(&subject, format!("two values are named {:?}", variant.name));
                } else if !numbers.insert(variant.number) {
                    self.report(&subject, format!("two values have the number {}", variant.number));
                }
            }
        }
        for structure in &self.schema.structs {
            self.check_name(&Subject::Struct(structure.name.clone()), &structure.name, &mut taken);
            let subject = |field| Subject::StructField { structure: structure.name.clone(), field };
            self.check_fields(&structure.fields, None, subject);
            self.measure_struct(&structure.name, 0);
        }
    }

    fn check_tables(&mut self) {
        let mut taken = HashSet::new();
        for (position, table) in self.schema.tables.iter().enumerate() {
            let subject = Subject::Table(table.name.clone());
            if position == MAX_COUNT {
                return self.report(&subject, format!("a pack can have {MAX_COUNT} tables at most"));
            }
            self.check_name(&subject, &table.name, &mut taken);
            self.check_fields(&table.fields, Some(table), |field| Subject::TableField {
                table: table.name.clone(),
                field,
            });
            let extent = self.measure_fields(&table.fields, 0);
            if extent.depth > MAX_DEPTH {
                self.report(&subject, format!("lists and structs can be nested {MAX_DEPTH} deep at most"));
            } else if extent.nodes > MAX_COUNT {
                self.report(&subject, format!("a table can have {MAX_COUNT} fields at most, nested ones included"));
            }
            self.check_key(table);
            self.check_search(table);
        }
    }

    fn check_fields(&mut self, fields: &[Field], table: Option<&Table>, subject: impl Fn(String) -> Subject) {
        let mut taken = HashSet::new();
        for field in fields {
            let (name, subject) = (&field.name, subject(field.name.clone()));
            let breaks_paths = |it: char| ".`".contains(it) || it.is_control();
            if name.is_empty() || name == names::POSITION || name.contains(breaks_paths) {
                self.report(&subject, format!("found {name:?}, expected a name that is not $row and has no . or `"));
            } else if !taken.insert(name) {
                self.report(&subject, "this name is used twice");
            }
            let outcome = match (&field.backref, table) {
                (None, _) => self.check_type(&field.ty),
                (Some(path), Some(table)) => self.check_type(&field.ty).and_then(|()| self.check_backref(table, path)),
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
            Type::Named(name) if schema.find_enum(name).is_none() && schema.find_struct(name).is_none() => {
                if schema.table_position(name).is_some() {
                    return Err(format!("`{name}` is a table; did you mean `ref<{name}>`?"));
                }
                let declared = schema.enums.iter().map(|it| &it.name).chain(schema.structs.iter().map(|it| &it.name));
                let known: Vec<String> = declared.cloned().chain(Type::primitives().map(|it| it.to_string())).collect();
                Err(format!("there is no type `{name}`; {}", suggest(name, known.iter().map(String::as_str))))
            }
            Type::Ref(name) => match schema.table_position(name).map(|position| &schema.tables[position]) {
                None => {
                    let tables = schema.tables.iter().map(|table| table.name.as_str());
                    Err(format!("there is no table `{name}`; {}", suggest(name, tables)))
                }
                Some(target) if target.key.len() > 1 => {
                    Err(format!("`{name}` has a key of several fields, and a ref needs a key of one"))
                }
                Some(_) => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn check_backref(&self, table: &Table, path: &str) -> Result<(), String> {
        let expected = || format!("found {path:?}, expected a table and the path to its `ref<{}>`", table.name);
        let (source, rest) = path.split_once('.').ok_or_else(expected)?;
        let source = &self.schema.tables[self.schema.table_position(source).ok_or_else(expected)?];
        let fields = self.follow(source, rest)?;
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
            let is_suitable = match &field.ty {
                Type::Int(_) | Type::String | Type::Ref(_) => true,
                Type::Named(name) => self.schema.find_struct(name).is_none(),
                _ => false,
            };
            if !is_suitable {
                let expected = "an integer, string, enum or ref that cannot be null";
                self.report(&subject, format!("`{name}` has type {}, expected {expected}", field.ty));
            } else if table.key[..position].contains(name) {
                self.report(&subject, format!("`{name}` is listed twice"));
            } else if table.key.len() == 1
                && self.check_type(&field.ty).is_ok()
                && self.schema.ref_key_type(&table.name).is_none()
            {
                self.report(&subject, format!("following `{name}` from key to key never reaches a value"));
            }
        }
    }

    fn check_search(&mut self, table: &'s Table) {
        let subject = Subject::Search(table.name.clone());
        for path in table.search.iter().flatten() {
            match self.follow(table, path).map(|fields| fields.last().map(|field| &field.ty)) {
                Err(message) => self.report(&subject, message),
                Ok(Some(ty)) if !matches!(ty.innermost(), Type::Text | Type::String) => {
                    self.report(&subject, format!("`{path}` has type {ty}, expected a text or a string"));
                }
                Ok(_) => {}
            }
        }
    }

    /// The fields that `path` names in turn, through lists, structs and refs.
    fn follow(&self, table: &'s Table, path: &str) -> Result<Vec<&'s Field>, String> {
        if path.split('.').count() > MAX_DEPTH {
            return Err(format!("a path can have {MAX_DEPTH} steps at most"));
        }
        let schema = self.schema;
        let mut passed: Vec<&Field> = Vec::new();
        for name in path.split('.') {
            let (owner, fields) = match passed.last() {
                None => (&table.name, &table.fields),
                Some(field) => match field.ty.innermost() {
                    Type::Named(name) => schema.find_struct(name).map(|it| (name, &it.fields)),
                    Type::Ref(name) => schema.table_position(name).map(|it| (name, &schema.tables[it].fields)),
                    _ => None,
                }
                .ok_or_else(|| format!("`{}` has type {}, which has no field `{name}`", field.name, field.ty))?,
            };
            passed.push(fields.iter().find(|field| field.name == name).ok_or_else(|| no_field(owner, fields, name))?);
        }
        Ok(passed)
    }

    fn measure_fields(&mut self, fields: &'s [Field], above: usize) -> Extent {
        fields.iter().fold(Extent { nodes: 1, depth: 0 }, |total, field| {
            let extent = self.measure(&field.ty, above + 1);
            Extent { nodes: total.nodes.saturating_add(extent.nodes), depth: total.depth.max(extent.depth + 1) }
        })
    }

    fn measure(&mut self, ty: &'s Type, above: usize) -> Extent {
        match ty.required() {
            _ if above > MAX_DEPTH => Extent { nodes: 1, depth: MAX_DEPTH },
            Type::List(element) => {
                let extent = self.measure(element, above + 1);
                Extent { nodes: extent.nodes.saturating_add(1), depth: extent.depth + 1 }
            }
            Type::Named(name) => self.measure_struct(name, above),
            _ => Extent { nodes: 1, depth: 0 },
        }
    }

    fn measure_struct(&mut self, name: &'s str, above: usize) -> Extent {
        let Some(structure) = self.schema.find_struct(name) else { return Extent { nodes: 1, depth: 0 } };
        let extent = match self.extents.get(name) {
            Some(Some(extent)) => *extent,
            Some(None) => {
                let message = "a struct cannot contain itself; make it a table, and link its records with refs";
                self.report(&Subject::Struct(name.to_owned()), message);
                Extent::default()
            }
            None => {
                self.extents.insert(name, None);
                self.measure_fields(&structure.fields, above)
            }
        };
        self.extents.insert(name, Some(extent));
        extent
    }
}

fn no_field(owner: &str, fields: &[Field], name: &str) -> String {
    format!("`{owner}` has no field `{name}`; {}", suggest(name, fields.iter().map(|field| field.name.as_str())))
}
