//! A pack depends on what its sources mean, and not on their spelling or their format.
//!
//! Each test makes a random table, writes it as plain JSON and in other ways, and compares the
//! bytes of the packs. A failure prints its seed and both sources.

mod common;

use std::collections::BTreeMap;
use std::fmt::Write;

use common::Game;
use common::random::Random;
use lorepack_compiler::{PackFiles, compile};

const SEEDS: u64 = 25;
const ROWS: i64 = 8;
const ELEMENTS: [&str; 3] = ["Fire", "Ice", "Wind"];

const MANIFEST: &str = r#"catalog = "main"

[languages]
fr = {}
en = {}

[catalogs]
main = "{lang}.po"

[enums]
element = ["Fire", "Ice", "Wind"]

[structs]
size = { width = "i32", height = "f64" }
effect = { active = "bool", power = "map<element, f32>" }

[tables.t]
source = SOURCE
key = "id"
inherit = { from = "parent", multiply = "multiply", add = "add", append = "append", remove = "remove" }

[tables.t.fields]
id = "u32"
name = "text"
code = "string"
hp = "i64"
speed = "f32"
weight = "f64"
rare = "bool"
element = "element"
rival = "ref<t>"
size = "size"
offsets = "list<f64>"
weaknesses = "list<element>"
effects = "list<effect>"
drops = "map<u32, f32>"
"#;

