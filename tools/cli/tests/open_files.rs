//! Builds and patches while other programs have the files open.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use common::Workspace;
use lorepack::Pack;

const COMMANDS: [&str; 2] = ["build testdata/game -o pack", "patch apply pack update"];

/// Has the packs `pack` and `new`, and the patch `update`. The boar's level and names differ.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    workspace.edit("monsters.json", "\"level\": 5", "\"level\": 6");
    workspace.edit("monsters.json", "Sap Boar", "Sap Hog");
    workspace.output("build testdata/game -o new");
    workspace.output("patch create pack new -o update");
    workspace
}

fn open_in_english(workspace: &Workspace) -> Pack {
    let pack = Pack::open(workspace.path().join("pack")).unwrap();
    pack.with_language("en").unwrap()
}

fn boar(pack: &Pack) -> (u32, &str) {
    let monsters = pack.table("monster").unwrap();
    let boar = monsters.get("sap-boar").unwrap().unwrap();
    (boar.get("level").unwrap(), boar.get("name").unwrap())
}

/// Opens a file and shares it as `mode` says: 0 for not at all, and 1 for reading alone.
#[cfg(windows)]
fn hold(path: &Path, mode: u32) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    let mut options = fs::File::options();
    options.read(true).share_mode(mode).open(path).unwrap()
}

/// `lorepack build --watch`, and the lines that it prints.
struct Watcher(Child, Receiver<String>);

impl Watcher {
    fn start(workspace: &Workspace) -> Self {
        let mut command = workspace.command("build testdata/game -o pack --watch");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            for line in stderr.lines().map_while(Result::ok) {
                let _ = sender.send(line);
            }
        });
        Self(child, receiver)
    }

    #[track_caller]
    fn wait_for(&self, expected: &str) {
        loop {
            let line = self
                .1
                .recv_timeout(Duration::from_secs(60))
                .expect(expected);
            if line.contains(expected) {
                return;
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_pack_is_replaced_under_a_running_game() {
    for command in COMMANDS {
        let workspace = workspace();
        let running = open_in_english(&workspace);
        workspace.output(command);
        let newer = running.newer().unwrap().unwrap();
        assert_eq!(boar(&running), (5, "Sap Boar"));
        assert_eq!(boar(&newer), (6, "Sap Hog"));

        drop((running, newer));
        workspace.output(command);
        assert!(workspace.contents("pack") == workspace.contents("new"));
    }
}

fn make_read_only(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn read_only_files_are_replaced() {
    for command in COMMANDS {
        let workspace = workspace();
        for name in workspace.contents("pack").keys() {
            make_read_only(&workspace.path().join("pack").join(name));
        }
        workspace.output(command);
        assert!(workspace.contents("pack") == workspace.contents("new"));
    }
}

#[test]
#[cfg(windows)]
fn a_file_that_a_program_does_not_share_is_named_and_nothing_changes() {
    for command in COMMANDS {
        let workspace = workspace();
        let before = workspace.contents("pack");
        let held = hold(&workspace.path().join("pack/text.en.lore"), 1);
        let message = "text.en.lore is open in another program; close that program";
        workspace.assert_says(command, 1, message);
        assert!(workspace.contents("pack") == before);

        drop(held);
        workspace.output(command);
        assert!(workspace.contents("pack") == workspace.contents("new"));
    }
}

#[test]
#[cfg(windows)]
fn a_read_only_lock_file_that_was_left_behind_is_removed() {
    for command in COMMANDS {
        let workspace = workspace();
        let lock = workspace.path().join("pack/.lorepack.lock");
        fs::write(&lock, "").unwrap();
        make_read_only(&lock);
        workspace.output(command);
        assert!(workspace.contents("pack") == workspace.contents("new"));
    }
}

#[test]
fn replacing_a_target_succeeds_only_if_none_of_its_files_remains() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let targets = "targets = ['client', 'server']\n[languages]";
    workspace.edit("lorepack.toml", "[languages]", targets);
    workspace.output("build testdata/game --target client -o new");

    let running = open_in_english(&workspace);
    let command = "build testdata/game --target client -o pack --replace-target";
    let outcome = workspace.run(command);
    // Whether a mapped file can be deleted depends on the system.
    if workspace.path().join("pack/.lorepack-old").exists() {
        assert_eq!(outcome.status, 1);
        common::assert_contains(&outcome.stderr, "is left from a pack for another target");
    } else {
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    }

    drop(running);
    workspace.output(command);
    assert!(workspace.contents("pack") == workspace.contents("new"));
}

#[test]
fn watching_tries_a_failed_write_again() {
    let workspace = workspace();
    let obstacle = workspace.path().join("pack/.lorepack-pending");
    fs::write(&obstacle, "not a folder").unwrap();
    let watcher = Watcher::start(&workspace);
    watcher.wait_for("trying again");

    fs::remove_file(obstacle).unwrap();
    watcher.wait_for("built pack");
    assert_eq!(boar(&open_in_english(&workspace)), (6, "Sap Hog"));
}

#[test]
#[cfg(windows)]
fn watching_reads_a_locked_source_once_it_is_free() {
    let workspace = workspace();
    let held = hold(&workspace.path().join("testdata/game/monsters.json"), 0);
    let watcher = Watcher::start(&workspace);
    watcher.wait_for("cannot read");

    drop(held);
    watcher.wait_for("built pack");
    assert_eq!(boar(&open_in_english(&workspace)), (6, "Sap Hog"));
}
