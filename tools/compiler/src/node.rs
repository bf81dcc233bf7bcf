//! Located values: what every source format, and the manifest itself, is read into.
//!
//! Where it can, a value's text is a [`Substr`] of its file's text, and takes no memory of its own.

use std::fmt;
use std::rc::Rc;

use arcstr::Substr;
use foldhash::HashMap;

use crate::files::Place;
use crate::quote::quoted;

/// The path that leads to where it starts.
pub(crate) const ITSELF: &str = ".";
/// In a wanted path, a step that stands for any name.
pub(crate) const ANY_NAME: &str = "*";

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub raw: Raw,
}

#[derive(Clone, Debug)]
pub(crate) enum Raw {
    Null,
    /// `true` or `false`, in the case that its format writes, which is what a string field gets.
    Bool(&'static str),
    /// Kept as written, so that a large integer never passes through a float.
    Number(Substr),
    String(Substr),
    /// Text whose type only the manifest knows. An empty cell is an absent value.
    Cell(Substr),
    SheetNumber(Box<SheetNumber>),
    /// A workbook's date or time, in ISO 8601.
    Date(Substr),
    Error(CellError),
    Array(Box<[Node]>),
    Object(Box<[Member]>),
    /// A row of a sheet. It may end before its header's columns do.
    Row(Rc<Header>, Box<[Node]>),
}

/// A workbook's number.
#[derive(Clone, Debug)]
pub(crate) struct SheetNumber {
    pub stored: f64,
    /// As the General format shows it.
    pub digits: Box<str>,
    pub shown: Shown,
}

/// What a number's own format makes of it.
#[derive(Clone, Debug)]
pub(crate) enum Shown {
    /// The same as the General format.
    Digits,
    Text {
        text: Box<str>,
        /// If the format shows a unit, the unrounded number with that unit, such as `2.5 kg`.
        quantity: Option<Box<str>>,
    },
    /// The format cannot be parsed.
    Unknown,
}

/// Why something has no value to give. That is an error only where it is read.
#[derive(Clone, Debug)]
pub(crate) enum CellError {
    /// A formula's error, such as `#REF!`.
    Formula(Box<str>),
    /// A formula that was never calculated.
    NoResult,
    /// What its format would take otherwise than its author may mean: what it is, and how to settle
    /// that.
    Unclear(Box<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Substr,
    pub name_place: Place,
    pub value: Node,
}

/// A sheet's header row.
#[derive(Debug)]
pub(crate) struct Header {
    pub place: Place,
    pub names: Vec<Box<str>>,
    /// Where each of `names` stands.
    pub name_places: Vec<Place>,
    /// For each path that the manifest asks for and the header has, its position among a row's
    /// cells.
    pub columns: HashMap<String, usize>,
    /// The language that the header of a PO or MO file names.
    pub language: Option<Node>,
}

impl Header {
    /// That of a format whose rows always have these columns.
    pub fn of_columns(place: Place, names: &[&str]) -> Self {
        let columns = names
            .iter()
            .enumerate()
            .map(|(column, name)| (name.to_string(), column))
            .collect();
        let name_places = vec![place; names.len()];
        Self {
            place,
            name_places,
            names: names.iter().map(|&name| name.into()).collect(),
            columns,
            language: None,
        }
    }
}

/// What a path leads to.
#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    Value(&'a Node),
    /// The column is there, and the cell is empty.
    Empty(Place),
    Absent,
    /// An object has that member twice, at these places.
    Twice(Place, Place),
}

impl<'a> Found<'a> {
    pub fn value(self) -> Option<&'a Node> {
        if let Self::Value(node) = self {
            Some(node)
        } else {
            None
        }
    }

    /// The value, unless it is null or a blank cell.
    pub fn filled(self) -> Option<&'a Node> {
        self.value()
            .filter(|node| !node.is_null() && !node.is_blank_cell())
    }

    /// Whether something is written there, even if it is null or wrong.
    pub fn is_given(self) -> bool {
        match self {
            Self::Value(node) => !node.is_blank_cell(),
            Self::Twice(..) => true,
            Self::Empty(_) | Self::Absent => false,
        }
    }
}

