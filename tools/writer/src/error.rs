use std::io;
use std::path::PathBuf;

use lorepack_format::TooLarge;

use crate::SchemaProblem;

/// Why a pack could not be built or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it and its fields")]
pub enum Error {
    #[error("the schema is not valid: {}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Schema(Vec<SchemaProblem>),
    #[error("there is no table `{name}`; {suggestion}")]
    UnknownTable { name: String, suggestion: String },
    #[error("{path}: found {found}, expected {expected}")]
    Value { path: String, found: String, expected: String },
    #[error("{table} has two records with the key {key}")]
    DuplicateKey { table: String, key: String },
    #[error("{table} {key}: `{field}` refers to {target} {target_key}, which does not exist")]
    DanglingRef { table: String, key: String, field: String, target: String, target_key: String },
    #[error("{file} {size}")]
    TooLarge { file: String, size: TooLarge },
    #[error("cannot write {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}
