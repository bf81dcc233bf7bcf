//! What an export writes beside each entry, so that a later build can tell what has changed since.
//!
//! In PO these are the entry's `#.` comments. In a workbook they are the columns `source`, `where` and `revision`.
//!
//! ```text
//! #. Heals 10 HP
//! #. item.description of potion
//! #. revision: text=5d0c1f9a27be row=5d0c1f9a27be
//! msgid "potion_description"
//! ```

use std::fmt;

pub(crate) const SOURCE: &str = "source";
pub(crate) const WHERE: &str = "where";
pub(crate) const REVISION: &str = "revision";
pub(crate) const REVISION_COMMENT: &str = "revision: ";

pub(crate) struct Provenance {
    /// The text that the translator was given, in the form of [`comparable`].
    source: String,
    /// The records that had it, each as [`use_line`] writes them.
    pub uses: Vec<String>,
    pub revision: Revision,
}

impl Provenance {
    /// From a workbook's cells. `None` unless an export wrote them, since `source` can mean other things elsewhere.
    pub fn from_cells(source: &str, uses: &str, revision: &str, tables: &[&str]) -> Option<Self> {
        let uses: Vec<String> = uses.lines().filter(|line| is_use_line(line, tables)).map(str::to_owned).collect();
        if uses.is_empty() || source.is_empty() {
            return None;
        }
        Some(Self { source: comparable(source), uses, revision: Revision::parse(revision) })
    }

    /// From the comments of the PO entry `id`. `None` unless an export wrote them.
    pub fn from_comments(comments: &str, id: &str, tables: &[&str]) -> Option<Self> {
        let lines: Vec<&str> = comments.lines().collect();
        let (source_lines, rest) = lines.split_at(lines.iter().position(|line| is_use_line(line, tables))?);
        // The source text is left out where the id says the same.
        let source = if source_lines.is_empty() { id.to_owned() } else { source_lines.join("\n") };
        let rest = rest.join("\n");
        Self::from_cells(&source, &rest, &rest, tables)
    }

    /// Whether the entry was exported for this source text.
    pub fn is_for(&self, source: &str) -> bool {
        self.source == comparable(source)
    }
}

/// How many of an entry's first `comments` an export wrote.
pub(crate) fn exported_comment_count(comments: &[&str], tables: &[&str]) -> usize {
    let Some(source_len) = comments.iter().position(|line| is_use_line(line, tables)) else { return 0 };
    let is_exported = |line: &&&str| {
        let is_count = line.starts_with("and ") && line.ends_with(" more");
        is_use_line(line, tables) || is_count || line.starts_with(REVISION_COMMENT)
    };
    source_len + comments[source_len..].iter().take_while(is_exported).count()
}

/// Names a text's field and record, as in `item.name of 12`.
pub(crate) fn use_line(field: &str, record: &str) -> String {
    without_controls(&format!("{field} of {record}"))
}

fn is_use_line(line: &str, tables: &[&str]) -> bool {
    line.split_once('.').is_some_and(|(table, rest)| tables.contains(&table) && rest.contains(" of"))
}

/// With its control characters spelled out, so that they neither end a comment nor command a terminal.
pub(crate) fn without_controls(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Translators' tools wrap comments and change line ends, so white space does not count.
fn comparable(source: &str) -> String {
    let words: String = source.split([' ', '\t', '\r', '\n']).map(without_controls).collect();
    words.replace(char::is_whitespace, "")
}

/// The versions of a translation that there were when it was exported. It is the base of a three-way merge between
/// the exported entry and the texts that it stands over.
#[derive(Default)]
pub(crate) struct Revision {
    /// The one that was in use, and was exported.
    pub text: Option<TextHash>,
    /// The one beside the row.
    pub row: Option<TextHash>,
    /// Those in catalogs that differ from both.
    pub files: Vec<TextHash>,
}

impl Revision {
    pub fn new<'t>(text: Option<&str>, beside_row: Option<&str>, in_files: impl Iterator<Item = &'t str>) -> Self {
        let mut revision = Self { text: text.map(TextHash::of), row: beside_row.map(TextHash::of), files: Vec::new() };
        for text in in_files {
            if !revision.has_seen(text) {
                revision.files.push(TextHash::of(text));
            }
        }
        revision
    }

    fn parse(written: &str) -> Self {
        let mut revision = Self::default();
        for (name, hex) in written.split_whitespace().filter_map(|word| word.split_once('=')) {
            let Ok(hash) = u64::from_str_radix(hex, 16).map(TextHash) else { continue };
            match name {
                "text" => revision.text = Some(hash),
                "row" => revision.row = Some(hash),
                "file" => revision.files.push(hash),
                _ => {}
            }
        }
        revision
    }

    /// Whether `text` is what was exported.
    pub fn exported(&self, text: &str) -> bool {
        self.text == Some(TextHash::of(text))
    }

    /// Whether `text` was anywhere at the time.
    pub fn has_seen(&self, text: &str) -> bool {
        let hash = Some(TextHash::of(text));
        self.text == hash || self.row == hash || self.files.iter().any(|file| Some(*file) == hash)
    }
}

/// Empty if there was no translation.
impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = [("text", self.text), ("row", self.row)].into_iter().filter_map(|(name, hash)| Some((name, hash?)));
        let all = named.chain(self.files.iter().map(|hash| ("file", *hash)));
        let words: Vec<String> = all.map(|(name, TextHash(hash))| format!("{name}={hash:012x}")).collect();
        f.write_str(&words.join(" "))
    }
}

/// The first 48 bits of a text's BLAKE3 hash. Users' files keep these, so the rule must never change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TextHash(u64);

impl TextHash {
    fn of(text: &str) -> Self {
        let hash = blake3::hash(text.replace("\r\n", "\n").as_bytes());
        Self(hash.as_bytes()[..6].iter().fold(0, |bits, byte| bits << 8 | u64::from(*byte)))
    }
}
