//! The `SPEL` block: the other ways to type the characters of a language's texts.
//!
//! A *unit* is a character, or a few, as the folded texts write it. A *spelling* is what a player
//! can type for it, such as `chang`, `zhang` or `長` for `长`.

use std::collections::BTreeSet;

use crate::{Blobs, Block, BlockReader, BlockWriter, Ints, Ranges, Result, Tag};

/// The most bytes in a unit or in a spelling.
const MAX_LEN: usize = 16;
/// The most spellings of all the units that start with one character. A search tries each of them
/// wherever a text has that character.
const MAX_PER_CHARACTER: usize = 4096;

/// One way to type one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling<'a> {
    /// The unit, folded.
    pub unit: &'a str,
    /// What is typed for it, folded.
    pub typed: &'a str,
    /// Whether the unit is seldom typed in this way. Such a match loses a tie.
    pub is_rare: bool,
}

/// The spellings of the units that a language's searched texts have.
pub struct Spellings {
    /// Whether the first letter of a spelling can be typed for all of it, as in pinyin.
    pub has_initials: bool,
    units: Blobs,
    typed: Blobs,
    /// For each unit, its range of `links`.
    ranges: Ranges,
    /// Twice an index into `typed`, plus 1 if the spelling is rare.
    links: Ints,
}

impl Spellings {
    /// Encodes the block. `spellings` must be sorted, and name no pair twice.
    pub fn encode(spellings: &[Spelling<'_>], has_initials: bool) -> BlockWriter {
        let distinct_typed: BTreeSet<&str> = spellings.iter().map(|it| it.typed).collect();
        let typed = Vec::from_iter(distinct_typed);
        let mut units = Vec::new();
        let mut link_counts = Vec::new();
        let mut links = Vec::new();
        for of_one_unit in spellings.chunk_by(|a, b| a.unit == b.unit) {
            units.push(of_one_unit[0].unit);
            link_counts.push(of_one_unit.len());
            for spelling in of_one_unit {
                let index = typed.partition_point(|&other| other < spelling.typed);
                links.push(2 * index as u64 + u64::from(spelling.is_rare));
            }
        }

        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(has_initials);
        Blobs::encode(&mut block, &units);
        Blobs::encode(&mut block, &typed);
        Ints::encode(&mut block, links);
        Ranges::encode(&mut block, link_counts);
        block
    }

    /// Reads and checks all the spellings. They come in the order of their units.
    pub fn read(&self) -> Result<Vec<Spelling<'_>>> {
        let mut spellings: Vec<Spelling<'_>> = Vec::new();
        let mut ranges = self.ranges.walk();
        // Where the spellings of the units that start with the latest character begin.
        let mut group_start = 0;
        for index in 0..self.units.count() {
            let unit = self.checked(self.units.text(index)?)?;
            if let Some(last) = spellings.last() {
                if last.unit >= unit {
                    return Err(self.units.malformed("the units are not in order"));
                }
                if last.unit.chars().next() != unit.chars().next() {
                    group_start = spellings.len();
                }
            }

            let positions = ranges.get(index)?;
            if spellings.len() - group_start + positions.len() > MAX_PER_CHARACTER {
                return Err(self.units.malformed("a character has too many spellings"));
            }
            for position in positions {
                let link = self
                    .links
                    .id(position, self.typed.count().saturating_mul(2))?;
                spellings.push(Spelling {
                    unit,
                    typed: self.checked(self.typed.text(link / 2)?)?,
                    is_rare: link % 2 == 1,
                });
            }
        }
        Ok(spellings)
    }

    fn checked<'t>(&self, text: &'t str) -> Result<&'t str> {
        if text.is_empty() || text.len() > MAX_LEN {
            return Err(self.units.malformed("a spelling is empty or too long"));
        }
        Ok(text)
    }
}

impl Block for Spellings {
    const TAG: Tag = Tag(*b"SPEL");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        let has_initials = block.head.flag()?;
        let units = Blobs::decode_distinct(block)?;
        let typed = Blobs::decode_distinct(block)?;
        let links = Ints::decode(block)?;
        let ranges = Ranges::decode(block, links.count())?;
        // An array of equal numbers takes no bytes, so its length alone proves nothing.
        let max_link_count = MAX_LEN * (units.heap_len() + typed.heap_len());
        block.head.ensure(
            ranges.count() == units.count() && links.count() as usize <= max_link_count,
            "the spellings do not match their units",
        )?;
        Ok(Self {
            has_initials,
            units,
            typed,
            ranges,
            links,
        })
    }
}
