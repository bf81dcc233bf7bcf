//! The two ways in which Dofus searched its own files, in Rust. Each gives keys in ascending order.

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
    reward_ids: FieldPosition,
    items_reward: FieldPosition,
    item_name: FieldPosition,
    monster_name: FieldPosition,
    drops: FieldPosition,
    object_id: FieldPosition,
    inputs: &'a Dofus,
    markup: Markup,
}

impl<'a> Decoding<'a> {
    pub fn new(inputs: &'a Dofus) -> Self {
        let achievements = Records::new(&inputs.achievements);
        let rewards = Records::new(&inputs.rewards);
        let items = Records::new(&inputs.items);
        let monsters = Records::new(&inputs.monsters);
        Self {
            reward_ids: achievements.position_of("rewardIds"),
            items_reward: rewards.position_of("itemsReward"),
            item_name: items.position_of("nameId"),
            monster_name: monsters.position_of("nameId"),
            drops: monsters.position_of("drops"),
            object_id: monsters.position_of("objectId"),
            achievements,
            rewards,
            items,
            monsters,
            inputs,
            markup: Markup::default(),
        }
    }

    pub fn achievements(&self, query: &str) -> Vec<i32> {
        let needle = fold(query);
        let mut seen = HashMap::default();
        let finder = Finder::new(&needle);
        self.achievements.keys_where(|achievement| {
            for reward_id in self.reward_ids.of(achievement).parts() {
                let Some(reward) = self.rewards.get(int(reward_id)) else {
                    continue;
                };
                for stack in self.items_reward.of(&reward).parts() {
                    // A stack is an item's key and a quantity.
                    let item = int(&stack.parts()[0]);
                    if self.item_matches(item, &finder, &mut seen) {
                        return true;
                    }
                }
            }
            false
        })
    }

    pub fn bestiary(&self, query: &str) -> Vec<i32> {
        let needle = fold(query);
        let mut seen = HashMap::default();
        let finder = Finder::new(&needle);
        self.monsters.keys_where(|monster| {
            let name_id = self.monster_name.of(monster);
            if self.text_matches(&self.inputs.monster_texts, name_id, &finder) {
                return true;
            }
            let drops = self.drops.of(monster).parts();
            drops.iter().any(|drop| {
                let item = int(self.object_id.of(drop));
                self.item_matches(item, &finder, &mut seen)
            })
        })
    }

    /// Whether the item with this key has a matching name. `seen` keeps each item's answer.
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
    folded_item_texts: Texts,
    folded_monster_texts: Texts,
}

impl SearchTable {
    pub fn new(inputs: &Dofus) -> Self {
        Self {
            items: D2o::open(&with_block_of_names(&inputs.items)),
            monsters: D2o::open(&inputs.monsters),
            folded_item_texts: fold_all(&inputs.item_texts),
            folded_monster_texts: fold_all(&inputs.monster_texts),
        }
    }

    pub fn bestiary(&self, query: &str) -> Vec<i32> {
        let needle = fold(query);
        let finder = Finder::new(&needle);
        let text_matches = |texts: &Texts, id| {
            texts
                .get(&id)
                .is_some_and(|text| finder.find(text.as_bytes()).is_some())
        };
        let item_name_matches = |id| text_matches(&self.folded_item_texts, id);
        let monster_name_matches = |id| text_matches(&self.folded_monster_texts, id);

        let items: HashSet<i32> = keys_under(&self.items, "nameId", item_name_matches).collect();
        let item_matches = |item| items.contains(&item);
        let mut keys = Vec::from_iter(keys_under(&self.monsters, "nameId", monster_name_matches));
        keys.extend(keys_under(&self.monsters, "drops.objectId", item_matches));
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

fn fold_all(texts: &Texts) -> Texts {
    let markup = Markup::default();
    texts
        .iter()
        .map(|(id, text)| (*id, markup.fold(text)))
        .collect()
}

/// The keys of the records whose value at `path` is wanted, from the file's search table.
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
    let name = records.position_of("nameId");
    for &(key, offset) in &records.file.index {
        let name_id = int(name.of(&records.file.record(offset)));
        groups.entry(name_id).or_default().push(key);
    }

    // The directory has one entry: the block's name, its offset, the type of its values, and its
    // number of groups.
    const TEXT_TYPE: i32 = -5;
    let mut directory = b"\0\x06nameId".to_vec();
    directory.extend(big_endian(&[0, TEXT_TYPE, groups.len() as i32]));
    let mut block = Vec::new();
    for (name_id, keys) in &groups {
        block.extend(name_id.to_be_bytes());
        push_with_length(&mut block, &big_endian(keys));
    }

    let mut extended = file.to_vec();
    push_with_length(&mut extended, &directory);
    push_with_length(&mut extended, &block);
    extended
}

fn big_endian(numbers: &[i32]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_be_bytes())
        .collect()
}

fn push_with_length(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as i32).to_be_bytes());
    out.extend_from_slice(bytes);
}

/// A file's records, which are decoded each time that they are asked for.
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

    fn position_of(&self, name: &str) -> FieldPosition {
        let mut positions = Vec::new();
        for class in &self.file.classes {
            positions.push(class.fields.iter().position(|(field, _)| field == name));
        }
        FieldPosition(positions)
    }
}

/// One field's position in each class, or `None` for a class that lacks it.
struct FieldPosition(Vec<Option<usize>>);

impl FieldPosition {
    fn of<'v>(&self, object: &'v Value) -> &'v Value {
        let Value::Object(class, values) = object else {
            panic!("{object:?} has no fields")
        };
        // Classes are numbered from 1.
        let position = self.0[*class as usize - 1].expect("the class has the field");
        &values[position]
    }
}

fn int(value: &Value) -> i32 {
    if let Value::Int(number) = value {
        *number as i32
    } else {
        panic!("{value:?} is no integer")
    }
}
