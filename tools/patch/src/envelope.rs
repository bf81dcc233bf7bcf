//! What surrounds the contents of a patch or a bundle: a magic number, a version and a checksum.

use std::path::Path;

use lorepack_format::MAX_FILE_LEN;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, FolderError, hash};

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, FolderError> {
    lorepack_folder::read_file(path, MAX_FILE_LEN).map_err(|cause| FolderError::Read {
        path: path.to_owned(),
        cause,
    })
}

pub(crate) fn seal(magic: &[u8], version: u16, contents: &impl Serialize) -> Vec<u8> {
    let encoded =
        postcard::to_allocvec(contents).expect("strings, numbers and lists always serialize");
    [magic, &version.to_le_bytes(), &encoded, &hash(&encoded)].concat()
}

/// Splits what follows a magic number into its version, from 1 to `newest`, and the rest.
pub(crate) fn version(after_magic: &[u8], newest: u16) -> Result<(u16, &[u8]), Error> {
    let (version, rest) = after_magic.split_first_chunk().ok_or(Error::Damaged)?;
    let version = u16::from_le_bytes(*version);
    if !(1..=newest).contains(&version) {
        return Err(Error::UnknownVersion {
            found: version,
            known: newest,
        });
    }
    Ok((version, rest))
}

/// Checks and decodes what follows a version.
pub(crate) fn contents<T: DeserializeOwned>(after_version: &[u8]) -> Result<T, Error> {
    let (encoded, checksum) = after_version.split_last_chunk().ok_or(Error::Damaged)?;
    if hash(encoded) != *checksum {
        return Err(Error::Damaged);
    }
    postcard::from_bytes(encoded).map_err(|_| Error::Damaged)
}
