//! Changes to records, by key and field.

use std::cmp::Ordering;

use itertools::{Either, Itertools};
use lorepack::{Field, FieldKind, Pack, Record, Result, Table};

use crate::datum::DatumReader;
use crate::pairs::{self, either};
use crate::values::ValueDiffer;
use crate::{Change, Datum, Subject, schema_changes};

/// Two packs, each open in all the languages that both have.
pub struct Comparison {
    /// The old and the new pack.
    packs: [Pack; 2],
    /// The same two in each language that is compared.
    languages: Vec<[Pack; 2]>,
}

impl Comparison {
    /// Opens the languages that both packs were built with. A missing file is an error, since its
    /// changes would go unseen.
    pub fn new(old: &Pack, new: &Pack) -> Result<Self> {
        Self::skipping(old, new, &[])
    }

    /// Like [`new`](Self::new), but compares texts only in the languages that both packs have
    /// installed.
    pub fn of_installed_languages(old: &Pack, new: &Pack) -> Result<Self> {
        let mut missing = old.missing_languages()?;
        missing.extend(new.missing_languages()?);
        Self::skipping(old, new, &missing)
    }

    fn skipping(old: &Pack, new: &Pack, skipped: &[String]) -> Result<Self> {
        let mut languages = Vec::new();
        for tags in pairs::languages(old, new)? {
            if let [Some(before), Some(after)] = tags
                && !skipped.iter().any(|tag| tag.eq_ignore_ascii_case(&after))
            {
                languages.push([old.with_language(&before)?, new.with_language(&after)?]);
            }
        }
        // If the packs have no language in common, texts are read in any, and not compared.
        Ok(Self {
            packs: [in_any_language(old)?, in_any_language(new)?],
            languages,
        })
    }

    /// The changes to the schema, and then those to the records, by table and key.
    ///
    /// A table, a field or a language that only one pack has is one change, and its values are not
    /// listed. Nor are backrefs, which only repeat refs.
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

    /// Compares the records of a table that both packs have, by a merge join on their keys.
    fn compare_records<'p>(
        &'p self,
        [old_table, new_table]: [Table<'p>; 2],
        changes: &mut Vec<Change<'p>>,
    ) -> Result<()> {
        let name = new_table.name();

        // A table with texts is read in each language, and any other just once.
        let mut tags = Vec::new();
        let mut old_tables = Vec::new();
        let mut new_tables = Vec::new();
        if holds_texts(old_table.fields()) || holds_texts(new_table.fields()) {
            for [old, new] in &self.languages {
                tags.extend(new.language());
                old_tables.push(old.table(name)?);
                new_tables.push(new.table(name)?);
            }
        }
        if old_tables.is_empty() {
            old_tables.push(old_table);
            new_tables.push(new_table);
        }

        let reader = DatumReader { languages: &tags };
        let read = |side: &Option<KeyedRecord<'p>>| -> Result<Option<Datum<'p>>> {
            match side {
                Some(record) => Ok(Some(Datum::Struct(reader.record(&record.translations)?))),
                None => Ok(None),
            }
        };
        let old_records = in_key_order(old_tables)?;
        let new_records = in_key_order(new_tables)?;
        for sides in old_records.merge_join_by(new_records, compare_keys) {
            let (old_record, new_record) = sides.left_and_right();
            let old_record = old_record.transpose()?;
            let new_record = new_record.transpose()?;
            let old = read(&old_record)?;
            let new = read(&new_record)?;

            let mut template = Change::new(Subject::Value, Some(name), None, None);
            template.key = Some(either([old_record, new_record]).key);
            if let (Some(old), Some(new)) = (&old, &new) {
                let mut differ = ValueDiffer { template, changes };
                differ.compare("", old, new);
            } else {
                changes.push(Change {
                    subject: Subject::Record,
                    old,
                    new,
                    ..template
                });
            }
        }
        Ok(())
    }
}

fn in_any_language(pack: &Pack) -> Result<Pack> {
    match pack.languages()?.first() {
        Some(tag) => pack.with_language(tag),
        None => Ok(pack.clone()),
    }
}

struct KeyedRecord<'p> {
    key: Datum<'p>,
    /// The record in each language.
    translations: Vec<Record<'p>>,
}

/// An error compares as equal, so that the join yields it at once.
fn compare_keys<'p>(old: &Result<KeyedRecord<'p>>, new: &Result<KeyedRecord<'p>>) -> Ordering {
    match (old, new) {
        (Ok(old), Ok(new)) => old.key.cmp(&new.key),
        _ => Ordering::Equal,
    }
}

/// The records of one table, which `tables` has in each language, sorted by their keys as
/// [`Datum`]s. They are streamed if the table is in that order already.
fn in_key_order<'p>(
    tables: Vec<Table<'p>>,
) -> Result<impl Iterator<Item = Result<KeyedRecord<'p>>>> {
    let keys = tables[0].iter().map(|record| Datum::key_of(&record?));
    let is_sorted = keys.process_results(|keys| keys.is_sorted())?;

    let mut cursors: Vec<_> = tables.iter().map(Table::iter).collect();
    let records = (0..tables[0].len()).map(move |_| {
        let next_of_each = cursors.iter_mut().filter_map(Iterator::next);
        let translations = next_of_each.collect::<Result<Vec<_>>>()?;
        let key = Datum::key_of(&translations[0])?;
        Ok(KeyedRecord { key, translations })
    });
    if is_sorted {
        return Ok(Either::Left(records));
    }
    // A pack sorts enums by their numbers, which the other pack need not share.
    let mut records = records.collect::<Result<Vec<_>>>()?;
    records.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(Either::Right(records.into_iter().map(Ok)))
}

fn holds_texts(fields: &[Field]) -> bool {
    fields.iter().any(|field| {
        let field = field.innermost();
        matches!(field.kind(), FieldKind::Text) || holds_texts(field.fields())
    })
}
