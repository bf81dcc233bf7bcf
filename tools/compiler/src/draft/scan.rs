//! Which files hold tables, and where in them the rows are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::{HashMap, HashSet};
use glob::Pattern;

use super::render::string;
use super::{Game, Settings, Table, dofus, infer, keys, names, sheets};
use crate::MANIFEST_FILE;
use crate::files::View;
use crate::manifest::{Format, SourceSpec};
use crate::node::{ITSELF, Member, Raw};
use crate::problem::ProblemKind;
use crate::report::Report;
use crate::source::{Loader, Row, paths};

/// What build tools keep beside a game's data.
const NOT_DATA: [&str; 8] = [
    "target",
    "node_modules",
    "Cargo.toml",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    MANIFEST_FILE,
    "lorepack.schema.json",
];
/// What is likely data, but cannot be read.
const UNREADABLE: [&str; 4] = ["ods", "xlsb", "numbers", "xml"];

/// A file with more lists than this is one table of lists by name.
const MAX_TABLES_IN_FILE: usize = 50;

/// The rows that a table could be made of.
pub(super) struct Find {
    /// What sets it apart from the others in its file.
    pub part: Option<String>,
    pub source: Settings,
    pub guess: Option<String>,
    /// What the user is told of the settings that its file needs.
    pub note: Option<String>,
    pub rows: Vec<Row>,
}

