//! The commands in the manual and in `--help` do what they are shown to do.

mod common;

use std::fs;
use std::path::Path;

use common::Workspace;

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap().replace("\r\n", "\n")
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    let (workspace, mut run) = (Workspace::new(), 0);
    for name in ["README.md", "docs/commands.md", "docs/filters.md", "docs/search.md"] {
        for session in blocks(&page(name), "console").concat().split("$ ").skip(1) {
            let (command, shown) = session.split_once('\n').unwrap();
            let arguments = ["lorepack ", "cargo run -q --release -- "].iter().find_map(|it| command.strip_prefix(it));
            let outcome = workspace.run(arguments.unwrap());
            match shown {
                "" => assert_eq!(outcome.status, 0, "{name}: {command}"),
                _ => assert_eq!(outcome.stderr + &outcome.stdout, shown, "{name}: {command}"),
            }
            run += 1;
        }
    }
    assert!(run >= 7);
}

#[test]
fn the_readmes_manifest_builds() {
    let workspace = Workspace::new();
    fs::write(workspace.path().join("lorepack.toml"), blocks(&page("README.md"), "toml")[0]).unwrap();
    fs::copy(workspace.path().join("testdata/game/items.csv"), workspace.path().join("items.csv")).unwrap();
    workspace.output("build -o pack");
    assert_eq!(workspace.output(r#"query pack item 'level >= 20 and name ~ "amber"' --lang en --count"#), "3\n");
}

#[test]
fn every_help_page_has_examples_that_work() {
    let workspace = Workspace::new();
    for command in [
        "",
        "build",
        "check",
        "info",
        "get",
        "query",
        "search",
        "verify",
        "texts",
        "texts status",
        "texts export",
        "schema",
    ] {
        let help = workspace.output(&format!("{command} --help"));
        let examples: Vec<&str> = help.lines().filter_map(|line| line.strip_prefix("  lorepack ")).collect();
        assert!(!examples.is_empty(), "{command}");
        examples.iter().for_each(|example| drop(workspace.output(example)));
    }
}
