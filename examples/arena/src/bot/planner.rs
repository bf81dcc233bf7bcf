//! Scores what a bot could do in one tick, with the weights from its record in the pack.

use std::cmp::Reverse;

use super::{Danger, Maps, Route};
use crate::data::{Gift, server};
use crate::game::{Action, Game, Ground, Player};

/// A place to go to, and whether to leave a bomb there.
#[derive(Clone, Copy)]
pub struct Plan {
    pub goal: usize,
    pub drops_bomb: bool,
}

pub struct Planner<'p> {
    pub maps: Maps,
    /// The route to every place that the bot can reach, nearest first.
    routes: Vec<Route>,
    seat: usize,
    me: Player,
    weights: server::Weights<'p>,
    liked: server::Gift,
}

impl<'p> Planner<'p> {
    pub fn new(view: Game, seat: usize, bot: server::Bot<'p>) -> lorepack::Result<Self> {
        let me = view.players[seat];
        let maps = Maps::new(view, seat);
        Ok(Self {
            routes: maps.routes(me.at),
            maps,
            seat,
            me,
            weights: bot.weights(),
            liked: bot.likes()?.gift(),
        })
    }

    pub fn route_to(&self, goal: usize) -> Option<Route> {
        self.routes.iter().find(|route| route.to == goal).copied()
    }

    /// Returns the route to the nearest opponent. A bot takes it when there is nothing else to
    /// gain, as when the crates and the fog are gone.
    pub fn route_to_opponent(&self) -> Option<Route> {
        self.routes
            .iter()
            .find(|route| self.has_opponent(route.to))
            .copied()
    }

    /// Returns the route to a place nearby where a bomb would take away an opponent's last way out.
    pub fn route_to_trap(&self) -> Option<Route> {
        let most_steps = u32::from(self.weights.trap_steps());
        if self.route_to_opponent()?.steps > 2 * most_steps {
            return None;
        }
        self.routes
            .iter()
            .take_while(|route| route.steps <= most_steps)
            .find(|route| self.is_trap(route.to))
            .copied()
    }

    /// Whether a bomb at this place would trap an opponent, and the bot would survive it.
    fn is_trap(&self, at: usize) -> bool {
        let Some(after) = self.maps_with_bomb(at) else {
            return false;
        };
        for other in self.opponents() {
            let is_trapped =
                after.escape(other.at).is_none() && self.maps.escape(other.at).is_some();
            let has_more_shields = self.me.power(Gift::Shield) > other.power(Gift::Shield);
            if is_trapped && (has_more_shields || after.escape(at).is_some()) {
                return true;
            }
        }
        false
    }

    /// A place that will burn later is acceptable while a safe one is only a few steps away.
    pub fn can_stand_at(&self, at: usize) -> bool {
        match self.danger(at) {
            Danger::Safe => true,
            Danger::Later => self
                .maps
                .escape(at)
                .is_some_and(|route| route.steps <= self.weights.daring_steps().into()),
            Danger::Soon | Danger::Lethal => false,
        }
    }

    /// Whether the bot can reach the goal, would gain something there, and could escape its bomb.
    pub fn is_feasible(&self, plan: Plan) -> bool {
        if self.route_to(plan.goal).is_none() || self.gain(plan) <= 0 {
            return false;
        }
        if !plan.drops_bomb {
            return true;
        }
        self.maps_with_bomb(plan.goal)
            .is_some_and(|after| after.escape(plan.goal).is_some())
    }

    /// Returns the feasible plan whose gain most exceeds the cost of the route to its goal.
    pub fn best_plan(&self) -> Option<Plan> {
        let mut scored = Vec::new();
        // Routes come nearest first, so the cost of the place before each one is already known.
        let mut costs = vec![0; self.maps.view.cells.len()];
        for route in &self.routes {
            let goal = route.to;
            costs[goal] = costs[route.from]
                + i32::from(self.weights.distance())
                + weighted(self.danger(goal) as usize, self.weights.danger());
            for drops_bomb in [false, true] {
                let plan = Plan { goal, drops_bomb };
                let gain = self.gain(plan);
                if gain > 0 {
                    scored.push((gain - costs[goal], plan));
                }
            }
        }
        scored.sort_by_key(|(score, _)| Reverse(*score));
        scored
            .into_iter()
            .map(|(_, plan)| plan)
            .find(|&plan| self.is_feasible(plan))
    }

    fn gain(&self, plan: Plan) -> i32 {
        if plan.drops_bomb {
            self.gain_of_bomb(plan.goal)
        } else {
            self.gain_of_visit(plan.goal)
        }
    }

    /// A visit lifts fog, and picks up any power-up that lies there.
    fn gain_of_visit(&self, goal: usize) -> i32 {
        let view = &self.maps.view;
        let fogged = view
            .surroundings(goal)
            .filter(|&at| !view.cells[at].is_seen_by(self.seat));
        let mut gain = weighted(fogged.count(), self.weights.fog());
        if let Some(gift) = view.cells[goal].gift {
            gain += i32::from(self.weights.power_up());
            if gift.name() == self.liked.name() {
                gain += i32::from(self.weights.liked_power_up());
            }
        }
        gain
    }

    /// A bomb breaks crates and threatens opponents, but it also burns power-ups.
    fn gain_of_bomb(&self, goal: usize) -> i32 {
        let view = &self.maps.view;
        let reach = self.me.power(Gift::Flame);
        let mut gain = 0;
        for at in view.blast(goal, reach) {
            if self.maps.has_safe_crate(at) {
                gain += i32::from(self.weights.crates());
            }
            let cell = view.cells[at];
            if cell.ground == Ground::Open && cell.gift.is_some() && at != goal {
                gain -= i32::from(self.weights.burnt_power_up());
            }
        }
        // A threat is easy to dodge, so it only counts up close. The last bomb is kept for a trap.
        if view.spare_bombs(self.seat) > 1 {
            for at in view.blast(goal, reach.min(self.weights.threat_steps())) {
                if self.has_opponent(at) {
                    gain += i32::from(self.weights.opponent());
                }
            }
        }
        gain
    }

    fn danger(&self, at: usize) -> Danger {
        self.maps.danger(at, self.weights.soon_ticks().into())
    }

    /// The living opponents that the bot can see.
    fn opponents(&self) -> impl Iterator<Item = &Player> {
        let players = self.maps.view.players.iter().enumerate();
        players
            .filter(|(seat, player)| *seat != self.seat && player.is_alive())
            .map(|(_, player)| player)
    }

    fn has_opponent(&self, at: usize) -> bool {
        self.opponents().any(|other| other.at == at)
    }

    /// Returns the maps as they would be if the bot dropped a bomb at this place, or `None` if it
    /// cannot drop one there.
    fn maps_with_bomb(&self, at: usize) -> Option<Maps> {
        let view = &self.maps.view;
        if view.spare_bombs(self.seat) == 0 || !view.is_free(at) {
            return None;
        }
        let mut trial = view.clone();
        trial.players[self.seat].at = at;
        let mut actions = vec![Action::Wait; self.seat + 1];
        actions[self.seat] = Action::Bomb;
        trial.advance(&actions);
        Some(Maps::new(trial, self.seat))
    }
}

fn weighted(count: usize, weight: u8) -> i32 {
    count as i32 * i32::from(weight)
}
