//! The pack and the patch in `v1/` were written by the first release, and every later one must read
//! them.

use std::collections::BTreeSet;
use std::fs;

use lorepack::{Pack, Record, Scalar, Table, Value, field};
use lorepack_patch::{PackFiles, Patch};
use serde_json::{Value as Json, json};

fn game() -> Json {
    serde_json::from_slice(&fs::read("v1/game.json").unwrap()).unwrap()
}

/// A source's value with each text in one language.
fn translated(value: &Json, tag: &str) -> Json {
    match value {
        Json::Object(texts) if texts.contains_key("en") => {
            texts.get(tag).unwrap_or(&texts["en"]).clone()
        }
        Json::Object(members) => members
            .iter()
            .map(|(name, it)| (name.clone(), translated(it, tag)))
            .collect(),
        Json::Array(elements) => elements.iter().map(|it| translated(it, tag)).collect(),
        other => other.clone(),
    }
}

fn as_json(record: Record<'_>) -> Json {
    serde_json::from_str(&serde_json::to_string(&record).unwrap()).unwrap()
}

fn scalar(value: &Json) -> Option<Scalar<'_>> {
    Some(match value {
        Json::Null => Scalar::Null,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number
            .as_i128()
            .map_or_else(|| number.as_f64().into(), Scalar::Int),
        Json::String(text) => text.into(),
        _ => return None,
    })
}

fn positions(table: Table<'_>, filter: lorepack::Filter) -> Vec<u32> {
    table.filter(filter).rows().unwrap().positions().to_vec()
}

fn assert_holds(folder: &std::path::Path, game: &Json) {
    for tag in ["en", "ja"] {
        let pack = Pack::open(folder).unwrap().with_language(tag).unwrap();
        pack.verify_data()
            .and_then(|()| pack.verify_language())
            .unwrap();
        for (name, records) in translated(game, tag).as_object().unwrap() {
            let (table, records) = (pack.table(name).unwrap(), records.as_array().unwrap());
            assert_eq!(
                Vec::from_iter(table.iter().map(|it| as_json(it.unwrap()))),
                *records,
                "{name} in {tag}"
            );
            for (position, record) in (0_u32..).zip(records) {
                let part = |it: &lorepack::Field| {
                    record
                        .get(it.name())
                        .and_then(scalar)
                        .unwrap_or(position.into())
                };
                let key = Vec::from_iter(table.key_fields().iter().map(part));
                assert_eq!(
                    table.require(&key[..]).unwrap().position(),
                    position,
                    "{name} {key:?}"
                );
            }
            for record in records.iter().step_by(records.len() / 20 + 1) {
                for (path, value) in record
                    .as_object()
                    .unwrap()
                    .iter()
                    .filter(|(path, _)| !["extra", "steps"].contains(&path.as_str()))
                {
                    let equal = (0..)
                        .zip(records)
                        .filter(|(_, other)| other[path] == *value)
                        .map(|(at, _)| at);
                    let found = scalar(value).map(|value| positions(table, field(path).eq(value)));
                    assert!(
                        found.is_none_or(|found| found.into_iter().eq(equal)),
                        "{name}.{path} = {value}"
                    );
                }
            }
        }
    }
}

#[test]
fn it_holds_its_sources_records() {
    assert_holds("v1/pack".as_ref(), &game());
    let pack = Pack::open("v1/pack").unwrap();
    assert_eq!(
        (pack.name(), pack.target().unwrap().as_deref()),
        ("frozen", Some("client"))
    );
    assert_eq!(
        pack.fingerprint().unwrap(),
        "5ddcc67916e8784bf4d8349e57a406fc1352342d7fd56159098c19cc241cc06f"
            .parse()
            .unwrap()
    );
    assert_eq!(pack.table("phrase").unwrap().fingerprint().unwrap(), None);
    let japanese = pack.with_language("ja").unwrap();
    let names = japanese
        .table("thing")
        .unwrap()
        .iter()
        .map(|it| it.unwrap().get("name").unwrap());
    let fallbacks = names.map(|name| matches!(name, Value::Text(text) if text.is_fallback));
    assert_eq!(Vec::from_iter(fallbacks), [false, true, false, true, true]);
}

