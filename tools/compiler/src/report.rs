//! Gathers problems, so that one run shows them all.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{Files, Place};
use crate::source::SyntaxError;
use crate::{Diagnostic, Severity};

/// What looks like a mistake, but need not be one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    Banner,
    BareNumber,
    CutShort,
    Dropped,
    IdleOperation,
    IgnoredTag,
    MissingCatalog,
    NearName,
    NoRows,
    OtherVariant,
    Overridden,
    RepeatedHeader,
    RepeatedId,
    SpacedKey,
    StrayEscape,
    StrayQuote,
    Unsupplied,
    Untranslated,
    UnusedCatalog,
}

impl Doubt {
    fn name(self) -> &'static str {
        match self {
            Self::Banner => "banner",
            Self::BareNumber => "bare-number",
            Self::CutShort => "cut-short",
            Self::Dropped => "dropped",
            Self::IdleOperation => "idle-operation",
            Self::IgnoredTag => "ignored-tag",
            Self::MissingCatalog => "missing-catalog",
            Self::NearName => "near-name",
            Self::NoRows => "no-rows",
            Self::OtherVariant => "other-variant",
            Self::Overridden => "overridden",
            Self::RepeatedHeader => "repeated-header",
            Self::RepeatedId => "repeated-id",
            Self::SpacedKey => "spaced-key",
            Self::StrayEscape => "stray-escape",
            Self::StrayQuote => "stray-quote",
            Self::Unsupplied => "unsupplied",
            Self::Untranslated => "untranslated",
            Self::UnusedCatalog => "unused-catalog",
        }
    }
}

/// A second place that bears on a problem, and what is there.
pub(crate) type Related = Option<(Place, &'static str)>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    place: Option<Place>,
    /// Unless it is an error, its kind and its subject. Those that share both are summed up.
    doubt: Option<(Doubt, String)>,
    message: String,
    related: Related,
}

#[derive(Default)]
pub(crate) struct Report {
    pub files: Files,
    denies_warnings: bool,
    /// A set, because a file or a default that is read twice has the same faults twice.
    problems: BTreeSet<Problem>,
    error_count: usize,
}

impl Report {
    pub fn new(denies_warnings: bool) -> Self {
        Self { denies_warnings, ..Self::default() }
    }

    pub fn error(&mut self, place: impl Into<Option<Place>>, message: impl Into<String>) {
        self.add(None, place.into(), message.into(), None);
    }

    pub fn syntax_error(&mut self, SyntaxError(place, message): SyntaxError) {
        self.error(place, message);
    }

    /// An error that involves a second place, and what is there.
    pub fn conflict(&mut self, place: Place, message: impl Into<String>, other: Place, what: &'static str) {
        self.add(None, Some(place), message.into(), Some((other, what)));
    }

    /// An object has the member `name` at both these places.
    pub fn twice(&mut self, name: &str, first: Place, second: Place) {
        self.conflict(second, format!("found `{name}` twice, expected it once"), first, "the first");
    }

    /// `subject` is the field or name that it is about, or empty if all of its kind are alike.
    pub fn warning(&mut self, doubt: Doubt, subject: &str, place: Place, message: impl Into<String>, related: Related) {
        self.add(Some((doubt, subject.to_owned())), Some(place), message.into(), related);
    }

    /// Takes back the warnings of a kind and a subject in one file, when another message says it all.
    pub fn retract(&mut self, doubt: Doubt, subject: &str, file: usize) {
        let is_in_file = |problem: &Problem| problem.place.is_some_and(|place| place.file() == file);
        self.problems
            .retain(|it| !is_in_file(it) || it.doubt.as_ref().is_none_or(|it| (it.0, &*it.1) != (doubt, subject)));
    }

    fn add(&mut self, doubt: Option<(Doubt, String)>, place: Option<Place>, message: String, related: Related) {
        self.error_count += usize::from(doubt.is_none());
        self.problems.insert(Problem { place, doubt, message, related });
    }

    /// How many errors there have been, repeats included. Denied warnings do not count, since they cost no rows.
    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    fn severity(&self, problem: &Problem) -> Severity {
        match problem.doubt {
            Some((Doubt::Dropped, _)) => Severity::Note,
            Some(_) if !self.denies_warnings => Severity::Warning,
            _ => Severity::Error,
        }
    }

    pub fn stops_the_build(&self) -> bool {
        self.problems.iter().any(|problem| self.severity(problem) == Severity::Error)
    }

    /// The problems, by file and then by line.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let places = self.problems.iter().flat_map(|it| [it.place, it.related.map(|(place, _)| place)]).flatten();
        let locations = self.files.locate(places);
        let (mut diagnostics, mut first_of_kind) = (Vec::<Diagnostic>::new(), BTreeMap::<_, usize>::new());
        for problem in &self.problems {
            let diagnostic = Diagnostic {
                severity: self.severity(problem),
                kind: problem.doubt.as_ref().map(|(doubt, _)| doubt.name()),
                location: problem.place.map(|place| locations[&place].clone()),
                message: problem.message.clone(),
                related: problem.related.map(|(place, what)| (locations[&place].clone(), what)),
                repeats: Vec::new(),
            };
            let first = problem.doubt.as_ref().map(|doubt| *first_of_kind.entry(doubt).or_insert(diagnostics.len()));
            match first.and_then(|first| diagnostics.get_mut(first)) {
                Some(first) => first.repeats.push(diagnostic),
                None => diagnostics.push(diagnostic),
            }
        }
        diagnostics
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
