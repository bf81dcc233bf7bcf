//! Changes to records, by key and field.

use std::cmp::Ordering;

use itertools::{Either, Itertools};
use lorepack::{Field, FieldKind, Pack, Record, Result, Table};

use crate::datum::Reader;
use crate::pairs::{self, either};
use crate::values::Differ;
use crate::{Change, Datum, Subject, schema_changes};

/// Two packs, each open in all the languages that both have.
pub struct Comparison {
    packs: [Pack; 2],
    languages: Vec<[Pack; 2]>,
}

impl Comparison {
    /// Opens the languages that both packs were built with. A missing file is an error, since its changes would go unseen.
    pub fn new(old: &Pack, new: &Pack) -> Result<Self> {
        Self::skipping(old, new, &[])
    }

    /// Like [`new`](Self::new), but compares texts only in the languages that both packs have installed.
    pub fn of_installed_languages(old: &Pack, new: &Pack) -> Result<Self> {
        Self::skipping(
            old,
            new,
            &[old.missing_languages()?, new.missing_languages()?].concat(),
        )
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
        // If they have no language in common, texts are read in any, and not compared.
        let in_any = |pack: &Pack| {
            pack.languages()?
                .first()
                .map_or(Ok(pack.clone()), |tag| pack.with_language(tag))
        };
        Ok(Self {
            packs: [in_any(old)?, in_any(new)?],
            languages,
        })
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

    fn compare_records<'p>(
        &'p self,
        pair: [Table<'p>; 2],
        changes: &mut Vec<Change<'p>>,
    ) -> Result<()> {
        let table = pair[1].name();
        let has_texts = pair.iter().flat_map(Table::fields).any(holds_text);
        let spoken = if has_texts { &self.languages[..] } else { &[] };
        let languages: Vec<&str> = spoken
            .iter()
            .filter_map(|[_, new]| new.language())
            .collect();

        let side = |side: usize| {
            let translated = spoken
                .iter()
                .map(|packs| packs[side].table(table))
                .collect::<Result<Vec<_>>>()?;
            by_key(if translated.is_empty() {
                vec![pair[side]]
            } else {
                translated
            })
        };
        let order = |old: &Result<Keyed<'p>>, new: &Result<Keyed<'p>>| match (old, new) {
            (Ok((old, _)), Ok((new, _))) => old.cmp(new),
            _ => Ordering::Equal,
        };
        let reader = Reader {
            languages: &languages,
        };
        for sides in side(0)?.merge_join_by(side(1)?, order) {
            let (old, new) = sides.left_and_right();
            let (old, new) = (old.transpose()?, new.transpose()?);
            let read = |side: &Option<Keyed<'p>>| {
                side.as_ref()
                    .map(|(_, it)| reader.record(it).map(Datum::Struct))
            };
            let (old, new, (key, _)) = (
                read(&old).transpose()?,
                read(&new).transpose()?,
                either([old, new]),
            );
            let template = Change {
                key: Some(key),
                ..Change::new(Subject::Value, Some(table), None, None)
            };
            match (&old, &new) {
                (Some(old), Some(new)) => Differ { template, changes }.compare("", old, new),
                _ => changes.push(Change {
                    subject: Subject::Record,
                    old,
                    new,
                    ..template
                }),
            }
        }
        Ok(())
    }
}

/// A key, and its record in each language.
type Keyed<'p> = (Datum<'p>, Vec<Record<'p>>);

/// The records of one table, given in each language, in the order of their keys as data.
fn by_key<'p>(tables: Vec<Table<'p>>) -> Result<impl Iterator<Item = Result<Keyed<'p>>>> {
    let is_sorted = tables[0]
        .iter()
        .map(|record| Datum::key_of(&record?))
        .process_results(|keys| keys.is_sorted())?;
    let mut languages: Vec<_> = tables.iter().map(Table::iter).collect();
    let records = (0..tables[0].len()).map(move |_| {
        let records: Vec<_> = languages
            .iter_mut()
            .filter_map(Iterator::next)
            .collect::<Result<_>>()?;
        Ok((Datum::key_of(&records[0])?, records))
    });
    if is_sorted {
        return Ok(Either::Left(records));
    }
    // A pack sorts enums by their numbers, which the other pack need not share.
    let mut records: Vec<Keyed<'p>> = records.collect::<Result<_>>()?;
    records.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Either::Right(records.into_iter().map(Ok)))
}

fn holds_text(field: &Field) -> bool {
    matches!(field.innermost().kind(), FieldKind::Text)
        || field.innermost().fields().iter().any(holds_text)
}
