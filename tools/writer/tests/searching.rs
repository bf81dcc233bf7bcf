//! The search box on texts and queries whose right answers are plain to see. `model/` has the
//! random ones.

mod common;

use std::collections::BTreeSet;

use common::{fields, open_french, pack_with};
use lorepack::{Error, Pack, Search};
use lorepack_writer::{Builder, Schema, Table, Value};

fn pack_of(texts: &[&str]) -> Pack {
    let table = Table::new("entry", [], fields(&[("text", "text?")]));
    let mut builder = Builder::new(Schema::new("texts", "fr").table(table)).unwrap();
    texts.iter().for_each(|text| {
        builder
            .insert("entry", Value::List(vec![(*text).into()]))
            .unwrap()
    });
    open_french(&builder.finish().unwrap())
}

/// Each hit's text, with its highlights in brackets.
fn shown(search: Search) -> Vec<String> {
    let mark = |(piece, is_match): (&str, bool)| {
        if is_match {
            format!("⟦{piece}⟧")
        } else {
            piece.to_owned()
        }
    };
    search
        .hits()
        .unwrap()
        .iter()
        .map(|hit| hit.pieces().map(mark).collect())
        .collect()
}

/// Each text, given with the highlights that it must get, is the one hit of its query.
#[track_caller]
fn check(is_near: bool, cases: &[(&str, &str)]) {
    for (typed, marked) in cases {
        let pack = pack_of(&[&marked.replace(['⟦', '⟧'], ""), "zzz"]);
        assert_eq!(shown(pack.search(typed)), [*marked], "{typed}");
        assert_eq!(pack.search(typed).is_near().unwrap(), is_near, "{typed}");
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
    let pack = pack_of(&[5, 2, 7, 0, 3, 6, 1, 4].map(|at| best_first[at]));
    assert_eq!(
        Vec::from_iter(
            pack.search("pâté")
                .hits()
                .unwrap()
                .iter()
                .map(|hit| hit.text)
        ),
        best_first
    );
}

#[test]
fn highlights_are_correct_across_ligatures_markup_and_hangul() {
    check(
        false,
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
    check(
        true,
        &[
            ("abmre", "Éclat d’⟦ambre⟧"),
            ("bouclié ambrr", "⟦Bouclie⟧r ⟦ambré⟧"),
            ("kourone", "Couronne ⟦kouronne⟧"),
            ("kouronnne", "⟦Couronne⟧"),
            ("дракан", "Красный ⟦дракон⟧"),
            ("δρακως", "⟦Δράκος⟧"),
            ("ぴかちゆう", "⟦ピカチュウ⟧"),
            ("피카추", "⟦피카츄⟧"),
            ("ultraball", "⟦Ultra Ball⟧"),
            ("hooh", "⟦Ho-Oh⟧"),
            ("tamtam", "Tan⟦tam tam⟧ tam"),
            ("mew!", "⟦Mew⟧"),
            ("fer (", "Épée de ⟦fer⟧"),
            ("sword+1", "Iron ⟦Sword⟧ +⟦1⟧"),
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
    assert_eq!(shown(pack.search("porygonz")), ["⟦Porygon-Z⟧", "⟦Porygon⟧"]);
    assert_eq!(
        shown(pack.search("ambre sombra")),
        ["⟦Ambre⟧ très très ⟦sombre⟧", "Antich⟦ambre⟧ ⟦sombre⟧"]
    );
}

#[test]
fn punctuation_is_not_found_in_markup() {
    let pack = pack_of(&["<color=#f.a>Lame</color>", "<size=1.5>Fin.</size>"]);
    assert_eq!(shown(pack.search(".")), ["<size=1.5>Fin⟦.⟧</size>"]);
    assert_eq!(pack.search(".").count().unwrap(), 1);
}

#[test]
fn a_long_run_of_flags_is_highlighted_whole() {
    let flags = "🇫🇷".repeat(200_000);
    assert_eq!(
        shown(pack_of(&[&flags]).search("🇫")),
        [format!("⟦{flags}⟧")]
    );
}

#[test]
fn any_input_is_a_valid_search_query() {
    let pack = pack_of(&["Oui, « maître »…", "", "100 % \"pur\" 🐉", "a"]);
    let many_words: String = (0..50_000).map(|number| format!("mot{number}s ")).collect();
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
        let (search, start) = (pack.search(typed), String::from_iter(typed.chars().take(9)));
        assert_eq!(
            (search.hits().unwrap().len(), search.count().unwrap()),
            (count, count),
            "{start:?}"
        );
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
    let queries = |typed| {
        Vec::from_iter(
            pack.search(typed)
                .limit(2)
                .completions()
                .unwrap()
                .into_iter()
                .map(|it| it.query),
        )
    };
    assert_eq!(queries("ro"), ["royal", "ronces"]);
    assert_eq!(queries("epee RO"), ["epee ronces", "epee rouillée"]);
    assert!(queries("ro ").is_empty() && queries("").is_empty() && queries("arc rou").is_empty());
}

#[test]
fn completions_keep_apostrophes_and_omit_the_fragments_around_them() {
    let pack = pack_of(&["Épée d’or", "Épée de fer", "Épée d'ambre", "Épée dorée"]);
    let words = |typed| {
        Vec::from_iter(
            pack.search(typed)
                .completions()
                .unwrap()
                .iter()
                .map(|it| it.word.to_owned()),
        )
    };
    assert_eq!(words("épée d'"), ["d'ambre", "d’or"]);
    assert_eq!(words("épée d"), ["d'ambre", "de", "d’or", "dorée"]);
}

#[test]
fn a_hit_gives_the_record_that_holds_its_text() {
    let pack = open_french(&pack_with(16));
    let hits = pack.search("lune").hits().unwrap();
    assert!(hits.iter().any(|hit| hit.path == "drops.item.name"));
    hits.iter()
        .for_each(|hit| assert_eq!(hit.source.get::<&str>("name").unwrap(), hit.text));
}

#[test]
fn a_search_can_be_limited_to_some_tables_and_paths() {
    let pack = open_french(&pack_with(16));
    let paths = |search: Search| {
        BTreeSet::from_iter(search.hits().unwrap().iter().map(|hit| hit.path.to_owned()))
    };
    assert_eq!(
        paths(pack.search("e").paths(["name", "text"])),
        ["name", "text"].map(String::from).into()
    );
    assert_eq!(
        paths(pack.search_in(["tip", "tip"], "e")),
        ["text".to_owned()].into()
    );
    assert!(matches!(
        pack.search("e").paths(["nom"]).count(),
        Err(Error::UnknownSearchPath { .. })
    ));

    let search = pack.search("e");
    assert!(search.count().unwrap() > search.paths(["text"]).count().unwrap());
}

#[test]
fn a_search_filter_allows_one_field_name_with_different_types_across_tables() {
    let table = |name, ty| Table::new(name, [], fields(&[("name", "text"), ("level", ty)]));
    let mut builder = Builder::new(
        Schema::new("two", "fr")
            .table(table("a", "string"))
            .table(table("b", "u8")),
    )
    .unwrap();
    for (table, level) in [("a", Value::from("haut")), ("b", 5.into()), ("b", 5.into())] {
        builder
            .insert(table, Value::List(vec!["Loup".into(), level]))
            .unwrap();
    }
    let pack = open_french(&builder.finish().unwrap());
    assert_eq!(
        pack.search("loup")
            .filter("level > ?1")
            .bind(3)
            .count()
            .unwrap(),
        2
    );
    assert_eq!(
        pack.search("loup")
            .filter(r#"level = "haut""#)
            .count()
            .unwrap(),
        1
    );
    let tallies = pack.search("loup").count_by("level").unwrap();
    assert_eq!(
        Vec::from_iter(tallies.iter().map(|it| (it.table.name(), it.count))),
        [("b", 2), ("a", 1)]
    );
}

#[test]
fn a_filter_leaves_out_the_tables_that_lack_its_fields() {
    let pack = open_french(&pack_with(16));
    let tables = |filter| pack.search("lune").filter(filter).count_by_table();
    let names = |filter| {
        Vec::from_iter(
            tables(filter)
                .unwrap()
                .iter()
                .map(|(table, _)| table.name().to_owned()),
        )
    };
    assert_eq!(names(""), ["item", "monster"]);
    assert_eq!(names("boss = false"), ["monster"]);
    assert!(matches!(tables("bos = false"), Err(Error::Query(_))));
}

fn species_and_moves() -> Pack {
    let species = Table::new(
        "species",
        [],
        fields(&[("name", "text"), ("legendary", "bool")]),
    );
    let moves = Table::new("move", [], fields(&[("name", "text")]));
    let mut builder = Builder::new(Schema::new("dex", "fr").table(species).table(moves)).unwrap();
    for (name, legendary) in [("Mewtwo", true), ("Meowth", false), ("Metapod", false)] {
        builder
            .insert("species", Value::List(vec![name.into(), legendary.into()]))
            .unwrap();
    }
    builder
        .insert("move", Value::List(vec!["Metal Claw".into()]))
        .unwrap();
    open_french(&builder.finish().unwrap())
}

#[test]
fn a_filter_that_removes_all_exact_hits_does_not_trigger_fuzzy_matching() {
    let pack = species_and_moves();
    assert_eq!(
        shown(pack.search("mewt").filter("legendary = true")),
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
        shown(pack.search("mewtow").filter("legendary = true")),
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
