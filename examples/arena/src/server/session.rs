//! A match on the server: its referee, who sits where, and the data that it began with.

use std::time::Duration;

use anyhow::Result;

use super::{Guest, Referee, millis};
use crate::data::server::Tables;
use crate::protocol::ToClient;

pub struct Session {
    pub referee: Referee,
    pub data: Tables,
    /// For each seat, the human who is still there, if any.
    pub guests: Vec<Option<Guest>>,
    pub last_tick: Duration,
}

impl Session {
    pub fn seat_of(&self, guest: Guest) -> Option<usize> {
        self.guests.iter().position(|&seated| seated == Some(guest))
    }

    /// Confirms all the ticks that it can, and returns the guests who have kept it waiting too
    /// long.
    pub fn update(
        &mut self,
        now: Duration,
        outbox: &mut Vec<(Guest, ToClient)>,
    ) -> Result<Vec<Guest>> {
        while let Some(actions) = self.referee.confirm()? {
            for &guest in self.guests.iter().flatten() {
                outbox.push((guest, ToClient::Confirmed(actions.clone())));
            }
            self.last_tick = now;
        }

        let timeout = millis(self.data.rules().single()?.lobby().patience_ms());
        let mut overdue = Vec::new();
        if now > self.last_tick + timeout {
            for (seat, &guest) in self.guests.iter().enumerate() {
                let Some(guest) = guest else {
                    continue;
                };
                if self.referee.waits_for(seat) || self.referee.game.is_over() {
                    overdue.push(guest);
                }
            }
        }
        Ok(overdue)
    }
}
