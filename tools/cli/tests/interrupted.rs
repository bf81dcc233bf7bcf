//! A build that dies while it writes.

#![cfg(unix)]

mod common;

use std::process::Command;

use common::Workspace;

#[test]
fn a_build_that_is_killed_or_runs_out_of_room_while_writing_destroys_nothing() {
    let workspace = Workspace::new();
    lorepack_testdata::write_game(&workspace.path().join("large"), 1, 300).unwrap();
    workspace.output("build large -o expected");
    // A file size limit kills the process in mid-write, or fails the write if its signal is ignored.
    for prelude in ["ulimit -c 0", "trap '' XFSZ"] {
        workspace.output("build testdata/game -o pack");
        let before = workspace.contents("pack");
        let script = format!("{prelude}; ulimit -f 16; exec \"$0\" build large -o pack");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_lorepack")]).current_dir(workspace.path());
        let status = shell.output().unwrap().status;
        assert_eq!(status.code(), prelude.starts_with("trap").then_some(1));

        let mut after = workspace.contents("pack");
        after.retain(|name, _| status.code().is_some() || !name.ends_with(".new"));
        assert!(after == before);
        workspace.output("build large -o pack");
        assert!(workspace.contents("pack") == workspace.contents("expected"));
    }
}
