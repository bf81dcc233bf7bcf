//! Asks a table every kind of question, whatever it holds.

use std::error::Error;

use lorepack::{Field, Filter, Record, Scalar, Selection, Table, Value, field};
use serde_json::to_string;

type Outcome = Result<String, Box<dyn Error>>;

const SHOWN: usize = 3;
/// A forged table can have thousands.
const MOST_PATHS: usize = 40;

/// Each answer or error as a line. The values asked about are those of `samples` records, spread over the table.
pub fn answers(table: Table<'_>, samples: usize) -> Vec<String> {
    let mut paths = Vec::new();
    gather_paths(table.fields(), "", &mut paths);
    paths.extend_from_slice(table.search_paths());
    paths.truncate(MOST_PATHS);

    let mut outcomes: Vec<Outcome> = vec![
        table
            .fingerprint()
            .map(|it| format!("{it:?}"))
            .map_err(Into::into),
    ];
    outcomes.extend(paths.iter().map(|path| order(table, path)));
    for record in table.iter().step_by(table.len() / samples + 1).flatten() {
        outcomes.push(get_again(table, record));
        for path in &paths {
            let found = table
                .path(path)
                .and_then(|path| record.select(&path))
                .ok()
                .and_then(first_scalar);
            let value = found.unwrap_or(Scalar::Null);
            let mut filters = vec![field(path).eq(value.clone()), field(path).lt(value.clone())];
            for needle in if let Scalar::String(text) = &value {
                needles(text)
            } else {
                Vec::new()
            } {
                filters.extend([
                    field(path).contains(&*needle),
                    field(path).starts_with(&*needle),
                ]);
                outcomes.extend(
                    table
                        .search_paths()
                        .contains(path)
                        .then(|| search(table, &needle)),
                );
            }
            outcomes.extend(filters.into_iter().map(|filter| select(table, filter)));
        }
    }
    outcomes
        .into_iter()
        .map(|outcome| outcome.unwrap_or_else(|error| format!("error: {error}")))
        .collect()
}

fn gather_paths(fields: &[Field], prefix: &str, paths: &mut Vec<String>) {
    for field in fields {
        paths.push(format!("{prefix}{}", field.name()));
        gather_paths(
            field.innermost().fields(),
            &format!("{prefix}{}.", field.name()),
            paths,
        );
    }
}

fn first_scalar(selection: Selection<'_>) -> Option<Scalar<'_>> {
    match selection {
        Selection::Many(values) => scalar(values.into_iter().next()?),
        Selection::One(value) => scalar(value),
    }
}

fn scalar(value: Value<'_>) -> Option<Scalar<'_>> {
    Some(match value {
        Value::Bool(value) => value.into(),
        Value::Int(number) => Scalar::Int(number),
        Value::F32(number) => number.into(),
        Value::F64(number) => number.into(),
        Value::String(text) => text.into(),
        Value::Text(text) => text.text.into(),
        Value::Enum(variant) => variant.name.as_str().into(),
        Value::Ref(target) => scalar(target.key().next()?.ok()?)?,
        Value::List(list) => scalar(list.get(0).ok()??)?,
        _ => return None,
    })
}

/// Of each length that has its own way through the index, and one with a slip.
fn needles(text: &str) -> Vec<String> {
    let start = |len: usize| text.chars().take(len).collect::<String>();
    vec![start(1), start(2), start(3), start(12), start(4) + "z"]
}

fn order(table: Table<'_>, path: &str) -> Outcome {
    let tallies = table
        .all()
        .count_by(path)?
        .into_iter()
        .take(SHOWN)
        .map(|it| (it.value, it.count));
    let sorted = [table.all().sort(path), table.all().sort_desc(path)]
        .map(|query| query.limit(SHOWN).rows());
    let positions = sorted.map(|rows| {
        rows.map(|it| it.positions().to_vec())
            .map_err(|error| error.to_string())
    });
    Ok(to_string(&(path, Vec::from_iter(tallies), positions))?)
}

fn get_again(table: Table<'_>, record: Record<'_>) -> Outcome {
    let key: Vec<Scalar<'_>> = record.key().flatten().filter_map(scalar).collect();
    Ok(to_string(&table.get(key.as_slice())?)?)
}

fn select(table: Table<'_>, filter: Filter) -> Outcome {
    let query = table.filter(filter);
    let digest = query
        .rows()?
        .positions()
        .iter()
        .fold(0_u32, |sum, row| sum.wrapping_mul(31).wrapping_add(*row));
    Ok(format!("{} rows, {digest:08x}", query.count()?))
}

fn search(table: Table<'_>, typed: &str) -> Outcome {
    let search = table.search(typed).limit(SHOWN);
    let hits = search.hits()?;
    let hits: Vec<_> = hits
        .iter()
        .map(|it| (it.record.position(), it.path, Vec::from_iter(it.pieces())))
        .collect();
    let completions: Vec<_> = search.completions()?.iter().map(|it| it.word).collect();
    Ok(to_string(&(typed, hits, search.count()?, completions))?)
}
