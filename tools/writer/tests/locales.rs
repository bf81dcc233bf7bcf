//! Which of a pack's languages a player's locales choose.

mod common;

use std::fs;

use common::{block_offset, fields, insert, read_u32, reseal, with_unknown_blocks};
use lorepack::{Pack, Result};
use lorepack_writer::{Builder, PackFiles, Schema, Table};
use tempfile::TempDir;

/// The languages of a game that is sold all over the world.
const WORLD: &str = "en en-GB ar cs da de es es-419 fi fil fr fr-CA he hu id it ja ko nb nl pl pt-BR \
                     pt-PT ro ru sv th tr uk vi zh-Hans zh-Hant";

/// A pack in the languages that `tags` lists. The first is its default.
fn files_in(tags: &str) -> PackFiles {
    let tags: Vec<&str> = tags.split(' ').collect();
    let item = fields(&[("id", "u32"), ("name", "text")]);
    let mut schema = Schema::new("shop", tags[0]).table(Table::new("item", ["id"], item));
    for tag in &tags[1..] {
        schema = schema.language(tag);
    }
    let mut builder = Builder::new(schema).unwrap();
    insert(&mut builder, "item", [1.into(), "Axe".into()]);
    builder.finish().unwrap()
}

fn open(files: PackFiles) -> Pack {
    let (data, languages) = files.into_parts();
    Pack::from_files(data, languages).unwrap()
}

/// Each case is the player's locales, separated by spaces, and the tag that they choose, if any.
#[track_caller]
fn assert_choices(pack: &Pack, cases: &[(&str, &str)]) {
    for (locales, expected) in cases {
        let chosen = pack.closest_language(locales.split(' ')).unwrap();
        assert_eq!(
            chosen.unwrap_or_default(),
            *expected,
            "{locales} in {:?}",
            pack.languages()
        );
    }
}

/// Each row is a pack's languages, some locales, and the tag that each of them alone chooses.
#[track_caller]
fn assert_each_chooses(rows: &[(&str, &str, &str)]) {
    for (tags, locales, expected) in rows {
        let pack = open(files_in(tags));
        for locale in locales.split(' ') {
            assert_choices(&pack, &[(locale, expected)]);
        }
    }
}

#[test]
fn a_region_takes_the_nearest_form_of_its_language() {
    assert_each_chooses(&[
        (WORLD, "en en-US en-CA en-PH en-PR en-Latn-US", "en"),
        (
            WORLD,
            "en-AU en-IN en-IE en-DE en-001 en-150 en-Latn-NZ en-UK",
            "en-GB",
        ),
        (WORLD, "es es-ES es-GQ es-PH", "es"),
        (WORLD, "es-AR es-MX es-US es-CA es-Latn-CL", "es-419"),
        (WORLD, "pt pt-BR pt-US", "pt-BR"),
        (WORLD, "pt-PT pt-AO pt-MZ pt-CH", "pt-PT"),
        (WORLD, "fr-BE fr-CH fr-SN", "fr"),
        (WORLD, "fr-CA fr-Latn-CA", "fr-CA"),
        ("pt pt-PT", "pt-BR", "pt"),
        ("pt pt-PT", "pt-AO", "pt-PT"),
        ("es-ES es-MX", "es-AR es-419", "es-MX"),
        ("es-MX es-419", "es-AR", "es-419"),
        ("en-AU en-GB", "en en-US en-NZ", "en-GB"),
        ("de-AT de-DE", "de de-CH", "de-DE"),
        ("ar-EG ar-MA", "ar-DZ ar-TN", "ar-MA"),
        ("ar-EG ar-MA", "ar ar-SA", "ar-EG"),
        ("en en-US", "en_US.UTF-8", "en-US"),
    ]);
}

#[test]
fn a_region_implies_a_script_unless_one_is_given() {
    let simplified = "zh zh-CN zh-SG zh-Hans zh-Hans-HK zh-Hans-TW zh-CHS cmn";
    let traditional = "zh-TW zh-HK zh-MO zh-US zh-Hant zh-Hant-CN zh-CHT zh-rTW cmn_TW yue-HK";
    assert_each_chooses(&[
        ("zh-Hans zh-Hant", simplified, "zh-Hans"),
        ("zh-Hans zh-Hant", traditional, "zh-Hant"),
        ("zh-CN zh-TW", simplified, "zh-CN"),
        ("zh-CN zh-TW", traditional, "zh-TW"),
        ("zh zh-Hant", simplified, "zh"),
        ("zh zh-Hant", traditional, "zh-Hant"),
        ("zh-CN zh-HK zh-TW", "zh-MO zh-Hant-MO", "zh-HK"),
        ("zh-CN zh-HK zh-TW", "zh-Hant zh-US", "zh-TW"),
        ("sr sr-Latn", "sr-RS sr-Cyrl-ME", "sr"),
        ("sr sr-Latn", "sr-ME sr_RS@latin b+sr+Latn sh", "sr-Latn"),
    ]);
}