#[test]
fn its_search_blocks_give_what_a_scan_does() {
    for tag in ["en", "ja"] {
        let (pack, lines) = (
            Pack::open("v1/pack").unwrap().with_language(tag).unwrap(),
            translated(&game()["line"], tag),
        );
        for needle in [
            "q",
            "e",
            "ll",
            "r b",
            "qui",
            "ber",
            "lantern",
            "moss fern",
            "琥珀",
            "の川",
        ] {
            let texts = (0..)
                .zip(lines.as_array().unwrap())
                .map(|(at, line)| (at, line["text"].as_str().unwrap()));
            let expected = Vec::from_iter(
                texts
                    .filter(|(_, text)| text.contains(needle))
                    .map(|(at, _)| at),
            );
            assert_eq!(
                positions(pack.table("line").unwrap(), field("text").contains(needle)),
                expected,
                "{needle}"
            );
        }
    }
    let pack = Pack::open("v1/pack").unwrap();
    let (things, japanese) = (
        pack.table("thing").unwrap(),
        pack.with_language("ja").unwrap(),
    );
    let folded = [
        ("epee of", 0),
        ("OEUF DAM", 1),
        ("strasse", 2),
        ("елка", 3),
        ("고", 3),
        ("zebre", 2),
    ];
    for (typed, position) in folded {
        let hits = things.search(typed).exact().hits().unwrap();
        assert_eq!(
            Vec::from_iter(hits.iter().map(|hit| hit.record.position())),
            [position],
            "{typed}"
        );
    }
    assert_eq!(japanese.search("がらす").hits().unwrap()[0].text, "ｶﾞﾗｽの剣");
    assert_eq!(things.search("owner").exact().count().unwrap(), 0);
    assert_eq!(
        things.all().sort("name").rows().unwrap().positions(),
        [0, 1, 4, 2, 3]
    );
}

#[test]
fn its_patch_applies() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), game());
    PackFiles::read("v1/pack").unwrap().write(&folder).unwrap();
    assert_eq!(
        Patch::read("v1/update.lorepatch")
            .unwrap()
            .apply(&folder)
            .unwrap()
            .changed
            .len(),
        3
    );
    (game["price"][0]["coins"], game["thing"][4]["name"]["en"]) = (json!(2), json!("Simple"));
    assert_holds(folder.path(), &game);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let mut data = fs::read("v1/pack/data.lore").unwrap();
    data[8] = 2;
    let message =
        "data.lore has format version 2, and this reader knows versions up to 1: update lorepack";
    assert_eq!(Pack::from_bytes(data).unwrap_err().to_string(), message);
}

/// Notes what a file is made of, by the specification and with none of the reader's code.
struct Survey<'f> {
    head: &'f [u8],
    arrays: &'f [u8],
    found: &'f mut BTreeSet<String>,
}

fn var(bytes: &mut &[u8]) -> u64 {
    let len = 1 + bytes.iter().position(|byte| *byte < 0x80).unwrap();
    take(bytes, len as u64)
        .iter()
        .rev()
        .fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}

fn take<'b>(bytes: &mut &'b [u8], len: u64) -> &'b [u8] {
    let taken;
    (taken, *bytes) = bytes.split_at(len as usize);
    taken
}

fn sized<'b>(bytes: &mut &'b [u8]) -> &'b [u8] {
    let len = var(bytes);
    take(bytes, len)
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, byte| number << 8 | u64::from(*byte))
}

impl<'f> Survey<'f> {
    fn note(&mut self, is_so: bool, what: &str) {
        self.found.extend(is_so.then(|| what.to_owned()));
    }

    fn coding(&mut self, bytes: &mut &[u8]) -> [u64; 3] {
        let coding @ [width, _, step] = [(); 3].map(|()| var(bytes));
        self.found.insert(format!("width {width}"));
        self.note(step != 0, if width == 0 { "progression" } else { "slope" });
        coding
    }

    fn ints(&mut self) -> Vec<u64> {
        let mut head = self.head;
        let (count, [width, base, step]) = (var(&mut head), self.coding(&mut head));
        self.head = head;
        let number = |at| {
            base.wrapping_add(step.wrapping_mul(at))
                .wrapping_add(little_endian(take(&mut self.arrays, width)))
        };
        (0..count).map(number).collect()
    }

