//! Compiles the draft, and takes back what does not build.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path};

use lorepack_writer::Type;

use super::{Field, Game, optional, render};
use crate::compiler::check_text;
use crate::manifest::LANGUAGE_MARK;
use crate::node::Raw;
use crate::problem::ProblemKind;
use crate::source::loosely;
use crate::{Diagnostic, Failure, MANIFEST_FILE, Severity};

/// The first error, with its place unless that is in the draft itself, and with paths from `folder`.
pub(super) fn reason(diagnostics: &[Diagnostic], folder: &Path) -> String {
    let Some(error) = diagnostics.iter().find(|it| it.severity == Severity::Error) else {
        return String::new();
    };
    let place = error
        .location
        .as_ref()
        .filter(|location| !location.file.ends_with(MANIFEST_FILE));
    let reason = place.map_or_else(
        || error.message.clone(),
        |place| format!("{place}: {}", error.message),
    );
    reason.replace(
        &format!(
            "{}{MAIN_SEPARATOR}",
            folder
                .display()
                .to_string()
                .trim_end_matches(MAIN_SEPARATOR)
        ),
        "",
    )
}

pub(super) fn mend(game: &mut Game, folder: &Path) -> Result<(), Failure> {
    settle_codes(game);
    let whole = |game: &Game| check_text(folder, &render::draft(game).manifest, false);
    if !game.tables.is_empty() {
        let Err(failure) = whole(game) else {
            return Ok(());
        };
        if allow_in_catalogs(game, &failure, folder) && whole(game).is_ok() {
            return Ok(());
        }
    }
    (0..game.tables.len()).for_each(|position| mend_table(game, position, folder));
    let lost: Vec<String> = game
        .tables
        .iter()
        .filter(|table| table.problem.is_some())
        .map(|it| it.name.clone())
        .collect();
    if lost.len() == game.tables.len() {
        let reasons = render::draft(game)
            .omissions
            .iter()
            .map(|omission| format!("; {omission}"))
            .collect::<String>();
        let advice = if reasons.is_empty() {
            "; expected CSV, TSV, xlsx, xls, JSON, YAML, TOML, PO, d2o or d2i files"
        } else {
            &reasons
        };
        return Err(Failure::unplaced(format!(
            "found no table in {}{advice}",
            folder.display()
        )));
    }
    unlink(game, &|target| lost.iter().any(|name| name == target));
    take_back_joins_of_lost_tables(game);
    // Each table builds alone now, so what is left to fail is what links them.
    if let Err(failure) = whole(game) {
        unlink(game, &|_| true);
        let joined = game
            .tables
            .iter_mut()
            .flat_map(|table| &mut table.fields)
            .filter(|field| field.is_joined);
        joined.for_each(|field| field.problem = Some(reason(&failure.diagnostics, folder)));
        return whole(game);
    }
    Ok(())
}

/// Has each catalog allow what would otherwise cost the draft all of its texts, and says so in a note. Tells whether
/// there was anything.
fn allow_in_catalogs(game: &mut Game, failure: &Failure, folder: &Path) -> bool {
    const KINDS: [ProblemKind; 4] = [
        ProblemKind::OtherLanguage,
        ProblemKind::Overridden,
        ProblemKind::RepeatedId,
        ProblemKind::ShortRow,
    ];
    let notes_before = game.notes.len();
    let summed = failure
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error);
    for error in summed.flat_map(|first| [first].into_iter().chain(&first.repeats)) {
        let Some(kind) = KINDS
            .into_iter()
            .find(|kind| Some(kind.name()) == error.kind)
        else {
            continue;
        };
        let locations = || {
            error
                .location
                .iter()
                .chain(error.related.iter().map(|related| &related.location))
        };
        for catalog in &mut game.catalogs {
            let mut paths = catalog
                .files
                .iter()
                .map(|file| folder.join(catalog.path_of(file)));
            let is_in_catalog =
                paths.any(|path| locations().any(|location| is_same_path(&location.file, &path)));
            if is_in_catalog && catalog.allowed.insert(kind) {
                let reason = reason(std::slice::from_ref(error), folder);
                game.notes.push(format!(
                    "the catalog {} allows `{}`, because of {reason}",
                    catalog.name,
                    kind.name()
                ));
            }
        }
    }
    game.notes.len() > notes_before
}

fn is_same_path(a: &Path, b: &Path) -> bool {
    a.strip_prefix(".").unwrap_or(a) == b.strip_prefix(".").unwrap_or(b)
}

/// A field that joins the file of a table which does not build would fail in the same way.
fn take_back_joins_of_lost_tables(game: &mut Game) {
    let lost = game
        .tables
        .iter()
        .filter_map(|table| Some((render::shortest(&table.source), table.problem.clone()?)));
    let problems_by_source: BTreeMap<String, String> = lost.collect();
    for field in game
        .tables
        .iter_mut()
        .flat_map(|table| &mut table.fields)
        .filter(|field| field.is_joined)
    {
        let source = field.settings.iter().find(|(name, _)| *name == "source");
        if let Some(problem) = source.and_then(|(_, source)| problems_by_source.get(source)) {
            field.problem = Some(problem.clone());
        }
    }
}

