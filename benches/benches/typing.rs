//! The search box, as names are typed into it letter by letter: lorepack beside SQLite.

use std::hint::black_box;
use std::time::Instant;

use lorepack::Pack;
use lorepack_benches::{Corpus, Keystrokes, Result, SqliteSearchBox};

const PAGE: usize = 20;
const ROUNDS: usize = 5;

type Job<'a> = &'a dyn Fn(&str) -> Result<()>;

fn main() -> Result<()> {
    let corpus = Corpus::from_environment()?;
    let Keystrokes { queries, mut slips } = Keystrokes::from_environment(&corpus)?;
    let (pack, sqlite) = (Pack::open(&corpus.folder)?, SqliteSearchBox::new(&corpus)?);
    let table = pack.table("entry")?;
    let search = |typed: &str| table.search(typed).limit(PAGE);
    for typed in &queries {
        let ours: Vec<_> = search(typed).hits()?.iter().map(|it| (it.record.position(), it.text.to_owned())).collect();
        if ours != sqlite.in_one_step(typed, PAGE)? || ours != sqlite.in_two_steps(typed, PAGE)? {
            return Err(format!("lorepack and SQLite disagree on {typed:?}").into());
        }
    }
    let started = Instant::now();
    pack.warm_up_search()?;
    let warm_up = started.elapsed();
    slips.retain(|typed| search(typed).exact().count().is_ok_and(|count| count == 0));

    let [ours, tuned, plain] = times(
        &queries,
        [&|typed| used(search(typed).hits()?), &|typed| used(sqlite.in_two_steps(typed, PAGE)?), &|typed| {
            used(sqlite.in_one_step(typed, PAGE)?)
        }],
    )?;
    let [completions, counts] =
        times(&queries, [&|typed| used(search(typed).limit(5).completions()?), &|typed| used(search(typed).count()?)])?;
    let half = table.prepare(&format!("id >= {}", table.len() / 2))?;
    let [filtered] = times(&queries, [&|typed| used(search(typed).filter(&half).hits()?)])?;
    let [odd] = times(&["", ".", "«", "a e i o u"].map(String::from), [&|typed| used(search(typed).hits()?)])?;
    let [near] = times(&slips, [&|typed| used(search(typed).hits()?)])?;

    println!("{}, {} texts; SQLite {}", corpus.name, corpus.texts.len(), rusqlite::version());
    println!("{} keystrokes and {} slips; warming up took {warm_up:.0?}; µs a search\n", queries.len(), slips.len());
    println!("| | Median | 90th percentile | 99th percentile | Slowest |\n| --- | ---: | ---: | ---: | ---: |");
    let [ours, tuned, plain] = [ours, tuned, plain].map(percentiles);
    let ratios = |peer: [f64; 4]| std::array::from_fn(|at| peer[at] / ours[at]);
    for (name, figures, unit) in [
        ("lorepack, best 20 with highlights", ours, ""),
        ("SQLite in two steps", tuned, ""),
        ("SQLite in one step", plain, ""),
        ("Against two steps", ratios(tuned), "×"),
        ("Against one step", ratios(plain), "×"),
        ("lorepack, filtered to half of the records", percentiles(filtered), ""),
        ("lorepack, empty and odd queries", percentiles(odd), ""),
        ("lorepack, near spellings", percentiles(near), ""),
        ("lorepack, 5 completions", percentiles(completions), ""),
        ("lorepack, number of hits", percentiles(counts), ""),
    ] {
        println!("| {name} | {} |", figures.map(|it| format!("{it:.*}{unit}", usize::from(it < 100.0))).join(" | "));
    }
    Ok(())
}

fn used<T>(result: T) -> Result<()> {
    black_box(result);
    Ok(())
}

/// For each job, each query's median time in µs. A round takes a job through all the queries, so none is repeated while
/// its data is still in the nearest caches.
fn times<const N: usize>(queries: &[String], jobs: [Job<'_>; N]) -> Result<[Vec<f64>; N]> {
    let mut samples = [(); N].map(|()| vec![Vec::new(); queries.len()]);
    for _ in 0..ROUNDS {
        for (job, samples) in jobs.iter().zip(&mut samples) {
            for (typed, samples) in queries.iter().zip(samples) {
                let started = Instant::now();
                job(black_box(typed))?;
                samples.push(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    Ok(samples.map(|samples| samples.into_iter().map(|it| percentiles(it)[0]).collect()))
}

fn percentiles(mut times: Vec<f64>) -> [f64; 4] {
    times.sort_by(f64::total_cmp);
    [50, 90, 99, 100].map(|percent| times.get(times.len().saturating_sub(1) * percent / 100).map_or(f64::NAN, |it| *it))
}
