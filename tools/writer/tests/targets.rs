//! A target's pack has no trace of what is only for others, and all targets share one fingerprint.

mod common;

use common::{fields, insert, open_french, problems};
use lorepack::{Fingerprint, Pack};
use lorepack_writer::{Builder, Error, Field, PackFiles, Schema, Table, Value};

fn server_field(name: &str, ty: &str) -> Field {
    Field::new(name, ty.parse().unwrap()).only(["server"])
}

fn empty_schema() -> Schema {
    Schema::new("game", "fr").target("client").target("server")
}

/// With secrets, the game has something for the server alone in every kind of place. Without, it is
/// the same game with those things taken out.
fn schema(has_secrets: bool) -> Schema {
    // Secret fields come first, so that leaving them out moves the shared ones.
    let declare = |shared: &[(&str, &str)], secret: &[(&str, &str)]| {
        let mut declared = Vec::new();
        if has_secrets {
            for (name, ty) in secret {
                declared.push(server_field(name, ty));
            }
        }
        declared.extend(fields(shared));
        declared
    };
    let mut item = declare(
        &[("id", "u16"), ("name", "text")],
        &[("secret_note", "text"), ("secret_code", "string")],
    );
    item.push(Field::backref("dropped_by", "monster.drops.item"));
    item.push(Field::backref("given_by", "monster.effects.value.item"));
    let monster = declare(
        &[
            ("slug", "string"),
            ("drops", "list<drop>"),
            ("effects", "map<u8, effect>"),
        ],
        &[
            ("secret_lure", "ref<item>"),
            ("secret_mood", "secret_mood"),
            ("secret_spawn", "ref<secret_spawn>?"),
        ],
    );
    let drop = declare(&[("item", "ref<item>")], &[("secret_chance", "f32")]);
    // One column holds `item` for both variants, and only one of them shares it.
    let steal = declare(&[("power", "u8")], &[("item", "ref<item>")]);
    let gift = declare(&[("item", "ref<item>")], &[("power", "f32")]);
    let mut search_paths = vec![
        "secret_lure.name",
        "slug",
        "drops.item.secret_note",
        "drops.item.secret_b.slug",
        "drops.item.name",
    ];

    let mut schema = empty_schema().language("en");
    if has_secrets {
        item.push(Field::backref("secret_a", "secret_spawn.loot"));
        item.push(Field::backref("secret_b", "monster.secret_lure"));
        let spawn = fields(&[("loot", "ref<item>"), ("cry", "text")]);
        schema = schema
            .enumeration("secret_mood", [("secret_calm", 1), ("b", 2)])
            .table(Table::new("secret_spawn", [], spawn).only(["server"]));
    } else {
        search_paths.retain(|path| !path.contains("secret"));
    }
    schema
        .structure("drop", drop)
        .structure("steal", steal)
        .structure("gift", gift)
        .union("effect", "kind", [("steal", "steal"), ("gift", "gift")])
        .table(Table::new("item", ["id"], item))
        .table(Table::new("monster", ["slug"], monster).search(search_paths))
}

/// How many items the game has, and how many monsters.
const RECORD_COUNT: u16 = 4;

/// Builds the game for `target`. Every secret value depends on `secret`, and with `None` there are
/// no secrets. `power` is a value that both targets share.
fn build(target: &str, secret: Option<u16>, power: u8) -> PackFiles {
    let mut builder = Builder::for_target(schema(secret.is_some()), target).unwrap();
    for id in 0..RECORD_COUNT {
        builder.insert("item", item(id, secret)).unwrap();
        builder
            .insert("monster", monster(id, secret, power))
            .unwrap();
    }
    for id in 0..secret.unwrap_or(0) {
        insert(
            &mut builder,
            "secret_spawn",
            [item_ref(id), "secret".into()],
        );
    }
    builder.finish().unwrap()
}

fn item_ref(number: u16) -> Value {
    Value::from(number % RECORD_COUNT)
}

fn item(id: u16, secret: Option<u16>) -> Value {
    let mut item = vec![("id", id.into()), ("name", "Épée".into())];
    if let Some(secret) = secret {
        let note = Value::text([
            ("fr", format!("secret {secret}")),
            ("en", "secret".repeat(secret.into())),
        ]);
        item.push(("secret_note", note));
        item.push(("secret_code", format!("secret-{secret}-{id}").into()));
    }
    Value::record(item)
}

fn monster(id: u16, secret: Option<u16>, power: u8) -> Value {
    let mut monster = vec![("slug", format!("m{id}").into())];
    let mut drop = vec![("item", item_ref(id))];
    let mut steal = vec![("kind", "steal".into()), ("power", power.into())];
    let mut gift = vec![("kind", "gift".into()), ("item", item_ref(0))];
    if let Some(secret) = secret {
        drop.push(("secret_chance", f32::from(secret).into()));
        steal.push(("item", item_ref(id + secret)));
        gift.push(("power", f32::from(secret).into()));
        let spawn = if secret > 1 { 0.into() } else { Value::Null };
        monster.push(("secret_lure", item_ref(secret)));
        monster.push(("secret_mood", (1 + secret % 2).into()));
        monster.push(("secret_spawn", spawn));
    }
    let effects = Value::map([(1, Value::record(steal)), (2, Value::record(gift))]);
    monster.push(("drops", Value::List(vec![Value::record(drop)])));
    monster.push(("effects", effects));
    Value::record(monster)
}

