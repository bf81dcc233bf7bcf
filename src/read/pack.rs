use std::fmt;
use std::sync::Arc;

use lorepack_format::blocks::{Definition, Fingerprint, Fingerprints, Target};
use lorepack_format::names;
use lorepack_format::{File, FileKind};
use lorepack_suggest::suggest;

use super::folder::{Folder, Stamp};
use super::language::Language;
use super::table::TableLayout;
use super::{Lazy, Shelf, lazily, shelf};
use crate::{Error, Result, Table};

/// How often opening starts again because the pack was replaced between its two files.
const ATTEMPTS: usize = 10;

/// An open pack, in one language.
///
/// Opening reads only the start of each file. A `Pack` owns its bytes, is cheap to clone, and can be shared
/// between threads.
#[derive(Clone)]
pub struct Pack {
    pub(super) data: Arc<Data>,
    /// A client that uses one language must start whatever state the default one is in, so the error waits here.
    pub(super) language: Result<Arc<Language>, Arc<Error>>,
    /// The languages that `with_language_bytes` gave to this pack or to one that it came from, one for each tag.
    /// After `newer`, some may no longer pair with the data.
    pub(super) added: Vec<Arc<Language>>,
}

/// What all of a pack's languages share.
pub(super) struct Data {
    file: Arc<File>,
    pub definition: Definition,
    pub origin: Origin,
    tables: Lazy<Shelf<TableLayout>>,
}

/// Where a pack's other languages are to be had.
pub(super) enum Origin {
    /// With the stamp of the data file.
    Folder(Folder, Stamp),
    Bytes(Vec<Arc<Language>>),
}

