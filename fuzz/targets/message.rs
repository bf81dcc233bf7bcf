//! A source text and its translation, with a NUL between them. What a build ships must format.

#![no_main]

use std::fs;

use lorepack::{Argument, Text};
use lorepack_compiler::Compiler;
use lorepack_format::message::syntax::{self, Part, Selector};

const MANIFEST: &str = "pack = { name = 't', default_language = 'en' }
    languages = { en = {}, ru = { fallback = 'en' } }
    tables.t = { source = 't.json', key = '$row', fields.text = 'text' }";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, translation) = input.split_once('\0').unwrap_or((input, input));
    let rows = serde_json::json!([{ "text": { "en": source, "ru": translation } }]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lorepack.toml"), MANIFEST).unwrap();
    fs::write(folder.path().join("t.json"), rows.to_string()).unwrap();
    let Ok(compiled) = Compiler::new(&folder).compile() else {
        return;
    };

    let mut arguments = Vec::new();
    syntax::visit_all(&syntax::parse(source).unwrap(), &mut |part| {
        if let Part::Placeholder { name, .. } | Part::Selector(Selector { name, .. }) = part {
            arguments.push((*name, Argument::from(input.len())));
        }
    });
    let pack = lorepack_fuzz::open(compiled.pack).unwrap();
    for language in ["en", "ru"] {
        let pack = pack.with_language(language).unwrap();
        pack.verify_language().unwrap();
        let record = pack.table("t").unwrap().require(0).unwrap();
        let text: Text = record.get("text").unwrap();
        text.format(&arguments).unwrap();
        pack.search("e").hits().unwrap();
    }
});
