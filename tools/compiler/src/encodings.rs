//! The names of text encodings, and the spellings of a line break.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// Takes the web's names, such as `shift_jis`, and those of Windows' code pages, such as `CP932`.
pub(crate) fn by_name(name: &str) -> Option<&'static Encoding> {
    if let Some(encoding) = Encoding::for_label_no_replacement(name.as_bytes()) {
        return Some(encoding);
    }
    let name = name.trim().to_ascii_lowercase();
    let number = name.strip_prefix("cp").or(name.strip_prefix("windows-"))?;
    codepage::to_encoding_no_replacement(number.parse().ok()?)
}

/// Writes each CRLF or CR as LF. Which of them a text has depends on the program that saved it.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
}
