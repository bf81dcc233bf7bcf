//! CSV and TSV as people and spreadsheets save them.

mod common;

use common::Game;
use serde_json::json;

const FIELDS: &str = "name = \"string\"\nweight = \"f64?\"\nrare = \"bool\"";
const CLEAN: &str =
    "id,name,weight,rare\n1,\"Épée, \"\"lourde\"\"\nà deux mains\",1.5,true\n12,Écu,,false\n";

fn sheet(content: impl AsRef<[u8]>) -> Game {
    Game::table("\"t.csv\"", FIELDS).file("t.csv", content)
}

fn with_source(settings: &str, content: impl AsRef<[u8]>) -> Game {
    Game::table(&format!("{{ path = \"t.csv\", {settings} }}"), FIELDS).file("t.csv", content)
}

#[test]
fn the_clean_file_is_read_right() {
    let expected = json!([
        { "id": 1, "name": "Épée, \"lourde\"\nà deux mains", "weight": 1.5, "rare": true },
        { "id": 12, "name": "Écu", "weight": null, "rare": false },
    ]);
    assert_eq!(sheet(CLEAN).records_in("t", "fr"), expected);
}

#[test]
fn other_ways_of_saving_it_give_the_same_pack() {
    let clean = sheet(CLEAN).files();
    let semicolons = CLEAN.replace(',', ";").replace("Épée;", "Épée,");
    let retyped = CLEAN
        .replace("12,", "12.0,")
        .replace("\n1,", "\n'1,")
        .replace("true", " YES")
        .replace("false", "FAUX");
    let spaced = r#"id, "name", weight, rare
1, "Épée, ""lourde""
à deux mains", 1.5, true
 12, Écu  , , false
"#;
    let reordered = r#"rare,notes,name,id,weight
0,unused,Écu,12,
1,,"Épée, ""lourde""
à deux mains",1,1.50
"#;
    for content in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().to_owned(),
        semicolons.replace(';', "\t"),
        format!("sep=;\n{}", semicolons.replace("1.5", "1,5")),
        format!("Items of the game,,,\n,,,\n\n{CLEAN}"),
        CLEAN.replace("\n12", "\n\n,,,\n \n12") + ",,,\n\n",
        CLEAN.replace("id,name,weight,rare", " ID ,Name,WEIGHT ,\"rare\",,"),
        retyped,
        spaced.to_owned(),
        CLEAN.replace("\n12", "\nid,name,weight,rare\n12"),
        CLEAN
            .replace("rare\n", "rare,,\n")
            .replace("true", "true,,a note"),
        CLEAN.replace("Écu,,", "\"Écu\" , ,"),
        reordered.to_owned(),
    ] {
        assert_eq!(sheet(&content).files(), clean, "{content}");
    }
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(CLEAN.encode_utf16())
        .flat_map(u16::to_le_bytes);
    assert_eq!(sheet(utf16.collect::<Vec<_>>()).files(), clean);

    for (settings, content) in [
        (
            "comment = \"#\"",
            CLEAN.replace("\n12", "\n# later,,,,,too many\n12"),
        ),
        (
            "comment = \"#\"",
            CLEAN.replace("\n12", "\n# sizes,\"big ones\n12"),
        ),
        ("header = 2", format!("id,name,weight,rare\n{CLEAN}")),
        ("delimiter = \"^\"", semicolons.replace(';', "^")),
    ] {
        assert_eq!(with_source(settings, &content).files(), clean, "{content}");
    }
}

#[test]
fn quotes_typed_by_hand_are_text() {
    let game = sheet("id,name,rare\n1,\"Lucky\" coin,1\n2,5\" nail,0\n");
    assert_eq!(game.column("name"), json!(["\"Lucky\" coin", "5\" nail"]));
}

