//! The features that the generated searches must meet. Agreement with the reader would mean little
//! if one of them never came up.

use std::collections::BTreeSet;

/// Declares the enum together with the list of its variants, so that none can be left off the list.
macro_rules! features {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature {
            $($name),*
        }

        const ALL_FEATURES: &[Feature] = &[$(Feature::$name),*];
    };
}

features! {
    // Steps without which a word would not have matched.
    Pinyin, PinyinInitial, TwoLetterInitial, Variant, Romaji, Kunrei, LongVowel, HyphenForLongVowel, DoubledConsonant,
    RareSpelling, UnfinishedSyllable, MixedSpellings, KoreanInitial, GermanDigraph, NordicDigraph, DigraphBesideScript,
    MissingSpace, LeadingZeros, UnfinishedNumber,
    // What a hit was found in.
    Alias, Reading, AliasOfNull, RespelledAlias, Number, ColourCode,
    // Ranking.
    Whole, Prefix, WordPrefixes, Substrings, OtherAccents, RespelledPrefix, RespelledWordPrefixes,
    RespelledSubstrings, WeakSpelling, SeveralTexts,
    // Near hits.
    OneTypo, TwoTypos, TypoInWordStart, TypoInCompound, MissingCharacter, RespelledBesideTypo,
    TypoInAlias, WordTooMany,
    // Options that changed the answer.
    Exact, Filter, Tab, Within, Through, NearBecauseOfSet, ChangedSet,
    // Sorting.
    SortedTable, SortedTables, SortedDescending, SortedByLabel, SortedLabelsOfTables, SortedLaterPage,
    // Counts and completions.
    CountBy, CountByOfTables, CompletionAsTyped, RespelledCompletion, CompletionFromSeveralTexts,
}

pub type Features = BTreeSet<Feature>;

pub fn assert_all_met(met: &Features) {
    let mut missing = ALL_FEATURES.to_vec();
    missing.retain(|feature| !met.contains(feature));
    assert!(missing.is_empty(), "no search met {missing:?}");
}
