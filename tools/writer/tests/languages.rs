//! Which languages a pack lists, and which one it is in after a switch or a reload.

mod common;

use std::fs;

use lorepack::{Error, Pack};
use lorepack_writer::{Builder, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

/// A pack in French and `other_languages`, with one item. Its name is the language's tag and the
/// price.
fn shop(id: u32, price: u32, other_languages: &[&str]) -> PackFiles {
    let fields = common::fields(&[("id", "u32"), ("price", "u32"), ("name", "text")]);
    let mut schema = Schema::new("shop", "fr").table(Table::new("item", ["id"], fields));
    for tag in other_languages {
        schema = schema.language(tag);
    }
    let name = Value::text(
        ["fr"]
            .iter()
            .chain(other_languages)
            .map(|tag| (*tag, format!("{tag} {price}"))),
    );
    let mut builder = Builder::new(schema).unwrap();
    builder
        .insert("item", Value::List(vec![id.into(), price.into(), name]))
        .unwrap();
    builder.finish().unwrap()
}

fn name(pack: &Pack) -> &str {
    pack.table("item")
        .unwrap()
        .single()
        .unwrap()
        .get("name")
        .unwrap()
}

fn file(files: &PackFiles, tag: &str) -> Vec<u8> {
    files.language(tag).unwrap().to_vec()
}

fn install_without(files: &PackFiles, tag: &str, folder: &TempDir) {
    let mut files = files.clone();
    files.languages.retain(|(it, _)| it != tag);
    files.write(folder).unwrap();
}

#[test]
fn a_partial_install_knows_the_languages_that_it_lacks() {
    let folder = TempDir::new().unwrap();
    install_without(&shop(1, 5, &["en", "de"]), "de", &folder);
    let pack = Pack::open(&folder).unwrap();
    assert_eq!(pack.languages().unwrap(), ["en", "fr"]);
    assert_eq!(pack.built_languages().unwrap().unwrap(), ["de", "en", "fr"]);
    assert_eq!(
        pack.with_language("de").unwrap_err().to_string(),
        "the pack has no language `de`; it was built with it, but text.de.lore is missing"
    );
}

#[test]
fn a_stray_file_is_not_a_language_even_if_it_pairs() {
    let folder = TempDir::new().unwrap();
    let files = shop(1, 5, &[]);
    files.write(&folder).unwrap();
    fs::write(folder.path().join("text.fr-old.lore"), file(&files, "fr")).unwrap();
    fs::write(
        folder.path().join("text.de.lore"),
        file(&shop(1, 4, &["de"]), "de"),
    )
    .unwrap();

    let pack = Pack::open(&folder).unwrap();
    assert_eq!(pack.languages().unwrap(), ["fr"]);
    assert_eq!(
        pack.stray_files().unwrap(),
        ["text.de.lore", "text.fr-old.lore"]
    );
    for tag in ["de", "fr-old"] {
        assert!(
            matches!(pack.with_language(tag), Err(Error::UnknownLanguage { .. })),
            "{tag}"
        );
    }
    assert_eq!(PackFiles::read(&folder).unwrap(), files);
}

#[test]
fn languages_from_bytes_are_kept_across_switches() {
    let files = shop(1, 5, &["en", "de"]);
    let french = Pack::from_files(files.data.clone(), [file(&files, "fr")]).unwrap();
    let english = french.with_language_bytes(file(&files, "en")).unwrap();
    let pack = english
        .with_language_bytes(file(&files, "de"))
        .unwrap()
        .with_language("fr")
        .unwrap();
    assert_eq!(pack.languages().unwrap(), ["de", "en", "fr"]);
    assert_eq!(name(&pack.with_language("EN").unwrap()), "en 5");
    assert_eq!(name(&pack.with_language("de").unwrap()), "de 5");
    assert_eq!(french.languages().unwrap(), ["fr"]);
}

#[test]
fn the_last_bytes_given_for_a_language_win_over_earlier_ones_and_the_folder() {
    let folder = TempDir::new().unwrap();
    shop(1, 5, &["en"]).write(&folder).unwrap();
    let mut pack = Pack::open(&folder).unwrap();
    for price in [6, 7] {
        pack = pack
            .with_language_bytes(file(&shop(1, price, &["en"]), "en"))
            .unwrap();
    }
    assert_eq!(
        name(
            &pack
                .with_language("fr")
                .unwrap()
                .with_language("en")
                .unwrap()
        ),
        "en 7"
    );
}

#[test]
fn reopening_with_newer_keeps_a_language_given_as_bytes_or_fails() {
    let folder = TempDir::new().unwrap();
    let first = shop(1, 5, &["en"]);
    install_without(&first, "en", &folder);
    let english = Pack::read(&folder)
        .unwrap()
        .with_language_bytes(file(&first, "en"))
        .unwrap();
    let french = english.with_language("fr").unwrap();

    install_without(&shop(1, 600, &["en"]), "en", &folder);
    assert_eq!(name(&english.newer().unwrap().unwrap()), "en 5");
    assert_eq!(
        name(
            &french
                .newer()
                .unwrap()
                .unwrap()
                .with_language("en")
                .unwrap()
        ),
        "en 5"
    );

    // With another key, the old bytes no longer pair.
    let rekeyed = shop(2, 70_000, &["en"]);
    install_without(&rekeyed, "en", &folder);
    assert!(matches!(english.newer(), Err(Error::OutdatedLanguage { tag, .. }) if tag == "en"));
    let newer_french = french.newer().unwrap().unwrap();
    assert_eq!(newer_french.languages().unwrap(), ["fr"]);
    assert!(matches!(
        newer_french.with_language("en"),
        Err(Error::OutdatedLanguage { .. })
    ));

    rekeyed.write(&folder).unwrap();
    assert_eq!(name(&english.newer().unwrap().unwrap()), "en 70000");
}

#[test]
fn reopening_with_newer_changes_language_only_if_the_update_dropped_it() {
    let folder = TempDir::new().unwrap();
    shop(1, 5, &["en"]).write(&folder).unwrap();
    let english = Pack::read(&folder).unwrap().with_language("en").unwrap();

    install_without(&shop(1, 600, &["en"]), "en", &folder);
    assert!(matches!(
        english.newer(),
        Err(Error::UnknownLanguage { .. })
    ));
    shop(1, 7, &[]).write(&folder).unwrap();
    assert_eq!(name(&english.newer().unwrap().unwrap()), "fr 7");
}
