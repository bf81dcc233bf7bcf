use std::io::Write;
use std::path::{Path, PathBuf};

use lorepack_compiler::texts::ExportOptions;

use crate::compilation::{ManifestArgument, TargetOption};
use crate::failure::Failure;
use crate::output::messages;
use crate::output::{save, stdout};

/// Write a language's texts as PO or xlsx, to be filled in and built again as a catalog
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack texts export testdata/game --lang en -o en.po
  lorepack texts export testdata/game --lang ja --missing -o ja.xlsx")]
pub struct Export {
    #[command(flatten)]
    source: ManifestArgument,
    #[command(flatten)]
    target: TargetOption,
    /// The language to translate into
    #[arg(long, value_name = "TAG")]
    lang: String,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", required_if_eq("format", "xlsx"))]
    output: Option<PathBuf>,
    /// The file's format [default: its extension, or po for standard output]
    #[arg(long)]
    format: Option<FileFormat>,
    /// Only the texts that are missing or fuzzy
    #[arg(long)]
    missing: bool,
    /// Only the texts that are looked up in this catalog
    #[arg(long, value_name = "NAME")]
    catalog: Option<String>,
    /// Replace the file if it exists; one of the game's own catalogs is updated, and keeps all that it holds
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileFormat {
    #[value(alias = "pot")]
    Po,
    Xlsx,
}

impl FileFormat {
    fn of(path: &Path) -> Result<Self, Failure> {
        let named = clap::ValueEnum::from_str(
            &path.extension().unwrap_or_default().to_string_lossy(),
            true,
        );
        named.map_err(|_| {
            Failure::Usage(format!(
                "{} ends in neither .po nor .xlsx; give --format",
                path.display()
            ))
        })
    }
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        let format = self
            .format
            .map(Ok)
            .or(self.output.as_deref().map(FileFormat::of))
            .transpose()?;
        let survey = super::survey(&self.source, &self.target)?;
        let options = ExportOptions::default().missing(self.missing);
        let export = survey.export(
            &self.lang,
            self.catalog
                .as_deref()
                .map_or(options, |name| options.catalog(name)),
        )?;
        let new_file = || match format.unwrap_or(FileFormat::Po) {
            FileFormat::Po => Ok(export.to_po().into_bytes()),
            FileFormat::Xlsx => export.to_xlsx(),
        };
        if let Some(path) = &self.output {
            let merged = if self.force {
                export.merged_into(path)?
            } else {
                None
            };
            let bytes = merged.map_or_else(new_file, Ok)?;
            save(
                path,
                &bytes,
                self.force,
                "it may hold someone's work; choose another name, or give --force",
            )?;
            messages::success(
                "exported",
                &format!(
                    "{}: {}",
                    path.display(),
                    messages::counted(export.len(), "text")
                ),
            );
        } else {
            let mut out = stdout();
            out.write_all(&new_file()?).and_then(|()| out.flush())?;
        }
        if let catalogs @ [_, _, ..] = &export.catalogs()[..] {
            messages::note(&format!(
                "these texts are in several catalogs; list the file in each of {}",
                catalogs.join(", ")
            ));
        }
        if export.without_catalog() > 0 {
            let count = messages::counted(export.without_catalog(), "text");
            messages::note(&format!(
                "no catalog is named for {count}; to build with this file, list it under [catalogs] and set `catalog` in [pack]"
            ));
        }
        Ok(())
    }
}
