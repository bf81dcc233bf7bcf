//! The reader's API: types, handles, keys, and its errors.

mod common;

use common::{assert_contains, fields, insert, open, open_french, pack_with, positions};
use lorepack::{EnumValue, Error, Filter, List, Record, Result, Scalar, Table, Text, field, param};
use lorepack_writer::{Builder, Schema};

#[test]
fn fields_read_as_the_types_that_hold_them() -> Result<()> {
    let files = pack_with(8);
    let pack = open(&files.data, files.language("en").unwrap())?;
    let items = pack.table("item")?;
    let first = items.get(1)?.unwrap();
    assert_eq!(first.get::<u16>("id")?, 1);
    assert_eq!(first.get::<i64>("id")?, 1);
    assert_eq!(first.get::<&str>("rarity")?, "rare");
    assert_eq!(first.get::<&EnumValue>("rarity")?.number, 5);
    assert_eq!(first.get::<Option<i32>>("price")?, Some(100));
    assert!(!first.get::<Text>("name")?.is_fallback);

    let second = items.get(4)?.unwrap();
    assert_eq!(second.get::<Option<i32>>("price")?, None);
    assert!(second.get::<Text>("name")?.is_fallback);

    let monster = first.get::<Vec<Record>>("dropped_by")?[0];
    let drops: List = monster.get("drops")?;
    let second_drop = drops.get::<Record>(1)?.unwrap();
    assert_eq!(second_drop.get::<f64>("chance")?, 1.5);
    assert!(drops.get::<Record>(drops.len())?.is_none());

    // 1 would fit in a u8, but the next id might not.
    let narrow_id = first.get::<u8>("id");
    assert!(matches!(narrow_id, Err(Error::WrongType { .. })));
    let required_price = second.get::<i32>("price");
    assert!(matches!(required_price, Err(Error::Null { .. })));
    let misspelt = first.get::<u16>("di").unwrap_err();
    assert_contains(&misspelt.to_string(), "did you mean `id`");
    Ok(())
}

#[test]
fn field_handles_read_without_allocating() -> Result<()> {
    let pack = open_french(&pack_with(40));
    let items = pack.table("item")?;
    let id = items.number::<u64>("id")?;
    let price = items.number::<Option<i64>>("price")?;
    let name = items.field("name")?;
    let read = |key| {
        let item = items.get(key).unwrap().unwrap();
        let name = item.get::<&str>(&name).unwrap();
        (item.number(&id), item.number(&price), name)
    };
    // The first read decodes the heads of the blocks, which may allocate.
    assert_eq!(read(4), (4, None, "Épée ambre ambre"));
    let heap = allocation_counter::measure(|| {
        assert_eq!(read(61), (61, Some(-40), "ambre ambre lune"));
    });
    assert_eq!(heap.count_total, 0);

    assert!(items.number::<i32>("price").is_err());
    assert!(items.number::<u32>("name").is_err());
    Ok(())
}

#[test]
fn field_handles_work_in_every_language_but_only_in_their_own_pack() -> Result<()> {
    let files = pack_with(8);
    let french = open_french(&files);
    let french_items = french.table("item")?;
    let name = french_items.field("name")?;
    let filter = french_items.prepare("name ~ ?1")?;
    let sort_path = french_items.path("name")?;

    let english = french.with_language_bytes(files.language("en").unwrap().to_vec())?;
    let english_items = english.table("item")?;
    let mut rows = english_items.filter(&filter).bind("item 2").rows()?;
    let item = rows.next().unwrap()?;
    assert_eq!(item.get::<&str>(&name)?, "Item 2");
    let last_by_name = english_items.all().sort_desc(&sort_path).limit(1);
    assert_eq!(positions(&last_by_name), [3]);

    // Opening the same bytes again gives another pack.
    let other = open_french(&files);
    let other_items = other.table("item")?;
    let read = other_items.get(1)?.unwrap().get::<&str>(&name);
    assert!(matches!(read, Err(Error::ForeignHandle { .. })));
    let sorted = other_items.all().sort(&sort_path).rows();
    assert!(matches!(sorted, Err(Error::ForeignHandle { .. })));
    let filtered = other_items.filter(&filter).bind("a").count();
    assert!(matches!(filtered, Err(Error::ForeignHandle { .. })));
    Ok(())
}

