//! Seeded, made-up text in three scripts.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What made-up words look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Latin letters with accents and ligatures.
    French,
    /// Plain Latin letters.
    English,
    /// Kana and kanji, without spaces.
    Japanese,
}

impl Script {
    /// The beginnings and the ends of syllables, and the little words that go between others.
    fn parts(self) -> [&'static str; 3] {
        match self {
            Self::French => [
                "b br c ch cl d dr f fl g gr j l l m m n p pl pr qu r r s s t t tr v ç x z",
                "a a ai an ar au e e e é é è ê el en er es eu i i ie in is o oi on or ou u ur œu ï â",
                "de de de la la le les des du et à un une en au pour sur",
            ],
            Self::English => [
                "b bl c cr d f g gl h k l m n p r s sh sp st t th w wr y",
                "a ack ad al an ar e ee ell en er i ight in ing it o old on oo or ow u um",
                "the the of of and a to in with for",
            ],
            Self::Japanese => [
                "カ ガ キ ク コ サ シ ス タ ド ナ ハ バ ポ マ ム ラ リ ル 火 水 森 石 剣 王 竜 光 闇 風 月 鉄 花 星 古",
                "ー ン ッ ア イ ウ ト ラ ル い き し み り 人 木 山 者 力 草",
                "の の の を に が と は で",
            ],
        }
    }
}

/// Made-up text with the habits of real text: a few words are everywhere, and most are rare.
pub struct Prose {
    random: ChaCha8Rng,
    /// The vocabulary, with the commonest word first.
    words: Vec<String>,
    little_words: Vec<&'static str>,
    space: &'static str,
}

impl Prose {
    const VOCABULARY_BITS: u32 = 15;

    /// A source of text in `script`.
    pub fn new(seed: u64, script: Script) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let [onsets, rimes, little_words] = script
            .parts()
            .map(|parts| parts.split(' ').collect::<Vec<_>>());
        let mut words = Vec::new();
        for _ in 0..1 << Self::VOCABULARY_BITS {
            let mut word = String::new();
            let syllables = random.random_range(2..=4_u8);
            for _ in 0..syllables {
                word += pick(&onsets, &mut random);
                word += pick(&rimes, &mut random);
            }
            words.push(word);
        }
        Self {
            random,
            words,
            little_words,
            space: if script == Script::Japanese { "" } else { " " },
        }
    }

    /// A name of one to four words.
    pub fn name(&mut self) -> String {
        let len = self.random.random_range(1..=4);
        self.phrase(len)
    }

    /// One to three sentences.
    pub fn description(&mut self) -> String {
        let full_stop = if self.space.is_empty() { "。" } else { "." };
        let mut sentences = Vec::new();
        for _ in 0..3 {
            let len = self.random.random_range(4..=16);
            sentences.push(self.phrase(len) + full_stop);
        }
        let kept = self.random.random_range(1..=3_u8);
        sentences.truncate(kept.into());
        sentences.join(self.space)
    }

    /// A game's texts: mostly names, and one description in four.
    pub fn texts(&mut self, count: usize) -> Vec<String> {
        let mut texts = Vec::with_capacity(count);
        for _ in 0..count {
            if self.random.random_ratio(1, 4) {
                texts.push(self.description());
            } else {
                texts.push(self.name());
            }
        }
        texts
    }

    fn phrase(&mut self, len: u32) -> String {
        let mut words = Vec::new();
        for position in 0..len {
            let is_inner = position > 0 && position + 1 < len;
            if is_inner && self.random.random_ratio(2, 5) {
                words.push(pick(&self.little_words, &mut self.random));
            } else {
                // Each doubling of rank is equally likely, which is close to Zipf's law.
                let bits = self.random.random_range(5..=Self::VOCABULARY_BITS);
                let rank = self.random.random_range(0..1_u32 << bits);
                words.push(self.words[rank as usize].as_str());
            }
        }
        capitalized(&words.join(self.space))
    }
}

/// Draws one of `choices`. A choice that is listed twice is twice as likely.
pub(crate) fn pick(choices: &[&'static str], random: &mut ChaCha8Rng) -> &'static str {
    choices.choose(random).expect("no list of choices is empty")
}

fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_decides_the_text() {
        let texts = |seed| Prose::new(seed, Script::French).texts(50);
        assert_eq!(texts(1), texts(1));
        assert_ne!(texts(1), texts(2));
    }
}
