//! Makes the game's tables from its data files, and names them.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use glob::Pattern;

use super::model::{Game, Table};
use super::probe::{Candidate, Reason};
use super::{documents, infer, keys, names, sheets, toml};
use crate::manifest::Format;
use crate::source::Loader;

/// What a file gave, or why it gave nothing.
pub(super) struct FromFile<T> {
    pub file: String,
    pub outcome: Result<T, Reason>,
}

/// The tables of files that declare their own keys and types. They have no names yet.
pub(super) struct DeclaredTables {
    pub tables: Vec<FromFile<Table>>,
    /// Names that no table may take.
    pub reserved_names: HashSet<String>,
}

/// Infers tables from `files`, and adds them and the `declared` ones to the game.
pub(super) fn add_to(
    game: &mut Game,
    files: &[String],
    declared: DeclaredTables,
    loader: &Loader<'_>,
) {
    let mut candidates = find_candidates(files, loader);
    merge_record_folders(&mut candidates, files);

    // How many files and parts of files have each name, in lower case.
    let mut name_counts = HashMap::<String, usize>::default();
    let declared_files = declared.tables.iter().map(|table| &table.file);
    for file in files.iter().chain(declared_files) {
        let stem = names::file_stem(file).to_lowercase();
        *name_counts.entry(stem).or_default() += 1;
    }
    let mut tables = Vec::new();
    for FromFile { file, outcome } in candidates {
        if let Ok(candidate) = &outcome {
            if let Some(note) = &candidate.note {
                game.notes.push(format!("{file}: {note}"));
            }
            if let Some(part) = &candidate.part {
                *name_counts.entry(part.to_lowercase()).or_default() += 1;
            }
        }
        let outcome = outcome.and_then(infer_table);
        tables.push(FromFile { file, outcome });
    }
    tables.extend(declared.tables);

    let mut taken = declared.reserved_names;
    for FromFile { file, outcome } in tables {
        match outcome {
            Err(reason) => game.skipped.push(reason.with_file_name(&file)),
            Ok(mut table) => {
                let choices = name_choices(&file, &table.name, &name_counts);
                table.name = names::claim_first(&mut taken, &choices);
                if !table.is_declared() {
                    keys::choose(&mut table);
                }
                game.tables.push(table);
            }
        }
    }
}

fn find_candidates(files: &[String], loader: &Loader<'_>) -> Vec<FromFile<Candidate>> {
    let mut candidates = Vec::new();
    for file in files {
        let in_file = match Format::of(Path::new(file)) {
            Some(format) if format.is_sheet() => sheets::candidates(loader, file, format),
            _ => documents::candidates(loader, file),
        };
        for outcome in in_file.unwrap_or_else(|reason| vec![Err(reason)]) {
            let file = file.clone();
            candidates.push(FromFile { file, outcome });
        }
    }
    candidates
}

/// Until the table is given its final name, it has that of its part of the file.
fn infer_table(candidate: Candidate) -> Result<Table, Reason> {
    if candidate.rows.is_empty() {
        let subject = candidate.part.as_deref().unwrap_or("it");
        return Err(Reason::new(format!("{subject} has no rows")));
    }
    Ok(Table {
        name: candidate.part.unwrap_or_default(),
        source: candidate.source,
        source_guess: candidate.guess,
        fields: infer::fields(&candidate.rows),
        rows: candidate.rows,
        ..Table::default()
    })
}

/// The names that the table in `part` of `file` could have, the shortest first.
fn name_choices(file: &str, part: &str, name_counts: &HashMap<String, usize>) -> Vec<String> {
    let mut choices = Vec::new();
    // A worksheet goes by its own name, unless that is shared or says little, as `Sheet1` does.
    let is_worksheet = Format::of(Path::new(file)).is_some_and(Format::is_workbook);
    let is_unique = name_counts.get(&part.to_lowercase()) == Some(&1);
    if is_worksheet && is_unique && !part.ends_with(char::is_numeric) {
        choices.push(names::table(part));
    }
    let path = Path::new(file).with_extension("");
    for prefix in [path.file_name().unwrap_or_default(), path.as_os_str()] {
        choices.push(names::table(&format!("{} {part}", prefix.display())));
    }
    choices
}

/// The files in one subfolder that have one extension.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileGroup {
    folder: String,
    /// In lower case.
    extension: String,
}

impl FileGroup {
    fn of(file: &str) -> Option<Self> {
        let (folder, name) = file.rsplit_once('/')?;
        let (_, extension) = name.rsplit_once('.')?;
        Some(Self {
            folder: folder.to_owned(),
            extension: extension.to_lowercase(),
        })
    }
}

/// Makes one candidate of each group of files in which every file is one record.
fn merge_record_folders(candidates: &mut Vec<FromFile<Candidate>>, files: &[String]) {
    let mut file_counts = BTreeMap::<FileGroup, usize>::new();
    for file in files {
        if let Some(group) = FileGroup::of(file) {
            *file_counts.entry(group).or_default() += 1;
        }
    }
    let mut record_counts = BTreeMap::<FileGroup, usize>::new();
    for FromFile { file, outcome } in candidates.iter() {
        if let Ok(candidate) = outcome
            && candidate.rows.first().is_some_and(|row| row.is_whole_file)
            && let Some(group) = FileGroup::of(file)
        {
            *record_counts.entry(group).or_default() += 1;
        }
    }

    for (group, file_count) in file_counts {
        if file_count < 2 || record_counts.get(&group) != Some(&file_count) {
            continue;
        }
        let is_in_group =
            |found: &mut FromFile<Candidate>| FileGroup::of(&found.file).as_ref() == Some(&group);
        let mut rows = Vec::new();
        for found in candidates.extract_if(.., is_in_group) {
            if let Ok(record) = found.outcome {
                rows.extend(record.rows);
            }
        }
        let glob = format!("{}/*.{}", Pattern::escape(&group.folder), group.extension);
        let mut merged = Candidate::new(vec![("path", toml::string(&glob))], rows);
        merged.guess = Some("each file is one record".to_owned());
        // The table is named as if the folder were a file.
        candidates.push(FromFile {
            file: format!("{}.{}", group.folder, group.extension),
            outcome: Ok(merged),
        });
    }
    candidates.sort_by(|a, b| a.file.cmp(&b.file));
}
