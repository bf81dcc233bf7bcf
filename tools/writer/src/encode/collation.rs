//! Puts texts in a language's order.
//!
//! Texts are compared by these in turn:
//!
//! 1. the first reading, or for a text without one, what a player sees of it;
//! 2. what a player sees, which is the text without its markup and its leading spaces;
//! 3. the text as written, digit by digit, which tells `TM01` from `TM1` and one colour from another.
//!
//! Every text gets a collation key for the first. That is quicker than collating each pair that a
//! sort compares. The other two keys are only made for different texts that tie on the first.

use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use lorepack_format::fold::Markup;
use lorepack_format::ordinal;
use rayon::prelude::*;

use crate::schema::Schema;
use crate::schema::tags::cldr_locale;

/// A text with the collation key that it is first compared by.
#[derive(Default)]
pub(super) struct KeyedText<'t> {
    key: Box<[u8]>,
    text: &'t str,
}

/// The order of one language.
pub(super) struct Collation<'a> {
    collator: CollatorBorrowed<'static>,
    /// A collator that never reads digits as numbers, for the last tie-break.
    digit_collator: CollatorBorrowed<'static>,
    markup: &'a Markup,
}

impl<'a> Collation<'a> {
    pub fn new(schema: &'a Schema, tag: &str) -> Self {
        let mut preferences = CollatorPreferences::from(cldr_locale(tag));
        if schema.numeric_sort {
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        }
        let mut digit_preferences = preferences;
        digit_preferences.numeric_ordering = Some(CollationNumericOrdering::False);
        Self {
            collator: new_collator(preferences),
            digit_collator: new_collator(digit_preferences),
            markup: &schema.markup,
        }
    }

    /// The key is written to `scratch` first, so that its own allocation has no spare capacity.
    pub fn key_text<'t>(
        &self,
        text: &'t str,
        reading: Option<&str>,
        scratch: &mut Vec<u8>,
    ) -> KeyedText<'t> {
        scratch.clear();
        self.write_visible_key(reading.unwrap_or(text), scratch);
        KeyedText {
            key: Box::from(scratch.as_slice()),
            text,
        }
    }

    /// The rank of each of `texts`, counting from 0. Texts that compare as equal share a rank.
    pub fn ranks(&self, texts: &[KeyedText<'_>]) -> Vec<u32> {
        // The start of a key settles most comparisons, without following a pointer to the rest.
        let mut sorted: Vec<(u64, &[u8], usize)> = Vec::with_capacity(texts.len());
        for (index, text) in texts.iter().enumerate() {
            sorted.push((ordinal::from_prefix(&text.key), &text.key, index));
        }
        sorted.par_sort_unstable();

        let mut ranks = vec![0; texts.len()];
        let mut next_rank = 0;
        let mut tied = Vec::new();
        for same_key in sorted.chunk_by(|a, b| a.0 == b.0 && a.1 == b.1) {
            tied.clear();
            tied.extend(same_key.iter().map(|&(_, _, index)| index));
            next_rank = self.rank_tied(texts, &tied, next_rank, &mut ranks);
        }
        ranks
    }

    /// Ranks the texts at the indexes `tied`, which have the same key, from `first_rank` on.
    /// Returns the next free rank.
    fn rank_tied(
        &self,
        texts: &[KeyedText<'_>],
        tied: &[usize],
        first_rank: u32,
        ranks: &mut [u32],
    ) -> u32 {
        let first_text = texts[tied[0]].text;
        if tied[1..]
            .iter()
            .all(|&index| texts[index].text == first_text)
        {
            for &index in tied {
                ranks[index] = first_rank;
            }
            return first_rank + 1;
        }

        let mut sorted = Vec::with_capacity(tied.len());
        for &index in tied {
            sorted.push((self.tie_break(texts[index].text), index));
        }
        sorted.sort_unstable();
        let mut rank = first_rank;
        for equal_texts in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in equal_texts {
                ranks[index] = rank;
            }
            rank += 1;
        }
        rank
    }

    /// The keys of what a player sees of `text`, and of the text as written.
    fn tie_break(&self, text: &str) -> (Vec<u8>, Vec<u8>) {
        let mut visible = Vec::new();
        self.write_visible_key(text, &mut visible);
        let mut written = Vec::new();
        let Ok(()) = self.digit_collator.write_sort_key_to(text, &mut written);
        (visible, written)
    }

    fn write_visible_key(&self, text: &str, key: &mut Vec<u8>) {
        let visible = self.markup.visible_text(text);
        let Ok(()) = self.collator.write_sort_key_to(visible.trim_start(), key);
    }
}

fn new_collator(preferences: CollatorPreferences) -> CollatorBorrowed<'static> {
    Collator::try_new(preferences, Default::default()).expect("the root order serves any language")
}
