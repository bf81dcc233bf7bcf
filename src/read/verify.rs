//! Reads a whole pack now, to find the damage that lookups would only find on touching it.

use lorepack_format::blocks::{MatchRules, Spellings, TextState, Values};
use lorepack_format::{Blobs, File, Kind, PostingLists};

use super::key::{row_of_ordinal, row_of_string};
use super::{Documents, SubstringIndex, TextColumn};
use crate::{Field, Pack, Result, Table, Value};

impl Pack {
    /// Checks the data file: every checksum, that every value can be read, and that the key index
    /// and value blocks agree with the records.
    pub fn verify_data(&self) -> Result<()> {
        self.data_file().verify()?;
        self.fingerprint()?;
        let built = self.built_languages()?.unwrap_or_default();
        self.data_file().optional::<MatchRules>(0, built.len())?;
        for table in self.tables() {
            let table = table?;
            table.fingerprint()?;
            verify_keys(table)?;
        }
        self.for_each_field(|field| self.verify_field(field))
    }

    /// Checks the current language's file, as [`verify_data`](Self::verify_data) checks the data.
    pub fn verify_language(&self) -> Result<()> {
        let language = self.texts()?;
        language.file.verify()?;
        if let Some(spellings) = language.file.optional::<Spellings>(0, ())? {
            spellings.read()?;
        }
        self.for_each_field(|field| {
            let Kind::Text { column } = field.stored_kind() else {
                return Ok(());
            };
            let column = language.column(*column, field.rows().count())?;
            verify_documents(Documents::of(self, field)?)?;
            if let Some(forms) = Documents::of_forms(self, field)? {
                verify_documents(forms)?;
            }
            if !language.is_before_messages() {
                verify_messages(column)?;
            }
            verify_shared_order(column)?;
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
        let rows = 0..field.rows().count();
        match field.stored_kind() {
            Kind::Text { .. } | Kind::Unknown => return Ok(()),
            Kind::String => {
                let strings = field.strings()?;
                verify_documents(Documents::of(self, field)?)?;
                for row in rows {
                    if let Some(ordinal) = field.ordinal(row)? {
                        field.as_id(ordinal, strings.count())?;
                    }
                }
            }
            Kind::List { .. } => {
                let lists = field.lists()?;
                for row in rows {
                    for element in lists.elements.get(row)? {
                        check_agreement(self.data_file(), lists.parent(element)? == row)?;
                    }
                }
            }
            _ => {
                for row in rows {
                    Value::read_at(self, field, row)?;
                }
            }
        }
        if field.stored_kind().is_number() {
            self.verify_number_texts(field)?;
        }
        verify_values(
            self.data_file(),
            field.rows().count(),
            field.values()?,
            |row| field.ordinal(row),
        )
    }

    /// Checks the texts that a number field has if a search path ends at it.
    fn verify_number_texts(&self, field: &Field) -> Result<()> {
        let Some(texts) = field.number_texts()? else {
            return Ok(());
        };
        for row in 0..field.rows().count() {
            let is_null = texts.state(row)? == TextState::Null;
            check_agreement(self.data_file(), is_null == field.ordinal(row)?.is_none())?;
        }
        Ok(verify_documents(Documents::of(self, field)?)?)
    }
}

fn check_agreement(file: &File, condition: bool) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(file.malformed("an index disagrees with the records").into())
    }
}

/// Checks that the keys ascend, and that looking up a key of one field finds its row.
fn verify_keys(table: Table<'_>) -> Result<()> {
    let file = table.pack.data_file();
    let mut previous = Vec::new();
    for row in 0..table.row_count() {
        let mut key = Vec::new();
        for field in table.key_fields() {
            key.push(field.ordinal(row)?);
        }
        check_agreement(file, previous < key)?;
        if let ([field], [Some(ordinal)]) = (table.key_fields(), &key[..]) {
            let found = if let Kind::String = field.stored_kind() {
                let string = field.strings()?.get(field.as_id(*ordinal, u32::MAX)?)?;
                row_of_string(table, field, string)?
            } else {
                row_of_ordinal(table, field.slot(), *ordinal)?
            };
            check_agreement(file, found == row)?;
        }
        previous = key;
    }
    Ok(())
}