/// What a source means.
#[derive(Clone)]
enum Value {
    /// An integer that is the key of a record or of a map's entry.
    Key(i64),
    /// An integer or a float, in tenths.
    Tenths(i64),
    Bool(bool),
    Enum(&'static str),
    String(&'static str),
    List(Vec<Value>),
    /// A map or a struct.
    Object(Vec<(Value, Value)>),
}

fn object(members: Vec<(&'static str, Value)>) -> Value {
    let members = members
        .into_iter()
        .map(|(name, value)| (Value::String(name), value));
    Value::Object(members.collect())
}

fn integer(random: &mut Random) -> Value {
    Value::Tenths(10 * random.pick(&[0, 2, -7, 30, 100]))
}

fn float(random: &mut Random) -> Value {
    Value::Tenths(random.pick(&[0, 0, 1, 2, 7, -7, 20, 115]))
}

fn element(random: &mut Random) -> Value {
    Value::Enum(random.pick(&ELEMENTS))
}

fn effect(random: &mut Random) -> Value {
    let power = ELEMENTS.map(|name| (Value::Enum(name), float(random)));
    object(vec![
        ("active", Value::Bool(random.one_in(2))),
        ("power", Value::Object(power.to_vec())),
    ])
}

/// A list of one to three values. It is never empty, since an empty cell would be inherited.
fn list(random: &mut Random, mut item: impl FnMut(&mut Random) -> Value) -> Value {
    let count = 1 + random.below(3);
    Value::List((0..count).map(|_| item(random)).collect())
}

/// A row with all of its own values if `id` is 1, and otherwise the child of an earlier row.
fn random_row(id: i64, effects: &[Value], random: &mut Random) -> Value {
    let known_effect = |random: &mut Random| random.pick(effects);
    let size = vec![("width", integer(random)), ("height", float(random))];
    let drops = [2, 7, 10].map(|key| (Value::Key(key), float(random)));
    let mut members = vec![
        ("code", Value::String(random.pick(&["007", "2.0", "no"]))),
        ("hp", integer(random)),
        ("speed", float(random)),
        ("weight", float(random)),
        ("rare", Value::Bool(random.one_in(2))),
        ("element", element(random)),
        ("rival", Value::Key(random.pick(&[1, 2, ROWS]))),
        ("size", object(size)),
        ("offsets", list(random, float)),
        ("weaknesses", list(random, element)),
        ("effects", list(random, known_effect)),
        ("drops", Value::Object(drops.to_vec())),
    ];
    if id > 1 {
        members.retain(|_| random.one_in(3));
        let parent = 1 + random.below(id as usize - 1);
        members.push(("parent", Value::Key(parent as i64)));
        for operation in ["multiply", "add"] {
            let operands = vec![
                ("hp", integer(random)),
                ("speed", float(random)),
                ("weight", float(random)),
            ];
            if random.one_in(2) {
                members.push((operation, object(operands)));
            }
        }
        for operation in ["append", "remove"] {
            let operands = vec![
                ("offsets", list(random, float)),
                ("weaknesses", list(random, element)),
                ("effects", list(random, known_effect)),
            ];
            if random.one_in(2) {
                members.push((operation, object(operands)));
            }
        }
    }
    members.push(("id", Value::Key(id)));
    members.push(("name", Value::String("Loup")));
    object(members)
}

fn random_rows(random: &mut Random) -> Vec<Value> {
    // The rows share a few effects, so that `append` and `remove` meet equal ones.
    let effects = [effect(random), effect(random), effect(random)];
    (1..=ROWS)
        .map(|id| random_row(id, &effects, random))
        .collect()
}

/// A value whose spelling is chosen, but not yet its format.
enum Spelt {
    /// A number or a bool that every format can write without quotes.
    Literal(String),
    /// A scalar that needs quotes in JSON and TOML, but not in YAML, such as the key `007`.
    Word(String),
    String(String),
    List(Vec<Spelt>),
    Object(Vec<(String, Spelt)>),
}

/// Chooses how values are spelt.
struct Speller {
    /// Without a generator, every value has its plainest spelling and members keep their order.
    random: Option<Random>,
}

impl Speller {
    /// Takes one of the spellings, of which the first is the plainest.
    fn choose(&mut self, mut spellings: Vec<Spelt>) -> Spelt {
        match &mut self.random {
            Some(random) => spellings.swap_remove(random.below(spellings.len())),
            None => spellings.swap_remove(0),
        }
    }

    /// Zero is also spelt `-0.0` within a `remove`, where the two must compare as equal.
    fn spell(&mut self, value: &Value, is_in_remove: bool) -> Spelt {
        match value {
            Value::Key(key) => self.choose(vec![
                Spelt::Literal(key.to_string()),
                Spelt::Literal(format!("{key}.0")),
                Spelt::Literal(format!("{key}e0")),
                Spelt::Word(format!("00{key}")),
            ]),
            Value::Tenths(tenths) => {
                let number = *tenths as f64 / 10.0;
                let mut spellings = vec![
                    format!("{number}"),
                    format!("{number:.1}"),
                    format!("{number:.2}"),
                    format!("{number}e0"),
                    format!("{tenths}E-1"),
                ];
                if *tenths == 0 && is_in_remove {
                    spellings = vec!["0".to_owned(), "-0.0".to_owned()];
                }
                self.choose(spellings.into_iter().map(Spelt::Literal).collect())
            }
            Value::Bool(flag) => {
                let words = match flag {
                    true => ["TRUE", "yes", "Y", "VRAI"],
                    false => ["False", "NO", "n", "FAUX"],
                };
                let mut spellings = vec![
                    Spelt::Literal(flag.to_string()),
                    Spelt::Literal(u8::from(*flag).to_string()),
                ];
                spellings.extend(words.map(|word| Spelt::Word(word.to_owned())));
                self.choose(spellings)
            }
            Value::Enum(name) => self.choose(vec![
                Spelt::Word((*name).to_owned()),
                Spelt::Word(name.to_lowercase()),
                Spelt::Word(name.to_uppercase()),
            ]),
            Value::String(string) => self.choose(vec![
                Spelt::String((*string).to_owned()),
                Spelt::Word((*string).to_owned()),
            ]),
            Value::List(items) => {
                let items = items.iter().map(|item| self.spell(item, is_in_remove));
                Spelt::List(items.collect())
            }
            Value::Object(members) => {
                let mut spelt = Vec::new();
                for (name, member) in members {
                    let name = self.spell(name, false).cell();
                    let member = self.spell(member, is_in_remove || name == "remove");
                    spelt.push((name, member));
                }
                if let Some(random) = &mut self.random {
                    random.shuffle(&mut spelt);
                }
                Spelt::Object(spelt)
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Jsonl,
    Yaml,
    Toml,
    Ron,
    Xml,
    Csv,
}

impl Spelt {
    /// The value on one line of a document.
    fn inline(&self, format: Format) -> String {
        match self {
            _ if format == Format::Xml => self.xml(),
            Spelt::Literal(text) => text.clone(),
            Spelt::Word(text) if format == Format::Yaml => text.clone(),
            Spelt::Word(text) | Spelt::String(text) => format!("{text:?}"),
            Spelt::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.inline(format)).collect();
                format!("[{}]", items.join(", "))
            }
            Spelt::Object(members) => {
                let members: Vec<_> = members
                    .iter()
                    .map(|(name, value)| value.member(name, format))
                    .collect();
                format!("{{ {} }}", members.join(", "))
            }
        }
    }

    /// The value as the content of an XML element.
    fn xml(&self) -> String {
        let mut content = String::new();
        match self {
            Spelt::List(items) => {
                for item in items {
                    write!(content, "<li>{}</li>", item.xml()).unwrap();
                }
            }
            Spelt::Object(members) => {
                for (name, value) in members {
                    write!(content, "<{name}>{}</{name}>", value.xml()).unwrap();
                }
            }
            scalar => content = scalar.cell(),
        }
        content
    }

    /// The value with its name, as a member of an object.
    fn member(&self, name: &str, format: Format) -> String {
        let value = self.inline(format);
        match format {
            Format::Yaml => format!("{name}: {value}"),
            Format::Toml => format!("{name:?} = {value}"),
            _ => format!("{name:?}: {value}"),
        }
    }

    /// The value in a sheet: a scalar as it is, a list of scalars as `1;2`, and the rest as JSON.
    fn cell(&self) -> String {
        match self {
            Spelt::Literal(text) | Spelt::Word(text) | Spelt::String(text) => text.clone(),
            Spelt::List(items) if !matches!(items[0], Spelt::Object(_)) => {
                let pieces: Vec<_> = items.iter().map(Spelt::cell).collect();
                pieces.join(";")
            }
            _ => self.inline(Format::Json),
        }
    }

    fn members(&self) -> &[(String, Spelt)] {
        match self {
            Spelt::Object(members) => members,
            _ => unreachable!("the value is an object"),
        }
    }
}

/// The rows as CSV. `size` and the operations become dotted columns, such as `add.hp`.
fn csv(rows: &[Spelt]) -> String {
    let mut columns: Vec<String> = Vec::new();
    let mut sheet = Vec::new();
    for row in rows {
        let mut cells = BTreeMap::new();
        for (name, value) in row.members() {
            if matches!(value, Spelt::Object(_)) && name != "drops" {
                for (inner_name, inner) in value.members() {
                    cells.insert(format!("{name}.{inner_name}"), inner.cell());
                }
            } else {
                cells.insert(name.clone(), value.cell());
            }
        }
        for column in cells.keys() {
            if !columns.contains(column) {
                columns.push(column.clone());
            }
        }
        sheet.push(cells);
    }

    let mut text = columns.join(",") + "\n";
    for mut cells in sheet {
        let mut line = Vec::new();
        for column in &columns {
            let cell = cells.remove(column).unwrap_or_default();
            if cell.contains([',', '"']) {
                line.push(format!("\"{}\"", cell.replace('"', "\"\"")));
            } else {
                line.push(cell);
            }
        }
        writeln!(text, "{}", line.join(",")).unwrap();
    }
    text
}

/// The rows as YAML or TOML, where each has a line that starts it and a line for each member.
fn blocks(rows: &[Spelt], row_start: &str, format: Format) -> String {
    let mut text = String::new();
    for row in rows {
        writeln!(text, "{row_start}").unwrap();
        for (name, value) in row.members() {
            writeln!(text, "  {}", value.member(name, format)).unwrap();
        }
    }
    text
}

/// Writes the rows in a format and compiles them. Returns the source and its pack.
fn build(rows: &[Value], mut speller: Speller, format: Format, seed: u64) -> (String, PackFiles) {
    let rows: Vec<_> = rows.iter().map(|row| speller.spell(row, false)).collect();
    let lines: Vec<_> = rows.iter().map(|row| row.inline(format)).collect();
    let (file, source) = match format {
        Format::Json => ("t.json", format!("[\n{}\n]\n", lines.join(",\n"))),
        Format::Jsonl => ("t.jsonl", lines.join("\n")),
        Format::Yaml => ("t.yaml", blocks(&rows, "-", format)),
        Format::Toml => ("t.toml", blocks(&rows, "[[row]]", format)),
        Format::Ron => ("t.ron", format!("[\n{}\n]\n", lines.join(",\n"))),
        Format::Xml => (
            "t.xml",
            format!("<t><li>{}</li></t>", lines.join("</li>\n<li>")),
        ),
        Format::Csv => ("t.csv", csv(&rows)),
    };
    let setting = match format {
        Format::Toml => format!("{{ path = {file:?}, rows = \"row\" }}"),
        _ => format!("{file:?}"),
    };

    // Each record has a translation of its own, which is lost if its key is not recognised.
    let mut catalog = String::new();
    for id in 1..=ROWS {
        let entry = format!("msgid \"Loup\"\nmsgstr \"Wolf {id}\"");
        writeln!(catalog, "msgctxt \"t.name:{id}\"\n{entry}\n").unwrap();
    }

    let game = Game::new(&MANIFEST.replace("SOURCE", &setting))
        .file(file, &source)
        .file("en.po", catalog);
    match compile(&game.0) {
        Ok(compiled) => (source, compiled.pack),
        Err(failure) => panic!("{failure}\nseed {seed}:\n{source}"),
    }
}

/// Checks that the format gives the pack of plain JSON, both plainly spelt and respelt.
fn assert_same_bytes_as_plain_json(format: Format) {
    for seed in 0..SEEDS {
        let mut random = Random::with_seed(seed);
        let rows = random_rows(&mut random);
        let (plain, expected) = build(&rows, Speller { random: None }, Format::Json, seed);
        for random in [None, Some(random)] {
            let (source, found) = build(&rows, Speller { random }, format, seed);
            let case = format!("seed {seed}:\n{plain}\n{source}");
            assert!(found.data == expected.data, "the data differs, {case}");
            assert!(found == expected, "the texts differ, {case}");
        }
    }
}

#[test]
fn respelt_json_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Json);
}

#[test]
fn jsonl_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Jsonl);
}

#[test]
fn yaml_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Yaml);
}

#[test]
fn toml_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Toml);
}

#[test]
fn ron_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Ron);
}

#[test]
fn xml_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Xml);
}

#[test]
fn csv_in_any_spelling_gives_the_same_bytes_as_plain_json() {
    assert_same_bytes_as_plain_json(Format::Csv);
}
