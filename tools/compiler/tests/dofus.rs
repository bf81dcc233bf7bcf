//! `.d2o` and `.d2i` files, and drafts for them.

mod common;

use std::fs;

use common::{Game, assert_contains, open};
use lorepack_compiler::{Draft, Position, compile, draft};
use lorepack_testdata::dofus::Value::{Bool, Int, Null, Number, Object, Vector};
use lorepack_testdata::dofus::{Class, Layout, Type, Value, d2i, d2o, french, items, signed};
use serde_json::json;

/// A game with these files and their draft.
fn drafted(files: &[(&str, Vec<u8>)]) -> (Game, Draft) {
    let game = Game::new("").with_files(files);
    fs::remove_file(game.0.path().join("lorepack.toml")).unwrap();
    let draft = draft(&game.0).unwrap();
    (game.file("lorepack.toml", &draft.manifest), draft)
}

#[test]
fn a_file_written_by_hand_is_read_with_its_keys_and_classes() {
    let file = [
        &b"D2O\0\0\0\x1a"[..],
        b"\0\0\0\x01\x3f\xf8\0\0\0\0\0\0\0\0\0\x01\0\x01x", // at 7, a Cap: 1.5 and ["x"]
        b"\0\0\0\x08\0\0\0\x2a\0\0\0\x07",                  // the index: key 42
        b"\0\0\0\x01\0\0\0\x01\0\x03Cap\0\0\0\0\0\x02",     // one class, with two fields
        b"\0\x01w\xff\xff\xff\xfc",
        b"\0\x01s\xff\xff\xff\x9d\0\x01V\xff\xff\xff\xfd",
    ]
    .concat();
    let with_search_table = [&file[..], b"\0\0\0\x01?\0\0\0\x02??"].concat();
    for (name, bytes) in [
        ("t.d2o", file.clone()),
        ("t.D2O", with_search_table),
        ("t.d2os", signed(&file)),
    ] {
        let fields =
            "class = { type = \"string\", from = \"$type\" }\nw = \"f32\"\ns = \"list<string>\"";
        let game = Game::table(&format!("\"{name}\""), fields)
            .edited("\"u32\"", "{ type = \"u8\", from = \"$key\" }");
        let expected = json!([{ "id": 42, "class": "Cap", "w": 1.5, "s": ["x"] }]);
        assert_eq!(game.file(name, bytes).records_in("t", "fr"), expected);
    }
}

#[test]
fn a_value_that_does_not_fit_is_reported_at_its_byte() {
    Game::table("\"t.d2o\"", "")
        .file("t.d2o", items())
        .assert_problems(&["t.d2o:byte 96: error: t.id: found -3, expected an integer from 0 to"]);
}

#[test]
fn catalogs_written_by_hand_are_read_in_both_layouts() {
    // "Été" is at 4, "ete" at 11 and "Non" at 16. Id 1 comes twice, id 2 has no text, and `ui.no`
    // is a name.
    let pool = b"\0\0\0\x15\0\x05\xc3\x89t\xc3\xa9\0\x03ete\0\x03Non";
    let named_entry: &[u8] = b"\0\x05ui.no\0\0\0\x10";
    // An index starts with its length. An older entry is an id and an offset. A newer entry also
    // has a flag, which says whether the offset of a copy without accents follows.
    let older_index = b"\0\0\0\x18\0\0\0\x01\0\0\0\x10\0\0\0\x01\0\0\0\x04\0\0\0\x02\0\0\0\0";
    let newer_index =
        b"\0\0\0\x1f\0\0\0\x01\0\0\0\0\x10\0\0\0\x01\x01\0\0\0\x04\0\0\0\x0b\0\0\0\x02\0\0\0\0\0";
    let named_index_len = b"\0\0\0\x0b";
    let sort_order = b"\0\0\0\x04\0\0\0\x01";

    let older = [&pool[..], older_index, named_entry].concat();
    let unsorted = [&pool[..], newer_index, named_index_len, named_entry].concat();
    let sorted = [&unsorted[..], sort_order].concat();
    for file in [older, sorted, unsorted] {
        let field = r#"text = { type = "text?", catalog = "c", id = "{at}" }
[catalogs]
c = "i18n_{lang}.d2i""#;
        let game = Game::table("\"t.csv\"", field)
            .file("t.csv", "id,at\n1,1\n2,2\n3,ui.no\n")
            .file("i18n_fr.d2i", file);
        game.assert_problems(&[]);
        assert_eq!(game.column("text"), json!(["Été", null, "Non"]));
    }
}

