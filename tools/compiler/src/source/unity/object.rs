//! Builds one object from the YAML parser's events.
//!
//! Unity writes no aliases, tags, nulls or booleans. So a plain scalar is a number or else a text,
//! even if it is `null` or empty.

use saphyr_parser::{Event, ScalarStyle};

use super::ids::Ids;
use crate::files::{Place, Text};
use crate::node::{Member, Node, Raw};
use crate::source::yaml_surrogates::without_pairs;
use crate::source::{SyntaxError, json, yaml};

/// `None` if `body` has no value.
pub(super) fn parse(body: &Text, ids: &Ids) -> Result<Option<Node>, SyntaxError> {
    let padded = Padded::new(body);
    let content = without_pairs(&padded.text.content);
    // For each list or mapping that is open, its place and what it has so far.
    let mut open: Vec<(Place, Vec<Node>)> = Vec::new();
    let mut root = None;
    for parsed in yaml::events(&padded.text, &content) {
        let (event, place) = parsed
            .map_err(|SyntaxError(place, message)| SyntaxError(padded.original(place), message))?;
        let place = padded.original(place);
        let node = match event {
            Event::Scalar(text, style, 0, None) => {
                let raw = if style == ScalarStyle::Plain && json::is_number(&text) {
                    Raw::Number(text.into())
                } else {
                    Raw::String(text.into())
                };
                Node { place, raw }
            }
            Event::SequenceStart(0, None) | Event::MappingStart(0, None) => {
                open.push((place, Vec::new()));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (place, nodes) = open.pop().expect("the parser ends only what it started");
                let raw = match event {
                    Event::SequenceEnd => Raw::Array(nodes.into()),
                    _ => mapping(nodes, ids)?,
                };
                Node { place, raw }
            }
            Event::Scalar(..)
            | Event::SequenceStart(..)
            | Event::MappingStart(..)
            | Event::Alias(_) => {
                let message = "found a tag or an anchor, which Unity does not write here; put the \
                               text in quotes";
                return Err(SyntaxError(place, message.to_owned()));
            }
            _ => continue,
        };
        match open.last_mut() {
            Some((_, siblings)) => siblings.push(node),
            None if root.is_none() => root = Some(node),
            None => {
                let message = "found a document that does not start with Unity's `--- !u!`";
                return Err(SyntaxError(node.place, message.to_owned()));
            }
        }
    }
    Ok(root)
}

/// `nodes` are keys and values in turn.
fn mapping(nodes: Vec<Node>, ids: &Ids) -> Result<Raw, SyntaxError> {
    let mut members = Vec::with_capacity(nodes.len() / 2);
    let mut nodes = nodes.into_iter();
    while let (Some(key), Some(mut value)) = (nodes.next(), nodes.next()) {
        let Some(name) = key.text() else {
            let message = format!("found {key} as a key, expected a name");
            return Err(SyntaxError(key.place, message));
        };
        // The parser can place an empty value at whatever follows it.
        if value.text() == Some("") {
            value.place = key.place;
        }
        members.push(Member {
            name: name.into(),
            name_place: key.place,
            value,
        });
    }
    Ok(ids
        .reference(&members)
        .unwrap_or_else(|| Raw::Object(members.into())))
}

/// A text in which no line starts with a quote.
///
/// If a string ends with a line break, Unity writes its closing quote at the start of a line. YAML
/// wants that quote indented, and drops the indentation from the string.
struct Padded {
    text: Text,
    /// The place after each run of added spaces, and how many have been added up to there.
    insertions: Vec<(Place, usize)>,
}

impl Padded {
    fn new(original: &Text) -> Self {
        let mut content = String::with_capacity(original.content.len());
        let mut insertions = Vec::new();
        let mut added = 0;
        let mut last_indent = 0;
        for line in original.content.split_inclusive(['\r', '\n']) {
            if line.starts_with('\'') {
                content += &" ".repeat(last_indent + 1);
                added += last_indent + 1;
                insertions.push((original.start.plus(content.len()), added));
            }
            if !line.trim().is_empty() {
                last_indent = line.len() - line.trim_start_matches([' ', '-']).len();
            }
            content += line;
        }
        let text = Text {
            content: content.into(),
            ..original.clone()
        };
        Self { text, insertions }
    }

    /// Where a place in the padded text is in the file.
    fn original(&self, place: Place) -> Place {
        let passed = self.insertions.partition_point(|(end, _)| *end <= place);
        match self.insertions[..passed].last() {
            Some((_, added)) => place.minus(*added),
            None => place,
        }
    }
}
