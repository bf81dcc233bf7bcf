//! xlsx and xls.

mod common;

use std::io::{Cursor, Write};

use common::Game;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::{Value, json};

/// Saved by LibreOffice. Under a merged title, B3 to H3 are `id`, `name`, `weight`, `rare`,
/// `found`, `broken` and `long`.
const SAVED: [(&str, &[u8]); 2] = [
    ("t.xlsx", include_bytes!("files/saved.xlsx")),
    ("t.xls", include_bytes!("files/saved.xls")),
];
const FIELDS: &str = "name = \"string\"\nweight = \"f64?\"\nrare = \"bool\"";

/// A worksheet `Items` with these rows from A1, and whatever `change` does to it.
fn workbook(rows: Value, change: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Items").unwrap();
    fill(sheet, rows);
    change(sheet);
    workbook.save_to_buffer().unwrap()
}

fn fill(sheet: &mut Worksheet, rows: Value) {
    for (cells, row) in rows.as_array().unwrap().iter().zip(0..) {
        for (cell, column) in cells.as_array().unwrap().iter().zip(0..) {
            match cell {
                Value::String(text) => sheet.write(row, column, text),
                Value::Bool(value) => sheet.write(row, column, *value),
                other => sheet.write(row, column, other.as_f64()),
            }
            .unwrap();
        }
    }
}

fn game(fields: &str, rows: Value, change: impl FnOnce(&mut Worksheet)) -> Game {
    Game::table("\"t.xlsx\"", fields).file("t.xlsx", workbook(rows, change))
}

fn merge(sheet: &mut Worksheet, (top, left): (u32, u16), (bottom, right): (u32, u16), text: &str) {
    sheet
        .merge_range(top, left, bottom, right, text, &Format::new())
        .unwrap();
}

#[test]
fn a_workbook_gives_the_same_pack_as_clean_csv() {
    let clean = Game::table("\"t.csv\"", FIELDS)
        .file(
            "t.csv",
            "id,name,weight,rare\n1,Épée,1.5,true\n12,Épée,,false\n",
        )
        .files();
    for (name, bytes) in SAVED {
        assert_eq!(
            Game::table(&format!("{name:?}"), FIELDS)
                .file(name, bytes)
                .files(),
            clean,
            "{name}"
        );
    }
    let typed = json!([
        ["Items"],
        [],
        [" ID", "Name", "WEIGHT ", "rare"],
        ["'1", "Épée", "1,5", "yes"],
        [],
        [" "],
        ["12.0", "Épée", null, 0]
    ]);
    assert_eq!(game(FIELDS, typed, |_| {}).files(), clean);
    let noted = json!([
        ["id", "name", "weight", "rare"],
        ["# later"],
        [1, "Épée", 1.5, true],
        [null, null, null, null, null, "a note"],
        [12, "Épée", null, false]
    ]);
    assert_eq!(
        game(FIELDS, noted, |_| {})
            .edited("\"t.xlsx\"", "{ path = \"t.xlsx\", comment = \"#\" }")
            .files(),
        clean
    );
}

#[test]
fn cells_that_have_lost_their_value_are_errors_where_they_are_read() {
    for (name, bytes) in SAVED {
        let with = |fields| Game::table(&format!("{name:?}"), fields).file(name, bytes);
        with("found = \"f64?\"\nbroken = \"string?\"\nlong = \"u64?\"").assert_problems(&[
            &format!("{name}:Items!F4: error: t.found: found the date or time 2024-02-29, expected a finite number"),
            &format!("{name}:Items!G4: error: t.broken: found the error #DIV/0!, expected a string"),
            &format!("{name}:Items!H4: error: t.long: found 12345678901234"),
        ]);
        with("long = \"string?\"").assert_problems(&[&format!("{name}:Items!H4: error: t.long")]);
        with("long = \"f64?\"").assert_problems(&[&format!("{name}:Items!H4: error: t.long")]);
        assert_eq!(
            with("found = \"string?\"").column("found"),
            json!(["2024-02-29", null])
        );
        assert_eq!(
            with("broken = { type = \"u8?\", null = [\"#DIV/0!\"] }").column("broken"),
            json!([null, null])
        );
    }
}

#[test]
fn a_formula_needs_a_stored_result() {
    let with = |fields| {
        game(
            fields,
            json!([["id", "stored", "unstored"], [1]]),
            |sheet| {
                sheet
                    .write(1, 1, Formula::new("=1+1").set_result("2"))
                    .unwrap();
                // This library cannot calculate, and stores 0. The second is filled down past the
                // table's end.
                (1..3).for_each(|row| drop(sheet.write(row, 2, Formula::new("=1+1"))));
            },
        )
    };
    assert_eq!(with("stored = \"u8\"").column("stored"), json!([2]));
    with("unstored = { type = \"u8\", default = 0 }").assert_problems(&[
        "t.xlsx:Items!C2: error: t.unstored: found a formula with no stored result",
        "t.xlsx:Items!A3: error: t.id: found nothing",
        "t.xlsx:Items!C3: error: t.unstored: found a formula with no stored result",
    ]);
    with("")
        .edited(
            "\"t.xlsx\"",
            "{ path = \"t.xlsx\", where = { unstored = 2 } }",
        )
        .assert_problems(&[
            "t.xlsx:Items!C2: error: found a formula with no stored result",
            "t.xlsx:Items!C3: error: found a formula with no stored result",
        ]);
}

