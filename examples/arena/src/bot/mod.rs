//! A player that the server runs. It is given only its own view of the game.

mod judge;
mod maps;

use judge::{Judge, Plan};
pub use maps::{Danger, Maps, Route};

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
        let (at, judge) = (
            view.players[seat].at,
            Judge::new(view.clone(), seat, self.data.bot().require(&self.id)?)?,
        );
        let trap = judge.route_to_trap();
        if trap.is_some_and(|route| route.to == at) {
            return Ok(Action::Bomb);
        }
        if !judge.can_stand_at(at) {
            return Ok(judge.maps.flight(at));
        }
        self.plan = self
            .plan
            .filter(|&plan| judge.is_feasible(plan))
            .or_else(|| judge.best_plan());
        if trap.is_none()
            && self
                .plan
                .take_if(|plan| plan.bombs && plan.goal == at)
                .is_some()
        {
            return Ok(Action::Bomb);
        }
        let planned = self.plan.and_then(|plan| judge.route_to(plan.goal));
        let step = trap
            .or(planned)
            .or_else(|| judge.route_to_opponent())
            .map(|route| route.first_step);
        // What burns on the way, or is about to, is waited out in a safe place.
        let step =
            step.filter(|&step| step != Action::Wait && judge.can_stand_at(view.beside(at, step)));
        Ok(step.unwrap_or_else(|| judge.maps.flight(at)))
    }
}
