//! Random record sets, kept both as plain rows and as the reader's sets.

use std::collections::BTreeSet;

use lorepack::{Pack, RecordSet};
use rand::Rng;

use crate::filters::to_scalar;
use crate::games::{Game, table_name};
use crate::packs::Indexes;
use crate::{Random, pick};

pub struct ModelSet {
    pub table: usize,
    pub rows: BTreeSet<u32>,
    /// The same set for each of the game's packs, since a set belongs to one pack.
    pub in_pack: Vec<RecordSet>,
}

impl ModelSet {
    pub fn random(
        game: &Game,
        table: usize,
        packs: &[(Indexes, Pack)],
        random: &mut Random,
    ) -> Self {
        let mut in_pack = Vec::new();
        for (_, pack) in packs {
            in_pack.push(RecordSet::new(pack.table(&table_name(table)).unwrap()));
        }
        let mut set = Self {
            table,
            rows: BTreeSet::new(),
            in_pack,
        };
        let share = pick(&[0.0, 0.1, 0.5, 0.5, 0.9, 1.0], random);
        set.toggle_some(game, share, random);
        set
    }

    /// Gives each record this chance to join the set, or to leave it if it is a member.
    pub fn toggle_some(&mut self, game: &Game, chance: f64, random: &mut Random) {
        for row in 0..game.tables[self.table].rows.len() {
            if !random.random_bool(chance) {
                continue;
            }
            let key: Vec<_> = game.key(self.table, row).iter().map(to_scalar).collect();
            let was_member = self.rows.remove(&(row as u32));
            if !was_member {
                self.rows.insert(row as u32);
            }
            for set in &mut self.in_pack {
                if was_member {
                    set.remove(key.as_slice()).unwrap();
                } else {
                    set.insert(key.as_slice()).unwrap();
                }
            }
        }
    }

    /// Whether the record is of this set's table, and is not a member.
    pub fn hides(&self, table: usize, row: u32) -> bool {
        table == self.table && !self.rows.contains(&row)
    }
}
