use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

/// Runs lorepack and its peers on the same data. A relative path starts at the workspace.
#[derive(Parser)]
pub struct Options {
    /// What to run [default: all]
    workloads: Vec<Workload>,
    /// A file of one text a line. Substring search runs on each that is given, and all else on the first [default: generated]
    #[arg(long = "corpus", value_name = "FILE", value_parser = in_workspace)]
    pub corpora: Vec<PathBuf>,
    /// The names to type, of those that the corpus has [default: any short text]
    #[arg(long, value_name = "FILE", value_parser = in_workspace)]
    pub names: Option<PathBuf>,
    /// A file of one name a line, whose Chinese ones are typed in pinyin [default: generated]
    #[arg(long, value_name = "FILE", value_parser = in_workspace)]
    pub chinese: Option<PathBuf>,
    /// A CSV of seven columns of numbers, the first a key, such as PokeAPI's encounters.csv [default: generated]
    #[arg(long, value_name = "FILE", value_parser = in_workspace)]
    pub encounters: Option<PathBuf>,
    /// A folder with the files of Dofus 2.10 and 2.14, each in a folder of that name with a .jsonl file of texts
    #[arg(long, value_name = "FOLDER", value_parser = in_workspace)]
    pub dofus: Option<PathBuf>,
    /// Draw the ratios into this SVG file
    #[arg(long, value_name = "FILE", value_parser = in_workspace)]
    pub chart: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A part of the benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[allow(missing_docs, reason = "`docs/performance.md` describes them")]
pub enum Workload {
    Substring,
    Opening,
    #[cfg(target_os = "linux")]
    Cold,
    Typing,
    Pinyin,
    Keys,
    Typed,
    Values,
    Pages,
    Refs,
    Dofus,
    Size,
    Build,
    Memory,
}

impl Options {
    /// The options on the command line.
    pub fn from_arguments() -> Self {
        Self::parse()
    }

    /// The workloads asked for.
    pub fn workloads(&self) -> &[Workload] {
        if self.workloads.is_empty() {
            Workload::value_variants()
        } else {
            &self.workloads
        }
    }
}

fn in_workspace(path: &str) -> Result<PathBuf, String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .with_file_name("")
        .join(path);
    if path.parent().is_some_and(Path::is_dir) {
        Ok(path)
    } else {
        Err("its folder does not exist".into())
    }
}
