//! The search box on texts and queries whose right answers are plain to see. `model/` has the
//! random ones.

mod common;

use std::collections::BTreeSet;

use common::{fields, highlighted, insert, open_french, pack_with};
use lorepack::{Error, Pack, Search};
use lorepack_writer::{Builder, Schema, Table, Value};

fn pack_of(texts: &[&str]) -> Pack {
    let table = Table::new("entry", [], fields(&[("text", "text?")]));
    let mut builder = Builder::new(Schema::new("texts", "fr").table(table)).unwrap();
    for &text in texts {
        insert(&mut builder, "entry", [text.into()]);
    }
    open_french(&builder.finish().unwrap())
}

#[derive(PartialEq)]
enum Match {
    Exact,
    Fuzzy,
}

/// Each case is a query, and a text with the highlights that it must get. Checks that the text is
/// the query's only hit.
#[track_caller]
fn assert_highlights(kind: Match, cases: &[(&str, &str)]) {
    for &(typed, expected) in cases {
        let text = expected.replace(['⟦', '⟧'], "");
        let pack = pack_of(&[&text, "zzz"]);
        assert_eq!(highlighted(pack.search(typed)), [expected], "{typed}");
        let is_fuzzy = pack.search(typed).is_near().unwrap();
        assert_eq!(is_fuzzy, kind == Match::Fuzzy, "{typed}");
    }
}

#[test]
fn hits_rank_by_match_kind_then_accents_then_length() {
    let best_first = [
        "Pâté",
        "Pâte",
        "Pâté en croûte",
        "Pâte à pain",
        "Du pâté de foie",
        "La pâte",
        "Empâté hier",
        "Épate",
    ];
    let shuffled = [5, 2, 7, 0, 3, 6, 1, 4].map(|rank| best_first[rank]);
    let pack = pack_of(&shuffled);
    let hits = pack.search("pâté").hits().unwrap();
    let texts: Vec<&str> = hits.iter().map(|hit| hit.text).collect();
    assert_eq!(texts, best_first);
}

#[test]
fn highlights_are_correct_across_ligatures_markup_and_hangul() {
    assert_highlights(
        Match::Exact,
        &[
            ("euf", "B⟦œuf⟧"),
            ("o", "B⟦œ⟧uf d’⟦o⟧r"),
            ("strasse", "Die ⟦Straße⟧"),
            ("f e", "⟦ﬂè⟧ch⟦e⟧"),
            ("dor", "« Pièce ⟦d’or⟧ »"),
            ("epee", "<b>⟦É⟧</b>⟦pée⟧ {epee}"),
            ("b", "<b>⟦b⟧</b>"),
            ("fore", "⟦Fore\u{302}⟧t"),
            ("호", "⟦화⟧살"),
            ("화사", "⟦화살⟧"),
            ("력물", "체⟦력 물⟧약"),
            ("がら", "⟦ｶﾞﾗ⟧ｽ"),
            ("👩", "⟦👩\u{200d}🚀⟧ en orbite"),
        ],
    );
}

#[test]
fn fuzzy_matches_are_found_in_any_script() {
    assert_highlights(
        Match::Fuzzy,
        &[
            ("abmre", "Éclat d’⟦ambre⟧"),
            ("bouclié ambrr", "⟦Bouclie⟧r ⟦ambré⟧"),
            ("kourone", "Couronne ⟦kouronne⟧"),
            ("kouronnne", "⟦Couronne⟧"),
            ("дракан", "Красный ⟦дракон⟧"),
            ("δρακως", "⟦Δράκος⟧"),
            ("ぴかちゆう", "⟦ピカチュウ⟧"),
            ("피카추", "⟦피카츄⟧"),
            ("ultraball rouje", "⟦Ultra Ball⟧ ⟦rouge⟧"),
            ("mew!", "⟦Mew⟧"),
            ("fer (", "Épée de ⟦fer⟧"),
            ("sword(1", "Iron ⟦Sword⟧ +⟦1⟧"),
            ("nivau7", "⟦Niveau7⟧"),
            ("妙蛙种了", "⟦妙蛙种子⟧"),
        ],
    );
}

