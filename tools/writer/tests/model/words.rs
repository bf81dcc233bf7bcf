//! The words that random texts are made of.

use rand::Rng;

use crate::{Random, pick};

/// Words that overlap each other, or that are hard to fold, sort or highlight.
const ANY_LANGUAGE: &str = "ambre Ambré chambre AMBRE de d’or la l'épée epee Œuf oeuf a à b ab ba aab zèbre Ångström ärm \
    <b>gras</b> {n} [i]x[/i] . - ! 10 2 琥珀 の 琥珀の剣 ドラゴン どら 광 고기 닭 меч Меч ёж ดาบ ג׳ל ﬁn fin \
    <b>É</b>pée e\u{301}pe\u{301}e bouclier boucliers ронять 비늘 ｶﾞﾗｽ ไม้ a<br>b 👍🏽 Draco-Écaille \
    §cfin§r am§6bre mk2 Mk02 MK020 mk 007 7 20 0 b2b";

/// 长, 重, 行 and 乐 have several readings, 绿 and 女 have an ü, and 西安 sounds like 仙.
const CHINESE: &str = "长剑 長劍 长 重甲 行者 银行 音乐 快乐 绿龙 綠龍 龙 女巫 西安 仙 山 石 火山石 水之书 \
    张 战士 城 虫 长<b>枪</b> §a绿§r叶 二阶 剑2 an shan 山、水";

/// These have long vowels, doubled consonants, and syllables on which the romaji systems differ.
const JAPANESE: &str = "ショートソード しっぽ マッチ ちず つるぎ ふね じゅう とうぞく おおかみ りゅう コーヒー \
    きんいろ しんぶん ティー カード かど こ 水の書 水 大きな盾 炎竜王 ド<b>ラ</b>ム §eつ§rき ka to";

const KOREAN: &str = "불꽃 불 검 강철검 가방 고기 과일 닭고기 달걀 방패 바람 값 물 마법 마법사 \
    불<b>꽃</b>검 ㄱ 검2";

/// The last two mix scripts, for a game that falls back to Chinese or Japanese.
const GERMAN: &str = "Bär Bar Baer Größe grün Gruen Öl Tür Türschlüssel Schlüssel Eisenhammer Hammer \
    Eisen Feuer Ba\u{308}ren <b>Ü</b>bel Zwergen-Axt für Mål Bär琥珀 どらTür";

const NORDIC: &str =
    "blå Blåbär bla Sköld skold Øks søt Häst Haest ål Järnsvärd svärd Rød grün 琥珀ål";

fn words_of(language: &str) -> &'static str {
    match language {
        "zh" | "zh-Hant" => CHINESE,
        "ja" => JAPANESE,
        "ko" => KOREAN,
        "de" => GERMAN,
        "sv" | "da" | "nb" => NORDIC,
        _ => ANY_LANGUAGE,
    }
}

/// Draws a few words that suit no language in particular.
pub fn random_phrase(random: &mut Random) -> String {
    random_phrase_in("und", random)
}

/// Draws a few words, most of them in `language`.
pub fn random_phrase_in(language: &str, random: &mut Random) -> String {
    let own_words: Vec<&str> = words_of(language).split(' ').collect();
    let other_words: Vec<&str> = ANY_LANGUAGE.split(' ').collect();
    // A few phrases are about as long as the longest text in which initials match.
    let word_count = if random.random_bool(0.06) {
        random.random_range(7..=11)
    } else {
        random.random_range(1..=4)
    };
    let mut words = Vec::new();
    for _ in 0..word_count {
        if random.random_bool(0.7) {
            words.push(pick(&own_words, random));
        } else {
            words.push(pick(&other_words, random));
        }
    }
    words.join(" ")
}
