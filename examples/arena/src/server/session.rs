//! A match on the server: its referee, who sits where, and the data that it began with.

use std::time::Duration;

use anyhow::Result;

use super::{Guest, Referee, millis};
use crate::data::server::Tables;
use crate::protocol::ToClient;

pub struct Bout {
    pub referee: Referee,
    pub data: Tables,
    /// By seat, the humans who are still there.
    pub guests: Vec<Option<Guest>>,
    pub last_tick: Duration,
}

impl Bout {
    pub fn seat_of(&self, guest: Guest) -> Option<usize> {
        self.guests.iter().position(|&it| it == Some(guest))
    }

    /// Confirms all the ticks that it can, and gives the guests who have kept it waiting too long.
    pub fn update(
        &mut self,
        now: Duration,
        outbox: &mut Vec<(Guest, ToClient)>,
    ) -> Result<Vec<Guest>> {
        while let Some(actions) = self.referee.confirm()? {
            outbox.extend(
                self.guests
                    .iter()
                    .flatten()
                    .map(|&guest| (guest, ToClient::Confirmed(actions.clone()))),
            );
            self.last_tick = now;
        }
        let is_overdue =
            now > self.last_tick + millis(self.data.rules().single()?.lobby().patience_ms());
        let is_silent = |seat: &usize| {
            is_overdue && (self.referee.waits_for(*seat) || self.referee.game.is_over())
        };
        Ok((0..self.guests.len())
            .filter(is_silent)
            .filter_map(|seat| self.guests[seat])
            .collect())
    }
}
