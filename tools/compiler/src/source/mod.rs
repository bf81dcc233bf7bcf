//! From the files that a manifest names to rows of located values.

mod delimited;
mod document;
pub(crate) mod json;
mod sheet;
pub(crate) mod toml;

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::files::{Place, Text};
use crate::manifest::{Format, SourceSpec};
use crate::node::{Found, Node};
use crate::report::Report;
use crate::typing::same_scalar;

/// A file that cannot be parsed: where, and why.
pub(crate) struct SyntaxError(pub Place, pub String);

/// One row of a source.
pub(crate) struct Row {
    pub node: Node,
    /// Its name, if the rows are an object's members: what `$key` reads.
    pub name: Option<Box<Node>>,
    /// The decimal mark that its source declares.
    pub decimal: Option<char>,
}

/// The rows of some sources, in order.
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    /// False if an error cost some rows. What is then missing says nothing, and is not reported.
    pub is_complete: bool,
}

/// Reads `sources`, which are relative to `folder`. The `wanted` paths are how a sheet's header is recognised.
pub(crate) fn load(sources: &[SourceSpec], folder: &Path, wanted: &[String], report: &mut Report) -> Rows {
    let mut loaded = Rows { rows: Vec::new(), is_complete: true };
    for source in sources {
        let wanted: Vec<String> =
            wanted.iter().chain(source.conditions.iter().map(|(path, _)| path)).cloned().collect();
        let paths = matching_paths(folder, &source.path).unwrap_or_else(|problem| {
            report.error(source.place, problem);
            loaded.is_complete = false;
            Vec::new()
        });
        for path in paths {
            let mut errors = Vec::new();
            match read_text(source, &path, report) {
                Ok((text, format)) => loaded.rows.extend(
                    parse(source, &text, format, &wanted, &mut errors).into_iter().filter(|row| is_kept(source, row)),
                ),
                Err(error) => errors.push(error),
            }
            loaded.is_complete &= errors.is_empty();
            errors.into_iter().for_each(|SyntaxError(place, message)| report.error(place, message));
        }
    }
    loaded
}

/// The files that a path or a glob names, in the byte order of their paths.
fn matching_paths(folder: &Path, path: &str) -> Result<Vec<PathBuf>, String> {
    let literal = folder.join(path);
    if literal.exists() || !path.contains(['*', '?', '[']) {
        return Ok(vec![literal]);
    }
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(path);
    // Hidden files are editors' and systems' leftovers, such as `._items.csv`.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options).map_err(|it| format!("`{path}`: {}", it.msg))?;
    let mut paths: Vec<PathBuf> = matches.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    paths.retain(|path| !path.is_dir());
    paths.sort_by_cached_key(|path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    if paths.is_empty() { Err(format!("no file matches {}", literal.display())) } else { Ok(paths) }
}

fn read_text(source: &SourceSpec, path: &Path, report: &mut Report) -> Result<(Text, Format), SyntaxError> {
    let refuse = |problem: String| SyntaxError(source.place, format!("cannot read {}: {problem}", path.display()));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = source.format.or_else(|| Format::named(&extension));
    let format = format.ok_or_else(|| refuse(format!("set `format` to one of {}", Format::names().join(", "))))?;
    let text = report.files.read(path, source.encoding).map_err(|error| refuse(error.to_string()))?;
    if let Some(place) = text.undecodable {
        let advice = "save the file as UTF-8, or name its `encoding`, such as \"windows-1252\" or \"shift_jis\"";
        return Err(SyntaxError(place, format!("found bytes that are not {}; {advice}", source.encoding.name())));
    }
    Ok((text, format))
}

fn parse(
    source: &SourceSpec,
    text: &Text,
    format: Format,
    wanted: &[String],
    errors: &mut Vec<SyntaxError>,
) -> Vec<Row> {
    let unnamed = |node| (None, node);
    let rows = match format {
        Format::Csv | Format::Tsv => {
            sheet::rows(source, text, format, wanted, errors).into_iter().map(unnamed).collect()
        }
        Format::Json => document::rows(json::parse(&text.content, text.start), source.rows.as_deref(), errors),
        Format::JsonLines => json::parse_lines(&text.content, text.start)
            .flat_map(|line| document::rows(line, source.rows.as_deref(), errors))
            .collect(),
    };
    rows.into_iter().map(|(name, node)| Row { node, name, decimal: source.decimal }).collect()
}

fn is_kept(source: &SourceSpec, row: &Row) -> bool {
    source.conditions.iter().all(|(path, allowed)| match row.node.find(path) {
        Found::Value(value) => allowed.iter().any(|it| same_scalar(it, value)),
        _ => allowed.iter().any(|it| it.text() == Some("")),
    })
}
