//! Parses XML into elements that know their places.
//!
//! A `DOCTYPE` is passed over, and an entity that it defines is refused where it is used. So
//! nothing expands, and no other file is opened.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::encodings::with_line_feeds;
use crate::files::Place;
use crate::source::SyntaxError;
use crate::source::limits::{ValueCounter, past};

/// The elements take many times a file's size in memory.
pub(crate) const MAX_LEN: usize = 128 << 20;
/// Names are copied into the paths of what is below them, so a long one would be paid for many
/// times.
pub(super) const MAX_NAME_LEN: usize = 1024;
/// What XML counts as white space.
pub(crate) const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

pub(crate) struct Element<'t> {
    pub place: Place,
    /// With its prefix, if it has one.
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
    pub content: Vec<Content<'t>>,
    /// The tags as they are written. An element such as `<br/>` has an empty end tag.
    start_tag: &'t str,
    pub end_tag: &'t str,
    /// How many bytes of the file it takes, with its tags.
    pub written_len: usize,
}

pub(crate) struct Attribute<'t> {
    pub place: Place,
    pub name: &'t str,
    pub value: Cow<'t, str>,
}

pub(crate) enum Content<'t> {
    Element(Box<Element<'t>>),
    /// Text as it is typed, whose white space may only be layout.
    Typed(Place, Cow<'t, str>),
    /// A CDATA section or a character's reference, all of which is meant.
    Literal(Place, Cow<'t, str>),
}

impl<'t> Element<'t> {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let attribute = self.attributes.iter().find(|found| found.name == name)?;
        Some(&attribute.value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Element<'t>> {
        self.content.iter().filter_map(|content| match content {
            Content::Element(child) => Some(&**child),
            _ => None,
        })
    }

    pub fn children_named(&self, name: &'static str) -> impl Iterator<Item = &Element<'t>> {
        self.children().filter(move |child| child.name == name)
    }

    /// Its first child with this name.
    pub fn child(&self, name: &'static str) -> Option<&Element<'t>> {
        self.children_named(name).next()
    }

    /// Like [`child`](Self::child), but a second one is an error, since it would be lost.
    pub fn only_child(&self, name: &'static str) -> Result<Option<&Element<'t>>, SyntaxError> {
        if let Some(second) = self.children_named(name).nth(1) {
            let message = format!("found `<{name}>` twice, expected it once");
            return Err(SyntaxError(second.place, message));
        }
        Ok(self.child(name))
    }

    pub fn required_child(&self, name: &'static str) -> Result<&Element<'t>, SyntaxError> {
        self.only_child(name)?
            .ok_or_else(|| self.lacks(&format!("<{name}>")))
    }

    /// An attribute that it must have.
    pub fn required(&self, name: &str) -> Result<&str, SyntaxError> {
        self.attribute(name).ok_or_else(|| self.lacks(name))
    }

    fn lacks(&self, what: &str) -> SyntaxError {
        SyntaxError(
            self.place,
            format!("found no `{what}` in this `<{}>`", self.name),
        )
    }

    pub fn expect_name(&self, name: &str) -> Result<(), SyntaxError> {
        if self.name == name {
            return Ok(());
        }
        let message = format!("found `<{:.60}>`, expected `<{name}>`", self.name);
        Err(SyntaxError(self.place, message))
    }

    pub fn start_tag(&self) -> Cow<'t, str> {
        with_line_feeds(self.start_tag)
    }

    /// All the text between its tags, with the tags of any children.
    pub fn markup(&self) -> String {
        let mut text = String::new();
        for content in &self.content {
            content.write_markup(&mut text);
        }
        text
    }

    /// Where its own text starts, unless it has only layout between its children.
    pub fn text_place(&self) -> Option<Place> {
        self.content.iter().find_map(|content| match content {
            Content::Element(_) => None,
            Content::Literal(place, _) => Some(*place),
            Content::Typed(_, text) if text.trim_start_matches(SPACES).is_empty() => None,
            Content::Typed(place, _) => Some(*place),
        })
    }
}

impl Content<'_> {
    /// Appends its text, with the tags of any elements as they are written.
    pub fn write_markup(&self, output: &mut String) {
        match self {
            Self::Typed(_, text) | Self::Literal(_, text) => *output += text,
            Self::Element(element) => {
                *output += &element.start_tag();
                for content in &element.content {
                    content.write_markup(output);
                }
                *output += element.end_tag;
            }
        }
    }
}

/// The root element of `text`, whose first byte is at `start`.
pub(crate) fn parse(text: &str, start: Place) -> Result<Element<'_>, SyntaxError> {
    if text.len() > MAX_LEN {
        return Err(past(start, MAX_LEN >> 20, "MiB for an XML file"));
    }
    // The reader would pass over a second byte order mark without counting it in its offsets.
    let content = text.trim_start_matches('\u{feff}');
    let start = start.plus(text.len() - content.len());
    let mut reader = Reader::from_str(content);
    let mut builder = Builder::default();
    loop {
        let offset = reader.buffer_position() as usize;
        let place = start.plus(offset);
        let event = match reader.read_event() {
            Ok(event) => event,
            Err(error) => {
                let place = start.plus(reader.error_position() as usize);
                return Err(invalid(place, error));
            }
        };
        let written = &content[offset..reader.buffer_position() as usize];
        match event {
            Event::Start(tag) => builder.open(&tag, written, place)?,
            Event::End(_) => builder.close(written, place.plus(written.len())),
            Event::Empty(tag) => {
                builder.open(&tag, written, place)?;
                builder.close("", place.plus(written.len()));
            }
            Event::Text(_) => {
                let indent = written.len() - written.trim_start_matches(SPACES).len();
                let place = place.plus(indent);
                builder.add_text(Content::Typed(place, with_line_feeds(written)), place)?;
            }
            Event::CData(section) => {
                builder.add_text(Content::Literal(place, section.xml10_content()), place)?;
            }
            Event::GeneralRef(reference) => {
                let text = resolve(&reference, place)?;
                builder.add_text(Content::Literal(place, text), place)?;
            }
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            Event::Eof => return builder.finish(start),
        }
    }
}

#[derive(Default)]
struct Builder<'t> {
    /// The elements that have started and not ended, the outermost first.
    open: Vec<Element<'t>>,
    root: Option<Element<'t>>,
    counter: ValueCounter,
}

impl<'t> Builder<'t> {
    fn open(
        &mut self,
        tag: &BytesStart<'_>,
        written: &'t str,
        place: Place,
    ) -> Result<(), SyntaxError> {
        if self.root.is_some() {
            return Err(invalid(place, "found a second root element"));
        }
        self.counter.descend(place)?;
        let name_len = tag.len() - tag.attributes_raw().len();
        let name = &written[1..1 + name_len];
        if !is_name(name) {
            return Err(invalid(
                place,
                "found a `<` that starts no tag; write it as `&lt;`",
            ));
        }
        if name.len() > MAX_NAME_LEN {
            return Err(past(place, MAX_NAME_LEN, "bytes in an element's name"));
        }
        let attributes = attributes(&written[1..1 + tag.len()], name_len, place.plus(1))?;
        self.open.push(Element {
            place,
            name,
            attributes,
            content: Vec::new(),
            start_tag: written,
            end_tag: "",
            written_len: 0,
        });
        Ok(())
    }

    fn close(&mut self, end_tag: &'t str, end: Place) {
        let mut element = self.open.pop().expect("the reader pairs the tags");
        element.end_tag = end_tag;
        element.written_len = end.bytes_after(element.place);
        element.content.shrink_to_fit();
        self.counter.leave();
        match self.open.last_mut() {
            Some(parent) => parent.content.push(Content::Element(Box::new(element))),
            None => self.root = Some(element),
        }
    }

    fn add_text(&mut self, text: Content<'t>, place: Place) -> Result<(), SyntaxError> {
        match (self.open.last_mut(), text) {
            (Some(parent), text) => parent.content.push(text),
            (None, Content::Typed(_, text)) if text.trim_matches(SPACES).is_empty() => {}
            (None, _) => return Err(invalid(place, "found text outside the root element")),
        }
        Ok(())
    }

    fn finish(self, start: Place) -> Result<Element<'t>, SyntaxError> {
        if let Some(element) = self.open.last() {
            let problem = format!("the file ends before `<{:.60}>` is closed", element.name);
            return Err(invalid(element.place, problem));
        }
        self.root.ok_or_else(|| invalid(start, "found no element"))
    }
}

/// The reader takes anything for a name, and would read `a < b > c` as a tag.
fn is_name(name: &str) -> bool {
    let is_allowed = |character: char| {
        !character.is_ascii() || character.is_ascii_alphanumeric() || "_:.-".contains(character)
    };
    !name.is_empty() && name.chars().all(is_allowed)
}

/// `tag` is what stands between the brackets, and starts at `start`.
fn attributes(tag: &str, name_len: usize, start: Place) -> Result<Vec<Attribute<'_>>, SyntaxError> {
    let mut attributes = Vec::new();
    for parsed in quick_xml::events::attributes::Attributes::new(tag, name_len) {
        let attribute = parsed.map_err(|error| attribute_error(&error, start))?;
        let name = attribute.key.into_inner();
        let place = start.plus(name.as_ptr().addr() - tag.as_ptr().addr());
        let value = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| invalid(place, format!("in this attribute, {error}")))?;
        attributes.push(Attribute { place, name, value });
    }
    Ok(attributes)
}

