//! Writes a large game: `cargo run --example generate -- FOLDER ITEMS SEED`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, items, seed] = arguments.as_slice() else {
        return Err("usage: generate FOLDER ITEMS SEED".into());
    };
    let seed = seed.parse()?;
    let item_count = items.parse()?;
    lorepack_testdata::write_game(folder.as_ref(), seed, item_count)?;
    Ok(())
}
