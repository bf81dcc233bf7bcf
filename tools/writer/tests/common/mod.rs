//! A small pack that has every kind of field and block.

#![allow(dead_code, reason = "each test program uses a part")]

use lorepack::Pack;
use lorepack_format::PAGE_LEN;
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};

pub fn fields(declarations: &[(&str, &str)]) -> Vec<Field> {
    declarations
        .iter()
        .map(|(name, ty)| Field::new(name, ty.parse().unwrap()))
        .collect()
}

pub fn schema() -> Schema {
    let mut item = fields(&[
        ("id", "u16"),
        ("name", "text"),
        ("rarity", "rarity"),
        ("price", "i32?"),
    ]);
    item.push(Field::backref("dropped_by", "monster.drops.item"));
    let monster = fields(&[
        ("slug", "string"),
        ("boss", "bool"),
        ("drops", "list<drop>"),
        ("lair", "drop?"),
    ]);
    Schema::new("small", "fr")
        .language("en")
        .enumeration("rarity", [("common", 0), ("rare", 5)])
        .structure("drop", fields(&[("item", "ref<item>"), ("chance", "f32")]))
        .table(Table::new("item", ["id"], item))
        .table(Table::new("monster", ["slug"], monster).search([
            "slug",
            "drops.item.name",
            "lair.item.name",
        ]))
        .structure("hit", fields(&[("power", "u8"), ("cry", "text?")]))
        .structure(
            "gift",
            fields(&[("power", "f32"), ("items", "map<ref<item>, json>")]),
        )
        .union("effect", "kind", [("hit", "hit"), ("gift", "gift")])
        .table(Table::new(
            "spell",
            [],
            fields(&[("effects", "list<effect>")]),
        ))
        .table(Table::new(
            "tip",
            [],
            fields(&[("text", "text?"), ("weight", "f64")]),
        ))
}

/// Item `n` has the id `3 n + 1`, and there is a monster for every four.
pub fn pack_with(item_count: u16) -> PackFiles {
    let mut builder = Builder::new(schema()).unwrap();
    let id = |n: u16| Value::from(3 * (n % item_count) + 1);
    let words = ["ambre", "Épée", "de", "la", "lune"];
    for n in 0..item_count {
        let french = [n, n / 2, n / 5]
            .map(|at| words[usize::from(at) % words.len()])
            .join(" ");
        let name = Value::text([
            ("fr", french),
            (
                "en",
                if n % 2 == 0 {
                    format!("Item {n}")
                } else {
                    String::new()
                },
            ),
        ]);
        let (rarity, price) = (
            if n % 3 == 0 { "rare" } else { "common" },
            (n % 4 != 1).then(|| 100 - 7 * i32::from(n)),
        );
        builder
            .insert(
                "item",
                Value::List(vec![id(n), name, rarity.into(), price.into()]),
            )
            .unwrap();
    }
    for n in 0..item_count / 4 {
        let drop = |k: u16| Value::List(vec![id(n * 3 + k * k), (f32::from(k) + 0.5).into()]);
        let (drops, lair) = (
            Value::List((0..(n + 2) % 4).map(drop).collect()),
            (n % 2 == 0).then(|| drop(2)),
        );
        builder
            .insert(
                "monster",
                Value::List(vec![
                    format!("m-{n}").into(),
                    (n == 1).into(),
                    drops,
                    lair.into(),
                ]),
            )
            .unwrap();
    }
    for (text, weight) in [(Some("Fuyez !"), 0.25), (None, -1.0)] {
        builder
            .insert("tip", Value::List(vec![text.into(), weight.into()]))
            .unwrap();
    }
    let hit = Value::List(vec!["hit".into(), 3.into(), "Ha !".into()]);
    let gift = Value::List(vec![
        "gift".into(),
        0.5.into(),
        Value::map([(id(0), "[1]")]),
    ]);
    builder
        .insert("spell", Value::List(vec![Value::List(vec![hit, gift])]))
        .unwrap();
    builder.finish().unwrap()
}

pub fn open(data: &[u8], texts: &[u8]) -> lorepack::Result<Pack> {
    Pack::from_bytes(data.to_vec())?.with_language_bytes(texts.to_vec())
}

pub fn open_french(files: &PackFiles) -> Pack {
    open(&files.data, files.language("fr").unwrap()).unwrap()
}

pub fn body_len(file: &[u8]) -> usize {
    lorepack_format::body_len(file.len())
}