impl Raw {
    pub fn bool(value: bool) -> Self {
        Self::Bool(if value { "true" } else { "false" })
    }
}

impl Node {
    pub fn string(place: Place, text: impl Into<Substr>) -> Self {
        Self {
            place,
            raw: Raw::String(text.into()),
        }
    }

    pub fn cell(place: Place, text: impl Into<Substr>) -> Self {
        Self {
            place,
            raw: Raw::Cell(text.into()),
        }
    }

    /// The text of a scalar other than null. For a workbook's number, that is what its cell shows.
    pub fn text(&self) -> Option<&str> {
        match &self.raw {
            Raw::Number(text) | Raw::String(text) | Raw::Cell(text) | Raw::Date(text) => Some(text),
            Raw::SheetNumber(sheet_number) => match &sheet_number.shown {
                Shown::Text { text, .. } => Some(text),
                Shown::Digits | Shown::Unknown => Some(&sheet_number.digits),
            },
            Raw::Bool(text) => Some(text),
            _ => None,
        }
    }

    /// Its text, without any number format.
    pub fn unformatted_text(&self) -> Option<&str> {
        if let Raw::SheetNumber(sheet_number) = &self.raw {
            Some(&sheet_number.digits)
        } else {
            self.text()
        }
    }

    /// Its text, less what saving a sheet can add to it: a number format, spaces, and for an
    /// integer `'` or `.0`.
    pub fn tidy_text(&self) -> Option<&str> {
        let (Raw::Cell(text) | Raw::Number(text)) = &self.raw else {
            return self.unformatted_text();
        };
        let digits = text.trim().trim_start_matches('\'').trim_end_matches(".0");
        Some(if digits.parse::<i128>().is_ok() {
            digits
        } else {
            text.trim()
        })
    }

