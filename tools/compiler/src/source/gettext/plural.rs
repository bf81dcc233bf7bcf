//! Which plural form is for 1. It is the first in most languages, but not in Arabic, Latvian or Welsh.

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

/// Evaluates the rule in a catalog's `header` for n = 1. `None` if there is one and it cannot be read.
pub(super) fn form_for_one(header: &str) -> Option<usize> {
    let line = header.lines().find(|line| {
        line.trim_start()
            .to_ascii_lowercase()
            .starts_with("plural-forms")
    });
    let line = line.unwrap_or_default().replace(char::is_whitespace, "");
    // A template has the word in place of a rule.
    let Some((_, rule)) = line
        .split_once("plural=")
        .filter(|(_, rule)| !rule.starts_with("EXPRESSION"))
    else {
        return Some(0);
    };
    let mut rest = Rule(
        rule.split(';')
            .next()
            .filter(|rule| rule.len() <= MAX_RULE_LEN)?,
    );
    rest.conditional()
        .filter(|_| rest.0.is_empty())?
        .try_into()
        .ok()
}

/// What is left of a rule, without its spaces.
struct Rule<'a>(&'a str);

impl Rule<'_> {
    fn takes(&mut self, token: &str) -> bool {
        self.0
            .strip_prefix(token)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.takes("?") {
            return Some(condition);
        }
        let (then, otherwise) = (
            self.conditional().filter(|_| self.takes(":"))?,
            self.conditional()?,
        );
        Some(if condition != 0 { then } else { otherwise })
    }

    /// Reads operands joined by the operators of `level` or tighter.
    fn binary(&mut self, level: usize) -> Option<u64> {
        let mut left = self.operand()?;
        loop {
            let mut operators = (level..OPERATORS.len())
                .flat_map(|level| OPERATORS[level].iter().map(move |it| (level, *it)));
            let Some((level, operator)) = operators.find(|(_, operator)| self.takes(operator))
            else {
                return Some(left);
            };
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
    }

    fn operand(&mut self) -> Option<u64> {
        if self.takes("n") {
            Some(1)
        } else if self.takes("!") {
            Some((self.operand()? == 0).into())
        } else if self.takes("(") {
            self.conditional().filter(|_| self.takes(")"))
        } else {
            let digits = &self.0[..self.0.bytes().take_while(u8::is_ascii_digit).count()];
            digits.parse().ok().filter(|_| self.takes(digits))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_evaluated_as_c_would() {
        let form = |rule: &str| {
            form_for_one(&format!(
                "Language: x\nPlural-Forms: nplurals=6; plural={rule};\n"
            ))
        };
        assert_eq!(form("n != 1"), Some(0));
        assert_eq!(form("n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 5"), Some(1));
        assert_eq!(
            form("(n%10==0 || n%100>=11 && n%100<=19) ? 0 : (n%10==1 && n%100!=11) ? 1 : 2"),
            Some(1)
        );
        assert_eq!(form("7 - 2 * n - !(n > 1)"), Some(4));
        assert_eq!((form("EXPRESSION"), form_for_one("")), (Some(0), Some(0)));
        assert_eq!(
            [
                form("n ="),
                form("(n"),
                form("n % 0"),
                form(&"(".repeat(100_000)),
                form(&"(".repeat(2000))
            ],
            [None; 5]
        );
    }
}
