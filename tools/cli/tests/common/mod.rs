#![allow(dead_code, reason = "each test program uses a part")]

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A working folder with copies of `testdata/game` and `testdata/sheets`.
pub struct Workspace(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn new() -> Self {
        let workspace = Self::empty();
        ["game", "sheets"]
            .iter()
            .for_each(|name| workspace.copy(name, &format!("testdata/{name}")));
        workspace
    }

    /// Copies the files of a folder in `testdata`.
    pub fn copy(&self, name: &str, to: &str) {
        fs::create_dir_all(self.path().join(to)).unwrap();
        for file in fs::read_dir(lorepack_testdata::sample_game().with_file_name(name))
            .unwrap()
            .map(Result::unwrap)
        {
            fs::copy(file.path(), self.path().join(to).join(file.file_name())).unwrap();
        }
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let path = self.path().join("testdata/game").join(file);
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(old), "{old}");
        fs::write(path, text.replacen(old, new, 1)).unwrap();
    }

    /// The files in `folder`, by name.
    pub fn contents(&self, folder: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let files = fs::read_dir(self.path().join(folder))
            .unwrap()
            .map(Result::unwrap);
        files
            .map(|file| {
                (
                    file.file_name().into_string().unwrap(),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// `lorepack` with arguments written as in a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lorepack"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    /// Checks a command's exit status, and that its standard error contains `message`.
    #[track_caller]
    pub fn assert_says(&self, arguments: &str, status: i32, message: &str) {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, status, "{arguments}: {}", outcome.stderr);
        assert!(
            outcome.stderr.contains(message),
            "{arguments}: {}",
            outcome.stderr
        );
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }
}
