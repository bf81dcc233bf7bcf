//! Every file that was read, kept so that places can be turned into lines, columns and cells.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::CharIndices;

use arcstr::Substr;
use encoding_rs::{Encoding, UTF_8};

use crate::encodings::{Misreading, find_misreading};
use crate::grid::{self, Grid};
use crate::snapshot::Snapshot;
use crate::{Location, Position};

const OFFSET_BITS: u32 = 40;
const COLUMN_BITS: u32 = 14;

/// A byte of a file, or a cell of a worksheet. Every value has one, so it is packed: the file's
/// number, then an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(u64);

impl Place {
    /// So many bytes further on.
    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u64)
    }

    /// So many bytes further back.
    pub fn minus(self, bytes: usize) -> Self {
        Self(self.0 - bytes as u64)
    }

    /// How far it is from an `earlier` place in the same file.
    pub fn bytes_after(self, earlier: Self) -> usize {
        (self.0 - earlier.0) as usize
    }

    /// From a worksheet's start, the cell at this row and column, both from 0.
    pub fn cell(self, row: u32, column: u32) -> Self {
        Self(self.0 + (u64::from(row) << COLUMN_BITS) + u64::from(column))
    }

    /// The number of its file. Each worksheet counts as a file.
    pub fn file(self) -> usize {
        (self.0 >> OFFSET_BITS) as usize
    }

    /// In a worksheet, from 0.
    pub fn row(self) -> u32 {
        (self.offset() >> COLUMN_BITS) as u32
    }

    /// In a worksheet, from 0.
    pub fn column(self) -> u32 {
        (self.offset() % (1 << COLUMN_BITS)) as u32
    }

    fn offset(self) -> u64 {
        self.0 % (1 << OFFSET_BITS)
    }
}

/// A file's text, decoded.
#[derive(Clone)]
pub(crate) struct Text {
    pub start: Place,
    pub content: Substr,
    /// The encoding that was asked for.
    pub encoding: &'static Encoding,
    /// Where its bytes first made no sense in its encoding.
    pub undecodable: Option<Place>,
    /// The first sign that it is in another encoding than it was read in.
    pub misreading: Option<(Place, Misreading)>,
}

impl Text {
    /// A byte order mark overrides `encoding`.
    fn decode(start: Place, bytes: &[u8], encoding: &'static Encoding) -> Self {
        let (content, used_encoding, had_errors) = encoding.decode(bytes);
        let mut undecodable = None;
        if had_errors {
            let offset = content.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            undecodable = Some(start.plus(offset));
        }
        let mut misreading = None;
        if used_encoding != UTF_8 {
            let is_utf8 = str::from_utf8(bytes).is_ok();
            let found = find_misreading(bytes, &content, used_encoding, is_utf8);
            misreading = found.map(|(offset, sign)| (start.plus(offset), sign));
        }
        Self {
            start,
            content: Substr::from(&*content),
            encoding,
            undecodable,
            misreading,
        }
    }

    /// What stands before `place`, and what stands from there on.
    pub fn split_at(&self, place: Place) -> (&str, &str) {
        self.content
            .split_at_checked(place.offset() as usize)
            .unwrap_or_default()
    }

    /// The line that `place` is on.
    pub fn line_at(&self, place: Place) -> &str {
        let before = self
            .content
            .get(..place.offset() as usize)
            .unwrap_or_default();
        self.content[before.rfind(['\r', '\n']).map_or(0, |end| end + 1)..]
            .split(['\r', '\n'])
            .next()
            .unwrap_or_default()
    }

    /// The offset of a line, counted from 1.
    pub fn line_start(&self, line: usize) -> usize {
        let line_end = if self.content.contains('\n') {
            '\n'
        } else {
            '\r'
        };
        self.content
            .split_inclusive(line_end)
            .take(line - 1)
            .map(str::len)
            .sum()
    }
}

/// How a file is read, and so what its places mean.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum View {
    Text,
    Worksheet(String),
    Bytes,
}

#[derive(Default)]
pub(crate) struct Files {
    views: Vec<(PathBuf, View)>,
    /// By canonical path, so that a value has one place however the manifest spells the way to its
    /// file.
    starts: BTreeMap<(PathBuf, View), Place>,
    texts: BTreeMap<usize, Text>,
    grids: BTreeMap<usize, Grid>,
    pub inputs: Snapshot,
    pub bytes_read: usize,
}

impl Files {
    pub fn read_bytes(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.inputs.read_file(path)?;
        self.bytes_read += bytes.len();
        Ok(bytes)
    }

    /// Reads a file, or finds it already read.
    pub fn read_text(&mut self, path: &Path, encoding: &'static Encoding) -> io::Result<Text> {
        let start = self.start(path, View::Text);
        if let Some(known) = self.texts.get(&start.file())
            && known.encoding == encoding
        {
            return Ok(known.clone());
        }
        let bytes = self.read_bytes(path)?;
        self.decode(path, &bytes, encoding)
    }

