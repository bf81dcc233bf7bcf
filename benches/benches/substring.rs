//! Substring search, all hits in key order: lorepack beside decoding each record and beside SQLite.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use lorepack::Pack;
use lorepack_benches::{Class, Contender, Corpus, Decoding, Lorepack, Result, Sqlite, classes};

/// A class's name, its mean hits, and each contender's microseconds a search.
type Line = (String, String, [f64; 3]);

fn main() -> Result<()> {
    let corpus = Corpus::from_environment()?;
    let pack = Pack::open(&corpus.folder)?;
    let contenders: [&dyn Contender; 3] = [&Lorepack::new(&pack)?, &Decoding::new(&pack)?, &Sqlite::new(&corpus)?];
    let classes = classes(&corpus);
    classes.iter().flat_map(|class| &class.needles).try_for_each(|needle| check_agreement(&contenders, needle))?;

    // A fresh folder, so that the table below can only hold this run's figures.
    let results = tempfile::tempdir()?;
    let mut criterion = Criterion::default()
        .output_directory(results.path())
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for class in &classes {
        let mut group = criterion.benchmark_group(&class.name);
        group.sampling_mode(SamplingMode::Flat);
        for contender in contenders {
            let mut ids = Vec::new();
            let mut search = |needle: &String| contender.search(black_box(needle), black_box(&mut ids));
            group.bench_function(contender.name(), |bencher| {
                bencher.iter(|| class.needles.iter().try_for_each(&mut search))
            });
        }
    }

    let lines: Vec<Line> = classes.iter().filter_map(|class| measured(results.path(), class, &contenders)).collect();
    println!("\n{}, {} texts; SQLite {}; µs a search\n", corpus.name, corpus.folded.len(), rusqlite::version());
    print_table(&lines);
    Ok(())
}

fn check_agreement(contenders: &[&dyn Contender], needle: &str) -> Result<()> {
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    contenders[0].search(needle, &mut expected)?;
    for peer in &contenders[1..] {
        peer.search(needle, &mut found)?;
        if found != expected {
            return Err(format!("{} and {} disagree on {needle:?}", contenders[0].name(), peer.name()).into());
        }
    }
    Ok(())
}

/// Criterion's medians for a class, unless a filter on the command line left one out.
fn measured(results: &Path, class: &Class, contenders: &[&dyn Contender; 3]) -> Option<Line> {
    let [a, b, c] = contenders.map(|contender| {
        let estimates =
            std::fs::read(results.join(&class.name).join(contender.name()).join("new/estimates.json")).ok()?;
        let nanoseconds =
            serde_json::from_slice::<serde_json::Value>(&estimates).ok()?["median"]["point_estimate"].as_f64()?;
        Some(nanoseconds / 1000.0 / class.needles.len() as f64)
    });
    Some((class.name.clone(), class.mean_hits.to_string(), [a?, b?, c?]))
}

fn print_table(lines: &[Line]) {
    let mean = |name: &str, lines: &[&Line]| {
        let of = |contender: usize| lines.iter().map(|line| line.2[contender].ln()).sum::<f64>() / lines.len() as f64;
        (!lines.is_empty()).then(|| (name.to_owned(), String::new(), [0, 1, 2].map(|contender| of(contender).exp())))
    };
    let indexed_by_sqlite: Vec<&Line> = lines.iter().filter(|line| !line.0.starts_with(['1', '2'])).collect();
    let means = [mean("geometric mean", &lines.iter().collect::<Vec<_>>()), mean("3 or more only", &indexed_by_sqlite)];
    println!("| Needle | Hits | lorepack | Decoding | SQLite | Against decoding | Against SQLite |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, hits, [ours, decoding, sqlite]) in lines.iter().chain(means.iter().flatten()) {
        let (over_decoding, over_sqlite) = (decoding / ours, sqlite / ours);
        println!(
            "| {name} | {hits} | {ours:.2} | {decoding:.0} | {sqlite:.1} | {over_decoding:.0}× | {over_sqlite:.1}× |"
        );
    }
}
