//! Compiling again when the sources change.

mod common;

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use common::Game;
use lorepack_compiler::Compiler;

#[test]
fn every_kind_of_change_is_noticed_through_errors_and_nothing_else_is() {
    let game = Game::table("\"rows/**/*.csv\"", "").file("rows/a.csv", "id\n1\n");
    let (folder, (sender, outcomes)) = (game.0.path().to_owned(), mpsc::channel());
    std::thread::spawn(move || {
        Compiler::new(folder)
            .watch()
            .try_for_each(|outcome| sender.send(outcome.ok().map(|it| it.tables[0].records)))
    });
    let records = || outcomes.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(records(), Some(1));

    let game = game.file("rows/a.csv", "id\nnot a number\n");
    assert_eq!(records(), None);
    let game = game.file("saved", "id\n1\n2\n");
    fs::rename(
        game.0.path().join("saved"),
        game.0.path().join("rows/a.csv"),
    )
    .unwrap();
    assert_eq!(records(), Some(2));
    if cfg!(unix) {
        let path = game.0.path().join("rows/a.csv");
        let (modified, mut file) = (
            path.metadata().unwrap().modified().unwrap(),
            fs::File::create(path).unwrap(),
        );
        std::io::Write::write_all(&mut file, b"id\n1\n4\n")
            .and_then(|()| file.set_modified(modified))
            .unwrap();
        assert_eq!(records(), Some(2));
    }
    let game = game.file("rows/new/deep/b.csv", "id\n3\n");
    assert_eq!(records(), Some(3));
    fs::remove_file(game.0.path().join("rows/a.csv")).unwrap();
    assert_eq!(records(), Some(1));

    let game = game.edited("[pack]", "[pack");
    assert_eq!(records(), None);
    let game = game.edited("[pack", "[pack]");
    assert_eq!(records(), Some(1));
    let game = game.edited("rows/**/*.csv", "later.csv");
    assert_eq!(records(), None);
    let game = game.file("later.csv", "id\n7\n8\n");
    assert_eq!(records(), Some(2));

    let _game = game
        .file("pack/data.lore", "")
        .file("rows/c.csv", "id\n9\n");
    assert!(outcomes.recv_timeout(Duration::from_millis(700)).is_err());
}
