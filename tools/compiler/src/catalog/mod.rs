//! Catalogs: in each language, texts by id.

mod language;
mod load;
pub(crate) mod provenance;
mod resolve;
mod rows;
mod unmatched;

use std::cell::Cell;
use std::collections::hash_map;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use provenance::Provenance;
pub(crate) use resolve::{Resolved, Subject};

use crate::files::Place;
use crate::manifest::{Format, SourceSpec};
use crate::node::Node;
use crate::problem::Allowed;

/// What an entry is found by. An empty context is none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Address {
    pub context: String,
    pub id: String,
}

impl Address {
    /// Spreadsheets change the line breaks in a text that serves as an id, so their kind does not count.
    pub fn new(context: &str, id: &str) -> Self {
        Self {
            context: context.to_owned(),
            id: id.replace("\r\n", "\n"),
        }
    }
}

/// What one file has at an address.
pub(crate) struct Entry {
    pub place: Place,
    /// Never empty.
    pub text: Option<Node>,
    /// A fuzzy translation.
    pub draft: Option<Node>,
    /// If an export wrote it, for what.
    pub provenance: Option<Box<Provenance>>,
    pub is_used: Cell<bool>,
    /// What its source allows.
    allowed: Allowed,
    /// What the next file has at the same address.
    under: Option<Box<Entry>>,
}

impl Entry {
    fn new(place: Place, text: Option<&Node>, draft: Option<&Node>, allowed: Allowed) -> Self {
        let filled = |node: Option<&Node>| {
            node.filter(|it| !it.is_null() && it.text() != Some(""))
                .cloned()
        };
        Self {
            place,
            text: filled(text),
            draft: filled(draft),
            provenance: None,
            is_used: Cell::new(false),
            allowed,
            under: None,
        }
    }

    /// This entry, and those of the later files at its address.
    pub fn layers(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |entry| entry.under.as_deref())
    }

    /// Whether it was exported for another text than `source`.
    fn is_outdated(&self, source: Option<&str>) -> bool {
        self.provenance
            .as_ref()
            .zip(source)
            .is_some_and(|(provenance, source)| !provenance.is_for(source))
    }
}

/// A catalog's entries in one language.
#[derive(Default)]
pub(crate) struct Entries {
    by_address: HashMap<Address, Entry>,
    /// For an id that was saved as `12.0` or with spaces around it, the address that it has as written.
    written_as: HashMap<Address, Address>,
}

/// A file that holds a catalog's entries in one language alone.
#[derive(Clone)]
pub(crate) struct CatalogFile {
    pub path: PathBuf,
    pub language: usize,
    pub format: Option<Format>,
}

pub(crate) struct Catalog {
    pub languages: Vec<Entries>,
    pub files: Vec<CatalogFile>,
    /// The sources that have no file in any language, unless an error has said so.
    unmatched_sources: Vec<SourceSpec>,
    /// The other sources, each with a language for which it has no file.
    unmatched_languages: Vec<(SourceSpec, usize)>,
    /// False if an error cost some entries.
    pub is_complete: bool,
}

impl Catalog {
    /// Whether any language has an entry at just this address.
    pub fn lists(&self, address: &Address) -> bool {
        self.languages
            .iter()
            .any(|entries| entries.by_address.contains_key(address))
    }

    /// Where a language has both `1` and `1.0`, they are two ids, and neither stands for the other in any language.
    fn separate_namesakes(&mut self) {
        let has_both = |tidy: &Address, written: &Address| {
            self.languages
                .iter()
                .any(|it| it.by_address.contains_key(tidy) && it.by_address.contains_key(written))
        };
        let aliases = self
            .languages
            .iter()
            .flat_map(|entries| &entries.written_as);
        let distinct: HashSet<Address> = aliases
            .filter(|(tidy, written)| has_both(tidy, written))
            .map(|it| it.0.clone())
            .collect();
        for entries in &mut self.languages {
            entries
                .written_as
                .retain(|tidy, _| !distinct.contains(tidy));
        }
    }
}

impl Entries {
    /// The first file's entry at `address`.
    pub fn get(&self, address: &Address) -> Option<&Entry> {
        self.by_address
            .get(address)
            .or_else(|| self.by_address.get(self.written_as.get(address)?))
    }

    /// Every entry of every file.
    pub fn iter(&self) -> impl Iterator<Item = (&Address, &Entry)> + Clone {
        self.by_address
            .iter()
            .flat_map(|(address, first)| first.layers().map(move |entry| (address, entry)))
    }

    /// Puts `entry` under those of earlier files. If its own file has one there already, `settle_repeat` gets both.
    fn add(
        &mut self,
        address: Address,
        entry: Entry,
        settle_repeat: impl FnOnce(&str, &mut Entry, Entry),
    ) {
        let mut slot = match self.by_address.entry(address) {
            hash_map::Entry::Vacant(slot) => {
                slot.insert(entry);
                return;
            }
            hash_map::Entry::Occupied(slot) => slot,
        };
        let id = slot.key().id.clone();
        let mut last = slot.get_mut();
        while let Some(ref mut under) = last.under {
            last = under;
        }
        if last.place.file() == entry.place.file() {
            settle_repeat(&id, last, entry);
        } else {
            last.under = Some(Box::new(entry));
        }
    }
}
