//! What goes to standard error. If that is closed there is nobody to tell, so failures to write are
//! ignored.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use lorepack::{Plan, QueryError};
use lorepack_compiler::{Diagnostic, Severity, TableSummary};
use unicode_width::UnicodeWidthStr;

use super::printable;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const SUCCESS: Style = AnsiColor::Green.on_default().bold();
/// How many characters of a filter are shown on each side of a mistake.
const CONTEXT_CHARS: usize = 60;

/// Writes the line and its line break at once, so that lines from two threads do not mix.
fn print_line(line: &str) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

fn print_labelled(label: &str, style: Style, message: &str) {
    print_line(&format!("{style}{label}{style:#}: {}", printable(message)));
}

pub fn error(message: &str) {
    print_labelled("error", ERROR, message);
}

pub fn warning(message: &str) {
    print_labelled("warning", WARNING, message);
}

pub fn note(message: &str) {
    print_labelled("note", NOTE, message);
}

pub fn success(verb: &str, message: &str) {
    print_line(&format!(
        "{SUCCESS}{verb}{SUCCESS:#} {}",
        printable(message)
    ));
}

pub fn plan(plan: &Plan) {
    for line in plan.to_string().lines() {
        print_line(&printable(line));
    }
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let severity = &diagnostic.severity;
        let style = match severity {
            Severity::Error => ERROR,
            Severity::Warning => WARNING,
            Severity::Note => NOTE,
        };
        let place = match &diagnostic.location {
            Some(location) => format!("{location}: "),
            None => String::new(),
        };
        let place = printable(&place);
        let message = printable(&diagnostic.message);
        print_line(&format!("{place}{style}{severity}{style:#}: {message}"));
        for detail in diagnostic.details() {
            print_line(&format!("  {}", printable(&detail)));
        }
    }
}

/// Prints the last line of a failed compilation, which counts its errors.
pub fn failed_compilation(diagnostics: &[Diagnostic]) {
    let mut error_count = 0;
    let mut has_location = false;
    let mut has_denied_warning = false;
    for diagnostic in diagnostics {
        if diagnostic.severity == Severity::Error {
            error_count += 1 + diagnostic.repeats.len();
            has_location |= diagnostic.location.is_some();
            has_denied_warning |= diagnostic.is_denied_warning;
        }
    }
    // An error with no location, such as a missing manifest, stands alone and needs no count.
    if !has_location {
        return;
    }
    let errors = counted(error_count, "error");
    let reason = if has_denied_warning {
        ", as warnings are denied"
    } else {
        ""
    };
    print_line(&format!("{ERROR}failed{ERROR:#} with {errors}{reason}"));
}

/// Shows the filter with carets under the mistake.
pub fn query_error(mistake: &QueryError) {
    error(mistake.message());
    let text = mistake.text();
    if text.is_empty() {
        return;
    }

    let span = mistake.span();
    let context_start = match text[..span.start].char_indices().nth_back(CONTEXT_CHARS) {
        Some((offset, _)) => offset,
        None => 0,
    };
    let before = printable(&text[context_start..span.start]);
    let at_fault = printable(first_chars(&text[span.start..span.end], CONTEXT_CHARS));
    let after = printable(first_chars(&text[span.end..], CONTEXT_CHARS));
    print_line(&format!("  {before}{at_fault}{after}"));

    let indent = " ".repeat(before.width());
    let carets = "^".repeat(at_fault.width().max(1));
    print_line(&format!("  {indent}{ERROR}{carets}{ERROR:#}"));
}

fn first_chars(text: &str, count: usize) -> &str {
    match text.char_indices().nth(count) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

/// For example, "1,200 records in 3 tables and 1 language".
pub fn summary(tables: &[TableSummary], language_count: usize) -> String {
    let record_count = tables.iter().map(|table| table.records).sum();
    let records = counted(record_count, "record");
    let tables = counted(tables.len(), "table");
    let languages = counted(language_count, "language");
    format!("{records} in {tables} and {languages}")
}

/// For example, "1 table" or "1,200 records".
pub fn counted(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", indicatif::HumanCount(count as u64))
}
