//! One item of `--sort`.

/// A path, which can be followed by `:asc` or `:desc`.
#[derive(Clone)]
pub struct SortKey {
    pub path: String,
    pub is_descending: bool,
}

impl From<&str> for SortKey {
    fn from(text: &str) -> Self {
        let text = text.trim();
        let (path, is_descending) = match text.rsplit_once(':') {
            Some((path, order)) if order.eq_ignore_ascii_case("desc") => (path, true),
            Some((path, order)) if order.eq_ignore_ascii_case("asc") => (path, false),
            _ => (text, false),
        };
        Self {
            path: path.to_owned(),
            is_descending,
        }
    }
}
