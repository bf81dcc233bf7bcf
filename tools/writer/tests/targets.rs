//! A target's pack has no trace of what is only for others, and all targets share one fingerprint.

mod common;

use common::{fields, open_french};
use lorepack::Pack;
use lorepack_writer::{Builder, Error, Field, PackFiles, Schema, Table, Value};

/// With `secrets`, a game with something for the server in every kind of place. Without, the game
/// that has none.
fn schema(secrets: bool) -> Schema {
    let with = |shared: &[(&str, &str)], secret: &[(&str, &str)]| {
        let secret = fields(secret)
            .into_iter()
            .map(|field| field.only(["server"]))
            .filter(|_| secrets);
        Vec::from_iter(secret.chain(fields(shared)))
    };
    let mut item = with(
        &[("id", "u16"), ("name", "text")],
        &[("secret_note", "text"), ("secret_code", "string")],
    );
    item.push(Field::backref("dropped_by", "monster.drops.item"));
    item.push(Field::backref("given_by", "monster.effects.value.item"));
    let backrefs = [
        Field::backref("secret_a", "secret_spawn.loot"),
        Field::backref("secret_b", "monster.secret_lure"),
    ];
    item.extend(backrefs.into_iter().filter(|_| secrets));
    let monster = with(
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
    let search = [
        "secret_lure.name",
        "slug",
        "drops.item.secret_note",
        "drops.item.secret_b.slug",
        "drops.item.name",
    ];
    let search = search
        .into_iter()
        .filter(|path| secrets || !path.contains("secret"));

    let mut schema = Schema::new("game", "fr")
        .language("en")
        .target("client")
        .target("server");
    if secrets {
        let spawn = Table::new(
            "secret_spawn",
            [],
            fields(&[("loot", "ref<item>"), ("cry", "text")]),
        );
        schema = schema.enumeration("secret_mood", [("secret_calm", 1), ("b", 2)]);
        schema = schema.table(spawn.only(["server"]));
    }
    schema
        .structure(
            "drop",
            with(&[("item", "ref<item>")], &[("secret_chance", "f32")]),
        )
        // One column holds `item` for both variants, and only one of them shares it.
        .structure("steal", with(&[("power", "u8")], &[("item", "ref<item>")]))
        .structure("gift", with(&[("item", "ref<item>")], &[("power", "f32")]))
        .union("effect", "kind", [("steal", "steal"), ("gift", "gift")])
        .table(Table::new("item", ["id"], item))
        .table(Table::new("monster", ["slug"], monster).search(search))
}

/// Every secret depends on `secret`, and with `None` there are none.
fn build(target: Option<&str>, secret: Option<u16>, power: u8) -> PackFiles {
    let schema = schema(secret.is_some());
    let mut builder = target
        .map_or(Builder::new(schema.clone()), |it| {
            Builder::for_target(schema, it)
        })
        .unwrap();
    let (n, item) = (secret.unwrap_or(0), |id: u16| Value::from(id % 4));
    let record = |shared: Vec<(&'static str, Value)>, secrets: Vec<(&'static str, Value)>| {
        Value::record(
            shared
                .into_iter()
                .chain(secrets.into_iter().filter(|_| secret.is_some())),
        )
    };
    for id in 0..4 {
        let note = Value::text([
            ("fr", format!("secret {n}")),
            ("en", "secret".repeat(n.into())),
        ]);
        let secrets = vec![
            ("secret_note", note),
            ("secret_code", format!("secret-{n}-{id}").into()),
        ];
        builder
            .insert(
                "item",
                record(vec![("id", id.into()), ("name", "Épée".into())], secrets),
            )
            .unwrap();

        let drop = record(
            vec![("item", item(id))],
            vec![("secret_chance", f32::from(n).into())],
        );
        let steal = record(
            vec![("kind", "steal".into()), ("power", power.into())],
            vec![("item", item(id + n))],
        );
        let gift = record(
            vec![("kind", "gift".into()), ("item", item(0))],
            vec![("power", f32::from(n).into())],
        );
        let effects = Value::map([(1, steal), (2, gift)]);
        let shared = vec![
            ("slug", format!("m{id}").into()),
            ("drops", vec![drop].into()),
            ("effects", effects),
        ];
        let (mood, spawn) = ((1 + n % 2).into(), (n > 1).then_some(0).into());
        let secrets = vec![
            ("secret_lure", item(n)),
            ("secret_mood", mood),
            ("secret_spawn", spawn),
        ];
        builder.insert("monster", record(shared, secrets)).unwrap();
    }
    (0..n).for_each(|id| {
        builder
            .insert("secret_spawn", vec![item(id), "secret".into()].into())
            .unwrap()
    });
    builder.finish().unwrap()
}

#[test]
fn a_client_pack_equals_the_pack_of_a_game_without_secrets() {
    for secret in [0, 1, 2, 7] {
        let client = build(Some("client"), Some(secret), 3);
        assert_eq!(client, build(Some("client"), None, 3));
        assert!(
            client
                .iter()
                .all(|(_, bytes)| !bytes.windows(6).any(|it| it == b"secret"))
        );
    }
}

#[test]
fn the_pairing_hash_of_positional_rows_does_not_depend_on_secrets() {
    let client = |chance: u8| {
        let mut columns = fields(&[("name", "text"), ("level", "u8")]);
        columns.push(Field::new("chance", "u8".parse().unwrap()).only(["server"]));
        let schema = Schema::new("game", "fr")
            .target("client")
            .target("server")
            .table(Table::new("t", [], columns));
        let mut builder = Builder::for_target(schema, "client").unwrap();
        builder
            .insert(
                "t",
                Value::List(vec!["Épée".into(), 3.into(), chance.into()]),
            )
            .unwrap();
        builder.finish().unwrap()
    };
    assert_eq!(client(1), client(2));
}

#[test]
fn a_server_pack_includes_server_only_data() {
    let pack = open_french(&build(Some("server"), Some(2), 3));
    let item = serde_json::to_string(&pack.table("item").unwrap().get(2).unwrap()).unwrap();
    let expected = r#"{"secret_note":"secret 2","secret_code":"secret-2-2","id":2,"name":"Épée","dropped_by":["m2"],"#;
    assert_eq!(
        item,
        format!(r#"{expected}"given_by":["m0"],"secret_a":[],"secret_b":["m0","m1","m2","m3"]}}"#)
    );
    assert_eq!(pack.table("monster").unwrap().search_paths().len(), 5);
}

fn fingerprints(files: PackFiles) -> Vec<Option<lorepack::Fingerprint>> {
    let pack = Pack::from_bytes(files.data).unwrap();
    let tables = ["item", "monster"].map(|name| pack.table(name).unwrap().fingerprint().unwrap());
    assert!(
        pack.table("secret_spawn")
            .ok()
            .is_none_or(|table| table.fingerprint().unwrap().is_none())
    );
    [pack.fingerprint().ok()]
        .into_iter()
        .chain(tables)
        .collect()
}

#[test]
fn targets_share_their_fingerprints_until_a_shared_value_differs() {
    let client = fingerprints(build(Some("client"), Some(1), 3));
    assert_eq!(client, fingerprints(build(Some("server"), Some(7), 3)));
    let changed = fingerprints(build(Some("server"), Some(1), 4));
    assert_eq!(
        Vec::from_iter(client.iter().zip(changed).map(|(a, b)| *a == b)),
        [false, true, false]
    );
}

#[test]
fn a_build_must_name_a_declared_target() {
    assert!(matches!(
        Builder::new(schema(true)),
        Err(Error::NoTarget { .. })
    ));
    let refusal = |schema, target| {
        Builder::for_target(schema, target)
            .err()
            .unwrap()
            .to_string()
    };
    assert_eq!(
        refusal(schema(true), "clint"),
        "there is no target `clint`; did you mean `client`?"
    );
    assert_eq!(
        refusal(Schema::new("game", "fr"), "client"),
        "there is no target `client`; the pack declares no `targets`"
    );
}

#[test]
fn a_problem_of_one_target_is_reported_for_every_target() {
    let secret = |name, ty: &str| Field::new(name, ty.parse().unwrap()).only(["server"]);
    let table = |name, fields: Vec<Field>| Table::new(name, [], fields);
    let schema = (Schema::new("game", "fr").target("client").target("server"))
        .structure("used", fields(&[("deep", "list<ref<s>?>")]))
        .structure("unused", fields(&[("fine", "ref<s>")]))
        .union("either", "kind", [("used", "used")])
        .table(table("s", fields(&[("fine", "unused")])).only(["server"]))
        .table(table(
            "a",
            fields(&[
                ("direct", "ref<s>"),
                ("keys", "map<ref<s>, u8>"),
                ("union", "either"),
            ]),
        ))
        .table(table(
            "b",
            vec![secret("fine", "ref<s>"), secret("also_fine", "unused")],
        ))
        .table(Table::new("c", ["id"], [secret("id", "u8")]))
        .table(Table::new("d", ["id"], [secret("id", "u8")]).only(["server"]));
    let mut subjects = Vec::from_iter(
        schema
            .problems()
            .iter()
            .map(|it| it.to_string().split(':').next().unwrap().to_owned()),
    );
    subjects.sort();
    assert_eq!(subjects, ["a.direct", "a.keys", "c.id", "used.deep"]);
    assert!(matches!(
        Builder::for_target(schema, "server"),
        Err(Error::Schema(_))
    ));
}
