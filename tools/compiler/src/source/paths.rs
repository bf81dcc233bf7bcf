//! The files that a source's path or glob names.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::manifest::SourceSpec;
use crate::report::Report;

/// In the byte order of their paths.
pub(super) fn matching(folder: &Path, source: &SourceSpec, report: &mut Report) -> Vec<PathBuf> {
    expand(folder, &source.path).map_err(|problem| report.error(source.place, problem)).unwrap_or_default()
}

fn expand(folder: &Path, path: &str) -> Result<Vec<PathBuf>, String> {
    let literal = folder.join(path);
    if literal.exists() || !path.contains(['*', '?', '[']) {
        return Ok(vec![literal]);
    }
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(path);
    // Hidden files are editors' and systems' leftovers, such as `._items.csv`.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options).map_err(|it| format!("`{path}`: {}", it.msg))?;
    let mut paths: Vec<PathBuf> = matches.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    paths.retain(|path| !path.is_dir());
    paths.sort_by_cached_key(|path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    if paths.is_empty() { Err(format!("no file matches {}", literal.display())) } else { Ok(paths) }
}
