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
//! A table's heading ends with its key, and a union's with its tag. A union's lines name each variant and its struct.
//! A number's field can be of a narrower type than the contract's, unless that is `i64!` or `u64!`.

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
    /// What follows the name.
    pub heading: Line<'c>,
    /// None is empty.
    pub lines: Vec<Line<'c>>,
}

impl<'c> Contract<'c> {
    /// `None` if the text is no contract.
    pub fn parse(text: &'c str) -> Option<Self> {
        let mut declarations: Vec<(Cow<'c, str>, Declaration<'c>)> = Vec::new();
        let mut lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
        lines.next().filter(|first| *first == CONTRACT_HEADING)?;
        for line in lines {
            let mut words = line.split_ascii_whitespace().map(name_of);
            if line.starts_with([' ', '\t']) {
                declarations.last_mut()?.1.lines.push(words.collect());
            } else {
                let (kind, name) = (words.next()?, words.next()?);
                declarations.push((
                    kind,
                    Declaration {
                        name,
                        heading: words.collect(),
                        lines: Vec::new(),
                    },
                ));
            }
        }
        let mut contract = Self {
            tables: Vec::new(),
            types: BTreeMap::new(),
        };
        for (kind, declaration) in declarations {
            match &*kind {
                "table" => contract.tables.push(declaration),
                "struct" | "enum" | "union" => {
                    drop(contract.types.insert(declaration.name.clone(), declaration))
                }
                _ => return None,
            }
        }
        Some(contract)
    }
}

/// A name as one word of a contract, which needs no escapes in any language's string literals.
pub fn contract_word(name: &str) -> String {
    let spell = |character: &str| match character
        .contains(|it: char| it.is_alphanumeric() || "_-$".contains(it))
    {
        true => character.to_owned(),
        false => utf8_percent_encode(character, NON_ALPHANUMERIC).to_string(),
    };
    if name.is_empty() {
        EMPTY.to_owned()
    } else {
        name.split_inclusive(|_| true).map(spell).collect()
    }
}

fn name_of(word: &str) -> Cow<'_, str> {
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
            assert_eq!(name_of(&word), name);
            assert!(
                word.chars()
                    .all(|it| it.is_alphanumeric() || "%~$".contains(it)),
                "{word}"
            );
        }
    }
}
