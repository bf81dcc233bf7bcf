//! [`RecordSet`], some records of one table that a game keeps and changes.

use std::fmt;
use std::sync::Arc;

use super::bitmap;
use super::set::IdSet;
use crate::{Field, Key, Pack, Record, Result, Scalar, Table, Value};

/// A set of the records of one table, such as the monsters that the player has met.
///
/// It takes one bit for each record of the table, and does not borrow the pack, so a game can keep
/// it and change it as play goes on. It serves every language of its pack. Give it to
/// [`Query::within`](crate::Query::within), [`Search::within`](crate::Search::within) or
/// [`Search::through`](crate::Search::through), none of which copies it.
///
/// ```no_run
/// use lorepack::{Pack, RecordSet};
///
/// let pack = Pack::open("pack")?;
/// let monsters = pack.table("monster")?;
///
/// let mut met = RecordSet::from_keys(monsters, ["resin-golem", "moss-wolf"])?;
/// met.insert("cave-bat")?;
/// let hits = monsters.search("golem").within(&met).hits()?;
/// # Ok::<(), lorepack::Error>(())
/// ```
///
/// # Errors
///
/// The methods that take a key fail whenever [`Table::get`] does.
#[derive(Clone)]
pub struct RecordSet {
    /// The pack without a language, so that the set keeps no language file open.
    pack: Pack,
    root: Field,
    /// Always a bitmap. A change copies it to a new address if a search's cache still shares it, and
    /// that is how the cache notices the change.
    rows: Arc<IdSet>,
}

impl RecordSet {
    /// Makes an empty set of the records of `table`.
    pub fn new(table: Table<'_>) -> Self {
        Self {
            pack: table.pack.without_language(),
            root: table.root().clone(),
            rows: Arc::new(IdSet::Bitmap(bitmap::empty(table.row_count()))),
        }
    }

    /// Makes the set of the records that have these keys. A key that the table lacks is skipped,
    /// since a saved game can name records that an update has removed.
    pub fn from_keys<'k>(table: Table<'_>, keys: impl IntoIterator<Item: Key<'k>>) -> Result<Self> {
        let mut set = Self::new(table);
        let words = set.words_mut();
        for record in table.get_many(keys)? {
            if let Some(record) = record? {
                bitmap::insert_all(words, &[record.position()]);
            }
        }
        Ok(set)
    }

    /// Adds the record with this key. Returns false if the set has it already, or if the table has
    /// no such record.
    pub fn insert<'k>(&mut self, key: impl Key<'k>) -> Result<bool> {
        match self.row_of(key)? {
            Some(row) if !self.rows.contains(row) => {
                bitmap::insert_all(self.words_mut(), &[row]);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Removes the record with this key. Returns false if the set did not have it.
    pub fn remove<'k>(&mut self, key: impl Key<'k>) -> Result<bool> {
        match self.row_of(key)? {
            Some(row) if self.rows.contains(row) => {
                bitmap::remove(self.words_mut(), row);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Removes every record.
    pub fn clear(&mut self) {
        self.words_mut().fill(0);
    }

    /// Whether the set has the record with this key.
    pub fn contains<'k>(&self, key: impl Key<'k>) -> Result<bool> {
        let row = self.row_of(key)?;
        Ok(row.is_some_and(|row| self.rows.contains(row)))
    }

    /// The number of records in the set.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether the set has no records.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The name of the set's table.
    pub fn table_name(&self) -> &str {
        self.root.name()
    }

    /// Returns the set with the same keys in another build of the pack, such as one from
    /// [`Pack::newer`]. Records that the build lacks are left out.
    ///
    /// # Errors
    ///
    /// Returns [`Error::UnknownTable`](crate::Error::UnknownTable) if `pack` lacks the table, and
    /// [`Error::WrongKey`](crate::Error::WrongKey) if the table's key has changed its type.
    pub fn for_pack(&self, pack: &Pack) -> Result<Self> {
        let old_table = self.table()?;
        let mut set = Self::new(pack.table(self.table_name())?);
        for row in self.rows.iter() {
            let key = key_of(old_table.record(row)?)?;
            set.insert(key.as_slice())?;
        }
        Ok(set)
    }

    /// Whether this is a set of the records of `table`.
    pub(crate) fn is_of(&self, table: Table<'_>) -> bool {
        self.root.is(table.root())
    }

    /// The field that stands for the set's table.
    pub(crate) fn root(&self) -> &Field {
        &self.root
    }

    pub(crate) fn rows(&self) -> &Arc<IdSet> {
        &self.rows
    }

    fn table(&self) -> Result<Table<'_>> {
        self.pack.table_at(self.root.table_number())
    }

    fn row_of<'k>(&self, key: impl Key<'k>) -> Result<Option<u32>> {
        let record = self.table()?.get(key)?;
        Ok(record.map(|record| record.position()))
    }

    fn words_mut(&mut self) -> &mut [u64] {
        match Arc::make_mut(&mut self.rows) {
            IdSet::Bitmap(words) => words,
            IdSet::List(_) => unreachable!("a record set is always a bitmap"),
        }
    }
}

impl fmt::Debug for RecordSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecordSet")
            .field("table", &self.table_name())
            .field("len", &self.len())
            .finish()
    }
}

/// The key of `record`, in the form in which another build of the pack is asked for it.
fn key_of(record: Record<'_>) -> Result<Vec<Scalar<'_>>> {
    let mut key = Vec::new();
    for value in record.key() {
        key.push(match value? {
            Value::Bool(value) => Scalar::Bool(value),
            Value::Int(number) => Scalar::Int(number),
            Value::String(string) => Scalar::from(string),
            // An enum's values can be renumbered, but keep their names.
            Value::Enum(value) => Scalar::from(&value.name),
            _ => Scalar::Null,
        });
    }
    Ok(key)
}
