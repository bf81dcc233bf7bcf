//! Finds the texts of a pack that fall back. A pack does not record why they do, so they all count
//! as missing.

use std::collections::BTreeMap;

use lorepack::{Field, FieldKind, Pack, Record, Result, Table, Text, Value};

use super::{FieldCounts, LanguageReport, Report, TextFinding};
use crate::record_names::record_name;

/// Reports on each of a pack's `languages` but the default one.
pub(super) fn report(languages: &BTreeMap<String, Result<Pack>>) -> Result<Report> {
    let mut report = Report::new();
    for (tag, opened) in languages {
        // The page already lists a damaged language among the problems.
        let Ok(pack) = opened else {
            continue;
        };
        if tag == pack.default_language() {
            continue;
        }
        let source_pack = match languages.get(pack.default_language()) {
            Some(Ok(source_pack)) => Some(source_pack),
            _ => None,
        };
        let mut language = LanguageReport::default();
        for table in pack.tables() {
            add_table(table?, source_pack, &mut language)?;
        }
        report.insert(tag.clone(), language);
    }
    Ok(report)
}

/// `source_pack` is the same pack in its default language, if that is installed.
fn add_table(
    table: Table<'_>,
    source_pack: Option<&Pack>,
    report: &mut LanguageReport,
) -> Result<()> {
    if !table.fields().iter().any(has_texts) {
        return Ok(());
    }
    let mut source_table = None;
    if let Some(pack) = source_pack {
        source_table = Some(pack.table(table.name())?);
    }

    let mut fields = Vec::new();
    for record in table.iter() {
        let record = record?;
        let mut source_slots = Vec::new();
        if let Some(source_table) = source_table
            && let Some(source_record) = source_table.at(record.position())?
        {
            source_slots = text_slots(source_table, source_record)?;
        }
        for (index, slot) in text_slots(table, record)?.into_iter().enumerate() {
            let Some(text) = slot.text else {
                continue;
            };
            let source = source_slots.get(index).and_then(|slot| slot.text);
            // As in `texts status`, a text that the default language lacks is not one to translate.
            if source.is_none() && source_table.is_some() {
                continue;
            }
            let counts = counts_of(&slot.field, &mut fields);
            counts.texts += 1;
            if !text.is_fallback {
                continue;
            }
            counts.missing += 1;
            report.findings.push(TextFinding {
                kind: "missing",
                field: slot.field,
                key: record_name(record)?,
                source: source.map(|source| source.text.to_owned()),
                translation: Some(text.text.to_owned()),
                detail: None,
                place: None,
            });
        }
    }
    report.fields.extend(fields);
    Ok(())
}

/// Returns the counts of `field`, which are added to `fields` if they are not there yet.
fn counts_of<'f>(field: &str, fields: &'f mut Vec<FieldCounts>) -> &'f mut FieldCounts {
    let found = fields.iter().position(|counts| counts.field == field);
    let position = found.unwrap_or(fields.len());
    if found.is_none() {
        fields.push(FieldCounts {
            field: field.to_owned(),
            ..FieldCounts::default()
        });
    }
    &mut fields[position]
}

/// A place in a record where a text can be.
struct Slot<'p> {
    /// As in [`FieldCounts::field`].
    field: String,
    text: Option<Text<'p>>,
}

/// Lists the texts of a record, at any depth. Nulls are listed too, so that a text has the same
/// index in every language.
fn text_slots<'p>(table: Table<'p>, record: Record<'p>) -> Result<Vec<Slot<'p>>> {
    let mut slots = Vec::new();
    add_slots(table, table.name(), Value::Struct(record), &mut slots)?;
    Ok(slots)
}

fn add_slots<'p>(
    table: Table<'p>,
    path: &str,
    value: Value<'p>,
    slots: &mut Vec<Slot<'p>>,
) -> Result<()> {
    match value {
        Value::Struct(record) => {
            for entry in record.entries() {
                let (field, value) = entry?;
                // Aliases never count as missing.
                if has_texts(field) && table.text_of_alias(field).is_none() {
                    add_slots(table, &format!("{path}.{}", field.name()), value, slots)?;
                }
            }
        }
        Value::List(list) => {
            for element in list.iter() {
                add_slots(table, path, element?, slots)?;
            }
        }
        Value::Map(map) => {
            let path = format!("{path}.value");
            for entry in map.iter() {
                let (_, value): (Value<'_>, Value<'_>) = entry?;
                add_slots(table, &path, value, slots)?;
            }
        }
        Value::Text(text) => slots.push(Slot {
            field: path.to_owned(),
            text: Some(text),
        }),
        _ => slots.push(Slot {
            field: path.to_owned(),
            text: None,
        }),
    }
    Ok(())
}

/// Whether the field is a text, or has one within it.
fn has_texts(field: &Field) -> bool {
    let field = field.innermost();
    matches!(field.kind(), FieldKind::Text) || field.fields().iter().any(has_texts)
}