#[test]
fn short_words_numbers_and_distant_words_get_no_fuzzy_match() {
    let pack = pack_of(&["Arc 1234", "Couronne", "Niveau1"]);
    for typed in ["ark", "1235", "niveau7", "!", "kouronx", "kkouronnxx"] {
        assert_eq!(pack.search(typed).count().unwrap(), 0, "{typed}");
    }
    assert_eq!(pack.search("kouronne").exact().count().unwrap(), 0);
}

#[test]
fn fuzzy_matches_rank_a_missing_space_and_whole_words_first() {
    let pack = pack_of(&[
        "Porygon",
        "Porygon-Z",
        "Antichambre sombre",
        "Ambre très très sombre",
    ]);
    assert_eq!(
        highlighted(pack.search("porygonz!")),
        ["⟦Porygon-Z⟧", "⟦Porygon⟧"]
    );
    assert_eq!(
        highlighted(pack.search("ambre sombra")),
        ["⟦Ambre⟧ très très ⟦sombre⟧", "Antich⟦ambre⟧ ⟦sombre⟧"]
    );
}

#[test]
fn punctuation_is_not_found_in_markup() {
    let pack = pack_of(&["<color=#f.a>Lame</color>", "<size=1.5>Fin.</size>"]);
    assert_eq!(highlighted(pack.search(".")), ["<size=1.5>Fin⟦.⟧</size>"]);
    assert_eq!(pack.search(".").count().unwrap(), 1);
}

#[test]
fn a_long_run_of_flags_is_highlighted_whole() {
    let flags = "🇫🇷".repeat(200_000);
    let pack = pack_of(&[&flags]);
    assert_eq!(highlighted(pack.search("🇫")), [format!("⟦{flags}⟧")]);
}

#[test]
fn any_input_is_a_valid_search_query() {
    let pack = pack_of(&["Oui, « maître »…", "", "100 % \"pur\" 🐉", "a"]);
    let many_words: String = (0..50_000).map(|number| format!("mot{number}s ")).collect();
    // Each query, with its number of hits.
    let cases = [
        ("", 3),
        (" \t\n\u{3000}", 3),
        ("\0", 0),
        ("\"", 1),
        ("« »", 1),
        ("%", 1),
        ("🐉", 1),
        ("\u{301}", 0),
        ("' OR 1=1 --", 0),
        (&"a ".repeat(500_000), 2),
        (&"é".repeat(500_000), 0),
        (&format!("a{}", "\u{301}".repeat(100_000)), 2),
        (&many_words, 0),
    ];
    for (typed, count) in cases {
        // Some queries are too long for a failure report.
        let start: String = typed.chars().take(9).collect();
        let search = pack.search(typed);
        assert_eq!(search.hits().unwrap().len(), count, "{start:?}");
        assert_eq!(search.count().unwrap(), count, "{start:?}");
        assert!(search.completions().unwrap().len() <= 1, "{start:?}");
    }
}

#[test]
fn completions_match_the_other_words_and_are_ordered_by_frequency() {
    let pack = pack_of(&[
        "Épée de RONCES",
        "Épée de ronces",
        "Épée rouillée",
        "Arc royal",
        "Arc royal",
        "Robe royale",
        "Roi royal",
    ]);
    let queries = |typed| -> Vec<String> {
        let completions = pack.search(typed).limit(2).completions().unwrap();
        completions
            .into_iter()
            .map(|completion| completion.query)
            .collect()
    };
    assert_eq!(queries("ro"), ["royal", "ronces"]);
    assert_eq!(queries("epee RO"), ["epee ronces", "epee rouillée"]);
    for typed in ["ro ", "", "arc rou"] {
        assert!(queries(typed).is_empty(), "{typed:?}");
    }
}

