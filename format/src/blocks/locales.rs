//! The `LOCS` block: the plural rules and the number styles that a language file's texts need.

use crate::head::HeadReader;
use crate::message::{CachedRule, FIRST_CATALOG_RULE, NumberStyle, Rule};
use crate::{Block, BlockReader, BlockWriter, Result, Tag, names};

/// What formatting needs to know of one language.
#[derive(Clone, Debug)]
pub struct Locale {
    /// The language's tag.
    pub tag: String,
    /// Its rule for counts, and that for positions. Both give a category's number.
    pub rules: [CachedRule; 2],
    /// How it writes numbers.
    pub numbers: NumberStyle,
}

/// The languages that a file's texts are in.
#[derive(Clone, Debug)]
pub struct Locales {
    /// The file's own language, and then each that it falls back on.
    pub chain: Vec<Locale>,
    /// The rules that plural entries came with.
    pub catalog_rules: Vec<CachedRule>,
}

impl Locales {
    /// The rule that programs name by `number`, if that is a catalog's.
    #[inline]
    pub fn catalog_rule(&self, number: u32) -> Option<&CachedRule> {
        self.catalog_rules
            .get(number.checked_sub(FIRST_CATALOG_RULE)? as usize)
    }

    /// Encodes the block.
    pub fn encode(&self) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        block.head.list(&self.chain, |head, locale| {
            head.bytes(&locale.tag);
            for cached in &locale.rules {
                cached.rule.encode(head);
            }
            locale.numbers.encode(head);
        });
        block
            .head
            .list(&self.catalog_rules, |head, cached| cached.rule.encode(head));
        block
    }
}

impl Block for Locales {
    const TAG: Tag = Tag(*b"LOCS");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        Ok(Self {
            chain: block.head.list(decode_locale)?,
            catalog_rules: block.head.list(decode_rule)?,
        })
    }
}

fn decode_locale(head: &mut HeadReader<'_>) -> Result<Locale> {
    let tag = head.string()?;
    head.ensure(
        names::is_language_tag(&tag),
        "a language is not a language tag",
    )?;
    Ok(Locale {
        tag,
        rules: [decode_rule(head)?, decode_rule(head)?],
        numbers: NumberStyle::decode(head)?,
    })
}

fn decode_rule(head: &mut HeadReader<'_>) -> Result<CachedRule> {
    Ok(Rule::decode(head)?.into())
}
