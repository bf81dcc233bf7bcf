//! A CRC-32C of all that a tick can change, written out in one way.
//!
//! Each struct is taken apart in full, so that a new field does not compile until it is counted here.

use super::{Bomb, Cell, Fate, Game, Player};
use crate::data::Gift;

impl Game {
    /// `bytes` is only room to work in, which is kept from one call to the next.
    pub fn checksum(&self, bytes: &mut Vec<u8>) -> u32 {
        // The rules and the width come from the pack, whose fingerprint covers them.
        let Self { rules: _, width: _, tick, cells, players, bombs } = self;
        bytes.clear();
        bytes.extend(cells.iter().map(lasting_part));
        for (cell, at) in cells.iter().zip(0_u32..).filter(|(cell, _)| cell.flame | cell.lit_by != 0) {
            bytes.extend(at.to_le_bytes().into_iter().chain([cell.flame, cell.lit_by]));
        }
        bytes.extend(tick.to_le_bytes());
        players.iter().for_each(|player| push_player(bytes, player));

        let first_bomb = bytes.len();
        for &Bomb { at, owner, fuse, reach } in bombs {
            bytes.extend((at as u32).to_le_bytes());
            bytes.extend([owner as u8, fuse, reach, 0]);
        }
        bytes[first_bomb..].as_chunks_mut::<8>().0.sort_unstable();
        crc32c::crc32c(bytes)
    }
}

/// Few cells burn, so flames are listed apart.
fn lasting_part(&Cell { ground, gift, seen_by, flame: _, lit_by: _ }: &Cell) -> u8 {
    const { assert!(3 * (Gift::ALL.len() + 1) <= 16, "a ground and a gift take half a byte") };
    (ground as u8 + 3 * gift.map_or(0, |gift| 1 + gift as u8)) << 4 | seen_by
}

fn push_player(bytes: &mut Vec<u8>, &Player { fate, at, rest, grace, powers, crates_broken, gifts_taken }: &Player) {
    let (fate, tick) = match fate {
        Fate::Alive => (0, 0),
        Fate::Burnt { tick, is_own_doing } => (1 + u8::from(is_own_doing), tick),
        Fate::Left => (3, 0),
        Fate::Unseen => (4, 0),
    };
    bytes.extend([fate, rest, grace, 0]);
    bytes.extend(powers);
    bytes.extend(tick.to_le_bytes());
    bytes.extend((at as u32).to_le_bytes());
    bytes.extend(crates_broken.to_le_bytes());
    bytes.extend(gifts_taken.to_le_bytes());
}
