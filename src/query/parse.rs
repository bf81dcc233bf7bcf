//! A recursive-descent parser for the filter language.
//!
//! ```text
//! or   = and { "or" and }
//! and  = term { "and" term }
//! term = "not" term
//!      | "(" or ")"
//!      | path "[" or "]"
//!      | path "in" "[" [ operand { "," operand } [ "," ] ] "]"
//!      | path operator operand
//! ```

use super::filter::{Expr, Operand, OperandKind, Operator};
use super::{MAX_FILTER_DEPTH, MAX_FILTER_LEN, too_deep};
use crate::error::Snippet;
use crate::{Error, Result, Scalar};

/// The operators that are not words. Each comes before any that is a prefix of it.
const OPERATOR_SYMBOLS: [(&str, Operator); 7] = [
    ("==", Operator::Equal),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
    ("~", Operator::Contains),
];

/// The length of `\uXXXX`.
const UNICODE_ESCAPE_LEN: usize = 6;

pub(super) fn parse(text: &str) -> Result<Expr> {
    if text.len() > MAX_FILTER_LEN {
        let problem = format!("a filter can be {MAX_FILTER_LEN} bytes long at most");
        return Err(Snippet::whole("").error(problem));
    }
    let mut parser = Parser {
        source: Snippet::whole(text),
        text,
        position: 0,
    };
    // An empty filter matches every record.
    if parser.rest().is_empty() {
        return Ok(Expr::And(Vec::new()));
    }
    let expr = parser.parse_or(0)?;
    if !parser.rest().is_empty() {
        return Err(parser.expected("`and`, `or` or the end of the filter"));
    }
    Ok(expr)
}

struct Parser<'a> {
    /// A shared copy of `text`, into which paths, operands and errors point.
    source: Snippet,
    text: &'a str,
    /// The offset of the first byte that has not been consumed.
    position: usize,
}

impl<'a> Parser<'a> {
    fn parse_or(&mut self, depth: usize) -> Result<Expr> {
        let mut terms = vec![self.parse_and(depth)?];
        while self.eat_keyword("or") {
            terms.push(self.parse_and(depth)?);
        }
        if terms.len() == 1 {
            return Ok(terms.remove(0));
        }
        Ok(Expr::Or(terms))
    }

    fn parse_and(&mut self, depth: usize) -> Result<Expr> {
        let mut terms = vec![self.parse_term(depth)?];
        while self.eat_keyword("and") {
            terms.push(self.parse_term(depth)?);
        }
        if terms.len() == 1 {
            return Ok(terms.remove(0));
        }
        Ok(Expr::And(terms))
    }

    fn parse_term(&mut self, depth: usize) -> Result<Expr> {
        if depth > MAX_FILTER_DEPTH {
            return Err(too_deep(&self.peek_token()));
        }
        if self.eat_keyword("not") {
            let inner = self.parse_term(depth + 1)?;
            return Ok(Expr::Not(Box::new(inner)));
        }
        if self.eat("(") {
            return self.parse_group(")", depth);
        }
        let path = self.parse_path()?;
        if self.eat("[") {
            let inner = Box::new(self.parse_group("]", depth)?);
            return Ok(Expr::Any { path, inner });
        }
        self.parse_test(path)
    }

    /// Parses what follows an opening bracket, up to and including `closing_bracket`.
    fn parse_group(&mut self, closing_bracket: &str, depth: usize) -> Result<Expr> {
        let inner = self.parse_or(depth + 1)?;
        if !self.eat(closing_bracket) {
            return Err(self.expected(&format!("`and`, `or` or `{closing_bracket}`")));
        }
        Ok(inner)
    }

    /// Parses the operator and the operands that follow `path`.
    fn parse_test(&mut self, path: Snippet) -> Result<Expr> {
        if self.eat_keyword("in") {
            return Ok(Expr::Test {
                path,
                operator: Operator::Equal,
                operands: self.parse_list()?,
            });
        }
        if self.eat("!=") {
            let is_equal = Expr::Test {
                path,
                operator: Operator::Equal,
                operands: vec![self.parse_operand()?],
            };
            return Ok(Expr::Not(Box::new(is_equal)));
        }
        let operator = self.parse_operator()?;
        let operands = vec![self.parse_operand()?];
        Ok(Expr::Test {
            path,
            operator,
            operands,
        })
    }

