//! One tick of the game.

use super::{Action, Bomb, EVERYONE, Fate, Game, Ground};
use crate::data::Gift;

/// One place that one bomb sets alight.
struct Burn {
    at: usize,
    owner: usize,
    was_crate: bool,
    /// A bit for each seat that is to blame.
    lit_by: u8,
}

impl Game {
    /// Plays one tick. `actions` has each seat's action.
    pub fn advance(&mut self, actions: &[Action]) {
        self.tick += 1;
        for cell in &mut self.cells {
            cell.flame = cell.flame.saturating_sub(1);
            if cell.flame == 0 {
                cell.lit_by = 0;
            }
        }
        self.burn_fuses();
        for (seat, &action) in actions.iter().enumerate() {
            if self.players[seat].is_alive() {
                self.act(seat, action);
                if self.cells[self.players[seat].at].flame > 0 {
                    self.burn_player(seat);
                } else {
                    self.pick_up_gift(seat);
                }
            }
        }
    }

    /// All blasts are worked out before any takes effect, so the order of the bombs does not
    /// matter. A bomb that a blast reaches goes off in the next tick.
    fn burn_fuses(&mut self) {
        for bomb in &mut self.bombs {
            if self.cells[bomb.at].flame > 0 {
                bomb.fuse = 0;
            } else {
                bomb.fuse -= 1;
            }
        }
        let mut burns = Vec::new();
        for bomb in self.bombs.iter().filter(|bomb| bomb.fuse == 0) {
            // Whoever set the bomb off early shares the blame.
            let lit_by = (1 << bomb.owner) | self.cells[bomb.at].lit_by;
            for at in self.blast(bomb.at, bomb.reach) {
                let was_crate = self.cells[at].ground == Ground::Crate;
                burns.push(Burn {
                    at,
                    owner: bomb.owner,
                    was_crate,
                    lit_by,
                });
            }
        }
        self.bombs.retain(|bomb| bomb.fuse > 0);

        // A crate counts once for a player, however many of that player's bombs reach it.
        burns.sort_unstable_by_key(|burn| (burn.at, burn.owner));
        for group in burns.chunk_by(|a, b| a.at == b.at && a.owner == b.owner) {
            let first = &group[0];
            let cell = &mut self.cells[first.at];
            cell.ground = Ground::Open;
            cell.flame = self.rules.flame_ticks;
            cell.seen_by = EVERYONE;
            for burn in group {
                cell.lit_by |= burn.lit_by;
            }
            // A crate protects the power-up inside it.
            if first.was_crate {
                self.players[first.owner].crates_broken += 1;
            } else {
                cell.gift = None;
            }
        }
    }

    fn act(&mut self, seat: usize, action: Action) {
        let player = &mut self.players[seat];
        player.rest = player.rest.saturating_sub(1);
        player.grace = player.grace.saturating_sub(1);
        let invisibility = &mut player.powers[Gift::Invisibility as usize];
        *invisibility = invisibility.saturating_sub(1);
        if action == Action::Leave {
            player.fate = Fate::Left;
            return;
        }

        let player = *player;
        let target = self.beside(player.at, action);
        if action == Action::Wait || player.rest > 0 || !self.is_free(target) {
            return;
        }
        if action != Action::Bomb {
            self.players[seat].at = target;
            self.players[seat].rest = self.rules.step_ticks;
            self.lift_fog(seat);
        } else if self.spare_bombs(seat) > 0 {
            self.bombs.push(Bomb {
                at: target,
                owner: seat,
                fuse: self.rules.fuse_ticks,
                reach: player.power(Gift::Flame),
            });
        }
    }

    pub(super) fn lift_fog(&mut self, seat: usize) {
        for at in self.surroundings(self.players[seat].at) {
            self.cells[at].seen_by |= 1 << seat;
        }
    }

    fn pick_up_gift(&mut self, seat: usize) {
        let player = &mut self.players[seat];
        let Some(gift) = self.cells[player.at].gift.take() else {
            return;
        };
        let (adds, most) = self.rules.gains[gift as usize];
        let power = &mut player.powers[gift as usize];
        // A player may start above the limit, and then keeps that power.
        if *power < most {
            *power = power.saturating_add(adds).min(most);
        }
        player.gifts_taken += 1;
    }

    /// A player in a flame loses a shield, or else the match.
    fn burn_player(&mut self, seat: usize) {
        let player = &mut self.players[seat];
        if player.grace > 0 {
            return;
        }
        if player.power(Gift::Shield) > 0 {
            player.powers[Gift::Shield as usize] -= 1;
            player.grace = self.rules.grace_ticks;
        } else if player.is_alive() {
            player.fate = Fate::Burnt {
                tick: self.tick,
                is_own_doing: self.cells[player.at].lit_by == 1 << seat,
            };
        }
    }
}
