//! Times contenders on the same inputs, in turns, once they are seen to give the same answers.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Result;

const ROUNDS: u32 = 9;
/// The number of rounds in `time_each`.
const ROUNDS_OF_EACH: u32 = 5;
const FEWEST_TURNS: usize = 3;
/// A turn repeats the inputs until it is this long.
const SHORTEST_TURN: Duration = Duration::from_millis(2);
/// A contender sits out the remaining rounds once it has had `FEWEST_TURNS` turns and they add up
/// to this long.
const TIME_BUDGET: Duration = Duration::from_millis(700);

/// The name of the contender that the others are measured against.
pub const OURS: &str = "lorepack";

/// Contenders that turn each input `I` into an answer `A`.
pub struct Race<'a, I, A> {
    inputs: &'a [I],
    /// The first contender's answers, which every other contender must match.
    answers: Vec<A>,
    contenders: Vec<Contender<'a>>,
}

struct Contender<'a> {
    name: &'static str,
    /// Runs all the inputs in one call, so that a dynamic call is not timed with each input.
    pass: Box<dyn FnMut() -> Result<()> + 'a>,
    /// Whether a pass is so short that cold caches would distort its time. Such a contender gets
    /// an untimed pass before each turn.
    is_quick: bool,
    /// The time of one pass, in each turn so far.
    turns: Vec<Duration>,
}

impl Contender<'_> {
    fn needs_another_turn(&self) -> bool {
        self.turns.len() < FEWEST_TURNS || self.turns.iter().sum::<Duration>() < TIME_BUDGET
    }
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
        &mut self,
        name: &'static str,
        run: impl FnMut(&'a I) -> Result<A> + 'a,
    ) -> Result<()> {
        self.enter_as(name, run, Ok)
    }

    /// Adds a contender whose output `compare_as` converts to an answer. The conversion is not
    /// timed.
    pub fn enter_as<O>(
        &mut self,
        name: &'static str,
        mut run: impl FnMut(&'a I) -> Result<O> + 'a,
        compare_as: impl Fn(O) -> Result<A>,
    ) -> Result<()> {
        let inputs = self.inputs;
        let mut spent = Duration::ZERO;
        for (number, input) in inputs.iter().enumerate() {
            let started = Instant::now();
            let output = run(input)?;
            spent += started.elapsed();
            let answer = compare_as(output)?;
            match self.answers.get(number) {
                None => self.answers.push(answer),
                Some(expected) if answer == *expected => {}
                Some(_) => {
                    let first = self.contenders[0].name;
                    return Err(format!("{name} and {first} disagree on {input:?}").into());
                }
            }
        }
        let pass = Box::new(move || -> Result<()> {
            for input in inputs {
                let output = run(black_box(input))?;
                black_box(output);
            }
            Ok(())
        });
        self.contenders.push(Contender {
            name,
            pass,
            is_quick: spent < TIME_BUDGET / ROUNDS,
            turns: Vec::new(),
        });
        Ok(())
    }

    /// What all the contenders answer, input by input.
    pub fn answers(&self) -> &[A] {
        &self.answers
    }

    /// Times the contenders, and returns each one's median time for one input.
    pub fn run(mut self) -> Result<Times> {
        for _ in 0..ROUNDS {
            for contender in &mut self.contenders {
                if !contender.needs_another_turn() {
                    continue;
                }
                if contender.is_quick {
                    (contender.pass)()?;
                }
                let started = Instant::now();
                let mut passes = 0;
                while started.elapsed() < SHORTEST_TURN {
                    (contender.pass)()?;
                    passes += 1;
                }
                contender.turns.push(started.elapsed() / passes.max(1));
            }
        }
        let mut times = Times(Vec::new());
        for mut contender in self.contenders {
            contender.turns.sort();
            let median = contender.turns[contender.turns.len() / 2];
            let time = median.as_secs_f64() * 1e6 / self.inputs.len() as f64;
            match times.0.iter_mut().find(|(name, _)| *name == contender.name) {
                Some((_, best)) => *best = best.min(time),
                None => times.0.push((contender.name, time)),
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
        let mut means = Vec::new();
        for (contender, (name, _)) in races[0].0.iter().enumerate() {
            let log_sum: f64 = races.iter().map(|race| race.0[contender].1.ln()).sum();
            means.push((*name, (log_sum / races.len() as f64).exp()));
        }
        Self(means)
    }

    /// Each peer, with how many times as long as ours it takes.
    pub fn ratios(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0[1..]
            .iter()
            .map(|(name, time)| (*name, time / self.0[0].1))
    }
}

type Job<'a, I> = &'a dyn Fn(&I) -> Result<()>;

/// For each job, each input's median time in µs. A round takes a job through all the inputs, so no
/// input is repeated while its data is still in the nearest caches.
pub fn time_each<I, const N: usize>(inputs: &[I], jobs: [Job<'_, I>; N]) -> Result<[Vec<f64>; N]> {
    // For each job and each input, its time in each round.
    let mut samples = [(); N].map(|()| vec![Vec::new(); inputs.len()]);
    for _ in 0..ROUNDS_OF_EACH {
        for (job, job_samples) in jobs.iter().zip(&mut samples) {
            for (input, times) in inputs.iter().zip(job_samples) {
                let started = Instant::now();
                job(black_box(input))?;
                times.push(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    Ok(samples.map(|job_samples| {
        let medians = job_samples.iter().map(|times| percentile(times, 50));
        medians.collect()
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
    let index = times.len().saturating_sub(1) * percent / 100;
    times.get(index).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contender_that_answers_otherwise_stops_the_race() {
        let mut race = Race::new(&[1, 2]);
        race.enter(OURS, |input| Ok(*input)).unwrap();
        let error = race.enter("peer", |_| Ok(1)).unwrap_err();
        assert_eq!(error.to_string(), "peer and lorepack disagree on 2");
    }
}
