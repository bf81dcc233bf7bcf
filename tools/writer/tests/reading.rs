//! The reader's API: types, handles, keys, and its errors.

mod common;

use common::{open_french, pack_with};
use lorepack::{EnumValue, Error, Filter, List, Record, Scalar, Text, field, param};

#[test]
fn fields_read_as_the_types_that_hold_them() {
    let files = pack_with(8);
    let pack = common::open(&files.data, files.language("en").unwrap()).unwrap();
    let items = pack.table("item").unwrap();
    let (first, second) = (
        items.get(1).unwrap().unwrap(),
        items.get(4).unwrap().unwrap(),
    );
    assert_eq!(
        (
            first.get::<u16>("id").unwrap(),
            first.get::<i64>("id").unwrap()
        ),
        (1, 1)
    );
    assert_eq!(
        (
            first.get::<&str>("rarity").unwrap(),
            first.get::<&EnumValue>("rarity").unwrap().number
        ),
        ("rare", 5)
    );
    assert_eq!(
        [first, second].map(|item| item.get::<Option<i32>>("price").unwrap()),
        [Some(100), None]
    );
    assert_eq!(
        [first, second].map(|item| item.get::<Text>("name").unwrap().is_fallback),
        [false, true]
    );

    let monster = first.get::<Vec<Record>>("dropped_by").unwrap()[0];
    let drops: List = monster.get("drops").unwrap();
    assert_eq!(
        drops
            .get::<Record>(1)
            .unwrap()
            .unwrap()
            .get::<f64>("chance")
            .unwrap(),
        1.5
    );
    assert!(drops.get::<Record>(drops.len()).unwrap().is_none());

    // 1 would fit in a u8, but the next id might not.
    assert!(matches!(
        first.get::<u8>("id"),
        Err(Error::WrongType { .. })
    ));
    assert!(matches!(
        second.get::<i32>("price"),
        Err(Error::Null { .. })
    ));
    assert!(
        first
            .get::<u16>("di")
            .unwrap_err()
            .to_string()
            .contains("did you mean `id`")
    );
}

#[test]
fn field_handles_read_without_allocating() {
    let pack = open_french(&pack_with(40));
    let items = pack.table("item").unwrap();
    let (id, price) = (
        items.number::<u64>("id").unwrap(),
        items.number::<Option<i64>>("price").unwrap(),
    );
    let name = items.field("name").unwrap();
    let read = |key| {
        let item = items.get(key).unwrap().unwrap();
        (
            item.number(&id),
            item.number(&price),
            item.get::<&str>(&name).unwrap(),
        )
    };
    assert_eq!(read(4), (4, None, "Épée ambre ambre"));
    assert_eq!(
        allocation_counter::measure(|| assert_eq!(read(61), (61, Some(-40), "ambre ambre lune")))
            .count_total,
        0
    );
    assert!(items.number::<i32>("price").is_err());
    assert!(items.number::<u32>("name").is_err());
}

#[test]
fn field_handles_work_in_every_language_but_only_in_their_own_pack() {
    let files = pack_with(8);
    let (french, other) = (open_french(&files), open_french(&files));
    let english = french
        .with_language_bytes(files.language("en").unwrap().to_vec())
        .unwrap();
    let items = french.table("item").unwrap();
    let (name, filter) = (
        items.field("name").unwrap(),
        items.prepare("name ~ ?1").unwrap(),
    );

    let found = english
        .table("item")
        .unwrap()
        .filter(&filter)
        .bind("item 2")
        .rows()
        .unwrap()
        .next()
        .unwrap();
    assert_eq!(found.unwrap().get::<&str>(&name).unwrap(), "Item 2");
    let stranger = other.table("item").unwrap();
    assert!(matches!(
        stranger.get(1).unwrap().unwrap().get::<&str>(&name),
        Err(Error::ForeignHandle { .. })
    ));
    let order = items.path("name").unwrap();
    assert_eq!(
        english
            .table("item")
            .unwrap()
            .all()
            .sort_desc(&order)
            .limit(1)
            .rows()
            .unwrap()
            .positions(),
        [3]
    );
    assert!(matches!(
        stranger.all().sort(&order).rows(),
        Err(Error::ForeignHandle { .. })
    ));
    assert!(matches!(
        stranger.filter(&filter).bind("a").count(),
        Err(Error::ForeignHandle { .. })
    ));
}

#[test]
#[should_panic(expected = "another table")]
fn a_number_handle_of_another_table_is_a_bug() {
    let pack = open_french(&pack_with(8));
    let id = pack.table("item").unwrap().number::<u16>("id").unwrap();
    pack.table("tip")
        .unwrap()
        .get(0)
        .unwrap()
        .unwrap()
        .number(&id);
}

#[test]
fn a_missing_key_gives_none_and_a_key_of_the_wrong_type_an_error() {
    let pack = open_french(&pack_with(8));
    let (items, monsters) = (pack.table("item").unwrap(), pack.table("monster").unwrap());
    assert!(
        [0, 2, -1, 1 << 40]
            .iter()
            .all(|key: &i64| items.get(*key).unwrap().is_none())
    );
    assert!(
        ["", "m-", "m-9"]
            .iter()
            .all(|key| monsters.get(*key).unwrap().is_none())
    );
    assert!(items.get(Scalar::Input("4".into())).unwrap().is_some());
    assert!(
        [items.get("4"), items.get((1, 2)), monsters.get(0)]
            .iter()
            .all(|it| matches!(it, Err(Error::WrongKey { .. })))
    );
}

