//! The text in which generated code, in any language, says what it expects of a pack.
//!
//! ```text
//! contract 1
//! table item id
//!   id u32
//!   drops list struct drop
//! struct drop
//!   item optional ref item
//!   resist map enum element f32
//! enum element
//!   fire
//! union effect kind
//!   loot drop
//! ```
//!
//! A table's heading ends with its key, and a union's with its tag. A union's lines name each
//! variant and its struct. A number's field can be of a narrower type than the contract's, unless
//! that is `i64!` or `u64!`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// The first line, with the version.
pub const CONTRACT_HEADING: &str = "contract 1";
/// What the empty name is written as.
const EMPTY: &str = "~";

pub(super) type Words<'c> = [Cow<'c, str>];
pub(super) type Line<'c> = Vec<Cow<'c, str>>;

pub(super) struct Contract<'c> {
    pub tables: Vec<Declaration<'c>>,
    /// Structs, enums and unions, by name.
    pub types: BTreeMap<Cow<'c, str>, Declaration<'c>>,
}

pub(super) struct Declaration<'c> {
    pub name: Cow<'c, str>,
    /// The words after the name: a table's key, or a union's tag.
    pub heading: Line<'c>,
    /// The indented lines below the heading. Each has at least one word.
    pub lines: Vec<Line<'c>>,
}

impl<'c> Contract<'c> {
    /// Returns `None` if the text is not a contract of this version.
    pub fn parse(text: &'c str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
        if lines.next()? != CONTRACT_HEADING {
            return None;
        }

        // Each declaration, with the keyword that starts it.
        let mut declarations: Vec<(Cow<'c, str>, Declaration<'c>)> = Vec::new();
        for line in lines {
            let mut words = line.split_ascii_whitespace().map(decode_word);
            if line.starts_with([' ', '\t']) {
                let (_, current) = declarations.last_mut()?;
                current.lines.push(words.collect());
            } else {
                let keyword = words.next()?;
                let name = words.next()?;
                let declaration = Declaration {
                    name,
                    heading: words.collect(),
                    lines: Vec::new(),
                };
                declarations.push((keyword, declaration));
            }
        }

        let mut tables = Vec::new();
        let mut types = BTreeMap::new();
        for (keyword, declaration) in declarations {
            match &*keyword {
                "table" => tables.push(declaration),
                "struct" | "enum" | "union" => {
                    types.insert(declaration.name.clone(), declaration);
                }
                _ => return None,
            }
        }
        Some(Self { tables, types })
    }
}

/// Percent-encodes a name as one word of a contract, which needs no escapes in any language's
/// string literals.
pub fn contract_word(name: &str) -> String {
    if name.is_empty() {
        return EMPTY.to_owned();
    }
    let mut word = String::new();
    for character in name.chars() {
        if character.is_alphanumeric() || "_-$".contains(character) {
            word.push(character);
        } else {
            let mut buffer = [0; 4];
            let utf8 = character.encode_utf8(&mut buffer);
            word.extend(utf8_percent_encode(utf8, NON_ALPHANUMERIC));
        }
    }
    word
}

/// The reverse of [`contract_word`].
fn decode_word(word: &str) -> Cow<'_, str> {
    if word == EMPTY {
        Cow::Borrowed("")
    } else {
        percent_decode_str(word).decode_utf8_lossy()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_one_plain_word() {
        for name in [
            "",
            "~",
            "a b",
            "%41",
            "名前",
            "\"`${x}`\\",
            "\n\u{2028}\u{202e}",
        ] {
            let word = contract_word(name);
            assert_eq!(decode_word(&word), name);
            assert!(
                word.chars()
                    .all(|character| character.is_alphanumeric() || "%~$".contains(character)),
                "{word}"
            );
        }
    }
}
