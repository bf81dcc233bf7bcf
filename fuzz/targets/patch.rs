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
    let patch = match kind % 3 {
        0 => with_contents(2, bytes),
        1 => with_delta(bytes),
        _ => Patch::create(&FILES, &forged),
    };
    let Ok(patch) = patch else { return };
    let outcome = patch.apply(&folder);
    let left = PackFiles::read(&folder).unwrap();
    assert!(
        outcome.is_ok() || left == *FILES,
        "a failure changed the pack"
    );
    assert!(
        kind % 3 < 2 || left == forged,
        "a patch did not give the pack that it was made for"
    );
});
