//! Input past a limit is refused by name, in a fraction of the memory that reading it would take.

#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::process::Command;

use common::Workspace;

const MEMORY_KB: usize = 400_000;

/// Checks that `command`, with little memory, fails with a message that contains `expected`.
#[track_caller]
fn assert_refused(workspace: &Workspace, command: &str, expected: &str) {
    let script = format!("ulimit -d {MEMORY_KB}; exec \"$0\" {command}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_lorepack")])
        .env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(workspace.path()).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        output.status.code(),
        Some(1),
        "{}: {message:.300}",
        output.status
    );
    assert!(
        message.contains(expected),
        "{command}: {expected:?} is not in {message:.300}"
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
fn too_many_rows_or_values_are_refused_by_check_and_by_init() {
    const ROWS: usize = 10_000_002;
    for (source, start, row, limit) in [
        (
            "t.csv",
            "n\n",
            "1\r\n",
            "limit of 10000000 lines after the first",
        ),
        (
            "t.jsonl",
            "",
            "{}\n",
            "limit of 10000000 lines after the first",
        ),
        (
            "fr.po",
            "",
            "#x\n",
            "limit of 10000000 lines after the first",
        ),
        (
            "t.json",
            "[",
            "{},",
            "limit of 10000000 values in one list or object",
        ),
        (
            "t.yaml",
            "",
            "- 1\n",
            "limit of 10000000 values in one list or object",
        ),
        ("t.csv", "n\n", "1,", "limit of 16384 cells in a row"),
        ("t.toml", "", "[[t]] \n", "limit of 64 MiB for a TOML file"),
    ] {
        let workspace = game(source, &(start.to_owned() + &row.repeat(ROWS)));
        assert_refused(&workspace, "check", limit);
        fs::remove_file(workspace.path().join("lorepack.toml")).unwrap();
        assert_refused(&workspace, "init", limit);
    }
}

#[test]
fn too_many_cells_in_all_are_refused() {
    let row = ",".repeat(1000) + "\n";
    let workspace = game("t.csv", &row.repeat(100_001));
    assert_refused(&workspace, "check", "limit of 100000000 cells");
}

#[test]
fn too_deep_a_nesting_is_refused() {
    let json_limit = "past the limit of 512 levels of nesting";
    let yaml_limit = "values can be nested 128 deep at most";
    let toml_limit = "past the limit of 80 levels of nesting";

    // Neither the dotted keys nor the inline tables are past the limit alone.
    let dotted_key = ["a"; 70].join(".");
    let openings = format!("{dotted_key} = {{ ").repeat(70);
    let closings = "}".repeat(70);
    for (source, content, limit) in [
        ("t.json", "[".repeat(1_000_000), json_limit),
        ("t.json", "[".repeat(30_000_000), json_limit),
        ("t.csv", format!("n\n{}", "[".repeat(1_000_000)), json_limit),
        ("t.yaml", "- ".repeat(5_000_000), yaml_limit),
        ("t.toml", format!("a = {}", "[".repeat(100_000)), toml_limit),
        ("t.toml", format!("{openings}a = 1{closings}"), toml_limit),
    ] {
        assert_refused(&game(source, &content), "check", limit);
    }
}

#[test]
fn too_large_a_file_is_refused() {
    let workspace = game("t.csv", "");
    for name in ["t.csv", "data.lore", "update"] {
        let file = File::create(workspace.path().join(name)).unwrap();
        file.set_len(1 << 31).unwrap();
    }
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
fn too_deep_a_filter_is_refused() {
    let workspace = Workspace::new();
    for opening in ["(", "not ", "dropped_by[drops.item["] {
        let command = format!("query testdata/game item '{}'", opening.repeat(4000));
        assert_refused(
            &workspace,
            &command,
            "a filter can be nested 100 deep at most",
        );
    }
}
