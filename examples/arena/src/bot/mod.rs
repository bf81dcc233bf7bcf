//! A player that the server runs. It is given only its own view of the game.

mod maps;
mod planner;

pub use maps::{Danger, Maps, Route};
use planner::{Plan, Planner};

use crate::data::server::Tables;
use crate::game::{Action, Game};

pub struct Bot {
    /// The pack that its match began with.
    data: Tables,
    id: String,
    plan: Option<Plan>,
}

impl Bot {
    pub fn new(data: &Tables, id: &str) -> Self {
        Self {
            data: data.clone(),
            id: id.to_owned(),
            plan: None,
        }
    }

    pub fn act(&mut self, view: &Game, seat: usize) -> lorepack::Result<Action> {
        if !view.players[seat].is_ready() {
            return Ok(Action::Wait);
        }
        let at = view.players[seat].at;
        let planner = Planner::new(view.clone(), seat, self.data.bot().require(&self.id)?)?;
        let trap = planner.route_to_trap();
        if trap.is_some_and(|route| route.to == at) {
            return Ok(Action::Bomb);
        }
        if !planner.can_stand_at(at) {
            return Ok(planner.maps.flight(at));
        }

        // A plan is kept for as long as it is feasible.
        if !self.plan.is_some_and(|plan| planner.is_feasible(plan)) {
            self.plan = planner.best_plan();
        }
        let is_at_bomb_site = self
            .plan
            .is_some_and(|plan| plan.drops_bomb && plan.goal == at);
        if trap.is_none() && is_at_bomb_site {
            self.plan = None;
            return Ok(Action::Bomb);
        }

        // A trap comes before the plan, and with neither the bot heads for an opponent.
        let planned = self.plan.and_then(|plan| planner.route_to(plan.goal));
        let route = trap.or(planned).or_else(|| planner.route_to_opponent());
        if let Some(route) = route
            && route.first_step != Action::Wait
            && planner.can_stand_at(view.beside(at, route.first_step))
        {
            return Ok(route.first_step);
        }
        // The next place is dangerous, or there is nowhere to go, so the bot waits in a safe place.
        Ok(planner.maps.flight(at))
    }
}
