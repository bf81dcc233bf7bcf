//! The two ways in which Dofus searched its own files, in Rust. Each gives keys in rising order.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use lorepack_format::fold::{Markup, fold};
use lorepack_testdata::dofus::{Block, D2o, Value};
use memchr::memmem::Finder;

use crate::inputs::dofus::{Dofus, Texts};

pub const DECODING: &str = "decoding";
pub const SEARCH_TABLE: &str = "the search table";

/// As in 2.10: a search decodes every record that it needs, and folds each name. Unlike the game,
/// it looks at an item only once, however many records lead to it.
pub struct Decoding<'a> {
    achievements: Records,
    rewards: Records,
    items: Records,
    monsters: Records,
    reward_ids: Slot,
    items_reward: Slot,
    item_name: Slot,
    monster_name: Slot,
    drops: Slot,
    object_id: Slot,
    inputs: &'a Dofus,
    markup: Markup,
}

impl<'a> Decoding<'a> {
    pub fn new(inputs: &'a Dofus) -> Self {
        let [achievements, rewards, items, monsters] = [
            &inputs.achievements,
            &inputs.rewards,
            &inputs.items,
            &inputs.monsters,
        ]
        .map(|file| Records::new(file));
        Self {
            reward_ids: achievements.slot("rewardIds"),
            items_reward: rewards.slot("itemsReward"),
            item_name: items.slot("nameId"),
            monster_name: monsters.slot("nameId"),
            drops: monsters.slot("drops"),
            object_id: monsters.slot("objectId"),
            achievements,
            rewards,
            items,
            monsters,
            inputs,
            markup: Markup::default(),
        }
    }

    pub fn achievements(&self, typed: &str) -> Vec<i32> {
        let needle = fold(typed);
        let mut seen = HashMap::default();
        let finder = Finder::new(&needle);
        self.achievements.keys_where(|achievement| {
            let keys = self.reward_ids.of(achievement).parts().iter();
            keys.filter_map(|key| self.rewards.get(int(key)))
                .any(|reward| {
                    let stacks = self.items_reward.of(&reward).parts();
                    stacks
                        .iter()
                        .any(|stack| self.item_matches(int(&stack.parts()[0]), &finder, &mut seen))
                })
        })
    }

    pub fn bestiary(&self, typed: &str) -> Vec<i32> {
        let needle = fold(typed);
        let mut seen = HashMap::default();
        let finder = Finder::new(&needle);
        self.monsters.keys_where(|monster| {
            let mut items = self
                .drops
                .of(monster)
                .parts()
                .iter()
                .map(|drop| int(self.object_id.of(drop)));
            self.text_matches(
                &self.inputs.monster_texts,
                self.monster_name.of(monster),
                &finder,
            ) || items.any(|item| self.item_matches(item, &finder, &mut seen))
        })
    }

    fn item_matches(&self, key: i32, finder: &Finder<'_>, seen: &mut HashMap<i32, bool>) -> bool {
        let is_named =
            |item| self.text_matches(&self.inputs.item_texts, self.item_name.of(&item), finder);
        *seen
            .entry(key)
            .or_insert_with(|| self.items.get(key).is_some_and(is_named))
    }

    fn text_matches(&self, texts: &Texts, id: &Value, finder: &Finder<'_>) -> bool {
        texts
            .get(&int(id))
            .is_some_and(|text| finder.find(self.markup.fold(text).as_bytes()).is_some())
    }
}

/// As in 2.11: a search walks a field's block, and tests a folded copy of each group's text. Unlike
/// the game's, the copies are in lower case already.
pub struct SearchTable {
    items: D2o,
    monsters: D2o,
    item_copies: Texts,
    monster_copies: Texts,
}