impl Pack {
    /// Maps the pack in `folder`, in its default language. See [`Mapping`](crate::Mapping) for what mapping assumes.
    ///
    /// If the default language's file is missing or unusable, the pack still opens, and reading a text gives that
    /// error until [`with_language`](Self::with_language) chooses another.
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_folder(&Folder::new(folder.as_ref(), true), None)
    }

    /// Like [`open`](Self::open), but copies each file that it uses into memory, where no other program can change it.
    pub fn read(folder: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_folder(&Folder::new(folder.as_ref(), false), None)
    }

    /// The pack that is in this one's folder now, if a build or a patch has changed it. It is in the same language, and
    /// keeps the languages that were added from bytes. If that language's file is missing or does not pair with the new
    /// data, the result is an error. Only if the new pack was built without the language is it in its default one.
    ///
    /// This pack and its clones go on as they were, so queries under way finish on the old data. When nothing has
    /// changed, the call costs a few system calls. A pack that was opened from bytes never has a newer one.
    pub fn newer(&self) -> Result<Option<Self>> {
        let Origin::Folder(folder, data) = &self.data.origin else {
            return Ok(None);
        };
        let has_same_texts = match &self.language {
            Ok(language) => {
                language.stamp.is_none()
                    || language.stamp == folder.stamp(&names::language_file(&language.info.tag))
            }
            Err(_) => self.with_language(self.default_language()).is_err(),
        };
        if has_same_texts && folder.stamp(names::DATA_FILE) == Some(*data) {
            return Ok(None);
        }
        Self::from_folder(folder, Some(self)).map(Some)
    }

    /// Opens the bytes of a `data.lore`, at any alignment: a `Vec`, `include_bytes!` or a
    /// [`Mapping`](crate::Mapping). Texts need [`with_language_bytes`](Self::with_language_bytes).
    pub fn from_bytes(data: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::from_files(data, [b""; 0])
    }

    /// Like [`from_bytes`](Self::from_bytes), with the bytes of language files for
    /// [`with_language`](Self::with_language) to choose from. It starts in the default language if that is among them,
    /// and else in the first.
    pub fn from_files(
        data: impl AsRef<[u8]> + Send + Sync + 'static,
        languages: impl IntoIterator<Item = impl AsRef<[u8]> + Send + Sync + 'static>,
    ) -> Result<Self> {
        let file = File::open(names::DATA_FILE.to_owned(), data, FileKind::Data)?;
        let definition: Definition = file.required(0, ())?;
        let languages = languages
            .into_iter()
            .map(|bytes| Language::from_bytes(bytes, definition.info.shape).map(Arc::new));
        let origin = Origin::Bytes(languages.collect::<Result<_>>()?);
        Ok(Self::new(file, definition, origin).in_default_language())
    }

    /// The pack's name.
    pub fn name(&self) -> &str {
        &self.data.definition.info.name
    }

    /// The name of the target that it was built for, if its manifest has targets.
    pub fn target(&self) -> Result<Option<String>> {
        Ok(self.data.file.optional(0, ())?.map(|Target(name)| name))
    }

    /// A hash of the tables and values that all its targets share, texts aside. A client and a server that have the
    /// same one hold the same rules. If theirs differ, [`fingerprints`](Self::fingerprints) tell where.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        Ok(self.fingerprint_block()?.pack)
    }

    /// The table with this name.
    pub fn table(&self, name: &str) -> Result<Table<'_>> {
        // This checks that the names share no bytes, which bounds the loops below.
        self.layouts()?;
        let names = &self.data.definition.names;
        for number in 0..names.count() {
            if names.get(number)? == name.as_bytes() {
                return self.table_at(number as u16);
            }
        }
        let known = (0..names.count()).filter_map(|number| names.text(number).ok());
        Err(Error::UnknownTable {
            name: name.to_owned(),
            suggestion: suggest(name, known),
        })
    }

    /// All the tables, in the order in which they were declared.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = Result<Table<'_>>> {
        (0..self.data.definition.names.count()).map(|number| self.table_at(number as u16))
    }

    /// In the language of the `earlier` pack that it replaces, or else in the default one.
    fn from_folder(folder: &Folder, earlier: Option<&Self>) -> Result<Self> {
        let open = || {
            let (file, stamp) = folder.load(names::DATA_FILE, FileKind::Data)?;
            let definition = file.required(0, ())?;
            let pack = Self::new(file, definition, Origin::Folder(folder.clone(), stamp));
            match earlier {
                Some(earlier) => pack.in_language_of(earlier),
                None => Ok(pack.in_default_language()),
            }
        };
        let is_settled = |opened: &Result<Self>| {
            let error = opened
                .as_ref()
                .map_or_else(Some, |pack| pack.language.as_ref().err().map(Arc::as_ref));
            !matches!(error, Some(Error::Replaced { .. }))
        };
        (1..ATTEMPTS)
            .map(|_| open())
            .find(is_settled)
            .unwrap_or_else(open)
    }

    fn new(file: File, definition: Definition, origin: Origin) -> Self {
        let data = Arc::new(Data {
            file: Arc::new(file),
            definition,
            origin,
            tables: Lazy::new(),
        });
        Self {
            data,
            language: Err(Arc::new(Error::NoLanguage)),
            added: Vec::new(),
        }
    }

    pub(super) fn fingerprint_block(&self) -> Result<Fingerprints> {
        Ok(self
            .data
            .file
            .required(0, self.data.definition.names.count())?)
    }

    #[inline]
    fn layouts(&self) -> lorepack_format::Result<&Shelf<TableLayout>> {
        let definition = &self.data.definition;
        lazily(&self.data.tables, || {
            definition
                .check_disjoint()
                .map(|()| shelf(definition.names.count()))
        })
    }

    #[inline(always)]
    pub(crate) fn table_at(&self, number: u16) -> Result<Table<'_>> {
        let Data {
            file, definition, ..
        } = &*self.data;
        let cell = self
            .layouts()?
            .get(usize::from(number))
            .ok_or_else(|| file.malformed("a ref names no table"))?;
        Ok(Table::new(
            self,
            lazily(cell, || TableLayout::load(file, definition, number))?,
        ))
    }

    #[inline]
    pub(crate) fn texts(&self) -> Result<&Language> {
        self.language
            .as_deref()
            .map_err(|error| Error::clone(error))
    }

    #[inline]
    pub(crate) fn data_file(&self) -> &File {
        &self.data.file
    }

    pub(crate) fn folding_version(&self) -> u32 {
        self.data.definition.info.folding_version
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack")
            .field("name", &self.name())
            .field("language", &self.language())
            .finish()
    }
}
