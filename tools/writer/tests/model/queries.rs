//! Random queries: their rows, order, counts and selected values.

use std::collections::BTreeSet;

use lorepack::{Query, Table};
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::filters::{Request, to_scalar};
use crate::games::Game;
use crate::scan::Scan;
use crate::sets::ModelSet;
use crate::{Random, packs, page_of, seeds};

const ROW_COUNTS: [usize; 9] = [0, 1, 5, 12, 30, 30, 70, 200, 1100];
const REQUESTS_PER_TABLE: usize = 30;
/// How many ways the planner has to run a step, as `explain` names them.
const PLAN_METHOD_COUNT: usize = 15;

#[test]
fn queries_match_a_linear_scan_with_and_without_indexes() {
    let mut plan_methods = BTreeSet::new();
    let mut request_count = 0;
    let mut selective_count = 0;
    let mut narrowed_by_set_count = 0;
    for seed in seeds() {
        let random = &mut Random::seed_from_u64(seed);
        let game = Game::random(&ROW_COUNTS, random);
        let language = random.random_range(0..game.languages.len());
        let scan = Scan::new(&game, language);
        let packs = packs::with_and_without_indexes(&game, language, random);

        for (number, model) in game.tables.iter().enumerate() {
            for (indexes, pack) in &packs {
                let table = pack.table(&model.name).unwrap();
                check_records(&scan, number, table, &format!("seed {seed}, {indexes:?}"));
            }
            let mut set = ModelSet::random(&game, number, &packs, random);
            for _ in 0..REQUESTS_PER_TABLE {
                let request = Request::random(&scan, number, random);
                let mut matches = scan.matching_rows(number, &request);
                request_count += 1;
                if !matches.is_empty() && matches.len() < model.rows.len() {
                    selective_count += 1;
                }

                let mut description = request.describe();
                let is_within_set = random.random_bool(0.2);
                if is_within_set {
                    set.toggle_some(&game, 0.1, random);
                    description += &format!(", within {:?}", set.rows);
                    let count_without_set = matches.len();
                    matches.retain(|row| set.rows.contains(row));
                    if !matches.is_empty() && matches.len() < count_without_set {
                        narrowed_by_set_count += 1;
                    }
                }

                for ((indexes, pack), record_set) in packs.iter().zip(&set.in_pack) {
                    let context =
                        format!("seed {seed}, {indexes:?}, table {number}: {description}");
                    let table = pack.table(&model.name).unwrap();
                    let mut query = build_query(table, &request);
                    if is_within_set {
                        query = query.within(record_set);
                    }
                    check_page(&query, &request, &matches, &context);
                    check_unordered_page(&query, &request, &matches, &context);
                    check_selection(&scan, number, table, &request, &context);

                    for query in [query.clone(), query.unordered()] {
                        let plan = query.explain().unwrap();
                        plan_methods.extend(plan.steps.iter().map(|step| step.how));
                    }
                }
            }
        }
    }
    // Agreement would mean little if the filters matched all or nothing, or if some of the planner
    // went unused.
    assert!(
        selective_count * 4 > request_count,
        "only {selective_count} of {request_count} filters were selective"
    );
    assert!(narrowed_by_set_count > 0);
    assert_eq!(plan_methods.len(), PLAN_METHOD_COUNT, "{plan_methods:?}");
}

fn build_query<'p>(table: Table<'p>, request: &Request) -> Query<'p> {
    let mut query = table.all();
    if request.filter.is_some() {
        query = match table.prepare(&request.filter_text) {
            Ok(prepared) => table.filter(&prepared),
            Err(error) => panic!("{}: {error}", request.filter_text),
        };
    }
    for value in &request.parameters {
        query = query.bind(value.clone());
    }
    for key in &request.sort_keys {
        let path = key.path.join(".");
        query = if key.is_descending {
            query.sort_desc(&path)
        } else {
            query.sort(&path)
        };
    }
    query.offset(request.offset).limit(request.limit)
}

/// Checks that every record has the model's values, and is found by its key.
fn check_records(scan: &Scan, number: usize, table: Table, context: &str) {
    let row_count = scan.game.tables[number].rows.len();
    assert_eq!(table.len(), row_count, "{context}");
    for (row, record) in table.iter().enumerate() {
        let expected = scan.record_json(number, row);
        assert_eq!(json!(record.unwrap()), expected, "{context}");

        let key: Vec<_> = scan.game.key(number, row).iter().map(to_scalar).collect();
        let found = table.get(key.as_slice()).unwrap().unwrap();
        assert_eq!(found.position() as usize, row, "{context}");
    }
}

fn check_page(query: &Query, request: &Request, matches: &[u32], context: &str) {
    let page = page_of(matches, request.offset, request.limit);
    assert_eq!(query.rows().expect(context).positions(), page, "{context}");
    assert_eq!(query.count().unwrap(), matches.len(), "{context}");
}

/// An unordered query may give the matches in any order, but its pages must follow that one order.
fn check_unordered_page(query: &Query, request: &Request, matches: &[u32], context: &str) {
    let unordered = query.clone().unordered();
    let unlimited = unordered.clone().offset(0).limit(usize::MAX);
    let all_rows = unlimited.rows().unwrap().positions().to_vec();
    assert_eq!(all_rows.len(), matches.len(), "{context}");
    assert_eq!(
        BTreeSet::from_iter(&all_rows),
        BTreeSet::from_iter(matches),
        "{context}"
    );

    let page = page_of(&all_rows, request.offset, request.limit);
    assert_eq!(unordered.rows().unwrap().positions(), page, "{context}");

    // An explicit sort still applies.
    if !request.sort_keys.is_empty() {
        let sorted_page = page_of(matches, request.offset, request.limit);
        assert_eq!(page, sorted_page, "{context}");
    }
}

/// Checks the values that the request's path selects from the first few records of its page.
fn check_selection(scan: &Scan, number: usize, table: Table, request: &Request, context: &str) {
    let path = table.path(&request.selected_path.join(".")).unwrap();
    for record in build_query(table, request).rows().unwrap().take(3) {
        let record = record.unwrap();
        let row = record.position() as usize;
        let expected = scan.selection_json(number, row, &request.selected_path);
        assert_eq!(json!(record.select(&path).unwrap()), expected, "{context}");
    }
}
