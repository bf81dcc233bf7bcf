#![allow(dead_code, reason = "each test program uses a part")]

pub mod documents;
pub mod drafts;
pub mod random;

use std::fs;

use lorepack::Pack;
use lorepack_compiler::{Compiled, Compiler, PackFiles, compile};
use serde_json::{Value, json};
use tempfile::TempDir;

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// Opens a pack with all its languages.
#[track_caller]
pub fn open(files: PackFiles) -> Pack {
    let languages = files.languages.into_iter().map(|(_, bytes)| bytes);
    Pack::from_files(files.data, languages).unwrap()
}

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

    /// The same game with one more file, or with new content in a file.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// The same game with these files, each given as its name and content.
    pub fn with_files(mut self, files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        for (name, content) in files {
            self = self.file(name, content);
        }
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

    /// The records of a table in a language, as a JSON array.
    #[track_caller]
    pub fn records_in(&self, table: &str, language: &str) -> Value {
        let files = self.files();
        let texts = files.language(language).unwrap().to_vec();
        let pack = Pack::from_bytes(files.data).unwrap();
        let pack = pack.with_language_bytes(texts).unwrap();
        let table = pack.table(table).unwrap();
        table.iter().map(|record| json!(record.unwrap())).collect()
    }

    /// One field of each record of `t`.
    #[track_caller]
    pub fn column(&self, field: &str) -> Value {
        self.column_in(field, "fr")
    }

    /// One field of each record of `t`, in a language.
    #[track_caller]
    pub fn column_in(&self, field: &str, language: &str) -> Value {
        let records = self.records_in("t", language);
        let records = records.as_array().unwrap();
        records.iter().map(|record| record[field].clone()).collect()
    }

    /// The whole report of a build that must fail.
    #[track_caller]
    pub fn failure(&self) -> String {
        compile(&self.0).unwrap_err().to_string()
    }

    /// Checks that the build fails, and that its report contains `expected`.
    #[track_caller]
    pub fn assert_fails_with(&self, expected: &str) {
        assert_contains(&self.failure(), expected);
    }

    /// The messages of a check of every target, without their places.
    pub fn check_messages(&self) -> Vec<String> {
        let diagnostics = match Compiler::new(&self.0).check() {
            Ok(summary) => summary.diagnostics,
            Err(failure) => failure.diagnostics,
        };
        diagnostics
            .into_iter()
            .map(|problem| problem.message)
            .collect()
    }

    /// Checks that there are just so many problems, and that each starts as expected.
    #[track_caller]
    pub fn assert_problems(&self, expected: &[&str]) {
        let diagnostics = match compile(&self.0) {
            Ok(compiled) => compiled.diagnostics,
            Err(failure) => failure.diagnostics,
        };
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        let found: Vec<String> = diagnostics
            .iter()
            .map(|problem| problem.to_string().replace(&folder, ""))
            .collect();
        let is_as_expected = found.len() == expected.len()
            && found
                .iter()
                .zip(expected)
                .all(|(problem, start)| problem.starts_with(start));
        assert!(
            is_as_expected,
            "found:\n{}\nexpected:\n{}",
            found.join("\n"),
            expected.join("\n")
        );
    }
}
