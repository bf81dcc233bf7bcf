//! Random filters and searches on random schemas, against a plain scan of the values that went in.
//!
//! A failure names its seed. `LOREPACK_SEEDS=10000 cargo test --release --test model` tries more of
//! them.

mod filters;
mod games;
mod ranking;
mod scan;
mod searches;

use std::collections::BTreeSet;

use games::{Game, Indexes, LANGUAGES};
use lorepack::{Pack, Query, Table};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

type Random = ChaCha8Rng;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LOREPACK_SEEDS").map_or(120, |count| count.parse().unwrap())
}

fn open(game: &Game, indexes: Indexes, language: usize, random: &mut Random) -> Pack {
    let files = game.build(indexes, random);
    let pack = Pack::from_bytes(files.data.clone()).unwrap();
    let pack = pack
        .with_language_bytes(files.language(LANGUAGES[language]).unwrap().to_vec())
        .unwrap();
    pack.verify_data()
        .and_then(|()| pack.verify_language())
        .unwrap();
    pack
}

fn check_records(scan: &scan::Scan, number: usize, table: Table, context: &str) {
    assert_eq!(
        table.len(),
        scan.game.tables[number].rows.len(),
        "{context}"
    );
    for (row, record) in table.iter().enumerate() {
        assert_eq!(
            json!(record.unwrap()),
            scan.record_json(number, row),
            "{context}"
        );
        let key: Vec<_> = scan
            .game
            .key(number, row)
            .iter()
            .map(filters::to_scalar)
            .collect();
        assert_eq!(
            table.get(key.as_slice()).unwrap().unwrap().position() as usize,
            row,
            "{context}"
        );
    }
}

fn query<'p>(table: Table<'p>, request: &filters::Request) -> Query<'p> {
    let mut query = match &request.filter {
        Some(_) => table.filter(
            &table
                .prepare(&request.text)
                .unwrap_or_else(|it| panic!("{}: {it}", request.text)),
        ),
        None => table.all(),
    };
    query = request
        .parameters
        .iter()
        .fold(query, |query, value| query.bind(value.clone()));
    for (path, is_descending) in &request.order {
        query = if *is_descending {
            query.sort_desc(&path.join("."))
        } else {
            query.sort(&path.join("."))
        };
    }
    query.offset(request.offset).limit(request.limit)
}

#[test]
fn queries_match_a_linear_scan_with_and_without_indexes() {
    let (mut methods, mut asked, mut selective) = (BTreeSet::new(), 0, 0);
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let game = Game::random(random);
        let language = random.random_range(0..LANGUAGES.len());
        let scan = scan::Scan::new(&game, language);
        let packs = [Indexes::All, Indexes::None, Indexes::Some]
            .map(|it| (it, open(&game, it, language, random)));

        for (number, model) in game.tables.iter().enumerate() {
            for (indexes, pack) in &packs {
                check_records(
                    &scan,
                    number,
                    pack.table(&model.name).unwrap(),
                    &format!("seed {seed}, {indexes:?}"),
                );
            }
            for _ in 0..30 {
                let request = filters::Request::random(&scan, number, random);
                let matches = scan.answer(number, &request);
                let page: Vec<u32> = matches
                    .iter()
                    .copied()
                    .skip(request.offset)
                    .take(request.limit)
                    .collect();
                asked += 1;
                selective += usize::from((1..model.rows.len()).contains(&matches.len()));
                for (indexes, pack) in &packs {
                    let context = format!(
                        "seed {seed}, {indexes:?}, table {number}: {}",
                        request.describe()
                    );
                    let table = pack.table(&model.name).unwrap();
                    let query = query(table, &request);
                    assert_eq!(query.rows().expect(&context).positions(), page, "{context}");
                    assert_eq!(query.count().unwrap(), matches.len(), "{context}");
                    methods.extend(query.explain().unwrap().steps.iter().map(|step| step.how));

                    let unordered = query.clone().unordered();
                    let whole = unordered
                        .clone()
                        .offset(0)
                        .limit(usize::MAX)
                        .rows()
                        .unwrap()
                        .positions()
                        .to_vec();
                    let part: Vec<u32> = whole
                        .iter()
                        .copied()
                        .skip(request.offset)
                        .take(request.limit)
                        .collect();
                    assert_eq!(unordered.rows().unwrap().positions(), part, "{context}");
                    assert_eq!(
                        (whole.len(), BTreeSet::from_iter(&whole)),
                        (matches.len(), matches.iter().collect()),
                        "{context}"
                    );
                    assert!(request.order.is_empty() || part == page, "{context}");
                    methods.extend(
                        unordered
                            .explain()
                            .unwrap()
                            .steps
                            .iter()
                            .map(|step| step.how),
                    );

                    let path = table.path(&request.select.join(".")).unwrap();
                    for record in query.rows().unwrap().take(3).map(Result::unwrap) {
                        let expected = scan.selection_json(
                            number,
                            record.position() as usize,
                            &request.select,
                        );
                        assert_eq!(json!(record.select(&path).unwrap()), expected, "{context}");
                    }
                }
            }
        }
    }
    // Agreement would mean little if the filters matched all or nothing, or if some of the planner
    // went unused.
    assert!(
        selective * 4 > asked,
        "only {selective} of {asked} filters were selective"
    );
    assert_eq!(methods.len(), 14, "{methods:?}");
}
