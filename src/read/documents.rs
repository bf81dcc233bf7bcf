//! What a search looks through. A document is a row's text, or one of a string field's distinct values.

use std::borrow::Cow;

use lorepack_format::blocks::{Folded, Grams, Words};
use lorepack_format::fold::{self, Markup};
use lorepack_format::{BlobWalk, Blobs, File, Kind, Result};

use super::{Lazy, lazily};
use crate::search::Vocabulary;
use crate::{Field, Pack};

/// The blocks through which a field is searched. Each one that is missing costs only speed.
pub(crate) struct SubstringIndex {
    pub folded: Folded,
    pub grams: Option<Grams>,
    pub words: Option<Words>,
}

impl SubstringIndex {
    pub fn load(file: &File, owner: u32, document_count: u32) -> Result<Option<Self>> {
        let Some(folded) = file.optional(owner, document_count)? else {
            return Ok(None);
        };
        let (grams, words) = (
            file.optional(owner, document_count)?,
            file.optional(owner, document_count)?,
        );
        Ok(Some(Self {
            folded,
            grams,
            words,
        }))
    }
}

/// What is kept of a field's documents from their first search on.
#[derive(Default)]
pub(crate) struct DocumentCache {
    index: Lazy<Option<SubstringIndex>>,
    vocabulary: Lazy<Vocabulary>,
}

/// The documents of a text or string field.
#[derive(Clone, Copy)]
pub(crate) struct Documents<'p> {
    pub written: &'p Blobs,
    pub index: Option<&'p SubstringIndex>,
    /// Texts have markup, and strings do not.
    markup: Option<&'p Markup>,
    cache: &'p DocumentCache,
}

impl<'p> Documents<'p> {
    pub fn of(pack: &'p Pack, field: &'p Field) -> crate::Result<Self> {
        let (written, cache, language, owner) = match *field.stored_kind() {
            Kind::Text { column: number } => {
                let language = pack.texts()?;
                let column = language.column(number, field.rows().count())?;
                (
                    &column.texts().written,
                    column.cache(),
                    Some(language),
                    number,
                )
            }
            _ => (field.strings()?, field.cache(), None, field.owner()),
        };
        let (file, markup) = (
            language.map_or(pack.data_file(), |it| &it.file),
            language.map(|it| &it.info.markup),
        );
        let folding_version = language.map_or(pack.folding_version(), |it| it.info.folding_version);
        // Copies made by another rule say nothing about a query folded by ours, so the texts are then scanned.
        let load = || {
            if folding_version == fold::VERSION {
                SubstringIndex::load(file, owner, written.count())
            } else {
                Ok(None)
            }
        };
        let index = lazily(&cache.index, load)?.as_ref();
        Ok(Self {
            written,
            index,
            markup,
            cache,
        })
    }

    pub fn count(&self) -> u32 {
        self.written.count()
    }

    /// A null text is stored as an empty one, which no other text is. A null string has no document.
    pub fn is_null(&self, written: &[u8]) -> bool {
        written.is_empty() && self.markup.is_some()
    }

    pub fn fold(&self, document: &str) -> String {
        self.markup
            .map_or_else(|| fold::fold(document), |markup| markup.fold(document))
    }

    /// The parts of `document` that a player sees, with their offsets.
    pub fn shown_parts<'t>(&self, document: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
        let whole = self.markup.is_none().then_some((0, document));
        self.markup
            .map(|markup| markup.shown(document))
            .into_iter()
            .flatten()
            .chain(whole)
    }

    /// `document` as a player sees it.
    #[inline]
    pub fn shown<'t>(&self, document: &'t str) -> Cow<'t, str> {
        if may_have_markup(document.as_bytes()) {
            self.shown_parts(document).map(|(_, part)| part).collect()
        } else {
            document.into()
        }
    }

    /// A reader of folded copies, for a loop that takes each at most once.
    pub fn copies(self) -> Copies<'p> {
        Copies {
            documents: self,
            walk: self
                .index
                .map_or(self.written, |index| &index.folded.copies)
                .walk(),
        }
    }

    /// Each of `documents` as `make` gives it from its number of code points as written.
    #[inline]
    pub fn with_lengths<T>(
        &self,
        documents: &[u32],
        make: impl Fn(u32, u32) -> T,
    ) -> Result<Vec<T>> {
        let Some(index) = self.index else {
            let mut written = self.written.walk();
            return documents
                .iter()
                .map(|&it| Ok(make(it, written.text(it)?.chars().count() as u32)))
                .collect();
        };
        index
            .folded
            .lengths
            .gather(documents, |document, length| make(document, length as u32))
    }

    /// Their words, which are gathered at first use.
    pub fn vocabulary(self) -> Result<&'p Vocabulary> {
        lazily(&self.cache.vocabulary, || Vocabulary::gather(self))
    }
}

#[inline]
pub(crate) fn may_have_markup(written: &[u8]) -> bool {
    memchr::memchr3(b'<', b'[', b'{', written).is_some()
}

/// Reads folded copies from the index, or makes them if there is none.
pub(crate) struct Copies<'p> {
    documents: Documents<'p>,
    walk: BlobWalk<'p>,
}

impl<'p> Copies<'p> {
    #[inline(always)]
    pub fn get(&mut self, document: u32) -> Result<Cow<'p, [u8]>> {
        Ok(match self.documents.index {
            Some(_) => self.walk.get(document)?.into(),
            None => self
                .documents
                .fold(self.walk.text(document)?)
                .into_bytes()
                .into(),
        })
    }
}
