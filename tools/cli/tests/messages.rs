//! `--arg`, and plural entries in `diff`.

mod common;

use common::Workspace;

#[test]
fn only_a_plain_number_is_a_number_and_every_text_is_formatted() {
    let workspace = Workspace::new();
    let place = |first: &str| {
        workspace.output(&format!(
            "get testdata/phrases phrase place --select text,variants --format jsonl --arg 0={first} --arg 1=2"
        ))
    };
    for (given, shown) in [
        ("1200.50", "1,200.5"),
        ("-3", "-3"),
        ("007", "007"),
        ("1e3", "1e3"),
        ("a=b", "a=b"),
    ] {
        let expected = format!(
            r#"{{"text":"{shown} came 2nd.","variants":["Well run!","Next time, {shown}!"]}}"#
        );
        assert_eq!(place(given).trim_end(), expected);
    }
}

#[test]
fn a_missing_argument_is_an_error_that_prints_no_part_of_the_record() {
    let workspace = Workspace::new();
    let command = "get testdata/phrases phrase found --format json --arg n=1";
    workspace.assert_says(command, 1, "the argument `who` is missing");
    assert_eq!(workspace.run(command).stdout, "");
    workspace.assert_says(
        "get testdata/phrases phrase found --arg n",
        2,
        "expected NAME=VALUE",
    );
}

#[test]
fn diff_shows_a_changed_form_and_a_changed_rule() {
    let workspace = Workspace::new();
    workspace.output("build testdata/phrases -o old");
    let diff_after = |old: &str, new: &str| {
        workspace.edit("../phrases/fr.po", old, new);
        workspace.output("diff old testdata/phrases")
    };
    assert_eq!(diff_after("n > 1", "n >= 2"), "");
    assert!(diff_after("n >= 2", "n != 1").contains(r#"name (fr) {"0":"loup"} → {"0":"loups"}"#));
    assert!(diff_after("hiboux", "hibous").contains(r#"["hibou","hiboux"] → ["hibou","hibous"]"#));
}
