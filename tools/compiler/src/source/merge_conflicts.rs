//! The markers that Git leaves in a file when a merge fails. Within a quoted cell or a long string,
//! and above a sheet's header, they are valid syntax.

use memchr::memmem;

use super::SyntaxError;
use crate::files::Text;

pub(super) const PROBLEM: &str =
    "found a conflict marker of Git; resolve the conflict, and remove its markers";

const START: &str = "<<<<<<< ";
const BASE: &str = "||||||| ";
const DIVIDER: &str = "=======";
const END: &str = ">>>>>>> ";

/// Refuses a file that has a whole conflict. One marker alone could be a line of a drawing.
pub(super) fn check(text: &Text) -> Result<(), SyntaxError> {
    let bytes = text.content.as_bytes();
    let Some(start) = find_line(bytes, START) else {
        return Ok(());
    };
    match find_line(&bytes[start..], END) {
        Some(_) => Err(SyntaxError(text.start.plus(start), PROBLEM.to_owned())),
        None => Ok(()),
    }
}

pub(super) fn is_marker(line: &str) -> bool {
    line == DIVIDER
        || [START, BASE, END]
            .iter()
            .any(|marker| line.starts_with(marker) || line == marker.trim_end())
}

/// The offset of the first line that starts with `marker`.
fn find_line(bytes: &[u8], marker: &str) -> Option<usize> {
    memmem::find_iter(bytes, marker)
        .find(|&offset| offset == 0 || matches!(bytes[offset - 1], b'\r' | b'\n'))
}
