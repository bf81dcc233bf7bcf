#![allow(dead_code, reason = "each test program uses a part")]

pub mod random;

use std::fs;

use lorepack::Pack;
use lorepack_compiler::{Compiled, Diagnostic, PackFiles, compile};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A game in a folder of its own. Its manifest starts with `[pack]` and three lines, so the text
/// given is at line 4.
pub struct Game(pub TempDir);

impl Game {
    pub fn new(manifest: &str) -> Self {
        let head = "[pack]\nname = \"test\"\ndefault_language = \"fr\"\n";
        Self(TempDir::new().unwrap()).file("lorepack.toml", head.to_owned() + manifest)
    }

    /// A game with one table, `t`, keyed by `id`, whose other fields start at line 9.
    pub fn table(source: &str, fields: &str) -> Self {
        Self::new(&format!(
            "[tables.t]\nsource = {source}\nkey = \"id\"\n[tables.t.fields]\nid = \"u32\"\n{fields}"
        ))
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, content))
            .unwrap();
        self
    }

    /// The same game with a change to its manifest.
    #[track_caller]
    pub fn edited(self, old: &str, new: &str) -> Self {
        let manifest = fs::read_to_string(self.0.path().join("lorepack.toml")).unwrap();
        assert!(manifest.contains(old), "{old}");
        self.file("lorepack.toml", manifest.replacen(old, new, 1))
    }

    #[track_caller]
    pub fn compiled(&self) -> Compiled {
        compile(&self.0).unwrap()
    }

    #[track_caller]
    pub fn files(&self) -> PackFiles {
        self.compiled().pack
    }

    #[track_caller]
    pub fn records_in(&self, table: &str, language: &str) -> Value {
        let files = self.files();
        let pack = Pack::from_bytes(files.data.clone()).unwrap();
        let pack = pack
            .with_language_bytes(files.language(language).unwrap().to_vec())
            .unwrap();
        json!(
            pack.table(table)
                .unwrap()
                .iter()
                .map(Result::unwrap)
                .collect::<Vec<_>>()
        )
    }

    /// One field of each record of `t`.
    #[track_caller]
    pub fn column(&self, field: &str) -> Value {
        self.column_in(field, "fr")
    }

    /// One field of each record of `t`, in a language.
    #[track_caller]
    pub fn column_in(&self, field: &str, language: &str) -> Value {
        self.records_in("t", language)
            .as_array()
            .unwrap()
            .iter()
            .map(|record| record[field].clone())
            .collect()
    }

    /// Checks that there are just so many problems, and that each starts as expected.
    #[track_caller]
    pub fn assert_problems(&self, expected: &[&str]) {
        let diagnostics = compile(&self.0).map_or_else(
            |failure| failure.diagnostics,
            |compiled| compiled.diagnostics,
        );
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        let found: Vec<String> = diagnostics
            .iter()
            .map(Diagnostic::to_string)
            .map(|it| it.replace(&folder, ""))
            .collect();
        let is_as_expected = found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| a.starts_with(b));
        assert!(
            is_as_expected,
            "found:\n{}\nexpected:\n{}",
            found.join("\n"),
            expected.join("\n")
        );
    }
}
