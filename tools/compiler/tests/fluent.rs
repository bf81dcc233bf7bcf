//! Fluent's `.ftl`.

mod common;

use common::Game;
use common::documents::{assert_same_however_saved, document, looking_up, value_of};
use common::drafts::{assert_lines, drafted};
use serde_json::json;

const TEXTS: &str = r#"### Tools

-smith = Forgeron
# A comment on the axe.
axe = Hache du { -smith }
    .hint = Prends l'{ $tool }, { axe }.
menu =
    .quit = Quitter
story =
    Un
      deux

    {"["}trois] {"\u00e9\"\\"} { 1000 }{ { "!" } }
"#;

const TERMS: &str = r#"
-sword = { $case ->
   *[plain] Schwert
    [owner] Schwertes
    }
    .gender = neuter
-coins = { $count ->
    [1] eine Münze
   *[other] { $count } Münzen
    }
"#;

/// A game that reads the message `m`, whose `pattern` starts at column 5 of line 1.
fn message(pattern: &str) -> Game {
    looking_up("\"{lang}.ftl\"", &["m"]).file("fr.ftl", format!("m = {pattern}\n{TERMS}"))
}

/// A selector with one variant on each line.
fn select(selector: &str, variants: &[&str]) -> String {
    format!("{{ {selector} ->\n {}\n }}", variants.join("\n "))
}

#[track_caller]
fn assert_maps(pattern: &str, expected: &str) {
    assert_eq!(message(pattern).column("name"), json!([expected]));
}

#[track_caller]
fn assert_refused(pattern: &str, place: &str, found: &str) {
    let expected = format!("fr.ftl:{place}: error: t.name: found {found}");
    message(pattern).assert_problems(&[&expected]);
}

#[test]
fn messages_and_attributes_are_texts() {
    let expected = json!({
        "axe": "Hache du Forgeron",
        "axe.hint": "Prends l'{tool}, Hache du Forgeron.",
        "menu.quit": "Quitter",
        "story": "Un\n  deux\n\n[trois] é\"\\ 1000!",
    });
    assert_eq!(value_of("t.ftl", TEXTS), expected);
    assert_same_however_saved("t.ftl", TEXTS);
    assert_eq!(value_of("t.ftl", TEXTS.replace('\n', "\r")), expected);
    let padded = TEXTS.replace("deux\n\n", "deux\n        \n");
    assert_eq!(value_of("t.ftl", padded), expected);
}

