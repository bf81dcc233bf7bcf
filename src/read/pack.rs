use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use lorepack_format::blocks::{self, Definition};
use lorepack_format::names::{self, suggest};
use lorepack_format::{File, FileKind};

use super::folder::Folder;
use super::language::Language;
use super::table::TableLayout;
use super::{Shelf, lazily, shelf};
use crate::{Error, Result, Table};

/// An open pack, in one language.
///
/// Opening reads only the first page of each file. A `Pack` owns its bytes, is cheap to clone, and can be shared
/// between threads.
#[derive(Clone)]
pub struct Pack {
    data: Arc<Data>,
    /// A client that uses one language must start whatever state the default one is in, so the error waits here.
    language: Result<Arc<Language>, Arc<Error>>,
}

/// What all of a pack's languages share.
struct Data {
    file: Arc<File>,
    definition: Definition,
    folder: Option<Folder>,
    tables: OnceLock<Box<Shelf<TableLayout>>>,
}

impl Pack {
    /// Maps the pack in `folder`, in its default language. See [`Mapping`](crate::Mapping) for what mapping assumes.
    ///
    /// If the default language's file is missing or unusable, the pack still opens, and reading a text gives that
    /// error until [`with_language`](Self::with_language) chooses another.
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_folder(Folder { path: folder.as_ref().to_owned(), is_mapped: true })
    }

    /// Like [`open`](Self::open), but copies the files into memory, so that nothing done to them later matters.
    pub fn read(folder: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_folder(Folder { path: folder.as_ref().to_owned(), is_mapped: false })
    }

    /// Opens the bytes of a `data.lore`, at any alignment: a `Vec`, `include_bytes!` or a
    /// [`Mapping`](crate::Mapping). Texts need [`with_language_bytes`](Self::with_language_bytes).
    pub fn from_bytes(data: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(File::open(names::DATA_FILE.to_owned(), data, FileKind::Data)?, None)
    }

    /// The same pack in the language whose file lies in its folder. The data file is not opened again.
    pub fn with_language(&self, tag: &str) -> Result<Self> {
        if self.language() == Some(tag) {
            return Ok(self.clone());
        }
        let unknown = || {
            let known = self.languages().unwrap_or_default();
            Error::UnknownLanguage { tag: tag.to_owned(), suggestion: suggest(tag, known.iter().map(String::as_str)) }
        };
        let folder = self.data.folder.as_ref().filter(|_| names::is_language_tag(tag)).ok_or_else(unknown)?;
        let pack = match folder.load(&names::language_file(tag), FileKind::Language) {
            Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => return Err(unknown()),
            file => self.with_language_file(file?)?,
        };
        let language = pack.texts()?;
        if !language.info.tag.eq_ignore_ascii_case(tag) {
            let (file, found) = (language.file.name().to_owned(), language.info.tag.clone());
            return Err(Error::WrongLanguage { file, found });
        }
        Ok(pack)
    }

    /// The same pack in the language whose `text.TAG.lore` these bytes are.
    pub fn with_language_bytes(&self, texts: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        self.with_language_file(File::open("the language file".to_owned(), texts, FileKind::Language)?)
    }

    /// The pack's name.
    pub fn name(&self) -> &str {
        &self.data.definition.info.name
    }

    /// The tag of the language that the others fall back on.
    pub fn default_language(&self) -> &str {
        &self.data.definition.info.default_language
    }

    /// The tag of the language in which texts are read, if there is one.
    pub fn language(&self) -> Option<&str> {
        self.language.as_ref().ok().map(|language| language.info.tag.as_str())
    }

    /// The tags of the language files in the pack's folder, sorted. Opened from bytes, it has only its current one.
    pub fn languages(&self) -> Result<Vec<String>> {
        let current = || Ok(self.language().map(str::to_owned).into_iter().collect());
        self.data.folder.as_ref().map_or_else(current, Folder::languages)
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
        Err(Error::UnknownTable { name: name.to_owned(), suggestion: suggest(name, known) })
    }

    /// All the tables, in the order in which they were declared.
    pub fn tables(&self) -> impl Iterator<Item = Result<Table<'_>>> {
        (0..self.data.definition.names.count()).map(|number| self.table_at(number as u16))
    }

    /// Where the bytes of the data file go.
    pub fn data_sizes(&self) -> Result<FileSizes> {
        FileSizes::of(&self.data.file)
    }

    /// Where the bytes of the current language's file go.
    pub fn language_sizes(&self) -> Result<FileSizes> {
        FileSizes::of(&self.texts()?.file)
    }

    fn new(file: File, folder: Option<Folder>) -> Result<Self> {
        let data = Data { definition: file.required(0, ())?, file: Arc::new(file), folder, tables: OnceLock::new() };
        Ok(Self { data: Arc::new(data), language: Err(Arc::new(Error::NoLanguage)) })
    }

    fn from_folder(folder: Folder) -> Result<Self> {
        let pack = Self::new(folder.load(names::DATA_FILE, FileKind::Data)?, Some(folder))?;
        let opened = pack.with_language(pack.default_language());
        Ok(opened.unwrap_or_else(|error| Self { language: Err(Arc::new(error)), ..pack }))
    }

    fn with_language_file(&self, file: File) -> Result<Self> {
        let language = Language::open(file, self.data.definition.info.shape)?;
        Ok(Self { data: Arc::clone(&self.data), language: Ok(Arc::new(language)) })
    }

    #[inline]
    fn layouts(&self) -> lorepack_format::Result<&Shelf<TableLayout>> {
        let definition = &self.data.definition;
        lazily(&self.data.tables, || definition.check_disjoint().map(|()| shelf(definition.names.count())))
    }

    #[inline]
    pub(crate) fn table_at(&self, number: u16) -> Result<Table<'_>> {
        let Data { file, definition, .. } = &*self.data;
        let cell = self.layouts()?.get(usize::from(number)).ok_or_else(|| file.malformed("a ref names no table"))?;
        Ok(Table::new(self, lazily(cell, || TableLayout::load(file, definition, number))?))
    }

    #[inline]
    pub(crate) fn texts(&self) -> Result<&Language> {
        self.language.as_deref().map_err(|error| Error::clone(error))
    }

    pub(crate) fn data_file(&self) -> &File {
        &self.data.file
    }

    pub(crate) fn folding_version(&self) -> u32 {
        self.data.definition.info.folding_version
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack").field("name", &self.name()).field("language", &self.language()).finish()
    }
}

/// Where a file's bytes go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileSizes {
    /// The length of the whole file.
    pub total: u64,
    /// The bytes of each kind of block, by a short description. The rest is the directory and the checksums.
    pub blocks: BTreeMap<&'static str, u64>,
}

impl FileSizes {
    fn of(file: &File) -> Result<Self> {
        let mut sizes = Self { total: file.byte_len(), blocks: BTreeMap::new() };
        for entry in file.directory() {
            let (id, len) = entry?;
            *sizes.blocks.entry(blocks::describe(id.tag).unwrap_or("unknown blocks")).or_default() += len;
        }
        Ok(sizes)
    }
}
