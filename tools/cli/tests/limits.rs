//! Input past a limit is refused by name, in a fraction of the memory that reading it would take.

#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::process::Command;

use common::Workspace;

const MEMORY_KB: usize = 300_000;

#[track_caller]
fn assert_refused(workspace: &Workspace, command: &str, expected: &str) {
    let script = format!("ulimit -d {MEMORY_KB}; exec \"$0\" {command}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_lorepack")])
        .env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(workspace.path()).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains(expected),
        "{}: {message:.300}",
        output.status
    );
}

fn game(source: &str, content: &str) -> Workspace {
    let workspace = Workspace::empty();
    let table = format!("[tables.t]\nsource = \"{source}\"\nkey = \"$row\"\nfields.n = \"json\"");
    let manifest = format!("[pack]\nname = \"t\"\ndefault_language = \"fr\"\n{table}");
    fs::write(workspace.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(workspace.path().join(source), content).unwrap();
    workspace
}

#[test]
fn too_many_rows_or_cells() {
    const ROWS: usize = 10_000_002;
    for (source, start, row, limit) in [
        ("t.csv", "n\n", "1\r\n", "limit of 10000000 lines"),
        ("t.jsonl", "", "{}\n", "limit of 10000000 lines"),
        ("t.po", "", "#x\n", "limit of 10000000 lines"),
        ("t.json", "[", "{},", "limit of 10000000 values in one list"),
        (
            "t.yaml",
            "",
            "- 1\n",
            "limit of 10000000 values in one list",
        ),
        ("t.csv", "n\n", "1,", "limit of 16384 cells in a row"),
        ("t.toml", "", "[[t]] \n", "limit of 64 MiB"),
    ] {
        let workspace = game(source, &(start.to_owned() + &row.repeat(ROWS)));
        assert_refused(&workspace, "check", limit);
        fs::remove_file(workspace.path().join("lorepack.toml")).unwrap();
        assert_refused(&workspace, "init", "");
    }
    assert_refused(
        &game("t.csv", &format!("{}\n", ",".repeat(1000)).repeat(100_001)),
        "check",
        "limit of 100000000 cells",
    );
}

#[test]
fn too_deep_a_nesting() {
    let dotted = format!("{} = {{ ", ["a"; 70].join("."));
    for (source, content, limit) in [
        ("t.json", "[".repeat(1_000_000), "512"),
        ("t.json", "[".repeat(30_000_000), "512"),
        ("t.csv", format!("n\n{}", "[".repeat(1_000_000)), "512"),
        ("t.yaml", "- ".repeat(5_000_000), "128"),
        (
            "t.toml",
            format!("a = {}", "[".repeat(100_000)),
            "limit of 80 levels",
        ),
        (
            "t.toml",
            format!("{}a = 1{}", dotted.repeat(70), "}".repeat(70)),
            "limit of 80 levels",
        ),
    ] {
        assert_refused(&game(source, &content), "check", limit);
    }
}

#[test]
fn too_large_a_file() {
    let workspace = game("t.csv", "");
    let grow = |name: &str| {
        File::create(workspace.path().join(name))
            .and_then(|it| it.set_len(1 << 31))
            .unwrap()
    };
    ["t.csv", "data.lore", "update"].into_iter().for_each(grow);
    assert_refused(&workspace, "check", "the limit is 1073741824");
    for command in [
        "verify .",
        "patch apply . update",
        "patch create . . -o other",
    ] {
        assert_refused(&workspace, command, "the limit is 2147483647");
    }
}

#[test]
fn too_deep_a_filter() {
    let workspace = Workspace::new();
    for start in ["(", "not ", "dropped_by[drops.item["] {
        assert_refused(
            &workspace,
            &format!("query testdata/game item '{}'", start.repeat(4000)),
            "100",
        );
    }
}
