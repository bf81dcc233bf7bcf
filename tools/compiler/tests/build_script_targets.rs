//! A build script can change its target between runs, but cannot write two targets to one folder.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use lorepack::Pack;
use lorepack_compiler::Compiler;
use tempfile::TempDir;

const MANIFEST: &str = r#"
    pack = { name = "game", default_language = "en", targets = ["client", "server"] }
    tables.item = { source = "items.csv", key = "id", fields = { id = "u8" } }
"#;

/// Runs this test again as a build script that builds these targets, since each run is a process of
/// its own.
fn run_script(folder: &Path, targets: &str) -> Output {
    let mut script = Command::new(std::env::current_exe().unwrap());
    script
        .arg("--nocapture")
        .current_dir(folder)
        .env("OUT_DIR", "out")
        .env("BUILD_SCRIPT_TARGETS", targets);
    script.output().unwrap()
}

#[test]
fn a_build_script_replaces_only_an_earlier_runs_target() {
    if let Ok(targets) = std::env::var("BUILD_SCRIPT_TARGETS") {
        for target in targets.split(' ') {
            Compiler::new(".")
                .target(target)
                .build_script("pack")
                .unwrap();
        }
        return;
    }
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("lorepack.toml"), MANIFEST).unwrap();
    fs::write(folder.path().join("items.csv"), "id\n1\n").unwrap();
    assert!(run_script(folder.path(), "server").status.success());

    let refused = run_script(folder.path(), "client server");
    let refusal = String::from_utf8(refused.stderr).unwrap();
    assert!(
        refusal.contains("holds a pack for `client`, and this one is for `server`"),
        "{refusal}"
    );
    let pack = Pack::open(folder.path().join("out/pack")).unwrap();
    assert_eq!(pack.target().unwrap().unwrap(), "client");
}
