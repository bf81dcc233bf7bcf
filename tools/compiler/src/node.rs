//! Located values: what every source format, and the manifest itself, is read into.

use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;

use crate::files::Place;
use crate::report::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub raw: Raw,
}

#[derive(Clone, Debug)]
pub(crate) enum Raw {
    Null,
    Bool(bool),
    /// Kept as written, so that a large integer never passes through a float.
    Number(Box<str>),
    String(Box<str>),
    /// Text whose type only the manifest knows. An empty cell is an absent value.
    Cell(Box<str>),
    Array(Box<[Node]>),
    Object(Box<[Member]>),
    /// A row of a sheet. It has no more cells than the header, and may have fewer.
    Row(Rc<Header>, Box<[Node]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Box<str>,
    pub name_place: Place,
    pub value: Node,
}

/// A sheet's header row.
#[derive(Debug)]
pub(crate) struct Header {
    pub names: Vec<Box<str>>,
    /// For each path that the manifest asks for and the header has, its column.
    pub columns: HashMap<String, usize>,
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

impl Node {
    /// The text of a scalar other than null.
    pub fn text(&self) -> Option<&str> {
        match &self.raw {
            Raw::Number(text) | Raw::String(text) | Raw::Cell(text) => Some(text),
            Raw::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn cell_text(&self) -> &str {
        self.text().unwrap_or_default()
    }

    pub fn is_blank_cell(&self) -> bool {
        matches!(&self.raw, Raw::Cell(text) if text.trim().is_empty())
    }

    /// The elements of an array, or else the value itself: many settings take one value or several.
    pub fn one_or_many(&self) -> &[Self] {
        if let Raw::Array(elements) = &self.raw { elements } else { std::slice::from_ref(self) }
    }

    /// Follows a dotted path. A member or column whose own name has the dots comes first.
    pub fn find(&self, path: &str) -> Found<'_> {
        match &self.raw {
            Raw::Row(header, cells) => match header.columns.get(path).map(|&column| cells.get(column)) {
                None => Found::Absent,
                Some(None) => Found::Empty(self.place),
                Some(Some(cell)) if cell.text() == Some("") => Found::Empty(cell.place),
                Some(Some(cell)) => Found::Value(cell),
            },
            Raw::Object(members) => {
                let within = |(dot, _): (usize, &str)| match find_member(members, &path[..dot]) {
                    Found::Value(inner) => inner.find(&path[dot + 1..]),
                    other => other,
                };
                let mut attempts = [find_member(members, path)].into_iter().chain(path.match_indices('.').map(within));
                attempts.find(|found| !matches!(found, Found::Absent)).unwrap_or(Found::Absent)
            }
            _ => Found::Absent,
        }
    }

    /// The names of its members or columns, with those one level down as dotted paths: what a typo could mean.
    pub fn paths(&self) -> Vec<String> {
        match &self.raw {
            Raw::Row(header, _) => header.names.iter().map(|name| name.to_string()).collect(),
            Raw::Object(members) => {
                let with_children = |member: &Member| {
                    let children = if let Raw::Object(children) = &member.value.raw { &children[..] } else { &[] };
                    let nested: Vec<_> =
                        children.iter().map(|child| format!("{}.{}", member.name, child.name)).collect();
                    [member.name.to_string()].into_iter().chain(nested)
                };
                members.iter().flat_map(with_children).collect()
            }
            _ => Vec::new(),
        }
    }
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
            Raw::Bool(value) => write!(f, "{value}"),
            Raw::Number(text) => write!(f, "{text:.60}"),
            Raw::String(text) | Raw::Cell(text) => f.write_str(&quoted(text)),
            Raw::Array(elements) => write!(f, "a list of {}", elements.len()),
            Raw::Object(_) | Raw::Row(..) => f.write_str("an object"),
        }
    }
}
