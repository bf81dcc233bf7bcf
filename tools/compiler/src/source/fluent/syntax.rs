//! Parses a file with the crate `fluent-syntax`, and gives each piece and each error its place.

use std::ops::Range;

use fluent_syntax::ast;
use fluent_syntax::parser::{self, ErrorKind, ParserError, Slice};

use super::nesting;
use crate::files::{Place, Text};
use crate::report::Report;
use crate::source::{SyntaxError, limits};

const MAX_LEN: usize = 64 << 20;

pub(super) type Resource<'a> = ast::Resource<Span<'a>>;
pub(super) type Pattern<'a> = ast::Pattern<Span<'a>>;
pub(super) type Variant<'a> = ast::Variant<Span<'a>>;

/// A piece of a file. The crate's tree is built of these in place of plain strings.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub text: &'a str,
    pub place: Place,
}

impl AsRef<str> for Span<'_> {
    fn as_ref(&self) -> &str {
        self.text
    }
}

/// The parser compares names, to find an argument that is given twice.
impl PartialEq for Span<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<'a> Slice<'a> for Span<'a> {
    fn slice(&self, range: Range<usize>) -> Self {
        Self {
            place: self.place.plus(range.start),
            // To describe a bad escape such as `\u00é`, the parser cuts a character in two.
            text: self.text.get(range).unwrap_or_default(),
        }
    }

    fn trim(&mut self) {
        self.text = self.text.trim_end_matches([' ', '\r', '\n']);
    }
}

/// Makes a file's text ready for [`parse`], or refuses it as past the limits.
pub(super) fn prepare(mut text: Text) -> Result<Text, SyntaxError> {
    limits::check_len(&text, MAX_LEN, "a Fluent file")?;
    // Fluent ends no line at a lone CR, so it would take such a file for one long message.
    if !text.content.contains('\n') {
        text.content = text.content.replace('\r', "\n").into();
    }
    nesting::check(&text)?;
    Ok(text)
}

/// Reports each entry that cannot be parsed, and gives the others.
pub(super) fn parse<'a>(text: &'a Text, report: &mut Report) -> Resource<'a> {
    let file = Span {
        text: &text.content,
        place: text.start,
    };
    match parser::parse_runtime(file) {
        Ok(resource) => resource,
        Err((resource, errors)) => {
            for error in &errors {
                report.syntax_error(explain(error, file));
            }
            resource
        }
    }
}

/// The parser's `error` in `file`, with advice for the usual mistakes.
fn explain(error: &ParserError, file: Span<'_>) -> SyntaxError {
    let junk = file.slice(error.slice.clone().unwrap_or_default());
    if let Some(error) = attribute_error(junk) {
        return error;
    }
    let rest = file.text.get(error.pos.start..).unwrap_or_default();
    let problem = match &error.kind {
        _ if rest.starts_with(['\t', '\u{a0}']) => {
            "found a tab or a no-break space, where only plain spaces can stand".to_owned()
        }
        _ if junk.text.starts_with(' ') => {
            "this line continues no text; start a message in the first column, and write a \
             line's first `[`, `*` or `.` as in `{\"[\"}`"
                .to_owned()
        }
        ErrorKind::ExpectedCharRange { range } if range.contains('\n') => {
            "expected a line break after `->`".to_owned()
        }
        ErrorKind::ExpectedCharRange { range } if range == "a-zA-Z" => {
            "expected a name, which starts with an ASCII letter".to_owned()
        }
        ErrorKind::ExpectedToken(token) => format!("expected `{token}`"),
        ErrorKind::ExpectedMessageField { .. } | ErrorKind::ExpectedTermField { .. } => {
            "expected a text after `=`; write an empty one as `{\"\"}`".to_owned()
        }
        ErrorKind::UnbalancedClosingBrace => {
            "this `}` closes nothing; write a brace as `{\"}\"}`".to_owned()
        }
        // The crate's own words for this are about selectors.
        ErrorKind::TermAttributeAsPlaceable => {
            "a term's attribute can only be a selector".to_owned()
        }
        other => {
            let mut sentence = other.to_string();
            sentence[..1].make_ascii_lowercase();
            sentence
        }
    };
    let place = file.place.plus(error.pos.start);
    SyntaxError(place, format!("not valid Fluent: {problem}"))
}

/// The parser drops the error in an attribute, and only says that its line starts no message. So
/// if `junk` starts with an attribute, this parses it again as a message.
fn attribute_error(junk: Span<'_>) -> Option<SyntaxError> {
    let after_dot = junk.text.trim_start_matches(' ').strip_prefix('.')?;
    if !after_dot.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    let (name, _) = after_dot.split_once('=')?;
    if name.contains('\n') {
        return None;
    }
    let attribute = junk.slice(junk.text.len() - after_dot.len()..junk.text.len());
    let (_, errors) = parser::parse_runtime(attribute).err()?;
    let first = errors.first()?;
    // An error in a later attribute is not why this one was refused.
    if first.slice.as_ref()?.start > 0 {
        return None;
    }
    Some(explain(first, attribute))
}
