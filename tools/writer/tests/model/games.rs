//! Random schemas and records, kept as plain values.

use lorepack_writer::{Builder, Field, IntType, PackFiles, Schema, Table, Type, Value};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use crate::Random;

/// Each falls back on the one before it.
pub const LANGUAGES: [&str; 3] = ["fr", "sv", "ja"];
/// By rising number.
pub const VARIANTS: [(&str, i64); 4] = [("low", -5), ("zero", 0), ("high", 1), ("apex", 900)];

const WORDS: &str = "ambre Ambré chambre AMBRE de d’or la l'épée epee Œuf oeuf a à b ab ba aab zèbre Ångström ärm \
    <b>gras</b> {n} [i]x[/i] . - ! 10 2 琥珀 の 琥珀の剣 ドラゴン どら 광 고기 닭 меч Меч ёж ดาบ ג׳ל ﬁn fin \
    <b>É</b>pée e\u{301}pe\u{301}e bouclier boucliers ронять 비늘 ｶﾞﾗｽ ไม้ a<br>b 👍🏽 Draco-Écaille";

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Scalar(Type),
    Enum,
    Ref(usize),
    Struct(Vec<(String, Ty)>),
    List(Box<Ty>),
    Optional(Box<Ty>),
    /// The table, and the path in it.
    Backref(usize, Vec<String>),
}

/// Structs are lists of their fields, refs are rows, enums are numbers, and texts have every
/// language.
pub struct TableModel {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
    /// The key is so many fields from the start.
    pub key_len: usize,
    pub search: Vec<Vec<String>>,
    /// In key order.
    pub rows: Vec<Value>,
}

pub struct Game {
    pub tables: Vec<TableModel>,
}

#[derive(Clone, Copy, Debug)]
pub enum Indexes {
    All,
    None,
    Some,
}

impl Ty {
    pub fn innermost(&self) -> &Self {
        if let Self::List(inner) | Self::Optional(inner) = self {
            inner.innermost()
        } else {
            self
        }
    }
}

pub fn parts(value: &Value) -> &[Value] {
    if let Value::List(parts) = value {
        parts
    } else {
        &[]
    }
}