    /// What a setting such as `null` names it by: its trimmed and unformatted text, or its error.
    pub fn spelling(&self) -> Option<&str> {
        match &self.raw {
            Raw::Error(CellError::Formula(error)) => Some(error),
            _ => self.unformatted_text().map(str::trim),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.raw, Raw::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Raw::Bool(text) = self.raw {
            Some(text.eq_ignore_ascii_case("true"))
        } else {
            None
        }
    }

    /// Whether it is a number of its format, whose marks leave no doubt.
    pub fn is_number(&self) -> bool {
        matches!(self.raw, Raw::Number(_) | Raw::SheetNumber(..))
    }

    pub fn cell_text(&self) -> &str {
        self.text().unwrap_or_default()
    }

    pub fn is_blank_cell(&self) -> bool {
        matches!(&self.raw, Raw::Cell(text) if text.trim().is_empty())
    }

    /// Empty unless it is an object.
    pub fn members(&self) -> &[Member] {
        if let Raw::Object(members) = &self.raw {
            members
        } else {
            &[]
        }
    }

    /// The elements of an array, or else the value itself: many settings take one value or several.
    pub fn one_or_many(&self) -> &[Self] {
        if let Raw::Array(elements) = &self.raw {
            elements
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Follows a dotted path. A member or column whose own name has the dots comes first.
    pub fn find(&self, path: &str) -> Found<'_> {
        if path == ITSELF {
            return Found::Value(self);
        }
        match &self.raw {
            Raw::Row(..) if path.ends_with(".*") => self.find_any_column(path),
            Raw::Row(header, cells) => {
                let Some(&column) = header.columns.get(path) else {
                    return Found::Absent;
                };
                match cells.get(column) {
                    None => Found::Empty(self.place),
                    Some(cell) if cell.unformatted_text() == Some("") => Found::Empty(cell.place),
                    Some(cell) => Found::Value(cell),
                }
            }
            Raw::Object(members) => find_in_object(members, path),
            // It may stand for an object, so what is within it is not known to be absent.
            Raw::Error(CellError::Unclear(_)) => Found::Value(self),
            _ => Found::Absent,
        }
    }

    /// The first filled cell among the columns that fit a path such as `stats.*`.
    fn find_any_column(&self, path: &str) -> Found<'_> {
        let columns = self.columns_under(&path[..path.len() - ANY_NAME.len()]);
        if columns.is_empty() {
            return Found::Absent;
        }
        match columns.iter().find_map(|(_, cell)| *cell) {
            Some(cell) => Found::Value(cell),
            None => Found::Empty(self.place),
        }
    }

    /// In a sheet's row, the columns that start with `prefix`, in order: the rest of each name, and
    /// the cell if it is filled.
    pub fn columns_under(&self, prefix: &str) -> Vec<(&str, Option<&Self>)> {
        let Raw::Row(header, cells) = &self.raw else {
            return Vec::new();
        };
        let mut positions = Vec::new();
        for (name, &position) in &header.columns {
            if let Some(rest) = name.strip_prefix(prefix) {
                positions.push((position, rest));
            }
        }
        positions.sort_unstable();
        let mut columns = Vec::new();
        for (position, name) in positions {
            let cell = cells.get(position).filter(|cell| !cell.is_blank_cell());
            columns.push((name, cell));
        }
        columns
    }

    /// The names of its members or columns, with those one level down as dotted paths. A typo could
    /// mean any of these.
    pub fn paths(&self) -> Vec<String> {
        if let Raw::Row(header, _) = &self.raw {
            return header.names.iter().map(|name| name.to_string()).collect();
        }
        let mut paths = Vec::new();
        for member in self.members() {
            paths.push(member.name.to_string());
            for child in member.value.members() {
                paths.push(format!("{}.{}", member.name, child.name));
            }
        }
        paths
    }
}

/// The text `part`, which shares the memory of `whole` if it lies within it. A text whose escapes
/// were decoded does not, and is copied.
pub(crate) fn share_or_copy(whole: &Substr, part: &str) -> Substr {
    whole.try_substr_from(part).unwrap_or_else(|| part.into())
}

/// Tries the whole of `path` as a member's name, and then each part of it that ends before a dot.
fn find_in_object<'a>(members: &'a [Member], path: &str) -> Found<'a> {
    let whole = find_member(members, path);
    if !matches!(whole, Found::Absent) {
        return whole;
    }
    for (dot, _) in path.match_indices('.') {
        let found = match find_member(members, &path[..dot]) {
            Found::Value(inner) => inner.find(&path[dot + 1..]),
            other => other,
        };
        if !matches!(found, Found::Absent) {
            return found;
        }
    }
    Found::Absent
}

fn find_member<'a>(members: &'a [Member], name: &str) -> Found<'a> {
    let mut named = members.iter().filter(|member| *member.name == *name);
    match (named.next(), named.next()) {
        (Some(first), Some(second)) => Found::Twice(first.name_place, second.name_place),
        (Some(only), None) => Found::Value(&only.value),
        (None, _) => Found::Absent,
    }
}

/// The value as a message shows it after "found".
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.raw {
            Raw::Null => f.write_str("null"),
            Raw::Bool(text) => f.write_str(text),
            Raw::Number(_) | Raw::SheetNumber(_) => write!(f, "{:.60}", self.cell_text()),
            Raw::Date(text) => write!(f, "the date or time {text:.60}"),
            Raw::Error(CellError::Formula(error)) => write!(f, "the error {error:.60}"),
            Raw::Error(CellError::NoResult) => f.write_str(
                "a formula with no stored result (a spreadsheet stores one when it saves)",
            ),
            Raw::Error(CellError::Unclear(description)) => f.write_str(description),
            Raw::String(text) | Raw::Cell(text) => f.write_str(&quoted(text)),
            Raw::Array(elements) => write!(f, "a list of {}", elements.len()),
            Raw::Object(_) | Raw::Row(..) => f.write_str("an object"),
        }
    }
}
