use std::fmt;

/// The part of a schema that a problem is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "every field is the name of what it says")]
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

/// One thing wrong with a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaProblem {
    /// What it is about.
    pub subject: Subject,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for SchemaProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::DefaultLanguage => write!(f, "default language"),
            Subject::Markup => write!(f, "markup"),
            Subject::Targets => write!(f, "targets"),
            Subject::Language(tag) => write!(f, "language {tag}"),
            Subject::Enum(name)
            | Subject::Struct(name)
            | Subject::Union(name)
            | Subject::Table(name) => {
                write!(f, "{name}")
            }
            Subject::StructField {
                structure: owner,
                field,
            }
            | Subject::TableField {
                table: owner,
                field,
            } => {
                write!(f, "{owner}.{field}")
            }
            Subject::Key(table) => write!(f, "key of {table}"),
            Subject::Search(table) => write!(f, "search of {table}"),
        }?;
        write!(f, ": {}", self.message)
    }
}
