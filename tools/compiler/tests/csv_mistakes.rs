//! CSV and TSV files whose rows do not fit their header, or whose quotes are out of place.

mod common;

use common::Game;
use serde_json::json;

const FIELDS: &str = "name = \"string\"\nprice = \"u32?\"\nstock = \"u32?\"";
const HEADER: &str = "id,name,price,stock\n";

fn game(settings: &str, content: impl AsRef<[u8]>) -> Game {
    Game::table(&format!("{{ path = \"t.csv\", {settings} }}"), FIELDS).file("t.csv", content)
}

fn rows(rows: &str) -> Game {
    game("", format!("{HEADER}{rows}"))
}

fn tsv(settings: &str, rows: &str) -> Game {
    Game::table(
        &format!("{{ path = \"t.tsv\", {settings} }}"),
        "name = \"string\"",
    )
    .file("t.tsv", format!("id\tname\n{rows}"))
}

#[test]
fn a_cell_too_many_is_refused_even_if_it_is_empty() {
    let problem = "t.csv:2:15: error: found an empty cell past the header's last column: this row has 5 cells, expected 4";
    rows("1,Sword,1,200,\n2,Axe,20,5\n").assert_problems(&[problem]);
    rows("1,Sword,1,200,\n").assert_problems(&[problem]);
    game(
        "allow = \"short-row\"",
        format!("{HEADER}1,Sword,1,200,\n2,Axe\n"),
    )
    .assert_problems(&[problem]);
}

#[test]
fn a_delimiter_at_the_end_of_every_row_is_ordinary() {
    let clean = rows("1,Sword,120,\n2,Axe,20,5\n").files();
    assert_eq!(rows("1,Sword,120,,\n2,Axe,20,5,\n").files(), clean);
    assert_eq!(
        game("", "id,name,price,stock,\n1,Sword,120,,\n2,Axe,20,5,\n").files(),
        clean
    );
    assert_eq!(
        game("", "id,name,price,stock,\n1,Sword,120,\n2,Axe,20,5\n").files(),
        clean
    );
}

#[test]
fn a_trailing_delimiter_does_not_hide_a_missing_or_a_stray_one() {
    let others = "2,Axe,20,5,\n3,Bow,30,1,\n";
    for header in [HEADER, "id,name,price,stock,\n"] {
        game("", format!("{header}1,Sword 120,5,\n{others}"))
            .assert_problems(&["t.csv:2:15: error: this row has 4 cell(s), expected 5"]);
        game("", format!("{header}1,Sword,1,200,,\n{others}"))
            .assert_problems(&["t.csv:2:16: error: found an empty cell past"]);
    }
}

#[test]
fn a_short_row_is_refused_until_the_source_allows_it() {
    let content = format!("{HEADER}1,Sword,120\n2,Axe");
    game("", &content).assert_problems(&[
        "t.csv:2:9: error: this row has 3 cell(s), expected 4, so a ',' may be missing; if its writer leaves out \
         trailing empty cells, add `allow = [\"short-row\"]` to the source (cell C2, id 1)",
    ]);
    assert_eq!(
        game("allow = [\"short-row\"]", content).column("price"),
        json!([120, null])
    );
}

#[test]
fn a_file_that_ends_in_its_only_short_row_is_cut_short_even_where_short_rows_are_allowed() {
    for settings in ["", "allow = [\"short-row\"]"] {
        game(settings, format!("{HEADER}1,Sword,120,5\n2,Axe,2"))
            .assert_problems(&["t.csv:3:7: error: the file ends in the middle of a row"]);
    }
}

#[test]
fn two_stray_quotes_do_not_swallow_the_rows_between_them() {
    let problem = "t.csv:2:3: error: a quote makes one row of lines that each look like one";
    for between in ["", "2,Axe,20,5\n", "2,Axe\n", "\n2,Axe, old,20,5\n"] {
        rows(&format!("1,\"Run!,10,1\n{between}3,Nail 9\",30,1\n")).assert_problems(&[problem]);
    }
    rows("1,\"Run, now,10,1\n3,Nail 9\",30,1\n").assert_problems(&[problem]);
    let content = format!("{HEADER}1,\"Run!,10,1\n3,Nail 9\",30,1\n");
    assert_eq!(
        game("quotes = \"doubled\"", &content).column("name"),
        json!(["Run!,10,1\n3,Nail 9"])
    );
    assert_eq!(
        game("quotes = \"none\"", &content).column("name"),
        json!(["\"Run!", "Nail 9\""])
    );
}

