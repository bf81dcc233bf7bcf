use std::fmt;

use super::{Field, Table};

/// The part of a schema that a problem is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(
    missing_docs,
    reason = "each field holds the name of a struct, a table or a field"
)]
#[non_exhaustive]
pub enum Subject {
    /// The pack's default language.
    DefaultLanguage,
    /// A language, by tag.
    Language(String),
    /// The pack's markup.
    Markup,
    /// The pack's targets.
    Targets,
    /// An enum.
    Enum(String),
    /// A struct.
    Struct(String),
    /// A field of a struct.
    StructField { structure: String, field: String },
    /// A union.
    Union(String),
    /// A table.
    Table(String),
    /// A field of a table.
    TableField { table: String, field: String },
    /// A table's key.
    Key(String),
    /// A table's search paths.
    Search(String),
}

impl Subject {
    pub(super) fn table_field(table: &Table, field: &Field) -> Self {
        Self::TableField {
            table: table.name.clone(),
            field: field.name.clone(),
        }
    }

    pub(super) fn struct_field(struct_name: &str, field: &Field) -> Self {
        Self::StructField {
            structure: struct_name.to_owned(),
            field: field.name.clone(),
        }
    }
}

/// One thing wrong with a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaProblem {
    /// The part of the schema that is wrong.
    pub subject: Subject,
    /// What is wrong with that part.
    pub message: String,
}

impl SchemaProblem {
    pub(super) fn new(subject: &Subject, message: impl Into<String>) -> Self {
        Self {
            subject: subject.clone(),
            message: message.into(),
        }
    }
}

impl fmt::Display for SchemaProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::DefaultLanguage => write!(f, "default language")?,
            Subject::Markup => write!(f, "markup")?,
            Subject::Targets => write!(f, "targets")?,
            Subject::Language(tag) => write!(f, "language {tag}")?,
            Subject::Enum(name)
            | Subject::Struct(name)
            | Subject::Union(name)
            | Subject::Table(name) => write!(f, "{name}")?,
            Subject::StructField { structure, field } => write!(f, "{structure}.{field}")?,
            Subject::TableField { table, field } => write!(f, "{table}.{field}")?,
            Subject::Key(table) => write!(f, "key of {table}")?,
            Subject::Search(table) => write!(f, "search of {table}")?,
        }
        write!(f, ": {}", self.message)
    }
}