#[test]
#[should_panic(expected = "another table")]
fn a_number_handle_of_another_table_panics() {
    let pack = open_french(&pack_with(8));
    let item_id = pack.table("item").unwrap().number::<u16>("id").unwrap();
    let tip = pack.table("tip").unwrap().get(0).unwrap().unwrap();
    tip.number(&item_id);
}

#[test]
fn a_missing_key_gives_none_and_a_key_of_the_wrong_type_an_error() -> Result<()> {
    let pack = open_french(&pack_with(8));
    let items = pack.table("item")?;
    let monsters = pack.table("monster")?;
    for key in [0_i64, 2, -1, 1 << 40] {
        assert!(items.get(key)?.is_none(), "{key}");
    }
    for key in ["", "m-", "m-9"] {
        assert!(monsters.get(key)?.is_none(), "{key}");
    }
    assert!(items.get(Scalar::Input("4".into()))?.is_some());
    assert!(matches!(items.get("4"), Err(Error::WrongKey { .. })));
    assert!(matches!(items.get((1, 2)), Err(Error::WrongKey { .. })));
    assert!(matches!(monsters.get(0), Err(Error::WrongKey { .. })));
    Ok(())
}

fn positions_of_many<'k>(table: Table<'_>, keys: Vec<Scalar<'k>>) -> Result<Vec<Option<u32>>> {
    let found = table.get_many(keys)?;
    found
        .map(|record| Ok(record?.map(|it| it.position())))
        .collect()
}

#[test]
fn a_batch_of_keys_finds_what_each_key_finds_alone() -> Result<()> {
    // These are consecutive, dense and sparse keys, and strings.
    for (key_type, spacing) in [("i64", 1), ("i64", 3), ("i64", 1_000_003), ("string", 1)] {
        let row = lorepack_writer::Table::new("row", ["id"], fields(&[("id", key_type)]));
        let mut builder = Builder::new(Schema::new("keys", "fr").table(row)).unwrap();
        let mut keys = Vec::new();
        for number in -300_i64..700 {
            let id = number * spacing;
            let is_string = key_type == "string";
            if number < 500 {
                let value = if is_string {
                    id.to_string().into()
                } else {
                    id.into()
                };
                insert(&mut builder, "row", [value]);
            }
            // A typed number takes the slow way, in the middle of a batch.
            keys.push(if is_string || number % 211 == 0 {
                Scalar::Input(id.to_string().into())
            } else {
                id.into()
            });
        }
        keys.reverse();
        let pack = open_french(&builder.finish().unwrap());
        let table = pack.table("row")?;

        let mut alone = Vec::new();
        for key in &keys {
            alone.push(table.get(key.clone())?.map(|record| record.position()));
        }
        assert_eq!(alone.iter().flatten().count(), 800);
        assert_eq!(positions_of_many(table, keys.clone())?, alone);
        assert_eq!(positions_of_many(table, Vec::new())?, []);
        keys.push(true.into());
        let outcome = positions_of_many(table, keys);
        assert!(matches!(outcome, Err(Error::WrongKey { .. })));
    }
    Ok(())
}