#[test]
fn filters_built_in_code_match_filters_parsed_from_text() {
    let pack = open_french(&pack_with(60));
    let rows = |table, filter: Filter| {
        pack.table(table)
            .unwrap()
            .filter(filter)
            .rows()
            .unwrap()
            .positions()
            .to_vec()
    };
    for (table, built, written) in [
        (
            "item",
            field("id")
                .gt(4)
                .and(field("id").le(40))
                .and(field("price").ne(79)),
            "id > 4 and id <= 40 and price != 79",
        ),
        (
            "item",
            field("id")
                .lt(4)
                .or(field("id").ge(172))
                .or(field("price").is_null()),
            "id < 4 or id >= 172 or price = null",
        ),
        (
            "item",
            field("name")
                .starts_with("ÉP")
                .and(!field("name").contains("un")),
            r#"name starts "ep" and not name ~ "un""#,
        ),
        (
            "monster",
            field("drops").any(field("item").one_of([13, 22]).and(field("chance").eq(1.5))),
            "drops[item in [13, 22] and chance = 1.5]",
        ),
    ] {
        let found = rows(table, built);
        assert!(!found.is_empty(), "{written}");
        assert_eq!(found, rows(table, written.parse().unwrap()), "{written}");
    }
    let with_parameter = pack.table("item").unwrap().filter(field("id").eq(param(1)));
    assert_eq!(with_parameter.clone().bind(4).count().unwrap(), 1);
    assert!(matches!(
        with_parameter.count(),
        Err(Error::ParameterCount {
            expected: 1,
            found: 0,
            ..
        })
    ));
}

#[test]
fn an_invalid_filter_is_an_error_with_its_span() {
    let pack = open_french(&pack_with(8));
    for (filter, at_fault, message) in [
        ("drops.itme.name = 1", "itme", "did you mean `item`"),
        ("drops[chanse > 1]", "chanse", "did you mean `chance`"),
        ("boss.level = 1", "level", "has no fields"),
        ("boss > false", "boss", "use = or !="),
        ("boss = 1", "1", "expected true or false"),
        ("slug = 12", "12", "double quotes"),
        ("slug < null", "null", "null takes ="),
        ("lair = 1", "1", "name one of its fields"),
        (r#"drops.item = "4""#, r#""4""#, "expected a number"),
        (r#"drops.item ~ "ambre""#, "drops.item", "text fields"),
        (r#"drops.item.name < "b""#, "drops.item.name", "texts take"),
        (
            r#"drops.item.rarity in ["rare", "comon"]"#,
            r#""comon""#,
            "did you mean `common`",
        ),
        ("drops.item.price = 1.5", "1.5", "never 1.5"),
        ("drops.item = 1.5", "1.5", "never 1.5"),
        ("slug = ?0", "?0", "from ?1"),
    ] {
        let Err(Error::Query(error)) = pack.table("monster").unwrap().prepare(filter) else {
            panic!("{filter}")
        };
        assert_eq!(&filter[error.span()], at_fault, "{filter}");
        assert!(error.message().contains(message), "{error}");
    }
    assert!(
        pack.table("monster")
            .unwrap()
            .all()
            .sort("drops.chance")
            .rows()
            .is_err()
    );
}

#[test]
fn cyclic_paths_work_and_overlong_paths_and_deep_filters_are_refused() {
    let pack = open_french(&pack_with(2000));
    let monsters = pack.table("monster").unwrap();
    let circle = "drops.item.dropped_by.".repeat(10);
    assert_eq!(
        monsters
            .filter(&format!(r#"slug = "m-0" and {circle}boss = false"#))
            .count()
            .unwrap(),
        1
    );
    let too_long = monsters
        .filter(&format!("{circle}{circle}boss = false"))
        .count();
    let message = too_long.unwrap_err().to_string();
    assert!(
        message.contains("a path can have 32 steps at most"),
        "{message}"
    );

    let too_deep = (0..200).fold(field("boss").eq(true), |filter, _| !filter);
    let message = monsters.filter(too_deep).count().unwrap_err().to_string();
    assert!(
        message.contains("a filter can be nested 100 deep at most"),
        "{message}"
    );
}

#[test]
fn the_planner_goes_backward_from_a_rare_name_and_forward_from_few_candidates() {
    let pack = open_french(&pack_with(4000));
    let plan = |filter: &str| {
        pack.table("monster")
            .unwrap()
            .filter(filter)
            .explain()
            .unwrap()
            .to_string()
    };
    let backward = plan(r#"drops.item.name ~ "lune ambre la""#);
    assert!(
        backward.contains("substring index")
            && backward.contains("backward through the value block"),
        "{backward}"
    );
    let forward = plan(r#"drops.item.name ~ "e" and slug = "m-0""#);
    assert!(
        forward.starts_with("and: combine, 1 found\n  slug = ") && !forward.contains("backward"),
        "{forward}"
    );
}
