//! Fields that hold the aliases and the readings of a text.

mod common;

use common::{fields, insert, open, positions, problems, verify};
use lorepack::Pack;
use lorepack_format::blocks::{SharedOrder, Texts};
use lorepack_format::{File, FileKind};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};

fn field(name: &str, ty: &str) -> Field {
    Field::new(name, ty.parse().unwrap())
}

fn alias(name: &str, text: &str) -> Field {
    field(name, "text?").alias_of(text)
}

fn reading(name: &str, text: &str) -> Field {
    field(name, "text?").reading_of(text)
}

fn text(translations: &[(&str, &str)]) -> Value {
    Value::text(translations.iter().copied())
}

fn languages() -> Schema {
    Schema::new("aliases", "en")
        .language("fr")
        .language_with_fallback("fr-CA", "fr")
        .language("ja")
}

/// A pack with one table, `t`, whose records each give `name` and then `other`.
fn pack_of(other: Field, records: Vec<[Value; 2]>) -> PackFiles {
    let table = Table::new("t", [], [field("name", "text?"), other]);
    let mut builder = Builder::new(languages().table(table)).unwrap();
    for record in records {
        insert(&mut builder, "t", record);
    }
    builder.finish().unwrap()
}

fn open_in(files: &PackFiles, language: &str) -> Pack {
    let pack = open(&files.data, files.language(language).unwrap()).unwrap();
    verify(&pack).unwrap();
    pack
}

fn language_file(files: &PackFiles, language: &str) -> File {
    let bytes = files.language(language).unwrap().to_vec();
    File::open(language.to_owned(), bytes, FileKind::Language).unwrap()
}

/// The field `other` of each record of `t`, with `-` for null.
fn stored(files: &PackFiles, language: &str) -> Vec<String> {
    let pack = open_in(files, language);
    let mut values = Vec::new();
    for record in pack.table("t").unwrap().iter() {
        let value: Option<&str> = record.unwrap().get("other").unwrap();
        values.push(value.unwrap_or("-").to_owned());
    }
    values
}

fn sorted_by(files: &PackFiles, language: &str, path: &str) -> Vec<u32> {
    let pack = open_in(files, language);
    positions(&pack.table("t").unwrap().all().sort(path))
}

#[test]
fn entries_are_trimmed_and_joined_without_repeats() {
    let values = [
        " Rat ;; Big Rat；Rat\r\nrat, old\n".into(),
        text(&[("en", "a"), ("fr", "x"), ("en", "b; a")]),
        Value::List(vec!["b".into(), Value::Null, text(&[("en", "a")])]),
        " ; ".into(),
        Value::List(Vec::new()),
        Value::Null,
    ];
    let records = values.map(|value| ["Name".into(), value]);
    let files = pack_of(alias("other", "name"), records.into());
    let expected = ["Rat;Big Rat;rat, old", "a;b", "b;a", "-", "-", "-"];
    assert_eq!(stored(&files, "en"), expected);
}

#[test]
fn a_value_that_is_no_text_is_refused() {
    let table = Table::new("t", [], [field("name", "text"), alias("other", "name")]);
    let mut builder = Builder::new(languages().table(table)).unwrap();
    let mut error_for = |value: Value| {
        let record = Value::List(vec!["Rat".into(), value]);
        builder.insert("t", record).unwrap_err().to_string()
    };
    assert_eq!(
        error_for(vec![7].into()),
        "t.other: found 7, expected a text, or a list of texts"
    );
    common::assert_contains(
        &error_for(text(&[("de", "Ratte")])),
        "t.other: found `de`, expected one of the pack's languages",
    );
}

#[test]
fn aliases_fall_back_only_as_far_as_their_text() {
    let english = || text(&[("en", "E")]);
    let both = || text(&[("en", "E"), ("fr", "F")]);
    let records = vec![
        [both(), english()],
        [english(), english()],
        [both(), both()],
        [english(), both()],
        [text(&[("en", "E"), ("fr-CA", "C")]), both()],
        [Value::Null, both()],
    ];
    let files = pack_of(alias("other", "name"), records);
    assert_eq!(stored(&files, "en"), ["E"; 6]);
    assert_eq!(stored(&files, "fr"), ["-", "E", "F", "F", "F", "F"]);
    assert_eq!(stored(&files, "fr-CA"), ["-", "E", "F", "F", "-", "-"]);
}