#[test]
fn a_client_pack_equals_the_pack_of_a_game_without_secrets() {
    let without_secrets = build("client", None, 3);
    for secret in [0, 1, 2, 7] {
        let client = build("client", Some(secret), 3);
        assert_eq!(client, without_secrets);
        for (name, bytes) in client.iter() {
            let has_secret = bytes.windows(6).any(|window| window == b"secret");
            assert!(!has_secret, "{name}");
        }
    }
}

#[test]
fn the_pairing_hash_of_positional_rows_does_not_depend_on_secrets() {
    let client_pack = |chance: u8| {
        let mut columns = fields(&[("name", "text"), ("level", "u8")]);
        columns.push(server_field("chance", "u8"));
        let schema = empty_schema().table(Table::new("t", [], columns));
        let mut builder = Builder::for_target(schema, "client").unwrap();
        insert(&mut builder, "t", ["Épée".into(), 3.into(), chance.into()]);
        builder.finish().unwrap()
    };
    assert_eq!(client_pack(1), client_pack(2));
}

#[test]
fn a_server_pack_includes_server_only_data() {
    let pack = open_french(&build("server", Some(2), 3));
    let item = pack.table("item").unwrap().get(2).unwrap();
    let expected = concat!(
        r#"{"secret_note":"secret 2","secret_code":"secret-2-2","id":2,"name":"Épée","#,
        r#""dropped_by":["m2"],"given_by":["m0"],"#,
        r#""secret_a":[],"secret_b":["m0","m1","m2","m3"]}"#,
    );
    assert_eq!(serde_json::to_string(&item).unwrap(), expected);
    assert_eq!(pack.table("monster").unwrap().search_paths().len(), 5);
}

#[derive(Debug, PartialEq)]
struct Fingerprints {
    pack: Fingerprint,
    item: Option<Fingerprint>,
    monster: Option<Fingerprint>,
}

/// Also checks that the server's own table has no fingerprint.
fn fingerprints(files: PackFiles) -> Fingerprints {
    let pack = Pack::from_bytes(files.data).unwrap();
    if let Ok(server_table) = pack.table("secret_spawn") {
        assert_eq!(server_table.fingerprint().unwrap(), None);
    }
    Fingerprints {
        pack: pack.fingerprint().unwrap(),
        item: pack.table("item").unwrap().fingerprint().unwrap(),
        monster: pack.table("monster").unwrap().fingerprint().unwrap(),
    }
}

#[test]
fn targets_share_their_fingerprints_until_a_shared_value_differs() {
    let client = fingerprints(build("client", Some(1), 3));
    let other_secrets = fingerprints(build("server", Some(7), 3));
    assert_eq!(client, other_secrets);

    let other_power = fingerprints(build("server", Some(1), 4));
    assert_ne!(client.pack, other_power.pack);
    assert_eq!(client.item, other_power.item);
    assert_ne!(client.monster, other_power.monster);
}

#[test]
fn a_build_must_name_a_declared_target() {
    let without_target = Builder::new(schema(true));
    assert!(matches!(without_target, Err(Error::NoTarget { .. })));

    let misspelt = Builder::for_target(schema(true), "clint");
    assert_eq!(
        misspelt.err().unwrap().to_string(),
        "there is no target `clint`; did you mean `client`?"
    );
    let undeclared = Builder::for_target(Schema::new("game", "fr"), "client");
    assert_eq!(
        undeclared.err().unwrap().to_string(),
        "there is no target `client`; the pack declares no `targets`"
    );
}

#[test]
fn a_problem_of_one_target_is_reported_for_every_target() {
    // Only the server has the table `s`, so a field that the client has must not refer to it.
    let shared_refs = fields(&[
        ("direct", "ref<s>"),
        ("keys", "map<ref<s>, u8>"),
        ("union", "either"),
    ]);
    let server_refs = [
        server_field("fine", "ref<s>"),
        server_field("also_fine", "unused"),
    ];
    let schema = empty_schema()
        .structure("used", fields(&[("deep", "list<ref<s>?>")]))
        .structure("unused", fields(&[("fine", "ref<s>")]))
        .union("either", "kind", [("used", "used")])
        .table(Table::new("s", [], fields(&[("fine", "unused")])).only(["server"]))
        .table(Table::new("a", [], shared_refs))
        .table(Table::new("b", [], server_refs))
        // A key can be for the server alone only if its table is too.
        .table(Table::new("c", ["id"], [server_field("id", "u8")]))
        .table(Table::new("d", ["id"], [server_field("id", "u8")]).only(["server"]));

    let mut subjects = Vec::new();
    for problem in problems(&schema) {
        let (subject, _) = problem.split_once(':').unwrap();
        subjects.push(subject.to_owned());
    }
    subjects.sort();
    assert_eq!(subjects, ["a.direct", "a.keys", "c.id", "used.deep"]);
    let for_server = Builder::for_target(schema, "server");
    assert!(matches!(for_server, Err(Error::Schema(_))));
}
