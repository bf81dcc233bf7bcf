//! The bundles and patches in `v2/` hold every later release to their recipe. A download has the hash
//! of each file, so it only installs if the very same bytes are rebuilt.
//!
//! Until a release has written these formats, `UPDATE=1 cargo test --test frozen_downloads` makes the
//! files anew. After that, they never change.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Once;
use std::{env, fs};

use lorepack::Pack;
use lorepack_compiler::Compiler;
use lorepack_format::{File, FileKind};
use lorepack_patch::{Bundle, PackFiles, Patch};
use lorepack_testdata::{Prose, Script};

fn compiled(folder: impl AsRef<Path>) -> PackFiles {
    Compiler::new(folder.as_ref()).compile().unwrap().pack
}

/// A pack that is large enough for the blocks and the codings that small columns go without, and
/// repetitive enough for a small bundle. It lacks the record with the id `missing`.
fn generated(missing: u32) -> PackFiles {
    let sentences = Prose::new(1, Script::French).texts(200);
    let mut rows = String::from("id\tlevel\tlore\n");
    for number in 0..12_000_u32 {
        let id = 3 * number + number / 1000;
        let level = number / 700 * (number % 3) + number / 11_990 * 1_000_000;
        let sentence = sentences[number as usize % sentences.len()].replace(['"', '\n'], " ");
        if id != missing {
            rows += &format!("{id}\t{level}\t{sentence} {sentence} {number}\n");
        }
    }
    let manifest = r#"
        pack = { name = "generated", default_language = "fr", targets = ["client"] }
        tables.item = { source = "items.tsv", key = "id", search = ["lore"], fields = { id = "u32", level = "u32", lore = "text" } }
    "#;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("items.tsv"), rows).unwrap();
    fs::write(folder.path().join("lorepack.toml"), manifest).unwrap();
    let compiler = Compiler::new(folder.path()).target("client");
    compiler.compile().unwrap().pack
}

fn write_downloads() {
    let packs = [
        ("game", compiled("game")),
        ("oddities", compiled("oddities")),
        ("generated", generated(300)),
        ("phrases", compiled("phrases")),
    ];
    fs::create_dir_all("v2").unwrap();
    for (name, pack) in &packs {
        let bundle = Bundle::create(pack).unwrap();
        fs::write(format!("v2/{name}.lorebundle"), bundle.to_bytes()).unwrap();
    }

    let edit = Patch::create(&generated(300), &generated(600)).unwrap();
    fs::write("v2/generated.lorepatch", edit.to_bytes()).unwrap();

    let old = PackFiles::read("v1/pack").unwrap();
    let new = Compiler::new("v1").target("client").compile().unwrap().pack;
    let upgrade = Patch::create(&old, &new).unwrap();
    fs::write("v2/from-format-1.lorepatch", upgrade.to_bytes()).unwrap();
}

fn kept(name: &str) -> Vec<u8> {
    static UPDATED: Once = Once::new();
    if env::var_os("UPDATE").is_some() {
        UPDATED.call_once(write_downloads);
    }
    fs::read(Path::new("v2").join(name)).unwrap()
}

#[test]
fn the_kept_bundles_rebuild_every_kind_of_block() {
    let mut tags = BTreeSet::new();
    for name in ["game", "oddities", "generated", "phrases"] {
        let bundle = Bundle::from_bytes(&kept(&format!("{name}.lorebundle"))).unwrap();
        for file in bundle.unpack() {
            let (name, bytes) = file.unwrap();
            let kind = match name {
                "data.lore" => FileKind::Data,
                _ => FileKind::Language,
            };
            let file = File::open(name.to_owned(), bytes, kind).unwrap();
            for entry in file.directory() {
                let (block, _) = entry.unwrap();
                tags.insert(block.tag.to_string());
            }
        }
    }
    assert_eq!(
        Vec::from_iter(tags).join(" "),
        "DEFN DICT FING HASH JOIN KMAP LANG LIST LNGS LOCS MSGS MTCH NGRM ORDR ROWS SEQS SPEL STRS SUFX TARG TEXT VALS"
    );
}

#[test]
fn the_kept_patch_follows_its_bundle() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = Bundle::from_bytes(&kept("generated.lorebundle")).unwrap();
    bundle.install(&folder).unwrap();
    let patch = Patch::from_bytes(&kept("generated.lorepatch")).unwrap();
    assert_eq!(patch.applies_to(), bundle.gives());
    assert!(!patch.apply(&folder).unwrap().changed.is_empty());
    Pack::open(&folder).unwrap().verify_data().unwrap();
}

#[test]
fn the_kept_patch_from_format_1_applies() {
    let folder = tempfile::tempdir().unwrap();
    PackFiles::read("v1/pack").unwrap().write(&folder).unwrap();
    let patch = Patch::from_bytes(&kept("from-format-1.lorepatch")).unwrap();
    assert_eq!(patch.apply(&folder).unwrap().changed.len(), 3);
    Pack::open(&folder).unwrap().verify_data().unwrap();
}
