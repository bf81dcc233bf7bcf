//! The `LNGS` block, which lists a pack's languages.

use crate::head::HeadReader;
use crate::{Block, BlockReader, BlockWriter, Result, Tag, names};

/// The tags of the languages that a pack was built with, in byte order. Packs from release 0.1.0
/// lack this block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuiltLanguages(pub Vec<String>);

impl BuiltLanguages {
    /// Encodes the block.
    pub fn encode<'a>(tags: impl IntoIterator<Item = &'a str>) -> BlockWriter {
        let mut tags = Vec::from_iter(tags);
        tags.sort_unstable();
        let mut block = BlockWriter::new(Self::TAG);
        block.head.list(&tags, |head, tag| head.bytes(tag));
        block
    }

    /// Whether `tag` is one of the languages, ignoring case.
    pub fn contains(&self, tag: &str) -> bool {
        self.0.iter().any(|built| built.eq_ignore_ascii_case(tag))
    }

    /// Whether the file named after `tag` is part of the pack. `present` has the tags of all the
    /// language files in the folder.
    ///
    /// Some file systems keep a name's old case when the file is replaced. So a name in another
    /// case is accepted, unless the folder also has the exact name.
    pub fn owns_file(&self, tag: &str, present: &[String]) -> bool {
        match self.0.iter().find(|built| built.eq_ignore_ascii_case(tag)) {
            Some(built) => built == tag || !present.contains(built),
            None => false,
        }
    }
}

impl Block for BuiltLanguages {
    const TAG: Tag = Tag(*b"LNGS");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        let tags = block.head.list(HeadReader::string)?;
        block.head.ensure(
            tags.iter().all(|tag| names::is_language_tag(tag)),
            "a language is not a language tag",
        )?;
        Ok(Self(tags))
    }
}
