//! Shows what a source format makes of a file.

use serde_json::Value;

use super::Game;

/// A game whose table `t` has the whole of each row in the field `all`.
pub fn whole_rows(source: &str) -> Game {
    Game::new(&format!(
        "[tables.t]\nsource = {source}\nkey = \"$row\"\n[tables.t.fields]\n\
         all = {{ type = \"json\", from = \".\" }}\n"
    ))
}

/// A game whose only source is this file.
pub fn document(name: &str, content: impl AsRef<[u8]>) -> Game {
    whole_rows(&format!("{name:?}")).file(name, content)
}

/// The value of a file that is one row.
#[track_caller]
pub fn value_of(name: &str, content: impl AsRef<[u8]>) -> Value {
    // Only a Unity asset reads the second file.
    let game = document(name, content).file("t.asset.meta", format!("guid: {:032}", 1));
    game.column("all")[0].take()
}

/// Checks that the ways in which editors save a file do not change its value.
#[track_caller]
pub fn assert_same_however_saved(name: &str, content: &str) {
    let marked = format!("\u{feff}{content}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = value_of(name, content);
    assert_eq!(value_of(name, &marked), expected);
    assert_eq!(value_of(name, utf16), expected);
    assert_eq!(value_of(name, content.replace('\n', "\r\n")), expected);
    assert_eq!(value_of(name, format!("{content}\n \n\n")), expected);
}

/// A game whose table `t` looks up each of `ids` in a `catalog`, into the optional field `name`.
pub fn looking_up(catalog: &str, ids: &[&str]) -> Game {
    let rows: Vec<String> = ids
        .iter()
        .map(|id| format!("{{\"name\": {id:?}}}"))
        .collect();
    Game::new(&format!(
        "[languages]\nfr = {{}}\n[catalogs]\nc = {catalog}\n\
         [tables.t]\nsource = \"t.jsonl\"\nkey = \"$row\"\n[tables.t.fields]\n\
         name = {{ type = \"text?\", catalog = \"c\", id = \"{{name}}\" }}\n"
    ))
    .file("t.jsonl", rows.join("\n"))
}
