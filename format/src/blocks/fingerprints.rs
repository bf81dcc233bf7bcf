use std::fmt;

use crate::{Blobs, Block, BlockReader, BlockWriter, Result, Tag};

/// A hash of the content that all of a pack's targets share. It prints and parses as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub [u8; 32]);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.map(|byte| format!("{byte:02x}")).concat())
    }
}

impl std::str::FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(digits: &str) -> std::result::Result<Self, Self::Err> {
        let digits: Option<Vec<u8>> = digits
            .chars()
            .map(|digit| Some(digit.to_digit(16)? as u8))
            .collect();
        let digits = digits
            .filter(|it| it.len() == 64)
            .ok_or("a fingerprint has 64 hexadecimal digits")?;
        Ok(Self(std::array::from_fn(|at| {
            digits[2 * at] << 4 | digits[2 * at + 1]
        })))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The fingerprints of a pack and of its tables.
pub struct Fingerprints {
    /// That of the whole pack.
    pub pack: Fingerprint,
    tables: Blobs,
}

impl Fingerprints {
    /// Encodes the block. A table that some target lacks has no fingerprint.
    pub fn encode(pack: Fingerprint, tables: &[Option<Fingerprint>]) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        block.head.bytes(pack.0);
        let tables: Vec<&[u8]> = tables
            .iter()
            .map(|table| table.as_ref().map_or(&[][..], |it| &it.0))
            .collect();
        Blobs::encode(&mut block, &tables);
        block
    }

    /// That of table `number`.
    pub fn table(&self, number: u16) -> Result<Option<Fingerprint>> {
        let bytes = Some(self.tables.get(number.into())?).filter(|bytes| !bytes.is_empty());
        bytes
            .map(|bytes| {
                bytes
                    .try_into()
                    .map(Fingerprint)
                    .map_err(|_| self.tables.heap.malformed(WRONG_LEN))
            })
            .transpose()
    }
}

const WRONG_LEN: &str = "a fingerprint is not 32 bytes long";

impl Block for Fingerprints {
    const TAG: Tag = Tag(*b"FING");
    /// The number of tables.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, table_count: u32) -> Result<Self> {
        let pack = block
            .head
            .bytes()?
            .try_into()
            .map(Fingerprint)
            .map_err(|_| block.head.malformed(WRONG_LEN))?;
        Ok(Self {
            pack,
            tables: Blobs::decode_exactly(block, table_count)?,
        })
    }
}
