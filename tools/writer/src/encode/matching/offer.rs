//! Ranks a pack's languages for one locale.

use std::collections::{BTreeMap, BTreeSet};

use icu_locale::Locale;
use icu_locale::subtags::{Language, Region, Script};
use lorepack_format::blocks::LanguageRanking;
use rayon::prelude::*;

use super::cldr::{self, Maximized};

/// A match is poor from this distance on, regions aside. Below it are the same language, and pairs
/// as close as Swiss German and German. Serbian's two scripts are just this far apart.
const POOR_DISTANCE: u16 = 5;

/// Languages up to this far apart are forms of one, as Cantonese and Chinese are.
const NEAR_DISTANCE: u16 = 10;

/// Nothing further than this is a match, regions aside. CLDR puts most scripts 50 apart, and ICU
/// takes that for no match. But traditional Chinese serves a reader of simplified Chinese better
/// than a language that the player never asked for.
const MAX_DISTANCE: u16 = NEAR_DISTANCE + 50;

/// Added for a private-use tag such as `en-x-pirate`. It is more than any region's distance, so
/// that every ordinary form of the language comes first.
const PRIVATE_USE_DISTANCE: u16 = 6;

/// One of the pack's languages.
pub(super) struct Offer {
    /// Its position in the `LNGS` block.
    position: u32,
    /// The language subtag as the pack spells it, which may be an alias.
    pub written_language: Language,
    pub locale: Maximized,
    has_written_script: bool,
    has_variants: bool,
    is_private_use: bool,
    /// Its distance from the regions that have no entry in `region_distances`.
    other_region_distance: u16,
    region_distances: BTreeMap<Region, u16>,
}

impl Offer {
    /// The offers for sorted and checked `tags`.
    pub fn all(tags: &[String]) -> Vec<Self> {
        let mut offers = Vec::new();
        for (position, tag) in tags.iter().enumerate() {
            let written: Locale = tag.parse().expect("tags were checked");
            // CLDR would take `und` for English. Such a language is only chosen by its own tag.
            if !written.id.language.is_unknown() {
                offers.push(Self::new(position as u32, &written));
            }
        }

        // Measuring every region is slow, and only matters between two forms of one language.
        let locales: Vec<Maximized> = offers.iter().map(|offer| offer.locale).collect();
        offers.par_iter_mut().for_each(|offer| {
            if locales
                .iter()
                .any(|other| offer.differs_only_in_region(*other))
            {
                offer.measure_regions();
            }
        });
        offers
    }

    fn new(position: u32, written: &Locale) -> Self {
        let id = &written.id;
        let locale = Maximized::new(id.language, id.script, id.region);
        let is_pseudolocale = matches!(locale.region.as_str(), "XA" | "XB" | "XC");
        Self {
            position,
            written_language: id.language,
            locale,
            has_written_script: id.script.is_some(),
            has_variants: !id.variants.is_empty() || !written.extensions.is_empty(),
            is_private_use: is_pseudolocale || !written.extensions.private.is_empty(),
            other_region_distance: cldr::DEFAULT_REGION_DISTANCE,
            region_distances: BTreeMap::from([(locale.region, 0)]),
        }
    }

    fn differs_only_in_region(&self, other: Maximized) -> bool {
        let own = self.locale;
        own.language == other.language && own.script == other.script && own.region != other.region
    }

    fn measure_regions(&mut self) {
        self.other_region_distance = cldr::region_distance(cldr::OTHER_REGION, self.locale);
        for &region in cldr::regions() {
            let distance = cldr::region_distance(region, self.locale);
            if distance != self.other_region_distance {
                self.region_distances.insert(region, distance);
            }
        }
    }

    /// For a related language, CLDR puts all regions equally far. Measuring them as for the offer's
    /// own language gives a speaker of Guarani the Spanish of Latin America.
    fn region_distance(&self, region: Region) -> u16 {
        match self.region_distances.get(&region) {
            Some(distance) => *distance,
            None => self.other_region_distance,
        }
    }
}

/// The pack's languages that are related to one language of a player.
pub(super) struct Relatives<'a> {
    language: Language,
    offers: Vec<&'a Offer>,
    has_near_one: bool,
}

impl<'a> Relatives<'a> {
    pub fn of(language: Language, offers: &'a [Offer]) -> Self {
        let mut relatives = Self {
            language,
            offers: Vec::new(),
            has_near_one: false,
        };
        let canonical = Maximized::new(language, None, None).language;
        for offer in offers {
            let distance = cldr::language_distance(canonical, offer.locale);
            if distance <= MAX_DISTANCE {
                relatives.offers.push(offer);
                relatives.has_near_one |= distance <= NEAR_DISTANCE;
            }
        }
        relatives
    }

    pub fn is_empty(&self) -> bool {
        self.offers.is_empty()
    }

    /// Whether one of them is the player's language, or a form of it.
    pub fn has_near_one(&self) -> bool {
        self.has_near_one
    }

    /// The scripts that a locale of this language may name.
    pub fn scripts(&self) -> BTreeSet<Script> {
        let mut scripts = BTreeSet::from_iter(cldr::usual_scripts(self.language));
        scripts.extend(self.offers.iter().map(|offer| offer.locale.script));
        scripts
    }

    /// The regions that are nearer to one of them, or further from it, than most regions are.
    pub fn special_regions(&self) -> BTreeSet<Region> {
        let mut regions = BTreeSet::new();
        for offer in &self.offers {
            regions.extend(offer.region_distances.keys());
        }
        regions
    }

    /// Whether a reader finds this `ranking` with no rule, by comparing language subtags.
    pub fn is_obvious(&self, ranking: &LanguageRanking) -> bool {
        let [only] = self.offers.as_slice() else {
            return false;
        };
        only.written_language == self.language
            && !only.has_written_script
            && ranking.good == [only.position]
    }

    /// Ranks them for the locale with this script and region.
    pub fn rank(&self, script: Option<Script>, region: Option<Region>) -> LanguageRanking {
        let wanted = Maximized::new(self.language, script, region);
        let mut matches = Vec::new();
        for offer in &self.offers {
            let mut distance = cldr::written_distance(wanted, offer.locale);
            if distance > MAX_DISTANCE {
                continue;
            }
            if offer.is_private_use {
                distance += PRIVATE_USE_DISTANCE;
            }
            matches.push(Match {
                is_poor: distance >= POOR_DISTANCE,
                distance: distance + offer.region_distance(wanted.region),
                has_variants: offer.has_variants,
                is_minor_form: !offer.locale.is_main_form(),
                position: offer.position,
            });
        }
        matches.sort_unstable();

        let mut ranking = LanguageRanking::default();
        for found in matches {
            if found.is_poor {
                ranking.poor.push(found.position);
            } else {
                ranking.good.push(found.position);
            }
        }
        ranking
    }
}

/// How well an offer suits a locale. The best sorts first, by these fields in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    is_poor: bool,
    distance: u16,
    has_variants: bool,
    is_minor_form: bool,
    position: u32,
}