#[test]
fn an_eight_bit_encoding_must_be_named() {
    let content = b"id,name,weight,rare\n1,\xc9cu,,1\n";
    sheet(content).assert_problems(&[
        "t.csv:2:3: error: found bytes that are not UTF-8; save the file as UTF-8, or name",
    ]);
    assert_eq!(
        with_source("encoding = \"windows-1252\"", content).column("name"),
        json!(["Écu"])
    );
}

#[test]
fn a_number_with_two_readings_needs_decimal() {
    let content = "id;name;weight;rare\n1;a;1,234;1\n2;b;1.250;1\n3;c;0,5;1\n4.000;d;;1\n";
    sheet(content).assert_problems(&[
        "t.csv:2:5: error: t.weight: found \"1,234\", expected a number with one reading",
        "t.csv:3:5: error: t.weight: found \"1.250\", expected a number with one reading",
        "t.csv:5:1: error: t.id: found \"4.000\", expected a number with one reading",
    ]);
    let settled = with_source("decimal = \",\"", content);
    assert_eq!(settled.column("weight"), json!([1.234, 1250.0, 0.5, null]));
    assert_eq!(settled.column("id"), json!([1, 2, 3, 4000]));
}

#[test]
fn what_a_spreadsheet_rounded_is_refused() {
    let game = Game::table("\"t.csv\"", "code = \"u64\"")
        .file("t.csv", "id,code\n1,1.23457E+11\n2,18446744073709551615\n");
    game.assert_problems(&[
        "t.csv:2:3: error: t.code: found \"1.23457E+11\", expected all the digits",
    ]);
}

#[test]
fn places_are_right_with_any_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let content = "id,name,weight,rare\n\n1,\"琥珀\nx\",heavy,1\n\n2,琥珀,1,\nx,b,1,0\n"
            .replace('\n', line_end);
        sheet(content).assert_problems(&[
            "t.csv:4:4: error: t.weight: found \"heavy\", expected a finite number",
            "t.csv:6:8: error: t.rare: found nothing, expected true or false",
            "t.csv:7:1: error: t.id: found \"x\", expected an integer from 0 to 4294967295",
        ]);
    }
}

#[test]
fn broken_structure_is_never_read_as_data() {
    let header = "id,name,weight,rare\n";
    for (rows, problem) in [
        (
            "1,\"Épée,1,1\n2,Écu,2,0\n",
            "t.csv:2:3: error: this quote is not closed",
        ),
        (
            "1,\"Épée,1,1\n2,\"Écu\",2,0\n",
            "t.csv:2:3: error: this quote is not closed",
        ),
        (
            "1,Épée, lourde,1,1\n",
            "t.csv:2:18: error: found \"1\" past the header's last column",
        ),
    ] {
        sheet(format!("{header}{rows}")).assert_problems(&[problem]);
    }
    sheet("id,name,rare,name\n")
        .assert_problems(&["t.csv:1:14: error: found a second column `name`"]);
    sheet("1,Épée,1,1\n").assert_problems(&[
        "t.csv:1:1: error: found \"1, Épée, 1, 1\", expected a header with the columns id,",
    ]);
    sheet("").assert_problems(&["t.csv:1:1: error: found no rows"]);
}

#[test]
fn a_cell_holds_a_list_by_separator_or_as_json() {
    let lists = |ty: &str, rows: &str| {
        Game::table("\"t.csv\"", &format!("list = {ty}")).file("t.csv", format!("id,list\n{rows}"))
    };
    assert_eq!(
        lists("\"list<u8>\"", "1,1; 2;\n2,\"[3, 4]\"\n3,\n4,5").column("list"),
        json!([[1, 2], [3, 4], [], [5]])
    );
    assert_eq!(
        lists("\"list<u8?>\"", "1,1;;3").column("list"),
        json!([[1, null, 3]])
    );
    assert_eq!(
        lists("{ type = \"list<u8>\", separator = \",\" }", "1,\"1,2\"").column("list"),
        json!([[1, 2]])
    );
    let strings = lists("\"list<string>\"", "1,[Rare] ring;b\n2,\"[\"\"a;b\"\"]\"");
    assert_eq!(
        strings.column("list"),
        json!([["[Rare] ring", "b"], ["a;b"]])
    );
    assert_eq!(
        lists("\"list<text>\"", "1,[{key}] Open").column("list"),
        json!([["[{key}] Open"]])
    );
    lists("\"list<f64>\"", "1,\"100,200,300\"\n2,\"[1 2]\"").assert_problems(&[
        "t.csv:2:3: error: t.list: found \"100,200,300\", expected numbers separated by `;`",
        "t.csv:3:3: error: t.list: found \"[1 2]\", which is not valid JSON",
    ]);
}

