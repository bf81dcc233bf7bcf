//! Where the bytes go.

use lorepack::{FileSizes, Result};
use serde_json::{Value as Json, json};

use crate::stage::Scene;

pub(super) fn bytes(scene: &Scene) -> Result<Json> {
    let file = |language: Option<&String>,
                FileSizes {
                    total,
                    blocks,
                    tables,
                    ..
                }| json!({ "language": language, "total": total, "blocks": blocks, "tables": tables });
    let data = scene
        .pack
        .iter()
        .map(|pack| Ok(file(None, pack.data_sizes()?)));
    let languages = scene
        .languages
        .iter()
        .filter_map(|(tag, pack)| Some((tag, pack.as_ref().ok()?)));
    let languages = languages.map(|(tag, pack)| Ok(file(Some(tag), pack.language_sizes()?)));
    Ok(json!({ "files": data.chain(languages).collect::<Result<Json>>()? }))
}
