//! The records that refer to one, by every ref in the pack, whether or not the manifest has a
//! backref for it.

use lorepack::{Field, FieldKind, Pack, Record, Result, Table, Value, Variant, quote_name};
use serde_json::{Value as Json, json};

use super::values::{link, plain};

/// How many referrers are listed for each ref. For the rest, the page links to their table with the
/// same filter.
const SHOWN: usize = 12;

/// The path from a table's records to a field within them, and in the end to a ref.
#[derive(Default)]
struct RefPath {
    /// The path as it is shown.
    path: String,
    /// The start of a filter on that field, up to its operator.
    filter: String,
    /// The number of brackets that `filter` leaves open.
    open_brackets: usize,
}

pub(super) fn referrers(pack: &Pack, target: Table<'_>, record: Record<'_>) -> Result<Json> {
    let literal = key_literal(record)?;
    let mut groups = Vec::new();
    for table in pack.tables() {
        let table = table?;
        let mut refs = Vec::new();
        for field in table.fields() {
            find_refs(
                field,
                RefPath::default().child(field),
                target.name(),
                &mut refs,
            );
        }
        for found in refs {
            let closing = "]".repeat(found.open_brackets);
            let filter = format!("{} = {literal}{closing}", found.filter);
            let query = table.filter(&filter).limit(SHOWN);
            let mut links = Vec::new();
            for referrer in query.rows()? {
                links.push(link(referrer?)?);
            }
            if links.is_empty() {
                continue;
            }
            groups.push(json!({
                "table": table.name(),
                "path": found.path,
                "filter": filter,
                "count": query.count()?,
                "links": links,
            }));
        }
    }
    Ok(groups.into())
}

/// The record's key as a filter writes it: an integer bare, and anything else in quotes.
fn key_literal(record: Record<'_>) -> Result<String> {
    let Some(key) = record.key().next().transpose()? else {
        return Ok("null".to_owned());
    };
    let (_, text) = plain(&key);
    match key {
        Value::Int(_) => Ok(text),
        _ => Ok(json!(text).to_string()),
    }
}

/// Adds to `refs` the path of each ref to the table `target` within `field`, which is at `path`.
fn find_refs(field: &Field, path: RefPath, target: &str, refs: &mut Vec<RefPath>) {
    if let FieldKind::List {
        backref: Some(_), ..
    } = field.kind()
    {
        return;
    }
    match field.innermost().kind() {
        FieldKind::Ref { table } if table == target => refs.push(path),
        FieldKind::Struct { fields, .. } => {
            for child in fields {
                find_refs(child, path.child(child), target, refs);
            }
        }
        FieldKind::Union {
            fields, variants, ..
        } => {
            for (position, child) in (0..).zip(fields) {
                let mut child_path = path.child(child);
                // In another variant, the same name can be a number, or a ref to another table. The
                // filter must then test the tag too.
                let same_name = fields.iter().filter(|other| other.name() == child.name());
                if same_name.count() > 1 {
                    let tag_test = tag_test(&fields[0], variants, position);
                    let name = quote_name(child.name());
                    child_path.filter = format!("{}[{tag_test} and {name}", path.filter);
                    child_path.open_brackets += 1;
                }
                find_refs(child, child_path, target, refs);
            }
        }
        _ => {}
    }
}

/// A filter that keeps the variants that have the union's field at `position`.
fn tag_test(tag: &Field, variants: &[Variant], position: u16) -> String {
    let mut names = Vec::new();
    if let FieldKind::Enum { values, .. } = tag.kind() {
        for (value, variant) in values.iter().zip(variants) {
            if variant.fields.contains(&position) {
                names.push(value.name.as_str());
            }
        }
    }
    format!("{} in {}", quote_name(tag.name()), json!(names))
}

impl RefPath {
    fn child(&self, field: &Field) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self {
            path: format!("{}{dot}{}", self.path, field.name()),
            filter: format!("{}{dot}{}", self.filter, quote_name(field.name())),
            open_brackets: self.open_brackets,
        }
    }
}