pub fn phrase(random: &mut Random) -> String {
    let words: Vec<&str> = WORDS.split(' ').collect();
    (0..random.random_range(1..=4))
        .map(|_| *words.choose(random).unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn scalar(ty: &Type, random: &mut Random) -> Value {
    match ty {
        Type::Bool => random.random_bool(0.3).into(),
        Type::Int(int) => {
            let (min, max) = int.range().into_inner();
            let choices = [min, max, max - 1, random.random_range(min..=max)];
            let is_extreme = random.random_bool(0.05);
            Value::Int(if is_extreme {
                *choices.choose(random).unwrap()
            } else {
                random.random_range(min.max(-8)..20)
            })
        }
        Type::F32 => (*[-1e30_f32, -2.5, 0.0, 0.1, 0.3, 1.0, 7.0, f32::MAX]
            .choose(random)
            .unwrap())
        .into(),
        Type::F64 => (*[f64::MIN, -2.5, 0.0, 1e-300, 0.1, 0.3, 1.0, 7.0]
            .choose(random)
            .unwrap())
        .into(),
        Type::String if random.random_bool(0.05) => "".into(),
        _ => phrase(random).into(),
    }
}

impl Game {
    pub fn random(random: &mut Random) -> Self {
        let mut game = Self { tables: Vec::new() };
        for number in 0..random.random_range(1..=3) {
            let table = game.random_keys(number, random);
            game.tables.push(table);
        }
        for number in 0..game.tables.len() {
            for _ in 0..random.random_range(2..=6) {
                let ty = game.random_type(0, random);
                let values: Vec<_> = game.tables[number]
                    .rows
                    .iter()
                    .map(|_| game.random_value(&ty, random))
                    .collect();
                game.add_field(number, ty, values);
            }
        }
        for source in 0..game.tables.len() {
            let path =
                crate::filters::random_path(&game, &game.tables[source].fields, false, random);
            if let (Ty::Ref(target), false) = (
                path.end.innermost(),
                path.has_backref || game.tables[source].key_len > 1,
            ) {
                let sources =
                    crate::scan::Scan::new(&game, 0).backrefs(source, &path.names, *target);
                game.add_field(*target, Ty::Backref(source, path.names), sources);
            }
        }
        for number in 0..game.tables.len() {
            let paths = (0..8).map(|_| {
                crate::filters::random_path(&game, &game.tables[number].fields, false, random)
            });
            let paths = paths.filter(|path| {
                matches!(path.end.innermost(), Ty::Scalar(Type::Text | Type::String))
            });
            game.tables[number].search = paths.map(|path| path.names).take(3).collect();
        }
        game
    }

    fn add_field(&mut self, table: usize, ty: Ty, values: Vec<Value>) {
        let table = &mut self.tables[table];
        table.fields.push((format!("f{}", table.fields.len()), ty));
        for (row, value) in table.rows.iter_mut().zip(values) {
            *row = Value::List([parts(row), &[value]].concat());
        }
    }

    fn random_target(&self, random: &mut Random) -> Option<Ty> {
        let can_be_target = |&number: &usize| {
            self.tables[number].key_len < 2 && !self.tables[number].rows.is_empty()
        };
        (0..self.tables.len())
            .filter(can_be_target)
            .collect::<Vec<_>>()
            .choose(random)
            .copied()
            .map(Ty::Ref)
    }

    fn random_keys(&self, number: usize, random: &mut Random) -> TableModel {
        let key_type = |random: &mut Random| match random.random_range(0..8) {
            0 => Ty::Enum,
            1 => self.random_target(random).unwrap_or(Ty::Enum),
            2..=4 => Ty::Scalar(Type::String),
            _ => Ty::Scalar(Type::Int(*IntType::ALL.choose(random).unwrap())),
        };
        let key_len = *[0, 0, 1, 1, 1, 1, 2].choose(random).unwrap();
        let fields: Vec<_> = (0..key_len)
            .map(|position| (format!("f{position}"), key_type(random)))
            .collect();
        let row = |random: &mut Random| {
            Value::List(
                fields
                    .iter()
                    .map(|(_, ty)| self.random_value(ty, random))
                    .collect(),
            )
        };
        let count = *[0, 1, 5, 12, 30, 30, 70, 200, 1100].choose(random).unwrap();
        let mut rows: Vec<Value> = (0..count).map(|_| row(random)).collect();
        if key_len > 0 {
            rows.sort_by(crate::scan::compare);
            rows.dedup();
        }
        TableModel {
            name: format!("t{number}"),
            fields,
            key_len,
            search: Vec::new(),
            rows,
        }
    }

    fn random_type(&self, depth: u32, random: &mut Random) -> Ty {
        let ty = match random.random_range(0..if depth < 3 { 14 } else { 9 }) {
            0 => Ty::Enum,
            1..=2 => self.random_target(random).unwrap_or(Ty::Enum),
            3..=4 => Ty::Scalar(Type::Text),
            5 => Ty::Scalar(Type::String),
            6..=8 => Ty::Scalar(
                Type::primitives()
                    .filter(|it| *it != Type::Json)
                    .choose(random)
                    .unwrap(),
            ),
            9..=11 => Ty::List(Box::new(self.random_type(depth + 1, random))),
            _ => Ty::Struct(
                (0..random.random_range(1..=3))
                    .map(|at| (format!("m{at}"), self.random_type(depth + 1, random)))
                    .collect(),
            ),
        };
        if random.random_bool(0.3) {
            Ty::Optional(Box::new(ty))
        } else {
            ty
        }
    }

    fn random_value(&self, ty: &Ty, random: &mut Random) -> Value {
        match ty {
            Ty::Optional(_) if random.random_bool(0.25) => Value::Null,
            Ty::Optional(inner) if **inner == Ty::Scalar(Type::Text) => random_text(0.7, random),
            Ty::Optional(inner) => self.random_value(inner, random),
            Ty::Scalar(Type::Text) => random_text(1.0, random),
            Ty::Scalar(ty) => scalar(ty, random),
            Ty::Enum => VARIANTS.choose(random).unwrap().1.into(),
            Ty::Ref(table) => {
                Value::Int(random.random_range(0..self.tables[*table].rows.len() as i128))
            }
            Ty::Struct(fields) => Value::List(
                fields
                    .iter()
                    .map(|(_, ty)| self.random_value(ty, random))
                    .collect(),
            ),
            Ty::List(element) => Value::List(
                (0..random.random_range(0..=3))
                    .map(|_| self.random_value(element, random))
                    .collect(),
            ),
            Ty::Backref(..) => unreachable!("backrefs are worked out"),
        }
    }

    /// A record's key as it is written.
    pub fn key(&self, table: usize, row: usize) -> Vec<Value> {
        let table = &self.tables[table];
        let fields = table
            .fields
            .iter()
            .zip(parts(&table.rows[row]))
            .take(table.key_len);
        let key: Vec<Value> = fields
            .map(|((_, ty), value)| self.written(ty, value))
            .collect();
        if key.is_empty() {
            vec![Value::Int(row as i128)]
        } else {
            key
        }
    }

    /// A value as a builder takes it.
    pub fn written(&self, ty: &Ty, value: &Value) -> Value {
        match (ty, value) {
            (_, Value::Null) => Value::Null,
            (Ty::Optional(inner), _) => self.written(inner, value),
            (Ty::Ref(table), Value::Int(row)) => self.key(*table, *row as usize).remove(0),
            (Ty::Enum, _) => VARIANTS
                .iter()
                .find(|(_, number)| *value == (*number).into())
                .unwrap()
                .0
                .into(),
            (Ty::List(element), _) => Value::List(
                parts(value)
                    .iter()
                    .map(|it| self.written(element, it))
                    .collect(),
            ),
            (Ty::Struct(fields), _) => self.written_fields(fields, value),
            _ => value.clone(),
        }
    }

    fn written_fields(&self, fields: &[(String, Ty)], value: &Value) -> Value {
        let given = fields
            .iter()
            .zip(parts(value))
            .filter(|((_, ty), _)| !matches!(ty, Ty::Backref(..)));
        Value::record(given.map(|((name, ty), value)| (name.as_str(), self.written(ty, value))))
    }

    pub fn build(&self, indexes: Indexes, random: &mut Random) -> PackFiles {
        let schema = Schema::new("model", "fr")
            .language("sv")
            .language_with_fallback("ja", "sv");
        let mut schema = schema.enumeration("level", VARIANTS.into_iter().rev());
        for table in &self.tables {
            let fields = declare_fields(&table.fields, indexes, &mut schema, random);
            let key = table.fields[..table.key_len]
                .iter()
                .map(|(name, _)| name.as_str());
            let mut declared = Table::new(&table.name, key, fields);
            declared.search = Some(table.search.iter().map(|path| path.join(".")).collect());
            schema.tables.push(declared);
        }
        let mut builder = Builder::new(schema).unwrap();
        for table in &self.tables {
            let mut rows: Vec<&Value> = table.rows.iter().collect();
            if table.key_len > 0 {
                rows.shuffle(random);
            }
            rows.into_iter().for_each(|row| {
                builder
                    .insert(&table.name, self.written_fields(&table.fields, row))
                    .unwrap()
            });
        }
        builder.finish().unwrap()
    }
}

fn random_text(chance_of_default: f64, random: &mut Random) -> Value {
    let chances = LANGUAGES.into_iter().zip([chance_of_default, 0.6, 0.6]);
    Value::text(chances.map(|(tag, chance)| {
        (
            tag,
            if random.random_bool(chance) {
                phrase(random)
            } else {
                "".into()
            },
        )
    }))
}

fn declare_fields(
    fields: &[(String, Ty)],
    indexes: Indexes,
    schema: &mut Schema,
    random: &mut Random,
) -> Vec<Field> {
    let declare = |(name, ty): &(String, Ty)| {
        let mut field = match ty {
            Ty::Backref(table, path) => {
                Field::backref(name, &format!("t{table}.{}", path.join(".")))
            }
            _ => Field::new(name, declare_type(ty, indexes, schema, random)),
        };
        field.indexed = match indexes {
            Indexes::All => true,
            Indexes::None => false,
            Indexes::Some => random.random_bool(0.6),
        };
        field
    };
    fields.iter().map(declare).collect()
}

fn declare_type(ty: &Ty, indexes: Indexes, schema: &mut Schema, random: &mut Random) -> Type {
    match ty {
        Ty::Scalar(ty) => ty.clone(),
        Ty::Enum => Type::Named("level".to_owned()),
        Ty::Ref(table) | Ty::Backref(table, _) => Type::Ref(format!("t{table}")),
        Ty::List(element) => Type::List(Box::new(declare_type(element, indexes, schema, random))),
        Ty::Optional(inner) => {
            Type::Optional(Box::new(declare_type(inner, indexes, schema, random)))
        }
        Ty::Struct(fields) => {
            let fields = declare_fields(fields, indexes, schema, random);
            let name = format!("s{}", schema.structs.len());
            schema.structs.push(lorepack_writer::Struct {
                name: name.clone(),
                fields,
            });
            Type::Named(name)
        }
    }
}
