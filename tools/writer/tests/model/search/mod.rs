//! Random searches, compared with a model of `docs/search.md`.
//!
//! The model has no index, and shares only folding and the `SPEL` block with the reader.
//!
//! - `typing` draws a query, and `cases` draws the options that go with it.
//! - `entries` lists a game's searched texts, and `text` prepares each one.
//! - `query`, `spelling` and `typos` match a query with one text.
//! - `ranking`, `sorting` and `completions` work on all the texts, and `expected` puts them together.
//! - `checks` compares the reader's answers, and `coverage` lists what the cases must meet.

mod cases;
mod checks;
mod completions;
mod coverage;
mod entries;
mod expected;
mod query;
mod ranking;
mod sorting;
mod spelling;
mod text;
mod typing;
mod typos;

use lorepack::Pack;
use rand::{Rng, SeedableRng};

use self::cases::Case;
use self::completions::Vocabulary;
use self::coverage::{Feature, Features};
use self::entries::searchable_entries;
use self::expected::{Expected, records};
use self::spelling::Rules;
use crate::games::Game;
use crate::packs::{self, Indexes};
use crate::scan::Scan;
use crate::{Random, seeds};

/// Most tables are small, since the model is slow and a small game has more near hits.
const ROW_COUNTS: [usize; 12] = [0, 1, 5, 5, 12, 12, 12, 30, 30, 70, 200, 1100];

#[test]
fn searches_match_a_linear_scan_with_and_without_indexes() {
    let mut met = Features::new();
    for seed in seeds() {
        check_game(seed, &mut met);
    }
    coverage::assert_all_met(&met);
}

fn check_game(seed: u64, met: &mut Features) {
    let random = &mut Random::seed_from_u64(seed);
    let game = Game::random(&ROW_COUNTS, random);
    let language = random.random_range(0..game.languages.len());
    let tag = game.languages[language];
    let scan = Scan::new(&game, language);
    let packs = packs::with_and_without_indexes(&game, language, random);
    let rules = Rules::new(tag, &packs::language_file(&game, language, random));
    let entries = searchable_entries(&scan, &rules);
    let vocabulary = Vocabulary::new(&game, &rules);

    let case_count = match entries.len() {
        0 => 1,
        1..500 => 50,
        500..5000 => 10,
        _ => 2,
    };
    for _ in 0..case_count {
        let mut case = Case::random(&scan, &entries, &rules, &packs, random);
        let context = format!("seed {seed}, {tag}");
        let expected = Expected::new(&scan, &entries, &vocabulary, &case);
        check_case(&scan, &packs, &case, &expected, met, &context);
        if case.within.is_empty() && case.through.is_empty() {
            continue;
        }

        // The reader caches between searches, so repeat the search after its sets have changed.
        let earlier_search = case.search(&packs, 0, &case.typed);
        for set in case.within.iter_mut().chain(&mut case.through) {
            set.toggle_some(&game, 0.3, random);
        }
        let context = format!("{context}, after a change of sets");
        let changed = Expected::new(&scan, &entries, &vocabulary, &case);
        check_case(&scan, &packs, &case, &changed, met, &context);
        if records(&changed.hits) != records(&expected.hits) {
            met.insert(Feature::ChangedSet);
        }

        // A search keeps its sets as they were when it got them.
        let context = format!("{context}, the earlier search, {}", case.describe());
        checks::check_hits(&earlier_search, &game, &case, &expected, &context);
    }
}

fn check_case(
    scan: &Scan,
    packs: &[(Indexes, Pack)],
    case: &Case,
    expected: &Expected,
    met: &mut Features,
    context: &str,
) {
    for (number, (indexes, _)) in packs.iter().enumerate() {
        let context = format!("{context}, {indexes:?}, {}", case.describe());
        let search_for = |typed: &str| case.search(packs, number, typed);
        let search = search_for(&case.typed);
        checks::check_hits(&search, scan.game, case, expected, &context);
        checks::check_counts(&search, scan.game, expected, &context);
        checks::check_count_by(&search, scan, case, expected, met, &context);
        checks::check_completions(&search, expected, &context);
        checks::check_completions_have_hits(&search, search_for, &context);
    }
    met.extend(&expected.features);
}