#[test]
fn a_draft_drops_nothing() {
    let (game, draft) = drafted(&[("Items.d2o", items())]);
    game.assert_problems(&[]);
    let effects = json!([
        null,
        { "class": "Effect", "power": 4_294_967_295_u32 },
        { "class": "Curse", "lasts": true, "power": 2, "cryId": 12 },
    ]);
    let expected = json!([
        {
            "id": -3, "nameId": 11, "rule": "", "effects": [],
            "subclass": { "class": "Blade", "reach": null, "tipIds": [12, 0] },
        },
        {
            "id": 7, "nameId": 10, "rule": null, "effects": [effects, []],
            "subclass": { "class": "Item" },
        },
    ]);
    assert_eq!(game.records_in("Items", "en"), expected);
    assert!(draft.omissions.is_empty(), "{draft:?}");
}

#[test]
fn with_a_d2i_text_ids_get_texts_and_no_text_is_lost() {
    for (layout, name) in [
        (Layout::Older, "i18n/i18n_fr.d2i"),
        (Layout::Newer, "i18n.d2i"),
    ] {
        let (game, _) = drafted(&[("common/Items.d2o", items()), (name, french(layout))]);
        game.assert_problems(&[]);
        let blade = &game.records_in("Items", "fr")[0];
        assert_eq!(blade["nameId"], 11);
        assert_eq!(blade["name"], "Lame ébréchée");
        assert_eq!(blade["subclass"]["tips"], json!(["Aïe", null]));
        assert_eq!(
            game.records_in("i18n_named", "fr"),
            json!([{ "id": "ui.quit", "text": "Quitter" }])
        );
        assert_eq!(
            game.records_in("i18n_numbered", "fr")[3],
            json!({ "id": 99, "text": "Bonjour" })
        );

        let pack = open(game.files());
        let paths = |query| -> Vec<String> {
            let hits = pack.search(query).hits().unwrap();
            hits.iter().map(|hit| hit.path.to_owned()).collect()
        };
        assert_eq!(paths("EBRECH"), ["name"]);
        assert_eq!(paths("quitter"), ["text"]);
        assert_eq!(paths("aie"), ["effects.cry", "subclass.tips"]);
    }
}

#[test]
fn each_version_in_a_folder_takes_its_own_texts_and_each_language_its_own_file() {
    let named = |name| d2i(Layout::Newer, &[(10, name)], &[]);
    let (game, _) = drafted(&[
        ("a/Items.d2o", items()),
        ("a/i18n_en.d2i", named("Acorn")),
        ("a/i18n_fr.d2i", named("Gland")),
        ("b/Items.d2o", items()),
        ("a/i18n_fr - Copie.d2i", named("Vieux")),
        (
            "b/names-en.jsonl",
            br#"{ "id": 10, "text": "Oak nut" }"#.into(),
        ),
    ]);
    let name = |table, language| game.records_in(table, language)[1]["name"].clone();
    assert_eq!(name("a_Items", "en"), "Acorn");
    assert_eq!(name("a_Items", "fr"), "Gland");
    assert_eq!(name("b_Items", "en"), "Oak nut");
}

#[test]
fn refs_stay_within_their_version() {
    let drops = d2o(
        &[Class::new("Drop", &[("itemId", Type::Int)])],
        &[(1, Object(1, vec![Int(7)]))],
    );
    let (_, draft) = drafted(&[
        ("a/Items.d2o", items()),
        ("b/Items.d2o", items()),
        ("b/Drops.d2o", drops),
    ]);
    assert_contains(&draft.manifest, "itemId = \"ref<b_Items>\"");
    assert_contains(&draft.notes[0], ".d2i");
}

#[test]
fn french_is_the_default_and_texts_that_one_language_has_are_kept() {
    let english = d2i(
        Layout::Newer,
        &[(1, "One"), (2, "Two")],
        &[("", "Nameless")],
    );
    let french = d2i(Layout::Newer, &[(3, "Trois")], &[]);
    let (game, _) = drafted(&[
        ("i18n_en.d2i", english.clone()),
        ("i18n_fr.d2i", french.clone()),
    ]);
    let records = game.records_in("i18n_numbered", "en");
    assert_eq!(records[0]["text"], "One");
    assert_eq!(records[1]["text"], "Two");
    assert_eq!(records[2]["text"], "Trois");

    let (game, _) = drafted(&[("i18n_en.d2i", english), ("texts.d2i", french)]);
    assert_eq!(game.records_in("texts_numbered", "fr")[0]["text"], "Trois");
}

#[test]
fn the_word_null_after_a_space_stays_a_string() {
    let classes = [Class::new("A", &[("word", Type::String)])];
    let record = |word: &str| Object(1, vec![Value::String(word.into())]);
    let records = [(1, record("null")), (2, record(" null"))];
    let (game, _) = drafted(&[("A.d2o", d2o(&classes, &records))]);
    assert_eq!(game.records_in("A", "en")[1]["word"], " null");
}

