//! `.d2o` and `.d2i` files, and drafts for them.

mod common;

use std::fs;

use common::Game;
use lorepack::Pack;
use lorepack_compiler::{Draft, Position, compile, draft};
use lorepack_testdata::dofus::Value::{Bool, Int, Null, Number, Object, Vector};
use lorepack_testdata::dofus::{Class, Layout, Type, Value, d2i, d2o, french, items, signed};
use serde_json::json;

fn drafted(files: &[(&str, Vec<u8>)]) -> (Game, Draft) {
    let game = files
        .iter()
        .fold(Game::new(""), |game, (name, bytes)| game.file(name, bytes));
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
    let name = b"\0\x05ui.no\0\0\0\x10";
    let older = [
        &pool[..],
        b"\0\0\0\x18\0\0\0\x01\0\0\0\x10\0\0\0\x01\0\0\0\x04\0\0\0\x02\0\0\0\0",
        name,
    ]
    .concat();
    let index =
        b"\0\0\0\x1f\0\0\0\x01\0\0\0\0\x10\0\0\0\x01\x01\0\0\0\x04\0\0\0\x0b\0\0\0\x02\0\0\0\0\0";
    let unsorted = [&pool[..], index, b"\0\0\0\x0b", name].concat();
    for file in [
        older,
        [&unsorted[..], b"\0\0\0\x04\0\0\0\x01"].concat(),
        unsorted,
    ] {
        let field = "text = { type = \"text?\", catalog = \"c\", id = \"{at}\" }\n[catalogs]\nc = \"i18n_{lang}.d2i\"";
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
        { "id": -3, "nameId": 11, "rule": "", "effects": [], "subclass": { "class": "Blade", "reach": null, "tipIds": [12, 0] } },
        { "id": 7, "nameId": 10, "rule": null, "effects": [effects, []], "subclass": { "class": "Item" } },
    ]);
    assert_eq!(
        (game.records_in("Items", "en"), draft.omissions.len()),
        (expected, 0)
    );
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
        assert_eq!(
            [&blade["nameId"], &blade["name"], &blade["subclass"]["tips"]],
            [&json!(11), &json!("Lame ébréchée"), &json!(["Aïe", null])]
        );
        assert_eq!(
            game.records_in("i18n_named", "fr"),
            json!([{ "id": "ui.quit", "text": "Quitter" }])
        );
        assert_eq!(
            game.records_in("i18n_numbered", "fr")[3],
            json!({ "id": 99, "text": "Bonjour" })
        );

        let files = game.files();
        let pack = Pack::from_files(
            files.data,
            files.languages.into_iter().map(|(_, bytes)| bytes),
        )
        .unwrap();
        let paths = |typed| {
            Vec::from_iter(
                pack.search(typed)
                    .hits()
                    .unwrap()
                    .iter()
                    .map(|hit| hit.path.to_owned()),
            )
        };
        assert_eq!([paths("EBRECH"), paths("quitter")], [["name"], ["text"]]);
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
    assert_eq!(
        [
            name("a_Items", "en"),
            name("a_Items", "fr"),
            name("b_Items", "en")
        ],
        ["Acorn", "Gland", "Oak nut"]
    );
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
    assert!(
        draft.manifest.contains("itemId = \"ref<b_Items>\"") && draft.notes[0].contains(".d2i"),
        "{draft:?}"
    );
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
    assert_eq!(
        Vec::from_iter(
            (0..3).map(|row| game.records_in("i18n_numbered", "en")[row]["text"].clone())
        ),
        ["One", "Two", "Trois"]
    );
    let (game, _) = drafted(&[("i18n_en.d2i", english), ("texts.d2i", french)]);
    assert_eq!(game.records_in("texts_numbered", "fr")[0]["text"], "Trois");
}

#[test]
fn only_the_very_word_is_null() {
    let records = [(1, "null"), (2, " null")]
        .map(|(key, word)| (key, Object(1, vec![Value::String(word.into())])));
    let (game, _) = drafted(&[(
        "A.d2o",
        d2o(&[Class::new("A", &[("word", Type::String)])], &records),
    )]);
    assert_eq!(game.records_in("A", "en")[1]["word"], " null");
}

#[test]
fn a_d2i_alone_can_be_searched() {
    let files = drafted(&[("i18n_fr.d2i", french(Layout::Newer))]).0.files();
    let pack = Pack::from_files(
        files.data,
        files.languages.into_iter().map(|(_, bytes)| bytes),
    )
    .unwrap();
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
    let grown = |depth, size| {
        (0..=depth)
            .fold(None, |twig, _| {
                Some(Object(
                    1,
                    vec![Vector(Vec::from_iter(twig)), Number(size), Null],
                ))
            })
            .unwrap()
    };
    let (game, draft) = drafted(&[
        ("Low.d2o", d2o(&tree, &[(1, grown(1, f64::INFINITY))])),
        ("High.d2o", d2o(&tree, &[(1, grown(20, 0.5))])),
        (
            "Empty.d2o",
            d2o(
                &[
                    Class::new("Inner", &[]),
                    Class::new("Outer", &[("inner", Type::Object(1))]),
                ],
                &[],
            ),
        ),
    ]);
    assert_eq!((draft.tables, draft.omissions), (3, Vec::new()));
    let twig = json!({ "twigs": [], "size": "inf", "class": null });
    assert_eq!(
        game.records_in("Low", "en"),
        json!([{ "key": 1, "twigs": [twig], "size": "inf", "class": null }])
    );
    assert_eq!(
        game.records_in("High", "en")
            .to_string()
            .matches("0.5")
            .count(),
        21
    );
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
    assert!(
        draft
            .omissions
            .iter()
            .all(|it| it.contains(":byte ") && it.contains("cut short")),
        "{draft:?}"
    );
    assert_eq!((draft.tables, draft.omissions.len()), (1, 2));
}

