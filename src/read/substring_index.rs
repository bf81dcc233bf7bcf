use lorepack_format::blocks::{Folded, Grams, Words};
use lorepack_format::{File, Result};

/// The blocks through which a text or string field is searched. Each one that is missing costs only speed.
pub(crate) struct SubstringIndex {
    pub folded: Folded,
    pub grams: Option<Grams>,
    pub words: Option<Words>,
}

impl SubstringIndex {
    pub fn load(file: &File, owner: u32, document_count: u32) -> Result<Option<Self>> {
        let Some(folded) = file.optional(owner, document_count)? else { return Ok(None) };
        let (grams, words) = (file.optional(owner, document_count)?, file.optional(owner, document_count)?);
        Ok(Some(Self { folded, grams, words }))
    }
}