#[test]
fn a_point_before_three_digits_is_refused_where_semicolons_suggest_it_groups() {
    let content = "id;name;weight;rare\n1;a;1.250;1\n2;b;900;1\n";
    sheet(content).assert_problems(&[
        "t.csv:2:5: error: t.weight: found \"1.250\", expected a number with one reading",
    ]);
    assert_eq!(
        sheet(content.replace("900", "0.5")).column("weight"),
        json!([1.25, 0.5])
    );
    assert_eq!(
        sheet(content.replace(';', ",")).column("weight"),
        json!([1.25, 900.0])
    );
}

#[test]
fn decimal_also_governs_null_and_does_not_join_a_lists_numbers() {
    let game = |field: &str, rows: &str| {
        Game::table(r#"{ path = "t.csv", decimal = "," }"#, field)
            .file("t.csv", format!("id\tn\n{rows}"))
    };
    let nullable = game(
        r#"n = { type = "i32?", null = [-1] }"#,
        "1\t-1.000\n2\t-1,0\n",
    );
    assert_eq!(nullable.column("n"), json!([-1000, null]));
    assert_eq!(
        game(r#"n = "list<f64>""#, "1\t1,5\n").column("n"),
        json!([[1.5]])
    );
    game(r#"n = "list<u32>""#, "1\t101 102 103\n")
        .assert_problems(&["t.csv:2:3: error: t.n: found \"101 102 103\""]);
}

#[test]
fn rows_are_never_lost_to_a_second_header_or_to_stray_quotes() {
    let two_headers = sheet("id,name,wieght,rare\n1,a,1,1\nid,name,weight,rare\n2,b,2,0\n");
    two_headers.assert_problems(&["t.csv:1:1: error: this row could be the header, and so could"]);
    let quotes = "id,name,weight,rare\n1,\"Run!,1,1\n2,b,2,0\n3,Nail 9\",3,0\n";
    sheet(quotes).assert_problems(&[
        "t.csv:2:3: error: a quote makes one row of lines that each look like one",
    ]);
    sheet(quotes.replace(',', "\t")).assert_problems(&["t.csv:2:3: error: a quote makes one row"]);
    sheet("id,rare,weight,name\n1,1,1,\"Sharp.\nOld, long, heavy, dull.\"\n").assert_problems(&[]);
    sheet("id,rare,name,,\n1,1,Sharp, and shiny,,\n")
        .assert_problems(&["t.csv:2:11: error: found \" and shiny\" past"]);
    sheet("id,rare,name,weight\n1,1,Sword of fi")
        .assert_problems(&["t.csv:2:5: error: the file ends in the middle"]);
    sheet("id,rare,name,weight\n")
        .assert_problems(&["lorepack.toml:5:10: error: t.csv has no rows"]);
}

#[test]
fn a_lone_null_is_an_element_where_elements_can_be_null() {
    let column = |ty: &str| {
        let field = format!("n = {{ type = {ty:?}, null = [-1] }}");
        let game = Game::table("\"t.csv\"", &field).file("t.csv", "id,n\n1,-1\n");
        game.column("n")
    };
    assert_eq!(column("list<i8?>"), json!([[null]]));
    assert_eq!(column("list<i8>"), json!([[]]));
    assert_eq!(column("list<i8>?"), json!([null]));
}
