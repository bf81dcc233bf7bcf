//! Reads every table into the builder: first all the keys, so that each ref can be checked where it stands.

use std::collections::hash_map::Entry;

use lorepack_format::names::POSITION;
use lorepack_writer::{Builder, Error, Value};

use crate::TableSummary;
use crate::manifest::{Duplicates, SourceSpec, TableSpec};
use crate::node::{Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::Identity;
use crate::source::{Row, Rows};
use crate::texts::Use;
use crate::typing::{
    FieldPlan, Inputs, Keys, Lineage, Reader, Scope, all, check_members, template_name, views,
};

/// A table's source rows.
struct Loaded {
    rows: Vec<Row>,
    /// For each, whether it is a template, or another row with its key takes its place.
    is_left_out: Vec<bool>,
    lineage: Option<Lineage>,
    /// The paths of the columns and members that nothing reads.
    unread: Vec<String>,
}

pub(crate) struct Tables {
    /// Each table's name and number of records.
    pub counts: Vec<TableSummary>,
    /// For each, whether the target gets it.
    pub packed: Vec<bool>,
    /// Every text, if a survey was asked for.
    pub texts: Vec<Use>,
}

/// Problems go to `report`, and `on_step` hears of each table twice.
pub(crate) fn read_all(
    inputs: Inputs<'_>,
    is_survey: bool,
    builder: &mut Builder,
    report: &mut Report,
    on_step: &dyn Fn(&str),
) -> Result<Tables, Error> {
    let tables = &inputs.manifest.tables;
    let load_table = |table: &TableSpec| {
        let loaded = load(table, inputs, report);
        on_step(&table.name);
        loaded
    };
    let (loaded, keys): (Vec<Loaded>, Vec<Keys>) = tables.iter().map(load_table).unzip();

    let (mut reader, mut failures) = (Reader::new(inputs, &keys, report), 0);
    reader.survey = is_survey.then(Vec::new);
    for ((table, loaded), keys) in tables.iter().zip(loaded).zip(&keys) {
        failures += read_records(table, &loaded, keys, &mut reader, builder)?;
        on_step(&table.name);
    }
    let texts = reader.conclude();
    assert!(
        failures == 0 || report.has_errors(),
        "records were left out with no error to say why"
    );
    Ok(Tables {
        counts: tables
            .iter()
            .zip(&keys)
            .map(|(table, keys)| TableSummary {
                name: table.name.clone(),
                records: keys.rows.len(),
            })
            .collect(),
        packed: tables
            .iter()
            .map(|table| builder.packs(&table.name))
            .collect(),
        texts,
    })
}

fn position_node(row: &Row) -> Node {
    Node {
        place: row.node.place,
        raw: Raw::Number(row.position.to_string().into()),
    }
}

fn load(table: &TableSpec, inputs: Inputs<'_>, report: &mut Report) -> (Loaded, Keys) {
    // Keys are read again with the other fields, and that is when their faults are reported. Their checks wait too:
    // an overridden row must not count against `unique`.
    let mut specs = table.fields.clone();
    specs
        .iter_mut()
        .for_each(|spec| spec.checks = Default::default());
    let plans = FieldPlan::all(&specs, &table.name, inputs.manifest);
    let mut unheard = Report::default();
    let mut reader = Reader::new(inputs, &[], &mut unheard);

    let columns: Vec<_> = plans
        .iter()
        .filter(|plan| plan.spec.join.is_none())
        .flat_map(FieldPlan::columns)
        .cloned()
        .collect();
    let inherited = table
        .inherit
        .as_ref()
        .map(|inherit| inherit.columns(&columns))
        .unwrap_or_default();
    let found = inputs
        .loader
        .load(&table.sources, &[&columns[..], &inherited].concat(), report);
    let lineage = table.inherit.as_ref().map(|inherit| {
        check_members(table, inherit, &columns, &found, report);
        Lineage::new(
            inherit,
            &plans[table.key[0]],
            table.duplicates,
            &found,
            report,
        )
    });
    let Rows {
        rows,
        is_complete,
        unread,
    } = found;
    if table.key.is_empty() {
        refuse_gaps(table, &rows, report);
    }
    let mut keys = Keys {
        rows: Default::default(),
        is_complete,
    };
    let is_template = |row: &Row| {
        table
            .inherit
            .as_ref()
            .is_some_and(|inherit| template_name(inherit, row).is_some())
    };
    let mut is_left_out: Vec<bool> = rows.iter().map(is_template).collect();
    for (position, row) in rows.iter().enumerate().filter(|(_, row)| !is_template(row)) {
        let position_node = position_node(row);
        let read = |&field: &usize| {
            reader.field(
                &plans[field],
                &specs[field].ty,
                Scope::new(row, Some(&position_node)),
            )
        };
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
            && key
                .iter()
                .any(|it| matches!(it, Value::String(it) if it.trim() != it))
        {
            let message = format!(
                "{}: this row's key has spaces around it, which would count; remove them",
                table.name
            );
            let problem =
                Problem::new(ProblemKind::SpacedKey, &table.name, row.node.place, message);
            report.refuse_unless_allowed(
                problem,
                SourceSpec::allowed_by_any(&table.sources),
                "they are part of it",
            );
        }
        match (
            keys.rows
                .entry(key.iter().filter_map(Identity::of).collect()),
            table.duplicates,
        ) {
            (Entry::Vacant(entry), _) => drop(entry.insert(position)),
            (Entry::Occupied(_), Duplicates::First) => is_left_out[position] = true,
            (Entry::Occupied(mut entry), Duplicates::Last) => {
                is_left_out[entry.insert(position)] = true
            }
            (Entry::Occupied(entry), Duplicates::Error) => {
                let key = key
                    .iter()
                    .map(Value::to_string)
                    .collect::<Vec<_>>()
                    .join(", ");
                let message = format!(
                    "{}: found the key {key} again, expected each once; see `duplicates`",
                    table.name
                );
                report.conflict(
                    row.node.place,
                    message,
                    rows[*entry.get()].node.place,
                    "the first row with it",
                );
            }
        }
    }
    (
        Loaded {
            rows,
            is_left_out,
            lineage,
            unread,
        },
        keys,
    )
}

/// Positions are keys only while they are consecutive: closing a gap would point every later ref at another record.
fn refuse_gaps(table: &TableSpec, rows: &[Row], report: &mut Report) {
    if let Some((_, row)) = rows
        .iter()
        .enumerate()
        .find(|(index, row)| row.position != *index)
    {
        let advice = "key the table by a field such as `id = { type = \"u32\", from = \"$row\" }`";
        report.error(
            row.node.place,
            format!(
                "{}: found an empty row before this one, so `$row` has a gap; {advice}",
                table.name
            ),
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
    let mut plans = FieldPlan::all(&table.fields, &table.name, reader.manifest);
    let recipient = reader
        .exposure
        .add_table(table, &mut plans, reader.manifest);
    reader
        .exposure
        .note_conditions(recipient, &table.sources, &loaded.rows);
    let views = views(table, reader.manifest);
    plans.iter().for_each(|plan| reader.check_defaults(plan));
    let mut unheard = Report::default();
    let mut view_reader = reader.with_report(&mut unheard);
    let joins: Vec<_> = plans
        .iter()
        .map(|plan| reader.load_join(plan, table, keys, loaded.rows.len()))
        .collect();
    // Joined rows cannot be told to belong to a row whose key is wrong or repeated, so it is not said to lack them.
    let mut is_keyed = vec![false; loaded.rows.len()];
    keys.rows
        .values()
        .for_each(|&position| is_keyed[position] = true);

    let (mut failures, needs_keys) = (
        0,
        reader.survey.is_some() || reader.manifest.overlay.is_some(),
    );
    for (position, row) in loaded
        .rows
        .iter()
        .enumerate()
        .filter(|(position, _)| !loaded.is_left_out[*position])
    {
        let position_node = position_node(row);
        let scope = Scope::new(row, Some(&position_node));
        reader.record = needs_keys.then(|| written_key(table, scope));
        let Some(family) = family(loaded, position, scope) else {
            failures += 1;
            continue;
        };
        let read = |reader: &mut Reader<'_>, field: usize, plan: &FieldPlan<'_>| match (
            &joins[field],
            &table.inherit,
        ) {
            (Some(_), _) if !is_keyed[position] => None,
            (joined, Some(inherit)) if table.key != [field] => {
                reader.inherited(plan, joined.as_ref(), inherit, &family)
            }
            (Some(joined), _) => reader.joined(plan, joined, position, scope),
            (None, _) => reader.field(plan, &plan.spec.ty, scope),
        };
        let Some(values) = all(plans
            .iter()
            .enumerate()
            .map(|(field, plan)| read(reader, field, plan)))
        else {
            failures += 1;
            continue;
        };
        for view in &views {
            view_reader.record.clone_from(&reader.record);
            reader.check_view(
                view,
                &values[view.field],
                read(&mut view_reader, view.field, &view.plan),
                row.node.place,
            );
        }
        builder.insert(&table.name, Value::List(values))?;
    }
    reader.record = None;
    for (plan, joined) in plans.iter().zip(&joins) {
        let unread = joined
            .as_ref()
            .map_or(&loaded.unread, |joined| &joined.unread);
        plan.conclude(reader.manifest, unread, reader.report);
    }
    Ok(failures)
}

/// In a table that inherits, the row at `position` and its ancestors. `None` if an error broke their line.
fn family<'a>(
    loaded: &'a Loaded,
    position: usize,
    scope: Scope<'a>,
) -> Option<Vec<(usize, Scope<'a>)>> {
    let Some(lineage) = &loaded.lineage else {
        return Some(Vec::new());
    };
    let with_scope = |row: usize| {
        (
            row,
            if row == position {
                scope
            } else {
                Scope::new(&loaded.rows[row], None)
            },
        )
    };
    Some(
        lineage
            .family(position)?
            .into_iter()
            .map(with_scope)
            .collect(),
    )
}

/// A record's key as its source writes it, by which translators know the record.
fn written_key(table: &TableSpec, scope: Scope<'_>) -> String {
    let parts = table
        .key
        .iter()
        .map(|&field| scope.find(table.fields[field].paths()));
    let parts = parts.chain(table.key.is_empty().then(|| scope.find_one(POSITION)));
    parts
        .map(|part| part.value().and_then(Node::tidy_text).unwrap_or_default())
        .collect::<Vec<_>>()
        .join(",")
}
