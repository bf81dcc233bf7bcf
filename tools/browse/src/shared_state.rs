//! What the page shows, which changes while it is being served.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use lorepack::Pack;

use crate::translations::{Surveyor, Translations};

/// An error, a warning or a note that the page shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// `error`, `warning` or `note`.
    pub severity: String,
    /// Where it is in the sources, or an empty string.
    pub place: String,
    /// What it is, in one or more lines.
    pub message: String,
    /// How many problems it stands for: itself, and the repeats that its message sums up.
    pub count: usize,
}

impl From<&lorepack::Error> for Problem {
    fn from(error: &lorepack::Error) -> Self {
        Self {
            severity: "error".to_owned(),
            place: String::new(),
            message: error.to_string(),
            count: 1,
        }
    }
}

/// The pack and the problems that are shown. Its clones share them.
#[derive(Clone, Default)]
pub struct SharedState(Arc<Mutex<Arc<Snapshot>>>);

/// What is shown at one moment. It never changes, so a request sees one pack from start to end.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// It differs from every other snapshot's, those of earlier runs included, so an open page sees
    /// when to ask again.
    pub version: u128,
    pub pack: Option<Pack>,
    /// The pack in each language. They stay open, so that searches keep their cached vocabulary.
    pub languages: BTreeMap<String, lorepack::Result<Pack>>,
    pub problems: Vec<Problem>,
    /// Whether the pack is older than the problems.
    pub is_stale: bool,
    /// What is left to translate in the pack. It stays with the pack when a build fails.
    pub translations: Arc<Translations>,
}

impl SharedState {
    /// Shows `pack` in all its languages. If one of those is damaged, an earlier pack stays
    /// instead. If the pack has sources, `surveyor` is called when the page asks about translations.
    pub fn show(&self, pack: Pack, mut problems: Vec<Problem>, surveyor: Option<Surveyor>) {
        let mut languages = BTreeMap::new();
        for tag in pack.languages().unwrap_or_default() {
            let opened = pack.with_language(&tag);
            languages.insert(tag, opened);
        }
        let mut damage = Vec::new();
        for opened in languages.values() {
            if let Err(error) = opened {
                damage.push(Problem::from(error));
            }
        }
        if !damage.is_empty() && self.snapshot().pack.is_some() {
            self.fail(damage);
            return;
        }
        problems.extend(damage);
        self.publish(Snapshot {
            version: 0,
            pack: Some(pack),
            languages,
            problems,
            is_stale: false,
            translations: Arc::new(Translations::new(surveyor)),
        });
    }

    /// Tells why there is no newer pack. The last one stays.
    pub fn fail(&self, problems: Vec<Problem>) {
        let last = self.snapshot();
        // A new version would make the page reload for nothing.
        if last.is_stale && last.problems == problems {
            return;
        }
        self.publish(Snapshot {
            version: 0,
            pack: last.pack.clone(),
            languages: last.languages.clone(),
            problems,
            is_stale: true,
            translations: Arc::clone(&last.translations),
        });
    }

    /// Whether the pack's folder has other files than those that are shown, or a failure is being
    /// shown.
    pub fn is_outdated(&self) -> bool {
        let snapshot = self.snapshot();
        let Some(pack) = &snapshot.pack else {
            return true;
        };
        if snapshot.is_stale || may_have_newer(pack) {
            return true;
        }
        let has_same_tags = pack
            .languages()
            .is_ok_and(|tags| tags.iter().eq(snapshot.languages.keys()));
        if !has_same_tags {
            return true;
        }
        snapshot.languages.iter().any(|(tag, opened)| match opened {
            Ok(translated) => may_have_newer(translated),
            // The damaged file may have been replaced.
            Err(_) => pack.with_language(tag).is_ok(),
        })
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.0.lock().expect("nothing panics under this lock"))
    }

    /// Makes `snapshot` the current one, and gives it its version.
    fn publish(&self, snapshot: Snapshot) {
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_nanos();
        let mut shown = self.0.lock().expect("nothing panics under this lock");
        *shown = Arc::new(Snapshot {
            version: now.max(shown.version + 1),
            ..snapshot
        });
    }
}

/// An error counts as a change, so that opening the pack again reports it.
fn may_have_newer(pack: &Pack) -> bool {
    !matches!(pack.newer(), Ok(None))
}
