//! First manifests, drafted from files.

mod common;

use common::drafts::{assert_lines, drafted, drafted_from};
use common::{Game, assert_contains};
use lorepack_compiler::draft;
use serde_json::json;

#[test]
fn types_and_nulls_come_from_every_row() {
    let mut content =
        "id,late,signed,huge,vast,code,rare,is_new,gap,unset,Max HP,tags,price,blank\n".to_owned();
    for id in 0..5000 {
        content += &format!("{id},1,1,1,1,1,yes,0,1,1,1,1;2,1,\n");
    }
    // Only the last row has the values that decide the types.
    content +=
        "5000,0.5,-1,18446744073709551615,18446744073709551616,007,No,1,,NULL,1,3,\"1,250\",\n";
    let (game, draft) = drafted(&[("t.csv", &content)]);
    assert_lines(
        &draft,
        r#"key = "id"
        late = "f64"
        signed = "i32"
        huge = "u64"
        vast = "string"
        code = "string"
        rare = "bool"
        is_new = "u32"
        gap = "u32?"
        unset = { type = "u32?", null = ["NULL"] }  # guess
        Max_HP = { type = "u32", from = "Max HP" }
        tags = "list<u32>"  # guess
        price = "string"  # guess
        blank = "string?"  # guess"#,
    );
    assert_eq!(game.records_in("t", "en")[5000]["code"], "007");
    game.assert_problems(&[]);
}

#[test]
fn keys_and_refs_are_found() {
    let (_, draft) = drafted(&[
        ("abilities.csv", "id,parent_id\n1,\n2,1\n"),
        (
            "monsters.csv",
            "level,slug,hidden_ability_id,color_id,colors\n1,wolf,2,1,1\n1,bear,1,9,1\n",
        ),
        ("monster_colors.csv", "id\n1\n"),
        ("drops.csv", "monster,slot\nwolf,1\nwolf,2\nbear,1\n"),
        ("log.csv", "id,x\n1,1\n1,1\n"),
    ]);
    assert_lines(
        &draft,
        r#"parent_id = "ref<abilities>?"  # guess
        key = "slug"  # guess
        hidden_ability_id = "ref<abilities>"  # guess
        color_id = "u32"  # guess
        colors = "u32"
        key = ["monster", "slot"]  # guess
        monster = "ref<monsters>"  # guess
        key = "$row"  # guess"#,
    );
}

#[test]
fn documents_give_structs_lists_maps_and_rows_wherever_they_are() {
    let (game, draft) = drafted(&[
        (
            "t.json",
            r#"{
                "version": 2,
                "rows": [
                    { "id": 1, "size": { "x": 1 }, "at": { "5": 0.5 }, "any": 1, "digits": "12" },
                    { "id": 2, "any": {}, "tags": ["a"] }
                ]
            }"#,
        ),
        ("by_name.yaml", "wolf: { hp: 1 }\nbear: { hp: 2 }"),
        ("spells/a.toml", "slug = \"a\""),
        ("spells/b.toml", "slug = \"b\""),
        ("Cargo.toml", "[package]"),
    ]);
    assert_lines(
        &draft,
        r#"source = { path = "t.json", rows = "rows" }  # guess
        size = "t_size?"
        [structs.t_size]
        at = "map<string, f64>"  # guess
        any = "json"  # guess
        digits = "string?"
        tags = "list<string>"
        key = { type = "string", from = "$key" }
        source = "spells/*.toml"  # guess"#,
    );
    assert_eq!(draft.tables, 3);
    assert_eq!(
        game.records_in("spells", "en"),
        json!([{ "slug": "a" }, { "slug": "b" }])
    );
}

