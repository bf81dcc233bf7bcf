//! The other spellings of a text, on names whose right answers are plain to see.

mod common;

use common::{
    block_offset, fields, files_of, highlighted, insert, open, reseal, verify, with_unknown_blocks,
};
use lorepack::Pack;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};

fn open_in(files: &PackFiles, language: &str) -> Pack {
    let pack = open(&files.data, files.language(language).unwrap()).unwrap();
    verify(&pack).unwrap();
    pack
}

fn pack_of(language: &str, texts: &[&str]) -> Pack {
    open_in(&files_of(language, texts), language)
}

/// Each case is a query, and a text with the highlights that it must get in another spelling.
#[track_caller]
fn assert_respelled(language: &str, cases: &[(&str, &str)]) {
    for &(typed, expected) in cases {
        let text = expected.replace(['⟦', '⟧'], "");
        let pack = pack_of(language, &[&text, "++"]);
        let search = pack.search(typed);
        assert_eq!(highlighted(search.clone()), [expected], "{typed}");
        assert_eq!(search.count().unwrap(), 1, "{typed}");
        assert!(!search.is_near().unwrap(), "{typed}");
        assert_eq!(search.exact().count().unwrap(), 0, "{typed}");
    }
}

/// Each case is a query, and a text that it can find only as a near hit, if at all.
#[track_caller]
fn assert_not_respelled(language: &str, cases: &[(&str, &str)]) {
    for &(typed, text) in cases {
        let pack = pack_of(language, &[text]);
        let hits = pack.search(typed).hits().unwrap();
        assert!(hits.iter().all(|hit| hit.is_near), "{typed}");
    }
}

#[test]
fn chinese_is_found_by_pinyin_in_any_mixture() {
    assert_respelled(
        "zh-Hans",
        &[
            ("huoyanjian", "⟦火焰剑⟧"),
            ("hyj", "⟦火焰剑⟧"),
            ("huoyj", "⟦火焰剑⟧"),
            ("火焰j", "⟦火焰剑⟧"),
            ("huoya", "⟦火焰⟧剑"),
            ("HUO jian", "⟦火⟧焰⟦剑⟧"),
            ("huo'yan", "⟦火焰⟧剑"),
            ("zhshdun", "⟦战士盾⟧"),
            ("yanjian", "<b>火⟦焰⟧</b>⟦剑⟧"),
            ("lvbaoshi", "⟦绿宝石⟧"),
            ("lubaoshi", "⟦绿宝石⟧"),
            ("juanzhou7", "⟦卷轴０７⟧"),
        ],
    );
    assert_not_respelled("zh-Hans", &[("huyanjian", "火焰剑"), ("hj", "火焰剑")]);
}

#[test]
fn a_character_is_found_by_each_reading_and_the_commonest_ranks_first() {
    assert_respelled("zh", &[("changjian", "⟦长剑⟧"), ("zhanglao", "⟦长老⟧")]);
    // 行 is mostly read xing, and 航 only hang.
    let pack = pack_of("zh", &["行者", "航者"]);
    assert_eq!(highlighted(pack.search("hangzhe")), ["⟦航者⟧", "⟦行者⟧"]);
}

#[test]
fn traditional_and_simplified_characters_find_each_other() {
    assert_respelled(
        "zh-Hans",
        &[
            ("龍鱗", "⟦龙鳞⟧甲"),
            ("頭髮", "⟦头发⟧"),
            ("龍lin", "⟦龙鳞⟧"),
        ],
    );
    assert_respelled(
        "zh-Hant",
        &[("龙鳞", "⟦龍鱗⟧甲"), ("头发", "⟦頭髮⟧"), ("发现", "⟦發現⟧")],
    );
}

#[test]
fn initials_match_only_in_short_texts_whatever_their_markup() {
    let long = format!("火焰剑{}", "一".repeat(30));
    assert_not_respelled("zh", &[("hyj", &long)]);
    assert_eq!(
        pack_of("zh", &[&long])
            .search("huoyanjian")
            .count()
            .unwrap(),
        1
    );
    assert_respelled(
        "zh",
        &[("hyj", "<size=120><color=#ff8800>⟦火焰剑⟧</color></size>")],
    );
}

#[test]
fn korean_is_found_by_initials_and_syllables() {
    assert_respelled(
        "ko",
        &[
            ("ㅂㄲㄱ", "⟦불꽃 검⟧"),
            ("불ㄲㄱ", "⟦불꽃 검⟧"),
            ("ㅂ꽃ㄱ", "⟦불꽃 검⟧"),
            ("ㅁㅇ", "체력 ⟦물약⟧"),
        ],
    );
    // An input method joins ㄱ and ㅅ, and joins initials to the syllable before them.
    assert_respelled("ko", &[("ㄳ", "⟦거상⟧"), ("갊", "⟦가루막⟧")]);
    assert_not_respelled("ko", &[("ㅂㄱㄱ", "불꽃 검"), ("한글", "하늘글자")]);
}