#[test]
fn filters_built_in_code_match_filters_parsed_from_text() {
    let pack = open_french(&pack_with(60));
    let assert_same_rows = |table: &str, text: &str, built: Filter| {
        let table = pack.table(table).unwrap();
        let parsed: Filter = text.parse().unwrap();
        let rows = positions(&table.filter(built));
        assert!(!rows.is_empty(), "{text}");
        assert_eq!(rows, positions(&table.filter(parsed)), "{text}");
    };
    assert_same_rows(
        "item",
        "id > 4 and id <= 40 and price != 79",
        field("id")
            .gt(4)
            .and(field("id").le(40))
            .and(field("price").ne(79)),
    );
    assert_same_rows(
        "item",
        "id < 4 or id >= 172 or price = null",
        field("id")
            .lt(4)
            .or(field("id").ge(172))
            .or(field("price").is_null()),
    );
    assert_same_rows(
        "item",
        r#"name starts "ep" and not name ~ "un""#,
        field("name")
            .starts_with("ÉP")
            .and(!field("name").contains("un")),
    );
    assert_same_rows(
        "monster",
        "drops[item in [13, 22] and chance = 1.5]",
        field("drops").any(field("item").one_of([13, 22]).and(field("chance").eq(1.5))),
    );
}

#[test]
fn a_parameter_of_a_filter_built_in_code_must_be_bound() {
    let pack = open_french(&pack_with(60));
    let query = pack.table("item").unwrap().filter(field("id").eq(param(1)));
    assert_eq!(query.clone().bind(4).count().unwrap(), 1);
    assert!(matches!(
        query.count(),
        Err(Error::ParameterCount {
            expected: 1,
            found: 0,
            ..
        })
    ));
}

#[test]
fn an_invalid_filter_is_an_error_with_its_span() {
    // A filter, the part of it that is at fault, and a part of the message.
    let cases = [
        ("drops.itme.name = 1", "itme", "did you mean `item`"),
        ("drops[chanse > 1]", "chanse", "did you mean `chance`"),
        ("boss.level = 1", "level", "has no fields"),
        ("boss > false", "boss", "use = or !="),
        ("boss = 1", "1", "expected true or false"),
        ("slug = 12", "12", "a string in quotes"),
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
    ];
    let pack = open_french(&pack_with(8));
    let monsters = pack.table("monster").unwrap();
    for (filter, at_fault, message) in cases {
        let Err(Error::Query(error)) = monsters.prepare(filter) else {
            panic!("`{filter}` gave no query error")
        };
        assert_eq!(&filter[error.span()], at_fault, "{filter}");
        assert_contains(error.message(), message);
    }
}

#[test]
fn sorting_by_a_path_through_a_list_is_refused() {
    let pack = open_french(&pack_with(8));
    let monsters = pack.table("monster").unwrap();
    let error = monsters.all().sort("drops.chance").rows().err().unwrap();
    assert_contains(&error.to_string(), "this path goes through a list");
}

#[test]
fn cyclic_paths_work_and_overlong_paths_and_deep_filters_are_refused() {
    let pack = open_french(&pack_with(2000));
    let monsters = pack.table("monster").unwrap();
    let ten_cycles = "drops.item.dropped_by.".repeat(10);
    let cyclic = format!(r#"slug = "m-0" and {ten_cycles}boss = false"#);
    assert_eq!(monsters.filter(&cyclic).count().unwrap(), 1);

    let too_long = format!("{ten_cycles}{ten_cycles}boss = false");
    let error = monsters.filter(&too_long).count().unwrap_err();
    assert_contains(&error.to_string(), "a path can have 32 steps at most");

    let mut too_deep = field("boss").eq(true);
    for _ in 0..200 {
        too_deep = !too_deep;
    }
    let error = monsters.filter(too_deep).count().unwrap_err();
    assert_contains(
        &error.to_string(),
        "a filter can be nested 100 deep at most",
    );
}

#[test]
fn the_planner_goes_backward_from_a_rare_name_and_forward_from_few_candidates() {
    let pack = open_french(&pack_with(4000));
    let monsters = pack.table("monster").unwrap();
    let plan = |filter: &str| monsters.filter(filter).explain().unwrap().to_string();

    let backward = plan(r#"drops.item.name ~ "lune ambre la""#);
    assert_contains(&backward, "substring index");
    assert_contains(&backward, "backward through the value block");

    let forward = plan(r#"drops.item.name ~ "e" and slug = "m-0""#);
    assert!(
        forward.starts_with("and: combine, 1 found\n  slug = "),
        "{forward}"
    );
    assert!(!forward.contains("backward"), "{forward}");
}
