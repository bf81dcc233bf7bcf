//! What goes to standard error. If that is closed there is nobody to tell, so failures to write are ignored.

use std::fmt::Arguments;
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
const CONTEXT: usize = 60;

fn say(line: Arguments<'_>) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn error(message: &str) {
    say(format_args!(
        "{ERROR}error{ERROR:#}: {}",
        printable(message)
    ));
}

pub fn warning(message: &str) {
    say(format_args!(
        "{WARNING}warning{WARNING:#}: {}",
        printable(message)
    ));
}

pub fn note(message: &str) {
    say(format_args!("{NOTE}note{NOTE:#}: {}", printable(message)));
}

pub fn success(verb: &str, message: &str) {
    say(format_args!(
        "{SUCCESS}{verb}{SUCCESS:#} {}",
        printable(message)
    ));
}

pub fn plan(plan: &Plan) {
    plan.to_string()
        .lines()
        .for_each(|line| say(format_args!("{}", printable(line))));
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic @ Diagnostic {
        severity,
        location,
        message,
        ..
    } in diagnostics
    {
        let style = match severity {
            Severity::Error => ERROR,
            Severity::Warning => WARNING,
            Severity::Note => NOTE,
        };
        let place = location
            .as_ref()
            .map_or_else(String::new, |location| format!("{location}: "));
        say(format_args!(
            "{}{style}{severity}{style:#}: {}",
            printable(&place),
            printable(message)
        ));
        diagnostic
            .details()
            .iter()
            .for_each(|line| say(format_args!("  {}", printable(line))));
    }
}

/// The last line of a failed compilation. A lone error with no place says all there is to say.
pub fn failed_compilation(problems: &[Diagnostic]) {
    let errors = || {
        problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error)
    };
    let denied = if errors().any(|error| error.is_denied_warning) {
        ", as warnings are denied"
    } else {
        ""
    };
    if errors().any(|error| error.location.is_some()) {
        say(format_args!(
            "{ERROR}failed{ERROR:#} with {}{denied}",
            counted(errors().map(|error| 1 + error.repeats.len()).sum(), "error")
        ));
    }
}

/// Shows the filter with carets under the mistake.
pub fn query_error(mistake: &QueryError) {
    error(mistake.message());
    let (text, span) = (mistake.text(), mistake.span());
    if text.is_empty() {
        return;
    }
    let context_start = text[..span.start]
        .char_indices()
        .rev()
        .nth(CONTEXT)
        .map_or(0, |(at, _)| at);
    let (before, at_fault) = (
        printable(&text[context_start..span.start]),
        format!("{:.CONTEXT$}", &text[span.clone()]),
    );
    let (at_fault, after) = (
        printable(&at_fault),
        format!("{:.CONTEXT$}", &text[span.end..]),
    );
    say(format_args!("  {before}{at_fault}{}", printable(&after)));
    say(format_args!(
        "  {}{ERROR}{}{ERROR:#}",
        " ".repeat(before.width()),
        "^".repeat(at_fault.width().max(1))
    ));
}

pub fn summary(tables: &[TableSummary], languages: usize) -> String {
    let records = counted(tables.iter().map(|table| table.records).sum(), "record");
    format!(
        "{records} in {} and {}",
        counted(tables.len(), "table"),
        counted(languages, "language")
    )
}

pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count as u64),
        if count == 1 { "" } else { "s" }
    )
}