#[test]
fn only_a_workbook_that_was_calculated_has_results_of_zero() {
    let calculated = |result: &str| {
        let written = workbook(json!([["id", "x"], [1]]), |sheet| {
            drop(sheet.write(1, 1, Formula::new("=1-1")))
        });
        let (mut old, mut new) = (
            zip::ZipArchive::new(Cursor::new(written)).unwrap(),
            zip::ZipWriter::new(Cursor::new(Vec::new())),
        );
        for index in 0..old.len() {
            let part = old.by_index(index).unwrap();
            new.start_file(
                part.name().unwrap().to_string(),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
            let xml = std::io::read_to_string(part)
                .unwrap()
                .replace(" fullCalcOnLoad=\"1\"", "");
            new.write_all(
                xml.replace("</f><v>0</v>", &format!("</f>{result}"))
                    .as_bytes(),
            )
            .unwrap();
        }
        Game::table("\"t.xlsx\"", "x = \"u8?\"").file("t.xlsx", new.finish().unwrap().into_inner())
    };
    assert_eq!(calculated("<v>0</v>").column("x"), json!([0]));
    for none in ["", "<v/>", "<v></v>"] {
        calculated(none).assert_problems(&[
            "t.xlsx:Items!B2: error: t.x: found a formula with no stored result",
        ]);
    }
}

#[test]
fn numbers_are_read_as_the_spreadsheet_shows_them() {
    let column = |ty: &str, cell: Value| {
        game(
            &format!("x = {ty:?}"),
            json!([["id", "x"], [1, cell]]),
            |_| {},
        )
    };
    assert_eq!(column("u8", json!(1.1 * 100.0)).column("x"), json!([110]));
    assert_eq!(
        column("string", json!(0.1 + 0.2)).column("x"),
        json!(["0.3"])
    );
    assert_eq!(
        column("f64", json!(1.0 / 3.0)).column("x"),
        json!([1.0 / 3.0])
    );
    assert_eq!(column("f64", json!(1e18)).column("x"), json!([1e18]));
    assert_eq!(
        column("list<f32>", json!(1.125)).column("x"),
        json!([[1.125]])
    );
    assert_eq!(
        column("u64", json!(999_999_999_999_999_u64)).column("x"),
        json!([999_999_999_999_999_u64])
    );
    assert_eq!(
        column("u64", json!("18446744073709551615")).column("x"),
        json!([u64::MAX])
    );
    column("u64", json!(1e15)).assert_problems(&[
        "t.xlsx:Items!B2: error: t.x: found 1000000000000000, expected 15 digits at most",
    ]);
    column("u64", json!(123_456_789_012_345.6))
        .assert_problems(&["t.xlsx:Items!B2: error: t.x: found 123456789012345.6"]);
}

#[test]
fn dates_and_times_are_iso_8601_in_strings_and_errors_in_numbers() {
    let with = |fields| {
        game(fields, json!([["id", "x"], [1], [2], [3]]), |sheet| {
            let moment = ExcelDateTime::parse_from_str("2030-01-02 03:04:05").unwrap();
            sheet
                .write_with_format(
                    1,
                    1,
                    moment,
                    &Format::new().set_num_format("yyyy-mm-dd hh:mm"),
                )
                .unwrap();
            sheet
                .write_with_format(2, 1, 0.0625, &Format::new().set_num_format("hh:mm"))
                .unwrap();
            sheet
                .write_with_format(3, 1, 1.5, &Format::new().set_num_format("[h]:mm:ss"))
                .unwrap();
        })
    };
    assert_eq!(
        with("x = \"string\"").column("x"),
        json!(["2030-01-02T03:04:05", "01:30:00", "36:00:00"])
    );
    with("x = \"list<f64>\"").assert_problems(&[
        "t.xlsx:Items!B2: error",
        "t.xlsx:Items!B3: error",
        "t.xlsx:Items!B4: error",
    ]);
}

#[test]
fn a_merged_range_gives_its_value_to_every_cell() {
    let fields = "a = \"string?\"\nb = \"string?\"";
    let merged = game(
        fields,
        json!([["id", "a", "b"], [1], [2], [3], [], [4]]),
        |sheet| {
            merge(sheet, (1, 1), (2, 2), "block");
            merge(sheet, (3, 2), (4, 2), "tall");
            sheet.write(2, 2, "hidden under the block").unwrap();
        },
    );
    assert_eq!(merged.column("a"), json!(["block", "block", null, null]));
    assert_eq!(merged.column("b"), json!(["block", "block", "tall", null]));

    let two_levels = |fields| {
        game(
            fields,
            json!([[], [null, "a", "b"], [1, "x", "y"]]),
            |sheet| {
                merge(sheet, (0, 0), (1, 0), "id");
                merge(sheet, (0, 1), (0, 2), "letters");
            },
        )
    };
    assert_eq!(
        two_levels(fields).records_in("t", "fr"),
        json!([{ "id": 1, "a": "x", "b": "y" }])
    );
    assert_eq!(two_levels("").column("id"), json!([1]));
    two_levels("letters = \"list<string>\"").assert_problems(&[
        "t.xlsx:Items!B2: error: found \"a\" in a row that the header is merged down into",
        "t.xlsx:Items!C3: error: found \"y\" in a second column under `letters`",
    ]);
}

#[test]
fn a_banner_is_not_a_record() {
    let bannered = game(
        "name = \"string\"",
        json!([["id", "name"], [], [1, "Bow"]]),
        |sheet| merge(sheet, (1, 0), (1, 3), "Weapons"),
    );
    assert_eq!(bannered.column("id"), json!([1]));
    bannered.assert_problems(&["t.xlsx:Items!A2: warning: this row is one merged cell"]);
}

#[test]
fn rows_that_describe_the_columns_can_be_skipped() {
    let typed = game("", json!([["id"], ["int"], [], ["The key"], [1]]), |_| {})
        .file("t.csv", "id\nint\n\nThe key\n1\n");
    let typed = typed.edited("\"t.xlsx\"", "{ path = \"t.xlsx\", skip = 2 }");
    assert_eq!(typed.column("id"), json!([1]));
    assert_eq!(typed.edited("t.xlsx", "t.csv").column("id"), json!([1]));
}

#[test]
fn a_cell_merged_across_a_part_of_the_table_may_be_a_record() {
    let rows = json!([["id", "name", "note"], [], [1, "Bow"]]);
    let game = game("name = \"string\"", rows, |sheet| {
        merge(sheet, (1, 0), (1, 1), "Weapons")
    });
    game.assert_problems(&[
        "t.xlsx:Items!A2: error: this row is one merged cell across a part of the table",
    ]);
    assert_eq!(
        game.edited("\"t.xlsx\"", "{ path = \"t.xlsx\", allow = \"heading\" }")
            .column("id"),
        json!([1])
    );
}

#[test]
fn a_second_worksheet_with_the_same_columns_is_not_passed_over() {
    let mut workbook = Workbook::new();
    for (name, id) in [("Items", 1), ("More items", 2)] {
        fill(
            workbook.add_worksheet().set_name(name).unwrap(),
            json!([["id", "name"], [id, "Bow"]]),
        );
    }
    let game = Game::table("\"t.xlsx\"", "").file("t.xlsx", workbook.save_to_buffer().unwrap());
    game.assert_problems(&[
        "t.xlsx:Items!A1: error: the worksheet `More items` has the same columns as this one",
    ]);
    assert_eq!(
        game.edited("\"t.xlsx\"", "{ path = \"t.xlsx\", sheet = \"Items\" }")
            .column("id"),
        json!([1])
    );
}

#[test]
fn worksheets_are_chosen_by_name_and_lock_files_are_skipped() {
    let mut workbook = Workbook::new();
    for (name, id) in [("Old", 1), ("Items", 2), ("Quest items ", 3)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        fill(
            sheet.set_hidden(id == 1).set_active(id == 2),
            json!([["id"], [id], [], ["id"], [id + 10]]),
        );
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let with = |settings: &str| {
        Game::table(&format!("{{ path = \"*.xlsx\", {settings} }}"), "")
            .file("t.xlsx", &bytes)
            .file("~$t.xlsx", "lock")
    };
    assert_eq!(with("header = 4").column("id"), json!([12]));
    assert_eq!(
        with("header = 4, sheet = \"Old\"").column("id"),
        json!([11])
    );
    assert_eq!(
        with("header = 4, sheet = \"quest items\"").column("id"),
        json!([13])
    );
    with("header = 5").assert_problems(&["t.xlsx:Items!A5: error: found \"12\", expected a header with the columns id; or set `sheet` to one of Old, Quest"]);
    with("sheet = \"Itms\"").assert_problems(&[
        "lorepack.toml:5:10: error: cannot read t.xlsx: it has no worksheet `Itms`; did you mean `Items`?",
    ]);
    with("delimiter = \";\"")
        .assert_problems(&["lorepack.toml:5:41: error: source of t: `delimiter` needs CSV"]);
}

#[test]
fn a_missing_header_shows_the_closest_row() {
    let rows = json!([["Items"], ["number", "nmae"], [1, "x"]]);
    game("name = \"string\"", rows, |_| {}).assert_problems(&[
        "t.xlsx:Items!A2: error: found \"number, nmae\", expected a header with the columns id, name",
    ]);
}

#[test]
fn far_cells_cost_nothing() {
    let far = game("", json!([["id"], [1]]), |sheet| {
        sheet
            .write(1_048_575, 0, 2)
            .unwrap()
            .write(1_048_575, 16_383, "the end")
            .unwrap();
    });
    assert_eq!(far.column("id"), json!([1, 2]));
}

#[test]
fn workbooks_past_a_limit_or_damaged_are_refused() {
    let refused = |bytes: &[u8], reason: &str| {
        let expected = format!("lorepack.toml:5:10: error: cannot read t.xlsx: {reason}");
        Game::table("\"t.xlsx\"", "")
            .file("t.xlsx", bytes)
            .assert_problems(&[&expected]);
    };
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(b"<workbook/>").unwrap();
    let mut declares_a_gigabyte = archive.finish().unwrap().into_inner();
    let directory = declares_a_gigabyte
        .windows(4)
        .position(|it| it == b"PK\x01\x02")
        .unwrap();
    declares_a_gigabyte[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    refused(
        &declares_a_gigabyte,
        "it unpacks to more than the limit of 512 MiB",
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive
        .start_file("sheet.xml", zip::write::SimpleFileOptions::default())
        .unwrap();
    std::io::Write::write_all(&mut archive, "</v>".repeat(10_100_000).as_bytes()).unwrap();
    refused(
        &archive.finish().unwrap().into_inner(),
        "it has a worksheet past the limit of 10000000 filled cells",
    );

    let rows = Value::from_iter((0..17_000).map(|id| json!([id, if id == 0 { "x" } else { "" }])));
    let long_text_in_every_row = workbook(rows, |sheet| {
        merge(sheet, (0, 1), (16_999, 1), &"x".repeat(32_000))
    });
    refused(
        &long_text_in_every_row,
        "its worksheet is past the limit of 10000000 filled cells and 512 MiB of text",
    );
    let mut damaged = SAVED[1].1.to_vec();
    damaged[3994] = 0;
    Game::table("\"t.xls\"", "")
        .file("t.xls", damaged)
        .assert_problems(&["lorepack.toml:5:10: error: cannot read t.xls: it is damaged"]);
    let sparse = game("m = \"map<string, u8>\"", json!([["id"]]), |sheet| {
        (1..4000).for_each(|at| {
            drop(
                sheet
                    .write(0, at, format!("m.{at}"))
                    .unwrap()
                    .write(at.into(), 0, at),
            )
        });
    });
    sparse.assert_problems(&[
        "t.xlsx:Items!A1: error: found 3999 rows of the 4000 columns that are read, which is past the limit",
    ]);
    refused(b"id\n1\n", "it is not an xlsx workbook");
    refused(&SAVED[0].1[..3000], "it is not an xlsx workbook");
}

#[test]
fn worksheets_are_drafted_under_their_own_names_and_linked() {
    let mut workbook = Workbook::new();
    fill(
        workbook.add_worksheet().set_name("Biomes").unwrap(),
        json!([["id", "heat"], ["fen", 1], ["ash", 9]]),
    );
    fill(
        workbook.add_worksheet().set_name("Herbs").unwrap(),
        json!([["id", "biome"], [1, "ash"], [2, "fen"]]),
    );
    fill(
        workbook.add_worksheet().set_name("Sheet3").unwrap(),
        json!([["id", "size"], [1, 2], [2, 3]]),
    );
    let game = Game::new("").file("game.xlsx", workbook.save_to_buffer().unwrap());
    std::fs::remove_file(game.0.path().join("lorepack.toml")).unwrap();
    let manifest = lorepack_compiler::draft(game.0.path()).unwrap().manifest;
    for part in [
        "[tables.Herbs]",
        "biome = \"ref<Biomes>\"",
        "[tables.game_Sheet3]",
    ] {
        assert!(manifest.contains(part), "{manifest}");
    }
}

#[test]
fn a_misplaced_sheet_is_shown_its_place() {
    Game::table("\"t.xlsx\"\nsheet = \"Items\"", "").assert_problems(&[
        "lorepack.toml:6:1: error: t: unknown setting `sheet`; it goes within the source",
    ]);
    let failure = lorepack_compiler::compile(&Game::table("\"t.xlsx:Items\"", "").0)
        .unwrap_err()
        .to_string();
    assert!(
        failure.contains(r#"write { path = "t.xlsx", sheet = "Items" }"#),
        "{failure}"
    );
}
