//! The less usual PO and MO files that gettext takes.

mod common;

use common::Game;
use serde_json::json;

/// A game of two French names, whose Japanese catalog is this file.
fn game(extension: &str, catalog: impl AsRef<[u8]>) -> Game {
    let settings = format!(
        "name = {{ type = 'text', catalog = 'main' }}
        [languages]
        fr = {{}}
        ja = {{}}
        [catalogs]
        main = '{{lang}}.{extension}'"
    );
    Game::table("'t.csv'", &settings)
        .file("t.csv", "id,name\n1,Arc\n2,%<PRIu64> or\n")
        .file(&format!("ja.{extension}"), catalog)
}

#[track_caller]
fn assert_translation(catalog: impl AsRef<[u8]>, expected: &str) {
    let shown = String::from_utf8_lossy(catalog.as_ref()).into_owned();
    let game = game("po", catalog);
    game.assert_problems(&[]);
    assert_eq!(game.column_in("name", "ja")[0], expected, "{shown}");
}

fn in_charset(charset: &str, translation: &[u8]) -> Vec<u8> {
    let start = format!(
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset={charset}\\n\"\n\n\
         msgid \"Arc\"\nmsgstr \""
    );
    [start.as_bytes(), translation, b"\"\n"].concat()
}

#[test]
fn strings_and_keywords_can_share_a_line_or_be_split_by_a_backslash() {
    for catalog in [
        "msgid \"Arc\"\nmsgstr \"B\"\"ow\"",
        "msgid \"Arc\" msgstr \"Bow\"",
        "msgid\"A\"\"rc\"msgstr\"Bow\" msgid \"Other\" msgstr \"\" # done",
        "msgid \"Arc\" msgid_plural \"Arcs\" msgstr[0] \"Bow\"",
        "msgid \"Arc\" msgstr\n\"Bow\"",
        "msgid \"Arc\"\nmsgstr \"B\\\now\"\n",
        "msgid \"Arc\"\r\nmsgstr \"B\\\r\now\"\r\n",
        "msgid \"Arc\" \\\nmsgstr \\\n \"B\" \\\n\"ow\"\n",
        "# C:\\\nmsgid \"Arc\"\nmsgstr \"Bow\"",
    ] {
        assert_translation(catalog, "Bow");
    }
}

#[test]
fn windows_code_pages_are_known_by_their_numbers() {
    // The second byte of 表 is that of a backslash.
    assert_translation(in_charset("CP932", b"\x95\x5c"), "表");
    assert_translation(in_charset("CP949", b"\xc8\xb0\xb0\xcb"), "활검");
    assert_translation(in_charset("CP936", b"\xb9\xad"), "弓");
    assert_translation(in_charset("CP950", b"\xa4\x7d"), "弓");
    assert_translation(in_charset("CP874", b"\xb8"), "ธ");
}

#[test]
fn escapes_spell_bytes_in_the_files_charset() {
    assert_translation(in_charset("UTF-8", br#"\303" "\211p\xc3\xa9e"#), "Épée");
    assert_translation(in_charset("ISO-8859-1", br"\311p\351e"), "Épée");
    assert_translation(in_charset("ISO-8859-1", b"\xc9p\\351e"), "Épée");
    assert_translation(in_charset("CP932", br"\213|\225\\"), "弓表");
    game("po", in_charset("UTF-8", br"\351p")).assert_fails_with("do not spell UTF-8");
}

#[test]
fn an_mo_entry_keeps_a_macro_as_its_po_file_wrote_it() {
    const END: u32 = u32::MAX;
    #[rustfmt::skip]
    let words = [
        0x9504_12de, 1, // The magic number, and revision 0.1.
        0, 48, 48, 0, 0, // There is no plain string and no hash table.
        1, 48, // One macro, and its table.
        1, 56, 60, // One entry with macros, and the tables of its original and its translation.
        7, 104, // The macro's name.
        64, 84, // The two descriptors.
        111, 1, 0, 4, END, // `%`, the macro, and ` or`.
        116, 1, 0, 6, END, // `%`, the macro, and ` gold`.
    ];
    let mut file: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    file.extend(b"PRIu64\0% or\0% gold\0");
    let names = game("mo", file).column_in("name", "ja");
    assert_eq!(names, json!(["Arc", "%<PRIu64> gold"]));
}
