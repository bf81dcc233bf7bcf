//! MO files: a table of originals and one of translations, each entry a length and an offset.

use encoding_rs::{Encoding, UTF_8};

use super::{Entry, Form};
use crate::files::Place;
use crate::source::SyntaxError;

const MAGIC: u32 = 0x9504_12de;
const CONTEXT_END: char = '\u{4}';

struct File<'a> {
    bytes: &'a [u8],
    start: Place,
    to_word: fn([u8; 4]) -> u32,
}

pub(super) fn parse(bytes: &[u8], start: Place) -> Result<Vec<Entry>, SyntaxError> {
    let to_word = if bytes.starts_with(&MAGIC.to_be_bytes()) {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let file = File {
        bytes,
        start,
        to_word,
    };
    if file.word(0)? != MAGIC as usize || file.word(4)? >> 16 > 1 {
        return Err(file.refusal(0, "it does not start as one does"));
    }
    // A minor revision of 1 puts the strings with macros such as <PRIu64> in tables of their own, for C alone to fill
    // in.
    let (count, originals, translations) = (file.word(8)?, file.word(12)?, file.word(16)?);
    let (mut pairs, mut total) = (Vec::new(), 0);
    for index in 0..count {
        let pair = [
            file.string(originals.saturating_add(8 * index))?,
            file.string(translations.saturating_add(8 * index))?,
        ];
        total += pair[0].1.len() + pair[1].1.len();
        if total > 16 * bytes.len() {
            return Err(file.refusal(originals, "its strings overlap"));
        }
        pairs.push(pair);
    }
    let header = pairs.iter().find(|[(_, original), _]| original.is_empty());
    let encoding = header
        .and_then(|[_, (_, header)]| super::charset(&String::from_utf8_lossy(header)))
        .unwrap_or(UTF_8);
    pairs
        .into_iter()
        .map(|[original, translation]| file.entry(original, translation, encoding))
        .collect()
}

impl<'a> File<'a> {
    fn refusal(&self, offset: usize, problem: &str) -> SyntaxError {
        SyntaxError(
            self.start.plus(offset.min(self.bytes.len())),
            format!("not a valid MO file: {problem}"),
        )
    }

    fn word(&self, offset: usize) -> Result<usize, SyntaxError> {
        let bytes = self.bytes.get(offset..).and_then(<[u8]>::first_chunk);
        bytes
            .map(|bytes| (self.to_word)(*bytes) as usize)
            .ok_or_else(|| self.refusal(offset, "it is cut short"))
    }

    /// The offset and the bytes of the string that the table entry at `entry` describes.
    fn string(&self, entry: usize) -> Result<(usize, &'a [u8]), SyntaxError> {
        let (len, offset) = (self.word(entry)?, self.word(entry + 4)?);
        let bytes = self.bytes.get(offset..).and_then(|rest| rest.get(..len));
        Ok((
            offset,
            bytes.ok_or_else(|| self.refusal(entry, "a string lies past its end"))?,
        ))
    }

    fn entry(
        &self,
        original: (usize, &[u8]),
        translation: (usize, &[u8]),
        encoding: &'static Encoding,
    ) -> Result<Entry, SyntaxError> {
        let decode = |(offset, bytes): (usize, &[u8])| {
            let text = encoding
                .decode_without_bom_handling_and_without_replacement(bytes)
                .map(String::from);
            text.ok_or_else(|| {
                self.refusal(offset, &format!("a string is not {}", encoding.name()))
            })
        };
        let (names, forms) = (decode(original)?, decode(translation)?);
        let singular = names.split('\0').next().unwrap_or_default();
        let (context, id) = singular.split_once(CONTEXT_END).unwrap_or(("", singular));
        let place = self.start.plus(translation.0);
        Ok(Entry {
            place: self.start.plus(original.0),
            context: context.to_owned(),
            id: id.to_owned(),
            forms: forms
                .split('\0')
                .map(|text| Form {
                    place,
                    end: place,
                    text: text.to_owned(),
                })
                .collect(),
            comments: String::new(),
            is_plural: names.contains('\0'),
            is_fuzzy: false,
        })
    }
}
