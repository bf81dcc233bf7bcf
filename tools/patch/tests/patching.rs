//! Patches give exactly the new pack, are small, and lose nothing when they do not apply.

mod common;

use std::fs;

use common::{
    CHECKSUM_LEN, HEADER_LEN, Row, contents, installed, pack, rows, with_recomputed_checksum,
};
use lorepack_patch::{Error, PackFiles, Patch};
use tempfile::TempDir;

/// Two packs and their patch. Each has a language that the other lacks, and every file differs.
fn old_and_new() -> (PackFiles, PackFiles, Patch) {
    let old = pack(&rows(20), &["en", "de"]);
    let new = pack(&rows(21), &["en", "ja"]);
    let patch = Patch::from_bytes(&Patch::create(&old, &new).unwrap().to_bytes()).unwrap();
    (old, new, patch)
}

#[test]
fn an_edit_gives_a_patch_within_its_bound_and_exactly_the_new_pack() {
    type Edit = fn(&mut Vec<Row>);
    // The other ids are even, so this one sorts into the middle of the table.
    fn insert_in_the_middle(rows: &mut Vec<Row>) {
        rows.push(Row {
            id: 1401,
            level: 3,
            name: "Zinc".to_owned(),
        });
    }
    // Each edit, with the largest patch that it may give.
    let edits: [(Edit, usize); 6] = [
        (|_| {}, 400),
        (|rows| rows[700].level = 7, 600),
        (|rows| rows[700].level = u32::MAX, 600),
        (|rows| rows[700].name.push_str(" la"), 500),
        (
            |rows| rows[700].name = "Abracadabrantesque wagon".to_owned(),
            500,
        ),
        (insert_in_the_middle, 800),
    ];
    let old_rows = rows(5000);
    let old = pack(&old_rows, &[]);
    assert!(old.byte_len() > 750_000);
    for (edit, max_len) in edits {
        let mut new_rows = old_rows.clone();
        edit(&mut new_rows);
        let new = pack(&new_rows, &[]);
        let bytes = Patch::create(&old, &new).unwrap().to_bytes();
        assert!(
            bytes.len() <= max_len,
            "{} bytes, for {max_len}",
            bytes.len()
        );

        let folder = installed(&old);
        Patch::from_bytes(&bytes).unwrap().apply(&folder).unwrap();
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
    }
}

#[test]
fn apply_finishes_from_any_mix_of_old_and_new_files() {
    let (old, new, patch) = old_and_new();
    assert_eq!(patch.applies_to().name(), "game");
    assert_eq!(patch.changed_files().count(), 5);
    assert_ne!(
        patch.applies_to().fingerprint(),
        patch.gives().fingerprint()
    );
    // Each bit of `done` says that one of the four new files is already in place.
    for done in 0..16_u32 {
        let folder = installed(&old);
        for (bit, (name, bytes)) in new.iter().enumerate() {
            if (done >> bit) & 1 == 1 {
                fs::write(folder.path().join(name), bytes).unwrap();
            }
        }
        let applied = patch.apply(&folder).unwrap();
        assert_eq!(applied.changed.len() as u32, 4 - done.count_ones());
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
        assert!(patch.apply(&folder).unwrap().changed.is_empty());
    }
}

#[test]
fn apply_skips_a_missing_language_and_keeps_foreign_files() {
    let (old, mut new, patch) = old_and_new();
    let folder = installed(&old);
    fs::remove_file(folder.path().join("text.en.lore")).unwrap();
    fs::write(folder.path().join("text.eo.lore"), "by fans").unwrap();
    assert_eq!(patch.apply(&folder).unwrap().skipped, ["text.en.lore"]);
    assert_eq!(
        fs::read(folder.path().join("text.eo.lore")).unwrap(),
        b"by fans"
    );
    new.languages.retain(|(tag, _)| tag != "en");
    assert_eq!(PackFiles::read(&folder).unwrap(), new);
}

#[test]
fn apply_refuses_an_unexpected_file_and_changes_nothing() {
    let (old, _, patch) = old_and_new();
    let mut reworded = rows(20);
    reworded[0].name.push_str(" bis");
    let texts_only = Patch::create(&old, &pack(&reworded, &["en", "de"])).unwrap();
    // Each patch, with a file that is not the one it expects.
    let cases = [
        (&patch, "data.lore"),
        (&patch, "text.de.lore"),
        (&patch, "text.fr.lore"),
        (&patch, "text.ja.lore"),
        (&texts_only, "data.lore"),
    ];
    for (patch, name) in cases {
        let folder = installed(&old);
        fs::write(folder.path().join(name), pack(&rows(3), &[]).data).unwrap();
        let before = contents(&folder);
        let error = patch.apply(&folder).unwrap_err();
        assert!(matches!(error, Error::WrongPack { path, .. } if path.ends_with(name)));
        assert_eq!(contents(&folder), before);
    }
}