/// Names with their readings. The first has two readings, and the third needs none.
fn japanese_names() -> Vec<[Value; 2]> {
    let record = |english, japanese, kana| {
        let name = text(&[("en", english), ("ja", japanese)]);
        [name, text(&[("ja", kana)])]
    };
    vec![
        record("A", "剣", "つるぎ;けん"),
        record("B", "鎧", "よろい"),
        record("C", "ポーション", ""),
        record("D", "斧", "おの"),
        record("E", "剣", "けん"),
        record("F", "盾", "タテ"),
    ]
}

#[test]
fn a_text_sorts_by_its_first_reading() {
    let files = pack_of(reading("other", "name"), japanese_names());
    assert_eq!(sorted_by(&files, "ja", "name"), [3, 4, 5, 0, 2, 1]);
    assert_eq!(sorted_by(&files, "en", "name"), [0, 1, 2, 3, 4, 5]);

    // The same text now has two ranks, and a filter must still find both.
    let pack = open_in(&files, "ja");
    let swords = pack.table("t").unwrap().filter("name = \"剣\"");
    assert_eq!(positions(&swords), [0, 4]);
}

#[test]
fn an_alias_does_not_change_the_order() {
    let with_aliases = pack_of(alias("other", "name"), japanese_names());
    let with_plain_text = pack_of(field("other", "text?"), japanese_names());
    let order = sorted_by(&with_aliases, "ja", "name");
    assert_eq!(order, sorted_by(&with_plain_text, "ja", "name"));
    assert_eq!(order[0], 2, "kana come before kanji");
}

#[test]
fn a_name_that_falls_back_keeps_its_reading() {
    let records = vec![
        ["The Axe".into(), "Axe, The".into()],
        ["Bow".into(), Value::Null],
        [text(&[("en", "A Cap"), ("fr", "Toque")]), "Aa".into()],
    ];
    let files = pack_of(reading("other", "name"), records);
    assert_eq!(sorted_by(&files, "en", "name"), [2, 0, 1]);
    assert_eq!(sorted_by(&files, "fr", "name"), [0, 1, 2]);
}

#[test]
fn readings_order_the_labels_of_several_tables() {
    let table = |name| Table::new(name, [], [reading("kana", "name"), field("name", "text")]);
    let schema = Schema::new("aliases", "ja")
        .table(table("a"))
        .table(table("b"));
    let mut builder = Builder::new(schema).unwrap();
    insert(&mut builder, "a", ["よろい".into(), "鎧".into()]);
    insert(&mut builder, "a", ["おの".into(), "斧".into()]);
    insert(&mut builder, "b", ["たて".into(), "盾".into()]);
    let file = language_file(&builder.finish().unwrap(), "ja");

    let shared_rank = |column, row_count, row| {
        let texts: Texts = file.required(column, row_count).unwrap();
        let order: SharedOrder = file.required(column, row_count).unwrap();
        order.get(texts.rank(row).unwrap().unwrap()).unwrap()
    };
    let ranks = [
        shared_rank(1, 2, 0),
        shared_rank(1, 2, 1),
        shared_rank(3, 1, 0),
    ];
    assert_eq!(ranks, [2, 0, 1]);
}

#[test]
fn the_variants_of_a_union_each_pair_their_own_fields() {
    let named = || [field("name", "text"), reading("kana", "name")];
    let schema = Schema::new("aliases", "ja")
        .structure("ghost", [alias("nick", "name"), field("name", "text?")])
        .structure("beast", named())
        .structure("plant", named())
        .union(
            "kind",
            "tag",
            [("g", "ghost"), ("b", "beast"), ("p", "plant")],
        )
        .table(Table::new("t", [], fields(&[("kind", "kind")])));
    let files = Builder::new(schema).unwrap().finish().unwrap();

    let pack = open_in(&files, "ja");
    let table = pack.table("t").unwrap();
    let mut pairs = Vec::new();
    for field in table.fields()[0].fields() {
        if let Some(text) = table.text_of_alias(field) {
            pairs.push(format!("{} of {}", field.name(), text.type_name()));
        }
    }
    assert_eq!(pairs, ["nick of text?", "kana of text"]);
}

#[test]
fn an_alias_field_is_neither_a_default_search_path_nor_a_label() {
    let table = Table::new("t", [], [alias("other", "name"), field("name", "text")]);
    let files = Builder::new(languages().table(table))
        .unwrap()
        .finish()
        .unwrap();
    let pack = open_in(&files, "en");
    let table = pack.table("t").unwrap();
    assert_eq!(table.search_paths(), ["name"]);
    assert_eq!(table.label().unwrap().field().name(), "name");
}

