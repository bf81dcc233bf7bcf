//! Writes the first inputs of each target into `corpus/`.

use std::fs;

use lorepack_format::body_len;
use lorepack_fuzz::{FILES, MANIFEST, PARTS, WORKSHEET, game};
use lorepack_patch::{PackFiles, Patch};
use lorepack_testdata::dofus::{self, Layout};

const FILTERS: [&str; 5] = [
    "name ~ \"lune\" and not (weight >= 7 or rarity in [\"rare\", null])\nlune epe",
    "effect[kind = \"gift\" and power < 1.5e0] or tags.tags.id starts ?1\nluen",
    "resist[key = \"f\\u00e9\" and value != -1] and `size`.x > 0\nsize.y",
    "sold.item.sold.$row = 0 or rare = true or extra = null\n<b>",
    "",
];

fn main() {
    let mut count = 0;
    let mut seed = |target: &str, parts: &[&[u8]]| {
        let folder = game().with_file_name("corpus").join(target);
        count += 1;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(format!("seed-{count}")), parts.concat()))
            .unwrap();
    };
    let source = |name: &str| fs::read(game().join(name)).unwrap();
    for (first, (_, file)) in (0..3).flat_map(|first| FILES.iter().map(move |file| (first, file))) {
        seed("pack", &[&[first], &file[..body_len(file.len())]]);
        seed("patch", &[&[first], &file[..body_len(file.len())]]);
    }
    let other = lorepack_compiler::compile(lorepack_testdata::sample_game())
        .unwrap()
        .pack;
    let patch = Patch::create(
        &FILES,
        &PackFiles {
            languages: Vec::new(),
            ..other
        },
    )
    .unwrap()
    .to_bytes();
    seed("patch", &[&[0], &patch[10..patch.len() - 32]]);
    FILTERS
        .iter()
        .for_each(|filter| seed("filter", &[filter.as_bytes()]));
    seed("manifest", &[MANIFEST.as_bytes()]);
    for (name, first) in ["rows.csv", "rows.json", "rows.yaml", "rows.toml", "en.po"]
        .into_iter()
        .zip(0..)
    {
        seed(name.split('.').next_back().unwrap(), &[&source(name)]);
        seed("init", &[&[first], &source(name)]);
    }
    seed("json", &[&source("rows.jsonl")]);
    seed(
        "mo",
        &[&mo(&[
            ["", "Plural-Forms: plural=n!=1; charset=UTF-8"],
            ["arme\u{4}Dé\0Dés", "Die\0Dice"],
        ])],
    );
    seed(
        "xlsx",
        &[&PARTS.iter().find(|(name, _)| name == WORKSHEET).unwrap().1],
    );
    seed("d2o", &[&dofus::items()]);
    seed("d2o", &[&dofus::signed(&dofus::items()), &[0; 8]]);
    [Layout::Older, Layout::Newer]
        .into_iter()
        .for_each(|layout| seed("d2i", &[&dofus::french(layout)]));
    seed(
        "xls",
        &[include_bytes!("../../tools/compiler/tests/files/saved.xls")],
    );
}

/// From pairs of an original and its translation.
fn mo(entries: &[[&str; 2]]) -> Vec<u8> {
    let count = entries.len();
    let (mut words, mut strings) = (
        vec![0x9504_12de, 0, count, 20, 20 + 8 * count],
        String::new(),
    );
    for string in (0..2).flat_map(|side| entries.iter().map(move |entry| entry[side])) {
        words.extend([string.len(), 20 + 16 * count + strings.len()]);
        strings += string;
    }
    words
        .into_iter()
        .flat_map(|word| (word as u32).to_le_bytes())
        .chain(strings.into_bytes())
        .collect()
}