/// Makes the checksums of an altered file right again.
pub fn reseal(file: &mut [u8]) {
    let (body, checksums) = file.split_at_mut(body_len(file));
    for (page, checksum) in body.chunks(PAGE_LEN).zip(checksums.chunks_mut(4)) {
        checksum.copy_from_slice(&crc32c::crc32c(page).to_le_bytes());
    }
}

/// Where `needle` first is in `file`.
pub fn find(file: &[u8], needle: &[u8]) -> usize {
    file.windows(needle.len())
        .position(|window| window == needle)
        .unwrap()
}

const QUESTIONS: [(&str, &str, &str); 17] = [
    ("item", "", "id"),
    ("item", r#"name ~ "e""#, "name"),
    ("item", r#"name ~ "pe""#, "price"),
    ("item", r#"name ~ "ambre""#, "rarity"),
    ("item", r#"name ~ "bre de l" or name ~ "e lun""#, "id"),
    (
        "item",
        r#"name starts "la" or name = "ambre ambre ambre" or name ~ ".""#,
        "name",
    ),
    ("item", r#"price < 80 and rarity = "rare""#, "name"),
    ("item", "price = null or not id in [1, 7]", "price"),
    (
        "item",
        r#"id = 4 and dropped_by[boss = false and slug starts "m"]"#,
        "id",
    ),
    ("monster", "", "lair.item.name"),
    ("monster", r#"drops.item.name ~ "lune""#, "slug"),
    (
        "monster",
        "drops[item = 13 and chance > 1] or lair.chance = null",
        "boss",
    ),
    (
        "monster",
        r#"slug ~ "m 1" or slug >= "m-2" or drops.item.id > 0"#,
        "slug",
    ),
    (
        "monster",
        r#"slug = "m-0" and drops.item.name ~ "e""#,
        "slug",
    ),
    ("tip", "text = null or $row = 0", "weight"),
    ("tip", "weight < 0", "text"),
    (
        "spell",
        r#"effects[power < 1 and items.key = 1] and effects.kind = "hit""#,
        "$row",
    ),
];

const SEARCHES: [(&str, &str, &str); 4] = [
    ("l", "", "rarity"),
    ("lune epe", "boss = false", "drops.item.rarity"),
    ("de abmre", "", "price"),
    ("!", "", "weight"),
];

/// Asks all kinds of questions, and gives each answer or error as text.
pub fn interrogate(pack: &Pack) -> Vec<Result<String, String>> {
    look_up_in(pack)
        .into_iter()
        .chain(search_in(pack))
        .map(|it| it.map_err(|error| error.to_string()))
        .collect()
}

type Outcome = Result<String, Box<dyn std::error::Error>>;

pub fn look_up_in(pack: &Pack) -> Vec<Outcome> {
    let ask = |(table, filter, order): (&str, &str, &str)| -> Outcome {
        let query = pack.table(table)?.filter(filter);
        let falling = query.clone().sort_desc(order).limit(3).rows()?;
        let records = query
            .clone()
            .sort(order)
            .limit(12)
            .rows()?
            .chain(falling)
            .collect::<Result<Vec<_>, _>>()?;
        Ok(format!(
            "{} {}",
            query.count()?,
            serde_json::to_string(&records)?
        ))
    };
    let look_up = || -> Outcome {
        let (items, monsters) = (pack.table("item")?, pack.table("monster")?);
        let (path, price) = (
            monsters.path("drops.item.dropped_by")?,
            items.number::<Option<i64>>("price")?,
        );
        let selected = monsters
            .get("m-0")?
            .map(|monster| monster.select(&path))
            .transpose()?;
        let prices =
            [items.get(7)?, items.get(8)?].map(|item| item.map(|item| item.number(&price)));
        Ok(serde_json::to_string(&(
            selected,
            prices,
            pack.table("tip")?.get(1)?,
        ))?)
    };
    QUESTIONS.into_iter().map(ask).chain([look_up()]).collect()
}

pub fn search_in(pack: &Pack) -> Vec<Outcome> {
    let search = |(typed, filter, counted): (&str, &str, &str)| -> Outcome {
        let search = pack.search(typed).filter(filter).limit(12);
        let hits = search.hits()?;
        let hits: Vec<_> = hits
            .iter()
            .map(|it| (it.record.position(), it.path, Vec::from_iter(it.pieces())))
            .collect();
        let tallies: Vec<_> = search
            .count_by(counted)?
            .into_iter()
            .map(|it| (it.value, it.count))
            .collect();
        let completions: Vec<_> = search.completions()?.iter().map(|it| it.word).collect();
        Ok(serde_json::to_string(&(
            hits,
            search.count()?,
            tallies,
            completions,
        ))?)
    };
    SEARCHES.map(search).into()
}
