//! Changes to records, by key and field.

use std::collections::BTreeMap;

use lorepack::{Field, FieldKind, Pack, Record, Result, Table};

use crate::datum::Reader;
use crate::pairs;
use crate::values::Differ;
use crate::{Change, Datum, Subject, schema_changes};

/// Two packs, each open in all the languages that both have.
pub struct Comparison {
    packs: [Pack; 2],
    languages: Vec<[Pack; 2]>,
}

impl Comparison {
    /// Opens the languages.
    pub fn new(old: &Pack, new: &Pack) -> Result<Self> {
        let mut languages = Vec::new();
        for tags in pairs::languages(old, new)? {
            if let [Some(before), Some(after)] = tags {
                languages.push([old.with_language(&before)?, new.with_language(&after)?]);
            }
        }
        // If they have no language in common, texts are read in any, and not compared.
        let in_any = |pack: &Pack| pack.languages()?.first().map_or(Ok(pack.clone()), |tag| pack.with_language(tag));
        Ok(Self { packs: [in_any(old)?, in_any(new)?], languages })
    }

    /// The changes to the schema, and then those to the records, by table and key.
    ///
    /// A table, a field or a language that only one pack has is one change, and its values are not listed. Nor are
    /// backrefs, which only repeat refs.
    pub fn changes(&self) -> Result<Vec<Change<'_>>> {
        let [old, new] = &self.packs;
        let mut changes = schema_changes(old, new)?;
        for pair in pairs::tables(old, new)? {
            if let [Some(old), Some(new)] = pair {
                self.compare_records([old, new], &mut changes)?;
            }
        }
        Ok(changes)
    }

    fn compare_records<'p>(&'p self, pair: [Table<'p>; 2], changes: &mut Vec<Change<'p>>) -> Result<()> {
        let table = pair[1].name();
        let has_texts = pair.iter().flat_map(Table::fields).any(holds_text);
        let spoken = if has_texts { &self.languages[..] } else { &[] };
        let languages: Vec<&str> = spoken.iter().filter_map(|[_, new]| new.language()).collect();

        let mut records = BTreeMap::<Datum<'p>, [Vec<Record<'p>>; 2]>::new();
        for side in 0..2 {
            let translated = spoken.iter().map(|packs| packs[side].table(table)).collect::<Result<Vec<_>>>()?;
            for table in if translated.is_empty() { &pair[side..=side] } else { &translated } {
                for record in table.iter() {
                    let record = record?;
                    records.entry(Datum::key_of(&record)?).or_default()[side].push(record);
                }
            }
        }
        let reader = Reader { languages: &languages };
        for (key, [old, new]) in records {
            let read = |records: &[_]| (!records.is_empty()).then(|| reader.record(records).map(Datum::Struct));
            let (old, new) = (read(&old).transpose()?, read(&new).transpose()?);
            let template = Change { key: Some(key), ..Change::new(Subject::Value, Some(table), None, None) };
            match (&old, &new) {
                (Some(old), Some(new)) => Differ { template, changes }.compare("", old, new),
                _ => changes.push(Change { subject: Subject::Record, old, new, ..template }),
            }
        }
        Ok(())
    }
}

fn holds_text(field: &Field) -> bool {
    matches!(field.innermost().kind(), FieldKind::Text) || field.innermost().fields().iter().any(holds_text)
}