fn attribute_error(error: &AttrError, tag_start: Place) -> SyntaxError {
    let (offset, problem) = match *error {
        AttrError::ExpectedEq(offset) => (offset, "expected `=` after an attribute's name"),
        AttrError::Duplicated(offset, _) => (offset, "this element has that attribute already"),
        AttrError::ExpectedValue(offset)
        | AttrError::UnquotedValue(offset)
        | AttrError::ExpectedQuote(offset, _) => (offset, "expected a value in quotes"),
    };
    invalid(tag_start.plus(offset), problem)
}

fn resolve(reference: &BytesRef<'_>, place: Place) -> Result<Cow<'static, str>, SyntaxError> {
    if let Some(text) = resolve_xml_entity(reference) {
        return Ok(text.into());
    }
    match reference.resolve_char_ref() {
        Ok(Some(character)) => Ok(character.to_string().into()),
        Err(error) => Err(invalid(place, error)),
        Ok(None) => {
            let message = format!(
                "found the entity `&{:.60};`, but only the five of XML itself are read; write its \
                 text in its place, or write a plain `&` as `&amp;`",
                reference.escape_debug().to_string()
            );
            Err(SyntaxError(place, message))
        }
    }
}

fn invalid(place: Place, problem: impl Display) -> SyntaxError {
    SyntaxError(place, format!("not valid XML: {problem}"))
}
