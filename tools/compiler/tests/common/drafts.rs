use lorepack_compiler::{Draft, draft};

use super::{Game, open};

/// A game with these files and their draft, which must build.
#[track_caller]
pub fn drafted(files: &[(&str, &str)]) -> (Game, Draft) {
    drafted_from(Game::new("").with_files(files))
}

/// Replaces the game's manifest with a draft, which must build.
#[track_caller]
pub fn drafted_from(game: Game) -> (Game, Draft) {
    let draft = draft(&game.0).unwrap();
    let game = game.file("lorepack.toml", &draft.manifest);
    game.compiled();
    (game, draft)
}

/// Cuts a line of a draft after `# guess`.
fn without_reason(line: &str) -> &str {
    const MARK: &str = "# guess";
    match line.find(MARK) {
        Some(start) => &line[..start + MARK.len()],
        None => line,
    }
}

/// Checks that the draft has each expected line. The reason for a guess is not compared.
#[track_caller]
pub fn assert_lines(draft: &Draft, expected: &str) {
    let lines: Vec<&str> = draft.manifest.lines().map(without_reason).collect();
    for line in expected.lines().map(str::trim) {
        assert!(
            lines.contains(&line),
            "{line}\nis not in\n{}",
            draft.manifest
        );
    }
}

/// The texts by which a search of a table in a language finds its hits.
#[track_caller]
pub fn found(game: &Game, table: &str, language: &str, typed: &str) -> Vec<String> {
    let pack = open(game.files()).with_language(language).unwrap();
    let hits = pack.table(table).unwrap().search(typed).hits().unwrap();
    hits.into_iter().map(|hit| hit.text.to_string()).collect()
}