/// Checks that each row's ordinal can be read. If there is a value block, it must list every row
/// once, under the row's ordinal, in ascending order with nulls last.
fn verify_values(
    file: &File,
    row_count: u32,
    values: Option<&Values>,
    ordinal_of: impl Fn(u32) -> lorepack_format::Result<Option<u64>>,
) -> Result<()> {
    let Some(values) = values else {
        for row in 0..row_count {
            ordinal_of(row)?;
        }
        return Ok(());
    };
    let mut previous = None;
    let mut rows_seen = 0;
    for group in 0..values.groups.count() {
        let ordinal = if group == values.null_group() {
            None
        } else {
            Some(values.ordinals.get(group)?)
        };
        for position in values.groups.get(group)? {
            let row = values.rows.id(position, row_count)?;
            let sort_key = Some((ordinal.is_none(), ordinal, row));
            check_agreement(file, ordinal_of(row)? == ordinal && previous < sort_key)?;
            previous = sort_key;
            rows_seen += 1;
        }
    }
    check_agreement(file, rows_seen == row_count)
}

/// If the column has shared ranks, checks that they ascend and that every text has one.
fn verify_shared_order(column: TextColumn<'_>) -> lorepack_format::Result<()> {
    let Some(order) = column.shared_order()? else {
        return Ok(());
    };
    order.check_ascending()?;
    let texts = column.texts();
    for row in 0..texts.originals.count() {
        if let Some(rank) = texts.rank(row)? {
            column.shared_rank(rank)?;
        }
    }
    Ok(())
}

/// Checks that a field's strings, and the blocks through which they are searched, can be read.
fn verify_documents(documents: Documents<'_>) -> lorepack_format::Result<()> {
    let Documents {
        originals, index, ..
    } = documents;
    verify_strings(originals)?;
    let Some(SubstringIndex {
        words,
        folded,
        grams,
        suffixes,
        // Any bits are a valid filter.
        joins: _,
    }) = index
    else {
        return Ok(());
    };

    let count = originals.count();
    let mut folded_texts = folded.walk(words);
    let mut buffer = Vec::new();
    for document in 0..count {
        folded_texts.text(document, &mut buffer)?;
        folded.order.id(document, count)?;
        if originals.text(document)?.chars().count() as u64 != folded.lengths.get(document)? {
            return Err(folded.lengths.malformed("a length disagrees with its text"));
        }
    }

    verify_strings(&words.entries)?;
    verify_postings(&words.documents)?;
    verify_postings(&words.term_documents)?;
    for id in 0..words.count() {
        words.spelling(id, originals)?;
    }
    if let Some(grams) = grams {
        verify_postings(&grams.postings)?;
    }
    if let Some(suffixes) = suffixes {
        for index in 0..suffixes.words.count() {
            suffixes.key(words, index)?;
        }
    }
    Ok(())
}

fn verify_strings(strings: &Blobs) -> lorepack_format::Result<()> {
    let mut walk = strings.walk();
    for index in 0..strings.count() {
        walk.text(index)?;
    }
    Ok(())
}

fn verify_postings(lists: &PostingLists) -> lorepack_format::Result<()> {
    let mut walk = lists.walk();
    for index in 0..lists.count() {
        walk.get(index)?.append_to(&mut Vec::new())?;
    }
    Ok(())
}

fn verify_messages(column: TextColumn<'_>) -> Result<()> {
    if let Some(messages) = column.messages()? {
        messages.plural_entries()?;
    }
    for row in 0..column.texts().originals.count() {
        if let Some(text) = super::Text::read(column, row)? {
            text.verify()?;
        }
    }
    Ok(())
}
