//! What the page shows, which changes while it is being served.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use lorepack::Pack;

/// Something to tell whoever is looking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// `error`, `warning` or `note`.
    pub severity: String,
    /// Where it is, or nothing.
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
pub struct Stage(Arc<Mutex<Arc<Scene>>>);

#[derive(Default)]
pub(crate) struct Scene {
    /// It differs from every other scene's, those of earlier runs included, so an open page sees when to ask again.
    pub version: u128,
    pub pack: Option<Pack>,
    /// Each is kept open, with the words that its searches have gathered.
    pub languages: BTreeMap<String, lorepack::Result<Pack>>,
    pub problems: Vec<Problem>,
    /// Whether the pack is older than the problems.
    pub is_stale: bool,
}

impl Stage {
    /// Shows `pack` in all its languages. If one of those is damaged, an earlier pack stays instead.
    pub fn show(&self, pack: Pack, mut problems: Vec<Problem>) {
        let tags = pack.languages().unwrap_or_default().into_iter();
        let languages: BTreeMap<_, _> = tags
            .map(|tag| (tag.clone(), pack.with_language(&tag)))
            .collect();
        let damage = Vec::from_iter(
            languages
                .values()
                .filter_map(|opened| opened.as_ref().err())
                .map(Problem::from),
        );
        if !damage.is_empty() && self.scene().pack.is_some() {
            return self.fail(damage);
        }
        problems.extend(damage);
        self.set(Scene {
            version: 0,
            pack: Some(pack),
            languages,
            problems,
            is_stale: false,
        });
    }

    /// Tells why there is no newer pack. The last one stays.
    pub fn fail(&self, problems: Vec<Problem>) {
        let last = self.scene();
        if !last.is_stale || last.problems != problems {
            let (pack, languages) = (last.pack.clone(), last.languages.clone());
            self.set(Scene {
                version: 0,
                pack,
                languages,
                problems,
                is_stale: true,
            });
        }
    }

    /// Whether the pack's folder has other files than those that are shown, or a failure is being shown.
    pub fn is_outdated(&self) -> bool {
        let scene = self.scene();
        let has_newer = |pack: &Pack| !matches!(pack.newer(), Ok(None));
        let has_other_tags = |pack: &Pack| {
            !pack
                .languages()
                .is_ok_and(|tags| tags.iter().eq(scene.languages.keys()))
        };
        let has_changed = |(tag, opened): (&String, &lorepack::Result<Pack>)| match opened {
            Ok(pack) => has_newer(pack),
            Err(_) => scene
                .pack
                .as_ref()
                .is_some_and(|pack| pack.with_language(tag).is_ok()),
        };
        scene.is_stale
            || scene
                .pack
                .as_ref()
                .is_none_or(|pack| has_newer(pack) || has_other_tags(pack))
            || scene.languages.iter().any(has_changed)
    }

    pub(crate) fn scene(&self) -> Arc<Scene> {
        Arc::clone(&self.0.lock().expect("nothing panics under this lock"))
    }

    fn set(&self, scene: Scene) {
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_nanos();
        let mut shown = self.0.lock().expect("nothing panics under this lock");
        *shown = Arc::new(Scene {
            version: now.max(shown.version + 1),
            ..scene
        });
    }
}
