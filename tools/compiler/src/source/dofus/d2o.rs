//! `.d2o` files: records, their index, their classes, and perhaps a search table, which a pack has no use for.

use foldhash::HashSet;

use super::classes::{self, Classes, Declared, MAX_DEPTH};
use super::cursor::{Cursor, Outcome};
use crate::files::Place;
use crate::node::{Member, Node, Raw};
use crate::source::Row;
use crate::source::limits::{self, ValueCounter};

/// The member that has the name of an object's class. It comes first, and then the fields in their class's order.
pub(crate) const CLASS_NAME: &str = "$type";

const SIGNED: &[u8] = b"\0\x04AKSF";
const MAGIC: &[u8] = b"D2O";
const FIRST_RECORD: usize = MAGIC.len() + size_of::<i32>();
const NULL: i32 = i32::from_be_bytes([0xaa; 4]);

pub(crate) struct D2o {
    pub classes: Classes,
    /// Each is named by its key.
    pub rows: Vec<Row>,
}

struct Entry<'a> {
    at: Cursor<'a>,
    key: i32,
    offset: i32,
}

pub(crate) fn parse(bytes: &[u8], start: Place) -> Outcome<D2o> {
    let mut file = Cursor::new(bytes, start, ".d2o");
    if file.skip(SIGNED) {
        let (_version, _signature) = (file.array::<2>()?, file.section("signature")?);
    }
    if !file.skip(MAGIC) {
        return Err(file.refusal("it does not start with `D2O`"));
    }
    let records = file.section_up_to(MAGIC.len(), "records")?;
    let (index, classes) = (
        read_index(file.section("index")?)?,
        classes::read(&mut file)?,
    );
    if !file.is_empty() {
        let _search_table = (
            file.section("search table's directory")?,
            file.section("search table's blocks")?,
        );
    }
    file.expect_end()?;

    // Records lie end to end. Holding a file to that shows most damage, and no byte is decoded twice.
    let mut decoder = Decoder {
        cursor: records,
        classes: &classes,
        counter: ValueCounter::default(),
    };
    let mut rows = Vec::new();
    for Entry { at, key, offset } in index {
        let next = FIRST_RECORD + records.len() - decoder.cursor.len();
        if usize::try_from(offset) != Ok(next) {
            return Err(at.refusal(format!(
                "found the offset {offset} for the key {key}, but the record before it ends at {next}"
            )));
        }
        let (record_at, record) = (decoder.cursor, decoder.value(&Declared::Object(0))?);
        if record.is_null() {
            return Err(record_at.refusal(format!("the record with the key {key} is null")));
        }
        let key = Node {
            place: at.place,
            raw: number(key),
        };
        rows.push(Row {
            name: Some(Box::new(key)),
            ..Row::new(record)
        });
    }
    decoder.cursor.expect_end()?;
    Ok(D2o { classes, rows })
}

/// In the order of the records.
fn read_index(mut index: Cursor<'_>) -> Outcome<Vec<Entry<'_>>> {
    if index.len() / size_of::<[i32; 2]>() > limits::MAX_ROWS {
        return Err(limits::past(
            index.place,
            limits::MAX_ROWS,
            "rows in a source",
        ));
    }
    let (mut entries, mut keys) = (Vec::new(), HashSet::default());
    while !index.is_empty() {
        let entry = Entry {
            at: index,
            key: index.int()?,
            offset: index.int()?,
        };
        if !keys.insert(entry.key) {
            return Err(entry
                .at
                .refusal(format!("found the key {} again", entry.key)));
        }
        entries.push(entry);
    }
    entries.sort_by_key(|entry| entry.offset);
    Ok(entries)
}

struct Decoder<'a> {
    cursor: Cursor<'a>,
    classes: &'a Classes,
    counter: ValueCounter,
}

impl Decoder<'_> {
    fn value(&mut self, ty: &Declared) -> Outcome<Node> {
        let at = self.cursor;
        self.counter.count(at.place)?;
        let raw = match ty {
            Declared::Int | Declared::Text => number(self.cursor.int()?),
            Declared::Uint => number(u32::from_be_bytes(self.cursor.array()?)),
            Declared::Bool => Raw::bool(self.cursor.bool()?),
            Declared::String => Raw::String(self.cursor.string()?.into()),
            Declared::Number => match f64::from_be_bytes(self.cursor.array()?) {
                float if float.is_nan() => Raw::Null,
                float => Raw::Number(format!("{float:?}").into()),
            },
            Declared::Vector(element) => {
                let len = self.cursor.count("the length of a vector")?;
                if len > limits::MAX_ROWS {
                    return Err(limits::past(
                        at.place,
                        limits::MAX_ROWS,
                        "values in one list or object",
                    ));
                }
                Raw::Array(
                    self.nested(|decoder| (0..len).map(|_| decoder.value(element)).collect())?,
                )
            }
            Declared::Object(_) => self.nested(Self::object)?,
        };
        Ok(Node {
            place: at.place,
            raw,
        })
    }

    /// The class that it has need not be the one that was declared.
    fn object(&mut self) -> Outcome<Raw> {
        let (at, id, classes) = (self.cursor, self.cursor.int()?, self.classes);
        if id == NULL {
            return Ok(Raw::Null);
        }
        let class = classes
            .get(&id)
            .ok_or_else(|| at.refusal(format!("found the class id {id}, which is not defined")))?;
        let member = |name: &str, value: Node| Member {
            name: name.into(),
            name_place: value.place,
            value,
        };
        let fields = class
            .fields
            .iter()
            .map(|(name, ty)| Ok(member(name, self.value(ty)?)));
        let class_name = member(CLASS_NAME, Node::string(at.place, &*class.name));
        [Ok(class_name)]
            .into_iter()
            .chain(fields)
            .collect::<Outcome<_>>()
            .map(Raw::Object)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.counter.enter() > MAX_DEPTH {
            return Err(classes::too_deep(self.cursor));
        }
        read(self).inspect(|_| self.counter.leave())
    }
}

fn number(integer: impl Into<i64>) -> Raw {
    Raw::Number(integer.into().to_string().into())
}
