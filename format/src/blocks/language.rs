//! The `LANG` block, which describes a language file.

use super::PairingHash;
use crate::fold::Markup;
use crate::head::HeadReader;
use crate::{Block, BlockReader, BlockWriter, Result, Tag, names};

/// What a language file says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanguageInfo {
    /// The language's tag.
    pub tag: String,
    /// The version of the rule that folded its texts.
    pub folding_version: u32,
    /// The shape of the data that it pairs with.
    pub shape: PairingHash,
    /// The markup that folding left out.
    pub markup: Markup,
}

impl LanguageInfo {
    /// Encodes the block.
    pub fn encode(&self) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        block.head.bytes(&self.tag);
        block.head.number(self.folding_version);
        block.head.bytes(self.shape.0);
        block
            .head
            .list(self.markup.tags(), |head, tag| head.bytes(tag));
        block
    }
}

impl Block for LanguageInfo {
    const TAG: Tag = Tag(*b"LANG");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        let head = &mut block.head;
        let tag = head.string()?;
        head.ensure(
            names::is_language_tag(&tag),
            "the language is not a language tag",
        )?;
        let folding_version = head.number()?;
        let shape = PairingHash::decode(head)?;
        let markup = Markup::new(head.list(HeadReader::string)?);
        head.ensure(
            !markup.has_too_many_codes(),
            "the markup has too many codes",
        )?;
        Ok(Self {
            tag,
            folding_version,
            shape,
            markup,
        })
    }
}
