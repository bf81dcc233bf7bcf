//! Opens a secret address in the user's browser.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

/// Long enough for a browser to start on a slow machine.
const REDIRECT_LIFETIME: Duration = Duration::from_secs(60);

/// Any user can read a process's command line, so the browser is not given `address` itself, but a
/// private file that redirects to it.
pub fn open(address: &str) -> io::Result<()> {
    let redirect = redirect_file(address)?;
    open::that_detached(redirect.path())?;
    // If the command is stopped sooner, the file stays behind, but its token is then of no use.
    thread::spawn(move || {
        thread::sleep(REDIRECT_LIFETIME);
        drop(redirect);
    });
    Ok(())
}

/// A temporary file is readable by its owner alone. `address` must need no escaping in HTML.
fn redirect_file(address: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix("lorepack-browse-")
        .suffix(".html")
        .tempfile()?;
    writeln!(
        file,
        r#"<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={address}">"#
    )?;
    writeln!(
        file,
        r#"<title>lorepack</title><a href="{address}">Open lorepack browse</a>"#
    )?;
    Ok(file)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn the_redirect_file_has_the_address_and_only_its_owner_can_read_it() {
        let file = redirect_file("http://127.0.0.1:5673/?token=abc").unwrap();
        let html = std::fs::read_to_string(&file).unwrap();
        assert!(html.contains("0;url=http://127.0.0.1:5673/?token=abc"));

        let mode = file.as_file().metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0);
    }
}
