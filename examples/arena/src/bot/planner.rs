//! Weighs a bot's plans at one moment.

use std::cmp::Reverse;

use super::{Danger, Maps, Route};
use crate::data::{Gift, server};
use crate::game::{Action, Game, Ground, Player};

/// A place to go to, and whether to leave a bomb there.
#[derive(Clone, Copy)]
pub struct Plan {
    pub goal: usize,
    pub bombs: bool,
}

pub struct Judge<'p> {
    pub maps: Maps,
    routes: Vec<Route>,
    seat: usize,
    me: Player,
    weights: server::Weights<'p>,
    liked: server::Gift,
}

impl<'p> Judge<'p> {
    pub fn new(view: Game, seat: usize, bot: server::Bot<'p>) -> lorepack::Result<Self> {
        let (me, maps) = (view.players[seat], Maps::new(view, seat));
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

    /// When there is nothing else to gain, as once crates and fog are gone, it hunts.
    pub fn route_to_opponent(&self) -> Option<Route> {
        self.routes
            .iter()
            .find(|route| self.opponents().any(|other| other.at == route.to))
            .copied()
    }

    /// To a place nearby where a bomb would take away an opponent's last way out.
    pub fn route_to_trap(&self) -> Option<Route> {
        let near = self.weights.trap_steps().into();
        self.route_to_opponent()
            .filter(|route| route.steps <= 2 * near)?;
        let traps = |route: &&Route| {
            let Some(after) = self.with_bomb(route.to) else {
                return false;
            };
            let is_trapped = |other: &&Player| {
                after.escape(other.at).is_none() && self.maps.escape(other.at).is_some()
            };
            let can_outlast =
                |other: &Player| self.me.power(Gift::Shield) > other.power(Gift::Shield);
            self.opponents()
                .filter(is_trapped)
                .any(|other| can_outlast(other) || after.escape(route.to).is_some())
        };
        self.routes
            .iter()
            .take_while(|route| route.steps <= near)
            .find(traps)
            .copied()
    }

    /// Danger that comes later does not count while safety is close.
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

    pub fn is_feasible(&self, plan: Plan) -> bool {
        let can_bomb_and_live = || {
            self.with_bomb(plan.goal)
                .is_some_and(|after| after.escape(plan.goal).is_some())
        };
        self.route_to(plan.goal).is_some()
            && self.gain(plan) > 0
            && (!plan.bombs || can_bomb_and_live())
    }

    pub fn best_plan(&self) -> Option<Plan> {
        let (mut plans, mut costs) = (Vec::new(), vec![0; self.maps.view.cells.len()]);
        for &Route { to, from, .. } in &self.routes {
            costs[to] = costs[from]
                + times(1, self.weights.distance())
                + times(self.danger(to) as usize, self.weights.danger());
            let choices = [false, true]
                .map(|bombs| Plan { goal: to, bombs })
                .map(|plan| (self.gain(plan), plan));
            plans.extend(
                choices
                    .into_iter()
                    .filter(|(gain, _)| *gain > 0)
                    .map(|(gain, plan)| (gain - costs[to], plan)),
            );
        }
        plans.sort_by_key(|(score, _)| Reverse(*score));
        plans
            .into_iter()
            .map(|(_, plan)| plan)
            .find(|&plan| self.is_feasible(plan))
    }

    /// What going there is worth, or else what a bomb there is.
    fn gain(&self, Plan { goal, bombs }: Plan) -> i32 {
        let (view, weights) = (&self.maps.view, self.weights);
        if !bombs {
            let fog = view
                .surroundings(goal)
                .filter(|&at| !view.cells[at].is_seen_by(self.seat))
                .count();
            let liking = |gift: Gift| {
                times(
                    (gift.name() == self.liked.name()).into(),
                    weights.liked_power_up(),
                )
            };
            return times(fog, weights.fog())
                + view.cells[goal]
                    .gift
                    .map_or(0, |it| times(1, weights.power_up()) + liking(it));
        }
        let worth = |at: usize| {
            let burns_gift = view.cells[at].ground == Ground::Open
                && view.cells[at].gift.is_some()
                && at != goal;
            times(self.maps.has_sound_crate(at).into(), weights.crates())
                - times(burns_gift.into(), weights.burnt_power_up())
        };
        // A threat is easy to dodge, so it is only made up close, and the last bomb is kept for a trap.
        let reach = self.me.power(Gift::Flame);
        let close = view
            .blast(goal, reach.min(weights.threat_steps()))
            .filter(|_| view.spare_bombs(self.seat) > 1);
        let threatened = close
            .filter(|&at| self.opponents().any(|other| other.at == at))
            .count();
        view.blast(goal, reach).map(worth).sum::<i32>() + times(threatened, weights.opponent())
    }

    fn danger(&self, at: usize) -> Danger {
        self.maps.danger(at, self.weights.soon_ticks().into())
    }

    fn opponents(&self) -> impl Iterator<Item = &Player> {
        let others = self
            .maps
            .view
            .players
            .iter()
            .enumerate()
            .filter(|(seat, _)| *seat != self.seat);
        others
            .map(|(_, other)| other)
            .filter(|other| other.is_alive())
    }

    /// The maps once we have left a bomb there, if we can.
    fn with_bomb(&self, at: usize) -> Option<Maps> {
        (self.maps.view.spare_bombs(self.seat) > 0 && self.maps.view.is_free(at)).then(|| {
            let (mut trial, mut actions) =
                (self.maps.view.clone(), vec![Action::Wait; self.seat + 1]);
            (trial.players[self.seat].at, actions[self.seat]) = (at, Action::Bomb);
            trial.advance(&actions);
            Maps::new(trial, self.seat)
        })
    }
}

fn times(count: usize, weight: u8) -> i32 {
    count as i32 * i32::from(weight)
}
