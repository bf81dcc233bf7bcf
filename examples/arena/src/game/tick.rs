//! One tick of the game.

use super::{Action, Bomb, EVERYONE, Fate, Game, Ground};
use crate::data::Gift;

impl Game {
    /// `actions` are by seat.
    pub fn advance(&mut self, actions: &[Action]) {
        self.tick += 1;
        for cell in &mut self.cells {
            cell.flame = cell.flame.saturating_sub(1);
            cell.lit_by = if cell.flame > 0 { cell.lit_by } else { 0 };
        }
        self.burn_fuses();
        for (seat, &action) in actions.iter().enumerate() {
            if self.players[seat].is_alive() {
                self.act(seat, action);
                self.meet_cell(seat);
            }
        }
    }

    /// All blasts are worked out before any takes effect, so the order of the bombs does not matter. A bomb that they
    /// reach goes off in the next tick.
    fn burn_fuses(&mut self) {
        for bomb in &mut self.bombs {
            bomb.fuse = if self.cells[bomb.at].flame > 0 {
                0
            } else {
                bomb.fuse - 1
            };
        }
        let mut burning = Vec::new();
        for bomb in self.bombs.iter().filter(|bomb| bomb.fuse == 0) {
            // Whoever set it off early shares the blame.
            let lit_by = 1 << bomb.owner | self.cells[bomb.at].lit_by;
            let blast = self.blast(bomb.at, bomb.reach);
            burning.extend(blast.map(|at| {
                (
                    at,
                    self.cells[at].ground == Ground::Crate,
                    bomb.owner,
                    lit_by,
                )
            }));
        }
        self.bombs.retain(|bomb| bomb.fuse > 0);
        burning.sort_unstable();
        for same_owner in burning.chunk_by(|a, b| (a.0, a.2) == (b.0, b.2)) {
            let (at, was_crate, owner, _) = same_owner[0];
            let lit_by = same_owner
                .iter()
                .fold(self.cells[at].lit_by, |all, (.., lit_by)| all | lit_by);
            let cell = &mut self.cells[at];
            (cell.ground, cell.gift) = (Ground::Open, cell.gift.filter(|_| was_crate));
            (cell.flame, cell.lit_by, cell.seen_by) = (self.rules.flame_ticks, lit_by, EVERYONE);
            self.players[owner].crates_broken += u16::from(was_crate);
        }
    }

    fn act(&mut self, seat: usize, action: Action) {
        let player = &mut self.players[seat];
        for countdown in [
            &mut player.rest,
            &mut player.grace,
            &mut player.powers[Gift::Invisibility as usize],
        ] {
            *countdown = countdown.saturating_sub(1);
        }
        let player = *player;
        let target = self.beside(player.at, action);
        match action {
            Action::Leave => self.players[seat].fate = Fate::Left,
            _ if action == Action::Wait || player.rest > 0 || !self.is_free(target) => {}
            Action::Bomb if self.spare_bombs(seat) > 0 => {
                self.bombs.push(Bomb {
                    at: target,
                    owner: seat,
                    fuse: self.rules.fuse_ticks,
                    reach: player.power(Gift::Flame),
                });
            }
            Action::Bomb => {}
            _ => {
                (self.players[seat].at, self.players[seat].rest) = (target, self.rules.step_ticks);
                self.lift_fog(seat);
            }
        }
    }

    pub(super) fn lift_fog(&mut self, seat: usize) {
        self.surroundings(self.players[seat].at)
            .for_each(|at| self.cells[at].seen_by |= 1 << seat);
    }

    fn meet_cell(&mut self, seat: usize) {
        let player = &mut self.players[seat];
        let cell = &mut self.cells[player.at];
        if cell.flame == 0 {
            let Some(gift) = cell.gift.take() else { return };
            let ((adds, most), power) = (
                self.rules.gains[gift as usize],
                &mut player.powers[gift as usize],
            );
            *power = power.saturating_add(adds).min(most).max(*power);
            player.gifts_taken += 1;
        } else if player.grace == 0 && player.power(Gift::Shield) > 0 {
            player.powers[Gift::Shield as usize] -= 1;
            player.grace = self.rules.grace_ticks;
        } else if player.grace == 0 && player.is_alive() {
            player.fate = Fate::Burnt {
                tick: self.tick,
                is_own_doing: cell.lit_by == 1 << seat,
            };
        }
    }
}
