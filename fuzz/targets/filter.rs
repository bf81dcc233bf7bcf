//! Filters, paths and what a player types.

#![no_main]

use std::sync::LazyLock;

use lorepack::{Pack, Scalar};
use lorepack_fuzz::{FILES, open};

static PACK: LazyLock<Pack> = LazyLock::new(|| open(FILES.clone()).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let items = PACK.table("item").unwrap();
    let (filter, typed) = text.split_once('\n').unwrap_or((text, ""));
    let query = items.filter(filter);
    let query = if filter.contains("?1") {
        query.bind(Scalar::Input(typed.into()))
    } else {
        query
    };
    match query.rows() {
        Ok(rows) => {
            assert_eq!(rows.count(), query.count().unwrap());
            assert!(query.explain().is_ok());
        }
        Err(error) => drop(error.to_string()),
    }
    let _ = items
        .all()
        .sort(typed)
        .rows()
        .map_err(|error| error.to_string());
    for hit in PACK.search(typed).hits().unwrap() {
        assert_eq!(
            String::from_iter(hit.pieces().map(|(piece, _)| piece)),
            hit.text
        );
    }
    PACK.search(typed).completions().unwrap();
});