    /// Only finds where the path ends. It is split into names when it is resolved.
    fn parse_path(&mut self) -> Result<Snippet> {
        let mut len = 0;
        let mut is_in_backticks = false;
        for character in self.rest().chars() {
            if character == '`' {
                is_in_backticks = !is_in_backticks;
            } else if !is_in_backticks && !is_word_char(character) {
                break;
            }
            len += character.len_utf8();
        }
        if len == 0 {
            return Err(self.expected("a field"));
        }
        let path = self.take(len);
        if is_in_backticks {
            return Err(path.error("this ` is never closed"));
        }
        Ok(path)
    }

    fn parse_operator(&mut self) -> Result<Operator> {
        if self.eat_keyword(Operator::Starts.symbol()) {
            return Ok(Operator::Starts);
        }
        for (symbol, operator) in OPERATOR_SYMBOLS {
            if self.eat(symbol) {
                return Ok(operator);
            }
        }
        Err(self.expected("one of = != < <= > >= ~ starts in"))
    }

    fn parse_list(&mut self) -> Result<Vec<Operand>> {
        if !self.eat("[") {
            return Err(self.expected("a list such as [1, 2]"));
        }
        let mut operands = Vec::new();
        while !self.eat("]") {
            operands.push(self.parse_operand()?);
            if !self.eat(",") && !self.rest().starts_with(']') {
                return Err(self.expected("`,` or `]`"));
            }
        }
        Ok(operands)
    }

    fn parse_operand(&mut self) -> Result<Operand> {
        for quote in ['\'', '"'] {
            if self.rest().starts_with(quote) {
                return self.parse_string(quote);
            }
        }
        let word = self.peek_word();
        let Some(kind) = unquoted_operand(word) else {
            let mut wanted = "a number, true, false, null, ?1 or a string in quotes".to_owned();
            if word.starts_with(char::is_alphabetic) {
                wanted.push_str(&format!(", such as '{word:.40}'"));
            }
            return Err(self.expected(&wanted));
        };
        let place = Some(self.take(word.len()));
        Ok(Operand { kind, place })
    }

    /// Parses a string that stands between two of `quote`, with JSON's escapes and `\'`.
    fn parse_string(&mut self, quote: char) -> Result<Operand> {
        let rest = self.rest();
        let mut string = String::new();
        // The offset into `rest`, which starts after the opening quote.
        let mut offset = 1;
        loop {
            let Some(plain_len) = rest[offset..].find([quote, '\\']) else {
                return Err(self.take(rest.len()).error("this string is never closed"));
            };
            string.push_str(&rest[offset..offset + plain_len]);
            offset += plain_len;
            if rest[offset..].starts_with(quote) {
                break;
            }

            let Some((character, escape_len)) = unescape(&rest[offset..]) else {
                let backslash = self.position + offset;
                let problem =
                    r#"expected one of \' \" \\ \/ \b \f \n \r \t, or a whole character as \uXXXX"#;
                return Err(self.source.part(backslash..backslash + 1).error(problem));
            };
            string.push(character);
            offset += escape_len;
        }
        Ok(Operand {
            kind: OperandKind::Literal(string.into()),
            place: Some(self.take(offset + 1)),
        })
    }

