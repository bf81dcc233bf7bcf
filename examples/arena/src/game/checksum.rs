//! A CRC-32C of all that a tick can change, written out in one way.
//!
//! Each struct is taken apart in full, so that a new field does not compile until it is counted
//! here.

use super::{Bomb, Cell, Fate, Game, Player};
use crate::data::Gift;

impl Game {
    /// `bytes` is a scratch buffer, which the caller reuses to avoid allocating.
    pub fn checksum(&self, bytes: &mut Vec<u8>) -> u32 {
        // The rules and the width come from the pack, whose fingerprint covers them.
        let Self {
            rules: _,
            width: _,
            tick,
            cells,
            players,
            bombs,
        } = self;
        bytes.resize(cells.len() * CELL_LEN, 0);
        let (cell_chunks, _) = bytes.as_chunks_mut::<CELL_LEN>();
        for (chunk, cell) in cell_chunks.iter_mut().zip(cells) {
            *chunk = cell_bytes(cell);
        }
        bytes.extend(tick.to_le_bytes());
        for player in players {
            push_player(bytes, player);
        }

        let first_bomb = bytes.len();
        for bomb in bombs {
            push_bomb(bytes, bomb);
        }
        // The order of the bombs has no effect on the game, so it must have none on the checksum.
        let (bomb_chunks, _) = bytes[first_bomb..].as_chunks_mut::<BOMB_LEN>();
        bomb_chunks.sort_unstable_by_key(|bomb| u64::from_le_bytes(*bomb));
        crc32c::crc32c(bytes)
    }
}

const CELL_LEN: usize = 5;
const BOMB_LEN: usize = 8;

/// These are the bytes that a cell has in memory, so the compiler makes little more than a copy of
/// it.
fn cell_bytes(cell: &Cell) -> [u8; CELL_LEN] {
    let Cell {
        ground,
        gift,
        flame,
        lit_by,
        seen_by,
    } = *cell;
    [
        ground as u8,
        gift.map_or(Gift::Unknown as u8 + 1, |gift| gift as u8),
        flame,
        lit_by,
        seen_by,
    ]
}

fn push_bomb(bytes: &mut Vec<u8>, bomb: &Bomb) {
    let Bomb {
        at,
        owner,
        fuse,
        reach,
    } = *bomb;
    let words = [(at as u32).to_le_bytes(), [owner as u8, fuse, reach, 0]];
    bytes.extend_from_slice(words.as_flattened());
}

fn push_player(bytes: &mut Vec<u8>, player: &Player) {
    let Player {
        fate,
        at,
        rest,
        grace,
        powers,
        crates_broken,
        gifts_taken,
    } = *player;
    let (fate, tick) = match fate {
        Fate::Alive => (0, 0),
        Fate::Burnt { tick, is_own_doing } => (1 + u8::from(is_own_doing), tick),
        Fate::Left => (3, 0),
        Fate::Unseen => (4, 0),
    };
    let counts = u32::from(crates_broken) | u32::from(gifts_taken) << 16;
    let words = [
        [fate, rest, grace, 0],
        powers,
        tick.to_le_bytes(),
        (at as u32).to_le_bytes(),
        counts.to_le_bytes(),
    ];
    bytes.extend_from_slice(words.as_flattened());
}
