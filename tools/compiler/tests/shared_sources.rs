//! Tables that read one file get what each would get alone, although it is not parsed for each.

mod common;

use common::Game;
use serde_json::json;

/// A table for each of `kinds`, whose source is `source` with the kind in place of `KIND`.
fn game(source: &str, kinds: &[&str]) -> Game {
    let mut manifest = String::new();
    for kind in kinds {
        let source = source.replace("KIND", kind);
        manifest +=
            &format!("[tables.{kind}]\nsource = {source}\nkey = \"id\"\nfields.id = \"u8\"\n");
    }
    Game::new(&manifest)
}

const KINDS: [&str; 4] = ["a", "b", "c", "d"];

fn assert_ids(game: &Game) {
    assert_eq!(game.records_in("a", "fr"), json!([{ "id": 1 }]));
    assert_eq!(game.records_in("b", "fr"), json!([{ "id": 2 }]));
    assert_eq!(
        game.records_in("c", "fr"),
        json!([{ "id": 3 }, { "id": 6 }])
    );
    assert_eq!(
        game.records_in("d", "fr"),
        json!([{ "id": 4 }, { "id": 5 }])
    );
}

#[test]
fn tables_divide_a_file_by_where() {
    let csv = "id,kind\n1,a\n2,b\n3,c\n4,d\n5,d\n6,c\n";
    let source = r#"{ path = "t.csv", where = { kind = "KIND" } }"#;
    assert_ids(&game(source, &KINDS).file("t.csv", csv));

    let rows = [(1, "a"), (2, "b"), (3, "c"), (4, "d"), (5, "d"), (6, "c")];
    let rows = json!(rows.map(|(id, kind)| json!({ "id": id, "kind": kind })));
    let source = r#"{ path = "t.json", where = { kind = "KIND" } }"#;
    assert_ids(&game(source, &KINDS).file("t.json", rows.to_string()));
}

#[test]
fn tables_take_different_members_of_a_document() {
    let yaml =
        "a: [{ id: 1 }]\nb: [{ id: 2 }]\nc: [{ id: 3 }, { id: 6 }]\nd: [{ id: 4 }, { id: 5 }]\n";
    assert_ids(&game(r#"{ path = "t.yaml", rows = "KIND" }"#, &KINDS).file("t.yaml", yaml));
}

#[test]
fn the_last_table_still_reports_each_row_that_it_misses_by_case() {
    let csv = "id,kind\n1,a\n2,b\n3,c\n4,d\n5,D\n6,D\n";
    let game = game(r#"{ path = "t.csv", where = { kind = "KIND" } }"#, &KINDS).file("t.csv", csv);
    let failure = lorepack_compiler::compile(&game.0).unwrap_err();
    let [error] = &failure.diagnostics[..] else {
        panic!("{failure}");
    };
    assert_eq!(error.kind, Some("near-name"));
    assert_eq!(error.repeats.len(), 1);
}