    /// Decodes the `bytes` that were read from `path`, and keeps the text.
    ///
    /// A file has one text, whatever encodings its sources name, so that each of its values has one
    /// place. The check of secrets relies on that.
    pub fn decode(
        &mut self,
        path: &Path,
        bytes: &[u8],
        encoding: &'static Encoding,
    ) -> io::Result<Text> {
        let start = self.start(path, View::Text);
        let known = self.texts.get(&start.file()).cloned();
        let text = Text::decode(start, bytes, encoding);
        match known {
            Some(known) if known.undecodable.is_none() => {
                if text.undecodable.is_none() && text.content != known.content {
                    return Err(io::Error::other(format!(
                        "this source reads it as {}, and another as {}; give both the same `encoding`",
                        encoding.name(),
                        known.encoding.name()
                    )));
                }
            }
            _ => {
                self.texts.insert(start.file(), text.clone());
            }
        }
        Ok(text)
    }

    /// Has `content` stand for the UTF-8 file at `path`.
    pub fn insert_virtual(&mut self, path: &Path, content: &str) -> Text {
        let start = self.start(path, View::Text);
        let text = Text::decode(start, content.as_bytes(), UTF_8);
        self.texts.insert(start.file(), text.clone());
        text
    }

    /// Frees the text of every file but those with these numbers. Places in the others can then no
    /// longer be located.
    pub fn keep_only(&mut self, files: &BTreeSet<usize>) {
        self.texts.retain(|file, _| files.contains(file));
        self.grids.retain(|file, _| files.contains(file));
    }

    /// The first place in a file.
    pub fn start(&mut self, path: &Path, view: View) -> Place {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        *self
            .starts
            .entry((canonical, view.clone()))
            .or_insert_with(|| {
                self.views.push((path.to_owned(), view));
                Place((self.views.len() as u64 - 1) << OFFSET_BITS)
            })
    }

    /// Keeps where the cells lie in the CSV file at `start`.
    pub fn set_grid(&mut self, start: Place, grid: Grid) {
        self.grids.entry(start.file()).or_insert(grid);
    }

    /// For a place in a CSV file, its cell and its record's key, such as `cell F5, id 12`.
    pub fn describe_csv_cell(&self, place: Place) -> Option<String> {
        let text = self.texts.get(&place.file())?;
        self.grids
            .get(&place.file())?
            .describe(place.offset() as usize, &text.content)
    }

    fn cell_name(&self, place: Place) -> Option<String> {
        match self.views[place.file()].1 {
            View::Worksheet(_) => Some(grid::cell_name(place.row(), place.column())),
            _ => self
                .grids
                .get(&place.file())?
                .cell_name(place.offset() as usize),
        }
    }

    /// Locates all of `places` in one pass over each file, which matters when a file is one long
    /// line.
    pub fn locate(&self, places: impl Iterator<Item = Place>) -> BTreeMap<Place, Location> {
        let mut places: Vec<Place> = places.collect();
        places.sort_unstable();
        let mut locations = BTreeMap::new();
        for in_file in places.chunk_by(|a, b| a.file() == b.file()) {
            let file = in_file[0].file();
            let (path, view) = &self.views[file];
            let content = self.texts.get(&file).map_or("", |text| &text.content);
            let mut line_counter = LineCounter::new(content);
            for &place in in_file {
                let position = match view {
                    View::Text => line_counter.advance_to(place.offset() as usize),
                    View::Worksheet(name) => Position::Cell {
                        sheet: name.clone(),
                        row: place.row() + 1,
                        column: place.column() + 1,
                    },
                    View::Bytes => Position::Byte(place.offset()),
                };
                let location = Location {
                    file: path.clone(),
                    position,
                    cell: self.cell_name(place),
                };
                locations.insert(place, location);
            }
        }
        locations
    }
}

/// Turns ascending offsets in a text into lines and columns, both from 1.
struct LineCounter<'a> {
    characters: Peekable<CharIndices<'a>>,
    line: u32,
    column: u32,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            characters: text.char_indices().peekable(),
            line: 1,
            column: 1,
        }
    }

    fn advance_to(&mut self, target: usize) -> Position {
        while let Some((_, character)) = self.characters.next_if(|(offset, _)| *offset < target) {
            let is_before_line_feed = matches!(self.characters.peek(), Some((_, '\n')));
            if character == '\n' || (character == '\r' && !is_before_line_feed) {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        Position::Text {
            line: self.line,
            column: self.column,
        }
    }
}

/// A file that cannot be parsed: where, and why.
pub(crate) struct SyntaxError(pub Place, pub String);
