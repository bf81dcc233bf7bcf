//! Random tables that use inheritance and catalogs compile to what a plain model predicts.
//!
//! The model follows "Inheritance" in `docs/manifest.md` and "Catalogs" in `docs/translations.md`,
//! and shares no code with the compiler. A failure prints its seed and its source files.

mod common;

use std::collections::BTreeMap;
use std::fmt::Write;

use common::Game;
use common::random::Random;
use lorepack::Pack;
use lorepack_compiler::{PackFiles, compile};
use serde_json::json;

const SEEDS: u64 = 60;
const ROWS: usize = 10;
const WORDS: [&str; 3] = ["fire", "ice", "wind"];

/// The exact number `digits / 10^scale`. The scale is minimal, so `==` compares values.
#[derive(Clone, Copy, PartialEq)]
struct Decimal {
    digits: i128,
    scale: u32,
}

impl Decimal {
    fn new(mut digits: i128, mut scale: u32) -> Self {
        while scale > 0 && digits % 10 == 0 {
            digits /= 10;
            scale -= 1;
        }
        Self { digits, scale }
    }

    fn times(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.scale + other.scale)
    }

    fn plus(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        let left = self.digits * 10_i128.pow(scale - self.scale);
        let right = other.digits * 10_i128.pow(scale - other.scale);
        Self::new(left + right, scale)
    }

    fn cut_toward_zero(self) -> Self {
        Self::new(self.digits / 10_i128.pow(self.scale), 0)
    }

    fn text(self) -> String {
        let sign = if self.digits < 0 { "-" } else { "" };
        let unit = 10_i128.pow(self.scale);
        let whole = self.digits.abs() / unit;
        let fraction = self.digits.abs() % unit;
        match self.scale as usize {
            0 => format!("{sign}{whole}"),
            width => format!("{sign}{whole}.{fraction:0width$}"),
        }
    }
}

#[derive(Clone, Copy)]
enum Type {
    Integer,
    F32,
    F64,
    String,
    Optional(&'static Type),
    List(&'static Type),
    /// A map whose keys are strings.
    Map(&'static Type),
    Struct(&'static [(&'static str, Type)]),
}

const STATS: Type = Type::Struct(&[
    ("level", Type::Integer),
    ("reach", Type::Optional(&Type::F32)),
    ("marks", Type::List(&Type::String)),
]);

const EFFECT: Type = Type::Struct(&[("kind", Type::String), ("power", Type::Map(&Type::F64))]);

/// The fields that `VALUES_MANIFEST` declares, apart from the key.
const FIELDS: &[(&str, Type)] = &[
    ("hp", Type::Integer),
    ("armor", Type::Optional(&Type::Integer)),
    ("speed", Type::F32),
    ("weight", Type::F64),
    ("flags", Type::List(&Type::String)),
    ("slots", Type::Optional(&Type::List(&Type::Integer))),
    ("offsets", Type::List(&Type::F32)),
    ("effects", Type::List(&EFFECT)),
    ("costs", Type::Map(&Type::Integer)),
    ("resist", Type::Map(&Type::F32)),
    ("stats", Type::Optional(&STATS)),
];

const VALUES_MANIFEST: &str = r#"
[structs]
stats = { level = "i64", reach = "f32?", marks = "list<string>" }
effect = { kind = "string", power = "map<string, f64>" }

[tables.t]
source = "t.json"
key = "id"
inherit = { from = "parent", template = "template", multiply = "multiply", add = "add", append = "append", remove = "remove" }

[tables.t.fields]
id = "u32"
hp = "i64"
armor = "i64?"
speed = "f32"
weight = "f64"
flags = "list<string>"
slots = "list<i64>?"
offsets = "list<f32>"
effects = "list<effect>"
costs = "map<string, i64>"
resist = "map<string, f32>"
stats = "stats?"
"#;

#[derive(Clone, PartialEq)]
enum Value {
    Null,
    Number(Decimal),
    String(String),
    /// A key that is written as a JSON number, with just this spelling.
    Unquoted(String),
    List(Vec<Value>),
    /// A map or a struct.
    Object(Members),
}

type Members = BTreeMap<String, Value>;

impl Value {
    /// The value as JSON, with its members in a random order and its zeros of either sign.
    fn source(&self, random: &mut Random) -> String {
        match self {
            Value::Null => "null".to_owned(),
            Value::Number(number) if number.digits == 0 => random.pick(&["0", "-0.0"]).to_owned(),
            Value::Number(number) => number.text(),
            Value::String(string) => format!("{string:?}"),
            Value::Unquoted(text) => text.clone(),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.source(random)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Object(members) => {
                let mut pieces = Vec::new();
                for (name, value) in members {
                    pieces.push(format!("{name:?}: {}", value.source(random)));
                }
                random.shuffle(&mut pieces);
                format!("{{{}}}", pieces.join(", "))
            }
        }
    }

