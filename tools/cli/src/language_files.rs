//! Tells the user about the language files that a pack lacks, and those in its folder that are not its own.

use std::path::Path;

use lorepack::Pack;
use lorepack_format::names::language_file;

use crate::failure::Failure;
use crate::output::messages;

/// A sentence for each language that the pack at `path` was built with and lacks.
pub fn missing(pack: &Pack, path: &Path) -> Result<Vec<String>, Failure> {
    let describe = |tag: &String| {
        format!(
            "{} is missing, and the pack was built with `{tag}`",
            path.join(language_file(tag)).display()
        )
    };
    Ok(pack.missing_languages()?.iter().map(describe).collect())
}

/// A sentence for each stray file in the folder `path`.
pub fn strays(pack: &Pack, path: &Path) -> Result<Vec<String>, Failure> {
    let describe = |name: &String| {
        format!(
            "{} is a stray file, and not one of the pack's languages; move it or delete it",
            path.join(name).display()
        )
    };
    Ok(pack.stray_files()?.iter().map(describe).collect())
}

pub fn warn_of_missing(pack: &Pack, path: &Path) -> Result<(), Failure> {
    for problem in missing(pack, path)? {
        messages::warning(&problem);
    }
    Ok(())
}

pub fn warn_of_strays(pack: &Pack, path: &Path) -> Result<(), Failure> {
    for problem in strays(pack, path)? {
        messages::warning(&problem);
    }
    Ok(())
}

/// Fails if the pack lacks a language, with `advice` on what to do.
pub fn require_all(pack: &Pack, path: &Path, advice: &str) -> Result<(), Failure> {
    let problems = missing(pack, path)?;
    if problems.is_empty() {
        return Ok(());
    }
    Err(Failure::Other(format!("{}; {advice}", problems.join("; "))))
}

/// Warns where a language seems added or removed only on the evidence of a file that an old pack lacks.
pub fn warn_of_unrecorded(pack: &Pack, path: &Path, other: &Pack) -> Result<(), Failure> {
    if pack.built_languages()?.is_some() {
        return Ok(());
    }
    let known = [pack.languages()?, pack.missing_languages()?].concat();
    for tag in other.languages()? {
        if !known.iter().any(|it| it.eq_ignore_ascii_case(&tag)) {
            messages::warning(&format!(
                "{} has no {}, and is from lorepack 0.1.0, which does not record whether it should; it is taken to \
                 have been built without `{tag}`",
                path.display(),
                language_file(&tag)
            ));
        }
    }
    Ok(())
}