impl SearchTable {
    pub fn new(inputs: &Dofus) -> Self {
        let markup = Markup::default();
        let [item_copies, monster_copies] =
            [&inputs.item_texts, &inputs.monster_texts].map(|texts| {
                texts
                    .iter()
                    .map(|(id, text)| (*id, markup.fold(text)))
                    .collect()
            });
        let items = D2o::open(&with_block_of_names(&inputs.items));
        let monsters = D2o::open(&inputs.monsters);
        Self {
            items,
            monsters,
            item_copies,
            monster_copies,
        }
    }

    pub fn bestiary(&self, typed: &str) -> Vec<i32> {
        let needle = fold(typed);
        let finder = Finder::new(&needle);
        let is_in = |copies: &Texts, id| {
            copies
                .get(&id)
                .is_some_and(|copy| finder.find(copy.as_bytes()).is_some())
        };
        let items = HashSet::from_iter(keys_under(&self.items, "nameId", |id| {
            is_in(&self.item_copies, id)
        }));
        let mut keys = Vec::from_iter(keys_under(&self.monsters, "nameId", |id| {
            is_in(&self.monster_copies, id)
        }));
        keys.extend(keys_under(&self.monsters, "drops.objectId", |item| {
            items.contains(&item)
        }));
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

fn keys_under(
    file: &D2o,
    path: &str,
    is_wanted: impl Fn(i32) -> bool,
) -> impl Iterator<Item = i32> {
    let block: &Block = file
        .blocks
        .iter()
        .find(|block| block.name == path)
        .expect("the file has a search table");
    file.groups(block)
        .filter(move |(value, _)| is_wanted(int(value)))
        .flat_map(|(_, keys)| keys)
}

/// A file from before 2.11, with the block for `nameId` that 2.11 would have given it.
fn with_block_of_names(file: &[u8]) -> Vec<u8> {
    let records = Records::new(file);
    let mut groups = BTreeMap::<i32, Vec<i32>>::new();
    let name = records.slot("nameId");
    for &(key, offset) in &records.file.index {
        let name_id = int(name.of(&records.file.record(offset)));
        groups.entry(name_id).or_default().push(key);
    }
    let words =
        |numbers: &[i32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let sized = |bytes: Vec<u8>| [words(&[bytes.len() as i32]), bytes].concat();
    let directory = [&b"\0\x06nameId"[..], &words(&[0, -5, groups.len() as i32])].concat();
    let block = groups
        .iter()
        .flat_map(|(id, keys)| [words(&[*id]), sized(words(keys))].concat())
        .collect();
    [file, &sized(directory), &sized(block)].concat()
}

struct Records {
    file: D2o,
    offsets: HashMap<i32, usize>,
}

impl Records {
    fn new(file: &[u8]) -> Self {
        let mut file = D2o::open(file);
        file.index.sort_unstable();
        Self {
            offsets: file.index.iter().copied().collect(),
            file,
        }
    }

    fn get(&self, key: i32) -> Option<Value> {
        Some(self.file.record(*self.offsets.get(&key)?))
    }

    fn keys_where(&self, mut passes: impl FnMut(&Value) -> bool) -> Vec<i32> {
        self.file
            .index
            .iter()
            .filter(|(_, offset)| passes(&self.file.record(*offset)))
            .map(|(key, _)| *key)
            .collect()
    }

    fn slot(&self, name: &str) -> Slot {
        Slot(
            self.file
                .classes
                .iter()
                .map(|class| class.fields.iter().position(|(field, _)| field == name))
                .collect(),
        )
    }
}

/// Where each class has a field.
struct Slot(Vec<Option<usize>>);

impl Slot {
    fn of<'v>(&self, object: &'v Value) -> &'v Value {
        let Value::Object(class, values) = object else {
            panic!("{object:?} has no fields")
        };
        &values[self.0[*class as usize - 1].expect("the class has the field")]
    }
}

fn int(value: &Value) -> i32 {
    if let Value::Int(number) = value {
        *number as i32
    } else {
        panic!("{value:?} is no integer")
    }
}
