//! Gathers problems, so that one run shows them all.

use std::collections::BTreeSet;

use crate::files::{Files, Place};
use crate::source::SyntaxError;
use crate::{Diagnostic, Severity};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    place: Option<Place>,
    severity: Severity,
    message: String,
    related: Option<(Place, &'static str)>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub files: Files,
    /// A set, because a file or a default that is read twice has the same faults twice.
    problems: BTreeSet<Problem>,
    error_count: usize,
}

impl Report {
    pub fn error(&mut self, place: impl Into<Option<Place>>, message: impl Into<String>) {
        self.add(Severity::Error, place, message, None);
    }

    pub fn syntax_error(&mut self, SyntaxError(place, message): SyntaxError) {
        self.error(place, message);
    }

    pub fn warning(&mut self, place: Place, message: impl Into<String>) {
        self.add(Severity::Warning, place, message, None);
    }

    /// An error that involves a second place, and what is there.
    pub fn conflict(&mut self, place: Place, message: impl Into<String>, other: Place, what: &'static str) {
        self.add(Severity::Error, place, message, Some((other, what)));
    }

    pub fn add(
        &mut self,
        severity: Severity,
        place: impl Into<Option<Place>>,
        message: impl Into<String>,
        related: Option<(Place, &'static str)>,
    ) {
        self.error_count += usize::from(severity == Severity::Error);
        self.problems.insert(Problem { place: place.into(), severity, message: message.into(), related });
    }

    /// How many errors there have been, repeats included.
    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// The problems, by file and then by line.
    pub fn finish(self) -> Vec<Diagnostic> {
        let places = self.problems.iter().flat_map(|it| [it.place, it.related.map(|(place, _)| place)]).flatten();
        let locations = self.files.locate(places);
        let locate = |Problem { place, severity, message, related }| Diagnostic {
            severity,
            location: place.map(|place| locations[&place].clone()),
            message,
            related: related.map(|(place, what)| (locations[&place].clone(), what)),
        };
        self.problems.into_iter().map(locate).collect()
    }
}

/// A user's string as messages show it: quoted, on one line, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut shown = String::from('"');
    for character in text.chars().take(SHOWN) {
        if character.is_control() { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    shown + if text.chars().nth(SHOWN).is_some() { "…\"" } else { "\"" }
}
