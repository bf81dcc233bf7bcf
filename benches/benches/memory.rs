//! The heap that opening and building take. It is a program of its own because counting slows
//! allocation down.

use lorepack::Pack;
use lorepack_benches::inputs::{Corpus, classes, encounters, pack_of_encounters, pack_of_texts};
use lorepack_benches::{Options, Result, Workload};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The most that the heap grows by during `job`, in bytes.
fn peak<T>(job: impl FnOnce() -> Result<T>) -> Result<usize> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    job()?;
    Ok(HEAP.peak_usage() - before)
}

fn main() -> Result<()> {
    let options = Options::from_arguments();
    if !options.workloads().contains(&Workload::Memory) {
        return Ok(());
    }
    let corpus = Corpus::all_of(&options.corpora)?.swap_remove(0);
    let opening = peak(|| Ok(Pack::open(&corpus.folder)?))?;
    let open_and_search = |needle: &String| {
        let pack = Pack::open(&corpus.folder)?;
        let table = pack.table("entry")?;
        let hits = table.filter("text ~ ?1").bind(needle).limit(20).rows()?;
        Ok(hits.len())
    };
    let mut peaks = Vec::new();
    for class in classes(&corpus.folded) {
        for needle in &class.needles {
            peaks.push(peak(|| open_and_search(needle))?);
        }
    }
    peaks.sort_unstable();
    let median = peaks[peaks.len() / 2];
    let most = peaks[peaks.len() - 1];
    println!(
        "\n## Heap at its peak\n\nOpening takes {opening} bytes, and with a first search {median}, or {most} at most."
    );

    let more_texts = corpus.tenfold();
    print_growth(
        "texts",
        [
            peak(|| pack_of_texts(&corpus.texts, true))?,
            peak(|| pack_of_texts(&more_texts, true))?,
        ],
    );
    let rows = encounters(options.encounters.as_deref(), 1)?;
    let more_rows = encounters(options.encounters.as_deref(), 10)?;
    print_growth(
        "encounters",
        [
            peak(|| pack_of_encounters(&rows))?,
            peak(|| pack_of_encounters(&more_rows))?,
        ],
    );
    Ok(())
}

fn print_growth(data: &str, peaks: [usize; 2]) {
    let [once, tenfold] = peaks.map(|bytes| bytes as f64 / 1e6);
    println!(
        "Building the {data} takes {once:.0} MB, and with ten times as many {tenfold:.0} MB: {:.1}×.",
        tenfold / once
    );
}