#[test]
fn prose_of_several_lines_is_not_taken_for_rows() {
    for text in [
        "Hello.\nWell, hi.",
        "Reward:\nYou win 1,000 gold",
        "One, two\nthree, four",
        "a\n\nb",
    ] {
        let manifest = r#"[tables.t]
source = "t.csv"
key = "id"
fields = { id = "string", text = "string" }"#;
        let game = Game::new(manifest).file("t.csv", format!("id,text\ngreeting,\"{text}\"\n"));
        assert_eq!(game.column("text"), json!([text]));
    }
}

#[test]
fn a_backslash_before_a_quote_needs_its_setting() {
    for (cell, text) in [
        (r#""He said \"run\" twice""#, r#"He said "run" twice"#),
        (
            r#""He said \"run, now\" C:\\ \n""#,
            r#"He said "run, now" C:\ \n"#,
        ),
        (r#"Nail 9\""#, r#"Nail 9""#),
    ] {
        let content = format!("{HEADER}1,{cell},,\n");
        game("", &content).assert_problems(&["t.csv:2:3: error: found a backslash before a quote"]);
        assert_eq!(
            game("quotes = \"backslash\"", content).column("name"),
            json!([text])
        );
    }
    assert_eq!(
        rows("1,\"C:\\games\\\",,\n").column("name"),
        json!(["C:\\games\\"])
    );
}

#[test]
fn a_space_before_a_quoted_cell_is_layout() {
    let game = rows(
        "1, \"Sword\",1,1\n2,  \"Axe, \"\"old\"\"\" ,1,1\n3, \"Lucky\" coin,1,1\n4, Bow,1,1\n",
    );
    assert_eq!(
        game.column("name"),
        json!(["Sword", "Axe, \"old\"", " \"Lucky\" coin", " Bow"])
    );
}

#[test]
fn quotes_that_may_or_may_not_enclose_a_cell_are_refused() {
    for cell in [" \"Sword", " \"He said \"no\" twice\"", "\u{a0}\"Sword\""] {
        rows(&format!("1,{cell},1,1\n"))
            .assert_problems(&["t.csv:2:3: error: found a space before this cell's opening quote"]);
    }
    rows("1,\"He said \"run\" twice\",1,1\n")
        .assert_problems(&["t.csv:2:3: error: this quote is not closed"]);
}

#[test]
fn tsv_drops_the_quotes_around_a_cell_only_if_its_writer_shows_that_it_adds_them() {
    for unclear in [
        "1\t\"Hello.\"\n",
        "1\t\"Hello, you.\"\n2\tHe said \"no\"\n",
        "1\t\"Hello, you.\"\n2\tNo, thanks\n",
    ] {
        tsv("", unclear).assert_problems(&[
            "t.tsv:2:3: error: the quotes around this cell could be part of its text",
        ]);
    }
    assert_eq!(
        tsv("quotes = \"none\"", "1\t\"Hello.\"\n").column("name"),
        json!(["\"Hello.\""])
    );
    assert_eq!(
        tsv("quotes = \"doubled\"", "1\t\"Hello.\"\n").column("name"),
        json!(["Hello."])
    );
    assert_eq!(
        tsv("", "1\t\"a, b\"\n2\tc\n").column("name"),
        json!(["a, b", "c"])
    );
    assert_eq!(
        tsv("", "1\t\"a\"\n2\t\"9\"\" nail\"\n").column("name"),
        json!(["a", "9\" nail"])
    );
}

#[test]
fn conflict_markers_are_refused_wherever_they_stand() {
    let conflict = |ours: &str, theirs: &str| {
        format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> topic\n")
    };
    for (content, line) in [
        (format!("{HEADER}{}", conflict("1,a,1,1", "2,b,1,1")), 2),
        (conflict("id,name", "id,name,price,stock") + "1,a,1,1\n", 1),
        (format!("{HEADER}1,\"a\n{}\",1,1\n", conflict("b", "c")), 3),
        (format!("{HEADER}1,a,1,1\n=======\n2,b,1,1\n"), 3),
    ] {
        game("allow = \"short-row\"", content)
            .assert_problems(&[&format!("t.csv:{line}:1: error: found a conflict marker")]);
    }
    let in_a_string = format!("id = 1\nname = '''\n{}'''", conflict("a", "b"));
    Game::table("\"t.toml\"", FIELDS)
        .file("t.toml", in_a_string)
        .assert_problems(&["t.toml:3:1: error: found a conflict marker"]);
}

#[test]
fn an_error_names_the_cell_as_a_spreadsheet_does_and_the_key() {
    for line_end in ["\n", "\r\n", "\r"] {
        let content = format!("Items\n\n{HEADER}1,\"two\nlines\",1,1\n\n7,Axe,20,many\n")
            .replace('\n', line_end);
        let failure = lorepack_compiler::compile(&game("", content).0).unwrap_err();
        assert_eq!(failure.diagnostics.len(), 1, "{failure}");
        let error = &failure.diagnostics[0];
        assert!(error.message.ends_with("(cell D6, id 7)"), "{error}");
        assert_eq!(error.location.as_ref().unwrap().cell.as_deref(), Some("D6"));
    }
}

#[test]
fn the_error_values_of_every_spreadsheet_are_refused() {
    for error in [
        "#ERROR!",
        "#SPILL!",
        "Err:520",
        "Err :502",
        "Fehler:522",
        "#WERT!",
        "#NV",
        "#¡VALOR!",
        "#Н/Д",
    ] {
        rows(&format!("1,{error},1,1\n")).assert_problems(&[&format!(
            "t.csv:2:3: error: t.name: found the error {error},"
        )]);
    }
    for text in ["#WIN!", "#FF0000", "#1", "Err:7", "Level:520"] {
        assert_eq!(
            rows(&format!("1,{text},1,1\n")).column("name"),
            json!([text])
        );
    }
    rows("\"1\",\"#REF!\",\"\",\"\"\n")
        .assert_problems(&["t.csv:2:5: error: t.name: found the error #REF!"]);
    game(
        "",
        "\"id\",\"name\",\"price\",\"stock\"\n\"1\",\"#N/A\",\"\",\"\"\n",
    )
    .assert_problems(&["t.csv:2:5: error: t.name: found the error #N/A"]);
}

#[test]
fn rows_above_a_header_that_was_sorted_among_them_are_not_lost() {
    let content = format!("1,Axe,20,5\n{HEADER}2,Sword,120,1\n");
    game("", &content).assert_problems(&[
        "t.csv:1:1: error: this row looks like data, but stands above the header",
    ]);
    assert_eq!(game("header = 2", content).column("id"), json!([2]));
    let captioned = format!("Number,Title,Cost,Left\n{HEADER}2,Sword,120,1\n");
    assert_eq!(game("", captioned).column("id"), json!([2]));
}

#[test]
fn a_second_header_is_skipped_only_if_its_columns_are_in_the_same_order() {
    assert_eq!(
        rows(&format!("1,a,1,2\n\u{feff}{HEADER}2,b,3,4\n")).column("price"),
        json!([1, 3])
    );
    rows("1,a,1,2\nid,name,stock,price\n2,b,3,4\n").assert_problems(&[
        "t.csv:3:1: error: this row repeats the header with its columns in another order",
    ]);
}

#[test]
fn a_draft_allows_short_rows_and_says_so() {
    let game = game("", format!("{HEADER}1,Sword,120\n2,Axe,20,5\n"));
    let draft = lorepack_compiler::draft(game.0.path()).unwrap();
    assert!(
        draft.notes[0].starts_with("t.csv: some rows have fewer cells than the header"),
        "{:?}",
        draft.notes
    );
    let game = game.file("lorepack.toml", draft.manifest);
    assert_eq!(game.column_in("stock", "en"), json!([null, 5]));
}