    /// Skips white space, and returns the text that is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    /// The next word, which is empty if something else comes next.
    fn peek_word(&mut self) -> &'a str {
        let rest = self.rest();
        match rest.find(|character| !is_word_char(character)) {
            Some(end) => &rest[..end],
            None => rest,
        }
    }

    /// The next word, or else the next character, for an error to point at.
    fn peek_token(&mut self) -> Snippet {
        let mut len = self.peek_word().len();
        if len == 0 {
            len = self.rest().chars().next().map_or(0, char::len_utf8);
        }
        self.source.part(self.position..self.position + len)
    }

    /// Consumes the next `len` bytes.
    fn take(&mut self, len: usize) -> Snippet {
        let start = self.position;
        self.position += len;
        self.source.part(start..self.position)
    }

    /// Consumes `symbol` if it comes next, and tells whether it did.
    fn eat(&mut self, symbol: &str) -> bool {
        if !self.rest().starts_with(symbol) {
            return false;
        }
        self.position += symbol.len();
        true
    }

    /// Like `eat`, for a whole word in any case.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        if !self.peek_word().eq_ignore_ascii_case(keyword) {
            return false;
        }
        // A backtick right after the word makes it the start of a path.
        if self.rest()[keyword.len()..].starts_with('`') {
            return false;
        }
        self.position += keyword.len();
        true
    }

    /// An error that says what was `wanted` in place of the next token.
    fn expected(&mut self, wanted: &str) -> Error {
        let token = self.peek_token();
        let found = token.as_str();
        if found.is_empty() {
            return token.error(format!("the filter ends too soon; expected {wanted}"));
        }
        let mut problem = format!("found `{found:.40}`, expected {wanted}");
        for (quote, other_quotes) in [('\'', "double"), ('"', "single")] {
            if self.is_after_early_quote(quote) {
                problem.push_str(&format!(
                    "; for a {quote} within a string, write \\{quote}, put the string in \
                     {other_quotes} quotes, or give it as a parameter such as ?1"
                ));
            }
        }
        token.error(problem)
    }

    /// Whether the last string seems to have been ended by a `quote` that was meant as part of it,
    /// as in `'Miner's Pick'` or `'Miners' Guild'`.
    fn is_after_early_quote(&self, quote: char) -> bool {
        let (before, after) = self.text.split_at(self.position);
        if !before.trim_end().ends_with(quote) {
            return false;
        }
        let later_quotes = after.matches(quote).count();
        let touches_quote = before.ends_with(quote);
        later_quotes % 2 == 1 || (touches_quote && later_quotes > 0)
    }
}

/// Words are names, paths, keywords and numbers. There is no arithmetic, so `-` and `+` belong to
/// words too.
fn is_word_char(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || "_-+.$?".contains(character)
    } else {
        !character.is_whitespace()
    }
}

/// Reads a parameter, `null`, a Boolean or a number.
fn unquoted_operand(word: &str) -> Option<OperandKind> {
    if let Some(number) = word.strip_prefix('?') {
        return Some(OperandKind::Parameter(number.parse().ok()?));
    }
    if word.eq_ignore_ascii_case("null") {
        return Some(OperandKind::Literal(Scalar::Null));
    }
    Scalar::parse(&word.to_ascii_lowercase()).map(OperandKind::Literal)
}

/// The character that the JSON escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let character = match text.as_bytes().get(1)? {
        byte @ (b'\'' | b'"' | b'\\' | b'/') => char::from(*byte),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return unescape_unicode(text),
    };
    Some((character, 2))
}

/// Reads one `\uXXXX`, or two if they form a surrogate pair.
fn unescape_unicode(text: &str) -> Option<(char, usize)> {
    let first = utf16_unit(text, 0)?;
    let second = utf16_unit(text, UNICODE_ESCAPE_LEN);
    let units = std::iter::once(first).chain(second);
    let character = char::decode_utf16(units).next()?.ok()?;
    Some((character, UNICODE_ESCAPE_LEN * character.len_utf16()))
}

