//! The ways to open a pack, and what they cost.

mod common;

use std::fs;

use allocation_counter::measure;
use common::{all_answers, body_len, fields, insert, open, open_french, pack_with};
use lorepack::{Error, Mapping, Pack};
use lorepack_format::PAGE_LEN;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

fn installed(files: &PackFiles) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.write(&folder).unwrap();
    folder
}

fn corpus(text_count: usize) -> PackFiles {
    let table = Table::new("entry", [], fields(&[("text", "text")]));
    let mut builder = Builder::new(Schema::new("corpus", "fr").table(table)).unwrap();
    for text in Prose::new(1, Script::French).texts(text_count) {
        insert(&mut builder, "entry", [text.into()]);
    }
    builder.finish().unwrap()
}

fn peak_heap_of_opening(files: &PackFiles) -> usize {
    let folder = installed(files);
    let heap = measure(|| drop(Pack::open(&folder).unwrap()));
    heap.bytes_max as usize
}

#[test]
fn opening_allocates_only_one_bit_more_for_each_page() {
    let large = corpus(80_000);
    let large_heap = peak_heap_of_opening(&large);
    let small_heap = peak_heap_of_opening(&corpus(10));
    let page_count = large.byte_len() / PAGE_LEN;
    assert!(large_heap < 32_000, "{large_heap} bytes");
    assert!(
        large_heap <= small_heap + page_count / 8 + 8,
        "{large_heap} bytes for {page_count} pages, and {small_heap} for a small pack"
    );
}

fn overwritten_after_first_page(file: &[u8]) -> Vec<u8> {
    let mut overwritten = file.to_vec();
    overwritten[PAGE_LEN..body_len(file)].fill(0xaa);
    overwritten
}

#[test]
fn opening_reads_only_the_start_of_a_file() {
    let files = pack_with(4000);
    let data = overwritten_after_first_page(&files.data);
    let texts = overwritten_after_first_page(files.language("fr").unwrap());
    let pack = open(&data, &texts).unwrap();
    assert_eq!(pack.name(), "small");
    assert_eq!(pack.language(), Some("fr"));
}

/// A file's bytes, kept at an offset from the start of their allocation.
struct Shifted {
    buffer: Vec<u8>,
    offset: usize,
}

impl Shifted {
    fn new(file: &[u8], offset: usize) -> Self {
        let mut buffer = vec![7; offset];
        buffer.extend(file);
        Self { buffer, offset }
    }
}

impl AsRef<[u8]> for Shifted {
    fn as_ref(&self) -> &[u8] {
        &self.buffer[self.offset..]
    }
}

#[test]
fn every_way_of_opening_gives_the_same_answers_at_any_alignment() -> lorepack::Result<()> {
    let files = pack_with(300);
    let data = files.data.as_slice();
    let texts = files.language("fr").unwrap();
    let right_answers = all_answers(&open_french(&files));
    assert!(right_answers.iter().all(Result::is_ok), "{right_answers:?}");

    let folder = installed(&files);
    assert_eq!(all_answers(&Pack::open(&folder)?), right_answers);
    assert_eq!(all_answers(&Pack::read(&folder)?), right_answers);

    for offset in (0..8).chain([PAGE_LEN + 3]) {
        let in_memory = Pack::from_bytes(Shifted::new(data, offset))?
            .with_language_bytes(Shifted::new(texts, offset))?;
        assert_eq!(all_answers(&in_memory), right_answers);

        // Both files are also mapped from the middle of a larger one.
        let path = folder.path().join(format!("archive-{offset}"));
        fs::write(&path, [&vec![7; offset], data, texts, b"more"].concat()).unwrap();
        let archive = fs::File::open(path).unwrap();
        let map = |start: usize, len: usize| Mapping::range(&archive, start as u64, len as u64);
        let mapped_data = map(offset, data.len()).unwrap();
        let mapped_texts = map(offset + data.len(), texts.len()).unwrap();
        let mapped = Pack::from_bytes(mapped_data)?.with_language_bytes(mapped_texts)?;
        assert_eq!(all_answers(&mapped), right_answers);
    }
    Ok(())
}

