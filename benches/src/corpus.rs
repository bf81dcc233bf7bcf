use std::path::Path;
use std::{env, fs};

use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, Markup, Schema, Table, Value};
use tempfile::TempDir;

use crate::Result;

const GENERATED_TEXTS: usize = 80_000;

/// Texts, and a pack of them with one table, `entry`, whose `id` is a text's position.
pub struct Corpus {
    /// Where the texts come from.
    pub name: String,
    /// The texts, as written.
    pub texts: Vec<String>,
    /// Their folded copies, for the peers that index those.
    pub folded: Vec<String>,
    /// The pack's folder, which peers can also use.
    pub folder: TempDir,
}

impl Corpus {
    /// The corpus that `LOREPACK_CORPUS` names, or else a generated one.
    pub fn from_environment() -> Result<Self> {
        let generated = || ("generated French".to_owned(), Prose::new(1, Script::French).texts(GENERATED_TEXTS));
        let (name, texts) = lines_named_by("LOREPACK_CORPUS")?.unwrap_or_else(generated);
        let fields = [Field::new("id", "u32".parse()?), Field::new("text", "text".parse()?)];
        let mut builder = Builder::new(Schema::new("corpus", "fr").table(Table::new("entry", ["id"], fields)))?;
        for (id, text) in (0_u32..).zip(&texts) {
            builder.insert("entry", Value::List(vec![id.into(), text.as_str().into()]))?;
        }
        let (folder, markup) = (TempDir::new()?, Markup::default());
        builder.finish()?.write(&folder)?;
        Ok(Self { name, folded: texts.iter().map(|text| markup.fold(text)).collect(), texts, folder })
    }
}

/// The path that an environment variable gives, and that file's lines. A relative path starts at the workspace.
pub(crate) fn lines_named_by(variable: &str) -> Result<Option<(String, Vec<String>)>> {
    let Ok(path) = env::var(variable) else { return Ok(None) };
    let content = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&path));
    let content = content.map_err(|error| format!("cannot read {path}: {error}"))?;
    Ok(Some((path, content.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect())))
}
