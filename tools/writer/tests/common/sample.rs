//! A small pack that has every kind of field and block.

use lorepack_writer::{Builder, Field, PackFiles, Plural, Schema, Table, Translation, Value};

use super::{fields, insert};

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
    let monster_search = ["slug", "drops.item.name", "lair.item.name"];
    let drop = fields(&[("item", "ref<item>"), ("chance", "f32")]);
    let hit = fields(&[("power", "u8"), ("cry", "text?")]);
    let gift = fields(&[("power", "f32"), ("items", "map<ref<item>, json>")]);
    let spell = fields(&[("effects", "list<effect>")]);
    let tip = fields(&[("text", "text?"), ("weight", "f64")]);
    Schema::new("small", "fr")
        .language("en")
        .enumeration("rarity", [("common", 0), ("rare", 5)])
        .structure("drop", drop)
        .structure("hit", hit)
        .structure("gift", gift)
        .union("effect", "kind", [("hit", "hit"), ("gift", "gift")])
        .table(Table::new("item", ["id"], item))
        .table(Table::new("monster", ["slug"], monster).search(monster_search))
        .table(Table::new("spell", [], spell))
        .table(Table::new("tip", [], tip))
}

/// Builds the pack. Item `n` has the id `3 n + 1`, and there is a monster for every four items.
pub fn pack_with(item_count: u16) -> PackFiles {
    let mut builder = Builder::new(schema()).unwrap();
    for number in 0..item_count {
        insert(&mut builder, "item", item(number));
    }
    for number in 0..item_count / 4 {
        insert(&mut builder, "monster", monster(number, item_count));
    }
    insert(&mut builder, "tip", [tip_with_arguments(), 0.25.into()]);
    insert(&mut builder, "tip", [Value::Null, (-1.0).into()]);

    let hit = Value::List(vec!["hit".into(), 3.into(), "Ha !".into()]);
    let gift_items = Value::map([(item_id(0), "[1]")]);
    let gift = Value::List(vec!["gift".into(), 0.5.into(), gift_items]);
    insert(&mut builder, "spell", [Value::List(vec![hit, gift])]);
    builder.finish().unwrap()
}

/// A plural entry in French, and a message in English.
fn tip_with_arguments() -> Value {
    let forms = vec!["Fuyez !".to_owned(), "Fuyez %d fois !".to_owned()];
    let french = Plural::by_rule("n > 1".parse().unwrap(), forms).unwrap();
    let english = "Run{n, plural, =1 {} other { # times}}, {who, select, me {you} other {{who}}}!";
    Value::Translations(vec![
        ("fr".to_owned(), Translation::Plural(french.into())),
        ("en".to_owned(), Translation::Text(english.to_owned())),
    ])
}

fn item_id(number: u16) -> Value {
    Value::from(3 * number + 1)
}

fn item(number: u16) -> [Value; 4] {
    const WORDS: [&str; 5] = ["ambre", "Épée", "de", "la", "lune"];
    let word = |position: u16| WORDS[usize::from(position) % WORDS.len()];
    let french = [word(number), word(number / 2), word(number / 5)].join(" ");
    // Every second item has no English name, and falls back on French.
    let english = match number % 2 {
        0 => format!("Item {number}"),
        _ => String::new(),
    };
    let name = Value::text([("fr", french), ("en", english)]);
    let rarity = match number % 3 {
        0 => "rare",
        _ => "common",
    };
    let price = match number % 4 {
        1 => Value::Null,
        _ => Value::from(100 - 7 * i32::from(number)),
    };
    [item_id(number), name, rarity.into(), price]
}

fn monster(number: u16, item_count: u16) -> [Value; 4] {
    let nth_drop = |position: u16| {
        let item = item_id((number * 3 + position * position) % item_count);
        let chance = f32::from(position) + 0.5;
        Value::List(vec![item, chance.into()])
    };
    let slug = format!("m-{number}");
    let is_boss = number == 1;
    let drop_count = (number + 2) % 4;
    let drops = Value::List((0..drop_count).map(nth_drop).collect());
    let lair = match number % 2 {
        0 => nth_drop(2),
        _ => Value::Null,
    };
    [slug.into(), is_boss.into(), drops, lair]
}
