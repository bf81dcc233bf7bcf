//! What a game does without an index: it reads each record, folds its text and looks for the
//! needle.

use lorepack::Table;
use lorepack_format::fold::{Markup, fold};
use memchr::memmem::Finder;

use crate::Result;

pub fn all_hits(table: Table<'_>, query: &str) -> Result<Vec<u32>> {
    let needle = fold(query);
    let text = table.field("text")?;
    let markup = Markup::default();
    let mut ids = Vec::new();
    let finder = Finder::new(&needle);
    for record in table.iter() {
        let record = record?;
        let folded = markup.fold(record.get(&text)?);
        if finder.find(folded.as_bytes()).is_some() {
            ids.push(record.position());
        }
    }
    Ok(ids)
}
