use std::path::Path;

use encoding_rs::Encoding;

use super::settings::{Settings, spelled_out, string};
use crate::files::Place;
use crate::node::{Node, quoted};
use crate::problem::{Allowed, Owner};
use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    Tsv,
    Xlsx,
    Xls,
    Json,
    JsonLines,
    Yaml,
    Toml,
    Po,
    Mo,
    D2o,
    D2i,
}

impl Format {
    /// As values of `format`, and as extensions.
    const BY_NAME: [(&str, Self); 18] = [
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("xlsx", Self::Xlsx),
        ("xlsm", Self::Xlsx),
        ("xls", Self::Xls),
        ("json", Self::Json),
        ("jsonc", Self::Json),
        ("jsonl", Self::JsonLines),
        ("ndjson", Self::JsonLines),
        ("yaml", Self::Yaml),
        ("yml", Self::Yaml),
        ("toml", Self::Toml),
        ("po", Self::Po),
        ("pot", Self::Po),
        ("mo", Self::Mo),
        ("d2o", Self::D2o),
        ("d2os", Self::D2o),
        ("d2i", Self::D2i),
    ];

    pub fn names() -> [&'static str; 18] {
        Self::BY_NAME.map(|(name, _)| name)
    }

    /// By its extension.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::BY_NAME
            .iter()
            .find(|(name, _)| extension.eq_ignore_ascii_case(name))
            .map(|(_, format)| *format)
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }

    pub fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Xls)
    }

    pub fn is_sheet(self) -> bool {
        self.is_delimited() || self.is_workbook()
    }

    pub fn is_document(self) -> bool {
        matches!(self, Self::Json | Self::JsonLines | Self::Yaml | Self::Toml)
    }
}

/// How a CSV or TSV file writes a quote that is part of a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quotes {
    /// As `""`, in a cell that stands in quotes.
    Doubled,
    /// As `\"`.
    Backslash,
    /// As it is, since no cell stands in quotes.
    None,
}

impl Quotes {
    const BY_NAME: [(&str, Self); 3] = [
        ("doubled", Self::Doubled),
        ("backslash", Self::Backslash),
        ("none", Self::None),
    ];

    pub fn name(self) -> &'static str {
        Self::BY_NAME[self as usize].0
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
    pub sheet: Option<String>,
    /// The line or row of a sheet's header, from 1.
    pub header: Option<usize>,
    /// How many rows below the header are not data.
    pub skipped_rows: usize,
    pub comment: Option<String>,
    pub delimiter: Option<u8>,
    /// Without it, quotes are doubled, and those that could be meant otherwise are errors.
    pub quotes: Option<Quotes>,
    pub decimal: Option<char>,
    /// Names, values, tags and files that are meant to go unread.
    pub ignored: Vec<String>,
    pub allowed: Allowed,
    /// The columns by which a message names a row.
    pub key_paths: Vec<String>,
}

impl SourceSpec {
    /// A source with no settings.
    pub fn plain(path: &str, place: Place) -> Self {
        Self {
            place,
            path: path.to_owned(),
            format: None,
            encoding: encoding_rs::UTF_8,
            rows: None,
            conditions: Vec::new(),
            sheet: None,
            header: None,
            skipped_rows: 0,
            comment: None,
            delimiter: None,
            quotes: None,
            decimal: None,
            ignored: Vec::new(),
            allowed: Allowed::nothing(Owner::Source),
            key_paths: Vec::new(),
        }
    }

    /// The format of one of its files.
    pub fn format_of(&self, path: &Path) -> Option<Format> {
        self.format.or_else(|| Format::of(path))
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignored.iter().any(|ignored| ignored == name)
    }

    /// What any of `sources` allows.
    pub fn allowed_by_any(sources: &[Self]) -> Allowed {
        sources
            .iter()
            .map(|source| source.allowed)
            .fold(Allowed::nothing(Owner::Source), Allowed::union)
    }
}

/// One member of `where`: the path must have one of the values.
#[derive(Clone)]
pub(crate) struct Condition {
    pub path: String,
    pub place: Place,
    pub allowed: Vec<Node>,
}

