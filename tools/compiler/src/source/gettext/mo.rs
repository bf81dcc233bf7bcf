//! MO files: a table of originals and one of translations, each entry a length and an offset.

use std::borrow::Cow;
use std::cell::Cell;

use encoding_rs::{Encoding, UTF_8};

use super::{Entry, Form};
use crate::encodings::find_misreading;
use crate::files::Place;
use crate::report::Report;
use crate::source::text_file::{NamedBy, report_misreading};
use crate::source::{SourceSpec, SyntaxError};

const MAGIC: u32 = 0x9504_12de;
/// In an original, this separates the context from the id.
const CONTEXT_END: char = '\u{4}';
/// Stands for a macro's number after the last piece of a string.
const NO_MACRO: usize = u32::MAX as usize;
const WORD_SIZE: usize = 4;
/// The size of a table's entry: a length and an offset.
const ENTRY_SIZE: usize = 8;
/// Entries can share bytes, and each gets a copy. The copies can be this many times the file.
const MAX_GROWTH: usize = 16;

struct Reader<'a> {
    bytes: &'a [u8],
    start: Place,
    /// Reads a number in the file's byte order.
    to_word: fn([u8; 4]) -> u32,
    /// The length of all the strings so far.
    copied: Cell<usize>,
}

/// A string that is not decoded yet, and its offset in the file.
struct RawString<'a> {
    offset: usize,
    bytes: Cow<'a, [u8]>,
}

/// An original and its translation.
type Pair<'a> = (RawString<'a>, RawString<'a>);

