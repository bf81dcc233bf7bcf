//! Where a command's pack comes from: a folder, or a manifest that is compiled in memory.

use std::path::{Path, PathBuf};

use lorepack::Pack;
use lorepack_compiler::{Compiler, MANIFEST_FILE, PackFiles};
use lorepack_format::names::{DATA_FILE, PENDING_FOLDER};

use crate::compilation::{TargetOption, with_progress};
use crate::failure::Failure;
use crate::language_files;
use crate::output::messages;

#[derive(clap::Args)]
pub struct PackArgument {
    /// A pack's folder, or a manifest to compile in memory
    pack: PathBuf,
    #[command(flatten)]
    target: TargetOption,
}

#[derive(clap::Args)]
pub struct TwoPacks {
    /// The earlier pack's folder, or a manifest to compile in memory
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[command(flatten)]
    target: TargetOption,
}

impl PackArgument {
    pub fn folder(&self) -> &Path {
        &self.pack
    }

    /// The pack in the language `tag`, or in its default one.
    pub fn open(&self, tag: Option<&str>) -> Result<Pack, Failure> {
        let [source] = Source::all([&self.pack], &self.target)?;
        let pack = source.open(&self.target)?;
        Ok(tag.map_or(Ok(pack.clone()), |tag| pack.with_language(tag))?)
    }
}

impl TwoPacks {
    pub fn folders(&self) -> [&Path; 2] {
        [&self.old, &self.new]
    }

    pub fn open(&self) -> Result<[Pack; 2], Failure> {
        let [old, new] = Source::all([&self.old, &self.new], &self.target)?;
        let old = old.open(&self.target)?;
        let new = new.open(&self.target)?;
        let [old_folder, new_folder] = self.folders();
        language_files::warn_of_strays(&old, old_folder)?;
        language_files::warn_of_strays(&new, new_folder)?;
        language_files::warn_of_unrecorded(&old, old_folder, &new)?;
        language_files::warn_of_unrecorded(&new, new_folder, &old)?;
        Ok([old, new])
    }

    pub fn files(&self) -> Result<[PackFiles; 2], Failure> {
        let [old, new] = Source::all([&self.old, &self.new], &self.target)?;
        Ok([old.files(&self.target)?, new.files(&self.target)?])
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Built(&'a Path),
    Manifest(&'a Path),
}

impl<'a> Source<'a> {
    fn all<const N: usize>(paths: [&'a Path; N], target: &TargetOption) -> Result<[Self; N], Failure> {
        let mut sources = paths.map(Self::Built);
        for (source, path) in sources.iter_mut().zip(paths) {
            *source = Self::at(path)?;
        }
        // Ignoring it would let someone believe that they had seen only that target's part.
        if target.target.is_some() && sources.iter().all(|source| matches!(source, Self::Built(_))) {
            return Err(Failure::Usage(
                "--target needs a manifest; a pack was built for one target already".to_owned(),
            ));
        }
        Ok(sources)
    }

    /// For a command that follows edits, to which a folder's sources matter more than its last build.
    pub fn live(path: &'a Path, target: &TargetOption) -> Result<Self, Failure> {
        if path.join(MANIFEST_FILE).exists() {
            return Ok(Self::Manifest(path));
        }
        Self::all([path], target).map(|[source]| source)
    }

    fn at(path: &'a Path) -> Result<Self, Failure> {
        let refuse = |problem: &str| Err(Failure::Other(format!("{} {problem}", path.display())));
        let has_data = path.join(PENDING_FOLDER).join(DATA_FILE).exists() || path.join(DATA_FILE).exists();
        match (has_data, path.join(MANIFEST_FILE).exists()) {
            (true, has_manifest) => {
                if has_manifest {
                    let advice = format!("name {MANIFEST_FILE} to read its sources");
                    messages::warning(&format!("reading the pack as it was last built; {advice}"));
                }
                Ok(Self::Built(path))
            }
            _ if !path.exists() => refuse("does not exist"),
            _ if path.extension().is_some_and(|it| it == "lore") => refuse("is one of a pack's files; give its folder"),
            (_, false) if path.is_dir() => refuse(&format!(
                "holds neither a pack ({DATA_FILE}) nor a manifest ({MANIFEST_FILE}); `lorepack init` drafts one"
            )),
            _ if path.is_file() && path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("toml")) => {
                refuse("is neither a pack's folder nor a manifest; for data files, `lorepack init` drafts one")
            }
            _ => Ok(Self::Manifest(path)),
        }
    }

    fn open(self, target: &TargetOption) -> Result<Pack, Failure> {
        if let Self::Built(folder) = self {
            return Ok(Pack::open(folder)?);
        }
        Ok(in_memory(self.files(target)?)?)
    }

    fn files(self, target: &TargetOption) -> Result<PackFiles, Failure> {
        match self {
            Self::Built(folder) => {
                let files = PackFiles::read(folder)?;
                language_files::warn_of_strays(&Pack::open(folder)?, folder)?;
                Ok(files)
            }
            Self::Manifest(path) => {
                let compiled = with_progress(target.compiler(path), Compiler::compile)?;
                messages::diagnostics(&compiled.diagnostics);
                Ok(compiled.pack)
            }
        }
    }
}

pub fn in_memory(files: PackFiles) -> lorepack::Result<Pack> {
    let (data, languages) = files.into_parts();
    Pack::from_files(data, languages)
}
