//! Where a command's pack comes from: a folder, or a manifest that is compiled in memory.

use std::path::PathBuf;

use lorepack::Pack;
use lorepack_compiler::{Compiler, MANIFEST_FILE, PackFiles};
use lorepack_format::names::DATA_FILE;

use crate::compilation::with_progress;
use crate::failure::Failure;
use crate::output::messages;

#[derive(clap::Args)]
pub struct PackArgument {
    /// A pack's folder, or a manifest to compile in memory
    pack: PathBuf,
}

impl PackArgument {
    /// The pack in the language `tag`, or in its default one.
    pub fn open(&self, tag: Option<&str>) -> Result<Pack, Failure> {
        let path = &self.pack;
        let refuse = |problem: &str| Err(Failure::Other(format!("{} {problem}", path.display())));
        let pack = match (path.join(DATA_FILE).exists(), path.join(MANIFEST_FILE).exists()) {
            (true, has_manifest) => {
                if has_manifest {
                    messages::warning(&format!(
                        "reading the pack as it was last built; name {MANIFEST_FILE} to read its sources"
                    ));
                }
                Pack::open(path)?
            }
            _ if !path.exists() => return refuse("does not exist"),
            _ if path.extension().is_some_and(|it| it == "lore") => {
                return refuse("is one of a pack's files; give its folder");
            }
            (_, false) if path.is_dir() => {
                return refuse(&format!("holds neither a pack ({DATA_FILE}) nor a manifest ({MANIFEST_FILE})"));
            }
            _ => {
                let compiled = with_progress(Compiler::new(path), Compiler::compile)?;
                messages::diagnostics(&compiled.diagnostics);
                let PackFiles { data, languages } = compiled.pack;
                Pack::from_files(data, languages.into_iter().map(|(_, bytes)| bytes))?
            }
        };
        Ok(tag.map_or(Ok(pack.clone()), |tag| pack.with_language(tag))?)
    }
}
