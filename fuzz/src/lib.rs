//! What the fuzz targets and their seeds share.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use lorepack::Pack;
use lorepack_compiler::{Compiler, MANIFEST_FILE, PackFiles};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// The manifest of the game in `game/`.
pub const MANIFEST: &str = include_str!("../game/lorepack.toml");
/// A workbook that a spreadsheet saved.
pub const XLSX: &[u8] = include_bytes!("../../tools/compiler/tests/files/saved.xlsx");
/// The part of it that is fuzzed.
pub const WORKSHEET: &str = "xl/worksheets/sheet1.xml";

/// That game, as its server has it.
pub static FILES: LazyLock<PackFiles> = LazyLock::new(|| build("server"));

/// The folder of that game.
pub fn game() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("game")
}

/// That game, for a target.
pub fn build(target: &str) -> PackFiles {
    let mut files = Compiler::new(game()).target(target).compile().unwrap().pack;
    files.languages.retain(|(tag, _)| tag == "fr");
    files
}

/// Opens a pack in memory.
pub fn open(files: PackFiles) -> lorepack::Result<Pack> {
    Pack::from_files(files.data, files.languages.into_iter().map(|(_, bytes)| bytes))
}

/// A file with this body, and the right length and checksums, which would otherwise hide the parser.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let mut file = body.to_vec();
    file.get_mut(16..20).into_iter().for_each(|len| len.copy_from_slice(&(body.len() as u32).to_le_bytes()));
    lorepack_format::append_checksums(&mut file);
    file
}

/// Compiles the game with another manifest and one more file. Whatever compiles must be a sound pack.
pub fn compile(manifest: impl AsRef<[u8]>, name: &str, content: &[u8]) {
    let folder = TempDir::new().unwrap();
    for kept in ["rows.csv", "shops.tsv", "en.po"] {
        fs::copy(game().join(kept), folder.path().join(kept)).unwrap();
    }
    fs::write(folder.path().join(MANIFEST_FILE), &manifest).unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    let compiler = Compiler::new(&folder).target("client");
    // Encoding takes most of the time, so only one input in 16 goes that far.
    let outcome = match blake3::hash(&[manifest.as_ref(), content].concat()).as_bytes()[0] % 16 {
        0 => compiler.compile().map(|compiled| {
            let pack = open(compiled.pack).unwrap();
            pack.verify_data().and_then(|()| pack.verify_language()).unwrap();
        }),
        _ => compiler.survey_texts().map(drop),
    };
    assert!(outcome.err().is_none_or(|failure| failure.to_string().contains("error: ")));
}

/// Compiles the game with its items read from a file in the format of `extension`.
pub fn compile_rows(extension: &str, content: &[u8]) {
    let name = format!("rows.{extension}");
    compile(MANIFEST.replace("rows.csv", &name), &name, content);
}

/// The name and the bytes of each part of [`XLSX`].
pub static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut archive = zip::ZipArchive::new(Cursor::new(XLSX)).unwrap();
    let (count, read) = (archive.len(), |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    });
    (0..count).map(read).collect()
});

/// [`XLSX`] with another worksheet, under the right checksum.
pub fn workbook(worksheet: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in PARTS.iter() {
        archive
            .start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        archive.write_all(if name == WORKSHEET { worksheet } else { bytes }).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
