//! The order of texts within a column, and among the labels of several tables.

mod common;

use common::{block_offset, fields, insert, open, open_french, read_u32, reseal, verify};
use lorepack_format::blocks::{SharedOrder, Texts};
use lorepack_format::{File, FileKind};
use lorepack_writer::{Builder, PackFiles, Schema, Table};

/// A pack with a table for each list of names, keyed by position. Table `n` has text column `n`.
fn pack_of(mut schema: Schema, tables: &[&[&str]]) -> PackFiles {
    for number in 0..tables.len() {
        let name = fields(&[("name", "text?")]);
        schema = schema.table(Table::new(&format!("t{number}"), [], name));
    }
    let mut builder = Builder::new(schema).unwrap();
    for (number, names) in tables.iter().enumerate() {
        for &name in *names {
            insert(&mut builder, &format!("t{number}"), [name.into()]);
        }
    }
    builder.finish().unwrap()
}

fn french() -> Schema {
    Schema::new("order", "fr")
}

fn french_file(files: &PackFiles) -> File {
    let bytes = files.language("fr").unwrap().to_vec();
    File::open("fr".to_owned(), bytes, FileKind::Language).unwrap()
}

/// The rank of each of `names` in a column that has only those.
fn ranks(schema: Schema, names: &[&str]) -> Vec<u64> {
    let row_count = names.len() as u32;
    let file = french_file(&pack_of(schema, &[names]));
    let texts: Texts = file.required(0, row_count).unwrap();
    let rank_of = |row| texts.rank(row).unwrap().unwrap();
    (0..row_count).map(rank_of).collect()
}

/// The shared rank in each row of a column, or `None` if the column has no shared ranks.
fn shared_ranks(files: &PackFiles, column: u32, row_count: u32) -> Option<Vec<Option<u64>>> {
    let file = french_file(files);
    let texts: Texts = file.required(column, row_count).unwrap();
    let order: SharedOrder = file.optional(column, row_count).unwrap()?;
    let mut shared = Vec::new();
    for row in 0..row_count {
        let rank = texts.rank(row).unwrap();
        shared.push(rank.map(|rank| order.get(rank).unwrap()));
    }
    Some(shared)
}

#[test]
fn digits_sort_as_numbers_only_if_the_schema_asks() {
    let names = ["TM100", "TM11", "TM1", "TM01", "TM2", "TM1"];
    assert_eq!(ranks(french(), &names), [2, 3, 1, 0, 4, 1]);
    assert_eq!(
        ranks(french().numeric_sort(true), &names),
        [4, 3, 1, 0, 2, 1]
    );
}

#[test]
fn markup_and_leading_spaces_only_break_ties() {
    let names = [
        "<b>Zut</b>",
        "Lune",
        "  Mer",
        "<i>Lune</i>",
        "<b>Lune</b>",
        "{icon} Épée",
    ];
    assert_eq!(ranks(french(), &names), [5, 3, 4, 2, 1, 0]);
}

#[test]
fn texts_that_collate_alike_share_a_rank() {
    let names = ["é", "f", "e\u{301}"];
    assert_eq!(ranks(french(), &names), [0, 1, 0]);
}

#[test]
fn the_labels_of_several_tables_share_one_order() {
    let items: &[&str] = &["TM11", "<b>Zut</b>", "", "Épée", "Épée"];
    let monsters: &[&str] = &["TM100", "Épée", "TM011", "Abeille"];
    let files = pack_of(french().numeric_sort(true), &[items, monsters, &[]]);
    verify(&open_french(&files)).unwrap();

    let item_ranks = [Some(3), Some(5), None, Some(1), Some(1)];
    assert_eq!(shared_ranks(&files, 0, 5).unwrap(), item_ranks);
    assert_eq!(shared_ranks(&files, 1, 4).unwrap(), [4, 1, 2, 0].map(Some));
    assert_eq!(shared_ranks(&files, 2, 0).unwrap(), []);
}

#[test]
fn only_labels_get_shared_ranks_and_only_if_there_are_two() {
    let has_shared_ranks = |quest_search: &[&str]| {
        let item = fields(&[("id", "u8"), ("lore", "text"), ("name", "text")]);
        let quest = fields(&[
            ("reward", "ref<item>"),
            ("steps", "list<text>"),
            ("title", "text"),
        ]);
        let schema = french()
            .table(Table::new("item", ["id"], item).search(["id", "name", "lore"]))
            .table(Table::new("quest", [], quest).search(quest_search.iter().copied()));
        let files = Builder::new(schema).unwrap().finish().unwrap();
        [0, 1, 2, 3].map(|column| shared_ranks(&files, column, 0).is_some())
    };
    assert_eq!(has_shared_ranks(&["title"]), [false, true, false, true]);
    assert_eq!(
        has_shared_ranks(&["reward.lore"]),
        [true, true, false, false]
    );
    // Both labels end at one column.
    assert_eq!(has_shared_ranks(&["reward.name", "title"]), [false; 4]);
    // A path with a list on it is no label.
    assert_eq!(has_shared_ranks(&["steps", "title"]), [false; 4]);
}

#[test]
fn shared_ranks_take_under_a_byte_for_each_name() {
    const COUNT: u64 = 10_000;
    let mut tables = [Vec::new(), Vec::new()];
    for number in 0..COUNT {
        let table = usize::from(number.count_ones() % 3 == 0);
        tables[table].push(format!("n{number:05}"));
    }
    let [items, monsters] = tables
        .each_ref()
        .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
    let files = pack_of(french(), &[&items, &monsters]);

    let expected: Vec<Option<u64>> = items.iter().map(|name| name[1..].parse().ok()).collect();
    assert_eq!(
        shared_ranks(&files, 0, items.len() as u32).unwrap(),
        expected
    );
    let sizes = open_french(&files).language_sizes().unwrap();
    assert!(sizes.blocks["name order"] < COUNT, "{sizes:?}");
}

#[test]
fn verify_finds_shared_ranks_that_fall() {
    let files = pack_of(french(), &[&["a", "b", "f"], &["c", "d", "e"]]);
    let mut texts = files.language("fr").unwrap().to_vec();
    let block = block_offset(&texts, b"ORDR");
    let codes = block + 4 + read_u32(&texts, block);
    texts[codes] = !texts[codes];
    reseal(&mut texts);

    let error = open(&files.data, &texts)
        .unwrap()
        .verify_language()
        .unwrap_err();
    common::assert_contains(&error.to_string(), "the shared ranks are not in order");
}
