//! Finds the header of a sheet whose columns no manifest names yet.

use foldhash::HashSet;

use super::render::string;
use super::scan::{Find, attempt};
use crate::Position;
use crate::manifest::{Format, SourceSpec};
use crate::node::{ANY_NAME, Node};
use crate::source::Loader;
use crate::typing::is_number_literal;

const COMMENT_MARKS: [&str; 3] = ["##", "#", "//"];

/// One find for a CSV file, and one for each worksheet that people see.
pub(super) fn find(loader: &Loader<'_>, file: &str, format: Format) -> Result<Vec<Result<Find, String>>, String> {
    if format.is_delimited() {
        return Ok(find_in_sheet(loader, file, format, None).transpose().into_iter().collect());
    }
    let sheets = attempt(loader, file, |source, path, report| {
        loader.visible_sheets(&source, &path, format, &mut report.files).map_err(|error| report.syntax_error(error))
    })?;
    let in_sheet = |name: String| {
        let find = find_in_sheet(loader, file, format, Some(&name)).transpose()?;
        Some(find.map(|find| Find { part: Some(name), ..find }))
    };
    let mut finds: Vec<_> = sheets.unwrap_or_default().into_iter().filter_map(in_sheet).collect();
    if let [Ok(only)] = &mut finds[..] {
        only.part = None;
    }
    Ok(finds)
}

/// `None` if it is empty.
fn find_in_sheet(loader: &Loader<'_>, file: &str, format: Format, sheet: Option<&str>) -> Result<Option<Find>, String> {
    let in_sheet = |source| SourceSpec { sheet: sheet.map(Into::into), ..source };
    let layout = attempt(loader, file, |source, path, report| {
        let lines = loader.first_lines(&in_sheet(source), &path, format, &mut report.files);
        let lines = lines.map_err(|error| report.syntax_error(error)).ok()?;
        let header = header_among(&lines)?;
        let line = match report.files.locate([lines[header][0].place].into_iter()).pop_first()?.1.position {
            Position::Text { line, .. } | Position::Cell { row: line, .. } => line as usize,
            Position::Byte(_) => return None,
        };
        Some((columns(&lines[header]), (header > 0).then_some(line), comment_mark(&lines[header + 1..])))
    })?;
    let Some((wanted, line, comment)) = layout else { return Ok(None) };
    let load = |header: Option<usize>| {
        let settings = |source| SourceSpec { header, comment: comment.map(Into::into), ..in_sheet(source) };
        let mut rows = Vec::new();
        let outcome =
            attempt(loader, file, |source, _, report| rows = loader.load(&[settings(source)], &wanted, report).rows);
        // An error that leaves rows may be one column's, and the trial finds out which.
        if rows.is_empty() { outcome.map(|()| (rows, header)) } else { Ok((rows, header)) }
    };
    // Without `header`, the manifest still holds when a row is added above.
    let (rows, header) = load(None).or_else(|problem| if line.is_some() { load(line) } else { Err(problem) })?;

    let settings = [
        ("path", Some(string(file))),
        ("sheet", sheet.map(string)),
        ("header", header.map(|it| it.to_string())),
        ("comment", comment.map(string)),
    ];
    let guesses = [
        line.map(|line| format!("the header is in row {line}")),
        comment.map(|it| format!("rows that start with {it} are comments")),
    ];
    let source = settings.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    Ok(Some(Find { part: None, source, guess: guesses.into_iter().flatten().reduce(|a, b| a + "; " + &b), rows }))
}

/// The first line that is about as full as any and holds no number, which a title and a row of data are not.
fn header_among(lines: &[Vec<Node>]) -> Option<usize> {
    let filled = |line: &Vec<Node>| line.iter().filter(|cell| !cell.is_blank_cell()).count();
    let most = lines.iter().map(filled).max()?;
    let is_header = |line: &Vec<Node>| {
        let is_marked = most > 2 && filled(line) > 1 && line[0].cell_text().starts_with("##");
        (is_marked || 2 * filled(line) > most) && !line.iter().any(|cell| is_number_literal(cell.cell_text().trim()))
    };
    let first_full = lines.iter().position(|line| 2 * filled(line) > most)?;
    Some(lines[..=first_full].iter().position(is_header).unwrap_or(first_full))
}

/// The header's names. Where two are alike, neither can be asked for, so `*` asks for them, and the trial says why.
fn columns(header: &[Node]) -> Vec<String> {
    let names: Vec<&str> = header.iter().map(|cell| cell.cell_text().trim()).collect();
    let mut seen = HashSet::default();
    let repeated: HashSet<&str> =
        names.iter().copied().filter(|name| !name.is_empty() && !seen.insert(*name)).collect();
    let distinct = names.iter().filter(|name| !repeated.contains(*name)).map(|name| name.to_string());
    distinct.chain([ANY_NAME.to_owned()]).collect()
}

/// A mark that starts some of the lines below the header, but not all, as colours such as `#ff0000` would.
fn comment_mark(below: &[Vec<Node>]) -> Option<&'static str> {
    COMMENT_MARKS.into_iter().find(|mark| {
        let marked = below.iter().filter(|line| line[0].cell_text().starts_with(mark)).count();
        marked > 0 && (marked < below.len() || *mark == "##")
    })
}
