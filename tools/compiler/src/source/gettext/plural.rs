//! Which plural form is for 1. It is the first in most languages, but not in Arabic, Latvian or
//! Welsh.
//!
//! A header gives the rule as an expression in C. It is evaluated as it is parsed, by precedence
//! climbing: `binary(level)` consumes only operators that bind at least as tightly as `level`, and
//! reads each right operand one level tighter. That is one pass over the rule.
//!
//! ```text
//! 7 - 2 * n - 1    `-` reads its right operand with only `*`, `/` and `%` allowed
//! 7 - 2     - 1    so `2 * n` is evaluated first, with n = 1
//! 5         - 1    and the loop then applies each `-` from the left, which gives 4
//! ```

/// The longest rule that is read, which bounds the recursion. Real ones stay under 500 bytes.
pub(super) const MAX_RULE_LEN: usize = 2000;
/// C's binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Evaluates the rule in a catalog's `header` for n = 1. `None` if there is one and it cannot be
/// read.
pub(super) fn form_for_one(header: &str) -> Option<usize> {
    let line = header.lines().find(|line| {
        line.trim_start()
            .to_ascii_lowercase()
            .starts_with("plural-forms")
    });
    let line = line.unwrap_or_default().replace(char::is_whitespace, "");
    let Some((_, rest)) = line.split_once("plural=") else {
        return Some(0);
    };
    // A template has this word in place of a rule.
    if rest.starts_with("EXPRESSION") {
        return Some(0);
    }
    let rule = rest.split(';').next()?;
    if rule.len() > MAX_RULE_LEN {
        return None;
    }
    let mut parser = Parser { rest: rule };
    let form = parser.conditional()?;
    if !parser.rest.is_empty() {
        return None;
    }
    form.try_into().ok()
}

struct Parser<'a> {
    /// What is left of the rule, which has no spaces.
    rest: &'a str,
}

impl Parser<'_> {
    /// Moves past `token` if it comes next. Returns whether it did.
    fn skip(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(token)?;
        Some(())
    }

    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.skip("?") {
            return Some(condition);
        }
        let if_true = self.conditional()?;
        self.expect(":")?;
        let if_false = self.conditional()?;
        Some(if condition != 0 { if_true } else { if_false })
    }

    /// Reads an operator of `min_level` or tighter, if one comes next, and returns its level too.
    fn operator(&mut self, min_level: usize) -> Option<(usize, &'static str)> {
        for (level, operators) in OPERATORS.iter().enumerate().skip(min_level) {
            for operator in *operators {
                if self.skip(operator) {
                    return Some((level, operator));
                }
            }
        }
        None
    }

    /// Reads operands joined by the operators of `min_level` or tighter.
    fn binary(&mut self, min_level: usize) -> Option<u64> {
        let mut left = self.operand()?;
        while let Some((level, operator)) = self.operator(min_level) {
            let right = self.binary(level + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.skip("n") {
            Some(1)
        } else if self.skip("!") {
            Some((self.operand()? == 0).into())
        } else if self.skip("(") {
            let value = self.conditional()?;
            self.expect(")")?;
            Some(value)
        } else {
            let digit_count = self.rest.bytes().take_while(u8::is_ascii_digit).count();
            let (digits, rest) = self.rest.split_at(digit_count);
            self.rest = rest;
            digits.parse().ok()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(rule: &str) -> Option<usize> {
        let header = format!("Language: x\nPlural-Forms: nplurals=6; plural={rule};\n");
        form_for_one(&header)
    }

    #[test]
    fn plural_rules_are_evaluated_as_in_c() {
        assert_eq!(form("n != 1"), Some(0));
        assert_eq!(form("n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 5"), Some(1));
        assert_eq!(
            form("(n%10==0 || n%100>=11 && n%100<=19) ? 0 : (n%10==1 && n%100!=11) ? 1 : 2"),
            Some(1)
        );
        assert_eq!(form("7 - 2 * n - !(n > 1)"), Some(4));
    }

    #[test]
    fn a_header_without_a_plural_rule_gives_the_first_form() {
        assert_eq!(form("EXPRESSION"), Some(0));
        assert_eq!(form_for_one(""), Some(0));
    }

    #[test]
    fn malformed_and_overlong_plural_rules_are_refused() {
        for rule in [
            "n =",
            "(n",
            "n % 0",
            &"(".repeat(100_000),
            &"(".repeat(2000),
        ] {
            assert_eq!(form(rule), None, "{rule:.20}");
        }
    }
}