#[test]
fn completions_keep_apostrophes_and_omit_the_fragments_around_them() {
    let pack = pack_of(&["Épée d’or", "Épée de fer", "Épée d'ambre", "Épée dorée"]);
    let words = |typed| -> Vec<&str> {
        let completions = pack.search(typed).completions().unwrap();
        completions
            .iter()
            .map(|completion| completion.word)
            .collect()
    };
    assert_eq!(words("épée d'"), ["d'ambre", "d’or"]);
    assert_eq!(words("épée d"), ["d'ambre", "de", "d’or", "dorée"]);
}

#[test]
fn a_completion_does_not_count_a_text_in_which_punctuation_splits_it() {
    let pack = pack_of(&["琥珀a", "琥珀b", "琥珀, b"]);
    let completions = pack.search("琥").completions().unwrap();
    let words: Vec<&str> = completions.iter().map(|it| it.word).collect();
    assert_eq!(words, ["琥珀", "琥珀a", "琥珀b"]);
}

#[test]
fn texts_that_sort_alike_are_counted_under_the_first_whatever_the_plan() {
    let pack = pack_of(&["Epee", "Ep\u{ad}ee"]);
    let table = pack.tables().next().unwrap().unwrap();
    let path = &table.search_paths()[0];
    for query in [table.all(), table.filter(&format!("{path} ~ 'e'"))] {
        let tallies = query.count_by(path).unwrap();
        assert_eq!(tallies[0].count, 2);
        assert!(matches!(tallies[0].value, lorepack::Value::Text(text) if text.text == "Epee"));
    }
}

#[test]
fn a_hit_gives_the_record_that_holds_its_text() {
    let pack = open_french(&pack_with(16));
    let hits = pack.search("lune").hits().unwrap();
    assert!(hits.iter().any(|hit| hit.path == "drops.item.name"));
    for hit in hits {
        assert_eq!(hit.source.get::<&str>("name").unwrap(), hit.text);
    }
}

fn paths_of_hits(search: Search<'_>) -> BTreeSet<&str> {
    let hits = search.hits().unwrap();
    hits.iter().map(|hit| hit.path).collect()
}

#[test]
fn a_search_can_be_limited_to_some_tables_and_paths() {
    let pack = open_french(&pack_with(16));
    let in_two_paths = pack.search("e").paths(["name", "text"]);
    assert_eq!(
        paths_of_hits(in_two_paths),
        BTreeSet::from(["name", "text"])
    );
    let in_one_table = pack.search_in(["tip", "tip"], "e");
    assert_eq!(paths_of_hits(in_one_table), BTreeSet::from(["text"]));
    let in_unknown_path = pack.search("e").paths(["nom"]).count();
    assert!(matches!(
        in_unknown_path,
        Err(Error::UnknownSearchPath { .. })
    ));

    // A search that has already run can still be narrowed.
    let search = pack.search("e");
    let count = search.count().unwrap();
    let narrowed_count = search.paths(["text"]).count().unwrap();
    assert!(narrowed_count < count);
}

