//! Sources whose `encoding` no longer fits their files.

mod common;

use common::Game;
use serde_json::json;

fn game_in(settings: &str, content: impl AsRef<[u8]>) -> Game {
    let source = format!("{{ path = 't.csv', {settings} }}");
    Game::table(&source, "name = 'string'").file("t.csv", content)
}

/// Two tables over one file. Only the server gets the first one's `answer`.
fn game_with_two_encodings(content: &[u8]) -> Game {
    let manifest = "targets = ['client', 'server']
        [tables.quiz]
        source = { path = 't.csv', encoding = 'windows-1251' }
        key = 'id'
        fields = { id = 'u32', answer = { type = 'string', only = 'server' } }
        [tables.hint]
        source = { path = 't.csv', encoding = 'windows-1252' }
        key = 'id'
        fields = { id = 'u32', answer = 'string' }";
    Game::new(manifest).file("t.csv", content)
}

fn failure_of(game: &Game) -> String {
    let compiler = lorepack_compiler::Compiler::new(&game.0);
    compiler.check().unwrap_err().to_string()
}

#[test]
fn a_file_saved_again_as_utf8_is_refused_under_another_encoding() {
    game_in("encoding = 'windows-1252'", "id,name\n1,Épée\n").assert_problems(&[
        "t.csv:2:3: error: this file is valid both as UTF-8 and as windows-1252, and the two readings \
         differ here; if it is UTF-8, save it with a byte order mark, or remove",
    ]);
    game_in("encoding = 'shift_jis'", "id,name\n1,あ\n").assert_problems(&[
        "t.csv:2:4: error: found bytes that are not Shift_JIS; the file is valid UTF-8, so save",
    ]);
}

#[test]
fn ascii_and_a_byte_order_mark_are_read_right_under_another_encoding() {
    let ascii = game_in("encoding = 'windows-1252'", "id,name\n1,Sword\n");
    assert_eq!(ascii.column("name"), json!(["Sword"]));
    let marked = game_in("encoding = 'windows-1252'", "\u{feff}id,name\n1,Épée\n");
    assert_eq!(marked.column("name"), json!(["Épée"]));
}

#[test]
fn a_file_that_is_utf8_by_chance_can_be_allowed() {
    // The GBK bytes of 猫 are also the UTF-8 of è.
    let settings = "encoding = 'gbk', allow = ['other-encoding']";
    let game = game_in(settings, "id,name\n1,è\n");
    assert_eq!(game.column("name"), json!(["猫"]));
}

#[test]
fn a_control_character_shows_that_a_file_is_in_another_encoding() {
    let shift_jis = b"id,name\n1,\x83\x5c\x81\x5b\x83\x68\n";
    game_in("encoding = 'windows-1252'", shift_jis).assert_problems(&[
        "t.csv:2:5: error: reading this file as windows-1252 gives the control character U+0081",
    ]);
    let game = game_in("encoding = 'shift_jis'", shift_jis);
    assert_eq!(game.column("name"), json!(["ソード"]));
}

#[test]
fn a_line_of_utf8_in_a_single_byte_encoding_is_refused() {
    let mixed = b"id,name\r\n1,Th\xe9\r\n2,\xc3\x89p\xc3\xa9e\r\n";
    game_in("encoding = 'windows-1252'", mixed)
        .assert_problems(&["t.csv:3:3: error: this line is valid UTF-8, unlike the rest"]);
}

#[test]
fn a_line_that_is_utf8_by_chance_is_read() {
    for (label, names) in [
        ("windows-1252", ["Spaß…", "Tür"]),
        ("windows-1251", ["Ні", "Так"]),
        ("windows-1250", ["RÓŻA", "Łuk"]),
        ("gbk", ["猫", "宝剑"]),
        ("euc-kr", ["체크", "강철"]),
    ] {
        let content = format!("id,name\n1,{}\n2,{}\n", names[0], names[1]);
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        let (bytes, _, _) = encoding.encode(&content);
        let game = game_in(&format!("encoding = '{label}'"), bytes);
        assert_eq!(game.column("name"), json!(names));
    }
}

#[test]
fn a_secret_is_guarded_when_its_file_is_read_under_two_encodings() {
    let same_text = failure_of(&game_with_two_encodings(b"id,answer\n1,swordfish\n"));
    assert!(
        same_text.contains("quiz.answer is kept from `client`"),
        "{same_text}"
    );
    let other_text = failure_of(&game_with_two_encodings(b"id,answer\n1,\xc9cu\n"));
    assert!(
        other_text.contains("reads it as windows-1252, and another as windows-1251"),
        "{other_text}"
    );
}
