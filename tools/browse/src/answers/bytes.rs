//! The sizes of the pack's files, by kind of block and by table.

use lorepack::{FileSizes, Result};
use serde_json::{Value as Json, json};

use crate::shared_state::Snapshot;

pub(super) fn bytes(snapshot: &Snapshot) -> Result<Json> {
    let mut files = Vec::new();
    if let Some(pack) = &snapshot.pack {
        files.push(describe_file(None, &pack.data_sizes()?));
    }
    for (tag, opened) in &snapshot.languages {
        if let Ok(pack) = opened {
            files.push(describe_file(Some(tag), &pack.language_sizes()?));
        }
    }
    Ok(json!({ "files": files }))
}

/// The data file has no `language`.
fn describe_file(language: Option<&str>, sizes: &FileSizes) -> Json {
    json!({
        "language": language,
        "total": sizes.total,
        "blocks": sizes.blocks,
        "tables": sizes.tables,
    })
}
