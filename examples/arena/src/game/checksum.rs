//! A CRC-32C of all that a tick can change, written out in one way.
//!
//! Each struct is taken apart in full, so that a new field does not compile until it is counted here.

use super::{Bomb, Cell, Fate, Game, Player};
use crate::data::Gift;

impl Game {
    /// `bytes` is only room to work in, which is kept from one call to the next.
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
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(cells)
            .for_each(|(bytes, cell)| *bytes = cell_bytes(cell));
        bytes.extend(tick.to_le_bytes());
        players.iter().for_each(|player| push_player(bytes, player));

        let first_bomb = bytes.len();
        for &Bomb {
            at,
            owner,
            fuse,
            reach,
        } in bombs
        {
            bytes.extend_from_slice(
                [(at as u32).to_le_bytes(), [owner as u8, fuse, reach, 0]].as_flattened(),
            );
        }
        bytes[first_bomb..]
            .as_chunks_mut::<8>()
            .0
            .sort_unstable_by_key(|bomb| u64::from_le_bytes(*bomb));
        crc32c::crc32c(bytes)
    }
}

const CELL_LEN: usize = 5;

/// These are the bytes that a cell has in memory, so the compiler makes little more than a copy of it.
fn cell_bytes(
    &Cell {
        ground,
        gift,
        flame,
        lit_by,
        seen_by,
    }: &Cell,
) -> [u8; CELL_LEN] {
    [
        ground as u8,
        gift.map_or(Gift::Unknown as u8 + 1, |gift| gift as u8),
        flame,
        lit_by,
        seen_by,
    ]
}

fn push_player(
    bytes: &mut Vec<u8>,
    &Player {
        fate,
        at,
        rest,
        grace,
        powers,
        crates_broken,
        gifts_taken,
    }: &Player,
) {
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
