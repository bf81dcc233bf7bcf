//! The code that is generated for `testdata/oddities`, which is kept in `generated/`, and is used
//! here.

#[path = "generated/oddities.rs"]
mod generated;

use std::fs;
use std::path::Path;

use generated::{Effect, EffectKind, Item, Option_ as Choice, Pack as Shop, Rarity, Tables};
use lorepack::typed::Entry;
use lorepack::{Pack, Record, Result};
use lorepack_codegen::{Model, rust};
use tempfile::TempDir;

/// The game after `edits`, each of which replaces a text in its manifest or its data.
fn pack(edits: &[(&str, &str)]) -> Pack {
    let (folder, mut unused) = (TempDir::new().unwrap(), edits.to_vec());
    for name in ["lorepack.toml", "game.json"] {
        let text = fs::read_to_string(Path::new("../../testdata/oddities").join(name)).unwrap();
        unused.retain(|(old, _)| !text.contains(old));
        fs::write(
            folder.path().join(name),
            edits
                .iter()
                .fold(text, |text, (old, new)| text.replace(old, new)),
        )
        .unwrap();
    }
    assert_eq!(unused, []);
    let (data, languages) = lorepack_compiler::compile(&folder)
        .unwrap()
        .pack
        .into_parts();
    Pack::from_files(data, languages).unwrap()
}

#[test]
fn the_same_types_give_the_same_code() {
    let kept = include_str!("generated/oddities.rs").replace("\r\n", "\n");
    let unimportant = [
        ("\"Épée\"", "\"Dague\""),
        ("en = {}", ""),
        ("gen = \"i64\"", "gen = { type = \"i64\", index = false }"),
    ];
    for edits in [&[][..], &unimportant] {
        assert!(
            rust(&Model::new(&pack(edits)).unwrap()) == kept,
            "run `lorepack gen rust testdata/oddities -o tools/codegen/tests/generated/oddities.rs`"
        );
    }
}

