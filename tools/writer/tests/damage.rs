//! Damage gives an error or the right answer, and no bytes at all make the reader panic or run
//! away.

mod common;

use common::{interrogate, look_up_in, open, pack_with, reseal, search_in};
use lorepack::{Error, Fault, Pack};
use lorepack_format::PAGE_LEN;
use lorepack_writer::{Builder, Field, Schema, Table, Type};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The data file and the French one.
fn files(item_count: u16) -> [Vec<u8>; 2] {
    let pack = pack_with(item_count);
    [pack.data.clone(), pack.language("fr").unwrap().to_vec()]
}

fn verify(pack: &Pack) -> lorepack::Result<()> {
    pack.verify_data().and_then(|()| pack.verify_language())
}

/// Flips bits in every `step`th byte, and counts the questions that were still answered.
fn flip_bytes(item_count: u16, step: usize) -> usize {
    let mut files = files(item_count);
    let right: Vec<String> = interrogate(&open(&files[0], &files[1]).unwrap())
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let mut answered = 0;
    for file in 0..2 {
        for (offset, bits) in (0..files[file].len())
            .step_by(step)
            .zip([0x01, 0x80, 0xff].into_iter().cycle())
        {
            files[file][offset] ^= bits;
            if let Ok(pack) = open(&files[0], &files[1]) {
                for (answer, right) in interrogate(&pack)
                    .iter()
                    .zip(&right)
                    .filter(|(answer, _)| answer.is_ok())
                {
                    assert_eq!(answer.as_ref(), Ok(right), "file {file}, byte {offset}");
                    answered += 1;
                }
                assert!(verify(&pack).is_err(), "file {file}, byte {offset}");
            }
            files[file][offset] ^= bits;
        }
    }
    answered
}

#[test]
fn every_altered_byte_gives_an_error_or_the_right_answer() {
    // Past the first page, damage is only found by the lookups that touch it.
    assert!(files(240).iter().all(|file| file.len() > PAGE_LEN));
    assert!(flip_bytes(240, 1) > 0);
}

#[test]
fn damage_to_one_page_leaves_the_others_readable() {
    assert!(flip_bytes(4000, 997) > 1000);
}

#[test]
fn a_truncated_or_extended_file_is_refused() {
    let [data, texts] = files(240);
    (0..data.len()).for_each(|len| assert!(open(&data[..len], &texts).is_err(), "{len}"));
    (0..texts.len()).for_each(|len| assert!(open(&data, &texts[..len]).is_err(), "{len}"));
    assert!(open(&[&data[..], &[0]].concat(), &texts).is_err());
}

/// Uses a forged pack in every way, and tells whether it opened. Its answers can be anything.
fn use_forged(mut files: [Vec<u8>; 2]) -> bool {
    files.iter_mut().for_each(|file| reseal(file));
    let Ok(pack) = open(&files[0], &files[1]) else {
        return false;
    };
    let heap = allocation_counter::measure(|| {
        look_up_in(&pack);
        let _ = (verify(&pack), pack.data_sizes(), pack.language_sizes());
    });
    assert!(heap.bytes_max < 1 << 20, "{heap:?}");
    // An fst builder alone takes 1 MB, whatever it is given.
    let heap = allocation_counter::measure(|| drop(search_in(&pack)));
    assert!(heap.bytes_max < 2 << 20, "{heap:?}");
    true
}

#[test]
fn one_forged_byte_with_valid_checksums_never_panics_the_reader() {
    let (intact, mut opened) = (files(16), 0);
    for (file, offset) in
        (0..2).flat_map(|file| (0..intact[file].len()).map(move |offset| (file, offset)))
    {
        let byte = intact[file][offset];
        for forged in [0, 0x7f, 0xff, byte.wrapping_add(1), byte.wrapping_sub(1)] {
            let mut files = intact.clone();
            files[file][offset] = forged;
            opened += usize::from(use_forged(files));
        }
    }
    assert!(opened > 5000, "only {opened} forgeries got past the header");
}

#[test]
fn several_forged_bytes_with_valid_checksums_never_panic_the_reader() {
    let (intact, mut random, mut opened) = (files(60), ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..std::env::var("LOREPACK_SEEDS").map_or(3000, |count| count.parse().unwrap()) {
        let mut files = intact.clone();
        for _ in 0..random.random_range(1..=4) {
            let file = &mut files[random.random_range(0..2)];
            let (from, to, len) = (
                random.random_range(0..file.len() - 10),
                random.random_range(0..file.len() - 10),
                random.random_range(1..=10),
            );
            match random.random_range(0..3) {
                0 => file.copy_within(from..from + len, to),
                1 => file[to..to + len].fill(0xff),
                _ => file[to] = random.random(),
            }
        }
        opened += usize::from(use_forged(files));
    }
    assert!(opened > 1000);
}

#[test]
fn verify_finds_records_that_disagree_with_their_index() {
    let [mut data, texts] = files(16);
    let rows_of_items = common::find(&data, b"ROWS\0\0\0\0");
    let offset = u32::from_le_bytes(data[rows_of_items + 8..][..4].try_into().unwrap()) as usize;
    // After the head comes the first item's rarity, which goes from one of its values to the other.
    data[offset + 6] ^= 5;
    reseal(&mut data);
    let error = open(&data, &texts).unwrap().verify_data().unwrap_err();
    assert!(error.to_string().contains("disagrees"), "{error}");
}

#[test]
fn each_kind_of_invalid_file_has_its_own_error() {
    let [data, texts] = files(16);
    let fault = |bytes: &[u8]| match Pack::from_bytes(bytes.to_vec()) {
        Err(Error::File(error)) => error.fault().clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(fault(b""), Fault::NotAPack);
    assert_eq!(fault(b"id,name\n1,Sword\n"), Fault::NotAPack);
    assert!(matches!(fault(&texts), Fault::WrongKind { .. }));
    assert!(matches!(
        fault(&data[..100]),
        Fault::WrongLength { found: 100, .. }
    ));
    assert_eq!(
        fault(&[&data[..100], &[!data[100]], &data[101..]].concat()),
        Fault::Checksum { offset: 0 }
    );
}

#[test]
fn a_forged_row_count_beyond_the_file_size_is_refused_for_zero_width_fields() {
    let constants = (0..160).map(|number| Field::new(&format!("f{number}"), Type::Bool));
    let mut builder =
        Builder::new(Schema::new("wide", "fr").table(Table::new("t", [], constants))).unwrap();
    (0..10).for_each(|_| builder.insert("t", vec![true; 160].into()).unwrap());
    let mut data = builder.finish().unwrap().data;
    assert_eq!(
        Pack::from_bytes(data.clone())
            .unwrap()
            .table("t")
            .unwrap()
            .len(),
        10
    );

    // The same bytes, as 110 rows of 1 instead of 10 rows of 11.
    let head_of_rows = common::body_len(&data) - 112;
    assert_eq!(data[head_of_rows..][..2], [10, 11]);
    data[head_of_rows..][..2].copy_from_slice(&[110, 1]);
    reseal(&mut data);
    assert!(Pack::from_bytes(data).unwrap().table("t").is_err());
}
