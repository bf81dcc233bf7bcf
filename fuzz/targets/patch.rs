//! Patches, under recomputed hashes. The first byte says what the rest is.

#![no_main]

use lorepack_fuzz::{FILES, sealed};
use lorepack_patch::{Error, MAGIC, PackFiles, Patch};

fn with_contents(version: u8, contents: &[u8]) -> Result<Patch, Error> {
    Patch::from_bytes(
        &[
            &MAGIC[..],
            &[version, 0],
            contents,
            blake3::hash(contents).as_bytes(),
        ]
        .concat(),
    )
}

/// Compression would hide what a patch of format 1 does with `unpacked`.
fn with_delta(unpacked: &[u8]) -> Result<Patch, Error> {
    let label = ("", None::<&str>, [0_u8; 32], [0_u8; 32]);
    let old = *blake3::hash(&FILES.data).as_bytes();
    let delta = zstd::bulk::compress(unpacked, 1).unwrap();
    let file = (
        "data.lore",
        Some(old),
        Some([0_u8; 32]),
        unpacked.len() as u32,
        delta,
    );
    with_contents(
        1,
        &postcard::to_allocvec(&(label, label, vec![file])).unwrap(),
    )
}

/// A patch of format 2 that replaces some of the content form of a file with `added`. The first bytes
/// choose the file and the place.
fn with_edit(bytes: &[u8]) -> Result<Patch, Error> {
    let (&[choice, high, low, removed], added) = bytes.split_first_chunk().ok_or(Error::Damaged)?;
    let edit = (
        u16::from_be_bytes([high, low]),
        u16::from(removed),
        added.len(),
    );
    let frame = zstd::bulk::compress(added, 1).unwrap();
    let delta = postcard::to_allocvec(&(vec![edit], frame)).unwrap();

    let edited = usize::from(choice) % FILES.iter().count();
    let mut files = Vec::new();
    for (number, (name, bytes)) in FILES.iter().enumerate() {
        let old = Some(*blake3::hash(bytes).as_bytes());
        if number == edited {
            files.push((name, old, Some([0_u8; 32]), 0_u32, delta.clone()));
        } else {
            files.push((name, old, old, 0, Vec::new()));
        }
    }
    let recipe = (1_u32, 1_u32, [0_u8; 2]);
    let label = ("", None::<&str>, [0_u8; 32], [0_u8; 32]);
    with_contents(
        2,
        &postcard::to_allocvec(&(recipe, label, label, files)).unwrap(),
    )
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&kind, bytes)) = input.split_first() else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    FILES.write(&folder).unwrap();
    let forged = PackFiles {
        data: sealed(bytes),
        ..FILES.clone()
    };
    let patch = match kind % 4 {
        0 => with_contents(2, bytes),
        1 => with_delta(bytes),
        2 => Patch::create(&FILES, &forged),
        _ => with_edit(bytes),
    };
    let Ok(patch) = patch else { return };
    let outcome = patch.apply(&folder);
    let left = PackFiles::read(&folder).unwrap();
    assert!(
        outcome.is_ok() || left == *FILES,
        "a failure changed the pack"
    );
    assert!(
        kind % 4 != 2 || left == forged,
        "a patch did not give the pack that it was made for"
    );
});
