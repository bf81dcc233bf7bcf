//! What a bot works out from its view: when each place will burn, and the routes between places.

use std::collections::VecDeque;
use std::ops::Range;

use crate::game::{Action, Game, Ground, STEPS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Danger {
    Safe,
    Later,
    Soon,
    /// The place burns in the next tick, or is under fog.
    Lethal,
}

pub struct Maps {
    /// The game as the bot sees it.
    pub view: Game,
    seat: usize,
    /// For each place, the ticks from its first flame to its last, if no player does anything. The
    /// next tick is 1, and `0..0` means that the place never burns.
    fire: Vec<Range<u32>>,
}

/// The shortest way to a place.
#[derive(Clone, Copy)]
pub struct Route {
    pub to: usize,
    pub first_step: Action,
    pub steps: u32,
    /// The place from which the last step is taken.
    pub from: usize,
}

impl Maps {
    /// Plays the view forward until every bomb has gone off, and notes when each place burns.
    pub fn new(view: Game, seat: usize) -> Self {
        let mut future = view.clone();
        let mut fire = vec![0..0; view.cells.len()];
        while future.tick == view.tick || !future.bombs.is_empty() {
            let bomb_count = future.bombs.len();
            future.advance(&[]);
            let tick = future.tick - view.tick;
            // After the first tick, only an explosion lights new flames.
            if tick > 1 && future.bombs.len() == bomb_count {
                continue;
            }
            for (ticks, cell) in fire.iter_mut().zip(&future.cells) {
                if cell.flame == 0 {
                    continue;
                }
                if ticks.end == 0 {
                    ticks.start = tick;
                }
                ticks.end = tick + u32::from(cell.flame);
            }
        }
        Self { view, seat, fire }
    }

    pub fn danger(&self, at: usize, soon_ticks: u32) -> Danger {
        if !self.view.cells[at].is_seen_by(self.seat) {
            return Danger::Lethal;
        }
        match self.fire[at].start {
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
    pub fn has_safe_crate(&self, at: usize) -> bool {
        self.view.cells[at].ground == Ground::Crate && self.is_safe(at)
    }

    /// Returns the routes from `start` to every place that can be reached, nearest first. Flames
    /// are ignored.
    pub fn routes(&self, start: usize) -> Vec<Route> {
        self.breadth_first(start, |_| true)
    }

    /// Returns the route to the nearest safe place that can be reached without meeting a flame.
    pub fn escape(&self, start: usize) -> Option<Route> {
        self.routes_avoiding_flames(start)
            .into_iter()
            .find(|route| self.is_safe(route.to))
    }

    /// Returns the first step of the escape. If there is no escape, the step is toward the place
    /// that burns last.
    pub fn flight(&self, start: usize) -> Action {
        if let Some(route) = self.escape(start) {
            return route.first_step;
        }
        // `max_by_key` takes the last of equals, so reversing the routes prefers the nearest.
        let farthest_first = self.routes_avoiding_flames(start).into_iter().rev();
        match farthest_first.max_by_key(|route| self.fire[route.to].start) {
            Some(route) => route.first_step,
            None => Action::Wait,
        }
    }

    fn routes_avoiding_flames(&self, start: usize) -> Vec<Route> {
        let step_ticks = u32::from(self.view.rules.step_ticks);
        self.breadth_first(start, |route| {
            let arrival = (route.steps - 1) * step_ticks + 1;
            let departure = arrival + step_ticks;
            let fire = &self.fire[route.to];
            departure <= fire.start || fire.end <= arrival
        })
    }

    /// A breadth-first search of the free places that the bot can see. It extends a route only
    /// where `can_take` accepts the result.
    fn breadth_first(&self, start: usize, can_take: impl Fn(Route) -> bool) -> Vec<Route> {
        let mut routes = Vec::new();
        let mut is_reached = vec![false; self.fire.len()];
        is_reached[start] = true;
        let mut queue = VecDeque::from([Route {
            to: start,
            first_step: Action::Wait,
            steps: 0,
            from: start,
        }]);
        while let Some(route) = queue.pop_front() {
            routes.push(route);
            for step in STEPS {
                let to = self.view.beside(route.to, step);
                if is_reached[to]
                    || !self.view.cells[to].is_seen_by(self.seat)
                    || !self.view.is_free(to)
                {
                    continue;
                }
                let next = Route {
                    to,
                    first_step: if route.steps == 0 {
                        step
                    } else {
                        route.first_step
                    },
                    steps: route.steps + 1,
                    from: route.to,
                };
                if can_take(next) {
                    is_reached[to] = true;
                    queue.push_back(next);
                }
            }
        }
        routes
    }
}
