//! Builds and patches that are killed, or whose writes fail, at every point.

#![cfg(unix)]

mod common;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use common::Workspace;

const COMMANDS: [&str; 2] = ["build testdata/game -o pack", "patch apply pack update"];

/// Has the packs `old` and `new`, and the patch `update`. Every file differs, and a language is
/// replaced, but the shape is the same: two objectives change places, so mixed files would pair up
/// and give wrong names.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o old");
    let path = workspace.path().join("testdata/game/objectives.csv");
    let mut lines: Vec<String> = fs::read_to_string(&path)
        .unwrap()
        .lines()
        .map(|it| format!("{it}\n"))
        .collect();
    let step = lines[0]
        .split(',')
        .position(|column| column == "step")
        .unwrap();
    for line in &mut lines[1..] {
        *line = Vec::from_iter(line.split(',').enumerate().map(|(at, it)| {
            if at == step {
                format!("-{it}")
            } else {
                it.to_owned()
            }
        }))
        .join(",");
    }
    fs::write(path, lines.concat()).unwrap();
    workspace.edit("lorepack.toml", "ja = {", "ja-JP = { code = \"ja\",");
    workspace.output("build testdata/game -o new");
    workspace.output("patch create old new -o update");
    assert!(workspace.output("diff old new").contains("objectives"));
    workspace
}

/// Runs `command` on the old pack through `run`, and checks what is left. Gives its status, and
/// whether the pack is new.
fn attempt(
    workspace: &Workspace,
    command: &str,
    run: impl FnOnce(&str) -> ExitStatus,
) -> (ExitStatus, bool) {
    let pack = workspace.path().join("pack");
    let _ = fs::remove_dir_all(&pack);
    fs::create_dir(&pack)
        .and_then(|()| fs::write(pack.join("notes.txt"), "mine"))
        .unwrap();
    workspace
        .contents("old")
        .iter()
        .for_each(|(name, bytes)| fs::write(pack.join(name), bytes).unwrap());

    let status = run(command);
    let is_new = workspace.output("diff new pack").is_empty();
    assert!(
        is_new || (workspace.output("diff old pack").is_empty() && !status.success()),
        "{command}: {status}"
    );

    workspace.output(command);
    let mut left = workspace.contents("pack");
    assert_eq!(left.remove("notes.txt").unwrap(), b"mine");
    assert!(left == workspace.contents("new"), "{command}: {status}");
    (status, is_new)
}

/// Runs `command` as the end of a line of shell that starts with `prelude`.
fn in_shell(workspace: &Workspace, prelude: &str, command: &str) -> ExitStatus {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("{prelude} \"$0\" {command}"),
        env!("CARGO_BIN_EXE_lorepack"),
    ]);
    shell.current_dir(workspace.path()).output().unwrap().status
}

#[test]
fn a_full_disk_leaves_the_old_pack() {
    let workspace = workspace();
    // A file size limit kills the process in mid-write, or fails the write if its signal is
    // ignored.
    for (command, signal) in COMMANDS
        .into_iter()
        .flat_map(|it| [(it, "ulimit -c 0"), (it, "trap '' XFSZ")])
    {
        let is_too_little = |blocks: &u32| {
            let run = |command: &str| {
                let status = in_shell(
                    &workspace,
                    &format!("{signal}; ulimit -f {blocks}; exec"),
                    command,
                );
                assert!(
                    status.code() != Some(1) || workspace.contents("pack").len() == 5,
                    "drafts were left"
                );
                status
            };
            let (status, is_new) = attempt(&workspace, command, run);
            assert_eq!(status.success(), is_new);
            assert!(is_new || status.code() == signal.starts_with("trap").then_some(1));
            !is_new
        };
        assert!((0..).step_by(5).take_while(is_too_little).count() > 2);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_one_pack_or_the_other() {
    let workspace = workspace();
    for command in COMMANDS {
        let start_on_time = |command: &str| {
            (
                workspace
                    .command(command)
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap(),
                Instant::now(),
            )
        };
        let mut whole = Default::default();
        attempt(&workspace, command, |command| {
            let (mut child, start) = start_on_time(command);
            child.wait().inspect(|_| whole = start.elapsed()).unwrap()
        });
        for twentieths in 0..20 {
            attempt(&workspace, command, |command| {
                let (mut child, _) = start_on_time(command);
                std::thread::sleep(whole * twentieths / 20);
                child.kill().and_then(|()| child.wait()).unwrap()
            });
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn so_does_a_kill_or_a_failure_at_every_system_call_on_files() {
    let workspace = workspace();
    for (command, fault) in COMMANDS
        .into_iter()
        .flat_map(|it| [(it, "signal=KILL"), (it, "error=ENOSPC")])
    {
        let mut outcomes = Vec::new();
        for call in [
            "flock",
            "/^mkdir",
            "/^open",
            "statx",
            "getdents64",
            "read",
            "write",
            "fsync",
            "/^rename",
            "/^(unlink|rmdir)",
        ] {
            for nth in 1.. {
                let strace = format!("exec strace -o trace -e 'inject={call}:{fault}:when={nth}'");
                let (status, is_new) = attempt(&workspace, command, |command| {
                    in_shell(&workspace, &strace, command)
                });
                let trace = fs::read_to_string(workspace.path().join("trace"))
                    .expect("strace is installed");
                if status.signal().is_none() && !trace.contains("INJECTED") {
                    break;
                }
                outcomes.push(is_new);
            }
        }
        println!("{command}, {fault}: {} points", outcomes.len());
        assert!(outcomes.len() > 30 && outcomes.contains(&true) && outcomes.contains(&false));
    }
}

#[test]
fn builds_and_patches_into_one_folder_take_turns() {
    let workspace = workspace();
    workspace.copy("game", "earlier");
    for _ in 0..10 {
        workspace.output("build earlier -o pack");
        let commands = ["build earlier -o pack", COMMANDS[0], COMMANDS[1]];
        let children =
            commands.map(|it| workspace.command(it).stderr(Stdio::null()).spawn().unwrap());
        assert_eq!(
            children.map(|mut child| child.wait().unwrap().success()),
            [true; 3]
        );
        assert!(
            [workspace.contents("old"), workspace.contents("new")]
                .contains(&workspace.contents("pack"))
        );
    }
}

#[test]
fn a_patch_that_cannot_be_written_leaves_the_one_before() {
    let workspace = workspace();
    let before = fs::read(workspace.path().join("update")).unwrap();
    assert_eq!(
        in_shell(
            &workspace,
            "trap '' XFSZ; ulimit -f 1; exec",
            "patch create new old -o update"
        )
        .code(),
        Some(1)
    );
    assert_eq!(fs::read(workspace.path().join("update")).unwrap(), before);
}
