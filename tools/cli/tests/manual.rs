//! The commands in the manual and in `--help` do what they are shown to do.

mod common;

use std::fs;
use std::path::Path;

use common::Workspace;

fn page(name: &str) -> String {
    fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(name),
    )
    .unwrap()
    .replace("\r\n", "\n")
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

/// Runs each command in a `console` block, and gives their number. One that is shown with no output
/// must only succeed.
fn run_commands(workspace: &Workspace, block: &str) -> usize {
    let run = |session: &str| {
        let (command, shown) = session.split_once('\n').unwrap();
        let arguments = ["lorepack ", "cargo run -- "]
            .iter()
            .find_map(|it| command.strip_prefix(it));
        let outcome = workspace.run(arguments.unwrap());
        match shown {
            "" => assert_eq!(outcome.status, 0, "{command}"),
            _ => assert_eq!(outcome.stderr + &outcome.stdout, shown, "{command}"),
        }
    };
    block.split("$ ").skip(1).map(run).count()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    let workspace = Workspace::new();
    for name in [
        "../README",
        "commands",
        "filters",
        "search",
        "translations",
        "pipelines",
        "typed",
        "csharp",
        "javascript",
    ] {
        assert!(
            run_commands(
                &workspace,
                &blocks(&page(&format!("docs/{name}.md")), "console").concat()
            ) > 0,
            "{name}"
        );
    }
}

/// A comment before a block names the file that the block is, or that its diff changes.
fn follow(name: &str, data: &str) {
    let (workspace, page, mut commands) = (Workspace::empty(), page(name), 0);
    workspace.copy(data, ".");
    for step in page.split("```").collect::<Vec<_>>().chunks_exact(2) {
        let (language, block) = step[1].split_once('\n').unwrap();
        let file = || {
            workspace
                .path()
                .join(step[0].split_whitespace().nth_back(1).unwrap())
        };
        let without = |sign| {
            String::from_iter(
                block
                    .lines()
                    .filter(|it| !it.starts_with(sign))
                    .map(|it| format!("{}\n", it.get(1..).unwrap_or(""))),
            )
        };
        match language {
            "console" => commands += run_commands(&workspace, block),
            "diff" => {
                let text = fs::read_to_string(file()).unwrap();
                assert!(text.contains(&without('+')), "{block}");
                fs::write(file(), text.replace(&without('+'), &without('-'))).unwrap();
            }
            _ if language.starts_with("rust") => {}
            _ => fs::write(file(), block).unwrap(),
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
}

#[test]
fn the_tutorial_can_be_followed() {
    follow("docs/tutorial.md", "sheets");
}

#[test]
fn so_can_the_page_on_updates() {
    follow("docs/updates.md", "game");
}

#[test]
fn the_readmes_manifest_builds() {
    let workspace = Workspace::new();
    fs::write(
        workspace.path().join("lorepack.toml"),
        blocks(&page("README.md"), "toml")[0],
    )
    .unwrap();
    fs::copy(
        workspace.path().join("testdata/game/items.csv"),
        workspace.path().join("items.csv"),
    )
    .unwrap();
    workspace.output("build -o pack");
    assert_eq!(
        workspace.output(r#"query pack item 'level >= 20 and name ~ "amber"' --lang en --count"#),
        "3\n"
    );
}

#[test]
fn every_help_page_has_examples_that_work() {
    let workspace = Workspace::new();
    for command in [
        "",
        "init",
        "build",
        "check",
        "info",
        "get",
        "query",
        "search",
        "verify",
        "diff",
        "compat",
        "patch",
        "patch create",
        "patch apply",
        "texts",
        "texts status",
        "texts export",
        "gen",
        "schema",
        "completions",
        "man",
    ] {
        let help = workspace.output(&format!("{command} --help"));
        let examples: Vec<&str> = help
            .lines()
            .filter_map(|line| line.strip_prefix("  lorepack "))
            .collect();
        assert!(!examples.is_empty(), "{command}");
        examples
            .iter()
            .for_each(|example| drop(workspace.output(example)));
    }
}
