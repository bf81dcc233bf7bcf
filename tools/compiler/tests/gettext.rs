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
        "msgid \"Arc\" msgid_plural \"Arcs\" msgstr[0] \"Bow\" msgstr[1] \"Bows\"",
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

/// The CP949 of 체크, which is also the UTF-8 of üũ.
const CP949_OR_UTF8: &[u8] = b"\xc3\xbc\xc5\xa9";

fn with_settings(game: Game, settings: &str) -> Game {
    game.edited(
        "'{lang}.po'",
        &format!("{{ path = '{{lang}}.po', {settings} }}"),
    )
}

#[test]
fn a_file_that_is_valid_in_its_charset_and_as_utf8_is_refused() {
    let ambiguous = in_charset("CP949", CP949_OR_UTF8);
    game("po", &ambiguous).assert_problems(&[
        "ja.po:5:9: error: this file is valid both as UTF-8 and as EUC-KR, and the two readings \
         differ here; if it is UTF-8, write `charset=UTF-8` in its header; if it really is EUC-KR, \
         add `allow = [\"other-encoding\"]`",
    ]);
    let allowed = with_settings(game("po", &ambiguous), "allow = ['other-encoding']");
    assert_eq!(allowed.column_in("name", "ja")[0], "체크");
    assert_translation(in_charset("UTF-8", CP949_OR_UTF8), "üũ");
    assert_translation(["\u{feff}".as_bytes(), &ambiguous].concat(), "üũ");
}

#[test]
fn only_the_header_declares_a_charset() {
    let catalog = "# charset=CP949\nmsgid \"Arc\"\nmsgstr \"é charset=latin1\"";
    assert_translation(catalog, "é charset=latin1");
}

#[test]
fn an_encoding_that_contradicts_the_header_is_refused_if_the_text_differs() {
    let in_shift_jis = |catalog| with_settings(game("po", catalog), "encoding = 'shift_jis'");
    let korean = in_charset("CP949", b"\xb0\xad\xc3\xb6");
    in_shift_jis(korean).assert_problems(&[
        "ja.po:5:9: error: this file's header declares EUC-KR, but the source's `encoding` is \
         Shift_JIS",
    ]);
    let ascii = in_shift_jis(in_charset("CP949", b"Bow"));
    assert_eq!(ascii.column_in("name", "ja")[0], "Bow");

    let wrong_header = game("po", in_charset("UTF-8", b"\x8b\x7c"));
    let allowed = with_settings(
        wrong_header,
        "encoding = 'cp932', allow = ['other-encoding']",
    );
    assert_eq!(allowed.column_in("name", "ja")[0], "弓");
}

#[test]
fn a_comment_after_a_string_can_have_quotes() {
    assert_translation(r#"msgid "Arc" msgstr "Bow" # was "Arc""#, "Bow");
    assert_translation("msgid \"Arc\" # or \"Arche\"\nmsgstr \"Bow\"#done", "Bow");
    let stray = game("po", in_charset("UTF-8", br#"A "big" bow" # was "Arc"#));
    assert_eq!(stray.column_in("name", "ja")[0], r#"A "big" bow"#);
}

#[test]
fn a_quote_that_could_start_a_comment_or_be_text_is_refused() {
    for text in [r##"rank "#1" bow"##, r#"Bow 12" #2"#] {
        let game = game("po", format!("msgid \"Arc\"\nmsgstr \"{text}\""));
        game.assert_fails_with("could be part of the text, or end it before a comment");
        let allowed = with_settings(game, "allow = ['stray-quote']");
        assert_eq!(allowed.column_in("name", "ja")[0], text);
    }
}

#[test]
fn a_short_octal_escape_for_an_unusual_control_character_is_kept_as_text() {
    let path = game("po", in_charset("UTF-8", br"C:\1st"));
    path.assert_problems(&[r"ja.po:5:11: warning: found `\1`, which is no escape"]);
    assert_eq!(path.column_in("name", "ja")[0], r"C:\1st");
    assert_translation(in_charset("UTF-8", br"\001\12\33[m"), "\u{1}\n\u{1b}[m");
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
