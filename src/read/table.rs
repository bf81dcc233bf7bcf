use std::fmt;
use std::sync::Arc;

use lorepack_format::blocks::{Definition, Fingerprint, Slot};
use lorepack_format::{File, Kind, NodeDef};

use super::key::{KeyFinder, find_row};
use super::{Lazy, lazily};
use crate::error::Snippet;
use crate::search::Route;
use crate::{Error, Field, Key, Number, NumberField, Pack, Path, Record, Result};

/// A table's part of the definition, decoded once and shared by all languages.
pub(crate) struct TableLayout {
    root: Field,
    key: Vec<Field>,
    key_finder: KeyFinder,
    /// What to add to a key of one integer field to get its ordinal, and where that lies. It saves a lookup some steps.
    integer_key: Option<(i128, Slot)>,
    search: Vec<String>,
    routes: Lazy<Vec<Route>>,
}

impl TableLayout {
    pub fn load(
        file: &Arc<File>,
        definition: &Definition,
        number: u16,
    ) -> lorepack_format::Result<Self> {
        let def = definition.table(number)?;
        let root = Field::root(
            file,
            number,
            definition.names.text(number.into())?,
            def.root,
        )?;
        let key = match def.key.as_slice() {
            [] => vec![Field::position_in(&root, number)?],
            positions => positions
                .iter()
                .map(|&position| root.fields()[usize::from(position)].clone())
                .collect(),
        };
        let key_finder = KeyFinder::load(file, NodeDef::owner(number, 0), root.rows().count())?;
        let integer_key = match (&key[..], key[0].stored_kind()) {
            ([field], Kind::Int(int)) => Some((int.bias(), *field.slot())),
            _ => None,
        };
        Ok(Self {
            root,
            key,
            key_finder,
            integer_key,
            search: def.search,
            routes: Lazy::new(),
        })
    }
}

/// A table of records, in key order.
#[derive(Clone, Copy)]
pub struct Table<'p> {
    pub(crate) pack: &'p Pack,
    layout: &'p TableLayout,
}

impl<'p> Table<'p> {
    #[inline]
    pub(super) fn new(pack: &'p Pack, layout: &'p TableLayout) -> Self {
        Self { pack, layout }
    }

    /// Its name.
    pub fn name(&self) -> &'p str {
        self.root().name()
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.row_count() as usize
    }

    /// Whether it has no records.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its part of the [pack's fingerprint](Pack::fingerprint), or `None` if it is only for some targets.
    pub fn fingerprint(&self) -> Result<Option<Fingerprint>> {
        Ok(self
            .pack
            .fingerprint_block()?
            .table(self.root().table_number())?)
    }

    /// Its fields, in order.
    pub fn fields(&self) -> &'p [Field] {
        self.root().fields()
    }

    /// The fields of its key. A table keyed by position has one, named `$row`, which is not among its fields.
    #[inline]
    pub fn key_fields(&self) -> &'p [Field] {
        &self.layout.key
    }

    /// The paths that a search looks through, most important first.
    pub fn search_paths(&self) -> &'p [String] {
        &self.layout.search
    }

    /// The path to what people know its records by: the first search path if it crosses no list, or else the first
    /// string outside its key.
    pub fn label(&self) -> Option<Path> {
        let is_string = |field: &&Field| matches!(field.stored_kind(), Kind::String);
        let strings = self
            .fields()
            .iter()
            .filter(is_string)
            .filter(|it| !self.key_fields().iter().any(|key| key.is(it)));
        let names = self
            .search_paths()
            .iter()
            .take(1)
            .map(String::as_str)
            .chain(strings.map(Field::name));
        names
            .filter_map(|name| self.path(name).ok())
            .find(|it| !it.crosses_list() && it.end.element().is_none())
    }

    /// The record with this key: a value, or a tuple of one for each key field.
    #[inline(always)]
    pub fn get<'k>(&self, key: impl Key<'k>) -> Result<Option<Record<'p>>> {
        let Some(row) = key.with_fields(
            #[inline(always)]
            |fields| find_row(*self, fields),
        )?
        else {
            return Ok(None);
        };
        self.record(row).map(Some)
    }

    /// Like [`get`](Self::get), for a record that must be there: otherwise the error names the table and the key.
    pub fn require<'k>(&self, key: impl Key<'k>) -> Result<Record<'p>> {
        key.with_fields(|fields| {
            let key = || {
                fields
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            self.get(fields)?.ok_or_else(|| Error::NoRecord {
                table: self.name().to_owned(),
                key: key(),
            })
        })
    }

    /// The record of a table that must have just one, such as a game's settings.
    pub fn single(&self) -> Result<Record<'p>> {
        match self.len() {
            1 => self.record(0),
            count => Err(Error::NotSingle {
                table: self.name().to_owned(),
                count,
            }),
        }
    }

    /// The record at this [position](Record::position), or `None` past the end.
    #[inline]
    pub fn at(&self, position: u32) -> Result<Option<Record<'p>>> {
        (position < self.row_count())
            .then(|| self.record(position))
            .transpose()
    }

    /// All the records, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Record<'p>>> + use<'p> {
        let table = *self;
        (0..self.row_count()).map(move |row| table.record(row))
    }

    /// A handle for [`Record::get`]. A dotted name reaches into lists and structs: `drops.chance` reads from an element
    /// of `drops`.
    pub fn field(&self, name: &str) -> Result<Field> {
        self.root().descendant(name).cloned()
    }

    /// A handle for [`Record::number`], named as for [`field`](Self::field). `T` must hold every value of the field's
    /// type, so an optional field needs an `Option`.
    pub fn number<T: Number>(&self, name: &str) -> Result<NumberField<T>> {
        let parent = name
            .rsplit_once('.')
            .map_or_else(|| Ok(self.root().clone()), |(parent, _)| self.field(parent))?;
        NumberField::new(parent.innermost().clone(), self.field(name)?)
    }

    /// A path for [`Record::select`], through lists, structs and refs.
    pub fn path(&self, path: &str) -> Result<Path> {
        Path::resolve(self.pack, self.root(), Some(*self), Snippet::whole(path))
    }

    /// Its search paths, resolved at first use.
    pub(crate) fn routes(&self) -> Result<&'p [Route]> {
        lazily(&self.layout.routes, || Route::all_of(*self)).map(Vec::as_slice)
    }

    #[inline]
    pub(crate) fn root(&self) -> &'p Field {
        &self.layout.root
    }

    #[inline]
    pub(crate) fn row_count(&self) -> u32 {
        self.root().rows().count()
    }

    #[inline]
    pub(super) fn integer_key(&self) -> Option<&'p (i128, Slot)> {
        self.layout.integer_key.as_ref()
    }

    #[inline]
    pub(super) fn key_finder(&self) -> &'p KeyFinder {
        &self.layout.key_finder
    }

    #[inline(always)]
    pub(crate) fn record(&self, row: u32) -> Result<Record<'p>> {
        Ok(Record::new(
            self.pack,
            self.root(),
            self.root().rows().get(row)?,
            self.key_fields(),
        ))
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("name", &self.name())
            .field("len", &self.len())
            .finish()
    }
}
