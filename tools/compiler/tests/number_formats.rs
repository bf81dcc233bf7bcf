//! A workbook's number formats, by which it agrees with the same sheet saved as CSV.

mod common;

use common::Game;
use rust_xlsxwriter::{Format, Formula, IntoExcelData, Workbook};
use serde_json::{Value, json};

/// Written by a script. Its second worksheet, `Items`, has the columns `id`, `code` (7 as `000`),
/// `chance` (0.25 as `0%`), `weight` (2.5 as `0 "кг"`), `drops` (101102103 as `#,##0`) and `sell`,
/// a formula that was never calculated.
const SCRIPTED_XLS: &[u8] = include_bytes!("files/scripted.xls");

/// A game whose field `x` reads one cell.
fn cell(field: &str, value: impl IntoExcelData, format: &Format) -> Game {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["id", "x"]).unwrap();
    sheet.write(1, 0, 1).unwrap();
    sheet.write_with_format(1, 1, value, format).unwrap();
    Game::table("\"t.xlsx\"", &format!("x = {field}"))
        .file("t.xlsx", workbook.save_to_buffer().unwrap())
}

fn formatted(field: &str, number: f64, code: &str) -> Game {
    cell(field, number, &Format::new().set_num_format(code))
}

#[track_caller]
fn read(field: &str, number: f64, code: &str) -> Value {
    formatted(field, number, code).column("x")[0].clone()
}

#[test]
fn a_string_or_a_text_is_what_the_cell_shows() {
    for (number, code, shown) in [
        (0.25, "0%", "25%"),
        (7.0, "000", "007"),
        (1.1, "0.00", "1.10"),
        (0.285, "0.00", "0.29"),
        (-0.4, "0", "0"),
        (1200.0, "#,##0", "1,200"),
        (5.0, "\"Lv \"0", "Lv 5"),
        (-5.0, "0_);[Red]\\(0\\)", "(5)"),
        (5.0, "0_ ", "5"),
        (0.5, "# ?/?", "1/2"),
        (0.123_456_789_012_345, "[Red]General", "0.123456789012345"),
        (42.0, "G/標準", "42"),
        (42.0, "G/通用格式\"个\"", "42个"),
        (42.0, "@", "42"),
        (5.0, "\"Lv \"General\" !\"", "Lv 5 !"),
        (-5.0, "General;(General)", "(5)"),
        (-5.0, "\"$\"General", "-$5"),
    ] {
        assert_eq!(read("\"string\"", number, code), shown, "{code}");
        assert_eq!(read("\"text\"", number, code), shown, "{code}");
    }
    let prefixed = Format::new().set_num_format("\"Level \"@");
    assert_eq!(
        cell("\"string\"", "up", &prefixed).column("x"),
        json!(["Level up"])
    );
}

#[test]
fn a_number_field_takes_the_stored_value() {
    assert_eq!(read("\"f64\"", 0.255, "0%"), 0.255);
    assert_eq!(read("\"u32\"", 1200.0, "#,##0 \"gold\""), 1200);
    assert_eq!(read("\"bool\"", 1.0, "\"on\";;\"off\""), true);
}

#[test]
fn a_number_that_its_format_hides_is_no_string_but_still_a_number() {
    assert_eq!(read("\"string?\"", 0.0, "0;-0;;@"), json!(null));
    assert_eq!(read("\"u8?\"", 0.0, "0;-0;;@"), 0);
}

#[test]
fn a_list_is_split_as_the_cell_shows_it() {
    let list = "{ type = \"list<u32>\", separator = \",\" }";
    assert_eq!(read(list, 101_102_103.0, "#,##0"), json!([101, 102, 103]));
    let dotted_list = r#"{ type = "list<u32>", separator = "." }"#;
    assert_eq!(read(dotted_list, 1.2, "General"), json!([1, 2]));
    formatted("\"list<u32>\"", 100_200.0, "#,##0").assert_problems(&[
        "t.xlsx:Sheet1!B2: error: t.x: found 100,200, expected numbers separated by `;`",
    ]);
    let too_long = formatted(list, 101_102_103_104_105_000.0, "#,##0");
    too_long.assert_fails_with("expected 15 digits at most");
}

#[test]
fn the_sources_decimal_mark_is_that_of_its_cells() {
    let with_comma = |field| {
        formatted(field, 1.5, "0.000")
            .edited("\"t.xlsx\"", "{ path = \"t.xlsx\", decimal = \",\" }")
    };
    assert_eq!(with_comma("\"string\"").column("x"), json!(["1,500"]));
    assert_eq!(with_comma("\"list<f64>\"").column("x"), json!([[1.5]]));
}

#[test]
fn units_are_read_from_the_format_and_the_number_is_not_rounded() {
    let weight = "{ type = \"i32\", units = { g = 1, kg = 1000 } }";
    for (number, code, grams) in [
        (2.0, "0 \"kg\"", 2000),
        (2.5, "0\\ \\k\\g", 2500),
        (-2.0, "0\"kg\";[Red]-0\"kg\"", -2000),
        (2500.0, "0.0,\" kg\"", 2500),
        (1.25, "General\" kg\"", 1250),
        (3.0, "\"kg \"0", 3000),
        (1200.0, "#,##0", 1200),
    ] {
        assert_eq!(read(weight, number, code), grams, "{code}");
    }
    let percent = "{ type = \"f64\", units = { \"%\" = 1 } }";
    assert_eq!(read(percent, 0.07, "0%"), 7.0);
    assert_eq!(read(percent, 7.0, "0\"%\""), 7.0);
    let duration = r#"{ type = "u32", units = { h = 60, min = 1 } }"#;
    assert_eq!(read(duration, 130.0, "0\"h\"00\"min\""), 90);
    formatted(weight, 2.0, "0 \"lb\"")
        .assert_problems(&["t.xlsx:Sheet1!B2: error: t.x: found 2 lb, expected an integer"]);
}

#[test]
fn the_built_in_thai_formats_are_dates() {
    cell("\"u32\"", 45332, &Format::new().set_num_format_index(71))
        .assert_problems(&["t.xlsx:Sheet1!B2: error: t.x: found the date or time 2024-02-10"]);
}

#[test]
fn an_error_that_is_stored_as_a_formulas_text_is_an_error() {
    for error in ["#ERROR!", "Err:520", "#WERT!"] {
        let formula = Formula::new("=A1").set_result(error);
        cell("\"string\"", formula, &Format::new()).assert_problems(&[&format!(
            "t.xlsx:Sheet1!B2: error: t.x: found the error {error},"
        )]);
        assert_eq!(
            cell("\"string\"", error, &Format::new()).column("x"),
            json!([error])
        );
    }
}

#[test]
fn xls_has_number_formats_too() {
    let fields = r#"code = "string"
chance = "string"
weight = { type = "u32", units = { "кг" = 1000 } }
drops = { type = "list<u32>", separator = "," }"#;
    let game =
        Game::table("{ path = \"t.xls\", sheet = \"Items\" }", fields).file("t.xls", SCRIPTED_XLS);
    let expected = json!([
        { "id": 1, "code": "007", "chance": "25%", "weight": 2500, "drops": [101, 102, 103] },
    ]);
    assert_eq!(game.records_in("t", "fr"), expected);
}

#[test]
fn an_xls_formula_that_was_never_calculated_does_not_take_the_default() {
    Game::table(
        "{ path = \"t.xls\", sheet = \"Items\" }",
        "sell = { type = \"u32\", default = 0 }",
    )
    .file("t.xls", SCRIPTED_XLS)
    .assert_problems(&["t.xls:Items!F2: error: t.sell: found a formula with no stored result"]);
}
