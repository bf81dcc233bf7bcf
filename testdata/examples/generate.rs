//! Writes a large game: `cargo run --example generate -- FOLDER ITEMS SEED`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, items, seed] = arguments.as_slice() else {
        return Err("usage: generate FOLDER ITEMS SEED".into());
    };
    Ok(lorepack_testdata::write_game(
        folder.as_ref(),
        seed.parse()?,
        items.parse()?,
    )?)
}
