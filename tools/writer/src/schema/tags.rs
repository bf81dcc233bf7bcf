//! Language tags that look right, but would sort texts in another language's order.

use icu_locale_core::Locale;
use icu_locale_core::subtags::Language;

/// Countries' codes that are no language's, each with the tag that is most likely meant.
const COUNTRIES: [(&str, &str); 23] = [
    ("al", "sq"),
    ("at", "de-AT"),
    ("au", "en-AU"),
    ("by", "be"),
    ("cn", "zh-Hans"),
    ("cz", "cs"),
    ("dk", "da"),
    ("eg", "ar"),
    ("gb", "en-GB"),
    ("ge", "ka"),
    ("gr", "el"),
    ("hk", "zh-Hant-HK"),
    ("il", "he"),
    ("ir", "fa"),
    ("jp", "ja"),
    ("kz", "kk"),
    ("mx", "es-MX"),
    ("ph", "fil"),
    ("pk", "ur"),
    ("rs", "sr"),
    ("ua", "uk"),
    ("us", "en-US"),
    ("vn", "vi"),
];

/// Countries' codes that are also those of Chamorro, Kanuri and Twi. By themselves, they almost
/// always mean the country. The languages can be written with a region, as in `kr-NG`.
const AMBIGUOUS: [(&str, &str); 3] = [("ch", "zh-Hans"), ("kr", "ko"), ("tw", "zh-Hant")];

/// If `tag` names a country in place of a language, the tag that is most likely meant.
#[doc(hidden)]
pub fn language_of_country(tag: &str) -> Option<&'static str> {
    let tag = tag.to_ascii_lowercase();
    let (first, region) = tag.split_once('-').unwrap_or((&tag, ""));
    let mut candidates = COUNTRIES.to_vec();
    if region.is_empty() || region == first {
        candidates.extend(AMBIGUOUS);
    }
    let (_, meant) = candidates.into_iter().find(|(code, _)| *code == first)?;
    Some(meant)
}

/// The locale that has the rules for a checked `tag`. CLDR knows `ja`, but not `jpn`.
pub(crate) fn cldr_locale(tag: &str) -> Locale {
    let mut locale: Locale = tag.parse().expect("tags were checked");
    let language = isolang::Language::from_639_3(locale.id.language.as_str());
    if let Some(two_letters) = language.and_then(|language| language.to_639_1()) {
        locale.id.language = Language::try_from_str(two_letters).expect("two letters are a subtag");
    }
    locale
}
