//! Random queries, made from a game's texts as a player might type them.

use lorepack_format::fold::fold;
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::coverage::Feature;
use super::entries::Entry;
use super::spelling::{Rules, SpelledText, is_digit};
use super::text::Text;
use crate::words::random_phrase;
use crate::{Random, pick};

/// Draws a few words of one record's texts, perhaps respelled, with up to two mistakes.
pub fn random_query(entries: &[&Entry], rules: &Rules, random: &mut Random) -> String {
    let Some(entry) = entries.choose(random) else {
        return random_phrase(random);
    };
    let mut words = random_words(entry, random);
    match random.random_range(0..10) {
        0..=1 => {
            let siblings = entries
                .iter()
                .filter(|other| other.record() == entry.record());
            words.truncate(2);
            words.push(random_words(siblings.choose(random).unwrap(), random).remove(0));
        }
        2 => {
            let extra_word = pick(&["qq", "du", "wxyz", "鬼", "q9"], random);
            words.insert(random.random_range(0..=words.len()), extra_word);
        }
        _ => {}
    }

    let mut phrase = words.join(" ");
    match random.random_range(0..10) {
        0 => phrase = fold(&phrase),
        1..=6 => {
            let mut respelled_words = Vec::new();
            for word in words {
                respelled_words.push(respell(&rules.spell(Text::new(word, true)), random));
            }
            phrase = respelled_words.join(pick(&[" ", " ", ""], random));
        }
        _ => {}
    }

    let mut characters: Vec<char> = phrase.chars().collect();
    for _ in 0..pick(&[0, 0, 0, 1, 1, 2], random) {
        make_mistake(&mut characters, random);
    }
    characters.into_iter().collect()
}

/// Draws one to three words of the entry's text, or of one of its aliases.
fn random_words<'e>(entry: &'e Entry, random: &mut Random) -> Vec<&'e str> {
    let name = entry.names().choose(random).unwrap();
    let mut words: Vec<&str> = name.text.original.split(' ').collect();
    if random.random_bool(0.4) {
        words.shuffle(random);
    }
    words.truncate(random.random_range(1..=3));
    words
}

/// Types most parts of a word in another spelling, and the others as they are written.
fn respell(spelled: &SpelledText, random: &mut Random) -> String {
    let text = &spelled.text;
    let uses_initials = random.random_bool(0.4);
    let mut typed = String::new();
    // The end of the part of the folded text that has been typed.
    let mut position = 0;
    for grapheme in &text.graphemes {
        if grapheme.folded.end <= position {
            continue;
        }
        let mut choices = Vec::new();
        for alternative in &spelled.alternatives {
            let is_wanted = uses_initials || alternative.kind != Feature::PinyinInitial;
            if alternative.range.start == position && is_wanted {
                choices.push(alternative);
            }
        }
        if let Some(choice) = choices.choose(random)
            && random.random_bool(0.8)
        {
            typed += &choice.typed;
            position = choice.range.end;
            continue;
        }

        position = grapheme.folded.end;
        let written = &text.original[grapheme.original.clone()];
        let starts_number = written.starts_with(is_digit) && !typed.ends_with(is_digit);
        if starts_number && written == "0" && random.random_bool(0.6) {
            continue;
        }
        if starts_number && random.random_bool(0.3) {
            typed.push('0');
        }
        if written == "ー" && random.random_bool(0.7) {
            typed.push('-');
        } else {
            typed += written;
        }
    }
    typed
}

fn make_mistake(characters: &mut Vec<char>, random: &mut Random) {
    const EXTRA_CHARACTERS: [char; 9] = ['e', 'É', 'м', 'の', ' ', '.', '"', '!', '7'];
    let position = random.random_range(0..=characters.len());
    match random.random_range(0..7) {
        0..=1 => characters.truncate(position),
        2 => {
            characters.drain(..position.min(2));
        }
        3 => characters.insert(position, pick(&EXTRA_CHARACTERS, random)),
        4 if position < characters.len() => {
            characters.remove(position);
        }
        5 if position + 1 < characters.len() => characters.swap(position, position + 1),
        6 => characters.retain(|character| *character != ' '),
        _ => {}
    }
}
