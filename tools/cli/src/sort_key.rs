//! One item of `--sort`.

use std::str::FromStr;

/// A path, which can be followed by `:asc` or `:desc`.
#[derive(Clone)]
pub struct SortKey {
    pub path: String,
    pub is_descending: bool,
}

impl FromStr for SortKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (path, is_descending) = match text.rsplit_once(':') {
            Some((path, order)) if order.eq_ignore_ascii_case("desc") => (path, true),
            Some((path, order)) if order.eq_ignore_ascii_case("asc") => (path, false),
            // A name with a colon of its own ends in a backtick.
            Some((_, order)) if !order.contains('`') => {
                return Err(format!("found `:{order}`, expected `:asc` or `:desc`"));
            }
            _ => (text, false),
        };
        Ok(Self {
            path: path.to_owned(),
            is_descending,
        })
    }
}
