//! The Rust part of `run`, which the others are compared with.

use std::error::Error;
use std::fs;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let pack = lorepack::Pack::open("large")?;
    let items = pack.table("item")?;
    let level = items.number::<u16>("level")?;
    let keys: Vec<u32> = fs::read_to_string("keys.txt")?
        .lines()
        .map(|key| Ok(key.parse()?))
        .collect::<Result<_>>()?;
    time(&keys, |&key| {
        let item = items.get(key)?.ok_or("no such item")?;
        Ok(item.number(&level).into())
    })?;
    let typed = fs::read_to_string("typed.txt")?;
    let queries: Vec<&str> = typed.lines().collect();
    time(&queries, |query| {
        let hits = items.search(query).limit(20).hits()?;
        Ok(hits.iter().map(|hit| hit.ranges.len()).sum())
    })
}

/// Prints the median time of `work` for one input in ns, and the sum of its results.
fn time<T>(inputs: &[T], work: impl Fn(&T) -> Result<usize>) -> Result<()> {
    let mut times = [0.0; 101];
    let mut sum = 0;
    for time in &mut times {
        let start = Instant::now();
        sum = inputs.iter().map(&work).sum::<Result<_>>()?;
        *time = start.elapsed().as_secs_f64() * 1e9 / inputs.len() as f64;
    }
    times.sort_by(f64::total_cmp);
    print!("{:.1} {sum} ", times[times.len() / 2]);
    Ok(())
}
