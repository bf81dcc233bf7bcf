//! A list of bare texts is paired through the lists that run parallel to it.

mod common;

use common::Game;
use lorepack::{Error, Pack};
use lorepack_compiler::PackFiles;
use serde_json::{Value, json};

const CHOICES: &str = "choices = 'list<text>'\nrewards = 'list<i32>'";

fn build(fields: &str, mut record: Value) -> PackFiles {
    record["id"] = json!(1);
    let game = Game::table("'t.json'", fields).file("t.json", json!([record]).to_string());
    game.files()
}

fn old_texts_pair(fields: &str, old: Value, new: Value) -> bool {
    let old_texts = build(fields, old).language("fr").unwrap().to_vec();
    let new_data = Pack::from_bytes(build(fields, new).data).unwrap();
    match new_data.with_language_bytes(old_texts) {
        Ok(_) => true,
        Err(Error::Mispaired { .. }) => false,
        Err(other) => panic!("{other}"),
    }
}

fn pay_first() -> Value {
    json!({ "choices": ["Pay", "Leave"], "rewards": [-100, 0] })
}

fn leave_first() -> Value {
    json!({ "choices": ["Leave", "Pay"], "rewards": [0, -100] })
}

#[test]
fn reordering_parallel_lists_refuses_old_texts() {
    assert!(!old_texts_pair(CHOICES, pay_first(), leave_first()));
}

#[test]
fn reordering_parallel_lists_in_a_struct_or_a_map_refuses_old_texts() {
    let in_struct = format!("x = 'page'\n[structs.page]\n{CHOICES}");
    let old = json!({ "x": pay_first() });
    let new = json!({ "x": leave_first() });
    assert!(!old_texts_pair(&in_struct, old, new));

    let in_map = format!("x = 'map<string, page>'\n[structs.page]\n{CHOICES}");
    let old = json!({ "x": { "start": pay_first() } });
    let new = json!({ "x": { "start": leave_first() } });
    assert!(!old_texts_pair(&in_map, old, new));
}

#[test]
fn editing_a_list_of_another_length_keeps_old_texts() {
    let old = json!({ "choices": ["Pay", "Leave"], "rewards": [1, 2, 3] });
    let new = json!({ "choices": ["Pay", "Leave"], "rewards": [3, 2, 1] });
    assert!(old_texts_pair(CHOICES, old, new));
}
