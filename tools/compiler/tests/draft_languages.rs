//! A draft finds a game's languages, wherever they are.

mod common;

use common::drafts::{assert_lines, drafted, found};
use serde_json::json;

const ITEMS: (&str, &str) = (
    "t.json",
    r#"[{"id": "axe", "cost": 1}, {"id": "bow", "cost": 2}]"#,
);
const NAMED: (&str, &str) = (
    "t.json",
    r#"[{"name": "Great Axe", "cost": 1}, {"name": "Bow", "cost": 2}]"#,
);

fn android(axe: &str, bow: &str) -> String {
    format!(
        r#"<resources><string name="axe_name">{axe}</string><string name="bow_name">{bow}</string></resources>"#
    )
}

#[test]
fn a_name_is_found_in_each_language() {
    let xliff = r#"<xliff version="1.2"><file source-language="en" target-language="fr"><body>
        <trans-unit id="axe"><source>Great Axe</source><target>Hache</target></trans-unit>
        </body></file></xliff>"#;
    let games: [&[(&str, &str)]; 12] = [
        &[
            ("en/t.csv", "id,name,cost\n1,Great Axe,3\n"),
            ("fr/t.csv", "id,name,cost\n1,Hache,3\n"),
        ],
        &[
            ("t.csv", "id,name,cost\n1,Great Axe,3\n"),
            ("t_fr.csv", "id,name\n1,Hache\n"),
        ],
        &[("t.csv", "id,name,name_fr\n1,Great Axe,Hache\n")],
        &[(
            "t.csv",
            "Key,Id,English(en),French(fr)\nAxe,1,Great Axe,Hache\n",
        )],
        &[
            ITEMS,
            ("s-eng.json", r#"{"axe": "Great Axe"}"#),
            ("s-fra.json", r#"{"axe": "Hache"}"#),
        ],
        &[
            ITEMS,
            ("values/s.xml", &android("Great Axe", "Bow")),
            ("values-fr/s.xml", &android("Hache", "Arc")),
        ],
        &[
            ITEMS,
            ("s.properties", "item.axe.name=Great Axe\nitem.bow.name=Bow"),
            ("s_fr.properties", "item.axe.name=Hache"),
        ],
        &[ITEMS, ("fr.xlf", xliff)],
        &[
            (
                "t.json",
                r#"[{"id": "Axe", "label": "Great Axe"}, {"id": "Bow", "label": "Bow"}]"#,
            ),
            (
                "French/a/axes.xml",
                "<texts><Axe.label>Hache</Axe.label></texts>",
            ),
            (
                "French/a/bows.xml",
                "<texts><Bow.label>Arc</Bow.label></texts>",
            ),
            ("French/menu.xml", "<texts><Quit>Quitter</Quit></texts>"),
        ],
        &[NAMED, ("French.properties", "Great Axe = Hache\nBow = Arc")],
        &[
            (
                "t.json",
                r#"[{"id": 1, "name": {"str": "Great Axe", "ctxt": "tool"}}, {"id": 2, "name": "Bow"}]"#,
            ),
            (
                "fr.po",
                "msgctxt \"tool\"\nmsgid \"Great Axe\"\nmsgstr \"Hache\"\n",
            ),
        ],
        &[
            ("t.json", r#"[{"id": 1, "nameKey": "AXE"}]"#),
            (
                "texts.csv",
                "keys,en,fr\nAXE,Great Axe,Hache\nQUIT,Quit,Quitter\n",
            ),
        ],
    ];
    for files in games {
        let (game, draft) = drafted(files);
        assert_eq!(
            found(&game, "t", "en", "great"),
            ["Great Axe"],
            "{}",
            draft.manifest
        );
        assert_eq!(
            found(&game, "t", "fr", "hache"),
            ["Hache"],
            "{}",
            draft.manifest
        );
        game.assert_problems(&[]);
    }
}

#[test]
fn an_id_that_a_catalog_has_is_not_replaced_by_its_text() {
    let po = |fox: &str, nip: &str| {
        format!("msgid \"fox\"\nmsgstr \"{fox}\"\n\nmsgid \"nip\"\nmsgstr \"{nip}\"\n")
    };
    let (game, _) = drafted(&[
        (
            "beasts.json",
            r#"[{"slug": "fox", "moves": [{"attack": "nip"}]}]"#,
        ),
        ("moves.json", r#"[{"slug": "nip", "power": 2}]"#),
        ("en.po", &po("Red Fox", "Bite")),
        ("fr.po", &po("Renard", "Morsure")),
    ]);
    let expected = json!([{"slug": "fox", "moves": [{"attack": "nip"}], "name": "Renard"}]);
    assert_eq!(game.records_in("beasts", "fr"), expected);

    // With no file in the default language, an id could pass for a source text.
    let (game, _) = drafted(&[
        ("t.json", r#"[{"id": 1, "attack": "nip"}]"#),
        ("fr.po", &po("Renard", "Morsure")),
    ]);
    assert_eq!(game.records_in("t", "fr")[0]["attack"], "nip");
}

#[test]
fn names_in_another_script_decide_the_default_language() {
    for (name, tag) in [
        ("木の棒", "ja"),
        ("木棍", "zh"),
        ("몽둥이", "ko"),
        ("Дубина", "ru"),
        ("Gourdin", "en"),
    ] {
        let (_, draft) = drafted(&[("t.csv", &format!("id,name\n1,{name}\n"))]);
        assert_lines(&draft, &format!("default_language = \"{tag}\"  # guess"));
    }
}
