//! OpenDocument spreadsheets.

mod common;

use std::io::{Cursor, Write};

use common::Game;
use serde_json::json;

fn workbook(tables: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:automatic-styles><style:style style:name='hidden'>\
         <style:table-properties table:display='false'/></style:style></office:automatic-styles>\
         <office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>\
         </office:document-content>"
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file("content.xml", zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

fn cell(attributes: &str, shown: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
}

fn number(kind: &str, stored: &str, shown: &str) -> String {
    cell(
        &format!("office:value-type='{kind}' office:value='{stored}'"),
        shown,
    )
}

/// A row whose `id` is followed by `rest`.
fn row(id: &str, rest: &str) -> String {
    format!("<table:table-row>{}{rest}</table:table-row>", cell("", id))
}

/// A worksheet with the columns `id` and `x`.
fn table(attributes: &str, rows: &str) -> String {
    let header = row("id", &cell("", "x"));
    format!(
        "<table:table {attributes}><table:table-header-rows>{header}</table:table-header-rows>\
         {rows}</table:table>"
    )
}

fn game(field: &str, rows: &str) -> Game {
    Game::table("\"t.ods\"", &format!("x = {field}"))
        .file("t.ods", workbook(&table("table:name='S'", rows)))
}

#[test]
fn a_string_is_what_its_cell_shows() {
    let comment = "<office:annotation><text:p>Note</text:p></office:annotation>";
    let lines = format!(
        "<table:table-cell>{comment}<text:p>a<text:s text:c='2'/><text:span>b</text:span></text:p>\
         <text:p><text:tab/>c</text:p></table:table-cell>"
    );
    for (x, expected) in [
        (lines, "a  b\n\tc"),
        (number("float", "7", "007"), "007"),
        (number("float", "1.5", "1,5"), "1.5"),
        (number("percentage", "0.25", "25%"), "25%"),
        (
            cell(
                "office:value-type='date' office:date-value='2020-03-04'",
                "04/03/20",
            ),
            "2020-03-04",
        ),
        (
            cell(
                "office:value-type='time' office:time-value='PT36H05M00S'",
                "12:05",
            ),
            "36:05:00",
        ),
        (
            cell(
                "office:value-type='boolean' office:boolean-value='true'",
                "VRAI",
            ),
            "TRUE",
        ),
        (cell("", "#REF!"), "#REF!"),
    ] {
        assert_eq!(
            game("\"string\"", &row("1", &x)).column("x"),
            json!([expected])
        );
    }
}

#[test]
fn a_number_is_what_is_stored_in_the_unit_that_is_shown() {
    let quarter = row("1", &number("percentage", "0.25", "25%"));
    assert_eq!(game("\"f64\"", &quarter).column("x"), json!([0.25]));

    let weight = "{ type = \"u32\", units = { g = 1, kg = 1000 } }";
    let rows =
        row("1", &number("float", "2.5", "3 kg")) + &row("2", &number("float", "4000", "4 kg"));
    assert_eq!(game(weight, &rows).column("x"), json!([2500, 4000]));
}

#[test]
fn a_cell_without_a_sound_value_is_an_error_where_it_is_read() {
    for (x, problem) in [
        (
            cell(
                "table:formula='of:=1/0' calcext:value-type='error'",
                "#DIV/0!",
            ),
            "the error #DIV/0!",
        ),
        (
            "<table:table-cell table:formula='of:=1'/>".to_owned(),
            "a formula with no stored result",
        ),
        (
            number("float", "1.2345678901234567e17", "1.23457E+17"),
            "15 digits at most",
        ),
    ] {
        let game = game("\"u64\"", &row("1", &x));
        game.assert_problems(&["t.ods:S!B2: error:"]);
        game.assert_fails_with(problem);
        assert_eq!(game.edited("x = \"u64\"", "").column("id"), json!([1]));
    }
}

#[test]
fn merged_and_repeated_cells_are_filled_in() {
    let empty_rows = |count: u32| {
        format!(
            "<table:table-row table:number-rows-repeated='{count}'>\
             <table:table-cell table:number-columns-repeated='16384'/></table:table-row>"
        )
    };
    let rows = [
        row("1", &cell("table:number-rows-spanned='2'", "a")),
        row("2", "<table:covered-table-cell/>"),
        empty_rows(3),
        format!(
            "<table:table-row>{}</table:table-row>",
            cell("table:number-columns-repeated='2'", "3")
        ),
        empty_rows(1 << 20),
    ]
    .concat();
    assert_eq!(
        game("\"string\"", &rows).column("x"),
        json!(["a", "a", "3"])
    );
    game("{ type = \"string\", pattern = \"a\" }", &rows).assert_problems(&["t.ods:S!B7: error:"]);
}

#[test]
fn a_hidden_worksheet_is_read_only_by_its_name() {
    let tables = table("table:name='Old' table:style-name='hidden'", &row("1", ""))
        + &table("table:name='New'", &row("2", ""));
    let ids = |source: &str| {
        Game::table(source, "")
            .file("t.ods", workbook(&tables))
            .column("id")
    };
    assert_eq!(ids("\"t.ods\""), json!([2]));
    assert_eq!(ids("{ path = \"t.ods\", sheet = \"Old\" }"), json!([1]));
}

#[test]
fn repeats_are_counted_before_they_take_memory() {
    let wide = cell("table:number-columns-repeated='16000'", "a");
    let rows =
        format!("<table:table-row table:number-rows-repeated='1000000'>{wide}</table:table-row>");
    game("\"string\"", &rows).assert_fails_with("past the limit of 10000000 filled cells");
    game(
        "\"string\"",
        &row("1", &cell("", "<text:s text:c='4000000000'/>")),
    )
    .assert_fails_with("repeated spaces");
    Game::table("\"t.ods\"", "")
        .file("t.ods", "id\n1")
        .assert_fails_with("it is not an ods workbook");
}
