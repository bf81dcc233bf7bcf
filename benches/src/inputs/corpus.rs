use std::path::PathBuf;

use lorepack::Pack;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Markup, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

use super::{fields, lines_of};
use crate::Result;

/// Texts, and a pack of them.
pub struct Corpus {
    /// Where the texts come from.
    pub name: String,
    /// The original texts.
    pub texts: Vec<String>,
    /// The folded texts, for the peers that index those.
    pub folded: Vec<String>,
    /// Each text's rank when they are sorted as names, for the peers, which have no collator.
    pub ranks: Vec<u32>,
    /// The pack's folder, which peers also use.
    pub folder: TempDir,
    /// The pack, mapped.
    pub pack: Pack,
}

impl Corpus {
    /// The corpora in `files`, or if there are none, generated ones: French texts, French names,
    /// and Japanese.
    pub fn all_of(files: &[PathBuf]) -> Result<Vec<Self>> {
        if !files.is_empty() {
            let mut corpora = Vec::new();
            for file in files {
                let name = file.file_name().unwrap_or_default().display().to_string();
                corpora.push(Self::new(name, lines_of(file)?)?);
            }
            return Ok(corpora);
        }
        let mut french = Prose::new(1, Script::French);
        let french_texts = french.texts(80_000);
        let french_names = (0..20_000).map(|_| french.name()).collect();
        let japanese_texts = Prose::new(1, Script::Japanese).texts(20_000);
        Ok(vec![
            Self::new("generated French".into(), french_texts)?,
            Self::new("generated names".into(), french_names)?,
            Self::new("generated Japanese".into(), japanese_texts)?,
        ])
    }

    fn new(name: String, texts: Vec<String>) -> Result<Self> {
        let folder = TempDir::new()?;
        pack_of_texts(&texts, true)?.write(&folder)?;
        let pack = Pack::open(&folder)?;
        let mut ranks = vec![0; texts.len()];
        let by_name = pack.table("entry")?.all().sort("text").rows()?;
        for (rank, &id) in (0..).zip(by_name.positions()) {
            ranks[id as usize] = rank;
        }
        let markup = Markup::default();
        Ok(Self {
            name,
            folded: texts.iter().map(|text| markup.fold(text)).collect(),
            texts,
            ranks,
            folder,
            pack,
        })
    }

    /// Ten times as many texts. The new ones are made of the first half of one text's words and the
    /// second half of another's.
    pub fn tenfold(&self) -> Vec<String> {
        let words: Vec<Vec<&str>> = self
            .texts
            .iter()
            .map(|text| text.split(' ').collect())
            .collect();
        let count = words.len();
        let mut texts = Vec::new();
        for shift in 0..10 {
            for (position, first) in words.iter().enumerate() {
                let second = &words[(position + shift) % count];
                let halves = [&first[..first.len() / 2], &second[second.len() / 2..]];
                texts.push(halves.concat().join(" "));
            }
        }
        texts
    }
}

/// A pack with one table, `entry`, whose `id` is a text's position.
pub fn pack_of_texts(texts: &[String], is_indexed: bool) -> Result<PackFiles> {
    pack_in_language("fr", texts, is_indexed)
}

pub(super) fn pack_in_language(tag: &str, texts: &[String], is_indexed: bool) -> Result<PackFiles> {
    let mut fields = fields(&[("id", "u32"), ("text", "text")])?;
    fields[1].indexed = is_indexed;
    let schema = Schema::new("corpus", tag).table(Table::new("entry", ["id"], fields));
    let mut builder = Builder::new(schema)?;
    for (id, text) in (0_u32..).zip(texts) {
        builder.insert("entry", Value::List(vec![id.into(), text.as_str().into()]))?;
    }
    Ok(builder.finish()?)
}
