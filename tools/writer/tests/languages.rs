//! Which languages a pack lists, and which one it is in after a switch or a reload.

mod common;

use std::fs;

use common::{fields, insert};
use lorepack::{Error, Pack, Result};
use lorepack_writer::{Builder, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

/// A pack in French and `other_languages`, with one item. The item's name is the language's tag and
/// the price, such as `en 5`, so it shows which file it was read from.
fn shop(id: u32, price: u32, other_languages: &[&str]) -> PackFiles {
    let item = fields(&[("id", "u32"), ("price", "u32"), ("name", "text")]);
    let mut schema = Schema::new("shop", "fr").table(Table::new("item", ["id"], item));
    let mut names = vec![("fr", format!("fr {price}"))];
    for tag in other_languages {
        schema = schema.language(tag);
        names.push((tag, format!("{tag} {price}")));
    }
    let name = Value::text(names);
    let mut builder = Builder::new(schema).unwrap();
    insert(&mut builder, "item", [id.into(), price.into(), name]);
    builder.finish().unwrap()
}

fn item_name(pack: &Pack) -> &str {
    let item = pack.table("item").unwrap().single().unwrap();
    item.get("name").unwrap()
}

fn language_file(files: &PackFiles, tag: &str) -> Vec<u8> {
    files.language(tag).unwrap().to_vec()
}

fn install_without(files: &PackFiles, missing_tag: &str, folder: &TempDir) {
    let mut files = files.clone();
    files.languages.retain(|(tag, _)| tag != missing_tag);
    files.write(folder).unwrap();
}

#[test]
fn a_partial_install_knows_the_languages_that_it_lacks() -> Result<()> {
    let folder = TempDir::new().unwrap();
    install_without(&shop(1, 5, &["en", "de"]), "de", &folder);
    let pack = Pack::open(&folder)?;
    assert_eq!(pack.languages()?, ["en", "fr"]);
    assert_eq!(pack.built_languages()?.unwrap(), ["de", "en", "fr"]);
    assert_eq!(
        pack.with_language("de").unwrap_err().to_string(),
        "the pack has no language `de`; it was built with it, but text.de.lore is missing"
    );
    Ok(())
}

#[test]
fn a_stray_file_is_not_a_language_even_if_it_pairs() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let files = shop(1, 5, &[]);
    files.write(&folder).unwrap();
    let french = language_file(&files, "fr");
    let german = language_file(&shop(1, 4, &["de"]), "de");
    fs::write(folder.path().join("text.fr-old.lore"), french).unwrap();
    fs::write(folder.path().join("text.de.lore"), german).unwrap();

    let pack = Pack::open(&folder)?;
    assert_eq!(pack.languages()?, ["fr"]);
    assert_eq!(pack.stray_files()?, ["text.de.lore", "text.fr-old.lore"]);
    for tag in ["de", "fr-old"] {
        let outcome = pack.with_language(tag);
        assert!(
            matches!(outcome, Err(Error::UnknownLanguage { .. })),
            "{tag}"
        );
    }
    assert_eq!(PackFiles::read(&folder).unwrap(), files);
    Ok(())
}

#[test]
fn languages_from_bytes_are_kept_across_switches() -> Result<()> {
    let files = shop(1, 5, &["en", "de"]);
    let french = Pack::from_files(files.data.clone(), [language_file(&files, "fr")])?;
    let english = french.with_language_bytes(language_file(&files, "en"))?;
    let german = english.with_language_bytes(language_file(&files, "de"))?;
    let french_again = german.with_language("fr")?;
    assert_eq!(french_again.languages()?, ["de", "en", "fr"]);
    assert_eq!(item_name(&french_again.with_language("EN")?), "en 5");
    assert_eq!(item_name(&french_again.with_language("de")?), "de 5");
    assert_eq!(french.languages()?, ["fr"]);
    Ok(())
}

#[test]
fn the_last_bytes_given_for_a_language_win_over_earlier_ones_and_the_folder() -> Result<()> {
    let folder = TempDir::new().unwrap();
    shop(1, 5, &["en"]).write(&folder).unwrap();
    let mut pack = Pack::open(&folder)?;
    for price in [6, 7] {
        pack = pack.with_language_bytes(language_file(&shop(1, price, &["en"]), "en"))?;
    }
    let english_again = pack.with_language("fr")?.with_language("en")?;
    assert_eq!(item_name(&english_again), "en 7");
    Ok(())
}

#[test]
fn reopening_with_newer_keeps_a_language_given_as_bytes_or_fails() -> Result<()> {
    let folder = TempDir::new().unwrap();
    let first = shop(1, 5, &["en"]);
    install_without(&first, "en", &folder);
    let english = Pack::read(&folder)?.with_language_bytes(language_file(&first, "en"))?;
    let french = english.with_language("fr")?;

    // With another price, the old bytes still pair.
    install_without(&shop(1, 600, &["en"]), "en", &folder);
    assert_eq!(item_name(&english.newer()?.unwrap()), "en 5");
    let newer_french = french.newer()?.unwrap();
    assert_eq!(item_name(&newer_french.with_language("en")?), "en 5");

    // With another key, they no longer do.
    let rekeyed = shop(2, 70_000, &["en"]);
    install_without(&rekeyed, "en", &folder);
    assert!(matches!(english.newer(), Err(Error::OutdatedLanguage { tag, .. }) if tag == "en"));
    let newer_french = french.newer()?.unwrap();
    assert_eq!(newer_french.languages()?, ["fr"]);
    let outcome = newer_french.with_language("en");
    assert!(matches!(outcome, Err(Error::OutdatedLanguage { .. })));

    // Once the folder has the new English file, it replaces the old bytes.
    rekeyed.write(&folder).unwrap();
    assert_eq!(item_name(&english.newer()?.unwrap()), "en 70000");
    Ok(())
}

#[test]
fn reopening_with_newer_changes_language_only_if_the_update_dropped_it() -> Result<()> {
    let folder = TempDir::new().unwrap();
    shop(1, 5, &["en"]).write(&folder).unwrap();
    let english = Pack::read(&folder)?.with_language("en")?;

    // The update has English, but its file is not installed.
    install_without(&shop(1, 600, &["en"]), "en", &folder);
    assert!(matches!(
        english.newer(),
        Err(Error::UnknownLanguage { .. })
    ));

    shop(1, 7, &[]).write(&folder).unwrap();
    assert_eq!(item_name(&english.newer()?.unwrap()), "fr 7");
    Ok(())
}
