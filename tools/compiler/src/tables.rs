//! Reads every table into the builder: first all the keys, so that each ref can be checked where it stands.

use std::collections::hash_map::Entry;

use lorepack_writer::{Builder, Error, Value};

use crate::manifest::{Duplicates, Manifest, TableSpec};
use crate::node::{Node, Raw};
use crate::report::Report;
use crate::source::{self, Row};
use crate::typing::{FieldPlan, Identity, Keys, Reader, Scope, all};

/// A table's source rows.
struct Loaded {
    rows: Vec<Row>,
    /// For each, whether another row with its key takes its place.
    is_overridden: Vec<bool>,
}

/// Gives each table's name and number of records. Problems go to `report`, and `on_step` hears of each table twice.
pub(crate) fn read_all(
    manifest: &Manifest,
    builder: &mut Builder,
    report: &mut Report,
    on_step: &dyn Fn(&str),
) -> Result<Vec<(String, usize)>, Error> {
    let load_table = |table: &TableSpec| {
        let loaded = load(table, manifest, report);
        on_step(&table.name);
        loaded
    };
    let (loaded, keys): (Vec<Loaded>, Vec<Keys>) = manifest.tables.iter().map(load_table).unzip();

    let (mut reader, mut failures) = (Reader::new(manifest, &keys, report), 0);
    for ((table, loaded), keys) in manifest.tables.iter().zip(loaded).zip(&keys) {
        failures += read_records(table, &loaded, keys, &mut reader, builder)?;
        on_step(&table.name);
    }
    reader.conclude();
    assert!(failures == 0 || report.has_errors(), "records were left out with no error to say why");
    Ok(manifest.tables.iter().zip(&keys).map(|(table, keys)| (table.name.clone(), keys.rows.len())).collect())
}

fn position_node(row: &Row) -> Node {
    Node { place: row.node.place, raw: Raw::Number(row.position.to_string().into()) }
}

fn load(table: &TableSpec, manifest: &Manifest, report: &mut Report) -> (Loaded, Keys) {
    // Keys are read again with the other fields, and that is when their faults are reported. Their checks wait too:
    // an overridden row must not count against `unique`.
    let mut specs = table.fields.clone();
    specs.iter_mut().for_each(|spec| spec.checks = Default::default());
    let plans = FieldPlan::all(&specs, &table.name, manifest);
    let mut unheard = Report::default();
    let mut reader = Reader::new(manifest, &[], &mut unheard);

    let wanted: Vec<_> = plans.iter().filter(|plan| plan.spec.join.is_none()).flat_map(FieldPlan::columns).collect();
    let source::Rows { rows, is_complete } = source::load(&table.sources, &manifest.folder, &wanted, report);
    if table.key.is_empty() {
        refuse_gaps(table, &rows, report);
    }
    let mut keys = Keys { rows: Default::default(), is_complete };
    let mut is_overridden = vec![false; rows.len()];
    for (position, row) in rows.iter().enumerate() {
        let position_node = position_node(row);
        let read =
            |&field: &usize| reader.field(&plans[field], &specs[field].ty, Scope::new(row, Some(&position_node)));
        let key = if table.key.is_empty() {
            Some(vec![Value::Int(position as i128)])
        } else {
            table.key.iter().map(read).collect()
        };
        let Some(key) = key else {
            keys.is_complete = false;
            continue;
        };
        if matches!(row.node.raw, Raw::Row(..))
            && key.iter().any(|it| matches!(it, Value::String(it) if it.trim() != it))
        {
            report.warning(row.node.place, format!("{}: this row's key has spaces around it, which count", table.name));
        }
        match (keys.rows.entry(key.iter().filter_map(Identity::of).collect()), table.duplicates) {
            (Entry::Vacant(entry), _) => drop(entry.insert(position)),
            (Entry::Occupied(_), Duplicates::First) => is_overridden[position] = true,
            (Entry::Occupied(mut entry), Duplicates::Last) => is_overridden[entry.insert(position)] = true,
            (Entry::Occupied(entry), Duplicates::Error) => {
                let key = key.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
                let message =
                    format!("{}: found the key {key} again, expected each once; see `duplicates`", table.name);
                report.conflict(row.node.place, message, rows[*entry.get()].node.place, "the first row with it");
            }
        }
    }
    (Loaded { rows, is_overridden }, keys)
}

/// Positions are keys only while they are consecutive: closing a gap would point every later ref at another record.
fn refuse_gaps(table: &TableSpec, rows: &[Row], report: &mut Report) {
    if let Some((_, row)) = rows.iter().enumerate().find(|(index, row)| row.position != *index) {
        let advice = "key the table by a field such as `id = { type = \"u32\", from = \"$row\" }`";
        report.error(
            row.node.place,
            format!("{}: found an empty row before this one, so `$row` has a gap; {advice}", table.name),
        );
    }
}

/// Gives the number of records that could not be read.
fn read_records(
    table: &TableSpec,
    loaded: &Loaded,
    keys: &Keys,
    reader: &mut Reader<'_>,
    builder: &mut Builder,
) -> Result<usize, Error> {
    let plans = FieldPlan::all(&table.fields, &table.name, reader.manifest);
    plans.iter().for_each(|plan| reader.check_defaults(plan));
    let joins: Vec<_> = plans.iter().map(|plan| reader.load_join(plan, table, keys, loaded.rows.len())).collect();
    // Joined rows cannot be told to belong to a row whose key is wrong or repeated, so it is not said to lack them.
    let mut is_keyed = vec![false; loaded.rows.len()];
    keys.rows.values().for_each(|&position| is_keyed[position] = true);

    let mut failures = 0;
    for (position, row) in loaded.rows.iter().enumerate().filter(|(position, _)| !loaded.is_overridden[*position]) {
        let position_node = position_node(row);
        let scope = Scope::new(row, Some(&position_node));
        let values = plans.iter().zip(&joins).map(|(plan, joined)| match joined {
            Some(joined) => is_keyed[position].then(|| reader.joined(plan, joined, position, scope)).flatten(),
            None => reader.field(plan, &plan.spec.ty, scope),
        });
        match all(values) {
            Some(values) => builder.insert(&table.name, Value::List(values))?,
            None => failures += 1,
        }
    }
    plans.iter().for_each(|plan| plan.conclude(reader.manifest, reader.report));
    Ok(failures)
}