#[test]
fn an_alias_field_is_indexed_for_search_when_its_text_is() {
    let english_file = |other: Field, search: &[&str]| {
        let own_fields = [field("title", "text"), field("name", "text"), other];
        let table = Table::new("t", [], own_fields).search(search.iter().copied());
        let mut builder = Builder::new(languages().table(table)).unwrap();
        insert(&mut builder, "t", ["Sir", "Rat", "Ratty"].map(Value::from));
        builder.finish().unwrap().language("en").unwrap().to_vec()
    };
    let plain = || field("other", "text?");
    let searched = english_file(plain(), &["name", "other"]);
    assert!(searched != english_file(plain(), &["name"]));
    assert!(english_file(alias("other", "name"), &["name"]) == searched);
    assert!(english_file(alias("other", "name"), &["title"]) == english_file(plain(), &["title"]));
}

#[test]
fn an_alias_field_needs_a_text_beside_it() {
    let own_fields = [
        field("name", "text"),
        field("slug", "string"),
        field("lines", "list<text>"),
        field("a", "text").alias_of("name"),
        alias("b", "nmae"),
        alias("c", "slug"),
        alias("d", "lines"),
        alias("e", "e"),
        reading("f", "name"),
        reading("g", "name"),
    ];
    let schema = languages()
        .structure("s", [alias("h", "name"), field("named", "text")])
        .table(Table::new("t", [], own_fields).search(["name", "f"]));
    let expected = [
        "search of t: `f` holds the aliases or readings of `name`; searching that text already covers them",
        "s.h: `s` has no field `name`; did you mean `named`?",
        "t.a: found the type text, expected text?, which holds any number of aliases or readings",
        "t.b: `t` has no field `nmae`; did you mean `name`?",
        "t.c: `slug` has type string, expected text or text?",
        "t.d: `lines` has type list<text>, expected text or text?",
        "t.e: `e` holds aliases itself, expected the text that they stand for",
        "t.g: `name` already sorts by the reading `f`; use `alias_of` for this field",
    ];
    assert_eq!(problems(&schema), expected);
}

#[test]
fn variants_must_agree_about_the_fields_that_they_share() {
    let problems_with = |other_variant: [Field; 2]| {
        let schema = languages()
            .structure("a", [field("name", "text"), reading("kana", "name")])
            .structure("b", other_variant)
            .union("u", "tag", [("a", "a"), ("b", "b")]);
        problems(&schema)
    };
    let name = || field("name", "text");
    let disagreement = [
        "u: `a` and `b` both have `kana`, so it needs the same `alias_of` or `reading_of` in both, \
         and `name` needs the same type",
    ];
    assert_eq!(
        problems_with([name(), field("kana", "text?")]),
        disagreement
    );
    assert_eq!(problems_with([name(), alias("kana", "name")]), disagreement);
    assert_eq!(
        problems_with([field("name", "text?"), reading("kana", "name")]),
        disagreement
    );
    assert_eq!(
        problems_with([name(), reading("yomi", "name")]),
        [
            "u: `a` and `b` share `name`, but call its reading `kana` and `yomi`; give the two one name"
        ]
    );
}

#[test]
fn a_target_that_gets_an_alias_field_needs_its_text() {
    let secret_name = || {
        [
            field("name", "text").only(["server"]),
            alias("other", "name"),
        ]
    };
    let schema = languages()
        .target("client")
        .target("server")
        .structure("shared", secret_name())
        .structure("hidden", secret_name())
        .table(Table::new("t", [], secret_name()))
        .table(Table::new("u", [], fields(&[("s", "list<shared>")])))
        .table(Table::new("v", [], fields(&[("s", "hidden")])).only(["server"]));
    let expected = ["t.other", "shared.other"].map(|subject| {
        format!(
            "{subject}: `client` gets this field, but not its text `name`; give the field an `only` too"
        )
    });
    assert_eq!(problems(&schema), expected);
}

#[test]
fn a_reading_that_a_target_lacks_leaves_no_trace_in_its_pack() {
    let client_pack = |has_reading: bool| {
        let mut own_fields = vec![field("name", "text")];
        if has_reading {
            own_fields.push(reading("other", "name").only(["server"]));
        }
        let field_count = own_fields.len();
        let schema = languages().target("client").target("server");
        let schema = schema.table(Table::new("t", [], own_fields));
        let mut builder = Builder::for_target(schema, "client").unwrap();
        for record in japanese_names() {
            let values = record[..field_count].to_vec();
            builder.insert("t", Value::List(values)).unwrap();
        }
        builder.finish().unwrap().into_parts()
    };
    assert!(client_pack(true) == client_pack(false));
}