/// The messages about a file that is the source of a table, each of which must be at one of its
/// bytes.
fn problems(name: &str, bytes: &[u8]) -> Vec<String> {
    let game = Game::new(&format!(
        "[tables.t]\nsource = \"{name}\"\nkey = \"$row\"\nfields.id = \"string?\""
    ))
    .file(name, bytes);
    let found = compile(&game.0)
        .err()
        .into_iter()
        .flat_map(|failure| failure.diagnostics);
    let placed = found.inspect(|it| {
        assert!(
            matches!(it.location.as_ref().unwrap().position, Position::Byte(at) if at <= bytes.len() as u64),
            "{it}"
        );
    });
    placed.map(|problem| problem.message).collect()
}

#[test]
fn a_file_that_is_cut_or_altered_anywhere_gives_no_panic_and_each_error_has_an_offset() {
    let (newer, older) = (french(Layout::Newer), french(Layout::Older));
    // A d2i can end before its sort order, and in the older layout before any named text.
    let files = [
        ("t.d2o", signed(&items()), None),
        ("t.d2i", newer, Some(20)),
        ("t.d2i", older, Some(13)),
    ];
    for (name, bytes, optional_end) in files {
        for at in 0..bytes.len() {
            assert_eq!(
                problems(name, &bytes[..at]).is_empty(),
                optional_end == Some(bytes.len() - at),
                "{name} cut at {at}"
            );
            problems(
                name,
                &[&bytes[..at], &[bytes[at] ^ 0x7f], &bytes[at + 1..]].concat(),
            );
        }
        assert!(!problems(name, &[&bytes[..], b"\n"].concat()).is_empty());
    }
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let refused = |name, bytes: &[u8], expected: &str| {
        let found = problems(name, bytes);
        assert!(found.len() == 1 && found[0].contains(expected), "{found:?}");
    };
    let forged = |mut bytes: Vec<u8>, at: usize, number: i32| {
        bytes[at..at + 4].copy_from_slice(&number.to_be_bytes());
        bytes
    };
    let list = [Class::new("A", &[("all", Type::Bool.vector())])];
    let two = d2o(
        &list,
        &[1, 2].map(|key| (key, Object(1, vec![Vector(Vec::new())]))),
    );
    refused(
        "t.d2o",
        &forged(two.clone(), 11, i32::MAX),
        "found 2147483647 for the length of a vector",
    );
    refused(
        "t.d2o",
        &forged(two.clone(), 11, -1),
        "found -1 for the length of a vector",
    );
    refused(
        "t.d2o",
        &forged(two.clone(), 35, 1),
        "found the key 1 again",
    );
    refused(
        "t.d2o",
        &d2o(&[Class::new("A", &[("$key", Type::Int)])], &[]),
        "starts with `$`",
    );
    refused(
        "t.d2o",
        &forged(two, 39, 7),
        "found the offset 7 for the key 2, but the record before it ends at 15",
    );

    let chain = (0..200).fold(Null, |inner, _| Object(1, vec![inner]));
    refused(
        "t.d2o",
        &d2o(
            &[Class::new("A", &[("next", Type::Object(1))])],
            &[(1, chain)],
        ),
        "limit of 64 levels",
    );
    let nested = (0..200).fold(Type::Int, |inner, _| inner.vector());
    refused(
        "t.d2o",
        &d2o(&[Class::new("A", &[("all", nested)])], &[]),
        "limit of 64 levels",
    );
    refused(
        "t.d2o",
        &d2o(&[Class::new(&"A".repeat(201), &[])], &[]),
        "limit of 200 bytes in a name",
    );

    let long = d2i(Layout::Older, &[(0, &"x".repeat(60_000))], &[]);
    let entries = (0..1000_i32)
        .flat_map(|id| [id, 4])
        .flat_map(i32::to_be_bytes);
    let echoes = Vec::from_iter(
        long[..60_006]
            .iter()
            .copied()
            .chain(8000_i32.to_be_bytes())
            .chain(entries),
    );
    refused("t.d2i", &echoes, "bytes of text, repeats included");
}

#[test]
fn nor_can_it_by_its_classes_or_by_the_uses_of_one_text() {
    let refusal = |files: &[(&str, Vec<u8>)]| {
        let game = files
            .iter()
            .fold(Game::new(""), |game, (name, bytes)| game.file(name, bytes));
        draft(&game.0).map_or_else(
            |failure| failure.to_string(),
            |draft| draft.omissions.concat(),
        )
    };
    let classes = Vec::from_iter(
        (0..1001).map(|it| Class::new(&format!("C{it}"), &[(&format!("f{it}"), Type::Bool)])),
    );
    assert!(refusal(&[("A.d2o", d2o(&classes, &[]))]).contains("limit of 2000 classes and fields"));
    let records =
        Vec::from_iter((0..3000).map(|key| (key, Object(1 + key % 1000, vec![Bool(true)]))));
    assert!(refusal(&[("A.d2o", d2o(&classes[..1000], &records))]).contains("so little in common"));

    let uses = d2o(
        &[Class::new("A", &[("tipIds", Type::Text.vector())])],
        &[(1, Object(1, vec![Vector(vec![Int(1); 60_000])]))],
    );
    let long = d2i(Layout::Newer, &[(1, &"x".repeat(60_000))], &[]);
    assert!(
        refusal(&[("A.d2o", uses), ("i18n_fr.d2i", long)]).contains("counting each use of a text")
    );
}
