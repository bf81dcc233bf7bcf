//! `queries.txt` has the answers of the Rust reader. The other languages' tests compare theirs with it.

use std::fmt::Write;
use std::{env, fs};

use lorepack::{Pack, Record, Result, Scalar, Value};

fn scalar(word: &str) -> Scalar<'_> {
    match (word.strip_prefix('\''), word) {
        (Some(string), _) => string.into(),
        (_, "null") => Scalar::Null,
        (_, "true" | "false") => (word == "true").into(),
        _ => word
            .parse()
            .map_or_else(|_| word.parse::<f64>().unwrap().into(), Scalar::Int),
    }
}

fn joined(parts: impl Iterator<Item = Result<String>>, separator: &str) -> Result<String> {
    Ok(parts.collect::<Result<Vec<_>>>()?.join(separator))
}

fn key(record: Record<'_>) -> Result<String> {
    joined(record.key().map(|part| show(part?)), "+")
}

fn fields(record: Record<'_>) -> Result<String> {
    let entry = |(field, value): (&lorepack::Field, Value<'_>)| {
        let mark = if matches!(value, Value::Text(text) if text.is_fallback) {
            "~"
        } else {
            ""
        };
        Ok(format!("{}: {mark}{}", field.name(), show(value)?))
    };
    Ok(format!(
        "{{{}}}",
        joined(record.entries().map(|it| entry(it?)), ", ")?
    ))
}

fn show(value: Value<'_>) -> Result<String> {
    let quoted = |text: &str| format!("\"{}\"", text.replace('\0', "\\0"));
    Ok(match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::F32(number) => number.to_string(),
        Value::F64(number) => number.to_string(),
        Value::String(text) | Value::Json(text) => quoted(text),
        Value::Text(text) => quoted(text.text),
        Value::Enum(variant) => quoted(&variant.name),
        Value::Ref(target) => format!("@{}", key(target)?),
        Value::Struct(record) => fields(record)?,
        Value::List(list) => format!("[{}]", joined(list.iter().map(|it| show(it?)), ", ")?),
        Value::Map(map) => {
            let entry = |(key, value)| Ok(format!("{} = {}", show(key)?, show(value)?));
            format!("[{}]", joined(map.iter().map(|it| entry(it?)), ", ")?)
        }
        _ => "null".to_owned(),
    })
}

fn open(name: &str) -> Pack {
    let (data, languages) = lorepack_compiler::compile(name).unwrap().pack.into_parts();
    Pack::from_files(data, languages).unwrap()
}

fn answer(pack: &mut Pack, words: &[&str]) -> Result<String> {
    let names = |list: &'_ str| Vec::from_iter(list.split_terminator(',').map(str::to_owned));
    let search = |pack, tables: &str, typed| match tables {
        "" => Pack::search(pack, typed),
        _ => Pack::search_in(pack, names(tables), typed),
    };
    match *words {
        ["open", name] => {
            *pack = open(name);
            let tables = joined(
                pack.tables()
                    .map(|it| it.map(|it| format!("{} {}", it.name(), it.len()))),
                ", ",
            )?;
            Ok(format!(
                "{}; {tables}; {}",
                pack.languages()?.join(" "),
                pack.fingerprint()?
            ))
        }
        ["language", tag] => {
            *pack = pack.with_language(tag)?;
            Ok(format!(
                "{} of {}",
                pack.language().unwrap(),
                pack.default_language()
            ))
        }
        ["get", table, ref key @ ..] => {
            let key = Vec::from_iter(key.iter().copied().map(scalar));
            pack.table(table)?
                .get(&key[..])?
                .map_or(Ok("none".to_owned()), fields)
        }
        [
            "query",
            table,
            filter,
            sorts,
            offset,
            limit,
            ref parameters @ ..,
        ] => {
            let query = parameters
                .iter()
                .fold(pack.table(table)?.filter(filter), |it, word| {
                    it.bind(scalar(word))
                });
            let query =
                sorts
                    .split_terminator(',')
                    .fold(query, |it, path| match path.strip_prefix('-') {
                        Some(path) => it.sort_desc(path),
                        None => it.sort(path),
                    });
            let query = query
                .offset(offset.parse().unwrap())
                .limit(limit.parse().unwrap());
            Ok(format!(
                "{} [{}]",
                query.count()?,
                joined(query.rows()?.map(|it| key(it?)), " ")?
            ))
        }
        ["tally", table, filter, path] => {
            let tallies = pack.table(table)?.filter(filter).count_by(path)?;
            joined(
                tallies
                    .into_iter()
                    .map(|it| Ok(format!("{} {}", show(it.value)?, it.count))),
                ", ",
            )
        }
        ["search", tables, typed, filter, limit, ref parameters @ ..] => {
            let search = search(pack, tables, typed)
                .filter(filter)
                .limit(limit.parse().unwrap());
            let search = parameters
                .iter()
                .fold(search, |it, word| it.bind(scalar(word)));
            let mut lines = search.count()?.to_string();
            for hit in search.hits()? {
                let mark = |(piece, is_match)| {
                    if is_match {
                        format!("[{piece}]")
                    } else {
                        String::from(piece)
                    }
                };
                let (text, near) = (
                    String::from_iter(hit.pieces().map(mark)),
                    if hit.is_near { " ?" } else { "" },
                );
                let (table, record, source) =
                    (hit.table.name(), key(hit.record)?, key(hit.source)?);
                write!(
                    lines,
                    "\n{table} {record} {} {source} {text}{near}",
                    hit.path
                )
                .unwrap();
            }
            Ok(lines)
        }
        ["complete", tables, typed] => {
            let completions = search(pack, tables, typed).limit(5).completions()?;
            joined(
                completions
                    .iter()
                    .map(|it| Ok(format!("{} ({})", it.word, it.query))),
                ", ",
            )
        }
        _ => panic!("{words:?}"),
    }
}

#[test]
fn the_reader_gives_the_listed_answers() {
    let (listed, mut pack, mut answers) = (
        fs::read_to_string("queries.txt").unwrap(),
        open("game"),
        String::new(),
    );
    for line in listed
        .lines()
        .filter(|line| line.is_empty() || line.starts_with(['#', '>']))
    {
        writeln!(answers, "{line}").unwrap();
        if let Some(query) = line.strip_prefix("> ") {
            let outcome = answer(&mut pack, &Vec::from_iter(query.split(" | ")));
            writeln!(
                answers,
                "{}",
                outcome.unwrap_or_else(|error| format!("error: {error}"))
            )
            .unwrap();
        }
    }
    if env::var_os("UPDATE").is_some() {
        return fs::write("queries.txt", answers).unwrap();
    }
    assert!(
        answers.lines().eq(listed.lines()),
        "run this test with UPDATE=1, and look at what changes"
    );
}
