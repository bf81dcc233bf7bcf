//! Where a command's pack comes from: a folder, or a manifest that is compiled in memory.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lorepack::Pack;
use lorepack_compiler::{Compiled, MANIFEST_FILE, PackFiles};
use lorepack_format::names::{DATA_FILE, suggest};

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

/// A pack from which any of its languages can be had.
pub struct Opened {
    pub pack: Pack,
    compiled: Option<PackFiles>,
}

impl PackArgument {
    pub fn open(&self) -> Result<Opened, Failure> {
        let path = &self.pack;
        if path.join(DATA_FILE).exists() {
            return Ok(Opened { pack: Pack::open(path)?, compiled: None });
        }
        let problem = match path.extension() {
            _ if !path.exists() => "does not exist".to_owned(),
            Some(extension) if extension == "lore" => "is one of a pack's files; give its folder".to_owned(),
            _ if path.is_dir() && !path.join(MANIFEST_FILE).exists() => {
                format!("holds neither a pack ({DATA_FILE}) nor a manifest ({MANIFEST_FILE})")
            }
            _ => {
                let mut files = compile(path)?.pack;
                let opened = Opened { pack: Pack::from_bytes(std::mem::take(&mut files.data))?, compiled: Some(files) };
                return Ok(Opened { pack: opened.in_language(Some(opened.pack.default_language()))?, ..opened });
            }
        };
        Err(Failure::Other(format!("{} {problem}", path.display())))
    }
}

impl Opened {
    pub fn languages(&self) -> lorepack::Result<Vec<String>> {
        let Some(files) = &self.compiled else { return self.pack.languages() };
        let mut tags: Vec<String> = files.languages.iter().map(|(tag, _)| tag.clone()).collect();
        tags.sort_unstable();
        Ok(tags)
    }

    /// The pack in the language `tag`, or in its default one.
    pub fn in_language(&self, tag: Option<&str>) -> lorepack::Result<Pack> {
        let Some(tag) = tag else { return Ok(self.pack.clone()) };
        let Some(files) = &self.compiled else { return self.pack.with_language(tag) };
        let bytes = files.language(tag).ok_or_else(|| lorepack::Error::UnknownLanguage {
            tag: tag.to_owned(),
            suggestion: suggest(tag, files.languages.iter().map(|(tag, _)| tag.as_str())),
        })?;
        self.pack.with_language_bytes(bytes.to_vec())
    }
}