    /// The value as a pack holds it. This is the only place where the model rounds a float.
    fn packed(&self, ty: Type) -> serde_json::Value {
        match (self, ty) {
            (Value::Null, _) => json!(null),
            (_, Type::Optional(inner)) => self.packed(*inner),
            (Value::Number(number), Type::F32) => json!(number.text().parse::<f32>().unwrap()),
            (Value::Number(number), Type::F64) => json!(number.text().parse::<f64>().unwrap()),
            (Value::Number(number), _) => json!(number.text().parse::<i64>().unwrap()),
            (Value::String(string), _) => json!(string),
            (Value::List(items), Type::List(element)) => {
                items.iter().map(|item| item.packed(*element)).collect()
            }
            (Value::Object(members), _) => members
                .iter()
                .map(|(name, value)| (name.clone(), value.packed(member_type(ty, name))))
                .collect(),
            _ => unreachable!("a field's value has the field's type"),
        }
    }
}

fn member_type(ty: Type, name: &str) -> Type {
    match ty {
        Type::Map(value) => *value,
        Type::Struct(fields) => fields.iter().find(|field| field.0 == name).unwrap().1,
        _ => unreachable!("only maps and structs have members"),
    }
}

/// Values come from small sets, so that sums often cancel and `append` often meets an equal value.
fn random_value(ty: Type, random: &mut Random) -> Value {
    match ty {
        Type::Integer => Value::Number(Decimal::new(random.pick(&[0, 1, -3, 7, 100, -115]), 0)),
        Type::F32 | Type::F64 => {
            let hundredths = random.pick(&[0, 0, 10, 20, -30, 70, -70, 115, 200, 1999]);
            Value::Number(Decimal::new(hundredths, 2))
        }
        Type::String => Value::String(random.pick(&WORDS).to_owned()),
        Type::Optional(_) if random.one_in(4) => Value::Null,
        Type::Optional(inner) => random_value(*inner, random),
        Type::List(element) => {
            let count = random.below(4);
            Value::List((0..count).map(|_| random_value(*element, random)).collect())
        }
        Type::Map(value) => {
            let mut entries = Members::new();
            for key in WORDS {
                if !random.one_in(3) {
                    entries.insert(key.to_owned(), random_value(*value, random));
                }
            }
            Value::Object(entries)
        }
        Type::Struct(fields) => {
            let mut members = Members::new();
            for (name, field) in fields {
                members.insert((*name).to_owned(), random_value(*field, random));
            }
            Value::Object(members)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Multiply,
    Add,
    Append,
    Remove,
}

/// The operations in the order in which they apply, each with its member in the source.
const OPERATIONS: [(Operation, &str); 4] = [
    (Operation::Multiply, "multiply"),
    (Operation::Add, "add"),
    (Operation::Append, "append"),
    (Operation::Remove, "remove"),
];

/// Applies the operation to `value` with a random operand, and returns that operand. Returns `None`
/// if it left the value alone, as it must where the operation has nothing to change.
fn operate(
    operation: Operation,
    value: &mut Value,
    ty: Type,
    random: &mut Random,
) -> Option<Value> {
    use Operation::{Add, Append, Multiply, Remove};

    match (operation, value, ty) {
        (_, value, Type::Optional(inner)) => operate(operation, value, *inner, random),
        (Multiply, Value::Number(number), _) => {
            let factor = Decimal::new(random.pick(&[0, 10, -50, 70, 110, 115, 300]), 2);
            *number = number.times(factor);
            if matches!(ty, Type::Integer) {
                *number = number.cut_toward_zero();
            }
            Some(Value::Number(factor))
        }
        (Add, Value::Number(number), _) => {
            let operand = random_value(ty, random);
            if let Value::Number(term) = operand {
                *number = number.plus(term);
            }
            Some(operand)
        }
        (Append | Remove, Value::List(items), Type::List(element)) => {
            let mut operands = vec![random_value(*element, random)];
            if !items.is_empty() {
                operands.push(random.pick(items));
            }
            for operand in &operands {
                if operation == Remove {
                    items.retain(|item| item != operand);
                } else if !items.contains(operand) {
                    items.push(operand.clone());
                }
            }
            Some(Value::List(operands))
        }
        (Append, Value::Object(entries), Type::Map(value_type)) => {
            let key = random.pick(&WORDS).to_owned();
            let value = random_value(*value_type, random);
            entries.insert(key.clone(), value.clone());
            Some(Value::Object(Members::from([(key, value)])))
        }
        (Remove, Value::Object(entries), Type::Map(_)) => {
            let key = random.pick(&WORDS).to_owned();
            entries.remove(&key);
            Some(Value::List(vec![Value::String(key)]))
        }
        (_, Value::Object(members), _) => {
            let operands = operate_on_members(operation, members, ty, random);
            if operands.is_empty() {
                return None;
            }
            Some(Value::Object(operands))
        }
        _ => None,
    }
}

/// Applies the operation to about half of the members, and returns their operands.
fn operate_on_members(
    operation: Operation,
    members: &mut Members,
    ty: Type,
    random: &mut Random,
) -> Members {
    let mut operands = Members::new();
    for (name, member) in members {
        if random.one_in(2) {
            continue;
        }
        if let Some(operand) = operate(operation, member, member_type(ty, name), random) {
            operands.insert(name.clone(), operand);
        }
    }
    operands
}

/// Chooses an earlier row as the parent of most rows, so that there is never a cycle.
fn random_parent(position: usize, random: &mut Random) -> Option<usize> {
    if position == 0 || random.one_in(8) {
        return None;
    }
    Some(random.below(position))
}

/// The rows as a JSON array. They are shuffled, since a parent can stand after its child.
fn rows_source(mut rows: Vec<Members>, random: &mut Random) -> String {
    random.shuffle(&mut rows);
    let lines: Vec<_> = rows
        .into_iter()
        .map(|row| Value::Object(row).source(random))
        .collect();
    format!("[\n{}\n]", lines.join(",\n"))
}

/// Compiles a game. `case` describes it in the message of a failure.
fn compile_case(game: &Game, case: &str) -> PackFiles {
    match compile(&game.0) {
        Ok(compiled) => compiled.pack,
        Err(failure) => panic!("{failure}\n{case}"),
    }
}

fn records(files: &PackFiles, language: &str) -> Vec<serde_json::Value> {
    let texts = files.language(language).unwrap().to_vec();
    let pack = Pack::from_bytes(files.data.clone()).unwrap();
    let pack = pack.with_language_bytes(texts).unwrap();
    let table = pack.table("t").unwrap();
    table.iter().map(|record| json!(record.unwrap())).collect()
}

/// Makes a row's own values and operations. Returns the row as written, and its finished values.
fn random_row(parent: Option<&Members>, random: &mut Random) -> (Members, Members) {
    let mut written = Members::new();
    let mut finished = parent.cloned().unwrap_or_default();
    for (name, ty) in FIELDS {
        if parent.is_none() || random.one_in(5) {
            let own = random_value(*ty, random);
            written.insert((*name).to_owned(), own.clone());
            finished.insert((*name).to_owned(), own);
        }
    }
    if parent.is_some() {
        for (operation, member) in OPERATIONS {
            let record = Type::Struct(FIELDS);
            let operands = operate_on_members(operation, &mut finished, record, random);
            if !operands.is_empty() {
                written.insert(member.to_owned(), Value::Object(operands));
            }
        }
    }
    (written, finished)
}

#[test]
fn inherited_values_and_operations_match_the_model() {
    for seed in 0..SEEDS {
        let random = &mut Random::with_seed(seed);
        let mut names: Vec<Value> = Vec::new();
        let mut finished_rows: Vec<Members> = Vec::new();
        let mut written_rows = Vec::new();
        let mut expected = Vec::new();
        for position in 0..ROWS {
            let parent = random_parent(position, random);
            let parent_values = parent.map(|parent| &finished_rows[parent]);
            let (mut written, finished) = random_row(parent_values, random);
            if let Some(parent) = parent {
                written.insert("parent".to_owned(), names[parent].clone());
            }

            let is_template = position + 1 < ROWS && random.one_in(4);
            if is_template {
                names.push(Value::String(format!("base{position}")));
                written.insert("template".to_owned(), names[position].clone());
            } else {
                names.push(Value::Number(Decimal::new(position as i128 + 1, 0)));
                written.insert("id".to_owned(), names[position].clone());
                let mut record = Value::Object(finished.clone()).packed(Type::Struct(FIELDS));
                record["id"] = json!(position + 1);
                expected.push(record);
            }
            written_rows.push(written);
            finished_rows.push(finished);
        }

        let source = rows_source(written_rows, random);
        let case = format!("seed {seed}:\n{source}");
        let game = Game::new(VALUES_MANIFEST).file("t.json", source);
        let found = records(&compile_case(&game, &case), "fr");
        assert_eq!(found.len(), expected.len(), "{case}");
        for (found, expected) in found.iter().zip(&expected) {
            for (field, value) in expected.as_object().unwrap() {
                let id = &expected["id"];
                assert_eq!(&found[field], value, "`{field}` of record {id}, {case}");
            }
        }
    }
}

/// `name` is looked up in the pack's catalog by its source text, and `title` in `titles` by id.
const TEXTS_MANIFEST: &str = r#"catalog = "main"

[languages]
fr = {}
en = { fallback = "fr" }

[catalogs]
main = "{lang}.po"
titles = "titles.{lang}.json"

[enums]
letter = ["Aa", "Bb", "Cc", "Dd", "Ee", "Ff", "Gg", "Hh", "Ii", "Jj"]

[tables.t]
source = "t.json"
key = "id"
inherit = { from = "parent", template = "template" }

[tables.t.fields]
id = "KEY_TYPE"
name = "text?"
title = { type = "text?", catalog = "titles", id = "{slug}_title" }
"#;

/// The keys of a table in their canonical form, as a context has them, and in ascending order.
fn canonical_keys(key_type: &str) -> [&'static str; ROWS] {
    match key_type {
        "u32" => ["0", "1", "2", "3", "7", "10", "12", "20", "70", "100"],
        "string" => ["007", "02", "1e1", "2", "2.0", "2.50", "7", "A", "a", "b:c"],
        _ => ["Aa", "Bb", "Cc", "Dd", "Ee", "Ff", "Gg", "Hh", "Ii", "Jj"],
    }
}

/// One of the ways in which a source can write a key.
fn spell_key(key: &str, key_type: &str, random: &mut Random) -> Value {
    let mut spellings = vec![key.to_owned()];
    match key_type {
        "u32" => spellings.extend([format!("00{key}"), format!("{key}.0")]),
        "string" => {}
        _ => spellings.extend([key.to_lowercase(), key.to_uppercase()]),
    }
    let spelling = random.pick(&spellings);
    let is_json_number = spelling.parse::<serde_json::Number>().is_ok();
    if is_json_number && random.one_in(2) {
        return Value::Unquoted(spelling);
    }
    Value::String(spelling)
}

/// The model of a row's finished texts.
#[derive(Clone, Default)]
struct Texts {
    /// The source text of `name`.
    name: Option<&'static str>,
    french_title: Option<String>,
    english_title: Option<String>,
}

/// The catalogs of a game, which grow as its rows are made.
struct Catalogs {
    po: String,
    french_titles: serde_json::Value,
    english_titles: serde_json::Value,
}

impl Catalogs {
    /// `Loup` has an entry without a context, and the other names have none. Each catalog of titles
    /// has an unused entry, since an empty catalog is an error.
    fn new() -> Self {
        Self {
            po: "msgid \"Loup\"\nmsgstr \"Wolf\"\n".to_owned(),
            french_titles: json!({ "unused": "Inutile" }),
            english_titles: json!({ "unused": "Unused" }),
        }
    }

    /// Gives the id a French entry and perhaps an English one, which become the row's title.
    fn add_title(&mut self, slug: &str, texts: &mut Texts, random: &mut Random) {
        let id = format!("{slug}_title");
        texts.french_title = Some(format!("Titre {slug}"));
        self.french_titles[&id] = json!(texts.french_title);
        if random.one_in(3) {
            texts.english_title = texts.french_title.clone();
        } else {
            texts.english_title = Some(format!("Title {slug}"));
            self.english_titles[&id] = json!(texts.english_title);
        }
    }

    /// Gives about half of the records an entry of their own. Returns the record's English name.
    fn translate_name(&mut self, key: &str, name: &str, random: &mut Random) -> String {
        if random.one_in(2) {
            let translation = format!("Name of {key}");
            let entry = format!("msgid {name:?}\nmsgstr {translation:?}");
            writeln!(self.po, "\nmsgctxt \"t.name:{key}\"\n{entry}").unwrap();
            return translation;
        }
        match name {
            "Loup" => "Wolf".to_owned(),
            _ => name.to_owned(),
        }
    }
}

fn check_random_texts(key_type: &str, seed: u64) {
    let random = &mut Random::with_seed(seed);
    let mut catalogs = Catalogs::new();
    let mut template_names: Vec<Option<Value>> = Vec::new();
    let mut finished_rows: Vec<Texts> = Vec::new();
    let mut written_rows = Vec::new();
    let mut french = Vec::new();
    let mut english = Vec::new();
    let keys = canonical_keys(key_type);
    for (position, key) in keys.into_iter().enumerate() {
        let mut written = Members::new();
        let mut texts = Texts::default();
        if let Some(parent) = random_parent(position, random) {
            let parent_name = match &template_names[parent] {
                Some(name) => name.clone(),
                None => spell_key(keys[parent], key_type, random),
            };
            written.insert("parent".to_owned(), parent_name);
            texts = finished_rows[parent].clone();
        }

        // The first row has both texts, since a field that no row has can be an error.
        if position == 0 || random.one_in(3) {
            let name = random.pick(&["Loup", "Ours", "Sanglier"]);
            written.insert("name".to_owned(), Value::String(name.to_owned()));
            texts.name = Some(name);
        } else if random.one_in(6) {
            written.insert("name".to_owned(), Value::Null);
            texts.name = None;
        }
        if position == 0 || !random.one_in(3) {
            let slug = format!("slug{position}");
            // A row whose id gets no entry keeps the title of its parent.
            if position == 0 || random.one_in(2) {
                catalogs.add_title(&slug, &mut texts, random);
            }
            written.insert("slug".to_owned(), Value::String(slug));
        }

        let is_template = position + 1 < ROWS && random.one_in(4);
        if is_template {
            let name = Value::String(format!("base{position}"));
            written.insert("template".to_owned(), name.clone());
            template_names.push(Some(name));
        } else {
            written.insert("id".to_owned(), spell_key(key, key_type, random));
            template_names.push(None);
            let id = match key_type {
                "u32" => json!(key.parse::<u32>().unwrap()),
                _ => json!(key),
            };
            let english_name = texts
                .name
                .map(|name| catalogs.translate_name(key, name, random));
            french.push(json!({ "id": id, "name": texts.name, "title": texts.french_title }));
            english.push(json!({ "id": id, "name": english_name, "title": texts.english_title }));
        }
        written_rows.push(written);
        finished_rows.push(texts);
    }

    let source = rows_source(written_rows, random);
    let case = format!(
        "seed {seed}:\n{source}\n{}\n{}\n{}",
        catalogs.po, catalogs.french_titles, catalogs.english_titles
    );
    let game = Game::new(&TEXTS_MANIFEST.replace("KEY_TYPE", key_type))
        .file("t.json", source)
        .file("en.po", catalogs.po)
        .file("titles.fr.json", catalogs.french_titles.to_string())
        .file("titles.en.json", catalogs.english_titles.to_string());
    let files = compile_case(&game, &case);
    for (language, expected) in [("fr", french), ("en", english)] {
        let found = records(&files, language);
        assert_eq!(found.len(), expected.len(), "{case}");
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "in {language}, {case}");
        }
    }
}

#[test]
fn inherited_texts_match_the_model_with_integer_keys() {
    for seed in 0..SEEDS {
        check_random_texts("u32", seed);
    }
}

#[test]
fn inherited_texts_match_the_model_with_string_keys() {
    for seed in 0..SEEDS {
        check_random_texts("string", seed);
    }
}

#[test]
fn inherited_texts_match_the_model_with_enum_keys() {
    for seed in 0..SEEDS {
        check_random_texts("letter", seed);
    }
}