/// Reads the setting `source`.
pub(super) fn read_all(outer: &mut Settings<'_, '_>) -> Option<Vec<SourceSpec>> {
    let (node, subject) = (
        outer.node("source")?,
        format!("source of {}", outer.subject),
    );
    Some(read_each(node, &subject, outer.report, |settings| {
        read(settings, Owner::Source)
    }))
}

/// Reads one source or a list of them, each a path or a table of settings.
pub(super) fn read_each<T>(
    node: &Node,
    subject: &str,
    report: &mut Report,
    read: fn(&mut Settings<'_, '_>) -> T,
) -> Vec<T> {
    if node.one_or_many().is_empty() {
        report.error(
            node.place,
            format!("{subject}: found an empty list, expected a path at least"),
        );
    }
    node.one_or_many()
        .iter()
        .map(|source| Settings::read(&spelled_out(source, "path"), subject, report, read))
        .collect()
}

pub(super) fn read(settings: &mut Settings<'_, '_>, owner: Owner) -> SourceSpec {
    settings.require("path");
    let encoding = |node| Encoding::for_label_no_replacement(string(node)?.as_bytes());
    let line_number = |node: &Node| node.text()?.parse().ok().filter(|&line| line >= 1);
    let delimiter = |node| match string(node)?.as_bytes() {
        [byte] if !b"\"\r\n".contains(byte) => Some(*byte),
        br"\t" => Some(b'\t'),
        _ => None,
    };
    let comment = |node| {
        string(node)
            .filter(|mark| !mark.is_empty())
            .map(str::to_owned)
    };
    let mut conditions = Vec::new();
    for condition in settings.members("where") {
        let allowed = condition.value.one_or_many();
        for value in allowed.iter().filter(|value| value.text().is_none()) {
            settings.error(
                value.place,
                format!("found {value} in `where`, expected a value; quote a dotted path"),
            );
        }
        conditions.push(Condition {
            path: condition.name.to_string(),
            place: condition.name_place,
            allowed: allowed.to_vec(),
        });
    }
    let source = SourceSpec {
        place: settings.place,
        path: settings.string("path").unwrap_or_default(),
        format: settings.choice("format", &Format::BY_NAME),
        encoding: (settings.value(
            "encoding",
            "an encoding such as \"windows-1252\" or \"shift_jis\"",
            encoding,
        ))
        .unwrap_or(encoding_rs::UTF_8),
        rows: settings.string("rows"),
        conditions,
        sheet: settings.string("sheet"),
        header: settings.value("header", "a line or row number, from 1", line_number),
        skipped_rows: settings
            .value("skip", "a number of rows", |node| node.text()?.parse().ok())
            .unwrap_or(0),
        comment: settings.value("comment", "a mark such as \"#\"", comment),
        delimiter: settings.value("delimiter", "one ASCII character, such as \";\"", delimiter),
        quotes: settings.choice("quotes", &Quotes::BY_NAME),
        decimal: settings.choice("decimal", &[(".", '.'), (",", ',')]),
        ignored: settings.strings("ignore").unwrap_or_default(),
        allowed: settings.allowed(owner),
        key_paths: Vec::new(),
    };
    // Messages name a cell as `items.xlsx:Items!C14`, so people try that here.
    let with_sheet = source
        .path
        .rsplit_once([':', '!'])
        .filter(|(_, sheet)| !sheet.contains(['/', '\\', '.']));
    if let Some((file, sheet)) =
        with_sheet.filter(|(file, _)| Format::of(Path::new(file)).is_some_and(Format::is_workbook))
    {
        let (file, sheet) = (quoted(file), quoted(sheet));
        settings.error(
            source.place,
            format!("for a worksheet, write {{ path = {file}, sheet = {sheet} }}"),
        );
    }
    if let Some(format) = source.format_of(Path::new(&source.path)) {
        settings.only_if("sheet", format.is_workbook(), "a workbook");
        for setting in ["header", "skip", "comment"] {
            settings.only_if(setting, format.is_sheet(), "CSV or a workbook");
        }
        settings.only_if("delimiter", format.is_delimited(), "CSV");
        settings.only_if("quotes", format.is_delimited(), "CSV");
        settings.only_if("rows", format.is_document(), "JSON, YAML or TOML");
        settings.only_if(
            "encoding",
            format.is_delimited() || format.is_document() || format == Format::Po,
            "a text file",
        );
    }
    source
}
