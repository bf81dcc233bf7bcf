//! Ankama's files, with names for their items and monsters.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use lorepack::Pack;
use lorepack_compiler::{MANIFEST_FILE, PackFiles, compile, draft};
use lorepack_testdata::dofus::{Layout, d2i};
use serde_json::Value;
use tempfile::TempDir;

use super::lines_of;
use crate::Result;

/// The items come from this version, and the monsters from the first that has their drops.
const ITEMS_VERSION: &str = "2.10";
const MONSTERS_VERSION: &str = "2.14";
const MANIFEST: &str = include_str!("dofus.toml");

/// Texts by id.
pub type Texts = HashMap<i32, String>;

/// The bytes of four `.d2o` files, and their texts.
pub struct Dofus {
    pub achievements: Vec<u8>,
    pub rewards: Vec<u8>,
    pub items: Vec<u8>,
    pub monsters: Vec<u8>,
    pub item_texts: Texts,
    pub monster_texts: Texts,
}

impl Dofus {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |version: &str, table: &str| {
            let path = folder.join(version).join(table).with_extension("d2o");
            fs::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
        };
        Ok(Self {
            achievements: read(ITEMS_VERSION, "Achievements")?,
            rewards: read(ITEMS_VERSION, "AchievementRewards")?,
            items: read(ITEMS_VERSION, "Items")?,
            monsters: read(MONSTERS_VERSION, "Monsters")?,
            item_texts: texts_in(&folder.join(ITEMS_VERSION))?,
            monster_texts: texts_in(&folder.join(MONSTERS_VERSION))?,
        })
    }

    /// Builds the pack in `folder`, and maps it.
    pub fn pack(&self, folder: &Path) -> Result<Pack> {
        let catalog = |texts: &Texts| {
            let entries: Vec<(i32, &str)> = texts
                .iter()
                .map(|(id, text)| (*id, text.as_str()))
                .collect();
            d2i(Layout::Newer, &entries, &[])
        };
        for (name, bytes) in [
            (MANIFEST_FILE, MANIFEST.as_bytes()),
            ("achievements.d2o", &self.achievements),
            ("rewards.d2o", &self.rewards),
            ("items.d2o", &self.items),
            ("monsters.d2o", &self.monsters),
            ("items.d2i", &catalog(&self.item_texts)),
            ("monsters.d2i", &catalog(&self.monster_texts)),
        ] {
            fs::write(folder.join(name), bytes)?;
        }
        compile(folder)?.pack.write(folder)?;
        Ok(Pack::open(folder)?)
    }
}

/// The paths in `folder` that pass a test, in order.
pub fn paths_in(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}

/// What `init` and `build` make of some files.
pub fn drafted_pack(files: &[PathBuf]) -> Result<PackFiles> {
    let folder = TempDir::new()?;
    for file in files {
        fs::copy(
            file,
            folder.path().join(file.file_name().unwrap_or_default()),
        )?;
    }
    fs::write(folder.path().join(MANIFEST_FILE), draft(&folder)?.manifest)?;
    Ok(compile(&folder)?.pack)
}

/// Reads the texts in the first `.jsonl` file of `folder`.
fn texts_in(folder: &Path) -> Result<Texts> {
    let files = paths_in(folder, |path| {
        path.extension()
            .is_some_and(|extension| extension == "jsonl")
    })?;
    let file = files
        .first()
        .ok_or_else(|| format!("{} has no .jsonl file of names", folder.display()))?;
    let mut texts = Texts::default();
    for line in lines_of(file)? {
        let row: Value = serde_json::from_str(&line)?;
        let (Some(id), Some(text)) = (row["id"].as_i64(), row["text"].as_str()) else {
            return Err("a name needs an `id` and a `text`".into());
        };
        texts.insert(id.try_into()?, text.to_owned());
    }
    Ok(texts)
}
