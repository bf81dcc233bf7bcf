//! From the files that a manifest names to rows of located values.

mod delimited;
mod document;
mod header;
pub(crate) mod json;
mod paths;
mod selection;
mod sheet;
pub(crate) mod toml;

use std::path::Path;

use crate::files::{Place, Text};
use crate::manifest::{Format, SourceSpec};
use crate::node::{Found, Node};
use crate::report::Report;

/// In a path, the name of a row that is an object's member.
pub(crate) const ROW_NAME: &str = "$key";

/// A file that cannot be parsed: where, and why.
pub(crate) struct SyntaxError(pub Place, pub String);

/// One row of a source.
pub(crate) struct Row {
    pub node: Node,
    /// Its name, if the rows are an object's members.
    pub name: Option<Box<Node>>,
    /// What `$row` reads.
    pub position: usize,
    /// The decimal mark that its source declares.
    pub decimal: Option<char>,
    /// Whether its cells are separated by semicolons, as spreadsheets do where commas are decimal.
    pub has_semicolons: bool,
}

impl Row {
    pub fn new(node: Node) -> Self {
        Self { node, name: None, position: 0, decimal: None, has_semicolons: false }
    }

    pub fn find(&self, path: &str) -> Found<'_> {
        self.name.as_deref().filter(|_| path == ROW_NAME).map_or_else(|| self.node.find(path), Found::Value)
    }
}

/// The rows of some sources, in order.
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    /// False if an error cost some rows. What is then missing says nothing, and is not reported.
    pub is_complete: bool,
}

/// Reads `sources`, which are relative to `folder`. The `wanted` paths are how a sheet's header is recognised.
pub(crate) fn load(sources: &[SourceSpec], folder: &Path, wanted: &[String], report: &mut Report) -> Rows {
    let (errors_before, mut rows) = (report.error_count(), Vec::new());
    for source in sources {
        let wanted: Vec<String> = wanted.iter().chain(source.conditions.iter().map(|it| &it.path)).cloned().collect();
        let mut found = Vec::new();
        for path in paths::matching(folder, source, report) {
            match read_text(source, &path, report) {
                Ok((text, format)) => found.extend(parse(source, &text, format, &wanted, report)),
                Err(error) => report.syntax_error(error),
            }
        }
        found.iter_mut().for_each(|row| row.decimal = source.decimal);
        let is_complete = report.error_count() == errors_before;
        rows.extend(selection::select(source, found, is_complete, report));
    }
    rows.iter_mut().enumerate().for_each(|(position, row)| row.position = position);
    rows.retain(|row| !document::is_placeholder(row));
    Rows { rows, is_complete: report.error_count() == errors_before }
}

fn read_text(source: &SourceSpec, path: &Path, report: &mut Report) -> Result<(Text, Format), SyntaxError> {
    let refuse = |problem: String| SyntaxError(source.place, format!("cannot read {}: {problem}", path.display()));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = source.format.or_else(|| Format::named(&extension)).ok_or_else(|| {
        refuse(format!("export it as one of {}, or set `format` if it already is", Format::names().join(", ")))
    })?;
    let text = report.files.read(path, source.encoding).map_err(|error| refuse(error.to_string()))?;
    if let Some(place) = text.undecodable {
        let advice = "save the file as UTF-8, or name its `encoding`, such as \"windows-1252\" or \"shift_jis\"";
        return Err(SyntaxError(place, format!("found bytes that are not {}; {advice}", source.encoding.name())));
    }
    Ok((text, format))
}

fn parse(source: &SourceSpec, text: &Text, format: Format, wanted: &[String], report: &mut Report) -> Vec<Row> {
    let documents: Box<dyn Iterator<Item = _>> = match format {
        Format::Csv | Format::Tsv => return sheet::rows(source, text, format, wanted, report),
        Format::Json => Box::new([json::parse_file(text)].into_iter()),
        Format::JsonLines => json::parse_lines(text),
    };
    documents.flat_map(|document| document::rows(document, source.rows.as_deref(), report)).collect()
}