#[test]
fn apply_refuses_an_empty_or_missing_folder_and_creates_none() {
    let (_, _, patch) = old_and_new();
    let empty = TempDir::new().unwrap();
    assert!(patch.apply(&empty).is_err());
    let missing = empty.path().join("none");
    assert!(patch.apply(&missing).is_err());
    assert!(!missing.exists());
}

#[test]
fn a_patch_that_is_cut_or_altered_is_refused() {
    let (_, _, patch) = old_and_new();
    let bytes = patch.to_bytes();
    for offset in 0..bytes.len() {
        assert!(Patch::from_bytes(&bytes[..offset]).is_err());
        let mut altered = bytes.clone();
        altered[offset] ^= 1;
        assert!(Patch::from_bytes(&altered).is_err());
    }
}

#[test]
fn a_forged_patch_gives_the_new_pack_or_changes_nothing() {
    let old = pack(&rows(4), &[]);
    let new = pack(&rows(5), &[]);
    let bytes = Patch::create(&old, &new).unwrap().to_bytes();
    let folder = installed(&old);
    let mut refused = 0;
    for offset in HEADER_LEN..bytes.len() - CHECKSUM_LEN {
        let mut forged = bytes.clone();
        forged[offset] ^= 0x81;
        let forged = with_recomputed_checksum(forged);
        let outcome = Patch::from_bytes(&forged).and_then(|patch| patch.apply(&folder));
        let files = PackFiles::read(&folder).unwrap();
        if outcome.is_ok() {
            assert_eq!(files, new, "byte {offset}");
        } else {
            assert_eq!(files, old, "byte {offset}");
            refused += 1;
        }
        old.write(&folder).unwrap();
    }
    assert!(refused > bytes.len() / 2);
}

#[test]
fn a_patch_with_a_foreign_or_repeated_file_name_is_refused() {
    let (_, _, patch) = old_and_new();
    let bytes = patch.to_bytes();
    let real_name = b"text.ja.lore";
    let offset = bytes
        .windows(real_name.len())
        .position(|window| window == real_name)
        .unwrap();
    for name in [
        b"../t.ja.lore",
        b"text.ja.lor_",
        b"text.fr.lore",
        b"text./a.lore",
    ] {
        let mut forged = bytes.clone();
        forged[offset..offset + name.len()].copy_from_slice(name);
        let forged = with_recomputed_checksum(forged);
        assert!(matches!(Patch::from_bytes(&forged), Err(Error::Damaged)));
    }
}

#[test]
fn create_refuses_a_damaged_or_mixed_pack() {
    let (old, new, _) = old_and_new();
    let mixed = PackFiles {
        data: pack(&rows(20), &["en", "ja"]).data,
        ..new.clone()
    };
    assert!(matches!(
        Patch::create(&old, &mixed),
        Err(Error::Mispaired { .. })
    ));
    let mut damaged = old.clone();
    let (_, english) = &mut damaged.languages[1];
    english[5000] ^= 1;
    let error = Patch::create(&damaged, &new).unwrap_err().to_string();
    assert!(
        error.starts_with("the old pack's text.en.lore is damaged"),
        "{error}"
    );
}

#[test]
fn new_data_is_not_put_beside_a_language_that_the_patch_does_not_know() {
    let mut swapped = rows(20);
    let first_level = swapped[0].level;
    swapped[0].level = swapped[1].level;
    swapped[1].level = first_level;
    let old = pack(&rows(20), &[]);
    let folder = installed(&old);
    let patch = Patch::create(&old, &pack(&swapped, &[])).unwrap();
    let with_english = pack(&rows(20), &["en"]);
    let english = with_english.language("en").unwrap();
    fs::write(folder.path().join("text.en.lore"), english).unwrap();

    let error = patch.apply(&folder).unwrap_err();
    assert!(matches!(error, Error::UnknownLanguage { path } if path.ends_with("text.en.lore")));
    assert_eq!(PackFiles::read(&folder).unwrap(), old);
}

#[test]
fn a_players_only_language_is_not_removed() {
    let old = pack(&rows(3), &["en"]);
    let new = pack(&rows(3), &[]);
    let patch = Patch::create(&old, &new).unwrap();
    assert_eq!(
        patch.applies_to().fingerprint(),
        patch.gives().fingerprint()
    );
    assert_ne!(patch.applies_to().id(), patch.gives().id());

    let mut english_only = old.clone();
    english_only.languages.retain(|(tag, _)| tag == "en");
    let error = patch.apply(installed(&english_only)).unwrap_err();
    assert!(matches!(error, Error::LastLanguage { .. }));

    let applied = patch.apply(installed(&old)).unwrap();
    assert_eq!(applied.removed, ["text.en.lore"]);
}

