//! Chooses the language of a pack that is closest to the player's locales.
//!
//! The reader has no locale data. The writer ranks the pack's languages for each locale by CLDR's
//! rules, and stores the rankings in the data file. Here, `parse` takes a locale apart however the
//! system spells it, and `matcher` looks it up.

mod matcher;
mod parse;
mod same_language;

use self::matcher::Matcher;
use crate::{Pack, Result};

impl Pack {
    /// The same pack in its [`closest_language`](Self::closest_language) to the player's `locales`.
    ///
    /// If no language is near, the pack stays in the one that it is in. If it is in none, as when
    /// its default language is not installed, it takes the first of its
    /// [`languages`](Self::languages).
    ///
    /// ```no_run
    /// let pack = lorepack::Pack::open("pack")?.with_closest_language(["fr_CA.UTF-8", "en-US"])?;
    /// assert_eq!(pack.language(), Some("fr"));
    /// # Ok::<(), lorepack::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`with_language`](Self::with_language), if the chosen language cannot be opened.
    pub fn with_closest_language(
        &self,
        locales: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let installed = self.languages()?;
        if let Some(tag) = self.closest_language_among(locales, &installed)? {
            return self.with_language(&tag);
        }
        match installed.first() {
            Some(first) if self.language().is_none() => self.with_language(first),
            _ => Ok(self.clone()),
        }
    }

    /// The tag of the closest of its [`languages`](Self::languages) to the player's `locales`, or
    /// `None` if none is near.
    ///
    /// The locales are in order of preference, in any usual spelling, such as `fr-CA`, `pt_BR` or
    /// `en_AU.UTF-8`. What is not a locale is skipped. An earlier locale wins over a later one,
    /// unless its match is poor: in another script, or only in a related language.
    pub fn closest_language(
        &self,
        locales: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Option<String>> {
        self.closest_language_among(locales, self.languages()?)
    }

    /// Like [`closest_language`](Self::closest_language), but chooses among the tags that are
    /// `available`, such as the languages that can be downloaded. It needs only the data file.
    pub fn closest_language_among(
        &self,
        locales: impl IntoIterator<Item = impl AsRef<str>>,
        available: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Option<String>> {
        let mut matcher = Matcher::new(self)?;
        for tag in available {
            matcher.offer(tag.as_ref());
        }
        let mut first_poor = None;
        for list in locales {
            // `LANGUAGE` and `Accept-Language` hold several locales in one string.
            for locale in list.as_ref().split([':', ',']) {
                let Some(found) = matcher.best_match(locale) else {
                    continue;
                };
                if found.is_good {
                    return Ok(Some(found.tag.to_owned()));
                }
                first_poor.get_or_insert(found.tag);
            }
        }
        Ok(first_poor.map(str::to_owned))
    }
}
