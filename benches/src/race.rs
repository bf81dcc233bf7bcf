//! Times contenders on the same inputs, in turns, once they are seen to give the same answers.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Result;

const ROUNDS: u32 = 9;
const FEWEST_TURNS: usize = 3;
/// A turn repeats the inputs until it is this long.
const SHORTEST_TURN: Duration = Duration::from_millis(2);
/// A contender sits out the rounds that are left once it has had the fewest turns and taken this long.
const PATIENCE: Duration = Duration::from_millis(700);

/// The name of the contender that the others are measured against.
pub const OURS: &str = "lorepack";

pub struct Race<'a, I, A> {
    inputs: &'a [I],
    /// The first contender's.
    answers: Vec<A>,
    contenders: Vec<Contender<'a>>,
}

struct Contender<'a> {
    name: &'static str,
    /// Goes through all the inputs, so that no dynamic call is timed with each.
    pass: Box<dyn FnMut() -> Result<()> + 'a>,
    /// Whether a pass is so short that the caches which the last turn left would weigh on it.
    is_quick: bool,
    /// The time of one pass, in each turn so far.
    turns: Vec<Duration>,
}

impl<'a, I: Debug, A: PartialEq> Race<'a, I, A> {
    pub fn new(inputs: &'a [I]) -> Self {
        Self {
            inputs,
            answers: Vec::new(),
            contenders: Vec::new(),
        }
    }

    /// Adds a contender. A peer can enter several ways under one name, and its best counts.
    pub fn enter(
        self,
        name: &'static str,
        run: impl FnMut(&'a I) -> Result<A> + 'a,
    ) -> Result<Self> {
        self.enter_as(name, run, Ok)
    }

    /// Likewise, for one whose output `compare_as` must first make comparable. That is not timed.
    pub fn enter_as<O>(
        mut self,
        name: &'static str,
        mut run: impl FnMut(&'a I) -> Result<O> + 'a,
        compare_as: impl Fn(O) -> Result<A>,
    ) -> Result<Self> {
        let (inputs, mut spent) = (self.inputs, Duration::ZERO);
        for (number, input) in inputs.iter().enumerate() {
            let started = Instant::now();
            let output = run(input)?;
            spent += started.elapsed();
            match (compare_as(output)?, self.answers.get(number)) {
                (answer, None) => self.answers.push(answer),
                (answer, Some(expected)) if answer == *expected => {}
                _ => {
                    return Err(format!(
                        "{name} and {} disagree on {input:?}",
                        self.contenders[0].name
                    )
                    .into());
                }
            }
        }
        let pass = Box::new(move || {
            inputs
                .iter()
                .try_for_each(|input| run(black_box(input)).map(|it| drop(black_box(it))))
        });
        self.contenders.push(Contender {
            name,
            pass,
            is_quick: spent < PATIENCE / ROUNDS,
            turns: Vec::new(),
        });
        Ok(self)
    }

    /// What all the contenders answer, input by input.
    pub fn answers(&self) -> &[A] {
        &self.answers
    }

    pub fn run(mut self) -> Result<Times> {
        for _ in 0..ROUNDS {
            for contender in self.contenders.iter_mut().filter(|it| {
                it.turns.len() < FEWEST_TURNS || it.turns.iter().sum::<Duration>() < PATIENCE
            }) {
                if contender.is_quick {
                    (contender.pass)()?;
                }
                let (started, mut passes) = (Instant::now(), 0);
                while started.elapsed() < SHORTEST_TURN {
                    (contender.pass)()?;
                    passes += 1;
                }
                contender.turns.push(started.elapsed() / passes.max(1));
            }
        }
        let mut times = Times(Vec::new());
        for Contender {
            name, mut turns, ..
        } in self.contenders
        {
            turns.sort();
            let time = turns[turns.len() / 2].as_secs_f64() * 1e6 / self.inputs.len() as f64;
            match times.0.iter_mut().find(|it| it.0 == name) {
                Some((_, best)) => *best = best.min(time),
                None => times.0.push((name, time)),
            }
        }
        Ok(times)
    }
}

/// Each contender's median time for one input, in µs. Ours is first.
#[derive(Clone)]
pub struct Times(pub Vec<(&'static str, f64)>);

impl Times {
    /// The geometric mean of races between the same contenders.
    pub fn mean(races: &[Self]) -> Self {
        let mean = |at: usize| {
            (races.iter().map(|race| race.0[at].1.ln()).sum::<f64>() / races.len() as f64).exp()
        };
        Self(
            races[0]
                .0
                .iter()
                .enumerate()
                .map(|(at, (name, _))| (*name, mean(at)))
                .collect(),
        )
    }

    /// Each peer, with how many times as long as ours it takes.
    pub fn ratios(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0[1..]
            .iter()
            .map(|(name, time)| (*name, time / self.0[0].1))
    }
}

type Job<'a, I> = &'a dyn Fn(&I) -> Result<()>;

/// For each job, each input's median time in µs. A round takes a job through all the inputs, so none is repeated while
/// its data is still in the nearest caches.
pub fn time_each<I, const N: usize>(inputs: &[I], jobs: [Job<'_, I>; N]) -> Result<[Vec<f64>; N]> {
    let mut samples = [(); N].map(|()| vec![Vec::new(); inputs.len()]);
    for _ in 0..5 {
        for (job, samples) in jobs.iter().zip(&mut samples) {
            for (input, samples) in inputs.iter().zip(samples) {
                let started = Instant::now();
                job(black_box(input))?;
                samples.push(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    Ok(samples.map(|samples| {
        samples
            .into_iter()
            .map(|times| percentile(&times, 50))
            .collect()
    }))
}

/// Keeps the compiler from leaving out the work behind `result`.
pub fn used<T>(result: T) -> Result<()> {
    black_box(result);
    Ok(())
}

pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times
        .get(times.len().saturating_sub(1) * percent / 100)
        .copied()
        .unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contender_that_answers_otherwise_stops_the_race() {
        let race = Race::new(&[1, 2]).enter(OURS, |input| Ok(*input)).unwrap();
        let error = race.enter("peer", |_| Ok(1)).err().unwrap();
        assert_eq!(error.to_string(), "peer and lorepack disagree on 2");
    }
}
