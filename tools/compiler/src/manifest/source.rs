use encoding_rs::Encoding;

use super::settings::{Settings, spelled_out, string};
use crate::files::Place;
use crate::node::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    Tsv,
    Json,
    JsonLines,
}

impl Format {
    /// As values of `format`, and as extensions.
    const BY_NAME: [(&str, Self); 6] = [
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("json", Self::Json),
        ("jsonc", Self::Json),
        ("jsonl", Self::JsonLines),
        ("ndjson", Self::JsonLines),
    ];

    pub fn names() -> [&'static str; 6] {
        Self::BY_NAME.map(|(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BY_NAME.iter().find(|(it, _)| *it == name).map(|(_, format)| *format)
    }
}

/// Where rows come from.
#[derive(Clone)]
pub(crate) struct SourceSpec {
    pub place: Place,
    /// A path or a glob.
    pub path: String,
    pub format: Option<Format>,
    pub encoding: &'static Encoding,
    /// The path to the rows in a document.
    pub rows: Option<String>,
    /// A row is kept if it meets them all.
    pub conditions: Vec<Condition>,
    /// The line of a sheet's header, from 1.
    pub header: Option<usize>,
    pub comment: Option<String>,
    pub delimiter: Option<u8>,
    pub decimal: Option<char>,
}

/// One member of `where`: the path must have one of the values.
#[derive(Clone)]
pub(crate) struct Condition {
    pub path: String,
    pub place: Place,
    pub allowed: Vec<Node>,
}

/// Reads the setting `source`, which is one source or a list of them.
pub(super) fn read_all(outer: &mut Settings<'_, '_>) -> Option<Vec<SourceSpec>> {
    let (node, subject) = (outer.node("source")?, format!("source of {}", outer.subject));
    if node.one_or_many().is_empty() {
        outer.error(node.place, "found an empty list for `source`, expected a path at least");
    }
    let sources = node.one_or_many().iter().map(|source| spelled_out(source, "path"));
    Some(sources.map(|source| Settings::read(&source, &subject, outer.report, read)).collect())
}

fn read(settings: &mut Settings<'_, '_>) -> SourceSpec {
    settings.refuse(&["sheet"]);
    settings.require("path");
    let encoding = |node| Encoding::for_label_no_replacement(string(node)?.as_bytes());
    let line_number = |node: &Node| node.text()?.parse().ok().filter(|&line| line >= 1);
    let delimiter = |node| match string(node)?.as_bytes() {
        [byte] if !b"\"\r\n".contains(byte) => Some(*byte),
        br"\t" => Some(b'\t'),
        _ => None,
    };
    let comment = |node| string(node).filter(|mark| !mark.is_empty()).map(str::to_owned);
    let mut conditions = Vec::new();
    for condition in settings.members("where") {
        let allowed = condition.value.one_or_many();
        for value in allowed.iter().filter(|value| value.text().is_none()) {
            settings.error(value.place, format!("found {value} in `where`, expected a value; quote a dotted path"));
        }
        conditions.push(Condition {
            path: condition.name.to_string(),
            place: condition.name_place,
            allowed: allowed.to_vec(),
        });
    }
    SourceSpec {
        place: settings.place,
        path: settings.string("path").unwrap_or_default(),
        format: settings.choice("format", &Format::BY_NAME),
        encoding: (settings.value("encoding", "an encoding such as \"windows-1252\" or \"shift_jis\"", encoding))
            .unwrap_or(encoding_rs::UTF_8),
        rows: settings.string("rows"),
        conditions,
        header: settings.value("header", "a line number, from 1", line_number),
        comment: settings.value("comment", "a mark such as \"#\"", comment),
        delimiter: settings.value("delimiter", "one ASCII character, such as \";\"", delimiter),
        decimal: settings.choice("decimal", &[(".", '.'), (",", ',')]),
    }
}
