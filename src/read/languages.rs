//! Which languages a pack has, and switching among them.

use std::sync::Arc;

use lorepack_format::blocks::{BuiltLanguages, Shape};
use lorepack_format::names;
use lorepack_suggest::suggest;

use super::folder::Folder;
use super::language::Language;
use super::pack::Origin;
use crate::{Error, Pack, Result};

impl Pack {
    /// The same pack in another of its [`languages`](Self::languages), whatever the case of `tag`. The data file is
    /// not opened again, and if it has been replaced in its folder, the error is [`Error::Replaced`].
    pub fn with_language(&self, tag: &str) -> Result<Self> {
        if self.language() == Some(tag) {
            return Ok(self.clone());
        }
        if let Some(language) = self.find_language(tag)? {
            return Ok(self.speaking(language));
        }
        let known = self.languages()?;
        if let Some(respelt) = known.iter().find(|it| it.eq_ignore_ascii_case(tag)) {
            if let Some(language) = self.find_language(respelt)? {
                return Ok(self.speaking(language));
            }
        }
        if self.added_language(tag).is_some() {
            return Err(Error::OutdatedLanguage {
                tag: tag.to_owned(),
            });
        }
        let suggestion = if self.was_built_with(tag)? {
            format!(
                "it was built with it, but {} is missing",
                names::language_file(tag)
            )
        } else {
            suggest(tag, known.iter().map(String::as_str))
        };
        Err(Error::UnknownLanguage {
            tag: tag.to_owned(),
            suggestion,
        })
    }

    /// The same pack in the language whose `text.TAG.lore` these bytes are.
    ///
    /// The pack that it gives, and those that come from that one, have it among their [`languages`](Self::languages),
    /// in place of any other file of that language.
    pub fn with_language_bytes(
        &self,
        texts: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self> {
        let language = Arc::new(Language::from_bytes(texts, self.shape())?);
        let mut pack = self.speaking(Arc::clone(&language));
        pack.added
            .retain(|earlier| !earlier.info.tag.eq_ignore_ascii_case(&language.info.tag));
        pack.added.push(language);
        Ok(pack)
    }

    /// The tag of the language that the others fall back on.
    pub fn default_language(&self) -> &str {
        &self.data.definition.info.default_language
    }

    /// The tag of the language in which texts are read, if there is one.
    pub fn language(&self) -> Option<&str> {
        self.language
            .as_ref()
            .ok()
            .map(|language| language.info.tag.as_str())
    }

    /// The tags of the languages that it can switch to, sorted: those that are installed in its folder now, and those
    /// that it was given as bytes. A stray file, such as `text.fr-old.lore`, is not a language.
    pub fn languages(&self) -> Result<Vec<String>> {
        let mut tags = match &self.data.origin {
            Origin::Folder(folder, _) => {
                folder
                    .language_files(self.built_block()?.as_ref())?
                    .installed
            }
            Origin::Bytes(languages) => languages.iter().map(|it| it.info.tag.clone()).collect(),
        };
        for language in &self.added {
            if language.info.shape == self.shape() {
                tags.push(language.info.tag.clone());
            }
        }
        tags.sort_unstable();
        tags.dedup();
        Ok(tags)
    }

    /// The tags of all the languages that it was built with, installed or not, sorted. A pack from lorepack 0.1.0 does
    /// not record them, and gives `None`.
    pub fn built_languages(&self) -> Result<Option<Vec<String>>> {
        Ok(self.built_block()?.map(|BuiltLanguages(tags)| tags))
    }

    /// The tags of the languages that it is known to have been built with, and lacks.
    #[doc(hidden)]
    pub fn missing_languages(&self) -> Result<Vec<String>> {
        let installed = self.languages()?;
        let mut tags = self
            .built_languages()?
            .unwrap_or_else(|| vec![self.default_language().to_owned()]);
        tags.retain(|tag| !installed.iter().any(|it| it.eq_ignore_ascii_case(tag)));
        Ok(tags)
    }

    /// The names of the files in its folder that are named like language files, and are not part of it.
    #[doc(hidden)]
    pub fn stray_files(&self) -> Result<Vec<String>> {
        let Origin::Folder(folder, _) = &self.data.origin else {
            return Ok(Vec::new());
        };
        let files = folder.language_files(self.built_block()?.as_ref())?;
        Ok(files
            .stray
            .iter()
            .map(|tag| names::language_file(tag))
            .collect())
    }

    pub(super) fn in_default_language(&self) -> Self {
        match (
            self.with_language(self.default_language()),
            &self.data.origin,
        ) {
            (Ok(pack), _) => pack,
            (Err(Error::UnknownLanguage { .. }), Origin::Bytes(languages)) => {
                match languages.first() {
                    Some(first) => self.speaking(Arc::clone(first)),
                    None => self.clone(),
                }
            }
            (Err(error), _) => Self {
                language: Err(Arc::new(error)),
                ..self.clone()
            },
        }
    }

    /// Carries the language of an `earlier` pack, and those that were added to it, over to this newly opened one.
    pub(super) fn in_language_of(mut self, earlier: &Self) -> Result<Self> {
        self.added.clone_from(&earlier.added);
        let Some(tag) = earlier.language() else {
            return Ok(self.in_default_language());
        };
        match self.with_language(tag) {
            // The update has dropped the language, as opposed to its file being missing.
            Err(Error::UnknownLanguage { .. }) if !self.was_built_with(tag)? => {
                Ok(self.in_default_language())
            }
            outcome => outcome,
        }
    }

    fn find_language(&self, tag: &str) -> Result<Option<Arc<Language>>> {
        if let Some(added) = self
            .added_language(tag)
            .filter(|added| added.info.shape == self.shape())
        {
            return Ok(Some(Arc::clone(added)));
        }
        match &self.data.origin {
            Origin::Folder(folder, data) => {
                if self.is_foreign(folder, tag)? {
                    folder.check_data_is(*data)?;
                    return Ok(None);
                }
                Ok(folder.language(tag, self.shape(), *data)?.map(Arc::new))
            }
            Origin::Bytes(languages) => Ok(languages
                .iter()
                .find(|language| language.info.tag == tag)
                .cloned()),
        }
    }

    /// Whether a file that is named after `tag` is known not to be part of the pack. A leftover of an earlier build can
    /// pair with the data and still have outdated texts.
    fn is_foreign(&self, folder: &Folder, tag: &str) -> Result<bool> {
        // Opening a pack asks about the default language, and should not have to read the list.
        if tag == self.default_language() {
            return Ok(false);
        }
        let Some(built) = self.built_block()? else {
            return Ok(false);
        };
        if built.0.iter().any(|it| it == tag) {
            return Ok(false);
        }
        // Its file can be the pack's own, with a name in another case.
        Ok(!folder
            .language_files(Some(&built))?
            .installed
            .iter()
            .any(|it| it == tag))
    }

    fn added_language(&self, tag: &str) -> Option<&Arc<Language>> {
        self.added
            .iter()
            .find(|language| language.info.tag.eq_ignore_ascii_case(tag))
    }

    fn was_built_with(&self, tag: &str) -> Result<bool> {
        Ok(self.built_block()?.is_some_and(|built| built.contains(tag)))
    }

    fn built_block(&self) -> Result<Option<BuiltLanguages>> {
        Ok(self.data_file().optional(0, ())?)
    }

    fn shape(&self) -> Shape {
        self.data.definition.info.shape
    }

    fn speaking(&self, language: Arc<Language>) -> Self {
        Self {
            language: Ok(language),
            ..self.clone()
        }
    }
}
