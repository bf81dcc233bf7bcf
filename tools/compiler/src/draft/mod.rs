//! Drafts a manifest from the files in a folder.
//!
//! Files are read as a build reads them, and the draft is compiled before it is handed over.
//! Whatever fails is commented out with its reason, so the rest builds as it is.
//!
//! Each step of [`draft`] adds to a [`Game`]. Most files' types are inferred from their values.
//! Dofus's files declare theirs, and all that is particular to them is in [`dofus`], which only
//! this file calls.

mod catalog_use;
mod catalogs;
mod documents;
mod dofus;
mod infer;
mod infer_scalar;
mod joins;
mod keys;
mod languages;
mod layout;
mod model;
mod names;
mod probe;
mod refs;
mod render;
mod repair;
mod scan;
mod sheets;
mod tables;
mod toml;
mod translations;

use std::path::Path;

use model::Game;

use crate::Failure;
use crate::source::Loader;

/// A first manifest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The text of `lorepack.toml`.
    pub manifest: String,
    /// How many tables it has.
    pub tables: usize,
    /// How many of its lines are marked as guesses.
    pub guesses: usize,
    /// The files, tables and fields that it leaves out, each with the reason. The manifest has
    /// these as comments too.
    pub omissions: Vec<String>,
    /// What else its reader should know.
    pub notes: Vec<String>,
}

/// Reads every row of the files in `folder` and below it, and drafts a manifest for them. Nothing
/// is written.
pub fn draft(folder: impl AsRef<Path>) -> Result<Draft, Failure> {
    let folder = folder.as_ref();
    let unreadable =
        |error| Failure::unplaced(format!("cannot read {}: {error}", folder.display()));
    let absolute_folder = folder.canonicalize().map_err(unreadable)?;
    let folder_name = absolute_folder.file_name().unwrap_or_default();
    let mut files = scan::data_files(&absolute_folder).map_err(unreadable)?;
    let loader = Loader::new(folder);

    let mut game = Game {
        name: folder_name.to_string_lossy().into_owned(),
        catalogs: catalogs::take_from(&mut files, &loader, dofus::catalog_language),
        ..Game::default()
    };
    let declared_tables = dofus::take_tables(&mut files, &loader);
    tables::add_to(&mut game, &files, declared_tables, &loader);
    refs::link(&mut game.tables);

    dofus::add_texts(&mut game);
    joins::add_joined_texts(&mut game.tables);
    game.default_language = match dofus::default_language(&game.catalogs) {
        Some(tag) => tag.to_owned(),
        None => translations::guess_default_language(&mut game),
    };
    catalog_use::assign_catalogs(&mut game);
    translations::mark_texts(&mut game);

    repair::repair(&mut game, folder)?;
    Ok(render::draft(&game))
}
