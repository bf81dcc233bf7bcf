//! The records that refer to one, by every ref in the pack, whether or not the manifest has a backref for it.

use lorepack::{Field, FieldKind, Pack, Record, Result, Table, Value, quote_name};
use serde_json::{Value as Json, json};

use super::values::{link, plain};

/// For the others, the page links to their table with the same filter.
const SHOWN: usize = 12;

/// A way from some table's records to a ref.
#[derive(Default)]
struct Way {
    path: String,
    /// A filter up to its operator, and the number of brackets that it leaves open.
    filter: String,
    brackets: usize,
}

pub(super) fn referrers(pack: &Pack, target: Table<'_>, record: Record<'_>) -> Result<Json> {
    let literal = match record.key().next().transpose()? {
        Some(number @ Value::Int(_)) => plain(&number).1,
        key => json!(key.map(|key| plain(&key).1)).to_string(),
    };
    let mut groups = Vec::new();
    for table in pack.tables() {
        let (table, mut ways) = (table?, Vec::new());
        table.fields().iter().for_each(|field| {
            find(
                field,
                Way::default().through(field),
                target.name(),
                &mut ways,
            )
        });
        for Way {
            path,
            filter,
            brackets,
        } in ways
        {
            let filter = format!("{filter} = {literal}{}", "]".repeat(brackets));
            let query = table.filter(&filter).limit(SHOWN);
            let links = query
                .rows()?
                .map(|record| link(record?))
                .collect::<Result<Vec<_>>>()?;
            if !links.is_empty() {
                let count = query.count()?;
                groups.push(
                    json!({ "table": table.name(), "path": path, "filter": filter, "count": count, "links": links }),
                );
            }
        }
    }
    Ok(groups.into())
}

/// Gathers the ways to the refs to `target` within `field`, which `way` leads to.
fn find(field: &Field, way: Way, target: &str, ways: &mut Vec<Way>) {
    match field.innermost().kind() {
        _ if matches!(
            field.kind(),
            FieldKind::List {
                backref: Some(_),
                ..
            }
        ) => {}
        FieldKind::Ref { table } if table == target => ways.push(way),
        FieldKind::Struct { fields, .. } => fields
            .iter()
            .for_each(|it| find(it, way.through(it), target, ways)),
        FieldKind::Union {
            fields, variants, ..
        } => {
            let FieldKind::Enum { values, .. } = fields[0].kind() else {
                return;
            };
            for (position, child) in (0..).zip(fields) {
                let mut next = way.through(child);
                // In another variant, the same name can be a number, or a ref to another table.
                if fields
                    .iter()
                    .filter(|other| other.name() == child.name())
                    .count()
                    > 1
                {
                    let holders = values
                        .iter()
                        .zip(variants)
                        .filter(|(_, it)| it.fields.contains(&position));
                    let (tag, holders) = (
                        quote_name(fields[0].name()),
                        Json::from_iter(holders.map(|(it, _)| &*it.name)),
                    );
                    next.filter = format!(
                        "{}[{tag} in {holders} and {}",
                        way.filter,
                        quote_name(child.name())
                    );
                    next.brackets += 1;
                }
                find(child, next, target, ways);
            }
        }
        _ => {}
    }
}

impl Way {
    fn through(&self, field: &Field) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let (path, filter) = (
            format!("{}{dot}{}", self.path, field.name()),
            format!("{}{dot}{}", self.filter, quote_name(field.name())),
        );
        Self {
            path,
            filter,
            brackets: self.brackets,
        }
    }
}
