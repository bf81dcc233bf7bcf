//! The heap that opening a pack takes. It is a program of its own because counting slows allocation down.

use allocation_counter::measure;
use lorepack::Pack;
use lorepack_benches::{Corpus, Result};

fn main() -> Result<()> {
    let corpus = Corpus::from_environment()?;
    let mut opened = None;
    let opening = measure(|| opened = Some(Pack::open(&corpus.folder)));
    let pack = opened.ok_or("nothing was measured")??;

    let mut count = Ok(0);
    let searching = measure(|| count = pack.table("entry").and_then(|table| table.filter(r#"text ~ "ambre""#).count()));
    let bytes = pack.data_sizes()?.total + pack.language_sizes()?.total;
    println!("{}, {} texts, in a pack of {bytes} bytes", corpus.name, corpus.folded.len());
    println!("opening: {} bytes of heap at the peak, {} kept", opening.bytes_max, opening.bytes_current);
    println!(
        "a first search, with {} hits: {} more at the peak, {} kept",
        count?, searching.bytes_max, searching.bytes_current
    );
    Ok(())
}
