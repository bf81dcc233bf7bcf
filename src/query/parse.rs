//! The filter language.
//!
//! ```text
//! any   = all { "or" all }
//! all   = term { "and" term }
//! term  = "not" term | "(" any ")" | path "[" any "]" | path operator value | path "in" "[" [ value { "," value } ] "]"
//! ```

use super::filter::{Expr, Operand, Operator, Term};
use super::{MAX_FILTER_DEPTH, MAX_FILTER_LEN, too_deep};
use crate::error::Snippet;
use crate::{Error, Result, Scalar};

pub(super) fn parse(text: &str) -> Result<Expr> {
    if text.len() > MAX_FILTER_LEN {
        return Err(Snippet::whole("").error(format!(
            "a filter can be {MAX_FILTER_LEN} bytes long at most"
        )));
    }
    let mut parser = Parser {
        source: Snippet::whole(text),
        text,
        at: 0,
    };
    if parser.rest().is_empty() {
        return Ok(Expr::And(Vec::new()));
    }
    let expr = parser.any(0)?;
    if parser.rest().is_empty() {
        Ok(expr)
    } else {
        Err(parser.expected("`and`, `or` or the end of the filter"))
    }
}

struct Parser<'a> {
    source: Snippet,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Expr> {
        self.chain("or", Expr::Or, |parser| {
            parser.chain("and", Expr::And, |parser| parser.term(depth))
        })
    }

    fn chain(
        &mut self,
        keyword: &str,
        combine: fn(Vec<Expr>) -> Expr,
        parse: impl Fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut terms = vec![parse(self)?];
        while self.eat_keyword(keyword) {
            terms.push(parse(self)?);
        }
        Ok(if terms.len() == 1 {
            terms.remove(0)
        } else {
            combine(terms)
        })
    }

    fn term(&mut self, depth: usize) -> Result<Expr> {
        if depth > MAX_FILTER_DEPTH {
            return Err(too_deep(&self.next_token()));
        }
        if self.eat_keyword("not") {
            return Ok(Expr::Not(Box::new(self.term(depth + 1)?)));
        }
        if self.eat("(") {
            return self.closed_by(")", depth);
        }
        let path = self.path()?;
        if self.eat("[") {
            return Ok(Expr::Any {
                path,
                inner: Box::new(self.closed_by("]", depth)?),
            });
        }
        if self.eat_keyword("in") {
            return Ok(Expr::Test {
                path,
                operator: Operator::Equal,
                operands: self.list()?,
            });
        }
        let is_negated = self.eat("!=");
        let operator = if is_negated {
            Operator::Equal
        } else {
            self.operator()?
        };
        let test = Expr::Test {
            path,
            operator,
            operands: vec![self.operand()?],
        };
        Ok(if is_negated {
            Expr::Not(Box::new(test))
        } else {
            test
        })
    }

    fn closed_by(&mut self, bracket: &str, depth: usize) -> Result<Expr> {
        let inner = self.any(depth + 1)?;
        if self.eat(bracket) {
            Ok(inner)
        } else {
            Err(self.expected(&format!("`and`, `or` or `{bracket}`")))
        }
    }

    fn path(&mut self) -> Result<Snippet> {
        let (mut len, mut is_quoted) = (0, false);
        for character in self.rest().chars() {
            is_quoted ^= character == '`';
            if !(is_quoted || character == '`' || is_word_char(character)) {
                break;
            }
            len += character.len_utf8();
        }
        match (len, is_quoted) {
            (0, _) => Err(self.expected("a field")),
            (_, true) => Err(self.take(len).error("this ` is never closed")),
            _ => Ok(self.take(len)),
        }
    }

    fn operator(&mut self) -> Result<Operator> {
        use Operator::{AtLeast, AtMost, Contains, Equal, Greater, Less, Starts};
        if self.eat_keyword(Starts.symbol()) {
            return Ok(Starts);
        }
        if self.eat("==") {
            return Ok(Equal);
        }
        let found = [AtMost, AtLeast, Less, Greater, Equal, Contains]
            .into_iter()
            .find(|it| self.eat(it.symbol()));
        found.ok_or_else(|| self.expected("one of = != < <= > >= ~ starts in"))
    }

    fn list(&mut self) -> Result<Vec<Operand>> {
        if !self.eat("[") {
            return Err(self.expected("a list such as [1, 2]"));
        }
        let mut operands = Vec::new();
        while !self.eat("]") {
            operands.push(self.operand()?);
            if !self.eat(",") && !self.rest().starts_with(']') {
                return Err(self.expected("`,` or `]`"));
            }
        }
        Ok(operands)
    }

    fn operand(&mut self) -> Result<Operand> {
        if self.rest().starts_with('"') {
            return self.string();
        }
        let word = self.word();
        let term = match word.strip_prefix('?') {
            Some(number) => number.parse().ok().map(Term::Parameter),
            None if word.eq_ignore_ascii_case("null") => Some(Term::Value(Scalar::Null)),
            None => Scalar::parse(&word.to_ascii_lowercase()).map(Term::Value),
        };
        let quoted = if word.starts_with(char::is_alphabetic) {
            format!(", such as \"{word:.40}\"")
        } else {
            String::new()
        };
        let expected =
            || format!("a number, true, false, null, ?1 or a string in double quotes{quoted}");
        let term = term.ok_or_else(|| self.expected(&expected()))?;
        Ok(Operand {
            term,
            place: Some(self.take(word.len())),
        })
    }

    fn string(&mut self) -> Result<Operand> {
        let (literal, mut string, mut done) = (self.rest(), String::new(), 1);
        loop {
            let Some(plain_len) = literal[done..].find(['"', '\\']) else {
                return Err(self
                    .take(literal.len())
                    .error("this string is never closed"));
            };
            string.push_str(&literal[done..done + plain_len]);
            done += plain_len;
            if literal[done..].starts_with('"') {
                return Ok(Operand {
                    term: Term::Value(string.into()),
                    place: Some(self.take(done + 1)),
                });
            }
            let (character, len) = unescape(&literal[done..]).ok_or_else(|| {
                let message =
                    r#"expected one of \" \\ \/ \b \f \n \r \t, or a whole character as \uXXXX"#;
                self.source
                    .part(self.at + done..self.at + done + 1)
                    .error(message)
            })?;
            string.push(character);
            done += len;
        }
    }

    /// What is left, from the next token on.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        &rest[..rest
            .find(|character| !is_word_char(character))
            .unwrap_or(rest.len())]
    }

    fn take(&mut self, len: usize) -> Snippet {
        self.at += len;
        self.source.part(self.at - len..self.at)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.rest().starts_with(symbol);
        self.at += if is_next { symbol.len() } else { 0 };
        is_next
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_next = self.word().eq_ignore_ascii_case(keyword)
            && !self.rest()[keyword.len()..].starts_with('`');
        self.at += if is_next { keyword.len() } else { 0 };
        is_next
    }

    fn next_token(&mut self) -> Snippet {
        let len = self
            .word()
            .len()
            .max(self.rest().chars().next().map_or(0, char::len_utf8));
        self.source.part(self.at..self.at + len)
    }

    fn expected(&mut self, what: &str) -> Error {
        let token = self.next_token();
        match token.as_str() {
            "" => token.error(format!("the filter ends too soon; expected {what}")),
            found => token.error(format!("found `{found:.40}`, expected {what}")),
        }
    }
}

