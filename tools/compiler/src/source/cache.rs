//! Keeps what was parsed from a file that several tables read.

use std::cell::RefCell;
use std::hash::Hash;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;

use crate::problem::Allowed;
use crate::source::{Format, Quotes, SourceSpec};

/// Keeps a value from the second time that it is made. Most files are read once, and a copy of
/// each would double the memory that a build takes.
pub(super) struct Cache<K, V> {
    /// `None` for a key whose value has been made once.
    values: RefCell<HashMap<K, Option<Rc<V>>>>,
}

/// A value that was made or found.
pub(super) enum Cached<V> {
    /// The cache does not have it, so the caller can take it apart.
    Owned(V),
    Shared(Rc<V>),
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self {
            values: RefCell::default(),
        }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<Rc<V>> {
        self.values.borrow().get(key)?.clone()
    }

    /// Takes a `value` that has just been made, and keeps it if that was not the first time.
    pub fn offer(&self, key: K, value: V) -> Cached<V> {
        let mut values = self.values.borrow_mut();
        let Some(slot) = values.get_mut(&key) else {
            values.insert(key, None);
            return Cached::Owned(value);
        };
        let shared = Rc::new(value);
        *slot = Some(Rc::clone(&shared));
        Cached::Shared(shared)
    }
}

/// All that decides what a document's text is parsed into.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct DocumentKey {
    files: Vec<PathBuf>,
    format: Option<Format>,
    encoding: &'static str,
    is_lenient: bool,
    delimiter: Option<u8>,
    ignored: Vec<String>,
    allowed: Allowed,
    reads_tags: bool,
}

impl DocumentKey {
    pub fn new(source: &SourceSpec, files: &[PathBuf]) -> Self {
        Self {
            files: files.to_vec(),
            format: source.format,
            encoding: source.encoding.name(),
            is_lenient: source.is_lenient,
            delimiter: source.delimiter,
            ignored: source.ignored.clone(),
            allowed: source.allowed,
            reads_tags: source.reads_tags,
        }
    }
}

/// All that decides a source's rows before its `where` is applied, and the paths that it tests.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RowsKey {
    document: DocumentKey,
    rows: Option<String>,
    sheet: Option<String>,
    header: Option<usize>,
    column_names: Vec<String>,
    is_transposed: bool,
    footer: Option<String>,
    skipped_rows: usize,
    comment: Option<String>,
    quotes: Option<Quotes>,
    has_escapes: bool,
    decimal: Option<char>,
    /// A sheet's header is recognised by the wanted columns. Empty if no file is a sheet.
    wanted_columns: Vec<String>,
    condition_paths: Vec<String>,
}

impl RowsKey {
    pub fn new(source: &SourceSpec, files: &[PathBuf], wanted: &[String]) -> Self {
        let is_sheet = |file: &PathBuf| source.format_of(file).is_some_and(Format::is_sheet);
        let mut wanted_columns = Vec::new();
        if files.iter().any(is_sheet) {
            wanted_columns = [wanted, &source.compound_paths].concat();
        }
        let column_names = source.column_names.iter().flatten();
        let conditions = source.conditions.iter();
        Self {
            document: DocumentKey::new(source, files),
            rows: source.rows.clone(),
            sheet: source.sheet.clone(),
            header: source.header,
            column_names: column_names.map(|name| name.cell_text().into()).collect(),
            is_transposed: source.is_transposed,
            footer: source.footer.clone(),
            skipped_rows: source.skipped_rows,
            comment: source.comment.clone(),
            quotes: source.quotes,
            has_escapes: source.has_escapes,
            decimal: source.decimal,
            wanted_columns,
            condition_paths: conditions.map(|condition| condition.path.clone()).collect(),
        }
    }
}
