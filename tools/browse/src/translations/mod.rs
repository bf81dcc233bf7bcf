//! What is left to translate in one build. It is worked out when the page first asks for it, so
//! that neither the start nor a rebuild waits for it.

mod fallbacks;
mod report;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use report::{FieldCounts, LanguageReport, Report, TextFinding};

use crate::shared_state::Snapshot;

/// Reads the sources, and returns what `texts status` finds in them, or the message of its failure.
pub type Surveyor = Arc<dyn Fn() -> Result<Report, String> + Send + Sync>;

/// The reports on one build, each kept from its first use.
#[derive(Default)]
pub(crate) struct Translations {
    /// A built pack has none.
    surveyor: Option<Surveyor>,
    of_sources: Mutex<Option<Arc<Report>>>,
    of_pack: OnceLock<lorepack::Result<Report>>,
}

impl Translations {
    pub fn new(surveyor: Option<Surveyor>) -> Self {
        Self {
            surveyor,
            ..Self::default()
        }
    }
}

/// Why there is no report on the sources.
pub(crate) enum NoSurvey {
    BuiltPack,
    /// The last build failed.
    Stale,
    /// The survey itself failed, with this message.
    Failed(String),
}

impl Snapshot {
    /// Returns the report on the sources that this snapshot's pack was built from.
    pub fn report_on_sources(&self) -> Result<Arc<Report>, NoSurvey> {
        let Some(surveyor) = &self.translations.surveyor else {
            return Err(NoSurvey::BuiltPack);
        };
        // The lock is held during the survey, so that several requests share one.
        let cache = self.translations.of_sources.lock();
        let mut cache = cache.unwrap_or_else(PoisonError::into_inner);
        if let Some(report) = &*cache {
            return Ok(Arc::clone(report));
        }
        // The sources are no longer those of the pack. They may even have gained targets, and a
        // survey would then list the texts of them all.
        if self.is_stale {
            return Err(NoSurvey::Stale);
        }
        // A failure is not kept, since a file may only have been locked for a moment.
        let report = Arc::new(surveyor().map_err(NoSurvey::Failed)?);
        *cache = Some(Arc::clone(&report));
        Ok(report)
    }

    /// Returns what the pack alone can tell, which is the texts that fall back.
    pub fn report_on_pack(&self) -> lorepack::Result<&Report> {
        let cache = &self.translations.of_pack;
        let outcome = cache.get_or_init(|| fallbacks::report(&self.languages));
        outcome.as_ref().map_err(Clone::clone)
    }
}
