use std::fmt;

use crate::Datum;

/// One difference between two packs. It prints as a line such as `monster bouftou: level 3 → 4`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'p> {
    /// What kind of thing changed.
    pub subject: Subject,
    /// Its table, unless it is about the pack.
    pub table: Option<&'p str>,
    /// For a record or a value, the record's key: a list if it has several fields.
    pub key: Option<Datum<'p>>,
    /// The way to a field or a value, such as `drops[1].chance`. An index is the one in the new pack, unless the element
    /// was removed.
    pub path: String,
    /// For a text, the languages in which it changed in just this way.
    pub languages: Vec<&'p str>,
    /// What it was, or `None` if it was added.
    pub old: Option<Datum<'p>>,
    /// What it is, or `None` if it was removed.
    pub new: Option<Datum<'p>>,
    /// Whether a client that was built for the old pack could fail on it, or misread it.
    pub breaks_clients: bool,
}

/// What a [`Change`] is about, and what its two sides hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The pack's name.
    Name,
    /// The name of the target that it was built for.
    Target,
    /// The default language's tag.
    DefaultLanguage,
    /// A language's tag.
    Language,
    /// A table's number of records.
    Table,
    /// The names of a key's fields.
    Key,
    /// One of a table's search paths, or all of them if their order changed.
    SearchPath,
    /// A field's type.
    Field,
    /// The number of an enum's value, whose name ends the path.
    EnumValue,
    /// The struct of a union's variant, whose name ends the path, or the variants' names if their order changed.
    Variant,
    /// A whole record.
    Record,
    /// A value within a record.
    Value,
}

impl Subject {
    /// Its name, such as `enum value`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Target => "target",
            Self::DefaultLanguage => "default language",
            Self::Language => "language",
            Self::Table => "table",
            Self::Key => "key",
            Self::SearchPath => "search path",
            Self::Field => "field",
            Self::EnumValue => "enum value",
            Self::Variant => "variant",
            Self::Record => "record",
            Self::Value => "value",
        }
    }
}

impl<'p> Change<'p> {
    pub(crate) fn new(
        subject: Subject,
        table: Option<&'p str>,
        old: Option<Datum<'p>>,
        new: Option<Datum<'p>>,
    ) -> Self {
        Self {
            subject,
            table,
            key: None,
            path: String::new(),
            languages: Vec::new(),
            old,
            new,
            breaks_clients: false,
        }
    }

    /// `added`, `removed` or `changed`.
    pub fn action(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, action, path) = (self.subject.name(), self.action(), &self.path);
        f.write_str(self.table.unwrap_or("pack"))?;
        self.key
            .iter()
            .flat_map(Datum::one_or_many)
            .try_for_each(|part| write!(f, " {part:#}"))?;
        let what = match self.subject {
            Subject::Value if self.languages.is_empty() => path.clone(),
            Subject::Value => format!("{path} ({})", self.languages.join(", ")),
            _ if path.is_empty() => subject.to_owned(),
            _ => format!("{subject} {path}"),
        };
        match (
            self.subject,
            [&self.old, &self.new]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .as_slice(),
        ) {
            (_, [old, new]) => write!(f, ": {what} {old} → {new}"),
            (Subject::Table, [count]) => {
                write!(
                    f,
                    ": table {action}, with {count} record{}",
                    if **count == Datum::Int(1) { "" } else { "s" }
                )
            }
            (Subject::Language | Subject::SearchPath, [name]) => {
                write!(f, ": {what} {name} {action}")
            }
            (subject, [value]) if subject != Subject::Record => {
                write!(f, ": {what} {action}: {value}")
            }
            _ => write!(f, ": {action}"),
        }
    }
}
