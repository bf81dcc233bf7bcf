//! A position in a text, for the parsers that are written by hand.

use super::SyntaxError;
use crate::files::{Place, Text};
use crate::quote::quoted;

#[derive(Clone)]
pub(super) struct Scanner<'t> {
    /// The format, as a message names it.
    format: &'static str,
    text: &'t Text,
    rest: &'t str,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t Text, format: &'static str) -> Self {
        Self {
            format,
            text,
            rest: &text.content,
        }
    }

    pub fn rest(&self) -> &'t str {
        self.rest
    }

    pub fn place(&self) -> Place {
        self.text
            .start
            .plus(self.text.content.len() - self.rest.len())
    }

    /// What has been passed since [`rest`](Self::rest) gave `earlier_rest`.
    pub fn since(&self, earlier_rest: &'t str) -> &'t str {
        &earlier_rest[..earlier_rest.len() - self.rest.len()]
    }

    /// Moves past `len` bytes, and gives them.
    pub fn take(&mut self, len: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    pub fn take_char(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character.len_utf8());
        Some(character)
    }

    pub fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest.len() - self.rest.trim_start_matches(is_taken).len())
    }

    /// Moves past `token` if it is next. Returns whether it was.
    pub fn skip(&mut self, token: &str) -> bool {
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    pub fn skip_line(&mut self) {
        self.take_while(|character| !matches!(character, '\r' | '\n'));
    }

    pub fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        if self.skip(token) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{token}`")))
    }

    /// The error for what is next.
    pub fn unexpected(&self, expected: &str) -> SyntaxError {
        let found = match self.rest.split(['\r', '\n']).next() {
            _ if self.rest.is_empty() => "the end of the file".to_owned(),
            None | Some("") => "the end of the line".to_owned(),
            Some(line) => quoted(line),
        };
        self.invalid(self.place(), &format!("found {found}, expected {expected}"))
    }

    pub fn invalid(&self, place: Place, problem: &str) -> SyntaxError {
        SyntaxError(place, format!("not valid {}: {problem}", self.format))
    }
}