#[test]
fn create_refuses_a_pack_with_a_missing_or_stray_language() {
    let (old, new, _) = old_and_new();
    let without_english = |files: &PackFiles| {
        let mut files = files.clone();
        files.languages.retain(|(tag, _)| tag != "en");
        files
    };
    let refusal = Patch::create(&old, &without_english(&new)).unwrap_err();
    assert!(matches!(refusal, Error::MissingLanguage { side: "new", tag } if tag == "en"));
    let refusal = Patch::create(&without_english(&old), &new).unwrap_err();
    assert!(matches!(refusal, Error::MissingLanguage { side: "old", tag } if tag == "en"));

    let with_stray = PackFiles {
        data: pack(&rows(21), &["en"]).data,
        ..new
    };
    let refusal = Patch::create(&old, &with_stray).unwrap_err();
    assert!(matches!(refusal, Error::StrayLanguage { side: "new", tag } if tag == "ja"));
}

/// On Windows and macOS, the two spellings name one file.
#[test]
fn a_patch_can_change_the_case_of_a_languages_tag() {
    let old = pack(&rows(20), &["pt-br"]);
    let new = pack(&rows(21), &["pt-BR"]);
    let patch = Patch::create(&old, &new).unwrap();
    let folder = installed(&old);
    for _ in 0..2 {
        patch.apply(&folder).unwrap();
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
        assert_eq!(contents(&folder).len(), 3);
    }
}

#[test]
fn a_missing_language_stays_missing_when_the_case_of_its_tag_changes() {
    let old = pack(&rows(20), &["pt-br"]);
    let mut new = pack(&rows(21), &["pt-BR"]);
    let patch = Patch::create(&old, &new).unwrap();
    let folder = installed(&old);
    fs::remove_file(folder.path().join("text.pt-br.lore")).unwrap();
    new.languages.retain(|(tag, _)| tag == "fr");
    for _ in 0..2 {
        assert_eq!(patch.apply(&folder).unwrap().skipped, ["text.pt-BR.lore"]);
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
    }
}

/// Where the recipe's numbers lie in a patch.
const ENCODERS_OFFSET: usize = HEADER_LEN;
const UNICODE_OFFSET: usize = HEADER_LEN + 2;

#[test]
fn a_patch_for_an_unknown_recipe_is_refused_when_it_is_read() {
    let mut bytes = old_and_new().2.to_bytes();
    bytes[ENCODERS_OFFSET] = 99;
    let error = Patch::from_bytes(&with_recomputed_checksum(bytes)).unwrap_err();
    assert!(matches!(error, Error::UnknownRecipe { encoders: 99, .. }));
}

#[test]
fn another_version_of_unicode_matters_only_if_the_bytes_differ() {
    let (old, new, patch) = old_and_new();
    let mut bytes = patch.to_bytes();
    bytes[UNICODE_OFFSET] = 99;
    let apply = |bytes: &[u8]| {
        let folder = installed(&old);
        let patch = Patch::from_bytes(&with_recomputed_checksum(bytes.to_vec())).unwrap();
        (patch.apply(&folder), PackFiles::read(&folder).unwrap())
    };
    assert_eq!(apply(&bytes).1, new);

    let expected = blake3::hash(new.language("ja").unwrap());
    let offset = bytes.windows(32).position(|own| own == expected.as_bytes());
    bytes[offset.unwrap()] ^= 1;
    let (outcome, left) = apply(&bytes);
    assert!(matches!(outcome, Err(Error::OtherUnicode { file, .. }) if file == "text.ja.lore"));
    assert_eq!(left, old);
}

#[test]
fn scattered_edits_cost_in_proportion_to_their_number() {
    let mut edited = rows(5000);
    for row in edited.iter_mut().step_by(250) {
        row.level += 1;
        row.name.insert_str(0, "Zu ");
    }
    let old = pack(&rows(5000), &[]);
    let new = pack(&edited, &[]);
    let patch = Patch::create(&old, &new).unwrap();
    assert!(patch.to_bytes().len() < 2000, "{}", patch.to_bytes().len());
    let folder = installed(&old);
    patch.apply(&folder).unwrap();
    assert_eq!(PackFiles::read(&folder).unwrap(), new);
}

#[test]
fn an_insertion_among_texts_that_repeat_is_small() {
    let mut old_rows = rows(20_000);
    let names: Vec<String> = old_rows[..16].iter().map(|row| row.name.clone()).collect();
    for row in &mut old_rows {
        row.name
            .clone_from(&names[row.level as usize % names.len()]);
    }
    let mut new_rows = old_rows.clone();
    new_rows.push(Row {
        id: 1401,
        ..old_rows[0].clone()
    });
    let patch = Patch::create(&pack(&old_rows, &[]), &pack(&new_rows, &[])).unwrap();
    assert!(patch.to_bytes().len() < 1500, "{}", patch.to_bytes().len());
}