/// Their paths from `folder`, with `/`, in order. Links to folders are not followed, since they can loop.
pub(super) fn data_files(folder: &Path) -> io::Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(within) = folders.pop() {
        for entry in fs::read_dir(folder.join(&within))? {
            let entry = entry?;
            let (name, path) = (
                entry.file_name().to_string_lossy().into_owned(),
                entry.path(),
            );
            if name.starts_with('.')
                || paths::is_lock_file(&path)
                || NOT_DATA.contains(&name.as_str())
            {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(format!("{within}{name}/"));
            } else if Format::of(&path).is_some()
                || path
                    .extension()
                    .is_some_and(|it| UNREADABLE.iter().any(|name| it == *name))
            {
                files.push(format!("{within}{name}"));
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

/// Runs `read` on a source with no settings, and gives the first error if there was one.
pub(super) fn attempt<T>(
    loader: &Loader<'_>,
    file: &str,
    read: impl FnOnce(SourceSpec, PathBuf, &mut Report) -> T,
) -> Result<T, String> {
    let mut report = Report::default();
    let place = report.files.start(Path::new(MANIFEST_FILE), View::Bytes);
    let mut source = SourceSpec::plain(file, place);
    // A draft has its own words for a file without rows.
    source.allowed = source.allowed.with(ProblemKind::NoRows);
    let outcome = read(source, loader.folder.join(file), &mut report);
    if report.has_errors() {
        Err(super::trial::reason(&report.diagnostics(), loader.folder))
    } else {
        Ok(outcome)
    }
}

pub(super) fn document_rows(
    loader: &Loader<'_>,
    file: &str,
    rows: Option<&str>,
) -> Result<Vec<Row>, String> {
    attempt(loader, file, |source, _, report| {
        loader
            .load(
                &[SourceSpec {
                    rows: rows.map(Into::into),
                    ..source
                }],
                &[],
                report,
            )
            .rows
    })
}

pub(super) fn read_tables(game: &mut Game, files: &[String], loader: &Loader<'_>) {
    let mut finds: Vec<(String, Result<Find, String>)> = Vec::new();
    let (declared, files): (Vec<String>, Vec<String>) = files
        .iter()
        .cloned()
        .partition(|file| Format::of(Path::new(file)) == Some(Format::D2o));
    for file in &files {
        let found = match Format::of(Path::new(file)) {
            Some(format) if format.is_sheet() => sheets::find(loader, file, format),
            _ => find_in_document(loader, file),
        };
        finds.extend(
            found
                .unwrap_or_else(|problem| vec![Err(problem)])
                .into_iter()
                .map(|find| (file.clone(), find)),
        );
    }
    gather_records(&mut finds, &files);
    for (file, find) in &finds {
        if let Ok(Find {
            note: Some(note), ..
        }) = find
        {
            game.notes.push(format!("{file}: {note}"));
        }
    }

    // A worksheet goes by its own name, unless that says little, as `Sheet1` does, or is not its alone.
    let stem_of = |file: &String| {
        Path::new(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    };
    let parts = finds
        .iter()
        .filter_map(|(_, find)| Some(find.as_ref().ok()?.part.as_ref()?.to_lowercase()));
    let mut uses = HashMap::<String, usize>::default();
    parts
        .chain(files.iter().chain(&declared).map(stem_of))
        .for_each(|it| *uses.entry(it).or_default() += 1);
    let is_telling = |file: &str, part: &str| {
        Format::of(Path::new(file)).is_some_and(Format::is_workbook)
            && !part.ends_with(char::is_numeric)
            && uses.get(&part.to_lowercase()) == Some(&1)
    };

    let inferred = finds
        .into_iter()
        .map(|(file, find)| (find.and_then(table_of), file));
    // Where several versions of a game lie side by side, each table is named after its folder, also the first.
    let (mut stems, mut taken) = (HashSet::default(), HashSet::default());
    let stems_of_declared = declared.iter().map(|file| {
        Path::new(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
    });
    taken.extend(
        stems_of_declared
            .map(|stem| names::table(&stem))
            .filter(|stem| !stems.insert(stem.clone())),
    );
    let declared = declared
        .into_iter()
        .map(|file| (dofus::read_d2o(loader, &file), file));
    for (table, file) in inferred.chain(declared) {
        match table {
            Err(problem) if problem.starts_with(&file) => game.skipped.push(problem),
            Err(problem) => game.skipped.push(format!("{file}: {problem}")),
            Ok(mut table) => {
                let path = Path::new(&file).with_extension("");
                let choices = [path.file_name().unwrap_or_default(), path.as_os_str()];
                let choices = choices
                    .map(|it| names::table(&format!("{} {}", it.to_string_lossy(), table.name)));
                let alone = is_telling(&file, &table.name).then(|| names::table(&table.name));
                table.name = names::claim(
                    &mut taken,
                    &Vec::from_iter(alone.into_iter().chain(choices)),
                );
                if table.dofus_file.is_none() {
                    keys::choose(&mut table);
                }
                game.tables.push(table);
            }
        }
    }
}

/// It is named after its part of the file alone.
fn table_of(find: Find) -> Result<Table, String> {
    if find.rows.is_empty() {
        return Err(no_rows(&find));
    }
    let Find {
        part,
        source,
        guess,
        rows,
        ..
    } = find;
    let table = Table::new(source, infer::fields(&rows));
    Ok(Table {
        name: part.unwrap_or_default(),
        source_guess: guess,
        rows,
        ..table
    })
}

fn no_rows(find: &Find) -> String {
    find.part.as_ref().map_or_else(
        || "it has no rows".to_owned(),
        |part| format!("{part} has no rows"),
    )
}

fn find_in_document(loader: &Loader<'_>, file: &str) -> Result<Vec<Result<Find, String>>, String> {
    let rows = document_rows(loader, file, None)?;
    let find = |rows, settings: Settings| Find {
        part: None,
        source: [vec![("path", string(file))], settings].concat(),
        guess: None,
        note: None,
        rows,
    };
    let [
        Row {
            is_whole_file: true,
            node,
            ..
        },
    ] = &rows[..]
    else {
        return Ok(vec![Ok(find(rows, Vec::new()))]);
    };
    let Raw::Object(members) = &node.raw else {
        return Ok(Vec::new());
    };

    let is_object = |raw: &Raw| matches!(raw, Raw::Object(_));
    let holds_rows = |member: &&Member| match &member.value.raw {
        Raw::Array(elements) => {
            !elements.is_empty() && elements.iter().all(|it| is_object(&it.raw))
        }
        Raw::Object(inner) => inner.len() > 1 && inner.iter().all(|it| is_object(&it.value.raw)),
        _ => false,
    };
    // With an id or a name of its own, an object is a record, and its lists are its fields.
    let is_name = |name: &str| {
        keys::NAMES
            .iter()
            .chain(&["name"])
            .any(|it| name.eq_ignore_ascii_case(it))
    };
    let is_crowded = members.len() > infer::MAX_MEMBERS;
    let is_record = !is_crowded
        && members
            .iter()
            .any(|member| member.value.text().is_some() && is_name(&member.name));
    let lists: Vec<&Member> = members.iter().filter(holds_rows).collect();
    let are_objects =
        members.iter().all(|member| is_object(&member.value.raw)) && lists.len() < members.len();
    let is_by_name = are_objects || is_crowded || lists.len() > MAX_TABLES_IN_FILE;
    let paths: Vec<&str> = if is_by_name {
        vec![ITSELF]
    } else {
        lists.iter().map(|member| &*member.name).collect()
    };
    if is_record || paths.is_empty() {
        return Ok(vec![Ok(find(rows, Vec::new()))]);
    }
    let others: Vec<&str> = members
        .iter()
        .map(|it| &*it.name)
        .filter(|name| !is_by_name && !paths.contains(name))
        .collect();
    let guess = if others.is_empty() {
        "the rows are here".to_owned()
    } else {
        format!("the rows are here; not read: {}", others.join(", "))
    };
    let at_path = |path: &&str| {
        let find = find(
            document_rows(loader, file, Some(path))?,
            vec![("rows", string(path))],
        );
        Ok(Find {
            part: (paths.len() > 1).then(|| path.to_string()),
            guess: Some(guess.clone()),
            ..find
        })
    };
    Ok(paths.iter().map(at_path).collect())
}

/// Makes one table of a folder in which each file with some extension is one record.
fn gather_records(finds: &mut Vec<(String, Result<Find, String>)>, files: &[String]) {
    let group_of = |file: &str| {
        let (folder, name) = file.rsplit_once('/')?;
        Some((folder.to_owned(), name.rsplit_once('.')?.1.to_lowercase()))
    };
    // For each folder and extension, how many files there are, and how many are records.
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    files
        .iter()
        .filter_map(|file| group_of(file))
        .for_each(|group| counts.entry(group).or_default().0 += 1);
    for (file, find) in finds.iter() {
        let is_record = find
            .as_ref()
            .is_ok_and(|find| find.rows.first().is_some_and(|row| row.is_whole_file));
        group_of(file)
            .into_iter()
            .for_each(|group| counts.entry(group).or_default().1 += usize::from(is_record));
    }
    for (group, _) in counts
        .into_iter()
        .filter(|(_, (files, records))| *files > 1 && files == records)
    {
        let members = finds.extract_if(.., |(file, _)| group_of(file).as_ref() == Some(&group));
        let rows = members
            .flat_map(|(_, find)| find)
            .flat_map(|find| find.rows)
            .collect();
        let source = vec![(
            "path",
            string(&format!("{}/*.{}", Pattern::escape(&group.0), group.1)),
        )];
        let guess = Some("each file is one record".to_owned());
        finds.push((
            format!("{}.{}", group.0, group.1),
            Ok(Find {
                part: None,
                source,
                guess,
                note: None,
                rows,
            }),
        ));
    }
    finds.sort_by(|a, b| a.0.cmp(&b.0));
}
