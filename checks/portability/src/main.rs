//! Verifies each pack that is named, in each of its languages, and prints its answers to many
//! questions.

use lorepack::Pack;

const SAMPLES: usize = 12;

fn main() -> lorepack::Result<()> {
    for folder in std::env::args().skip(1) {
        let pack = Pack::open(folder)?;
        pack.verify_data()?;
        println!("{}", pack.fingerprint()?);
        for tag in pack.languages()? {
            let pack = pack.with_language(&tag)?;
            pack.verify_language()?;
            for table in pack.tables() {
                println!("{}", lorepack_testdata::answers(table?, SAMPLES).join("\n"));
            }
        }
    }
    Ok(())
}
