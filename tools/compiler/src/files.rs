//! The text of every file read, kept so that places can be turned into lines and columns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use encoding_rs::Encoding;

use crate::Location;

/// The largest source file, in bytes.
const MAX_FILE_LEN: u64 = 1 << 30;

/// A byte in a file that was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    file: u32,
    offset: u32,
}

impl Place {
    /// So many bytes further on.
    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset.saturating_add(bytes as u32), ..self }
    }

    pub fn file(self) -> u32 {
        self.file
    }
}

/// A file's text, decoded.
#[derive(Clone)]
pub(crate) struct Text {
    pub start: Place,
    pub content: Rc<str>,
    /// Where its bytes first made no sense in its encoding.
    pub undecodable: Option<Place>,
}

impl Text {
    /// The offset of a line, counted from 1.
    pub fn line_start(&self, line: usize) -> usize {
        let line_end = if self.content.contains('\n') { '\n' } else { '\r' };
        self.content.split_inclusive(line_end).take(line - 1).map(str::len).sum()
    }
}

#[derive(Default)]
pub(crate) struct Files {
    texts: Vec<(PathBuf, Text)>,
    by_path: BTreeMap<(PathBuf, &'static str), usize>,
}

impl Files {
    /// Reads a file, or finds it already read. A byte order mark overrides `encoding`.
    pub fn read(&mut self, path: &Path, encoding: &'static Encoding) -> io::Result<Text> {
        let key = (path.to_owned(), encoding.name());
        if let Some(&known) = self.by_path.get(&key) {
            return Ok(self.texts[known].1.clone());
        }
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > MAX_FILE_LEN {
            return Err(io::Error::other(format!("it has {} bytes, and the limit is {MAX_FILE_LEN}", metadata.len())));
        }
        let bytes = fs::read(path)?;
        let (content, _, had_errors) = encoding.decode(&bytes);
        let start = Place { file: self.texts.len() as u32, offset: 0 };
        let undecodable = had_errors.then(|| start.plus(content.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
        let text = Text { start, content: content.into(), undecodable };
        self.by_path.insert(key, self.texts.len());
        self.texts.push((path.to_owned(), text.clone()));
        Ok(text)
    }

    /// Locates all of `places` in one pass over each file, which matters when a file is one long line.
    pub fn locate(&self, places: impl Iterator<Item = Place>) -> BTreeMap<Place, Location> {
        let mut places: Vec<Place> = places.collect();
        places.sort_unstable();
        let mut locations = BTreeMap::new();
        for in_file in places.chunk_by(|a, b| a.file == b.file) {
            let (path, text) = &self.texts[in_file[0].file as usize];
            let (mut characters, mut line, mut column) = (text.content.char_indices().peekable(), 1, 1);
            for &place in in_file {
                while let Some((_, character)) = characters.next_if(|(offset, _)| *offset < place.offset as usize) {
                    let is_before_line_feed = characters.peek().is_some_and(|(_, next)| *next == '\n');
                    let ends_line = character == '\n' || (character == '\r' && !is_before_line_feed);
                    (line, column) = if ends_line { (line + 1, 1) } else { (line, column + 1) };
                }
                locations.insert(place, Location { file: path.clone(), line, column });
            }
        }
        locations
    }
}
