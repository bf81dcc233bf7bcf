//! `.d2i` files, read as sheets with one row a text: a pool of strings, then entries that point into it.

use std::rc::Rc;

use foldhash::HashMap;

use super::cursor::{Cursor, Outcome};
use crate::files::Place;
use crate::node::{Header, Node, Raw};
use crate::source::{ID, Row, TEXT, limits};

/// The column that tells the texts that have names from those that have numbers.
pub(crate) const IS_NAMED: &str = "named";

const FIRST_STRING: usize = size_of::<i32>();
/// Entries can share a string, and each gets a copy. Their texts can be this many times the file, or else this long.
const MAX_GROWTH: usize = 16;
const ANY_FILES_ROOM: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Id<'a> {
    Number(i32),
    Name(&'a str),
}

struct Entry<'a> {
    place: Place,
    id: Id<'a>,
    /// With its place. An entry can say that there is none.
    text: Option<(Place, &'a str)>,
}

pub(crate) fn rows(bytes: &[u8], start: Place) -> Outcome<Vec<Row>> {
    let mut file = Cursor::new(bytes, start, ".d2i");
    let pool = file.section_up_to(0, "pool of strings")?;
    let limit = bytes.len().saturating_mul(MAX_GROWTH).max(ANY_FILES_ROOM);
    let [mut newer, mut older] = [(); 2].map(|()| Reader {
        pool,
        entries: Vec::new(),
        total_len: 0,
        limit,
    });
    // Nothing marks the layout. If neither fits, the file is likelier to have the one in which more of it made sense.
    let entries = match newer.read_newer_layout(file) {
        Ok(()) => newer.entries,
        Err(error) => match older.read_older_layout(file) {
            Ok(()) => older.entries,
            Err(other) => {
                return Err(if older.entries.len() > newer.entries.len() {
                    other
                } else {
                    error
                });
            }
        },
    };

    // As in the game, the last entry with an id is the one that counts.
    let last: HashMap<Id<'_>, Place> = entries
        .iter()
        .map(|entry| (entry.id, entry.place))
        .collect();
    let header = Rc::new(Header::of_columns(start, &[ID, TEXT, IS_NAMED]));
    let row = |Entry { place, id, text }: Entry<'_>| {
        let (text_place, text) = text.filter(|_| last[&id] == place && id != Id::Name(""))?;
        let (id, is_named) = match id {
            Id::Number(number) => (Node::string(place, number.to_string()), false),
            Id::Name(name) => (Node::string(place, name), true),
        };
        let cells = Box::new([
            id,
            Node::string(text_place, text),
            Node {
                place,
                raw: Raw::bool(is_named),
            },
        ]);
        Some(Row::new(Node {
            place,
            raw: Raw::Row(Rc::clone(&header), cells),
        }))
    };
    Ok(entries.into_iter().filter_map(row).collect())
}

struct Reader<'a> {
    pool: Cursor<'a>,
    entries: Vec<Entry<'a>>,
    total_len: usize,
    limit: usize,
}

impl<'a> Reader<'a> {
    /// That of Dofus 2.11 and later. A pack makes its own folded copies and order, so those are passed over.
    fn read_newer_layout(&mut self, mut file: Cursor<'a>) -> Outcome<()> {
        let mut index = file.section("index")?;
        while !index.is_empty() {
            let (place, id, has_folded_copy) =
                (index.place, Id::Number(index.int()?), index.bool()?);
            self.add(place, id, &mut index)?;
            if has_folded_copy {
                self.follow(&mut index)?;
            }
        }
        self.read_names(file.section("named texts")?)?;
        if !file.is_empty() {
            file.section("sort order")?;
        }
        file.expect_end()
    }

    fn read_older_layout(&mut self, mut file: Cursor<'a>) -> Outcome<()> {
        let mut index = file.section("index")?;
        while !index.is_empty() {
            self.add(index.place, Id::Number(index.int()?), &mut index)?;
        }
        self.read_names(file)
    }

    fn read_names(&mut self, mut names: Cursor<'a>) -> Outcome<()> {
        while !names.is_empty() {
            self.add(names.place, Id::Name(names.string()?), &mut names)?;
        }
        Ok(())
    }

    /// Adds the entry whose offset is next in `entry`.
    fn add(&mut self, place: Place, id: Id<'a>, entry: &mut Cursor<'a>) -> Outcome<()> {
        let text = self
            .follow(entry)?
            .map(|mut string| Ok((string.place, string.string()?)))
            .transpose()?;
        self.total_len += text.map_or(0, |(_, text)| text.len());
        match self.entries.len() {
            limits::MAX_ROWS => {
                return Err(limits::past(place, limits::MAX_ROWS, "rows in a source"));
            }
            _ if self.total_len > self.limit => {
                return Err(limits::past(
                    place,
                    self.limit,
                    "bytes of text, repeats included",
                ));
            }
            _ => self.entries.push(Entry { place, id, text }),
        }
        Ok(())
    }

    /// Where the offset that is next in `entry` leads, unless it is 0.
    fn follow(&self, entry: &mut Cursor<'a>) -> Outcome<Option<Cursor<'a>>> {
        let (at, offset, mut pool) = (*entry, entry.int()?, self.pool);
        let end = FIRST_STRING + pool.len();
        match usize::try_from(offset) {
            Ok(0) => Ok(None),
            Ok(offset) if (FIRST_STRING..end).contains(&offset) => pool.take(offset - FIRST_STRING).map(|_| Some(pool)),
            _ => Err(at.refusal(format!(
                "found the offset {offset} for a text, but the strings lie from {FIRST_STRING} to {end}"
            ))),
        }
    }
}
