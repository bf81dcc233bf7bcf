use lorepack::Pack;
use lorepack_writer::{Builder, Schema, Table, Value};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Corpus, fields, random};
use crate::Result;

const ITEMS: u32 = 12_000;
const MONSTERS: usize = 3_000;
const ACHIEVEMENTS: usize = 1_500;
const LONGEST_NAME: usize = 40;

/// A game whose monsters drop items and whose achievements reward them, with its texts drawn from a
/// corpus. A record's key is its position.
pub struct Game {
    pub items: Vec<String>,
    pub monsters: Vec<Monster>,
    pub achievements: Vec<Achievement>,
}

pub struct Monster {
    pub name: String,
    pub drops: Vec<u32>,
}

pub struct Achievement {
    pub name: String,
    pub description: String,
    pub objectives: Vec<String>,
    pub rewards: Vec<u32>,
}

impl Game {
    pub fn new(corpus: &Corpus) -> Self {
        let is_name = |text: &&String| text.chars().count() <= LONGEST_NAME;
        let names: Vec<&String> = corpus.texts.iter().filter(is_name).collect();
        let mut text_random = random();
        let mut name = || {
            names
                .choose(&mut text_random)
                .map_or_else(|| "?".to_owned(), |name| name.to_string())
        };
        let mut random = random();
        let mut items = |most: u32| {
            (0..random.random_range(0..=most))
                .map(|_| random.random_range(0..ITEMS))
                .collect()
        };
        let achievement = |number: usize| Achievement {
            name: name(),
            description: corpus.texts[number * corpus.texts.len() / ACHIEVEMENTS].clone(),
            objectives: (0..1 + number % 7).map(|_| name()).collect(),
            rewards: items(4),
        };
        Self {
            achievements: (0..ACHIEVEMENTS).map(achievement).collect(),
            monsters: (0..MONSTERS)
                .map(|_| Monster {
                    name: name(),
                    drops: items(12),
                })
                .collect(),
            items: (0..ITEMS).map(|_| name()).collect(),
        }
    }

    pub fn pack(&self) -> Result<Pack> {
        let name = ("name", "text");
        let items = "list<ref<item>>";
        let achievement = [
            name,
            ("description", "text"),
            ("objectives", "list<text>"),
            ("rewards", items),
        ];
        let schema = Schema::new("game", "fr")
            .table(Table::new("item", [], fields(&[name])?))
            .table(
                Table::new("monster", [], fields(&[name, ("drops", items)])?)
                    .search(["name", "drops.name"]),
            )
            .table(Table::new("achievement", [], fields(&achievement)?));
        let mut builder = Builder::new(schema)?;
        for name in &self.items {
            builder.insert("item", vec![name.clone()].into())?;
        }
        for Monster { name, drops } in &self.monsters {
            builder.insert(
                "monster",
                Value::List(vec![name.clone().into(), drops.clone().into()]),
            )?;
        }
        for Achievement {
            name,
            description,
            objectives,
            rewards,
        } in &self.achievements
        {
            let values = [
                name.clone().into(),
                description.clone().into(),
                objectives.clone().into(),
                rewards.clone().into(),
            ];
            builder.insert("achievement", Value::List(values.into()))?;
        }
        let files = builder.finish()?;
        Ok(Pack::from_files(
            files.data,
            files.languages.into_iter().map(|(_, bytes)| bytes),
        )?)
    }
}
