use lorepack_format::blocks::{LanguageInfo, Shape, Texts, Values};
use lorepack_format::{File, FileKind};

use super::folder::Stamp;
use super::{DocumentCache, Lazy, Shelf, lazily, shelf};
use crate::{Error, Result};

/// An open language file.
pub(crate) struct Language {
    pub file: File,
    pub info: LanguageInfo,
    /// If it came from a folder.
    pub stamp: Option<Stamp>,
    columns: Lazy<Shelf<ColumnBlocks>>,
}

struct ColumnBlocks {
    texts: Texts,
    ranks: Lazy<Option<Values>>,
    cache: DocumentCache,
}

impl Language {
    pub fn open(file: File, shape: Shape, stamp: Option<Stamp>) -> Result<Self> {
        let info: LanguageInfo = file.required(0, ())?;
        if info.shape != shape {
            return Err(Error::Mispaired {
                file: file.name().to_owned(),
            });
        }
        Ok(Self {
            file,
            info,
            stamp,
            columns: Lazy::new(),
        })
    }

    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static, shape: Shape) -> Result<Self> {
        Self::open(
            File::open("the language file".to_owned(), bytes, FileKind::Language)?,
            shape,
            None,
        )
    }

    /// Text column `number`, which must have `row_count` rows.
    #[inline]
    pub fn column(&self, number: u32, row_count: u32) -> lorepack_format::Result<TextColumn<'_>> {
        let mismatch = || {
            self.file
                .malformed("a text field does not match the data file's")
        };
        // Every column has a block at least, so there are no more columns than blocks.
        let columns = self
            .columns
            .get_or_init(|| Box::new(shelf(self.file.block_count())));
        let blocks = lazily(columns.get(number as usize).ok_or_else(mismatch)?, || {
            let texts = self.file.required(number, row_count);
            texts.map(|texts| ColumnBlocks {
                texts,
                ranks: Lazy::new(),
                cache: DocumentCache::default(),
            })
        })?;
        if blocks.texts.written.count() != row_count {
            return Err(mismatch());
        }
        Ok(TextColumn {
            language: self,
            number,
            blocks,
        })
    }
}

/// One text field in one language.
#[derive(Clone, Copy)]
pub(crate) struct TextColumn<'p> {
    language: &'p Language,
    number: u32,
    blocks: &'p ColumnBlocks,
}

impl<'p> TextColumn<'p> {
    #[inline]
    pub fn texts(self) -> &'p Texts {
        &self.blocks.texts
    }

    /// The value block of the texts' ranks, if the field is indexed.
    pub fn values(self) -> lorepack_format::Result<Option<&'p Values>> {
        let load = || {
            self.language
                .file
                .optional(self.number, self.texts().written.count())
        };
        lazily(&self.blocks.ranks, load).map(Option::as_ref)
    }

    pub(super) fn cache(self) -> &'p DocumentCache {
        &self.blocks.cache
    }
}
