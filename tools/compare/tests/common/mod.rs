//! A small game that the tests edit and compile.

use lorepack::Pack;
use lorepack_compiler::compile;
use tempfile::TempDir;

const MANIFEST: &str = r#"
[pack]
name = "game"
default_language = "fr"
[languages]
fr = {}
en = {}
de = { fallback = "fr" }
[enums]
rarity = ["common", "rare"]
[structs]
drop = { item = "ref<item>", chance = "f32" }
hit = { power = "u8" }
heal = { amount = "u8", cry = "text?" }
[unions.effect]
tag = "kind"
variants = { hit = "hit", heal = "heal" }
[tables.item]
source = { path = "game.json", rows = "items" }
key = "id"
[tables.item.fields]
id = "u16"
rarity = "rarity"
price = "u64?"
effect = "effect?"
dropped_by = { backref = "monster.drops.item" }
[tables.monster]
source = { path = "game.json", rows = "monsters" }
key = "slug"
search = ["name", "slug"]
[tables.monster.fields]
slug = "string"
name = { type = "text", from = "name.{lang}" }
level = "u16"
drops = "list<drop>"
resist = "map<string, i8>"
[tables.pair]
source = { path = "game.json", rows = "pairs" }
key = ["a", "b"]
fields = { a = "rarity", b = "string", extra = "json?" }
"#;

const DATA: &str = r#"{
"items": [
  { "id": 1, "rarity": "common", "price": 5, "effect": { "kind": "hit", "power": 3 } },
  { "id": 2, "rarity": "rare", "effect": { "kind": "heal", "amount": 4, "cry": "Ah" } }
],
"monsters": [
  { "slug": "bouftou", "name": { "fr": "Bouftou", "en": "Gobball" }, "level": 3, "drops": [[1, 0.1], [2, 0.5]], "resist": { "fire": 1 } }
],
"pairs": [{ "a": "rare", "b": "x y", "extra": [1] }]
}"#;

/// The game after `edits`, each of which replaces a text in its manifest or its data.
pub fn pack(edits: &[(&str, &str)]) -> Pack {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("lorepack.toml", MANIFEST), ("game.json", DATA)] {
        let mut edited = text.to_owned();
        for (old, new) in edits {
            edited = edited.replace(old, new);
        }
        std::fs::write(folder.path().join(name), edited).unwrap();
    }
    for (old, _) in edits {
        assert!(MANIFEST.contains(old) || DATA.contains(old), "{old}");
    }
    let (data, languages) = compile(&folder).unwrap().pack.into_parts();
    Pack::from_files(data, languages).unwrap()
}