#[test]
fn a_text_can_be_empty_or_blank_on_purpose() {
    assert_maps(r#"{""}"#, "");
    assert_maps(r#"{" "}"#, " ");
}

#[test]
fn numbers_and_categories_make_a_plural() {
    assert_maps(
        &select("$n", &["[0] rien", "[one] un", "*[other] { $n } de { $x }"]),
        "{n, plural, =0 {rien} one {un} other {# de {x}}}",
    );
    assert_maps(
        &select(
            r#"NUMBER($n, type: "ordinal")"#,
            &["[one] 1er", "*[other] { $n }e"],
        ),
        "{n, selectordinal, one {1er} other {#e}}",
    );
    assert_maps(
        &select("$n", &["[1.0] a", "[1] never", "*[rest] b"]),
        "{n, plural, =1 {a} other {b}}",
    );
}

#[test]
fn a_variable_that_is_a_number_is_formatted_as_one() {
    assert_maps("{ NUMBER($n) }", "{n, number}");
    assert_maps(
        "{ NUMBER($n, maximumFractionDigits: 0) }",
        "{n, number, integer}",
    );
    let inner = select("$g", &["[f] { $n } #", "*[other] b"]);
    let outer = select("$n", &["[one] a", &format!("*[other] {inner}")]);
    assert_maps(
        &format!("{{ $n }} {outer}"),
        "{n, number} {n, plural, one {a} other {{g, select, f {{n, number} '#'} other {b}}}}",
    );
}

#[test]
fn the_default_variant_takes_all_that_is_not_listed() {
    assert_maps(
        &select("$g", &["*[he] il", "[she] elle"]),
        "{g, select, he {il} she {elle} other {il}}",
    );
    assert_maps(
        &select("$n", &["[one] a", "*[many] b"]),
        "{n, plural, one {a} many {b} other {b}}",
    );
    assert_maps(
        &select("$n", &["*[one] a", "[other] b"]),
        "{n, plural, zero {a} one {a} two {a} few {a} many {a} other {b}}",
    );
    assert_maps(&select("$n", &["*[other] { $n } a"]), "{n} a");
}

#[test]
fn an_earlier_category_wins_over_a_number() {
    assert_maps(
        &select("$n", &["[one] a", "[0] b", "*[other] c"]),
        "{n, plural, =0 {{n, plural, one {a} other {b}}} one {a} other {c}}",
    );
    assert_maps(
        &select("$n", &["[one] a", "[0] b", "[many] c", "*[other] d"]),
        "{n, plural, =0 {{n, plural, one {a} many {b} other {b}}} one {a} many {c} other {d}}",
    );
}

#[test]
fn only_what_icu_would_misread_is_quoted() {
    assert_maps(r#"l'{ $a } {"{ }"} ''#"#, "l'{a} { } ''#");
    assert_maps(
        r#"l'or d'{ NUMBER($n) } {"'{}'"} '' # x'"#,
        "l'or d''{n, number} '''{}''' '''' # x'",
    );
    assert_maps(
        &select("$n", &["[one] #1 l'", "*[other] l'{ $n }"]),
        "{n, plural, one {'#'1 l''} other {l''#}}",
    );
}

#[test]
fn selectors_on_terms_are_settled_at_build_time() {
    assert_maps(
        r#"{ -sword } { -sword(case: "owner") }"#,
        "Schwert Schwertes",
    );
    assert_maps(
        "{ -coins(count: 1) }, { -coins(count: 5) }",
        "eine Münze, 5 Münzen",
    );
    assert_maps(
        &select("-sword.gender", &["*[male] Der", "[neuter] Das"]),
        "Das",
    );
    assert_maps(
        &select("-coins.gender", &["*[male] Der", "[neuter] Das"]),
        "Der",
    );
}

#[test]
fn what_does_not_map_is_an_error_at_its_place() {
    assert_refused(
        "{ DATETIME($d) }",
        "1:7",
        "the function `DATETIME`; lorepack supports",
    );
    assert_refused(
        r#"{ NUMBER($n, style: "percent") }"#,
        "1:18",
        "the option `style: percent`",
    );
    assert_refused(
        "{ -shield }",
        "1:7",
        "`-shield`, which has no text in any file",
    );
    assert_refused(
        "{ -coins }",
        "10:16",
        "`$count` in a term that is used without",
    );
    assert_refused("{ m }", "1:7", "a cycle of references through `m`");
    assert_refused(r#"{"{"}a{"}"}"#, "1:1", "literal braces");
    assert_refused(r#"{"{a, number}"}"#, "1:1", "literal braces");
    assert_refused(r#"{"{\"\"}"}"#, "1:1", "literal braces");
    assert_refused(r#"{"{"}{ $a }{"}"}"#, "1:1", "literal braces");
    assert_refused(r#"{"\uD83D"}"#, "1:7", "an escape that is no character");
    assert_refused(
        "{ $n ->\n [a] b\n [c] d\n *}",
        "1:1",
        "a selector whose `*`",
    );
    assert_refused("{ $n ->\n *}", "1:1", "a selector whose `*`");
    for (selector, variants, place, found) in [
        (
            "$n",
            ["[1] a", "[all] b", "*[other] c"],
            "3:3",
            "the keys `[1]` and `[all]`",
        ),
        (
            "$n",
            ["[1] a", "[-1] b", "*[other] c"],
            "3:3",
            "the key `[-1]`",
        ),
        (
            "$g",
            ["[f] a", "[other] b", "*[m] c"],
            "3:3",
            "`[other]` beside another default",
        ),
        (
            "2",
            ["[1] a", "[two] b", "*[other] c"],
            "1:7",
            "the fixed number 2",
        ),
    ] {
        assert_refused(&select(selector, &variants), place, found);
    }
}

#[test]
fn what_does_not_map_is_no_error_unless_it_is_read() {
    assert_maps("a\nunread = { THE($thing) }", "a");
}

#[test]
fn each_syntax_error_has_its_place() {
    let content = "a = { $x\nb = fine\n    .c = }\nd = {\"\\u00é\"}\ne =\nf = x\n\ty\n";
    document("t.ftl", content).assert_problems(&[
        "t.ftl:2:1: error: not valid Fluent: expected `}`",
        "t.ftl:3:10: error: not valid Fluent: this `}` closes nothing",
        "t.ftl:4:11: error: not valid Fluent: invalid unicode escape",
        "t.ftl:5:1: error: not valid Fluent: expected a text after `=`",
        "t.ftl:7:1: error: not valid Fluent: found a tab",
    ]);
}

#[test]
fn the_first_of_two_entries_is_kept() {
    let game = message("first\nm = second");
    assert_eq!(game.column("name"), json!(["first"]));
    game.assert_problems(&["fr.ftl:2:1: warning: found the id \"m\" again, and kept its first"]);
}

#[test]
fn references_reach_the_files_of_one_source_in_one_language() {
    let game = looking_up("\"{lang}/*.ftl\"", &["axe"])
        .edited("fr = {}", "fr = {}\nen = {}")
        .with_files(&[
            ("fr/items.ftl", "axe = { -own } de { -metal }\n-own = Hache"),
            ("fr/a.ftl", "-metal = fer\n-own = Autre"),
            ("en/items.ftl", "axe = { -metal } axe"),
            ("en/terms.ftl", "-metal = Iron"),
        ]);
    assert_eq!(game.column("name"), json!(["Hache de fer"]));
    assert_eq!(game.column_in("name", "en"), json!(["Iron axe"]));
    game.file("en/terms.ftl", "")
        .assert_fails_with("`-metal`, which has no text in any file of this source");
}

#[test]
fn a_table_can_have_a_file_of_terms_but_not_an_empty_one() {
    let game = Game::new(
        "[tables.t]\nsource = { path = \"*.ftl\", rows = \".\" }\nkey = \"id\"\n\
         fields.id = { type = \"string\", from = \"$key\" }\n\
         fields.text = { type = \"text\", from = \".\" }",
    )
    .with_files(&[("a.ftl", "a = { -b }\n .c = d"), ("b.ftl", "-b = B")]);
    assert_eq!(game.column("id"), json!(["a", "a.c"]));
    assert_eq!(game.column("text"), json!(["B", "d"]));
    game.file("c.ftl", "")
        .assert_fails_with("c.ftl has no rows");
}

#[test]
fn nesting_is_bounded_however_it_is_disguised() {
    for (before, repeated) in [
        ("", "{"),
        ("{ ", "F("),
        ("{ ", r#"F(")", "\"}", "#),
        ("", "{ $a ->\n *[b] \" ) "),
        ("{ ?\nn = \"", "{"),
        ("a\n .b = ", "{ -c(d: F("),
    ] {
        message(&format!("{before}{}", repeated.repeat(50_000)))
            .assert_fails_with("past the limit of 128 levels of nesting");
    }
    assert_maps(&format!("a\n# {}", "{".repeat(200)), "a");
    assert_maps(&"(".repeat(200), &"(".repeat(200));

    let nested = |depth| {
        let wrap = |inner, _| select("$g", &[&format!("[a] {inner}"), "*[other] b"]);
        (0..depth).fold("x".to_owned(), wrap)
    };
    message(&nested(16)).assert_problems(&[]);
    assert_refused(
        &nested(17),
        "1:1",
        "selectors that are nested more than 16 deep",
    );
}

#[test]
fn references_cannot_multiply_without_bound() {
    let chain = |len: usize, uses: usize| {
        let mut content = "{ a0 }\n".to_owned();
        for link in 0..len {
            let reference = format!("{{ a{} }}", link + 1);
            content += &format!("a{link} = {}\n", reference.repeat(uses));
        }
        content + &format!("a{len} = {{\"\"}}")
    };
    assert_refused(
        &chain(12, 10),
        "1:1",
        "a text that grows past the limit of 1 MiB",
    );
    assert_refused(
        &chain(200, 1),
        "1:1",
        "references and selectors more than 128 levels",
    );

    let mut content = format!("-big = {}\n", "x".repeat(900_000));
    for number in 0..200 {
        content += &format!("m{number} = {{ -big }}\n");
    }
    looking_up("\"{lang}.ftl\"", &["m199"])
        .file("fr.ftl", content)
        .assert_fails_with("past the limit on what the references of one source can copy");
}

#[test]
fn a_draft_makes_one_catalog_of_a_folder_for_each_language() {
    let (game, draft) = drafted(&[
        ("items.csv", "id,weight\naxe,3\nbow,1\n"),
        (
            "locales/en/items.ftl",
            "item-axe = { -metal } axe\nitem-bow = { -metal } bow\n",
        ),
        ("locales/en/terms.ftl", "-metal = Iron\n"),
        (
            "locales/fr/items.ftl",
            "item-axe = Hache de { -metal }\nitem-bow = Arc\n",
        ),
        ("locales/fr/words.ftl", "-metal = fer\n"),
    ]);
    assert_lines(&draft, "locales = \"locales/{lang}/**/*.ftl\"");
    assert_eq!(draft.omissions, [""; 0]);
    let records = game.records_in("items", "fr").to_string();
    assert!(records.contains("Hache de fer"), "{records}");
}
