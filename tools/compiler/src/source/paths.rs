//! The files that a source's path or glob names.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use glob::{MatchOptions, Pattern};

const WILDCARDS: [char; 3] = ['*', '?', '['];

pub(crate) type Matches = Result<Vec<PathBuf>, String>;

/// In the byte order of their paths. A path without wildcards is given whether it exists or not.
pub(crate) fn matching(folder: &Path, path: &str) -> Matches {
    let literal = folder.join(path);
    if literal.exists() || !path.contains(WILDCARDS) {
        return Ok(vec![literal]);
    }
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(path);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options).map_err(|it| format!("`{path}`: {}", it.msg))?;
    let mut paths: Vec<PathBuf> = matches.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    paths.retain(|path| !path.is_dir() && !is_lock_file(path));
    paths.sort_by_cached_key(|path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    Ok(paths)
}

/// Excel keeps one beside each open workbook. Other programs hide their leftovers, and globs skip hidden files.
pub(crate) fn is_lock_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}
