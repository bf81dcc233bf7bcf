//! YAML. A scalar keeps its spelling, so `no`, `1.10` and `007` are what the manifest says they are.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::SyntaxError;
use super::limits::{Census, SHORT_LEN};
use super::yaml_traps::{Traps, UNITY_TAGS};
use crate::files::{Place, Text};
use crate::manifest::SourceSpec;
use crate::node::{Fault, Member, Node, Raw};
use crate::report::Report;

const MAX_DEPTH: usize = 128;
/// How much a file's aliases can repeat in all: each value counts as [`VALUE_COST`] bytes, plus those of its text.
const MAX_REPEATED: usize = 256 << 20;
const VALUE_COST: usize = 64;
const MERGE_KEY: &str = "<<";

/// The file's documents, less the empty ones.
pub(super) fn parse(
    text: &Text,
    source: &SourceSpec,
    report: &mut Report,
) -> Result<Vec<Node>, SyntaxError> {
    if text.content.len() >= SHORT_LEN {
        events(text).try_for_each(|event| event.map(drop))?;
    }
    let events: Vec<_> = events(text).collect::<Result<_, _>>()?;
    // Aliases are measured first, so that too many are refused before they take any memory.
    measure(&events)?;
    let traps = Traps::new(text, source, &events);
    let mut tree = Tree {
        events: &events,
        anchors: HashMap::new(),
        traps,
        report,
    };
    let starts = (0..events.len()).filter(|&at| matches!(events[at].0, Event::DocumentStart(_)));
    let mut documents = starts
        .map(|at| tree.node(&mut (at + 1), 0, false))
        .collect::<Result<Vec<_>, _>>()?;
    documents.retain(|document| !document.is_null());
    Ok(documents)
}

/// Whether the file starts by declaring Unity's tags.
pub(super) fn is_from_unity(text: &Text) -> bool {
    text.content
        .lines()
        .take_while(|line| line.starts_with('%'))
        .any(|line| line.contains(UNITY_TAGS))
}

/// They end in an error once there are too many.
fn events(text: &Text) -> impl Iterator<Item = Result<(Event<'_>, Place), SyntaxError>> {
    // The parser counts characters. Its marks mostly rise, so each is found from the one before.
    let (content, mut characters, mut offset) = (&*text.content, 0_usize, 0);
    let mut place_of = move |index: usize| {
        let len = char::len_utf8;
        offset += content[offset..]
            .chars()
            .take(index.saturating_sub(characters))
            .map(len)
            .sum::<usize>();
        offset -= content[..offset]
            .chars()
            .rev()
            .take(characters.saturating_sub(index))
            .map(len)
            .sum::<usize>();
        characters = index;
        text.start.plus(offset)
    };
    let mut census = Census::default();
    Parser::new_from_str(content).map(move |parsed| {
        let (event, span) = parsed.map_err(|error| {
            SyntaxError(
                place_of(error.marker().index()),
                format!("not valid YAML: {}", error.info()),
            )
        })?;
        let place = place_of(span.start.index());
        match event {
            Event::Scalar(..) | Event::Alias(_) => census.count(place)?,
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                census.count(place)?;
                if census.enter() > MAX_DEPTH + 1 {
                    return Err(too_deep(place));
                }
            }
            Event::SequenceEnd | Event::MappingEnd => census.leave(),
            _ => {}
        }
        Ok((event, place))
    })
}

fn too_deep(place: Place) -> SyntaxError {
    refusal(
        place,
        &format!("values can be nested {MAX_DEPTH} deep at most"),
    )
}

