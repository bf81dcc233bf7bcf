use std::path::Path;
use std::{fmt, fs};

use lorepack_format::blocks::{BuiltLanguages, Target};
use lorepack_format::{File, FileKind, MAGIC, names};

use crate::{
    Error, Update, exists, is_its_language, language_of, list, lock, read_block, read_pack_file,
    reading, starts_like, writing,
};

/// The bytes of a pack.
#[derive(Clone, PartialEq, Eq)]
pub struct PackFiles {
    /// `data.lore`.
    pub data: Vec<u8>,
    /// Each language's tag and file.
    pub languages: Vec<(String, Vec<u8>)>,
}

impl PackFiles {
    /// Copies the pack in `folder`, once no one is writing to it. Stray files, such as `text.fr-old.lore`, are left out.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let _lock = lock::for_reading(folder).map_err(reading(folder))?;
        if exists(&folder.join(names::PENDING_FOLDER))? {
            return Err(Error::Unfinished {
                folder: folder.to_owned(),
            });
        }
        let mut pack = Self {
            data: read_pack_file(&folder.join(names::DATA_FILE))?,
            languages: Vec::new(),
        };
        let built: Option<BuiltLanguages> = read_block(&pack.data, FileKind::Data);
        let files = list(folder)?;
        let present: Vec<String> = files
            .iter()
            .filter_map(|name| names::language_of_file(name))
            .map(str::to_owned)
            .collect();
        for tag in &present {
            if built
                .as_ref()
                .is_some_and(|built| !built.owns_file(tag, &present))
            {
                continue;
            }
            let bytes = read_pack_file(&folder.join(names::language_file(tag)))?;
            // Without a list of languages, only a renamed copy can be told from a file of the pack.
            if built.is_none()
                && language_of(&bytes).is_some_and(|held| !held.eq_ignore_ascii_case(tag))
            {
                continue;
            }
            // A copy can have changed the case of a file's name.
            let built_tag = built
                .iter()
                .flat_map(|built| &built.0)
                .find(|it| it.eq_ignore_ascii_case(tag));
            pack.languages
                .push((built_tag.unwrap_or(tag).clone(), bytes));
        }
        pack.languages
            .sort_by_key(|(tag, _)| names::language_file(tag));
        Ok(pack)
    }

    /// The data file and the language files, as `Pack::from_files` takes them.
    pub fn into_parts(self) -> (Vec<u8>, Vec<Vec<u8>>) {
        (
            self.data,
            self.languages.into_iter().map(|(_, bytes)| bytes).collect(),
        )
    }

    /// The file of the language with this tag.
    pub fn language(&self, tag: &str) -> Option<&[u8]> {
        self.languages
            .iter()
            .find(|(it, _)| it == tag)
            .map(|(_, bytes)| bytes.as_slice())
    }

    /// Each file's name and bytes, the data file first.
    pub fn iter(&self) -> impl Iterator<Item = (String, &[u8])> {
        let languages = self
            .languages
            .iter()
            .map(|(tag, bytes)| (names::language_file(tag), bytes.as_slice()));
        [(names::DATA_FILE.to_owned(), self.data.as_slice())]
            .into_iter()
            .chain(languages)
    }

    /// The size of all the files together.
    pub fn byte_len(&self) -> usize {
        self.iter().map(|(_, bytes)| bytes.len()).sum()
    }

    /// Makes `folder` hold this pack, in one [`Update`], creating it if need be.
    ///
    /// Files that are already right are not touched, and those of languages that this pack lacks are removed.
    ///
    /// A pack for another target is not replaced, since the folder may be one that is shipped to players. Having no
    /// target counts as a target of its own.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let update = begin_update(folder)?;
        let data_path = folder.join(names::DATA_FILE);
        // A data file that is damaged belongs to no target, and writing over it is the way to repair it.
        if starts_like(&data_path, &MAGIC).map_err(reading(&data_path))?
            && let Some(old_data) = update.read(names::DATA_FILE)?
            && let Ok(old) = target_of(old_data)
            && let Ok(new) = target_of(self.data.clone())
            && old != new
        {
            return Err(Error::OtherTarget {
                folder: folder.to_owned(),
                old,
                new,
            });
        }
        self.write_with(update, folder)
    }

    /// Like [`write`](Self::write), and also replaces a pack for another target.
    pub fn write_replacing_target(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        self.write_with(begin_update(folder)?, folder)
    }

    fn write_with(&self, mut update: Update, folder: &Path) -> Result<(), Error> {
        for (name, bytes) in self.iter() {
            let has_same_len =
                fs::metadata(folder.join(&name)).is_ok_and(|old| old.len() == bytes.len() as u64);
            if !(has_same_len
                && update
                    .read(&name)
                    .is_ok_and(|old| old.as_deref() == Some(bytes)))
            {
                update.put(&name, bytes)?;
            }
        }
        let listed = list(folder)?;
        // Where the file system ignores case, a respelt tag's old file is also its new one.
        let is_rewritten = |old: &String| {
            self.iter().any(|(new, _)| {
                new == *old
                    || (new.eq_ignore_ascii_case(old)
                        && !listed.contains(&new)
                        && folder.join(new).exists())
            })
        };
        for name in listed.iter().filter(|name| !is_rewritten(name)) {
            if is_its_language(folder, name)? {
                update.remove(name)?;
            }
        }
        update.commit()
    }
}

fn begin_update(folder: &Path) -> Result<Update, Error> {
    fs::create_dir_all(folder).map_err(writing(folder))?;
    Update::begin(folder)
}

/// The target that a data file was built for.
fn target_of(data: Vec<u8>) -> lorepack_format::Result<Option<String>> {
    let file = File::open(String::new(), data, FileKind::Data)?;
    Ok(file.optional(0, ())?.map(|Target(name)| name))
}

impl fmt::Debug for PackFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PackFiles with bytes ")?;
        f.debug_map()
            .entries(self.iter().map(|(name, bytes)| (name, bytes.len())))
            .finish()
    }
}
