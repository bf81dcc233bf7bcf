//! Makes a patch from two whole packs.

use std::collections::BTreeMap;

use lorepack_format::blocks::{BuiltLanguages, Definition, Fingerprints, LanguageInfo, TargetName};
use lorepack_format::{File, FileKind, body_len, names};

use crate::{Contents, Entry, Error, Hash, Identity, PackFiles, Patch, delta, hash};

/// Changes that [`Patch::create`] refuses, because they are more often mistakes than intended.
#[derive(Clone, Debug, Default)]
pub struct Confirmations {
    /// The languages that a new pack from lorepack 0.1.0 lacks on purpose. Such a pack does not
    /// record its languages.
    pub removed_languages: Vec<String>,
    /// Whether one pack may have a target and the other none, as when a game starts to use targets.
    pub replace_target: bool,
}

impl Patch {
    /// Makes the patch that turns `old` into `new`.
    ///
    /// It refuses a pack that is damaged, that lacks one of its languages, or whose files do not
    /// belong together. It also refuses packs for two different targets, since the patch would give
    /// one target the other's secrets.
    pub fn create(old: &PackFiles, new: &PackFiles) -> Result<Self, Error> {
        Self::create_confirming(old, new, &Confirmations::default())
    }

    /// Like [`create`](Self::create), but accepts the changes that are `confirmed`.
    pub fn create_confirming(
        old: &PackFiles,
        new: &PackFiles,
        confirmed: &Confirmations,
    ) -> Result<Self, Error> {
        let old_checked = check_pack(old, "old")?;
        let new_checked = check_pack(new, "new")?;
        check_targets(&old_checked.identity, &new_checked.identity, confirmed)?;
        if !new_checked.records_languages {
            check_removals(old, new, confirmed)?;
        }

        let mut versions_by_name: BTreeMap<String, Versions<'_>> = BTreeMap::new();
        for (name, bytes) in old.iter() {
            versions_by_name.entry(name).or_default().old = Some(bytes);
        }
        for (name, bytes) in new.iter() {
            versions_by_name.entry(name).or_default().new = Some(bytes);
        }
        let mut files = Vec::new();
        for (name, versions) in versions_by_name {
            files.push(make_entry(name, versions)?);
        }
        let contents = Contents {
            old: old_checked.identity,
            new: new_checked.identity,
            files,
        };
        Ok(Self { contents })
    }
}

/// One file's bytes in each of the two packs, where it has the file.
#[derive(Default)]
struct Versions<'a> {
    old: Option<&'a [u8]>,
    new: Option<&'a [u8]>,
}

fn make_entry(name: String, versions: Versions<'_>) -> Result<Entry, Error> {
    let mut entry = Entry {
        name,
        old: versions.old.map(hash),
        new: versions.new.map(hash),
        body_len: 0,
        delta: Vec::new(),
    };
    // A file that is removed or unchanged needs no delta.
    if let Some(new) = versions.new
        && entry.old != entry.new
    {
        let old = versions.old.unwrap_or_default();
        entry.delta =
            delta::encode(old.to_vec(), new.to_vec()).map_err(|cause| Error::Compression {
                file: entry.name.clone(),
                cause,
            })?;
        entry.body_len = body_len(new.len()) as u32;
    }
    Ok(entry)
}

/// Checks that both packs are for the same target. With confirmation, one of them may have none.
fn check_targets(old: &Identity, new: &Identity, confirmed: &Confirmations) -> Result<(), Error> {
    match (&old.target, &new.target) {
        (Some(old), Some(new)) if old != new => Err(Error::OtherTarget {
            old: old.clone(),
            new: new.clone(),
        }),
        (Some(target), None) | (None, Some(target)) if !confirmed.replace_target => {
            Err(Error::UnconfirmedTarget {
                target: target.clone(),
            })
        }
        _ => Ok(()),
    }
}

/// Checks that the removal of each language that `new` lacks is confirmed. This is for a new pack
/// that does not record its languages, where a lost file looks the same as a removed language.
fn check_removals(
    old: &PackFiles,
    new: &PackFiles,
    confirmed: &Confirmations,
) -> Result<(), Error> {
    for (tag, _) in &old.languages {
        let is_confirmed = confirmed
            .removed_languages
            .iter()
            .any(|removed| removed.eq_ignore_ascii_case(tag));
        if !has_language(new, tag) && !is_confirmed {
            return Err(Error::UnconfirmedRemoval { tag: tag.clone() });
        }
    }
    Ok(())
}

fn has_language(pack: &PackFiles, tag: &str) -> bool {
    pack.languages
        .iter()
        .any(|(own_tag, _)| own_tag.eq_ignore_ascii_case(tag))
}

/// What [`check_pack`] found out about a pack.
struct CheckedPack {
    identity: Identity,
    /// Whether the data file lists the pack's languages. One from lorepack 0.1.0 does not.
    records_languages: bool,
}

/// Checks that a pack is undamaged and complete, and that its files belong together. `side` is
/// "old" or "new", for messages.
fn check_pack(pack: &PackFiles, side: &'static str) -> Result<CheckedPack, Error> {
    let data = open_verified(side, names::DATA_FILE, &pack.data, FileKind::Data)?;
    let definition: Definition = data.required(0, ())?;
    let built: Option<BuiltLanguages> = data.optional(0, ())?;

    let required_tags = match &built {
        Some(built) => built.0.as_slice(),
        None => std::slice::from_ref(&definition.info.default_language),
    };
    for tag in required_tags {
        if !has_language(pack, tag) {
            return Err(Error::MissingLanguage {
                side,
                tag: tag.clone(),
            });
        }
    }

    for (tag, bytes) in &pack.languages {
        if built.as_ref().is_some_and(|built| !built.contains(tag)) {
            return Err(Error::StrayLanguage {
                side,
                tag: tag.clone(),
            });
        }
        let file = open_verified(side, &names::language_file(tag), bytes, FileKind::Language)?;
        let language: LanguageInfo = file.required(0, ())?;
        if language.shape != definition.info.shape || !language.tag.eq_ignore_ascii_case(tag) {
            return Err(Error::Mispaired {
                file: file.name().to_owned(),
            });
        }
    }

    let fingerprints: Fingerprints = data.required(0, definition.names.count())?;
    let target: Option<TargetName> = data.optional(0, ())?;
    let identity = Identity {
        name: definition.info.name,
        target: target.map(|TargetName(name)| name),
        fingerprint: fingerprints.pack.0,
        id: pack_id(pack),
    };
    Ok(CheckedPack {
        identity,
        records_languages: built.is_some(),
    })
}

/// Opens one of a pack's files and verifies all its checksums.
fn open_verified(side: &str, name: &str, bytes: &[u8], kind: FileKind) -> Result<File, Error> {
    let file = File::open(format!("the {side} pack's {name}"), bytes.to_vec(), kind)?;
    file.verify()?;
    Ok(file)
}

/// The hash of the hashes of a pack's files, in the order of their names.
fn pack_id(pack: &PackFiles) -> Hash {
    let mut hashes_by_name = BTreeMap::new();
    for (name, bytes) in pack.iter() {
        hashes_by_name.insert(name, hash(bytes));
    }
    let hashes: Vec<Hash> = hashes_by_name.into_values().collect();
    hash(hashes.as_flattened())
}