#[test]
fn languages_are_found_in_columns_members_rows_and_catalogs() {
    let (game, _) = drafted(&[
        (
            "t.csv",
            "id,name_en,name_pt_BR,hint\n1,Bow,Arco,Heavy\n2,Axe,,Light\n",
        ),
        (
            "t_prose.csv",
            "t_id,language,story\n1,en,Old\n1,pt_BR,Velho\n",
        ),
        ("po/pt_BR.po", "msgid \"Heavy\"\nmsgstr \"Pesado\"\n"),
        (
            "quests.json",
            r#"[{ "id": 1, "title": { "en": "Hunt", "pt_BR": "Caça" } }]"#,
        ),
        ("ui/en.json", r#"{ "quit": "Quit" }"#),
        ("ui/pt_BR.json", r#"{ "quit": "Sair" }"#),
    ]);
    let expected = json!([
        { "id": 1, "name": "Arco", "hint": "Pesado", "story": "Velho" },
        { "id": 2, "name": "Axe", "hint": "Light", "story": null },
    ]);
    assert_eq!(game.records_in("t", "pt-BR"), expected);
    assert_eq!(
        game.records_in("quests", "pt-BR"),
        json!([{ "id": 1, "title": "Caça" }])
    );
    assert_eq!(
        game.records_in("ui", "pt-BR"),
        json!([{ "id": "quit", "text": "Sair" }])
    );

    let (game, _) = drafted(&[
        ("t.csv", "id\n1\n"),
        ("languages.csv", "id,tag\n5,fr\n9,en\n"),
        (
            "t_names.csv",
            "t_id,local_language_id,name\n1,5,Loup\n1,9,Wolf\n",
        ),
    ]);
    assert_eq!(game.column("name"), json!(["Loup"]));
}

#[test]
fn sheets_are_read_as_people_save_them() {
    let records = |content: &str| {
        let (game, _) = drafted(&[("t.csv", content)]);
        game.records_in("t", "en")
    };
    let clean = records("id,weight\n1,1.5\n2,2\n");
    for content in [
        "\u{feff}Items\r\n\r\nid;weight\r\n1;1,5\r\n\r\n2;2\r\n",
        "id\tweight\n# heavy ones\n1\t1.5\n2\t2",
        "id,weight,,\n1.0,1.5,,\n2.0,2,,\n",
    ] {
        assert_eq!(records(content), clean, "{content}");
    }
    let (game, draft) = drafted_from(
        Game::new("")
            .file("t.xlsx", include_bytes!("files/saved.xlsx"))
            .file("~$t.xlsx", "lock"),
    );
    assert_eq!(
        game.records_in("t", "en")[0],
        json!({ "id": 1, "name": "Épée", "weight": 1.5, "rare": true, "found": "2024-02-29", "broken": null })
    );
    assert_contains(&draft.notes.concat(), "t.broken: errors such as `#REF!`");
}

#[test]
fn what_cannot_be_built_is_left_out_with_its_reason() {
    let game = Game::new("")
        .file("t.csv", "id,x,x,\"a\n[pack]\"\n1,2,3,4\n")
        .file("latin.csv", b"id\n\xe9\n")
        .file("broken.json", "[{")
        .file("open.csv", "id,t_id\n1,1\n2,\"x\n")
        .file("empty.csv", "id\n")
        .file("notes.lua", "return {}")
        .file("readme.txt", "Hello, and welcome.")
        .file("icon.png", "")
        .file("old.xlsb", "");
    let (game, draft) = drafted_from(game);
    assert_eq!(
        game.records_in("t", "en"),
        json!([{ "id": 1, "x": [2, 3], "a_pack": 4 }])
    );
    let reasons = [
        "notes.lua, old.xlsb: the extension names no format",
        "broken.json:1:2: not valid JSON",
        "empty.csv: it has no rows",
        "latin.csv:2:1: found bytes that are not UTF-8; name its encoding, as in `--encoding",
        "quote is not closed",
        "readme.txt: it is plain text",
    ];
    assert_eq!(draft.omissions.len(), reasons.len(), "{draft:?}");
    for reason in reasons {
        assert_contains(&draft.omissions.join("\n"), reason);
    }
}

#[test]
fn a_folder_without_tables_has_no_draft() {
    let failure = draft(&Game::new("").0).unwrap_err();
    assert_contains(&failure.to_string(), "found no table");
}

#[test]
fn the_header_is_told_from_notes_types_and_data() {
    let mut noted = "id,name,,\n".to_owned();
    for id in 1..9 {
        noted += &format!("{id},x,,\n");
    }
    noted += "9,x,to do,ask\n";
    let (game, _) = drafted(&[("t.csv", &noted)]);
    assert_eq!(game.records_in("t", "en").as_array().unwrap().len(), 9);

    let (game, draft) = drafted(&[
        ("t.csv", "id,hp\nint,int\nKey,Health\n1,5\n"),
        ("bare.csv", "fps,60\nlives,3\n"),
        ("odd.csv", "id,v,n\n1,1.10,1\n2,2,2\n3,3,many\n"),
    ]);
    assert_eq!(game.records_in("t", "en"), json!([{ "id": 1, "hp": 5 }]));
    assert_lines(
        &draft,
        r#"source = { path = "t.csv", skip = 2 }  # guess
        source = { path = "bare.csv", header = ["column_1", "column_2"] }  # guess
        v = "f64"  # guess
        n = "string"  # guess"#,
    );
}

#[test]
fn tables_are_told_from_catalogs() {
    let mut lines = json!({});
    for number in 0..300 {
        lines[format!("line{number}")] = json!("x");
    }
    let (game, _) = drafted(&[
        ("dialogue_en.csv", "id,speaker,text\n1,Ann,Hi\n"),
        ("items/hi_potion.json", r#"{ "effect": "heal" }"#),
        ("items/ether.json", r#"{ "effect": "mana" }"#),
        ("lines.json", &lines.to_string()),
        ("locales/en/menu.json", r#"{ "file": { "quit": "Quit" } }"#),
        (
            "locales/fr/menu.json",
            r#"{ "file": { "quit": "Quitter" } }"#,
        ),
    ]);
    let (rooted, _) = drafted(&[
        ("en.yml", "en: { a: { b: Yes } }"),
        ("fr.yml", "fr: { a: { b: Oui } }"),
        ("de.yml", "de: { c: Ja }"),
    ]);
    assert_eq!(
        rooted.records_in("texts", "fr"),
        json!([{ "id": "a.b", "text": "Oui" }])
    );
    assert_eq!(game.records_in("dialogue_en", "en")[0]["speaker"], "Ann");
    assert_eq!(
        game.records_in("items", "en")[1],
        json!({ "key": "hi_potion", "effect": "heal" })
    );
    assert_eq!(
        game.records_in("lines", "en")[0],
        json!({ "key": "line0", "value": "x" })
    );
    assert_eq!(
        game.records_in("menu", "fr"),
        json!([{ "id": "file.quit", "text": "Quitter" }])
    );
}

#[test]
fn a_name_too_long_for_a_path_gets_no_field() {
    let name = "a.".repeat(5000);
    let (game, draft) = drafted(&[
        ("t.json", &format!(r#"[{{"id": 1, "{name}": 2}}]"#)),
        ("u.csv", &format!("id,{name}\n1,2\n")),
    ]);
    assert_eq!(game.records_in("t", "en")[0]["row_as_written"][&name], 2);
    assert_eq!(
        draft.omissions,
        ["u.csv: it has a heading past the limit of 2000 bytes"]
    );
}
