//! `queries.txt` has questions, and the Rust reader's answers to them. The other languages' tests
//! compare their answers with it.

use std::collections::HashMap;
use std::{env, fs};

use lorepack::{
    FieldKind, Hit, Pack, Query, Record, RecordSet, Result, Scalar, Search, Selection, Value,
};

/// The record sets that the questions have made, by name.
type Sets = HashMap<String, RecordSet>;

#[test]
fn the_reader_gives_the_listed_answers() {
    let listed = fs::read_to_string("queries.txt").unwrap();
    let mut pack = compile("game");
    let mut sets = Sets::new();
    // Write the file anew, from its comments and its questions.
    let mut rewritten = String::new();
    for line in listed.lines() {
        if line.is_empty() || line.starts_with(['#', '>']) {
            rewritten += &format!("{line}\n");
        }
        if let Some(question) = line.strip_prefix("> ") {
            let words: Vec<&str> = question.split(" | ").collect();
            match answer(&mut pack, &mut sets, &words) {
                Ok(answer) => rewritten += &format!("{answer}\n"),
                Err(error) => rewritten += &format!("error: {error}\n"),
            }
        }
    }
    if env::var_os("UPDATE").is_some() {
        fs::write("queries.txt", rewritten).unwrap();
        return;
    }
    assert!(
        rewritten.lines().eq(listed.lines()),
        "run this test with UPDATE=1, and look at what changes"
    );
}

fn compile(folder: &str) -> Pack {
    let files = lorepack_compiler::compile(folder).unwrap().pack;
    let (data, languages) = files.into_parts();
    Pack::from_files(data, languages).unwrap()
}

/// Answers one question. `open` and `language` replace the pack for the questions after them.
fn answer(pack: &mut Pack, sets: &mut Sets, words: &[&str]) -> Result<String> {
    match *words {
        ["open", folder] => {
            *pack = compile(folder);
            show_pack(pack)
        }
        ["language", tag] => {
            *pack = pack.with_language(tag)?;
            let language = pack.language().unwrap();
            Ok(format!("{language} of {}", pack.default_language()))
        }
        ["get", table, ref key @ ..] => match get(pack, table, key)? {
            Some(record) => show_record(record),
            None => Ok("none".to_owned()),
        },
        ["label", table, ref key @ ..] => {
            let record = get(pack, table, key)?.unwrap();
            Ok(quoted(record.label()?.unwrap_or_default()))
        }
        ["select", table, path, ref key @ ..] => {
            let record = get(pack, table, key)?.unwrap();
            show_selection(record.select(&pack.table(table)?.path(path)?)?)
        }
        ["enum", table, name] => show_enum(pack, table, name),
        ["verify"] => {
            pack.verify_data()?;
            pack.verify_language()?;
            Ok("sound".to_owned())
        }
        ["prepared", table, filter, ref runs @ ..] => {
            let table = pack.table(table)?;
            let filter = table.prepare(filter)?;
            let mut answers = Vec::new();
            for run in runs {
                let mut query = table.filter(&filter);
                for word in run.split('+') {
                    query = query.bind(parse_scalar(word));
                }
                answers.push(show_rows(&query)?);
            }
            Ok(answers.join("; "))
        }
        ["narrow", tables, typed, table, filter, ref parameters @ ..] => {
            let filter = pack.table(table)?.prepare(filter)?;
            let mut search = search_in(pack, tables, typed).filter(&filter);
            for word in parameters {
                search = search.bind(parse_scalar(word));
            }
            show_search(&search)
        }
        ["near", tables, typed] => Ok(search_in(pack, tables, typed).is_near()?.to_string()),
        [
            "query",
            table,
            filter,
            sorts,
            offset,
            limit,
            ref parameters @ ..,
        ] => {
            let mut query = pack.table(table)?.filter(filter);
            for word in parameters {
                query = query.bind(parse_scalar(word));
            }
            query = sorted(query, sorts);
            query = query.offset(offset.parse().unwrap());
            query = query.limit(limit.parse().unwrap());
            show_rows(&query)
        }
        ["tally", table, filter, path] => {
            let mut counts = Vec::new();
            for tally in pack.table(table)?.filter(filter).count_by(path)? {
                counts.push(format!("{} {}", show_value(tally.value)?, tally.count));
            }
            Ok(counts.join(", "))
        }
        ["search", tables, typed, filter, limit, ref parameters @ ..] => {
            let mut search = search_in(pack, tables, typed)
                .filter(filter)
                .limit(limit.parse().unwrap());
            for word in parameters {
                search = search.bind(parse_scalar(word));
            }
            let mut lines = vec![search.count()?.to_string()];
            for hit in search.hits()? {
                lines.push(show_hit(&hit)?);
            }
            Ok(lines.join("\n"))
        }
        ["complete", tables, typed] => {
            let mut completions = Vec::new();
            for completion in search_in(pack, tables, typed).limit(5).completions()? {
                completions.push(format!("{} ({})", completion.word, completion.query));
            }
            Ok(completions.join(", "))
        }
        ["set", name, table, ref keys @ ..] => {
            let mut parsed: Vec<Vec<Scalar>> = Vec::new();
            for key in keys {
                parsed.push(key.split('+').map(parse_scalar).collect());
            }
            let set = RecordSet::from_keys(pack.table(table)?, parsed.iter().map(Vec::as_slice))?;
            let len = set.len();
            sets.insert(name.to_owned(), set);
            Ok(len.to_string())
        }
        [
            command @ ("insert" | "remove" | "contains"),
            name,
            ref key @ ..,
        ] => {
            let set = sets.get_mut(name).unwrap();
            let key: Vec<Scalar> = key.iter().copied().map(parse_scalar).collect();
            let result = match command {
                "insert" => set.insert(key.as_slice())?,
                "remove" => set.remove(key.as_slice())?,
                _ => set.contains(key.as_slice())?,
            };
            Ok(format!("{result} {}", set.len()))
        }
        ["clear", name] => {
            let set = sets.get_mut(name).unwrap();
            set.clear();
            Ok(set.len().to_string())
        }
        ["within", table, filter, sorts, ref names @ ..] => {
            let mut query = sorted(pack.table(table)?.filter(filter), sorts);
            for &name in names {
                query = query.within(&sets[name]);
            }
            show_rows(&query)
        }
        ["steps", tables, typed, offset, limit, ref steps @ ..] => {
            let mut search = search_in(pack, tables, typed);
            for step in steps {
                search = add_step(search, sets, step);
            }
            search = search.offset(offset.parse().unwrap());
            search = search.limit(limit.parse().unwrap());
            show_search(&search)
        }
        _ => panic!("{words:?} is not a question"),
    }
}