#[test]
fn kana_are_found_by_romaji_in_both_systems() {
    assert_respelled(
        "ja",
        &[
            ("shitsuji", "⟦しつじ⟧"),
            ("situzi", "⟦しつじ⟧"),
            ("fujinbou", "⟦フジンボウ⟧"),
            ("huzinnbou", "⟦フジンボウ⟧"),
            ("fujimbonoya", "⟦フジンボウのや⟧"),
            ("zoxnbi", "⟦ゾンビ⟧"),
            ("matcha", "⟦まっちゃ⟧"),
            ("mattya", "⟦まっちゃ⟧"),
            ("po-shon", "⟦ポーション⟧"),
            ("pooshon", "⟦ポーション⟧"),
            ("pōshon", "⟦ポーション⟧"),
            ("noken", "炎⟦のケン⟧"),
        ],
    );
}

#[test]
fn a_name_stays_listed_at_every_key_of_an_input_method() {
    let pack = pack_of("ja", &["シャッキリだんご", "しお", "ぬの"]);
    for typed in [
        "s",
        "sh",
        "しゃ",
        "しゃk",
        "しゃっk",
        "しゃっき",
        "しゃっきｒ",
        "しゃっきりd",
        "しゃっきりだn",
        "しゃっきりだんg",
    ] {
        let hits = pack.search(typed).hits().unwrap();
        let is_listed = hits
            .iter()
            .any(|hit| hit.text == "シャッキリだんご" && !hit.is_near);
        assert!(is_listed, "{typed}");
    }
}

#[test]
fn a_digraph_stands_only_for_its_letter_in_its_language() {
    assert_respelled(
        "de",
        &[
            ("stueck", "Gold⟦stück⟧"),
            ("groesse", "⟦Größe⟧"),
            ("aermel", "Der ⟦A\u{308}rmel⟧"),
            ("feuertuer", "⟦Feuertür⟧"),
            ("gruenertee", "⟦Grüner Tee⟧"),
        ],
    );
    assert_respelled("nb", &[("blaabaer", "⟦Blåbær⟧"), ("broed", "⟦Brød⟧")]);
    assert_not_respelled("de", &[("stueck", "Stuck")]);
    assert_not_respelled("fr", &[("stueck", "Stück")]);
}

#[test]
fn spaces_and_leading_zeros_can_be_left_out() {
    assert_respelled(
        "en",
        &[
            ("firesword", "Old ⟦Fire Sword⟧"),
            ("bolt", "⟦B.O.L.T⟧."),
            ("jackinthebo", "⟦Jack-in-the-Bo⟧x"),
            ("ultraball", "⟦Ultra Ball⟧"),
            ("hooh", "⟦Ho-Oh⟧"),
            ("tamtam", "Tantam ⟦tam tam⟧"),
            ("sword+1", "Iron ⟦Sword +1⟧"),
            ("mk2", "⟦Mk. 2⟧"),
            ("rune7", "⟦Rune 007⟧"),
            ("r007", "⟦R7⟧"),
            ("r1", "⟦R01⟧0"),
        ],
    );
    assert_not_respelled(
        "en",
        &[
            ("iresword", "Fire Sword"),
            ("r12", "R 1 2"),
            ("r01", "R10"),
            ("r1", "R201"),
        ],
    );
}

