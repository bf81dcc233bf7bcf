//! Random schemas and records, kept as plain values.

use lorepack_writer::{IntType, Type, Value};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::filters::random_path;
use crate::scan::{self, Scan};
use crate::words::{random_phrase, random_phrase_in};
use crate::{Random, pick};

/// The languages that a game can have. In a chain, each language falls back on the one before it.
const LANGUAGE_CHAINS: [[&str; 3]; 6] = [
    ["fr", "sv", "ja"],
    ["de", "zh", "ko"],
    ["ja", "en", "de"],
    ["zh", "zh-Hant", "ja"],
    ["ko", "da", "de"],
    ["nb", "ja", "zh"],
];
/// The names and numbers of the game's only enum, in ascending order.
pub const VARIANTS: [(&str, i64); 4] = [("low", -5), ("zero", 0), ("high", 1), ("apex", 900)];

/// The type of a field. A table is named by its position in the game.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    Scalar(Type),
    Enum,
    Ref(usize),
    Struct(Vec<ModelField>),
    List(Box<FieldType>),
    Optional(Box<FieldType>),
    /// Lists the records of `table` whose `path` leads to this record.
    Backref {
        table: usize,
        path: Vec<String>,
    },
}

impl FieldType {
    /// The type inside any lists and optionals.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Optional(inner) => inner.innermost(),
            _ => self,
        }
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::List(_) | Self::Backref { .. } => true,
            Self::Optional(inner) => inner.is_list(),
            _ => false,
        }
    }

    pub fn is_backref(&self) -> bool {
        matches!(self, Self::Backref { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModelField {
    pub name: String,
    pub ty: FieldType,
    pub role: Role,
}

impl ModelField {
    fn new(name: String, ty: FieldType) -> Self {
        Self {
            name,
            ty,
            role: Role::Plain,
        }
    }
}

/// Whether a field gives other names to a text beside it. That text is named by its field.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    AliasOf(String),
    ReadingOf(String),
}

/// Draws the alias field and the reading field of `field`. It has none unless it is a text.
fn random_alias_fields(field: &ModelField, random: &mut Random) -> Vec<ModelField> {
    let text = FieldType::Scalar(Type::Text);
    let optional_text = FieldType::Optional(Box::new(text.clone()));
    let mut fields = Vec::new();
    if field.ty != text && field.ty != optional_text {
        return fields;
    }
    let roles = [
        ("alias", Role::AliasOf(field.name.clone())),
        ("reading", Role::ReadingOf(field.name.clone())),
    ];
    for (suffix, role) in roles {
        if random.random_bool(0.35) {
            fields.push(ModelField {
                name: format!("{}_{suffix}", field.name),
                ty: optional_text.clone(),
                role,
            });
        }
    }
    fields
}

pub struct ModelTable {
    pub name: String,
    pub fields: Vec<ModelField>,
    /// How many of the first fields make up the key.
    pub key_len: usize,
    pub search_paths: Vec<Vec<String>>,
    /// The records in key order. A record or a struct is the list of its fields' values, a ref is
    /// its target's row, an enum is its number, and a text has every language.
    pub rows: Vec<Value>,
}

impl ModelTable {
    pub fn key_fields(&self) -> &[ModelField] {
        &self.fields[..self.key_len]
    }

    fn next_field_name(&self) -> String {
        format!("f{}", self.fields.len())
    }

    /// Adds a field, given its value for each row.
    fn add_field(&mut self, field: ModelField, values: Vec<Value>) {
        self.fields.push(field);
        for (row, value) in self.rows.iter_mut().zip(values) {
            *row = Value::List([parts(row), &[value]].concat());
        }
    }
}

pub struct Game {
    /// Each language falls back on the one before it.
    pub languages: [&'static str; 3],
    pub numeric_sort: bool,
    pub tables: Vec<ModelTable>,
}

pub fn table_name(number: usize) -> String {
    format!("t{number}")
}

/// The elements of a list, or the fields' values of a record or a struct.
pub fn parts(value: &Value) -> &[Value] {
    match value {
        Value::List(parts) => parts,
        _ => &[],
    }
}

pub fn random_scalar(ty: &Type, random: &mut Random) -> Value {
    const F32_VALUES: [f32; 8] = [-1e30, -2.5, 0.0, 0.1, 0.3, 1.0, 7.0, f32::MAX];
    const F64_VALUES: [f64; 8] = [f64::MIN, -2.5, 0.0, 1e-300, 0.1, 0.3, 1.0, 7.0];
    match ty {
        Type::Bool => random.random_bool(0.3).into(),
        Type::Int(int_type) => Value::Int(random_integer(*int_type, random)),
        Type::F32 => pick(&F32_VALUES, random).into(),
        Type::F64 => pick(&F64_VALUES, random).into(),
        Type::String if random.random_bool(0.05) => "".into(),
        _ => random_phrase(random).into(),
    }
}

/// Most integers are small, so that records and filters often have the same ones.
fn random_integer(ty: IntType, random: &mut Random) -> i128 {
    let (min, max) = ty.range().into_inner();
    let extremes = [min, max, max - 1, random.random_range(min..=max)];
    if random.random_bool(0.05) {
        pick(&extremes, random)
    } else {
        random.random_range(min.max(-8)..20)
    }
}

impl Game {
    /// Draws a game in which each table has one of `row_counts`, less any repeated keys.
    pub fn random(row_counts: &[usize], random: &mut Random) -> Self {
        let mut game = Self {
            languages: pick(&LANGUAGE_CHAINS, random),
            numeric_sort: random.random_bool(0.3),
            tables: Vec::new(),
        };
        let table_count = random.random_range(1..=3);
        // All the keys come first, so that the other fields can refer to any table.
        for number in 0..table_count {
            let row_count = pick(row_counts, random);
            let table = game.random_table_of_keys(number, row_count, random);
            game.tables.push(table);
        }
        for number in 0..table_count {
            for _ in 0..random.random_range(2..=6) {
                let name = game.tables[number].next_field_name();
                let field = ModelField::new(name, game.random_type(0, random));
                game.add_field_with_aliases(number, field, random);
            }
            game.add_common_fields(number, random);
        }
        for number in 0..table_count {
            game.maybe_add_backref(number, random);
        }
        for number in 0..table_count {
            game.tables[number].search_paths = game.random_search_paths(number, random);
        }
        game
    }

    /// Draws a table that has only its key fields so far.
    fn random_table_of_keys(
        &self,
        number: usize,
        row_count: usize,
        random: &mut Random,
    ) -> ModelTable {
        let key_len = pick(&[0, 0, 1, 1, 1, 1, 2], random);
        let mut fields = Vec::new();
        for position in 0..key_len {
            fields.push(ModelField::new(
                format!("f{position}"),
                self.random_key_type(random),
            ));
        }

        let mut rows = Vec::new();
        for _ in 0..row_count {
            rows.push(self.random_struct(&fields, random));
        }
        if key_len > 0 {
            rows.sort_by(scan::compare);
            rows.dedup();
        }
        ModelTable {
            name: table_name(number),
            fields,
            key_len,
            search_paths: Vec::new(),
            rows,
        }
    }

    /// Adds some of the fields that have the same name and type in every table. A search of several
    /// tables can sort by those.
    fn add_common_fields(&mut self, table: usize, random: &mut Random) {
        let optional = |ty| FieldType::Optional(Box::new(FieldType::Scalar(ty)));
        let common_fields = [
            ("name", FieldType::Scalar(Type::Text)),
            ("note", optional(Type::Text)),
            ("price", optional(Type::Int(IntType::I16))),
        ];
        for (name, ty) in common_fields {
            if random.random_bool(0.6) {
                self.add_field_with_aliases(table, ModelField::new(name.to_owned(), ty), random);
            }
        }
    }

    fn add_field_with_aliases(&mut self, table: usize, field: ModelField, random: &mut Random) {
        let alias_fields = random_alias_fields(&field, random);
        for field in [vec![field], alias_fields].concat() {
            let mut values = Vec::new();
            for _ in &self.tables[table].rows {
                values.push(self.random_field_value(&field, random));
            }
            self.tables[table].add_field(field, values);
        }
    }

    /// Draws a path in the table `source`. If it ends at a ref, the ref's target gets a backref.
    fn maybe_add_backref(&mut self, source: usize, random: &mut Random) {
        let path = random_path(self, &self.tables[source].fields, false, random);
        let &FieldType::Ref(target) = path.end.innermost() else {
            return;
        };
        if path.has_backref || self.tables[source].key_len > 1 {
            return;
        }
        let values = Scan::new(self, 0).backrefs(source, &path.names, target);
        let ty = FieldType::Backref {
            table: source,
            path: path.names,
        };
        let field = ModelField::new(self.tables[target].next_field_name(), ty);
        self.tables[target].add_field(field, values);
    }

    /// Makes twelve attempts to draw up to three paths that end at a text, a string or a number.
    fn random_search_paths(&self, table: usize, random: &mut Random) -> Vec<Vec<String>> {
        let fields = &self.tables[table].fields;
        let mut paths = Vec::new();
        if fields.iter().any(|field| field.name == "name") && random.random_bool(0.6) {
            paths.push(vec!["name".to_owned()]);
        }
        for _ in 0..12 {
            let path = random_path(self, fields, false, random);
            let is_wanted = match path.end.innermost() {
                FieldType::Scalar(Type::Text | Type::String) => !path.ends_at_alias,
                FieldType::Scalar(Type::Int(_) | Type::F32 | Type::F64) => random.random_bool(0.2),
                _ => false,
            };
            if is_wanted && !paths.contains(&path.names) {
                paths.push(path.names);
            }
            if paths.len() == 3 {
                break;
            }
        }
        paths
    }

    /// Draws a ref type, or gives the enum if no table can be referred to.
    fn random_ref_type(&self, random: &mut Random) -> FieldType {
        let mut targets = Vec::new();
        for (number, table) in self.tables.iter().enumerate() {
            if table.key_len < 2 && !table.rows.is_empty() {
                targets.push(number);
            }
        }
        match targets.choose(random) {
            Some(&target) => FieldType::Ref(target),
            None => FieldType::Enum,
        }
    }

    fn random_key_type(&self, random: &mut Random) -> FieldType {
        match random.random_range(0..8) {
            0 => FieldType::Enum,
            1 => self.random_ref_type(random),
            2..=4 => FieldType::Scalar(Type::String),
            _ => FieldType::Scalar(Type::Int(pick(&IntType::ALL, random))),
        }
    }

    fn random_type(&self, depth: u32, random: &mut Random) -> FieldType {
        // The choices from 9 up are lists and structs, which nest three deep at most.
        let choice_count = if depth < 3 { 14 } else { 9 };
        let ty = match random.random_range(0..choice_count) {
            0 => FieldType::Enum,
            1..=2 => self.random_ref_type(random),
            3..=4 => FieldType::Scalar(Type::Text),
            5 => FieldType::Scalar(Type::String),
            6..=8 => {
                let primitives = Type::primitives().filter(|ty| *ty != Type::Json);
                FieldType::Scalar(primitives.choose(random).unwrap())
            }
            9..=11 => FieldType::List(Box::new(self.random_type(depth + 1, random))),
            _ => {
                let mut fields = Vec::new();
                for position in 0..random.random_range(1..=3) {
                    let ty = self.random_type(depth + 1, random);
                    let field = ModelField::new(format!("m{position}"), ty);
                    fields.extend(random_alias_fields(&field, random));
                    fields.push(field);
                }
                FieldType::Struct(fields)
            }
        };
        if random.random_bool(0.3) {
            FieldType::Optional(Box::new(ty))
        } else {
            ty
        }
    }

    /// Draws a text in every language. An empty string stands for a missing translation.
    fn random_text(&self, chance_of_default_language: f64, random: &mut Random) -> Value {
        let chances = [chance_of_default_language, 0.6, 0.6];
        let mut translations = Vec::new();
        for (tag, chance) in self.languages.into_iter().zip(chances) {
            if random.random_bool(chance) {
                translations.push((tag, random_phrase_in(tag, random)));
            } else {
                translations.push((tag, String::new()));
            }
        }
        Value::text(translations)
    }

    /// Draws up to two aliases in every language, joined as the writer stores them.
    fn random_aliases(&self, random: &mut Random) -> Value {
        let mut translations = Vec::new();
        for tag in self.languages {
            let mut aliases = Vec::new();
            for _ in 0..pick(&[0, 0, 1, 2], random) {
                aliases.push(random_phrase_in(tag, random));
            }
            aliases.dedup();
            translations.push((tag, aliases.join(";")));
        }
        Value::text(translations)
    }

    fn random_field_value(&self, field: &ModelField, random: &mut Random) -> Value {
        match field.role {
            Role::Plain => self.random_value(&field.ty, random),
            Role::AliasOf(_) | Role::ReadingOf(_) => self.random_aliases(random),
        }
    }

    fn random_value(&self, ty: &FieldType, random: &mut Random) -> Value {
        match ty {
            FieldType::Optional(inner) => {
                if random.random_bool(0.25) {
                    Value::Null
                } else if **inner == FieldType::Scalar(Type::Text) {
                    // Only an optional text may lack the default language.
                    self.random_text(0.7, random)
                } else {
                    self.random_value(inner, random)
                }
            }
            FieldType::Scalar(Type::Text) => self.random_text(1.0, random),
            FieldType::Scalar(scalar) => random_scalar(scalar, random),
            FieldType::Enum => {
                let (_, number) = pick(&VARIANTS, random);
                number.into()
            }
            FieldType::Ref(table) => {
                let row_count = self.tables[*table].rows.len() as i128;
                Value::Int(random.random_range(0..row_count))
            }
            FieldType::Struct(fields) => self.random_struct(fields, random),
            FieldType::List(element) => {
                let mut elements = Vec::new();
                for _ in 0..random.random_range(0..=3) {
                    elements.push(self.random_value(element, random));
                }
                Value::List(elements)
            }
            FieldType::Backref { .. } => unreachable!("backrefs are computed from the refs"),
        }
    }

    fn random_struct(&self, fields: &[ModelField], random: &mut Random) -> Value {
        let mut values = Vec::new();
        for field in fields {
            values.push(self.random_field_value(field, random));
        }
        Value::List(values)
    }

    /// A record's key as a builder takes it. In a table without key fields, the key is the row.
    pub fn key(&self, table: usize, row: usize) -> Vec<Value> {
        let table = &self.tables[table];
        if table.key_len == 0 {
            return vec![Value::Int(row as i128)];
        }
        let mut key = Vec::new();
        for (field, value) in table.key_fields().iter().zip(parts(&table.rows[row])) {
            key.push(self.builder_value(&field.ty, value));
        }
        key
    }

    /// A value as a builder takes it: a ref is its target's key, and an enum is its name.
    pub fn builder_value(&self, ty: &FieldType, value: &Value) -> Value {
        match (ty, value) {
            (_, Value::Null) => Value::Null,
            (FieldType::Optional(inner), _) => self.builder_value(inner, value),
            (FieldType::Ref(table), Value::Int(row)) => self.key(*table, *row as usize).remove(0),
            (FieldType::Enum, _) => {
                let variant = VARIANTS
                    .iter()
                    .find(|(_, number)| *value == (*number).into());
                let &(name, _) = variant.unwrap();
                name.into()
            }
            (FieldType::List(element_type), _) => {
                let mut elements = Vec::new();
                for element in parts(value) {
                    elements.push(self.builder_value(element_type, element));
                }
                Value::List(elements)
            }
            (FieldType::Struct(fields), _) => self.builder_record(fields, value),
            _ => value.clone(),
        }
    }

    /// A record or a struct as a builder takes it: by field name, and without its backrefs.
    pub fn builder_record(&self, fields: &[ModelField], record: &Value) -> Value {
        let mut entries = Vec::new();
        for (field, value) in fields.iter().zip(parts(record)) {
            if !field.ty.is_backref() {
                entries.push((field.name.as_str(), self.builder_value(&field.ty, value)));
            }
        }
        Value::record(entries)
    }
}
