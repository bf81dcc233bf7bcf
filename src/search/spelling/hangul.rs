//! Korean syllables in folded text, where each is the keys that type it: 닭 is `ㄷㅏㄹㄱ`.

pub(super) fn is_consonant(key: char) -> bool {
    ('ㄱ'..='ㅎ').contains(&key)
}

fn is_vowel(key: char) -> bool {
    ('ㅏ'..='ㅣ').contains(&key)
}

/// Whether `folded` starts with a consonant and a vowel, as every syllable does.
pub(super) fn starts_with_syllable(folded: &str) -> bool {
    let mut keys = folded.chars();
    keys.next().is_some_and(is_consonant) && keys.next().is_some_and(is_vowel)
}

/// The number of bytes in the syllable that `folded` starts with, if it starts with one.
pub(super) fn syllable_len(folded: &str) -> Option<usize> {
    if !starts_with_syllable(folded) {
        return None;
    }
    for (position, key) in folded.char_indices().skip(2) {
        let is_hangul = is_consonant(key) || is_vowel(key);
        if !is_hangul || starts_with_syllable(&folded[position..]) {
            return Some(position);
        }
    }
    Some(folded.len())
}

/// Whether a folded word ends in two consonants. An input method joins the initials that follow a
/// syllable to it, so that 가ㄹㅁ arrives as 갊.
pub(super) fn ends_in_two_consonants(folded: &str) -> bool {
    let mut keys = folded.chars().rev();
    keys.next().is_some_and(is_consonant) && keys.next().is_some_and(is_consonant)
}