/// The value of the `\uXXXX` at offset `start` of `text`, if there is one.
fn utf16_unit(text: &str, start: usize) -> Option<u16> {
    let escape = text.get(start..start + UNICODE_ESCAPE_LEN)?;
    let digits = escape.strip_prefix("\\u")?;
    // `from_str_radix` would accept a sign.
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A compact spelling of the tree that shows its grouping.
    fn outline(expr: &Expr) -> String {
        match expr {
            Expr::Test {
                path,
                operator,
                operands,
            } => {
                let operands: Vec<String> = operands.iter().map(Operand::spelling).collect();
                format!(
                    "{}{}{}",
                    path.as_str(),
                    operator.symbol(),
                    operands.join(",")
                )
            }
            Expr::Any { path, inner } => format!("{}[{}]", path.as_str(), outline(inner)),
            Expr::Not(inner) => format!("!{}", outline(inner)),
            Expr::And(terms) => outline_terms(terms, " & "),
            Expr::Or(terms) => outline_terms(terms, " | "),
        }
    }

    fn outline_terms(terms: &[Expr], separator: &str) -> String {
        let terms: Vec<String> = terms.iter().map(outline).collect();
        format!("({})", terms.join(separator))
    }

    fn error_message(text: &str) -> String {
        match parse(text) {
            Err(Error::Query(error)) => error.message().to_owned(),
            _ => panic!("`{text:.40}` gave no query error"),
        }
    }

    #[test]
    fn valid_filters_parse_to_the_expected_tree() {
        for (text, parsed) in [
            ("a=1 or not b<=2 and c>-3.5e2", "(a=1 | (!b<=2 & c>-350.0))"),
            (
                "NOT(a==1 OR b!=NULL)And c=True",
                "(!(a=1 | !b=null) & c=true)",
            ),
            (
                "drops[item.name~?1 and n in[1,2,]]",
                "drops[(item.name~?1 & n=1,2)]",
            ),
            (
                "`max hp`.`not` starts \"a\" and 名前 in []",
                "(`max hp`.`not`starts\"a\" & 名前=)",
            ),
            (
                "notes = 1 and order = 18446744073709551615.0",
                "(notes=1 & order=18446744073709551615)",
            ),
            (r#"a = "\"\\\n\u00e9\ud83d\udc09""#, r#"a="\"\\\né🐉""#),
            (r#"a in ['l\'eau', '"', "'"]"#, r#"a="l'eau","\"","'""#),
            ("  ", "()"),
        ] {
            assert_eq!(outline(&parse(text).unwrap()), parsed);
        }
    }

    #[test]
    fn a_syntax_error_points_at_the_token_at_fault() {
        for (text, at_fault, message) in [
            ("level 3", "3", "expected one of ="),
            ("name ~ ambre", "ambre", "in quotes, such as 'ambre'"),
            ("name ~ 'amb\"", "'amb\"", "never closed"),
            ("name ~ \"amb", "\"amb", "never closed"),
            (r#"a = "é\ud83d""#, "\\", "whole character"),
            ("a = 1 && b = 2", "&", "`and`, `or`"),
            ("(a = 1", "", "ends too soon"),
            ("a in [1 2]", "2", "`,` or `]`"),
            ("a = nan", "nan", "a number"),
        ] {
            let Err(Error::Query(error)) = parse(text) else {
                panic!("{text} was accepted")
            };
            assert_eq!(&text[error.span()], at_fault, "{text}");
            assert!(error.message().contains(message), "{error}");
        }
    }

    #[test]
    fn a_quote_within_a_string_gets_a_hint() {
        let hint = r"write \', put the string in double quotes, or give it as a parameter";
        for text in [
            "a = 'Miner's Pick'",
            "a in ['Miners' Guild']",
            "a = 'rock 'n' roll'",
        ] {
            assert!(error_message(text).contains(hint), "{text}");
        }
        assert!(error_message(r#"a = "the "big" one""#).contains("in single quotes"));
        assert!(!error_message("a = 'x' b = 'y'").contains(hint));
    }

    #[test]
    fn deep_nesting_is_refused_before_the_stack_runs_out() {
        for opening in ["(", "not ", "a["] {
            let message = error_message(&opening.repeat(100_000));
            assert_eq!(message, "a filter can be nested 100 deep at most");
        }
    }

    #[test]
    fn a_filter_over_the_length_limit_is_refused() {
        let message = error_message(&" ".repeat(MAX_FILTER_LEN + 1));
        assert_eq!(message, "a filter can be 1048576 bytes long at most");
    }
}