fn assert_reads_the_game(tables: &Tables) -> Result<()> {
    let [sword, bow] = [tables.item().require(1)?, tables.item().require(2)?];
    assert_eq!(
        (sword.name()?, sword.名前()?, sword.extra()?, bow.extra()?),
        ("Épée", "剣", Some("{\"x\":1}"), None)
    );
    assert_eq!(
        (
            sword.r#gen(),
            sword.max_hp_4933(),
            sword.max_mp(),
            bow.max_mp()
        ),
        (-9_007_199_254_740_993, true, Some(3), None)
    );
    assert_eq!((sword._1_b(), sword.a_b()), (Some(0.5), Some(4)));
    assert_eq!(
        [sword.r#type(), bow.r#type()],
        [Rarity::TrèsRare, Rarity::Unknown_]
    );
    assert_eq!([Rarity::TrèsRare as i32, Rarity::Unknown as i32], [5, 10]);
    assert_eq!([sword.class(), bow.class()], [None, Some(Rarity::Common)]);
    assert!(
        matches!(sword.effect(), Some(Effect::Hit(hit)) if hit.power() == 7 && hit.cry()? == Some("Han"))
    );
    assert!(
        matches!(bow.effect(), Some(Effect::Heal(heal)) if heal.power() == 1.5 && heal.turns() == -2)
    );

    assert_eq!(
        (
            sword.main().self_(),
            sword.main().item()?,
            bow.main().item()?
        ),
        (1, Some(bow), None)
    );
    let first_row = sword.grid()?.get(0)?.unwrap().to_vec()?;
    assert_eq!(
        Vec::from_iter(first_row.iter().map(|it| it.map(|it| it.self_()))),
        [Some(5), None]
    );
    assert_eq!(
        (
            sword.grid()?.len(),
            sword.grid()?.get(2)?.is_none(),
            bow.grid()?.is_empty()
        ),
        (2, true, true)
    );
    assert_eq!(
        sword.resist()?.get(Rarity::Common)?.unwrap().to_vec()?,
        [-1, 2]
    );
    assert!(sword.resist()?.get(Rarity::TrèsRare)?.is_none());
    assert_eq!(
        sword
            .resist()?
            .iter()
            .map(|entry| Ok(entry?.0))
            .collect::<Result<Vec<_>>>()?,
        [Rarity::Common, Rarity::Self_]
    );

    let shop = sword.sold()?.get(0)?.unwrap();
    assert_eq!(
        (shop.row_()?, shop.row(), tables.pack_().get(1)?),
        ("south", 1, Some(shop))
    );
    assert_eq!(tables.result().require((2, "north"))?.item()?, bow);
    assert_eq!(
        tables.with_language("en")?.item().require(1)?.name()?,
        "Sword"
    );
    Ok(())
}

#[test]
fn every_type_is_read_whatever_its_name() {
    let tables = Tables::new(pack(&[])).unwrap();
    assert_reads_the_game(&tables).unwrap();
    assert_eq!(tables.item().get(3).unwrap(), None);
    assert_eq!(
        tables
            .result()
            .require((1, "west"))
            .unwrap_err()
            .to_string(),
        "`result` has no record with the key 1, \"west\""
    );

    assert_eq!(
        tables.item().single().unwrap_err().to_string(),
        "`item` has 2 records, and exactly one was expected"
    );

    let sword = tables.item().require(1).unwrap();
    assert_eq!(
        format!("{:?}", sword.main()),
        r#"Option_({"self": Int(1), "item": Ref(item #1)})"#
    );
    assert_eq!(Record::from(sword).get::<u16>("id").unwrap(), 1);
    assert_eq!(
        (
            tables.item().cast(sword.into()),
            tables.pack_().cast(sword.into())
        ),
        (Some(sword), None)
    );
}

#[test]
fn filters_sorts_and_searches_are_typed() -> Result<()> {
    let tables = Tables::new(pack(&[]))?;
    let cases = [
        (Item::TYPE.gt(Rarity::TrèsRare), vec![2]),
        (
            Item::NAME.contains("EPE").or(Item::名前_PATH.eq("弓")),
            vec![1, 2],
        ),
        (
            !Item::CLASS.is_null().and(Item::MAX_MP.one_of([3, 4])),
            vec![2],
        ),
        (
            Item::EFFECT.any(Effect::KIND.eq(EffectKind::Heal).and(Effect::TURNS.lt(0))),
            vec![2],
        ),
        (
            Item::GRID
                .then(Choice::ITEM)
                .then(Item::NAME)
                .starts_with("é"),
            vec![1],
        ),
        (Item::MAIN.then(Choice::ITEM).eq(2), vec![1]),
        (
            Item::RESIST.any(Entry::KEY.eq(Rarity::Common).and(Entry::VALUE.ge(2))),
            vec![1],
        ),
        (Item::SOLD.then(Shop::ROW).eq(0), vec![2]),
        (Item::_1_B.ge(0.5), vec![1]),
        (Item::EXTRA.is_null(), vec![2]),
    ];
    for (condition, expected) in cases {
        let found = tables.item().filter(condition.clone()).to_vec()?;
        assert_eq!(
            Vec::from_iter(found.iter().map(Item::id)),
            expected,
            "{condition:?}"
        );
    }
    let by_name = tables
        .pack_()
        .all()
        .sort_desc(Shop::ITEM.then(Item::NAME))
        .limit(1);
    assert_eq!(
        (by_name.to_vec()?[0].row_()?, by_name.count()?),
        ("south", 2)
    );
    let hits = tables.item().search("e").filter(Item::ID.ne(2)).hits()?;
    assert_eq!(
        (hits.len(), hits[0].record.id(), hits[0].text),
        (1, 1, "Épée")
    );
    Ok(())
}

#[test]
fn the_code_keeps_working_on_a_newer_pack() -> Result<()> {
    let tables = Tables::new(pack(&[
        (
            "[tables.item]",
            "[tables.first]\nsource = { path = \"game.json\", rows = \"items\" }\nkey = \"id\"\nfields.id = \"u8\"\n[tables.item]",
        ),
        ("id = \"u16\"", "lore = \"text?\"\nid = \"u8\""),
        ("{ common = 1,", "{ junk = -4, common = 2,"),
        ("{ hit = \"hit\",", "{ burn = \"heal\", hit = \"hit\","),
        ("turns = \"i8\"", "turns = \"i8\", sound = \"string?\""),
        (
            "\"items\": [",
            r#""items": [{ "id": 0, "name": "Os", "type": "junk", "名前": "骨", "gen": 0, "max_hp": false, "effect": ["burn", 1, 1], "main": [0] },"#,
        ),
    ]))?;
    assert_reads_the_game(&tables)?;
    let added = tables.item().require(0)?;
    assert_eq!(
        (added.r#type(), added.effect()),
        (Rarity::Unknown, Some(Effect::Unknown))
    );
    Ok(())
}

#[test]
fn a_pack_that_no_longer_fits_is_refused_with_the_fields_name() {
    let cases: [(&[(&str, &str)], &str); 12] = [
        (&[("gen = \"i64\"", "")], "`item.gen` is missing"),
        (
            &[("id = \"u16\"", "id = \"u32\"")],
            "`item.id` has type u32, and the code expects u16",
        ),
        (
            &[("name = \"text\"", "name = \"text?\"")],
            "`item.name` has type text?, and the code expects no null",
        ),
        (
            &[("self = \"u8\"", "self = \"f32\"")],
            "`item.main.self` has type f32, and the code expects u8",
        ),
        (
            &[("list<i8>", "list<i16>")],
            "`item.resist.value` has type i16, and the code expects i8",
        ),
        (
            &[("turns = \"i8\"", "turns = \"string\"")],
            "`item.effect.turns` has type string, and the code expects i8",
        ),
        (
            &[("\"ref<item>?\"", "\"u16?\"")],
            "`item.main.item` has type u16?, and the code expects ref<item>",
        ),
        (
            &[("très rare", "scarce")],
            "`item.type` has no value `très rare`",
        ),
        (
            &[(", \"2\" = \"nothing\"", "")],
            "`item.effect.kind` has no value `2`",
        ),
        (
            &[("tag = \"kind\"", "tag = \"sort\"")],
            "`item.effect.kind` is missing",
        ),
        (
            &[("tables.result]", "tables.outcome]")],
            "`result` is missing",
        ),
        (
            &[("[\"item\", \"row\"]", "[\"row\", \"item\"]")],
            "`result` is no longer keyed by item, row",
        ),
    ];
    for (edits, expected) in cases {
        let refusal = Tables::new(pack(edits)).unwrap_err().to_string();
        assert_eq!(
            refusal,
            format!("the pack does not fit the generated code: {expected}")
        );
    }
}