#[test]
fn a_d2i_alone_can_be_searched() {
    let (game, _) = drafted(&[("i18n_fr.d2i", french(Layout::Newer))]);
    let pack = open(game.files());
    assert_eq!(pack.search("bonjour").count().unwrap(), 1);
}

#[test]
fn the_index_gives_the_key_whatever_the_records_call_their_id() {
    let one = |ty, id| {
        d2o(
            &[Class::new("A", &[("id", ty), ("key", Type::Bool)])],
            &[(5, Object(1, vec![id, Bool(true)]))],
        )
    };
    let (game, _) = drafted(&[
        ("Other.d2o", one(Type::Int, Int(6))),
        ("Float.d2o", one(Type::Number, Number(5.0))),
    ]);
    assert_eq!(
        game.records_in("Other", "en"),
        json!([{ "key_2": 5, "id": 6, "key": true }])
    );
    assert_eq!(
        game.records_in("Float", "en"),
        json!([{ "key_2": 5, "id": 5.0, "key": true }])
    );
}

#[test]
fn odd_classes_are_drafted_too() {
    let tree = [Class::new(
        "Tree",
        &[
            ("twigs", Type::Object(1).vector()),
            ("size", Type::Number),
            ("class", Type::Object(9)),
        ],
    )];
    let grown = |depth: usize, size: f64| {
        let mut node = Object(1, vec![Vector(Vec::new()), Number(size), Null]);
        for _ in 0..depth {
            node = Object(1, vec![Vector(vec![node]), Number(size), Null]);
        }
        node
    };
    let unused_classes = [
        Class::new("Inner", &[]),
        Class::new("Outer", &[("inner", Type::Object(1))]),
    ];
    let (game, draft) = drafted(&[
        ("Low.d2o", d2o(&tree, &[(1, grown(1, f64::INFINITY))])),
        ("High.d2o", d2o(&tree, &[(1, grown(20, 0.5))])),
        ("Empty.d2o", d2o(&unused_classes, &[])),
    ]);
    assert_eq!(draft.tables, 3);
    assert!(draft.omissions.is_empty(), "{draft:?}");
    let twig = json!({ "twigs": [], "size": "inf", "class": null });
    assert_eq!(
        game.records_in("Low", "en"),
        json!([{ "key": 1, "twigs": [twig], "size": "inf", "class": null }])
    );
    let high = game.records_in("High", "en").to_string();
    assert_eq!(high.matches("0.5").count(), 21);
    assert!(draft.manifest.contains("inner = "));
}

#[test]
fn a_damaged_file_is_left_out_of_a_draft_with_its_place() {
    let cut = |bytes: Vec<u8>| bytes[..40].to_vec();
    let (_, draft) = drafted(&[
        ("A.d2o", items()),
        ("B.d2o", cut(items())),
        ("i18n_fr.d2i", cut(french(Layout::Newer))),
    ]);
    assert_eq!(draft.tables, 1);
    assert_eq!(draft.omissions.len(), 2);
    for omission in &draft.omissions {
        assert_contains(omission, ":byte ");
        assert_contains(omission, "cut short");
    }
}

/// The messages about a file that is the source of a table, each of which must be at one of its
/// bytes.
fn problems(name: &str, bytes: &[u8]) -> Vec<String> {
    let game = Game::new(&format!(
        "[tables.t]\nsource = \"{name}\"\nkey = \"$row\"\nfields.id = \"string?\""
    ))
    .file(name, bytes);
    let Err(failure) = compile(&game.0) else {
        return Vec::new();
    };
    let mut messages = Vec::new();
    for problem in failure.diagnostics {
        let Position::Byte(offset) = problem.location.as_ref().unwrap().position else {
            panic!("this has no byte offset: {problem}");
        };
        assert!(offset <= bytes.len() as u64, "{problem}");
        messages.push(problem.message);
    }
    messages
}

#[test]
fn a_file_that_is_cut_or_altered_anywhere_gives_no_panic_and_each_error_has_an_offset() {
    // A d2i can end before its sort order, and in the older layout before any named text. The
    // number is the length of that optional part.
    let files = [
        ("t.d2o", signed(&items()), None),
        ("t.d2i", french(Layout::Newer), Some(20)),
        ("t.d2i", french(Layout::Older), Some(13)),
    ];
    for (name, bytes, optional_len) in files {
        for offset in 0..bytes.len() {
            let is_accepted = problems(name, &bytes[..offset]).is_empty();
            let is_complete = optional_len == Some(bytes.len() - offset);
            assert_eq!(is_accepted, is_complete, "{name} cut at {offset}");

            // An altered file can still be valid, so only the offsets of its errors are checked.
            let mut altered = bytes.clone();
            altered[offset] ^= 0x7f;
            problems(name, &altered);
        }
        let mut extended = bytes;
        extended.push(b'\n');
        assert!(!problems(name, &extended).is_empty());
    }
}

