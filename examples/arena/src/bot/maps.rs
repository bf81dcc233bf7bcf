//! What a bot draws from its view: where it will burn, and how to get where.

use std::collections::VecDeque;
use std::ops::Range;

use crate::game::{Action, Game, Ground, STEPS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Danger {
    Safe,
    Later,
    Soon,
    /// It burns, or is unseen.
    Lethal,
}

pub struct Maps {
    /// It has the crates, the solid cells and the power-ups.
    pub view: Game,
    seat: usize,
    /// By place, from the first to the last tick in which it burns if no one does anything. The next tick is 1.
    fire: Vec<Range<u32>>,
}

/// The shortest way to a place.
#[derive(Clone, Copy)]
pub struct Route {
    pub to: usize,
    pub first_step: Action,
    pub steps: u32,
    /// The place before it.
    pub from: usize,
}

impl Maps {
    pub fn new(view: Game, seat: usize) -> Self {
        let (mut future, mut fire) = (view.clone(), vec![0..0; view.cells.len()]);
        while future.tick == view.tick || !future.bombs.is_empty() {
            let bomb_count = future.bombs.len();
            future.advance(&[]);
            let tick = future.tick - view.tick;
            if tick == 1 || future.bombs.len() < bomb_count {
                for (ticks, cell) in fire
                    .iter_mut()
                    .zip(&future.cells)
                    .filter(|(_, cell)| cell.flame > 0)
                {
                    *ticks = if ticks.end == 0 { tick } else { ticks.start }
                        ..tick + u32::from(cell.flame);
                }
            }
        }
        Self { view, seat, fire }
    }

    pub fn danger(&self, at: usize, soon_ticks: u32) -> Danger {
        match self.fire[at].start {
            _ if !self.view.cells[at].is_seen_by(self.seat) => Danger::Lethal,
            0 => Danger::Safe,
            1 => Danger::Lethal,
            tick if tick <= soon_ticks => Danger::Soon,
            _ => Danger::Later,
        }
    }

    pub fn is_safe(&self, at: usize) -> bool {
        self.danger(at, 0) == Danger::Safe
    }

    /// Whether a crate is there, and no bomb is about to break it.
    pub fn has_sound_crate(&self, at: usize) -> bool {
        self.view.cells[at].ground == Ground::Crate && self.is_safe(at)
    }

    /// The routes from `start` to every place that it can reach, nearest first, as if all flames were out.
    pub fn routes(&self, start: usize) -> Vec<Route> {
        self.spread(start, |_| true)
    }

    /// The route to the nearest safe place that is never in a flame on its way, if there is one.
    pub fn escape(&self, start: usize) -> Option<Route> {
        self.timely_routes(start)
            .into_iter()
            .find(|route| self.is_safe(route.to))
    }

    /// The escape, or else the route to where the flames come last.
    pub fn flight(&self, start: usize) -> Action {
        let latest = || {
            self.timely_routes(start)
                .into_iter()
                .rev()
                .max_by_key(|route| self.fire[route.to].start)
        };
        self.escape(start)
            .or_else(latest)
            .map_or(Action::Wait, |route| route.first_step)
    }

    fn timely_routes(&self, start: usize) -> Vec<Route> {
        let step_ticks = u32::from(self.view.rules.step_ticks);
        self.spread(start, |Route { to, steps, .. }| {
            let stay = (steps - 1) * step_ticks + 1..steps * step_ticks + 1;
            stay.end <= self.fire[to].start || self.fire[to].end <= stay.start
        })
    }

    fn spread(&self, start: usize, can_take: impl Fn(Route) -> bool) -> Vec<Route> {
        let mut queue = VecDeque::from([Route {
            to: start,
            first_step: Action::Wait,
            steps: 0,
            from: start,
        }]);
        let (mut routes, mut is_reached) = (
            Vec::new(),
            Vec::from_iter((0..self.fire.len()).map(|at| at == start)),
        );
        while let Some(route) = queue.pop_front() {
            routes.push(route);
            for step in STEPS {
                let (to, first_step) = (
                    self.view.beside(route.to, step),
                    if route.steps == 0 {
                        step
                    } else {
                        route.first_step
                    },
                );
                let next = Route {
                    to,
                    first_step,
                    steps: route.steps + 1,
                    from: route.to,
                };
                if !is_reached[to]
                    && self.view.cells[to].is_seen_by(self.seat)
                    && self.view.is_free(to)
                    && can_take(next)
                {
                    is_reached[to] = true;
                    queue.push_back(next);
                }
            }
        }
        routes
    }
}
