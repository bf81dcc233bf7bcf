//! Hits, counts and completions, in each format.

use lorepack::{Completion, Hit, Selection, Tally, Value};
use serde::Serialize;
use unicode_segmentation::UnicodeSegmentation;

use super::json::to_json;
use super::lines::{print, print_grid};
use super::{Cell, Format};
use crate::failure::Failure;

/// A table shows this many characters of a long text on each side of a highlight.
const CONTEXT: usize = 24;
/// A text of more bytes is long.
const LONG: usize = 80;

#[derive(Serialize)]
struct HitLine<'a> {
    table: &'a str,
    key: Selection<'a>,
    path: &'a str,
    text: &'a str,
    ranges: Vec<[usize; 2]>,
    near: bool,
}

#[derive(Serialize)]
struct TallyLine<'a> {
    table: &'a str,
    value: Selection<'a>,
    count: usize,
}

#[derive(Serialize)]
struct CompletionLine<'a> {
    word: &'a str,
    query: &'a str,
}

pub fn hits(hits: &[Hit<'_>], format: Format) -> Result<(), Failure> {
    if format == Format::Table {
        let cells = |hit: &Hit<'_>| {
            let (table, key) = (
                Cell::text(hit.table.name()),
                Cell::of(&key(hit)?)?.into_text(),
            );
            Ok(vec![
                table,
                key,
                name(hit)?,
                Cell::text(hit.path),
                excerpt(hit),
            ])
        };
        return print_grid(
            &["table", "key", "record", "path", "text"],
            hits.iter().map(cells),
            format,
        );
    }
    let lines = hits.iter().map(|hit| {
        let (table, ranges) = (
            hit.table.name(),
            hit.ranges.iter().map(|it| [it.start, it.end]).collect(),
        );
        Ok(HitLine {
            table,
            key: key(hit)?,
            path: hit.path,
            text: hit.text,
            ranges,
            near: hit.is_near,
        })
    });
    print(
        &["table", "key", "path", "text", "ranges", "near"],
        lines,
        format,
        |line| {
            let [table, path, text] = [line.table, line.path, line.text].map(Cell::text);
            Ok(vec![
                table,
                Cell::of(&line.key)?,
                path,
                text,
                Cell::Text(to_json(&line.ranges)?),
                Cell::Text(to_json(&line.near)?),
            ])
        },
    )
}

pub fn tallies(tallies: &[Tally<'_>], format: Format) -> Result<(), Failure> {
    let lines = (tallies.iter()).map(|it| {
        Ok(TallyLine {
            table: it.table.name(),
            value: Selection::One(it.value.clone()),
            count: it.count,
        })
    });
    print(&["table", "value", "count"], lines, format, |line| {
        Ok(vec![
            Cell::text(line.table),
            Cell::of(&line.value)?,
            Cell::number(line.count),
        ])
    })
}

pub fn completions(completions: &[Completion<'_>], format: Format) -> Result<(), Failure> {
    let lines = completions.iter().map(|it| {
        Ok(CompletionLine {
            word: it.word,
            query: &it.query,
        })
    });
    print(&["word", "query"], lines, format, |line| {
        Ok(vec![Cell::text(line.word), Cell::text(line.query)])
    })
}

/// One value, or a list for a key of several fields.
fn key<'p>(hit: &Hit<'p>) -> Result<Selection<'p>, Failure> {
    let values: Vec<Value<'p>> = hit.record.key().collect::<Result<_, _>>()?;
    Ok(<[_; 1]>::try_from(values).map_or_else(Selection::Many, |[value]| Selection::One(value)))
}

fn name(hit: &Hit<'_>) -> Result<Cell, Failure> {
    Ok(
        match hit
            .table
            .label()
            .map(|path| hit.record.select(&path))
            .transpose()?
        {
            Some(Selection::One(
                Value::String(name) | Value::Text(lorepack::Text { text: name, .. }),
            )) => Cell::Text(shorten(name, CONTEXT * 2, 0)),
            _ => Cell::text(""),
        },
    )
}

/// The hit's text with its highlights, and if it is long, only what is near them.
fn excerpt(hit: &Hit<'_>) -> Cell {
    let count = hit.pieces().count();
    let piece = |(number, (piece, is_highlighted)): (usize, (&str, bool))| {
        let (head, tail) = match (number == 0, number + 1 == count) {
            _ if is_highlighted || hit.text.len() <= LONG => {
                return (piece.to_owned(), is_highlighted);
            }
            (true, true) => (CONTEXT * 2, 0),
            (true, false) => (0, CONTEXT),
            (false, true) => (CONTEXT, 0),
            (false, false) => (CONTEXT, CONTEXT),
        };
        (shorten(piece, head, tail), false)
    };
    Cell::Highlighted(hit.pieces().enumerate().map(piece).collect())
}

/// The first `head` and the last `tail` characters of `text`, with an ellipsis for any others.
fn shorten(text: &str, head: usize, tail: usize) -> String {
    let characters: Vec<&str> = text.graphemes(true).collect();
    if characters.len() <= head + tail + 1 {
        return text.to_owned();
    }
    [
        &characters[..head],
        &["…"],
        &characters[characters.len() - tail..],
    ]
    .concat()
    .concat()
}