fn get<'p>(pack: &'p Pack, table: &str, key: &[&str]) -> Result<Option<Record<'p>>> {
    let key: Vec<Scalar> = key.iter().copied().map(parse_scalar).collect();
    pack.table(table)?.get(key.as_slice())
}

/// Sorts by a comma-separated list of paths. A leading minus means descending.
fn sorted<'p>(mut query: Query<'p>, sorts: &str) -> Query<'p> {
    for sort in sorts.split_terminator(',') {
        query = match sort.strip_prefix('-') {
            Some(path) => query.sort_desc(path),
            None => query.sort(sort),
        };
    }
    query
}

/// Adds a step such as `tab item`, which is a method's name and its argument.
fn add_step<'p>(search: Search<'p>, sets: &Sets, step: &str) -> Search<'p> {
    let (method, argument) = step.split_once(' ').unwrap_or((step, ""));
    match method {
        "within" => search.within(&sets[argument]),
        "through" => search.through(&sets[argument]),
        "sort" => match argument.strip_prefix('-') {
            Some(path) => search.sort_desc(path),
            None => search.sort(argument),
        },
        "tab" => search.tab(argument),
        "exact" => search.exact(),
        _ => panic!("{step:?} is not a step"),
    }
}

/// Searches the tables in a comma-separated list, or all of them if it is empty.
fn search_in<'p>(pack: &'p Pack, tables: &str, typed: &str) -> Search<'p> {
    if tables.is_empty() {
        pack.search(typed)
    } else {
        pack.search_in(tables.split_terminator(','), typed)
    }
}

/// Reads a parameter, or a part of a key. A string comes after a `'`.
fn parse_scalar(word: &str) -> Scalar<'_> {
    if let Some(string) = word.strip_prefix('\'') {
        return string.into();
    }
    match word {
        "null" => Scalar::Null,
        "true" => true.into(),
        "false" => false.into(),
        _ => match word.parse() {
            Ok(integer) => Scalar::Int(integer),
            Err(_) => word.parse::<f64>().unwrap().into(),
        },
    }
}

