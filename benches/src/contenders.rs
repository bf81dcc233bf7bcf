use lorepack::{Field, Pack, Prepared, Table};
use lorepack_format::fold::{Markup, fold};
use memchr::memmem::Finder;
use rusqlite::Connection;

use crate::{Corpus, Result};

/// A way to search the corpus.
pub trait Contender {
    /// Its name in the results.
    fn name(&self) -> &'static str;

    /// Replaces `ids` with those of all the texts that contain `typed`, in key order. Folding `typed` is part of it.
    fn search(&self, typed: &str, ids: &mut Vec<u32>) -> Result<()>;
}

/// A prepared filter, through the public API, with checksums on.
pub struct Lorepack<'p> {
    table: Table<'p>,
    filter: Prepared,
}

impl<'p> Lorepack<'p> {
    /// Searches the corpus's pack.
    pub fn new(pack: &'p Pack) -> Result<Self> {
        let table = pack.table("entry")?;
        Ok(Self { filter: table.prepare("text ~ ?1")?, table })
    }
}

impl Contender for Lorepack<'_> {
    fn name(&self) -> &'static str {
        "lorepack"
    }

    fn search(&self, typed: &str, ids: &mut Vec<u32>) -> Result<()> {
        ids.clear();
        ids.extend_from_slice(self.table.filter(&self.filter).bind(typed).rows()?.positions());
        Ok(())
    }
}

/// What a game does without an index: it reads each record, folds its text and looks for the needle.
pub struct Decoding<'p> {
    table: Table<'p>,
    text: Field,
    markup: Markup,
}

impl<'p> Decoding<'p> {
    /// Reads the corpus's pack.
    pub fn new(pack: &'p Pack) -> Result<Self> {
        let table = pack.table("entry")?;
        Ok(Self { text: table.field("text")?, table, markup: Markup::default() })
    }
}

impl Contender for Decoding<'_> {
    fn name(&self) -> &'static str {
        "decoding"
    }

    fn search(&self, typed: &str, ids: &mut Vec<u32>) -> Result<()> {
        let needle = fold(typed);
        let finder = Finder::new(&needle);
        ids.clear();
        for record in self.table.iter() {
            let record = record?;
            if finder.find(self.markup.fold(record.get(&self.text)?).as_bytes()).is_some() {
                ids.push(record.position());
            }
        }
        Ok(())
    }
}

/// An FTS5 trigram index over texts folded beforehand: merged into one segment, mapped, with prepared statements.
pub struct Sqlite(Connection);

impl Sqlite {
    /// Builds the database beside the corpus's pack.
    pub fn new(corpus: &Corpus) -> Result<Self> {
        let mut database = Connection::open(corpus.folder.path().join("corpus.sqlite"))?;
        let transaction = database.transaction()?;
        transaction.execute_batch(
            "CREATE TABLE entry (id INTEGER PRIMARY KEY, folded TEXT NOT NULL);
             CREATE VIRTUAL TABLE search USING fts5 (
                 folded, content = entry, content_rowid = id, columnsize = 0, tokenize = 'trigram case_sensitive 1'
             );",
        )?;
        for row in (0_u32..).zip(&corpus.folded) {
            transaction.prepare_cached("INSERT INTO entry VALUES (?1, ?2)")?.execute(row)?;
        }
        transaction.commit()?;
        database.execute_batch(
            "INSERT INTO search (search) VALUES ('rebuild');
             INSERT INTO search (search) VALUES ('optimize');
             VACUUM;
             PRAGMA mmap_size = 1073741824;
             PRAGMA locking_mode = EXCLUSIVE;",
        )?;
        Ok(Self(database))
    }
}

impl Contender for Sqlite {
    fn name(&self) -> &'static str {
        "SQLite"
    }

    fn search(&self, typed: &str, ids: &mut Vec<u32>) -> Result<()> {
        let needle = fold(typed);
        // A trigram index finds nothing shorter than a trigram, and GLOB is SQLite's quickest scan. Folding leaves no
        // quote to escape.
        let literal = |it: char| if "*?[".contains(it) { format!("[{it}]") } else { it.to_string() };
        let (sql, parameter) = match needle.chars().count() {
            ..3 => (
                "SELECT id FROM entry WHERE folded GLOB ?1 ORDER BY id",
                format!("*{}*", needle.chars().map(literal).collect::<String>()),
            ),
            _ => ("SELECT rowid FROM search WHERE search MATCH ?1 ORDER BY rowid", format!("\"{needle}\"")),
        };
        ids.clear();
        for id in self.0.prepare_cached(sql)?.query_map([parameter], |row| row.get(0))? {
            ids.push(id?);
        }
        Ok(())
    }
}