pub(super) fn parse(
    source: &SourceSpec,
    bytes: &[u8],
    start: Place,
    report: &mut Report,
) -> Result<Vec<Entry>, SyntaxError> {
    let to_word = if bytes.starts_with(&MAGIC.to_be_bytes()) {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let file = Reader {
        bytes,
        start,
        to_word,
        copied: Cell::new(0),
    };
    // The second word has the major revision in its upper half, and the minor one in its lower.
    if file.word(0)? != MAGIC as usize || file.word(4)? >> 16 > 1 {
        return Err(file.error(0, "it does not start as one does"));
    }
    let mut pairs = file.plain_pairs()?;
    let minor_revision = file.word(4)? & 0xffff;
    if minor_revision >= 1 {
        pairs.extend(file.system_dependent_pairs()?);
    }

    // The header is the translation of the empty string.
    let mut encoding = UTF_8;
    if let Some((_, header)) = pairs.iter().find(|(original, _)| original.bytes.is_empty()) {
        encoding = super::charset(&String::from_utf8_lossy(&header.bytes)).unwrap_or(UTF_8);
    }
    if encoding != UTF_8 {
        file.check_encoding(source, &pairs, encoding, report);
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

    fn plain_pairs(&self) -> Result<Vec<Pair<'a>>, SyntaxError> {
        let count = self.word(8)?;
        let originals = self.word(12)?;
        let translations = self.word(16)?;
        let mut pairs = Vec::new();
        for index in 0..count {
            let original = self.string(originals.saturating_add(ENTRY_SIZE * index))?;
            let translation = self.string(translations.saturating_add(ENTRY_SIZE * index))?;
            pairs.push((original, translation));
        }
        Ok(pairs)
    }

    /// The entries with a macro such as `<PRIu64>`, which a C program fills in for its own system.
    fn system_dependent_pairs(&self) -> Result<Vec<Pair<'a>>, SyntaxError> {
        let count = self.word(36)?;
        let originals = self.word(40)?;
        let translations = self.word(44)?;
        let mut pairs = Vec::new();
        for index in 0..count {
            let original = self.word(originals.saturating_add(WORD_SIZE * index))?;
            let translation = self.word(translations.saturating_add(WORD_SIZE * index))?;
            pairs.push((self.with_macros(original)?, self.with_macros(translation)?));
        }
        Ok(pairs)
    }

    /// Puts a string together as its PO file had it. At `descriptor` stands the offset of its text,
    /// and then for each piece of that text, its length and the number of the macro after it.
    fn with_macros(&self, descriptor: usize) -> Result<RawString<'a>, SyntaxError> {
        let macros = self.word(32)?;
        let start = self.word(descriptor)?;
        let mut bytes = Vec::new();
        let mut offset = start;
        let mut piece = descriptor + WORD_SIZE;
        loop {
            let len = self.word(piece)?;
            bytes.extend(self.slice(offset, len, piece)?);
            offset += len;
            let number = self.word(piece + WORD_SIZE)?;
            if number == NO_MACRO {
                break;
            }
            let name = self.string(macros.saturating_add(number.saturating_mul(ENTRY_SIZE)))?;
            match name.bytes.strip_suffix(b"\0").unwrap_or(&name.bytes) {
                // The flag for a language's own digits, as in `%Id`, has no brackets.
                b"I" => bytes.push(b'I'),
                name => bytes.extend([b"<", name, b">"].concat()),
            }
            piece += ENTRY_SIZE;
        }
        // Unlike a plain string's length, the last piece's counts the closing NUL.
        bytes.pop_if(|last| *last == 0);
        Ok(RawString {
            offset: start,
            bytes: bytes.into(),
        })
    }

    /// The string that the table entry at the offset `entry` describes.
    fn string(&self, entry: usize) -> Result<RawString<'a>, SyntaxError> {
        let len = self.word(entry)?;
        let offset = self.word(entry + WORD_SIZE)?;
        let bytes = self.slice(offset, len, entry)?.into();
        Ok(RawString { offset, bytes })
    }

    /// The bytes that the table entry at the offset `entry` points to.
    fn slice(&self, offset: usize, len: usize, entry: usize) -> Result<&'a [u8], SyntaxError> {
        let Some(bytes) = self.bytes.get(offset..).and_then(|rest| rest.get(..len)) else {
            return Err(self.error(entry, "a string lies past its end"));
        };
        // Even an empty piece counts, so that the time is bounded too.
        self.copied.set(self.copied.get() + len + 1);
        if self.copied.get() > MAX_GROWTH * self.bytes.len() {
            return Err(self.error(entry, "its strings overlap"));
        }
        Ok(bytes)
    }

    /// Reports the first string that seems not to be in the `encoding` that the header declares.
    fn check_encoding(
        &self,
        source: &SourceSpec,
        pairs: &[Pair<'_>],
        encoding: &'static Encoding,
        report: &mut Report,
    ) {
        let strings = pairs
            .iter()
            .flat_map(|(original, translation)| [original, translation]);
        let is_utf8 = strings
            .clone()
            .all(|string| str::from_utf8(&string.bytes).is_ok());
        for string in strings {
            // A string that cannot be decoded is reported when its entry is read.
            let Ok(text) = self.decode(string, encoding) else {
                return;
            };
            if let Some((_, sign)) = find_misreading(&string.bytes, &text, encoding, is_utf8) {
                let place = self.start.plus(string.offset);
                report_misreading(source, place, sign, encoding, NamedBy::MoHeader, report);
                return;
            }
        }
    }

    fn decode(
        &self,
        string: &RawString<'_>,
        encoding: &'static Encoding,
    ) -> Result<String, SyntaxError> {
        match encoding.decode_without_bom_handling_and_without_replacement(&string.bytes) {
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
        let ids = self.decode(&original, encoding)?;
        let (singular, plural_id) = ids.split_once('\0').unwrap_or((&ids, ""));
        let (context, id) = singular.split_once(CONTEXT_END).unwrap_or(("", singular));

        let place = self.start.plus(translation.offset);
        let mut forms = Vec::new();
        for text in self.decode(&translation, encoding)?.split('\0') {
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
            plural_id: plural_id.to_owned(),
            is_plural: ids.contains('\0'),
            is_fuzzy: false,
        })
    }
}
