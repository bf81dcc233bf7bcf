//! Compiling again when the sources change.

mod common;

use std::fs;
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use common::Game;
use lorepack_compiler::Compiler;

#[test]
fn every_kind_of_change_is_noticed_through_errors_and_nothing_else_is() {
    let game = Game::table("\"rows/**/*.csv\"", "").file("rows/a.csv", "id\n1\n");
    let folder = game.0.path().to_owned();
    let first_file = folder.join("rows/a.csv");
    let (sender, outcomes) = mpsc::channel();
    std::thread::spawn(move || {
        for outcome in Compiler::new(folder).watch() {
            let records = outcome.ok().map(|compiled| compiled.tables[0].records);
            if sender.send(records).is_err() {
                break;
            }
        }
    });
    // Waits for the next build, and gives its number of records, or `None` if it failed.
    let records = || outcomes.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(records(), Some(1));

    let game = game.file("rows/a.csv", "id\nnot a number\n");
    assert_eq!(records(), None);

    // Editors save by renaming a temporary file.
    let game = game.file("saved", "id\n1\n2\n");
    fs::rename(game.0.path().join("saved"), &first_file).unwrap();
    assert_eq!(records(), Some(2));
    if cfg!(unix) {
        // This edit keeps the file's length and its time of modification.
        let modified = first_file.metadata().unwrap().modified().unwrap();
        let mut file = fs::File::create(&first_file).unwrap();
        file.write_all(b"id\n1\n4\n").unwrap();
        file.set_modified(modified).unwrap();
        assert_eq!(records(), Some(2));
    }
    let game = game.file("rows/new/deep/b.csv", "id\n3\n");
    assert_eq!(records(), Some(3));
    fs::remove_file(&first_file).unwrap();
    assert_eq!(records(), Some(1));

    let game = game.edited("[pack]", "[pack");
    assert_eq!(records(), None);
    let game = game.edited("[pack", "[pack]");
    assert_eq!(records(), Some(1));
    let game = game.edited("rows/**/*.csv", "later.csv");
    assert_eq!(records(), None);
    let game = game.file("later.csv", "id\n7\n8\n");
    assert_eq!(records(), Some(2));

    // Neither of these files is a source now.
    let _game = game
        .file("pack/data.lore", "")
        .file("rows/c.csv", "id\n9\n");
    assert!(outcomes.recv_timeout(Duration::from_millis(700)).is_err());
}