#[test]
fn a_search_filter_allows_one_field_name_with_different_types_across_tables() {
    let table = |name, ty| Table::new(name, [], fields(&[("name", "text"), ("level", ty)]));
    let schema = Schema::new("two", "fr")
        .table(table("a", "string"))
        .table(table("b", "u8"));
    let mut builder = Builder::new(schema).unwrap();
    for (table, level) in [("a", Value::from("haut")), ("b", 5.into()), ("b", 5.into())] {
        insert(&mut builder, table, ["Loup".into(), level]);
    }
    let pack = open_french(&builder.finish().unwrap());

    let by_number = pack.search("loup").filter("level > ?1").bind(3);
    assert_eq!(by_number.count().unwrap(), 2);
    let by_string = pack.search("loup").filter(r#"level = "haut""#);
    assert_eq!(by_string.count().unwrap(), 1);

    let mut counts = Vec::new();
    for tally in pack.search("loup").count_by("level").unwrap() {
        counts.push((tally.table.name(), tally.count));
    }
    assert_eq!(counts, [("b", 2), ("a", 1)]);
}

#[test]
fn a_filter_leaves_out_the_tables_that_lack_its_fields() {
    let pack = open_french(&pack_with(16));
    let tables_with_hits = |filter| -> lorepack::Result<Vec<&str>> {
        let counts = pack.search("lune").filter(filter).count_by_table()?;
        Ok(counts.iter().map(|(table, _)| table.name()).collect())
    };
    assert_eq!(tables_with_hits("").unwrap(), ["item", "monster"]);
    assert_eq!(tables_with_hits("boss = false").unwrap(), ["monster"]);
    assert!(matches!(
        tables_with_hits("bos = false"),
        Err(Error::Query(_))
    ));
}

fn species_and_moves() -> Pack {
    let species = fields(&[("name", "text"), ("legendary", "bool")]);
    let schema = Schema::new("dex", "fr")
        .table(Table::new("species", [], species))
        .table(Table::new("move", [], fields(&[("name", "text")])));
    let mut builder = Builder::new(schema).unwrap();
    for (name, legendary) in [("Mewtwo", true), ("Meowth", false), ("Metapod", false)] {
        insert(&mut builder, "species", [name.into(), legendary.into()]);
    }
    insert(&mut builder, "move", ["Metal Claw".into()]);
    open_french(&builder.finish().unwrap())
}

#[test]
fn a_filter_that_removes_all_exact_hits_does_not_trigger_fuzzy_matching() {
    let pack = species_and_moves();
    assert_eq!(
        highlighted(pack.search("mewt").filter("legendary = true")),
        ["⟦Mewt⟧wo"]
    );
    // The exact hit for "metal" is in a table that the filter leaves out.
    for typed in ["mewt", "metal"] {
        let others = pack
            .search(typed)
            .filter("legendary = ?1")
            .bind(false)
            .filter("name != null");
        assert_eq!(others.count().unwrap(), 0, "{typed}");
        assert!(others.count_by("legendary").unwrap().is_empty(), "{typed}");
        assert!(!others.is_near().unwrap(), "{typed}");
        assert!(others.hits().unwrap().is_empty(), "{typed}");
    }
}

#[test]
fn a_filter_narrows_fuzzy_matches_when_nothing_matches_exactly() {
    let pack = species_and_moves();
    assert_eq!(
        highlighted(pack.search("mewtow").filter("legendary = true")),
        ["⟦Mewtwo⟧"]
    );
}

#[test]
fn a_filter_that_fits_no_table_reports_the_one_with_a_near_name() {
    let first = fields(&[("name", "text"), ("kind", "metal")]);
    let second = fields(&[("name", "text"), ("kind", "beast"), ("level", "u8")]);
    let schema = Schema::new("two", "fr")
        .enumeration("metal", [("iron", 0)])
        .enumeration("beast", [("dragon", 0)])
        .table(Table::new("first", [], first))
        .table(Table::new("second", [], second));
    let pack = open_french(&Builder::new(schema).unwrap().finish().unwrap());
    let message = |filter: &str| match pack.search("a").filter(filter).hits() {
        Err(Error::Query(error)) => error.message().to_owned(),
        other => panic!("`{filter}` gave {other:?}"),
    };
    assert_eq!(
        message("levle = 1"),
        "`second` has no field `levle`; did you mean `level`?"
    );
    assert_eq!(
        message(r#"kind = "dargon""#),
        "`kind` has type beast, and cannot be compared with \"dargon\"; did you mean `dragon`?"
    );
    assert_eq!(
        message("weight = 1"),
        "`first` has no field `weight`; choose from name, kind"
    );
}
