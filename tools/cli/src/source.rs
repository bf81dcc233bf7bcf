//! Where a command's pack comes from: a folder, or a manifest that is compiled in memory.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lorepack::Pack;
use lorepack_compiler::{Compiled, MANIFEST_FILE, PackFiles};
use lorepack_format::names::DATA_FILE;

use crate::failure::Failure;
use crate::output::messages;

/// A build shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Compiles a manifest, with a progress bar if that takes long and someone is watching, and prints the warnings.
pub fn compile(manifest: &Path) -> Result<Compiled, Failure> {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let (finished, waiting) = std::sync::mpsc::channel::<()>();
    let compiled = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if waiting.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        let _finished = finished;
        lorepack_compiler::compile_reporting(manifest, |progress| {
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(crate::output::printable(progress.subject).into_owned());
        })
    });
    bar.finish_and_clear();
    let compiled = compiled?;
    messages::diagnostics(&compiled.warnings);
    Ok(compiled)
}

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
                let PackFiles { data, languages } = compile(path)?.pack;
                Pack::from_files(data, languages.into_iter().map(|(_, bytes)| bytes))?
            }
        };
        Ok(tag.map_or(Ok(pack.clone()), |tag| pack.with_language(tag))?)
    }
}
