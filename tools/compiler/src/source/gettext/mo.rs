//! MO files: a table of originals and one of translations, each entry a length and an offset.

use encoding_rs::{Encoding, UTF_8};

use super::{Entry, Form};
use crate::files::Place;
use crate::source::SyntaxError;

const MAGIC: u32 = 0x9504_12de;
/// In an original, this separates the context from the id.
const CONTEXT_END: char = '\u{4}';
/// The size of a table's entry: a length and an offset.
const ENTRY_SIZE: usize = 8;
/// Entries can share bytes, and each gets a copy. The copies can be this many times the file.
const MAX_GROWTH: usize = 16;

struct Reader<'a> {
    bytes: &'a [u8],
    start: Place,
    /// Reads a number in the file's byte order.
    to_word: fn([u8; 4]) -> u32,
}

/// A string that is not decoded yet, and its offset in the file.
#[derive(Clone, Copy)]
struct RawString<'a> {
    offset: usize,
    bytes: &'a [u8],
}

pub(super) fn parse(bytes: &[u8], start: Place) -> Result<Vec<Entry>, SyntaxError> {
    let to_word = if bytes.starts_with(&MAGIC.to_be_bytes()) {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let file = Reader {
        bytes,
        start,
        to_word,
    };
    // Only the major revision, in the upper half of the second word, is checked. A minor revision
    // of 1 adds tables of strings with macros such as <PRIu64>, which only C can fill in.
    if file.word(0)? != MAGIC as usize || file.word(4)? >> 16 > 1 {
        return Err(file.error(0, "it does not start as one does"));
    }
    let count = file.word(8)?;
    let originals = file.word(12)?;
    let translations = file.word(16)?;

    let mut pairs = Vec::new();
    let mut total_len = 0;
    for index in 0..count {
        let original = file.string(originals.saturating_add(ENTRY_SIZE * index))?;
        let translation = file.string(translations.saturating_add(ENTRY_SIZE * index))?;
        total_len += original.bytes.len() + translation.bytes.len();
        if total_len > MAX_GROWTH * bytes.len() {
            return Err(file.error(originals, "its strings overlap"));
        }
        pairs.push((original, translation));
    }

    // The header is the translation of the empty string.
    let mut encoding = UTF_8;
    if let Some((_, header)) = pairs.iter().find(|(original, _)| original.bytes.is_empty()) {
        encoding = super::charset(&String::from_utf8_lossy(header.bytes)).unwrap_or(UTF_8);
    }
    pairs
        .into_iter()
        .map(|(original, translation)| file.entry(original, translation, encoding))
        .collect()
}

impl<'a> Reader<'a> {
    fn error(&self, offset: usize, problem: &str) -> SyntaxError {
        let place = self.start.plus(offset.min(self.bytes.len()));
        SyntaxError(place, format!("not a valid MO file: {problem}"))
    }

    fn word(&self, offset: usize) -> Result<usize, SyntaxError> {
        match self.bytes.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Ok((self.to_word)(*bytes) as usize),
            None => Err(self.error(offset, "it is cut short")),
        }
    }

    /// The string that the table entry at the offset `entry` describes.
    fn string(&self, entry: usize) -> Result<RawString<'a>, SyntaxError> {
        let len = self.word(entry)?;
        let offset = self.word(entry + 4)?;
        match self.bytes.get(offset..).and_then(|rest| rest.get(..len)) {
            Some(bytes) => Ok(RawString { offset, bytes }),
            None => Err(self.error(entry, "a string lies past its end")),
        }
    }

    fn decode(
        &self,
        string: RawString<'_>,
        encoding: &'static Encoding,
    ) -> Result<String, SyntaxError> {
        match encoding.decode_without_bom_handling_and_without_replacement(string.bytes) {
            Some(text) => Ok(text.into_owned()),
            None => {
                let problem = format!("a string is not {}", encoding.name());
                Err(self.error(string.offset, &problem))
            }
        }
    }

    /// A NUL separates the singular id from the plural one, and one plural form from the next.
    fn entry(
        &self,
        original: RawString<'_>,
        translation: RawString<'_>,
        encoding: &'static Encoding,
    ) -> Result<Entry, SyntaxError> {
        let ids = self.decode(original, encoding)?;
        let singular = ids.split('\0').next().unwrap_or_default();
        let (context, id) = singular.split_once(CONTEXT_END).unwrap_or(("", singular));

        let place = self.start.plus(translation.offset);
        let mut forms = Vec::new();
        for text in self.decode(translation, encoding)?.split('\0') {
            forms.push(Form {
                place,
                end: place,
                text: text.to_owned(),
            });
        }
        Ok(Entry {
            place: self.start.plus(original.offset),
            context: context.to_owned(),
            id: id.to_owned(),
            forms,
            comments: String::new(),
            is_plural: ids.contains('\0'),
            is_fuzzy: false,
        })
    }
}
