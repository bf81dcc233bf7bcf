//! Compiling from a crate's `build.rs`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::{Compiled, Compiler, Failure, PackFiles, Severity};

impl Compiler<'_> {
    /// Writes the pack to the folder `name` in Cargo's `OUT_DIR`, has Cargo show the warnings, and
    /// has it run the build script again when a source changes.
    ///
    /// ```no_run
    /// fn main() -> Result<(), lorepack_compiler::Failure> {
    ///     lorepack_compiler::Compiler::new("data").build_script("pack")?;
    ///     Ok(())
    /// }
    /// ```
    pub fn build_script(&self, name: impl AsRef<Path>) -> Result<Compiled, Failure> {
        let unset = || {
            Failure::unplaced("there is no OUT_DIR, which Cargo sets for a build script".to_owned())
        };
        let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or_else(unset)?).join(name);
        let compiled = self.compile()?;
        write_to_out_dir(&compiled.pack, folder)?;
        for input in &compiled.inputs {
            tell_cargo("rerun-if-changed", &input.to_string_lossy());
        }
        for diagnostic in &compiled.diagnostics {
            if diagnostic.severity == Severity::Warning {
                for line in diagnostic.to_string().lines() {
                    tell_cargo("warning", line);
                }
            }
        }
        Ok(compiled)
    }
}

/// What an earlier run of the script left can be replaced, since the script may have changed its
/// target since. Two targets in one run must not share a folder.
fn write_to_out_dir(pack: &PackFiles, folder: PathBuf) -> Result<(), Failure> {
    static WRITTEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut written = WRITTEN.lock().expect("nothing panics under this lock");
    let outcome = if written.contains(&folder) {
        pack.write(&folder)
    } else {
        pack.write_replacing_target(&folder)
    };
    written.push(folder);
    outcome.map_err(|error| Failure::unplaced(error.to_string()))
}

/// Cargo obeys every line that a build script prints, so a line break in a file's name must not
/// start one.
fn tell_cargo(instruction: &str, value: &str) {
    println!(
        "cargo::{instruction}={}",
        value.replace(char::is_control, "\u{fffd}")
    );
}