    fn blobs(&mut self) -> Vec<&'f [u8]> {
        let (len, bounds) = (var(&mut self.head), self.ints());
        let heap = take(&mut self.arrays, len);
        bounds
            .windows(2)
            .map(|it| &heap[it[0] as usize..it[1] as usize])
            .collect()
    }

    fn postings(&mut self) {
        for header in self.blobs().into_iter().map(|mut list| var(&mut list)) {
            let (is_bitmap, count) = (header % 2 == 1, header / 2);
            self.note(is_bitmap, "bitmap");
            self.note(!is_bitmap && count >= 128, "block of gaps");
            self.note(!is_bitmap && count % 128 > 32, "chunks of gaps");
        }
    }

    fn node(&mut self, mut node: &[u8]) {
        let node = &mut node;
        let (_number, _name, _type_name, kind, details) =
            (var(node), sized(node), sized(node), var(node), sized(node));
        self.found.insert(format!("kind {kind}"));
        self.note(kind == 16 && details.len() > 1, "backref");
        let (_optional, _offset, _coding) = (var(node), var(node), self.coding(node));
        let null = (var(node) != 0).then(|| var(node));
        self.note(null.is_some(), "null");
        (0..var(node)).for_each(|_| self.node(sized(node)));
    }

    fn block(&mut self, tag: &str) {
        self.found.insert(tag.to_owned());
        match tag {
            "DEFN" => {
                let head = &mut self.head;
                let _ = (
                    sized(head),
                    sized(head),
                    var(head),
                    sized(head),
                    self.blobs(),
                );
                for mut table in self.blobs() {
                    let key_len = (0..var(&mut table))
                        .map(|_| var(&mut table))
                        .collect::<Vec<_>>()
                        .len();
                    self.found.insert(format!("key of {key_len}"));
                    (0..var(&mut table)).for_each(|_| _ = sized(&mut table));
                    self.node(sized(&mut table));
                }
            }
            "TEXT" => self
                .ints()
                .into_iter()
                .for_each(|state| self.note(true, &format!("state {state}"))),
            "VALS" => {
                let (ordinals, groups) = (self.ints(), self.ints());
                self.note(
                    groups[..=ordinals.len()]
                        .windows(2)
                        .any(|it| it[0] == it[1]),
                    "empty group",
                );
            }
            "GRAM" => {
                let grams = self.ints();
                self.note(
                    grams.iter().any(|gram| gram >> 21 & 0x1f_ffff == 32),
                    "pair across a space",
                );
                self.note(
                    grams
                        .iter()
                        .any(|gram| gram >> 42 > 0 && gram >> 21 & 0x1f_ffff != 32),
                    "run of three",
                );
                self.postings();
            }
            _ => {}
        }
    }
}

#[test]
fn it_has_every_kind_block_and_encoding() {
    let mut found = BTreeSet::new();
    for (_, file) in PackFiles::read("v1/pack").unwrap().iter() {
        let word = |at: usize| little_endian(&file[at..at + 4]) as usize;
        assert!(file.len() > 2 * 4096 && file[8..10] == [1, 0]);
        for entry in (24..).step_by(16).take(word(20)) {
            let (start, len) = (word(entry + 8), word(entry + 12));
            let (head, arrays) = file[start + 4..start + len].split_at(word(start));
            Survey {
                head,
                arrays,
                found: &mut found,
            }
            .block(std::str::from_utf8(&file[entry..entry + 4]).unwrap());
        }
    }
    let named = "DEFN, FING, TARG, ROWS, LIST, STRS, KEYS, HASH, VALS, FOLD, GRAM, WORD, LANG, TEXT, progression, slope, \
                 null, backref, bitmap, block of gaps, chunks of gaps, empty group, pair across a space, run of three";
    let numbered = [("kind", 19), ("width", 8), ("state", 2), ("key of", 2)];
    let numbered = numbered
        .into_iter()
        .flat_map(|(what, last)| (0..=last).map(move |it| format!("{what} {it}")));
    assert_eq!(
        found,
        named
            .split(", ")
            .map(String::from)
            .chain(numbered)
            .collect()
    );
}