#[test]
fn other_spellings_rank_within_their_path_after_what_matches_as_typed() {
    let table = Table::new("item", [], fields(&[("name", "text"), ("about", "text?")]));
    let mut builder = Builder::new(Schema::new("items", "en").table(table)).unwrap();
    insert(
        &mut builder,
        "item",
        ["Crate".into(), "Holds fireballs.".into()],
    );
    insert(&mut builder, "item", ["Fire Ball".into(), Value::Null]);
    insert(
        &mut builder,
        "item",
        ["Scroll of Fireball".into(), Value::Null],
    );
    let pack = open_in(&builder.finish().unwrap(), "en");

    let expected = ["Scroll of ⟦Fireball⟧", "⟦Fire Ball⟧", "Holds ⟦fireball⟧s."];
    assert_eq!(highlighted(pack.search("fireball")), expected);
    assert_eq!(
        highlighted(pack.search("fireball").exact()),
        [expected[0], expected[2]]
    );
    let filtered = pack.table("item").unwrap().filter(r#"name ~ "fireball""#);
    assert_eq!(filtered.count().unwrap(), 1);
}

#[test]
fn a_name_is_completed_from_another_spelling() {
    let first_completion = |language: &str, text: &str, typed: &str| {
        let pack = pack_of(language, &[text]);
        pack.search(typed).completions().unwrap().remove(0).query
    };
    assert_eq!(first_completion("zh", "火焰剑", "huoy"), "火焰剑");
    assert_eq!(first_completion("ja", "ポーション", "ぽーs"), "ポーション");
    assert_eq!(
        first_completion("de", "Grüner Tee", "tee gruen"),
        "tee Grüner"
    );
    let pack = pack_of("zh", &["火焰剑"]);
    assert_eq!(pack.search("huoy").exact().completions().unwrap(), []);
}

#[test]
fn a_string_and_an_untranslated_text_have_the_spellings_of_each_language() {
    let table = Table::new("t", [], fields(&[("tag", "string"), ("name", "text")]));
    let schema = Schema::new("both", "zh").language("en").language("ja");
    let mut builder = Builder::new(schema.table(table.search(["tag", "name"]))).unwrap();
    insert(&mut builder, "t", ["龙たま".into(), "火焰剑".into()]);
    let files = builder.finish().unwrap();

    // The languages share one opened data file, and what a search keeps about its strings.
    let data = Pack::from_bytes(files.data.clone()).unwrap();
    let in_language = |tag: &str| {
        data.with_language_bytes(files.language(tag).unwrap().to_vec())
            .unwrap()
    };
    let [chinese, english, japanese] = ["zh", "en", "ja"].map(in_language);
    for _ in 0..2 {
        assert_eq!(highlighted(chinese.search("long")), ["⟦龙⟧たま"]);
        assert_eq!(highlighted(japanese.search("tama")), ["龙⟦たま⟧"]);
        assert_eq!(highlighted(english.search("hyj")), ["⟦火焰剑⟧"]);
    }
}

#[test]
fn the_filter_of_joins_loses_no_hit() {
    let texts = Prose::new(7, Script::French).texts(20_000);
    let files = files_of("fr", &Vec::from_iter(texts.iter().map(String::as_str)));
    let with_filter = open_in(&files, "fr");
    let hidden = with_unknown_blocks(files.language("fr").unwrap(), b"JOIN");
    let without_filter = open(&files.data, &hidden).unwrap();
    assert!(
        without_filter
            .language_sizes()
            .unwrap()
            .blocks
            .contains_key("unknown blocks")
    );

    let mut respelled_count = 0;
    for (number, text) in texts.iter().enumerate().step_by(50) {
        let words = text.split(' ').skip(number % 3);
        let typed: String = words.flat_map(str::chars).take(4 + number % 11).collect();
        let count = with_filter.search(&typed).count().unwrap();
        assert_eq!(
            count,
            without_filter.search(&typed).count().unwrap(),
            "{typed}"
        );
        respelled_count += usize::from(count > with_filter.search(&typed).exact().count().unwrap());
    }
    assert!(respelled_count > 100, "{respelled_count}");
}

#[test]
fn a_query_that_can_be_read_in_countless_ways_is_answered() {
    // Each n is half or all of an ん, and each a is one word or part of a longer one.
    let pack = pack_of("ja", &[&"ん".repeat(300), &"a aa aaa ".repeat(50)]);
    assert_eq!(pack.search(&"n".repeat(64)).count().unwrap(), 1);
    assert_eq!(pack.search(&"a".repeat(64)).hits().unwrap().len(), 1);
    assert_eq!(
        pack.search(&format!("{}1", "n".repeat(63)))
            .count()
            .unwrap(),
        0
    );
    assert_eq!(pack.search(&"n".repeat(65)).count().unwrap(), 0);
}

#[test]
fn forged_spellings_and_aliases_never_panic_a_search() {
    let alias = Field::new("alias", "text?".parse().unwrap()).alias_of("name");
    let mut fields = fields(&[("id", "u8"), ("name", "text")]);
    fields.push(alias);
    let table = Table::new("t", ["id"], fields).search(["name", "id"]);
    let mut builder = Builder::new(Schema::new("forged", "zh").table(table)).unwrap();
    insert(
        &mut builder,
        "t",
        [7.into(), "长剑 a b cd 01".into(), "龙牙;fang".into()],
    );
    insert(&mut builder, "t", [8.into(), "불꽃 검".into(), Value::Null]);
    let files = builder.finish().unwrap();
    let intact = files.language("zh").unwrap();
    assert!(block_offset(intact, b"SPEL") > 0);

    let mut answered = 0;
    for (offset, byte) in intact.iter().enumerate() {
        for forged_byte in [0, 0xff, byte.wrapping_add(1), byte.wrapping_sub(1)] {
            let mut texts = intact.to_vec();
            texts[offset] = forged_byte;
            reseal(&mut texts);
            let Ok(pack) = open(&files.data, &texts) else {
                continue;
            };
            let _ = verify(&pack);
            for typed in [
                "cj",
                "長jian",
                "abcd1",
                "ly 007",
                "ㅂㄲ",
                "长之剑",
                "fang zzz",
            ] {
                let search = pack.search(typed);
                answered += usize::from(search.hits().is_ok());
                let _ = search.completions();
                let _ = search.sort("name").hits();
            }
        }
    }
    assert!(answered > 10_000, "{answered}");
}
