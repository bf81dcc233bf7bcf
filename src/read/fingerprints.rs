//! The fingerprints of a pack's tables, by which a client and a server find where they differ.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Fingerprint, Pack, Result};

/// The fingerprint of each table that all of a pack's targets share, by its name. With the `serde`
/// feature, a client can send them to its server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprints(pub BTreeMap<String, Fingerprint>);

impl Pack {
    /// The fingerprints of its tables.
    pub fn fingerprints(&self) -> Result<Fingerprints> {
        let mut by_name = BTreeMap::new();
        for table in self.tables() {
            let table = table?;
            if let Some(fingerprint) = table.fingerprint()? {
                by_name.insert(table.name().to_owned(), fingerprint);
            }
        }
        Ok(Fingerprints(by_name))
    }
}

impl Fingerprints {
    /// The names of the tables that differ, or that only one side has, in order. None do if the two
    /// hold the same rules.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let names: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        names
            .into_iter()
            .filter(|name| self.0.get(*name) != other.0.get(*name))
            .cloned()
            .collect()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Fingerprints {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0
                .iter()
                .map(|(name, fingerprint)| (name, fingerprint.to_string())),
        )
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Fingerprints {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut by_name = BTreeMap::new();
        for (name, digits) in BTreeMap::<String, String>::deserialize(deserializer)? {
            let fingerprint = digits.parse().map_err(serde::de::Error::custom)?;
            by_name.insert(name, fingerprint);
        }
        Ok(Self(by_name))
    }
}
