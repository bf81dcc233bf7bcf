//! The Rust part of `run`, which the others are compared with.

use std::error::Error;
use std::fs;
use std::time::{Duration, Instant};

use lorepack::{List, Pack, Record};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DURATION: Duration = Duration::from_millis(400);

fn main() -> Result<()> {
    let pack = Pack::open("pack")?;
    let items = pack.table("item")?;
    let monsters = pack.table("monster")?;
    let level = items.number::<u16>("level")?;
    let name = items.field("name")?;
    let drops = monsters.field("drops")?;
    let dropped = monsters.field("drops.item")?;

    let mut keys: Vec<u32> = Vec::new();
    for key in lines_of("keys.txt")? {
        keys.push(key.parse()?);
    }
    measure("lookup", &keys, |&key| {
        let item = items.get(key)?.ok_or("no such item")?;
        Ok(item.number(&level).into())
    })?;
    measure("text", &keys, |&key| {
        let item = items.get(key)?.ok_or("no such item")?;
        let text: &str = item.get(&name)?;
        Ok(text.ends_with('7').into())
    })?;
    measure("list", &lines_of("slugs.txt")?, |slug| {
        let list: List = monsters.require(slug.as_str())?.get(&drops)?;
        let mut sum = 0;
        for drop in list.iter::<Record>() {
            let item: Record = drop?.get(&dropped)?;
            sum += usize::from(item.number(&level));
        }
        Ok(sum)
    })?;

    let from_level = items.prepare("level >= ?1")?;
    let lowest_levels: Vec<u16> = (1..=100).collect();
    measure("page", &lowest_levels, |&lowest| {
        let query = items.filter(&from_level).bind(lowest).sort("name");
        let mut sum = 0;
        for item in query.offset(40).limit(20).rows()? {
            sum += usize::from(item?.number(&level));
        }
        Ok(sum)
    })?;
    measure("keystroke", &lines_of("typed.txt")?, |typed| {
        let hits = items.search(typed).limit(20).hits()?;
        Ok(hits.iter().map(|hit| hit.ranges.len()).sum())
    })
}

fn lines_of(file: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(file)?;
    Ok(text.lines().map(str::to_owned).collect())
}

/// Prints the median time of `work` for one input in ns, and the sum of its results.
fn measure<T>(workload: &str, inputs: &[T], work: impl Fn(&T) -> Result<usize>) -> Result<()> {
    let mut times = Vec::new();
    let mut sum = 0;
    let first_start = Instant::now();
    while first_start.elapsed() < DURATION {
        let start = Instant::now();
        sum = inputs.iter().map(&work).sum::<Result<_>>()?;
        times.push(start.elapsed().as_secs_f64() * 1e9 / inputs.len() as f64);
    }
    times.sort_by(f64::total_cmp);
    println!("{workload},{},{sum}", times[times.len() / 2]);
    Ok(())
}
