//! A player that the server runs. It is given only its own view of the game.

mod maps;

use std::cmp::Reverse;

pub use maps::{Danger, Maps, Route};

use crate::data::Gift;
use crate::data::server::{self, Tables};
use crate::game::{Action, Game, Ground};

pub struct Bot {
    /// Its record is read from here, which is the pack that its match began with.
    data: Tables,
    id: String,
    plan: Option<Plan>,
}

/// A place to go to, and whether to leave a bomb there.
#[derive(Clone, Copy, PartialEq)]
struct Plan {
    goal: usize,
    bombs: bool,
}

impl Bot {
    pub fn new(data: &Tables, id: &str) -> Self {
        Self { data: data.clone(), id: id.to_owned(), plan: None }
    }

    pub fn act(&mut self, game: &Game, seat: usize) -> lorepack::Result<Action> {
        if !game.players[seat].is_ready() {
            return Ok(Action::Wait);
        }
        let (maps, at, record) =
            (Maps::new(game.view(seat), seat), game.players[seat].at, self.data.bot().require(&self.id)?);
        if !maps.is_safe(at) {
            return Ok(maps.flight(at));
        }
        let judge =
            Judge { routes: maps.routes(at), maps, seat, weights: record.weights(), liked: record.likes()?.gift() };
        self.plan = self.plan.filter(|&plan| judge.is_feasible(plan)).or_else(|| judge.best_plan());
        let step = match self.plan {
            Some(Plan { goal, bombs: true }) if goal == at => {
                self.plan = None;
                return Ok(Action::Bomb);
            }
            Some(plan) => judge.route_to(plan.goal),
            None => judge.route_to_opponent(),
        };
        // Whatever burns on the way, or is about to, is waited out.
        Ok(step
            .map(|route| route.first_step)
            .filter(|&step| judge.maps.is_safe(game.beside(at, step)))
            .unwrap_or_default())
    }
}

/// Weighs plans at one moment.
struct Judge<'p> {
    maps: Maps,
    routes: Vec<Route>,
    seat: usize,
    weights: server::Weights<'p>,
    liked: server::Gift,
}

impl Judge<'_> {
    fn route_to(&self, goal: usize) -> Option<Route> {
        self.routes.iter().find(|route| route.to == goal).copied()
    }

    fn opponents(&self) -> impl Iterator<Item = usize> {
        let others = self.maps.view.players.iter().enumerate().filter(|(seat, _)| *seat != self.seat);
        others.filter(|(_, player)| player.is_alive()).map(|(_, player)| player.at)
    }

    /// With no crate or fog left to plan for, it hunts.
    fn route_to_opponent(&self) -> Option<Route> {
        self.routes.iter().find(|route| self.opponents().any(|at| at == route.to)).copied()
    }

    fn is_feasible(&self, plan: Plan) -> bool {
        self.route_to(plan.goal).is_some() && self.gain(plan) > 0 && (!plan.bombs || self.can_bomb_and_live(plan.goal))
    }

    fn best_plan(&self) -> Option<Plan> {
        let (mut plans, mut risks) = (Vec::new(), vec![0; self.maps.view.cells.len()]);
        for route in &self.routes {
            risks[route.to] = risks[route.from]
                + match self.maps.danger(route.to, self.weights.soon_ticks().into()) {
                    Danger::Safe => 0,
                    Danger::Later => 1,
                    Danger::Soon => 2,
                    Danger::Lethal => 3,
                };
            let cost = risks[route.to] * i32::from(self.weights.danger())
                + route.steps as i32 * i32::from(self.weights.distance());
            let choices = [false, true].map(|bombs| Plan { goal: route.to, bombs }).map(|plan| (self.gain(plan), plan));
            plans.extend(choices.into_iter().filter(|(gain, _)| *gain > 0).map(|(gain, plan)| (gain - cost, plan)));
        }
        plans.sort_by_key(|(score, _)| Reverse(*score));
        plans.into_iter().map(|(_, plan)| plan).find(|&plan| self.is_feasible(plan))
    }

    /// What going there is worth, or else what a bomb there is.
    fn gain(&self, Plan { goal, bombs }: Plan) -> i32 {
        let (view, weights) = (&self.maps.view, self.weights);
        let times = |count: usize, weight: u8| count as i32 * i32::from(weight);
        if !bombs {
            let gift = view.cells[goal].gift;
            let fog = view.surroundings(goal).filter(|&at| !view.cells[at].is_seen_by(self.seat)).count();
            let is_liked = gift.is_some_and(|gift| gift.name() == self.liked.name());
            return times(gift.iter().count(), weights.power_up())
                + times(is_liked.into(), weights.liked_power_up())
                + times(fog, weights.fog());
        }
        let worth = |at: usize| {
            let is_burnt = view.cells[at].ground == Ground::Open && view.cells[at].gift.is_some() && at != goal;
            times(self.maps.has_sound_crate(at).into(), weights.crates())
                + times(self.opponents().filter(|&other| other == at).count(), weights.opponent())
                - times(is_burnt.into(), weights.burnt_power_up())
        };
        view.blast(goal, view.players[self.seat].power(Gift::Flame)).map(worth).sum()
    }

    fn can_bomb_and_live(&self, at: usize) -> bool {
        let (mut trial, mut actions) = (self.maps.view.clone(), vec![Action::Wait; self.seat + 1]);
        if !trial.has_spare_bomb(self.seat) || !trial.is_free(at) {
            return false;
        }
        (trial.players[self.seat].at, actions[self.seat]) = (at, Action::Bomb);
        trial.advance(&actions);
        Maps::new(trial, self.seat).escape(at).is_some()
    }
}
