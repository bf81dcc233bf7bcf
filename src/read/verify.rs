//! Reads a whole pack now, to find the damage that lookups would only find on touching it.

use lorepack_format::blocks::Values;
use lorepack_format::{Blobs, File, Kind, PostingLists};

use super::key::{row_of_ordinal, row_of_string};
use super::{Documents, SubstringIndex};
use crate::{Field, Pack, Result, Table, Value};

impl Pack {
    /// Checks the data file: every checksum, that every value can be read, and that the key index and value blocks
    /// agree with the records.
    pub fn verify_data(&self) -> Result<()> {
        self.data_file().verify()?;
        self.fingerprint()?;
        self.built_languages()?;
        for table in self.tables() {
            let table = table?;
            table.fingerprint().and_then(|_| verify_keys(table))?;
        }
        self.for_each_field(|field| self.verify_field(field))
    }

    /// Checks the current language's file likewise.
    pub fn verify_language(&self) -> Result<()> {
        let language = self.texts()?;
        language.file.verify()?;
        self.for_each_field(|field| {
            let Kind::Text { column } = field.stored_kind() else {
                return Ok(());
            };
            let column = language.column(*column, field.rows().count())?;
            verify_documents(Documents::of(self, field)?)?;
            verify_values(
                &language.file,
                field.rows().count(),
                column.values()?,
                |row| column.texts().rank(row),
            )
        })
    }

    fn for_each_field(&self, verify: impl Fn(&Field) -> Result<()>) -> Result<()> {
        for table in self.tables() {
            let mut pending = vec![table?.root()];
            while let Some(field) = pending.pop() {
                verify(field)?;
                pending.extend(field.fields().iter().chain(field.element()));
            }
        }
        Ok(())
    }

    fn verify_field(&self, field: &Field) -> Result<()> {
        let mut rows = 0..field.rows().count();
        match field.stored_kind() {
            Kind::Text { .. } | Kind::Unknown => return Ok(()),
            Kind::String => {
                let strings = field.strings()?;
                verify_documents(Documents::of(self, field)?)?;
                for row in rows {
                    field
                        .ordinal(row)?
                        .map(|ordinal| field.as_id(ordinal, strings.count()))
                        .transpose()?;
                }
            }
            Kind::List { .. } => {
                let lists = field.lists()?;
                for row in rows {
                    for element in lists.elements.get(row)? {
                        agree(self.data_file(), lists.parent(element)? == row)?;
                    }
                }
            }
            _ => rows.try_for_each(|row| Value::read_at(self, field, row).map(drop))?,
        }
        verify_values(
            self.data_file(),
            field.rows().count(),
            field.values()?,
            |row| field.ordinal(row),
        )
    }
}

fn agree(file: &File, condition: bool) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(file.malformed("an index disagrees with the records").into())
    }
}

fn verify_keys(table: Table<'_>) -> Result<()> {
    let (file, mut previous) = (table.pack.data_file(), Vec::new());
    for row in 0..table.row_count() {
        let key = table
            .key_fields()
            .iter()
            .map(|field| field.ordinal(row))
            .collect::<Result<Vec<_>, _>>()?;
        agree(file, previous < key)?;
        if let ([field], [Some(ordinal)]) = (table.key_fields(), &key[..]) {
            let found = match field.stored_kind() {
                Kind::String => row_of_string(
                    table,
                    field,
                    field.strings()?.get(field.as_id(*ordinal, u32::MAX)?)?,
                )?,
                _ => row_of_ordinal(table, field.slot(), *ordinal)?,
            };
            agree(file, found == Some(row))?;
        }
        previous = key;
    }
    Ok(())
}

fn verify_values(
    file: &File,
    row_count: u32,
    values: Option<&Values>,
    ordinal_of: impl Fn(u32) -> lorepack_format::Result<Option<u64>>,
) -> Result<()> {
    let Some(values) = values else {
        return Ok((0..row_count).try_for_each(|row| ordinal_of(row).map(drop))?);
    };
    let (mut previous, mut seen) = (None, 0);
    for group in 0..values.groups.count() {
        let ordinal = (group != values.null_group())
            .then(|| values.ordinals.get(group))
            .transpose()?;
        for position in values.groups.get(group)? {
            let row = values.rows.id(position, row_count)?;
            let entry = Some((ordinal.is_none(), ordinal, row));
            agree(file, ordinal_of(row)? == ordinal && previous < entry)?;
            (previous, seen) = (entry, seen + 1);
        }
    }
    agree(file, seen == row_count)
}

fn verify_documents(
    Documents { written, index, .. }: Documents<'_>,
) -> lorepack_format::Result<()> {
    let verify_strings = |blobs: &Blobs| {
        let mut walk = blobs.walk();
        (0..blobs.count()).try_for_each(|index| walk.text(index).map(drop))
    };
    let verify_postings = |lists: &PostingLists| {
        lists
            .select(0..lists.count())
            .try_for_each(|list| list?.append_to(&mut Vec::new()))
    };

    verify_strings(written)?;
    let Some(SubstringIndex {
        folded,
        grams,
        words,
    }) = index
    else {
        return Ok(());
    };
    verify_strings(&folded.copies)?;
    folded
        .order
        .for_each_id(0..written.count(), written.count(), drop)?;
    for (document, length) in (0..).zip(folded.lengths.slice(0..written.count())?.iter()) {
        if written.text(document)?.chars().count() as u64 != length {
            return Err(folded.lengths.malformed("a length disagrees with its text"));
        }
    }
    grams
        .iter()
        .try_for_each(|grams| verify_postings(&grams.postings))?;
    words.iter().try_for_each(|words| {
        verify_strings(&words.words)?;
        verify_postings(&words.documents)?;
        verify_postings(&words.trigrams.postings)
    })
}
