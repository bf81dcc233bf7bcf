//! A catalog's source that matches no file. Its path may be misspelt, or its files may be still with the translators.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::Catalog;
use super::language::primary_subtag;
use crate::manifest::{LANGUAGE_MARK, Manifest, SourceSpec};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

/// How many folders down a misplaced file is looked for.
const SEARCH_DEPTH: usize = 4;

impl Catalog {
    /// Reports the sources that match no file, once every file of the game has been read. It is an error if a file
    /// that nothing reads looks like one of theirs, and a warning if there is no translation to lose.
    pub fn report_unmatched_sources(&self, name: &str, manifest: &Manifest, report: &mut Report) {
        for source in &self.unmatched_sources {
            if source.allowed.contains(ProblemKind::MissingCatalog) {
                continue;
            }
            let lack = format!("catalog {name}: no file matches {} in any language", source.path);
            let problem = |message| Problem::new(ProblemKind::MissingCatalog, &source.path, source.place, message);
            if !source.path.contains(LANGUAGE_MARK) {
                report.refuse_unless_allowed(problem(lack), source.allowed, "it is still to come");
            } else if let Some(file) = unread_translation(source, manifest, report) {
                let message = format!("{lack}, and nothing reads {}; check the path and each `code`", file.display());
                report.refuse_unless_allowed(problem(message), source.allowed, "its files are still to come");
            } else {
                report.warn(problem(lack), source.allowed);
            }
        }
    }
}

/// A file that nothing reads, has the source's extension, and has one of the pack's languages in its path.
fn unread_translation(source: &SourceSpec, manifest: &Manifest, report: &Report) -> Option<PathBuf> {
    let pattern = Path::new(".").join(&manifest.folder).join(&source.path);
    let extension = pattern.extension()?;
    let nearest_folder = pattern.ancestors().find(|above| above.is_dir())?;
    let tags = manifest.schema.languages.iter().map(|language| &language.tag);
    let codes = manifest.codes.iter().map(|code| &code.code);
    let languages: BTreeSet<String> = tags.chain(codes).map(|name| primary_subtag(name)).collect();
    let read: BTreeSet<PathBuf> =
        report.files.inputs.paths().iter().filter_map(|path| path.canonicalize().ok()).collect();

    let mut walk = WalkBuilder::new(nearest_folder);
    walk.standard_filters(false).hidden(true).max_depth(Some(SEARCH_DEPTH)).sort_by_file_path(Path::cmp);
    walk.build().flatten().map(ignore::DirEntry::into_path).find(|path| {
        let within = path.strip_prefix(nearest_folder).unwrap_or(path).to_string_lossy().to_lowercase();
        let mut words = within.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            && words.any(|word| languages.contains(word))
            && path.canonicalize().is_ok_and(|path| !read.contains(&path))
    })
}
