//! What is measured. Each workload prints its own tables.

mod build;
#[cfg(target_os = "linux")]
mod cold;
mod dofus;
mod keys;
mod opening;
mod pages;
mod pinyin;
mod refs;
mod size;
mod substring;
mod typed;
mod typing;
mod values;

use crate::inputs::{Corpus, encounters};
use crate::{Options, Report, Result, Workload};

/// Runs the workloads that `options` ask for.
pub fn run(options: &Options) -> Result<Report> {
    let corpora = Corpus::all_of(&options.corpora)?;
    let rows = encounters(options.encounters.as_deref(), 1)?;
    let corpus = &corpora[0];
    let mut report = Report::default();
    println!(
        "The main corpus is {}. SQLite {}; {}",
        corpus.name,
        rusqlite::version(),
        tantivy::version_string()
    );
    for workload in options.workloads() {
        eprintln!("Measuring: {workload:?}");
        match workload {
            Workload::Substring => substring::run(&corpora, &mut report),
            Workload::Opening => opening::run(corpus, &mut report),
            #[cfg(target_os = "linux")]
            Workload::Cold => cold::run(corpus, &mut report),
            Workload::Typing => typing::run(corpus, options.names.as_deref(), &mut report),
            Workload::Pinyin => pinyin::run(options.chinese.as_deref(), &mut report),
            Workload::Keys => keys::run(&rows, corpus, &mut report),
            Workload::Typed => typed::run(),
            Workload::Values => values::run(&rows, &mut report),
            Workload::Pages => pages::run(&rows, corpus, &mut report),
            Workload::Refs => refs::run(corpus, &mut report),
            Workload::Dofus => dofus::run(options.dofus.as_deref(), &mut report),
            Workload::Size => size::run(corpus, &rows),
            Workload::Build => build::run(corpus, &rows, options, &mut report),
            // The memory benchmark is a program of its own.
            Workload::Memory => Ok(()),
        }?;
    }
    Ok(report)
}

/// The positions of some records. In a corpus and in the game, these are also their keys.
fn positions(rows: lorepack::Rows<'_>) -> Result<Vec<u32>> {
    Ok(rows.positions().to_vec())
}