#[test]
fn a_range_past_the_end_of_its_file_is_refused() {
    let folder = installed(&pack_with(4));
    let file = fs::File::open(folder.path().join("data.lore")).unwrap();
    let file_len = file.metadata().unwrap().len();
    for (offset, len) in [(1, file_len), (u64::MAX, 2)] {
        let error = Mapping::range(&file, offset, len).err().unwrap();
        assert_eq!(
            error.to_string(),
            format!("{len} bytes from offset {offset} do not fit in a file of {file_len}")
        );
    }
}

#[test]
fn a_pack_copied_into_memory_survives_its_files_being_overwritten() {
    let files = pack_with(300);
    let folder = installed(&files);
    let pack = Pack::read(&folder).unwrap();
    fs::write(folder.path().join("data.lore"), "").unwrap();
    fs::write(folder.path().join("text.fr.lore"), "").unwrap();
    assert_eq!(all_answers(&pack), all_answers(&open_french(&files)));
}

fn first_item_name(pack: &Pack) -> lorepack::Result<&str> {
    let item = pack.table("item")?.get(1)?.unwrap();
    item.get("name")
}

#[test]
fn a_client_needs_only_its_own_language() {
    let folder = installed(&pack_with(4));
    fs::remove_file(folder.path().join("text.fr.lore")).unwrap();
    let pack = Pack::open(&folder).unwrap();
    let french_name = first_item_name(&pack);
    assert!(matches!(french_name, Err(Error::UnknownLanguage { .. })));

    let english = pack.with_language("en").unwrap();
    assert_eq!(first_item_name(&english).unwrap(), "Item 0");
    assert_eq!(pack.languages().unwrap(), ["en"]);
}

#[test]
fn a_language_file_must_hold_the_language_in_its_name() {
    let folder = installed(&pack_with(4));
    let french = folder.path().join("text.fr.lore");
    fs::copy(french, folder.path().join("text.en.lore")).unwrap();
    let pack = Pack::open(&folder).unwrap();

    let error = pack.with_language("en").unwrap_err();
    assert!(matches!(error, Error::WrongLanguage { found, .. } if found == "fr"));
    let error = pack.with_language("x/../text.fr").unwrap_err();
    assert!(matches!(error, Error::UnknownLanguage { .. }));
}

#[test]
fn threads_share_a_pack_from_its_first_use() {
    let files = pack_with(2000);
    let right_answers = all_answers(&open_french(&files));
    let unused_pack = open_french(&files);
    let mut threads = Vec::new();
    for _ in 0..4 {
        let pack = unused_pack.clone();
        threads.push(std::thread::spawn(move || all_answers(&pack)));
    }
    for thread in threads {
        assert_eq!(thread.join().unwrap(), right_answers);
    }
}

#[test]
fn languages_given_as_bytes_are_chosen_by_tag_in_any_case() {
    let (data, languages) = pack_with(4).into_parts();
    let pack = Pack::from_files(data, languages).unwrap();
    assert_eq!(pack.language(), Some("fr"));
    assert_eq!(pack.languages().unwrap(), ["en", "fr"]);
    assert_eq!(pack.with_language("EN").unwrap().language(), Some("en"));
    let german = pack.with_language("de");
    assert!(matches!(german, Err(Error::UnknownLanguage { .. })));
}

#[test]
fn getting_a_record_by_any_kind_of_key_allocates_nothing() {
    // Consecutive numbers, scattered numbers and strings are each looked up in their own way.
    let cases = [
        ("u32", [1, 2, 3].map(Value::from)),
        ("u32", [1, 70_000, 9].map(Value::from)),
        ("string", ["a", "1", "c"].map(Value::from)),
    ];
    for (key_type, keys) in cases {
        let fields = fields(&[("id", key_type), ("level", "u8"), ("name", "text")]);
        let schema = Schema::new("keys", "fr").table(Table::new("t", ["id"], fields));
        let mut builder = Builder::new(schema).unwrap();
        for key in keys {
            insert(&mut builder, "t", [key, 7.into(), "Épée".into()]);
        }
        let pack = open_french(&builder.finish().unwrap());
        let table = pack.table("t").unwrap();

        let read_record = || {
            let found = match key_type {
                "string" => table.get("1"),
                _ => table.get(1),
            };
            let record = found.unwrap().unwrap();
            assert_eq!(record.get::<u8>("level").unwrap(), 7);
            assert_eq!(record.get::<&str>("name").unwrap(), "Épée");
        };
        // The first read decodes the heads of the blocks, which may allocate.
        read_record();
        assert_eq!(measure(read_record).count_total, 0, "{key_type}");
    }
}
