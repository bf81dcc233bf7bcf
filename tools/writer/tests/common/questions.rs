//! Asks the sample pack every kind of question, so that two packs can be compared by their answers.

use lorepack::Pack;

/// An answer as text, or the error that came instead.
type Outcome = Result<String, Box<dyn std::error::Error>>;

/// A table, a filter on it, and a path to sort by.
const QUERIES: [(&str, &str, &str); 17] = [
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

/// What is typed, a filter on the hits, and a path to count them by.
const SEARCHES: [(&str, &str, &str); 4] = [
    ("l", "", "rarity"),
    ("lune epe", "boss = false", "drops.item.rarity"),
    ("de abmre", "", "price"),
    ("!", "", "weight"),
];

/// Runs the queries and the searches, and gives each answer or error as text.
pub fn all_answers(pack: &Pack) -> Vec<Result<String, String>> {
    let mut outcomes = query_answers(pack);
    outcomes.extend(search_answers(pack));
    outcomes
        .into_iter()
        .map(|outcome| outcome.map_err(|error| error.to_string()))
        .collect()
}

pub fn query_answers(pack: &Pack) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for (table, filter, sort_path) in QUERIES {
        outcomes.push(run_query(pack, table, filter, sort_path));
    }
    outcomes.push(get_by_keys(pack));
    outcomes.push(format_a_tip(pack));
    outcomes.push(choose_language(pack));
    outcomes
}

pub fn search_answers(pack: &Pack) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for (typed, filter, counted_path) in SEARCHES {
        outcomes.push(run_search(pack, typed, filter, counted_path));
    }
    outcomes
}

fn choose_language(pack: &Pack) -> Outcome {
    let chosen = pack.closest_language_among(["de-Latn-CH", "en_AU"], ["en", "fr"])?;
    Ok(format!("{chosen:?}"))
}

fn run_query(pack: &Pack, table: &str, filter: &str, sort_path: &str) -> Outcome {
    let query = pack.table(table)?.filter(filter);
    let descending = query.clone().sort_desc(sort_path).limit(3).rows()?;
    let ascending = query.clone().sort(sort_path).limit(12).rows()?;
    let mut records = Vec::new();
    for record in ascending.chain(descending) {
        records.push(record?);
    }
    let count = query.count()?;
    Ok(format!("{count} {}", serde_json::to_string(&records)?))
}

fn get_by_keys(pack: &Pack) -> Outcome {
    let items = pack.table("item")?;
    let monsters = pack.table("monster")?;
    let path = monsters.path("drops.item.dropped_by")?;
    let price = items.number::<Option<i64>>("price")?;

    let selected = match monsters.get("m-0")? {
        Some(monster) => Some(monster.select(&path)?),
        None => None,
    };
    // There is an item 7, and no item 8.
    let mut prices = Vec::new();
    for item in [items.get(7)?, items.get(8)?] {
        prices.push(item.map(|item| item.number(&price)));
    }
    let tip = pack.table("tip")?.get(1)?;
    Ok(serde_json::to_string(&(selected, prices, tip))?)
}

fn format_a_tip(pack: &Pack) -> Outcome {
    let tip: lorepack::Text = pack.table("tip")?.require(0)?.get("text")?;
    let formatted = tip.format(&[("n", 1234.5.into()), ("who", "me".into())])?;
    Ok(format!(
        "{formatted} {:?} {:?}",
        tip.plural_forms()?,
        tip.language()?
    ))
}

fn run_search(pack: &Pack, typed: &str, filter: &str, counted_path: &str) -> Outcome {
    let search = pack.search(typed).filter(filter).limit(12);
    let found = search.hits()?;
    let mut hits = Vec::new();
    for hit in &found {
        let pieces = Vec::from_iter(hit.pieces());
        hits.push((hit.record.position(), hit.path, pieces));
    }
    let mut counts = Vec::new();
    for tally in search.count_by(counted_path)? {
        counts.push((tally.value, tally.count));
    }
    let mut completions = Vec::new();
    for completion in search.completions()? {
        completions.push(completion.word);
    }
    let hit_count = search.count()?;
    Ok(serde_json::to_string(&(
        hits,
        hit_count,
        counts,
        completions,
    ))?)
}
