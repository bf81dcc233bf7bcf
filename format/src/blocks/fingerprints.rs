//! The `FING` block: hashes by which a client and a server tell that they hold the same data.

use std::fmt;

use crate::{Blobs, Block, BlockReader, BlockWriter, Result, Tag};

const WRONG_LEN: &str = "a fingerprint is not 32 bytes long";

/// A hash of the content that all of a pack's targets share. It prints and parses as 64 hexadecimal
/// digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub [u8; 32]);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.map(|byte| format!("{byte:02x}")).concat();
        // `pad` applies a precision, so that `{:.12}` prints a short prefix.
        f.pad(&digits)
    }
}

impl std::str::FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(digits: &str) -> std::result::Result<Self, Self::Err> {
        const INVALID: &str = "a fingerprint has 64 hexadecimal digits";
        if digits.len() != 64 {
            return Err(INVALID);
        }
        let mut bytes = [0; 32];
        for (byte, pair) in bytes.iter_mut().zip(digits.as_bytes().chunks_exact(2)) {
            let high = char::from(pair[0]).to_digit(16).ok_or(INVALID)?;
            let low = char::from(pair[1]).to_digit(16).ok_or(INVALID)?;
            *byte = (high * 16 + low) as u8;
        }
        Ok(Self(bytes))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The fingerprints of a pack and of its tables.
pub struct Fingerprints {
    /// The fingerprint of the whole pack.
    pub pack: Fingerprint,
    /// Each table's fingerprint, or an empty string if it has none.
    tables: Blobs,
}

impl Fingerprints {
    /// Encodes the block. A table that some target lacks has no fingerprint.
    pub fn encode(pack: Fingerprint, tables: &[Option<Fingerprint>]) -> BlockWriter {
        let mut blobs: Vec<&[u8]> = Vec::with_capacity(tables.len());
        for table in tables {
            match table {
                Some(fingerprint) => blobs.push(&fingerprint.0),
                None => blobs.push(&[]),
            }
        }
        let mut block = BlockWriter::new(Self::TAG);
        block.head.bytes(pack.0);
        Blobs::encode(&mut block, &blobs);
        block
    }

    /// The fingerprint of table `number`, if it has one.
    pub fn table(&self, number: u16) -> Result<Option<Fingerprint>> {
        let bytes = self.tables.get(number.into())?;
        if bytes.is_empty() {
            return Ok(None);
        }
        match bytes.try_into() {
            Ok(hash) => Ok(Some(Fingerprint(hash))),
            Err(_) => Err(self.tables.malformed(WRONG_LEN)),
        }
    }
}

impl Block for Fingerprints {
    const TAG: Tag = Tag(*b"FING");
    /// The number of tables.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, table_count: u32) -> Result<Self> {
        let Ok(hash) = block.head.bytes()?.try_into() else {
            return Err(block.head.malformed(WRONG_LEN));
        };
        let tables = Blobs::decode_exactly(block, table_count)?;
        Ok(Self {
            pack: Fingerprint(hash),
            tables,
        })
    }
}