/// Takes back the refs to some tables.
fn unlink(game: &mut Game, is_lost: &dyn Fn(&str) -> bool) {
    for table in &mut game.tables {
        Field::each(&mut table.fields, &mut |field| {
            if field.target.as_deref().is_some_and(is_lost) {
                (field.target, field.guess) = (None, None);
            }
        });
    }
}

/// A language has one code. The fields that spell it another way would find nothing, so they are taken back.
fn settle_codes(game: &mut Game) {
    let mut codes = BTreeMap::new();
    for table in &mut game.tables {
        let is_sheet = table
            .rows
            .first()
            .is_some_and(|row| matches!(row.node.raw, Raw::Row(..)));
        Field::each(&mut table.fields, &mut |field| {
            // Columns match in any case, and with `-` for `_`.
            let is_column = is_sheet && field.catalog.is_none() && !field.is_joined;
            let spelling = |code: &str| {
                if is_column {
                    loosely(code)
                } else {
                    code.to_owned()
                }
            };
            let other = field.languages.iter().find(|it| {
                codes
                    .get(&it.tag)
                    .is_some_and(|code: &String| spelling(code) != spelling(&it.code))
            });
            match other {
                Some(it) => {
                    field.problem = Some(format!(
                        "it calls {} `{}`, and other sources `{}`",
                        it.tag, it.code, codes[&it.tag]
                    ))
                }
                None => {
                    for language in &field.languages {
                        codes
                            .entry(language.tag.clone())
                            .or_insert_with(|| language.code.clone());
                    }
                }
            }
        });
    }
    game.codes = codes;
}

fn mend_table(game: &mut Game, position: usize, folder: &Path) {
    let problem = |game: &Game, fields: &[usize]| {
        let manifest = render::trial(game, &game.tables[position], fields);
        check_text(folder, &manifest, true)
            .err()
            .map(|failure| reason(&failure.diagnostics, folder))
    };
    let fields = &game.tables[position].fields;
    let own: Vec<usize> = (0..fields.len())
        .filter(|&it| !fields[it].is_joined && fields[it].problem.is_none())
        .collect();
    if problem(game, &own).is_none() {
        return;
    }
    let key = game.tables[position].key.clone();
    if let Some(reason) = problem(game, &key).filter(|_| !key.is_empty()) {
        (game.tables[position].key, game.tables[position].key_guess) = (Vec::new(), Some(reason));
    }
    let key = game.tables[position].key.clone();
    let others: Vec<usize> = own
        .iter()
        .copied()
        .filter(|field| !key.contains(field))
        .collect();
    let alone = |field: usize| problem(game, &[&key[..], &[field]].concat());
    // What fails alike for any field is the file's fault.
    if let [first, .., last] = others[..]
        && let Some(reason) = alone(first).filter(|reason| alone(last).as_ref() == Some(reason))
    {
        game.tables[position].problem = Some(reason);
        return;
    }
    for (field, reason) in failing(&others, &|fields| {
        problem(game, &[&key[..], fields].concat())
    }) {
        let alone = [&key[..], &[field]].concat();
        let original = game.tables[position].fields[field].clone();
        let is_beside_its_id =
            original.catalog.is_some() && game.tables[position].dofus_file.is_some();
        let has_one_column = !original.from.contains(LANGUAGE_MARK) && !is_beside_its_id;
        let mut stand_ins = [Type::String, Type::Json]
            .into_iter()
            .filter(|_| has_one_column);
        let is_mended = stand_ins.any(|ty| {
            let guess = Some(format!("kept as it is written, because {reason}"));
            game.tables[position].fields[field] = Field {
                name: original.name.clone(),
                guess,
                ..Field::new(&original.from, optional(&ty))
            };
            problem(game, &alone).is_none()
        });
        if !is_mended {
            game.tables[position].fields[field] = Field {
                problem: Some(reason),
                ..original
            };
        }
    }
    let (left, lost): (Vec<usize>, Vec<usize>) = own
        .iter()
        .partition(|&&it| game.tables[position].fields[it].problem.is_none());
    game.tables[position].problem = problem(game, if left.is_empty() { &lost } else { &left });
}

/// Those of `fields` that have a `problem` alone. Each trial reads the file again, so they are found by halves.
fn failing(fields: &[usize], problem: &dyn Fn(&[usize]) -> Option<String>) -> Vec<(usize, String)> {
    match (
        fields,
        (!fields.is_empty()).then(|| problem(fields)).flatten(),
    ) {
        (_, None) => Vec::new(),
        ([field], Some(reason)) => vec![(*field, reason)],
        _ => fields
            .chunks(fields.len().div_ceil(2))
            .flat_map(|half| failing(half, problem))
            .collect(),
    }
}
