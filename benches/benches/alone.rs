//! lorepack alone on generated data, for criterion to tell how a change moved it.

use std::hint::black_box;

use criterion::Criterion;
use lorepack::Pack;
use lorepack_benches::Result;
use lorepack_benches::inputs::{Corpus, classes, encounters, pack_of_encounters};

fn main() -> Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    let corpus = Corpus::all_of(&[])?.swap_remove(0);
    let texts = corpus.pack.table("entry")?;
    let contains = texts.prepare("text ~ ?1")?;
    for class in classes(&corpus.folded) {
        bench(
            &mut criterion,
            &format!("substring/{}", class.name),
            &class.needles,
            |needle| texts.filter(&contains).bind(needle).rows(),
        );
        bench(
            &mut criterion,
            &format!("search/{}", class.name),
            &class.needles,
            |needle| texts.search(needle).limit(20).hits(),
        );
    }

    let rows = encounters(None, 1)?;
    let pack = Pack::from_bytes(pack_of_encounters(&rows)?.data)?;
    let table = pack.table("encounter")?;
    let equals = table.prepare("pokemon = ?1")?;
    bench(&mut criterion, "get", &rows, |row| table.get(row[0]));
    bench(
        &mut criterion,
        "equality",
        &Vec::from_iter(1..1000),
        |pokemon| table.filter(&equals).bind(*pokemon).unordered().rows(),
    );
    criterion.final_summary();
    Ok(())
}

/// Times `job` on one input after another.
fn bench<I, O>(
    criterion: &mut Criterion,
    name: &str,
    inputs: &[I],
    job: impl Fn(&I) -> lorepack::Result<O>,
) {
    let mut inputs = inputs.iter().cycle();
    let mut next = || {
        inputs
            .next()
            .map(|input| job(black_box(input)).expect("the pack is sound"))
    };
    criterion.bench_function(name, |bencher| bencher.iter(&mut next));
}
