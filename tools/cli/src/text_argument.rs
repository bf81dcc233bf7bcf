//! The `NAME=VALUE` of `--arg`.

use std::str::FromStr;

use lorepack::Argument;

#[derive(Clone)]
pub struct TextArgument {
    name: String,
    value: String,
}

impl FromStr for TextArgument {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        match written.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => Ok(Self {
                name: name.trim().to_owned(),
                value: value.to_owned(),
            }),
            _ => Err("expected NAME=VALUE, such as n=3"),
        }
    }
}

impl TextArgument {
    pub fn as_pair(&self) -> (&str, Argument<'_>) {
        (
            &self.name,
            self.number().unwrap_or(Argument::Text(&self.value)),
        )
    }

    /// Only a plain number is one. So `007`, `+33`, `1e3` and `inf` stay as they are typed.
    fn number(&self) -> Option<Argument<'_>> {
        let unsigned = self.value.strip_prefix('-').unwrap_or(&self.value);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        let is_plain = whole
            .parse::<u64>()
            .is_ok_and(|number| number.to_string() == whole)
            && !fraction.is_empty()
            && fraction.bytes().all(|byte| byte.is_ascii_digit());
        if !is_plain {
            return None;
        }
        match self.value.parse() {
            Ok(integer) => Some(Argument::Int(integer)),
            Err(_) => self.value.parse().ok().map(Argument::Float),
        }
    }
}