fn measure(events: &[(Event<'_>, Place)]) -> Result<(), SyntaxError> {
    let (mut sizes, mut open, mut total, mut repeated) = (HashMap::new(), Vec::new(), 0, 0);
    for (event, place) in events {
        match event {
            Event::Scalar(text, _, anchor, _) => {
                total += VALUE_COST + text.len();
                sizes.insert(*anchor, VALUE_COST + text.len());
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((*anchor, total));
                sizes.remove(anchor);
                total += VALUE_COST;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                sizes.extend(open.pop().map(|(it, before)| (it, total - before)))
            }
            Event::Alias(anchor) => {
                let size = sizes
                    .get(anchor)
                    .ok_or_else(|| refusal(*place, "found an alias inside what it names"))?;
                (total, repeated) = (total + size, repeated + size);
                if repeated > MAX_REPEATED {
                    let limit = MAX_REPEATED >> 20;
                    return Err(refusal(
                        *place,
                        &format!("by here, aliases repeat more than the limit of {limit} MiB"),
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn refusal(place: Place, problem: &str) -> SyntaxError {
    SyntaxError(place, problem.to_owned())
}

struct Tree<'a> {
    events: &'a [(Event<'a>, Place)],
    /// The event at which each anchor's value starts.
    anchors: HashMap<usize, usize>,
    traps: Traps<'a>,
    report: &'a mut Report,
}

impl Tree<'_> {
    /// Reads the value that starts at the event `next`, and moves past it. `is_member` says whether it is a member's value.
    fn node(
        &mut self,
        next: &mut usize,
        depth: usize,
        is_member: bool,
    ) -> Result<Node, SyntaxError> {
        let (event, place) = &self.events[*next];
        if let Event::Scalar(_, _, anchor @ 1.., _)
        | Event::SequenceStart(anchor @ 1.., _)
        | Event::MappingStart(anchor @ 1.., _) = event
        {
            self.anchors.insert(*anchor, *next);
        }
        *next += 1;
        let raw = match event {
            _ if depth > MAX_DEPTH => return Err(too_deep(*place)),
            Event::Alias(anchor) => {
                return self.node(&mut self.anchors[anchor].clone(), depth, is_member);
            }
            Event::Scalar(text, style, _, tag) => scalar(text, *style, tag.as_deref()),
            Event::SequenceStart(..) => {
                let mut elements = Vec::new();
                while !self.passes_end(next) {
                    elements.push(self.node(next, depth + 1, false)?);
                }
                Raw::Array(elements.into())
            }
            _ => Raw::Object(self.members(next, depth + 1)?.into()),
        };
        let node = Node { place: *place, raw };
        Ok(self
            .traps
            .check_value(
                event,
                &node,
                is_member && depth > self.traps.row_depth,
                self.report,
            )
            .unwrap_or(node))
    }

    fn passes_end(&self, next: &mut usize) -> bool {
        let is_end = matches!(self.events[*next].0, Event::SequenceEnd | Event::MappingEnd);
        *next += usize::from(is_end);
        is_end
    }

    fn members(&mut self, next: &mut usize, depth: usize) -> Result<Vec<Member>, SyntaxError> {
        let (mut members, mut merged) = (Vec::new(), Vec::new());
        while !self.passes_end(next) {
            let written = if let Event::Scalar(text, style, ..) = &self.events[*next].0 {
                Some((&**text, *style))
            } else {
                None
            };
            let key = self.node(next, depth, false)?;
            let mut value = self.node(next, depth, true)?;
            if let Raw::Fault(Fault::Unclear(description)) = &key.raw {
                return Err(SyntaxError(key.place, format!("found {description}")));
            }
            if let Some(fault) = self.traps.check_null_member(&key, &value) {
                value = fault;
            }
            match (written, written.map(|(text, _)| text).or(key.text())) {
                (Some((MERGE_KEY, ScalarStyle::Plain)), _) => match value.raw {
                    Raw::Array(several) => merged.extend(several),
                    _ => merged.push(value),
                },
                (_, Some(name)) => members.push(Member {
                    name: name.into(),
                    name_place: key.place,
                    value,
                }),
                (_, None) => {
                    return Err(SyntaxError(
                        key.place,
                        format!("found {key} as a key, expected a name"),
                    ));
                }
            }
        }
        for other in merged {
            let Raw::Object(others) = other.raw else {
                return Err(SyntaxError(
                    other.place,
                    format!("found {other} after `<<`, expected a mapping"),
                ));
            };
            let taken: HashSet<&str> = members
                .iter()
                .map(|member: &Member| &*member.name)
                .collect();
            let new: Vec<Member> = others
                .into_iter()
                .filter(|member| !taken.contains(&*member.name))
                .collect();
            members.extend(new);
        }
        Ok(members)
    }
}

/// By the core schema of YAML 1.2.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Raw {
    const BOOLS: [&str; 6] = ["true", "True", "TRUE", "false", "False", "FALSE"];
    let core_type = tag
        .filter(|tag| tag.is_yaml_core_schema())
        .map(|tag| tag.suffix.as_str());
    if core_type.map_or(style != ScalarStyle::Plain, |name| name == "str") {
        return Raw::String(text.into());
    }
    match BOOLS.iter().find(|spelling| **spelling == text) {
        Some(spelling) => Raw::Bool(spelling),
        None if ["", "~", "null", "Null", "NULL"].contains(&text) => Raw::Null,
        None if crate::scalar::is_number_literal(text) => Raw::Number(text.into()),
        None => Raw::String(text.into()),
    }
}