#[test]
fn old_codes_and_related_languages_match() {
    assert_each_chooses(&[
        (WORLD, "iw iw_IL", "he"),
        (WORLD, "in_ID ms", "id"),
        (WORLD, "tl", "fil"),
        (WORLD, "no no-NO nn", "nb"),
        (WORLD, "gsw-CH lb", "de"),
        (WORLD, "ca eu gl", "es"),
        (WORLD, "gn", "es-419"),
        (WORLD, "be kk", "ru"),
        (WORLD, "sk", "cs"),
        (WORLD, "el fa hi und qaa C POSIX", ""),
        ("en iw", "he-IL", "iw"),
        ("en tl", "fil-PH", "tl"),
        ("en no", "nb-NO", "no"),
        ("en jpn", "ja-JP jpn-JP", "jpn"),
        ("en ru", "uk", ""),
    ]);
}

#[test]
fn an_earlier_locale_wins_unless_its_match_is_poor() {
    assert_choices(
        &open(files_in("en de es fr hi sr zh-Hans")),
        &[
            ("fr-CA en", "fr"),
            ("gsw en", "de"),
            ("C ?? ko-KR de-AT en", "de"),
            ("zh-TW en", "en"),
            ("sr-Latn ko en-AU", "en"),
            ("hi-Latn en", "en"),
            ("ca fr", "fr"),
            ("zh-TW ko", "zh-Hans"),
            ("ko sr-Latn zh-TW", "sr"),
            ("ko:fr_BE:en", "fr"),
            ("ko-KR,ko;q=0.9,de;q=0.8", "de"),
            ("", ""),
        ],
    );
}

#[test]
fn a_private_use_language_is_for_those_who_name_it() {
    let tags = "fr en-GB en-x-pirate en-XA qaa und-x-runes";
    assert_each_chooses(&[
        (tags, "en en-US", "en-GB"),
        (tags, "en-x-pirate EN_us_X_PIRATE", "en-x-pirate"),
        (tags, "en_XA", "en-XA"),
        (tags, "qaa qaa-FR", "qaa"),
        (tags, "und-x-runes", "und-x-runes"),
        (tags, "und qab", ""),
        ("fr en-x-pirate", "en-US", "en-x-pirate"),
        ("ca ca-valencia", "ca-ES", "ca"),
        ("ca ca-valencia", "ca_ES.UTF-8@valencia", "ca-valencia"),
    ]);
    assert_choices(&open(files_in("fr en-x-pirate")), &[("en fr", "fr")]);
}

#[test]
fn only_a_language_that_is_there_is_chosen() -> Result<()> {
    let folder = TempDir::new().unwrap();
    files_in("de en en-GB es es-419").write(&folder).unwrap();
    for tag in ["de", "es-419"] {
        fs::remove_file(folder.path().join(format!("text.{tag}.lore"))).unwrap();
    }
    let pack = Pack::open(&folder)?;
    assert_choices(
        &pack,
        &[("es-419", "es"), ("de en-AU", "en-GB"), ("de", "")],
    );

    let chosen = pack.closest_language_among(["es-AR"], ["es", "ES-419"])?;
    assert_eq!(chosen.unwrap(), "ES-419");
    assert_eq!(pack.closest_language_among(["es"], ["es.lore"])?, None);

    let spanish = pack.with_closest_language(["es-AR"])?;
    assert_eq!(spanish.language(), Some("es"));
    assert_eq!(
        spanish.with_closest_language(["ko"])?.language(),
        Some("es")
    );
    assert_eq!(pack.with_closest_language(["ko"])?.language(), Some("en"));
    assert!(pack.with_language("es-AR").is_err());
    Ok(())
}

#[test]
fn a_language_from_another_build_is_matched_by_its_tag() -> Result<()> {
    let later = files_in("en es ca");
    let catalan = later.language("ca").unwrap().to_vec();
    let pack = open(files_in("en es")).with_language_bytes(catalan)?;
    assert_choices(&pack, &[("ca-ES", "ca"), ("gl", "es")]);
    Ok(())
}

#[test]
fn a_pack_without_rules_matches_the_same_language() {
    let mut files = files_in("en en-GB pt-BR sr-Cyrl zh-CN zh-TW");
    files.data = with_unknown_blocks(&files.data, b"MTCH");
    assert_choices(
        &open(files),
        &[
            ("en_AU", "en"),
            ("en-Latn-GB", "en-GB"),
            ("pt en", "pt-BR"),
            ("zh-HK", "zh-TW"),
            ("zh-Hant", "zh-TW"),
            ("zh-Hans-TW", "zh-CN"),
            ("sr-Latn", "sr-Cyrl"),
            ("sr-Latn en", "en"),
            ("cy", ""),
        ],
    );
}

#[test]
fn a_rule_that_names_no_language_is_damage() {
    let mut files = files_in("en fr");
    let block = block_offset(&files.data, b"MTCH");
    // The head ends with the last rule's last position, or else with the length of an empty list.
    let last_byte = block + 3 + read_u32(&files.data, block);
    files.data[last_byte] = 2;
    reseal(&mut files.data);
    let pack = open(files);
    let error = pack.verify_data().unwrap_err().to_string();
    assert!(
        error.contains("a locale's rule names no language"),
        "{error}"
    );
    assert!(pack.closest_language(["fr"]).is_err());
}

#[test]
fn the_rules_are_small() {
    for (tags, limit) in [("fr en ja", 300), (WORLD, 1000)] {
        let data = files_in(tags).data;
        let len = read_u32(&data, block_offset(&data, b"MTCH"));
        assert!(len < limit, "{len} bytes for {tags}");
    }
}
