use std::collections::BTreeMap;

use lorepack_format::blocks::{BuiltLanguages, Definition, Fingerprints, LanguageInfo, Target};
use lorepack_format::{File, FileKind, body_len, names};

use crate::{Contents, Entry, Error, Identity, PackFiles, Patch, delta, hash};

/// Changes that [`Patch::create`] refuses, as they are more often a slip than meant.
#[derive(Clone, Debug, Default)]
pub struct Confirmations {
    /// The languages that a new pack from lorepack 0.1.0 lacks on purpose. Such a pack does not record its languages.
    pub removed_languages: Vec<String>,
    /// Whether one pack may have a target and the other none, as when a game starts to use targets.
    pub replace_target: bool,
}

impl Patch {
    /// The patch that turns `old` into `new`. It refuses a pack that is damaged, that lacks one of its languages, or whose
    /// files do not belong together, and packs for two targets, since that would give one the other's secrets.
    pub fn create(old: &PackFiles, new: &PackFiles) -> Result<Self, Error> {
        Self::create_confirming(old, new, &Confirmations::default())
    }

    /// Like [`create`](Self::create), and accepts the changes that are `confirmed`.
    pub fn create_confirming(
        old: &PackFiles,
        new: &PackFiles,
        confirmed: &Confirmations,
    ) -> Result<Self, Error> {
        let before = check(old, "old")?;
        let after = check(new, "new")?;
        match (&before.identity.target, &after.identity.target) {
            (Some(old), Some(new)) if old != new => {
                return Err(Error::OtherTarget {
                    old: old.clone(),
                    new: new.clone(),
                });
            }
            (Some(target), None) | (None, Some(target)) if !confirmed.replace_target => {
                return Err(Error::UnconfirmedTarget {
                    target: target.clone(),
                });
            }
            _ => {}
        }
        if !after.records_languages {
            for (tag, _) in &old.languages {
                let is_confirmed = confirmed
                    .removed_languages
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(tag));
                if !has_language(new, tag) && !is_confirmed {
                    return Err(Error::UnconfirmedRemoval { tag: tag.clone() });
                }
            }
        }
        let mut versions = BTreeMap::<String, [Option<&[u8]>; 2]>::new();
        for (side, pack) in [old, new].into_iter().enumerate() {
            pack.iter()
                .for_each(|(name, bytes)| versions.entry(name).or_default()[side] = Some(bytes));
        }
        let files = versions
            .into_iter()
            .map(|(name, [old, new])| entry(name, old, new))
            .collect::<Result<_, _>>()?;
        Ok(Self(Contents {
            old: before.identity,
            new: after.identity,
            files,
        }))
    }
}

fn entry(name: String, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<Entry, Error> {
    let mut entry = Entry {
        name,
        old: old.map(hash),
        new: new.map(hash),
        body_len: 0,
        delta: Vec::new(),
    };
    if let Some(new) = new.filter(|_| entry.old != entry.new) {
        let failed = |cause| Error::Compression {
            file: entry.name.clone(),
            cause,
        };
        entry.delta =
            delta::encode(old.unwrap_or_default().to_vec(), new.to_vec()).map_err(failed)?;
        entry.body_len = body_len(new.len()) as u32;
    }
    Ok(entry)
}

/// What checking a pack found out about it.
struct Checked {
    identity: Identity,
    records_languages: bool,
}

fn has_language(pack: &PackFiles, tag: &str) -> bool {
    pack.languages
        .iter()
        .any(|(it, _)| it.eq_ignore_ascii_case(tag))
}

fn check(pack: &PackFiles, side: &'static str) -> Result<Checked, Error> {
    let open = |name: &str, bytes: &[u8], kind| {
        let file = File::open(format!("the {side} pack's {name}"), bytes.to_vec(), kind)?;
        file.verify().map(|()| file)
    };
    let data = open(names::DATA_FILE, &pack.data, FileKind::Data)?;
    let definition: Definition = data.required(0, ())?;
    let built: Option<BuiltLanguages> = data.optional(0, ())?;
    let required = match &built {
        Some(built) => built.0.as_slice(),
        None => std::slice::from_ref(&definition.info.default_language),
    };
    if let Some(tag) = required.iter().find(|tag| !has_language(pack, tag)) {
        return Err(Error::MissingLanguage {
            side,
            tag: tag.clone(),
        });
    }
    for (tag, bytes) in &pack.languages {
        if built.as_ref().is_some_and(|built| !built.contains(tag)) {
            return Err(Error::StrayLanguage {
                side,
                tag: tag.clone(),
            });
        }
        let file = open(&names::language_file(tag), bytes, FileKind::Language)?;
        let language: LanguageInfo = file.required(0, ())?;
        if language.shape != definition.info.shape || !language.tag.eq_ignore_ascii_case(tag) {
            return Err(Error::Mispaired {
                file: file.name().to_owned(),
            });
        }
    }
    let fingerprints: Fingerprints = data.required(0, definition.names.count())?;
    let target = data.optional(0, ())?.map(|Target(name)| name);
    let hashes: BTreeMap<_, _> = pack
        .iter()
        .map(|(name, bytes)| (name, hash(bytes)))
        .collect();
    let id = hash(Vec::from_iter(hashes.into_values()).as_flattened());
    let identity = Identity {
        name: definition.info.name,
        target,
        fingerprint: fingerprints.pack.0,
        id,
    };
    Ok(Checked {
        identity,
        records_languages: built.is_some(),
    })
}
