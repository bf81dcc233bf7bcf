//! The state that a `LorePack` shares with its tables, queries, searches, filters and sets. They
//! look here each time they run, so a script can keep them across languages and builds.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use lorepack::Pack;

pub struct Current {
    pack: Mutex<Arc<Pack>>,
    /// How many newer builds have been taken. Prepared filters and sets belong to one build.
    build: AtomicU64,
}

impl Current {
    pub fn new(pack: Pack) -> Arc<Self> {
        Arc::new(Self {
            pack: Mutex::new(Arc::new(pack)),
            build: AtomicU64::new(0),
        })
    }

    pub fn pack(&self) -> Arc<Pack> {
        Arc::clone(&self.pack.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Read this before the pack. If another thread takes a newer build in between, what is made
    /// from the pack then counts as outdated, and is only made once more.
    pub fn build(&self) -> u64 {
        self.build.load(Ordering::SeqCst)
    }

    /// Takes the same data in another language. For other data, use `take_newer`.
    pub fn replace(&self, pack: Pack) {
        *self.pack.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(pack);
    }

    pub fn take_newer(&self, pack: Pack) {
        self.replace(pack);
        self.build.fetch_add(1, Ordering::SeqCst);
    }
}
