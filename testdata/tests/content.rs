//! Every kind of field and of block is rebuilt exactly from a bundle, and from a patch.

use lorepack_compiler::Compiler;
use lorepack_patch::{Bundle, Error, PackFiles, Patch};

fn compiled(folder: &str) -> PackFiles {
    let mut compiler = Compiler::new(folder);
    if folder == "v1" {
        compiler = compiler.target("client");
    }
    let mut pack = compiler.compile().unwrap().pack;
    pack.languages.sort();
    pack
}

#[test]
fn each_game_is_installed_exactly() {
    for game in ["game", "oddities", "phrases", "v1"] {
        let pack = compiled(game);
        let folder = tempfile::tempdir().unwrap();
        Bundle::create(&pack).unwrap().install(&folder).unwrap();
        assert!(PackFiles::read(&folder).unwrap() == pack, "{game}");
    }
}

#[test]
fn a_small_patch_takes_a_pack_from_format_1_to_format_2() {
    let old = PackFiles::read("v1/pack").unwrap();
    let new = compiled("v1");
    let patch = Patch::create(&old, &new).unwrap();
    let bundle_len = Bundle::create(&new).unwrap().to_bytes().len();
    assert!(patch.to_bytes().len() < bundle_len / 2);

    let folder = tempfile::tempdir().unwrap();
    old.write(&folder).unwrap();
    patch.apply(&folder).unwrap();
    assert!(PackFiles::read(&folder).unwrap() == new);
}

#[test]
fn a_patch_can_change_every_table() {
    let (old, new) = (compiled("game"), compiled("oddities"));
    let folder = tempfile::tempdir().unwrap();
    old.write(&folder).unwrap();
    Patch::create(&old, &new).unwrap().apply(&folder).unwrap();
    assert!(PackFiles::read(&folder).unwrap() == new);
}

#[test]
fn a_pack_in_format_1_is_neither_bundled_nor_patched_to() {
    let old = PackFiles::read("v1/pack").unwrap();
    assert!(matches!(
        Bundle::create(&old),
        Err(Error::OldFormat { found: 1 })
    ));
    assert!(matches!(
        Patch::create(&old, &old),
        Err(Error::OldFormat { found: 1 })
    ));
}
