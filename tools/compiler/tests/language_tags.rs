//! Tags that would sort a language's texts in the wrong order.

mod common;

use common::Game;
use serde_json::json;

fn game(language: &str) -> Game {
    let settings = format!(
        "name = {{ type = 'text', from = 'name_{{lang}}' }}\n[languages]\nfr = {{}}\n{language}"
    );
    let rows = "id,name_fr,name_cz\n1,Pain,chléb\n2,Château,hrad\n";
    Game::table("'t.csv'", &settings).file("t.csv", rows)
}

/// In Czech, `ch` comes after `h`.
fn sorted_names(game: &Game, tag: &str) -> serde_json::Value {
    let (data, languages) = game.files().into_parts();
    let pack = lorepack::Pack::from_files(data, languages).unwrap();
    let pack = pack.with_language(tag).unwrap();
    let table = pack.table("t").unwrap();
    let rows = table.all().sort("name").rows().unwrap();
    rows.map(|row| json!(row.unwrap().get::<&str>("name").unwrap()))
        .collect()
}

#[test]
fn a_countrys_code_is_refused_with_the_tag_that_is_meant() {
    for (country, tag) in [
        ("jp", "ja"),
        ("JP-jp", "ja"),
        ("cn", "zh-Hans"),
        ("cz", "cs"),
        ("ua", "uk"),
        ("kr", "ko"),
    ] {
        let advice = format!("`{tag} = {{ code = \"{country}\" }}`");
        game(&format!("{country} = {{}}")).assert_fails_with(&advice);
    }
}

#[test]
fn a_tag_of_two_or_three_letters_sorts_in_its_languages_order() {
    for tag in ["cs", "ces", "ces-CZ"] {
        let game = game(&format!("{tag} = {{ code = 'cz' }}"));
        assert_eq!(sorted_names(&game, tag), json!(["hrad", "chléb"]), "{tag}");
    }
}

#[test]
fn a_language_that_shares_a_countrys_code_can_be_written_with_its_region() {
    let kanuri = game("kr-NG = { code = 'cz' }");
    assert_eq!(sorted_names(&kanuri, "kr-NG"), json!(["chléb", "hrad"]));
}
