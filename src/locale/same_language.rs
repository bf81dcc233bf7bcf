//! Matches a locale by the spelling of tags alone, where the pack has no rule for it.

use super::matcher::{Candidate, Match};
use super::parse::Locale;

/// The best of the candidates that have the language subtag of `wanted`.
pub(super) fn best_match<'a>(
    wanted: &Locale,
    candidates: &mut dyn Iterator<Item = &'a Candidate>,
) -> Option<Match<'a>> {
    // `und` means that the language is not known, so two such tags have nothing in common.
    if wanted.language == "und" {
        return None;
    }
    let same_language = candidates.filter(|candidate| candidate.locale.language == wanted.language);
    let best = same_language.min_by_key(|Candidate { locale, .. }| {
        (
            is_poor(wanted, locale),
            locale.region != wanted.region,
            !locale.region.is_empty(),
            !locale.variants.is_empty(),
            locale.script != wanted.script,
        )
    })?;
    Some(best.as_match(!is_poor(wanted, &best.locale)))
}

fn is_poor(wanted: &Locale, offered: &Locale) -> bool {
    let is_other_script = match (script_of(wanted), script_of(offered)) {
        ("", _) | (_, "") => false,
        (wanted, offered) => wanted != offered,
    };
    is_other_script || offered.is_private_use()
}

/// The script, or nothing if it is not known. Chinese tags often give only a region, and taking the
/// wrong script there would affect too many players to ignore.
fn script_of(locale: &Locale) -> &str {
    if !locale.script.is_empty() || locale.language != "zh" {
        return &locale.script;
    }
    match locale.region.as_str() {
        "tw" | "hk" | "mo" => "hant",
        _ => "hans",
    }
}