/// Words are names, paths, keywords and numbers. There is no arithmetic, so `-` and `+` belong to them.
fn is_word_char(character: char) -> bool {
    let is_symbol = character.is_ascii() && !character.is_ascii_alphanumeric();
    !character.is_whitespace() && (!is_symbol || "_-+.$?".contains(character))
}

/// The character and the length of the JSON escape at the start of `text`.
fn unescape(text: &str) -> Option<(char, usize)> {
    let unit_at = |start: usize| {
        let digits = text
            .get(start..start + 6)?
            .strip_prefix("\\u")
            .filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let character = match text.as_bytes().get(1)? {
        byte @ (b'"' | b'\\' | b'/') => char::from(*byte),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let character = char::decode_utf16([0, 6].into_iter().map_while(unit_at))
                .next()?
                .ok()?;
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(expr: &Expr) -> String {
        let all = |terms: &[Expr], between| {
            format!(
                "({})",
                terms.iter().map(outline).collect::<Vec<_>>().join(between)
            )
        };
        match expr {
            Expr::Test {
                path,
                operator,
                operands,
            } => {
                let operands = operands.iter().map(|operand| match &operand.term {
                    Term::Value(value) => value.to_string(),
                    Term::Parameter(number) => format!("?{number}"),
                });
                format!(
                    "{}{}{}",
                    path.as_str(),
                    operator.symbol(),
                    operands.collect::<Vec<_>>().join(",")
                )
            }
            Expr::Any { path, inner } => format!("{}[{}]", path.as_str(), outline(inner)),
            Expr::Not(inner) => format!("!{}", outline(inner)),
            Expr::And(terms) => all(terms, " & "),
            Expr::Or(terms) => all(terms, " | "),
        }
    }

    #[test]
    fn filters_parse() {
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
            ("  ", "()"),
        ] {
            assert_eq!(outline(&parse(text).unwrap()), parsed);
        }
    }

    #[test]
    fn mistakes_are_pointed_at() {
        for (text, at_fault, message) in [
            ("level 3", "3", "expected one of ="),
            ("name ~ ambre", "ambre", "double quotes"),
            ("name ~ 'ambre'", "'", "double quotes"),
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
    fn limits_are_refused_before_the_stack_runs_out() {
        for text in [
            "(".repeat(100_000),
            "not ".repeat(100_000),
            "a[".repeat(100_000),
            " ".repeat(MAX_FILTER_LEN + 1),
        ] {
            assert!(parse(&text).unwrap_err().to_string().contains("at most"));
        }
    }
}