fn show_pack(pack: &Pack) -> Result<String> {
    let mut tables = Vec::new();
    for table in pack.tables() {
        let table = table?;
        tables.push(format!("{} {}", table.name(), table.len()));
    }
    let tables = tables.join(", ");
    let languages = pack.languages()?.join(" ");
    Ok(format!("{languages}; {tables}; {}", pack.fingerprint()?))
}

fn show_enum(pack: &Pack, table: &str, name: &str) -> Result<String> {
    let path = pack.table(table)?.path(name)?;
    let FieldKind::Enum { values, .. } = path.field().innermost().kind() else {
        return Err(lorepack::Error::wrong_type(path.field(), "an enum"));
    };
    let mut shown = Vec::new();
    for value in values {
        shown.push(format!("{} {}", quoted(&value.name), value.number));
    }
    Ok(shown.join(", "))
}

fn show_selection(selection: Selection<'_>) -> Result<String> {
    let values = match selection {
        Selection::One(value) => return show_value(value),
        Selection::Many(values) => values,
    };
    let mut shown = Vec::new();
    for value in values {
        shown.push(show_value(value)?);
    }
    Ok(format!("[{}]", shown.join(", ")))
}

/// Shows the number of matches, and the keys of those on the page.
fn show_rows(query: &Query<'_>) -> Result<String> {
    let count = query.count()?;
    let mut keys = Vec::new();
    for record in query.rows()? {
        keys.push(show_key(record?)?);
    }
    Ok(format!("{count} [{}]", keys.join(" ")))
}

/// Shows the count, the counts by table and the completions on one line, and then the hits.
fn show_search(search: &Search<'_>) -> Result<String> {
    let mut counts = Vec::new();
    for (table, count) in search.count_by_table()? {
        counts.push(format!("{} {count}", table.name()));
    }
    let mut words = Vec::new();
    for completion in search.completions()? {
        words.push(completion.word);
    }
    let total = search.count()?;
    let mut lines = vec![format!(
        "{total} [{}] [{}]",
        counts.join(", "),
        words.join(", ")
    )];
    for hit in search.hits()? {
        lines.push(show_hit(&hit)?);
    }
    Ok(lines.join("\n"))
}

fn show_hit(hit: &Hit<'_>) -> Result<String> {
    let mut text = String::new();
    for (piece, is_match) in hit.pieces() {
        if is_match {
            text += &format!("[{piece}]");
        } else {
            text += piece;
        }
    }
    if hit.is_near {
        text += " ?";
    }
    let table = hit.table.name();
    let key = show_key(hit.record)?;
    let source_key = show_key(hit.source)?;
    Ok(format!("{table} {key} {} {source_key} {text}", hit.path))
}

fn show_key(record: Record<'_>) -> Result<String> {
    let mut parts = Vec::new();
    for part in record.key() {
        parts.push(show_value(part?)?);
    }
    Ok(parts.join("+"))
}

fn show_record(record: Record<'_>) -> Result<String> {
    let mut entries = Vec::new();
    for entry in record.entries() {
        let (field, value) = entry?;
        let is_fallback = matches!(value, Value::Text(text) if text.is_fallback);
        let mark = if is_fallback { "~" } else { "" };
        entries.push(format!("{}: {mark}{}", field.name(), show_value(value)?));
    }
    Ok(format!("{{{}}}", entries.join(", ")))
}

fn show_value(value: Value<'_>) -> Result<String> {
    let shown = match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::F32(number) => number.to_string(),
        Value::F64(number) => number.to_string(),
        Value::String(text) | Value::Json(text) => quoted(text),
        Value::Text(text) => quoted(text.text),
        Value::Enum(variant) => quoted(&variant.name),
        Value::Ref(target) => format!("@{}", show_key(target)?),
        Value::Struct(record) => show_record(record)?,
        Value::List(list) => {
            let mut elements = Vec::new();
            for element in list.iter() {
                elements.push(show_value(element?)?);
            }
            format!("[{}]", elements.join(", "))
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for entry in map.iter() {
                let (key, value) = entry?;
                entries.push(format!("{} = {}", show_value(key)?, show_value(value)?));
            }
            format!("[{}]", entries.join(", "))
        }
        _ => "null".to_owned(),
    };
    Ok(shown)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\0', "\\0"))
}