/// Checks that the file has one problem, whose message contains `expected`.
#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], expected: &str) {
    let found = problems(name, bytes);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_contains(&found[0], expected);
}

#[test]
fn a_wrong_length_key_or_offset_is_refused() {
    const FIRST_VECTOR_LEN: usize = 11;
    const SECOND_KEY: usize = 35;
    const SECOND_OFFSET: usize = 39;

    let classes = [Class::new("A", &[("all", Type::Bool.vector())])];
    let records = [1, 2].map(|key| (key, Object(1, vec![Vector(Vec::new())])));
    for (offset, number, expected) in [
        (
            FIRST_VECTOR_LEN,
            i32::MAX,
            "found 2147483647 for the length of a vector",
        ),
        (FIRST_VECTOR_LEN, -1, "found -1 for the length of a vector"),
        (SECOND_KEY, 1, "found the key 1 again"),
        (
            SECOND_OFFSET,
            7,
            "found the offset 7 for the key 2, but the record before it ends at 15",
        ),
    ] {
        let mut bytes = d2o(&classes, &records);
        bytes[offset..offset + 4].copy_from_slice(&number.to_be_bytes());
        assert_refused("t.d2o", &bytes, expected);
    }
}

#[test]
fn a_reserved_or_overlong_name_is_refused() {
    let reserved = [Class::new("A", &[("$key", Type::Int)])];
    assert_refused("t.d2o", &d2o(&reserved, &[]), "starts with `$`");
    let overlong = [Class::new(&"A".repeat(201), &[])];
    assert_refused(
        "t.d2o",
        &d2o(&overlong, &[]),
        "limit of 200 bytes in a name",
    );
}

#[test]
fn objects_or_types_that_are_nested_too_deeply_are_refused() {
    let mut chain = Null;
    let mut nested_type = Type::Int;
    for _ in 0..200 {
        chain = Object(1, vec![chain]);
        nested_type = nested_type.vector();
    }
    let linked = [Class::new("A", &[("next", Type::Object(1))])];
    assert_refused(
        "t.d2o",
        &d2o(&linked, &[(1, chain)]),
        "limit of 64 levels of nesting",
    );
    let nested = [Class::new("A", &[("all", nested_type)])];
    assert_refused("t.d2o", &d2o(&nested, &[]), "limit of 64 levels of nesting");
}

#[test]
fn a_d2i_that_gives_one_long_text_to_many_ids_is_refused() {
    const TEXT_OFFSET: i32 = 4;
    const INDEX_OFFSET: usize = 60_006;
    const IDS: i32 = 1000;

    // Replace the index with one whose entries all point at the only text.
    let mut bytes = d2i(Layout::Older, &[(0, &"x".repeat(60_000))], &[]);
    bytes.truncate(INDEX_OFFSET);
    let index_len = 8 * IDS;
    bytes.extend(index_len.to_be_bytes());
    for id in 0..IDS {
        bytes.extend(id.to_be_bytes());
        bytes.extend(TEXT_OFFSET.to_be_bytes());
    }
    assert_refused("t.d2i", &bytes, "bytes of text, repeats included");
}

/// Why a draft of these files fails, or leaves some of them out.
fn draft_refusal(files: &[(&str, Vec<u8>)]) -> String {
    let game = Game::new("").with_files(files);
    match draft(&game.0) {
        Ok(draft) => draft.omissions.concat(),
        Err(failure) => failure.to_string(),
    }
}

#[test]
fn a_draft_refuses_too_many_classes_or_too_unlike_ones() {
    let mut classes = Vec::new();
    for number in 0..1001 {
        let field = format!("f{number}");
        classes.push(Class::new(&format!("C{number}"), &[(&field, Type::Bool)]));
    }
    let refusal = draft_refusal(&[("A.d2o", d2o(&classes, &[]))]);
    assert_contains(&refusal, "limit of 2000 classes and fields");

    let mut records = Vec::new();
    for key in 0..3000 {
        let class = 1 + key % 1000;
        records.push((key, Object(class, vec![Bool(true)])));
    }
    let refusal = draft_refusal(&[("A.d2o", d2o(&classes[..1000], &records))]);
    assert_contains(&refusal, "so little in common");
}

#[test]
fn a_draft_refuses_too_many_uses_of_one_long_text() {
    let classes = [Class::new("A", &[("tipIds", Type::Text.vector())])];
    let record = Object(1, vec![Vector(vec![Int(1); 60_000])]);
    let uses = d2o(&classes, &[(1, record)]);
    let long_text = d2i(Layout::Newer, &[(1, &"x".repeat(60_000))], &[]);
    let refusal = draft_refusal(&[("A.d2o", uses), ("i18n_fr.d2i", long_text)]);
    assert_contains(&refusal, "counting each use of a text");
}
