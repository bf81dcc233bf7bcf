//! Tells a file apart from one that replaces it.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileIdentity {
    pub len: u64,
    modified: Option<SystemTime>,
    /// The file system's number for it. Two builds can give files of the same length within one
    /// tick of the clock.
    number: u64,
}

impl FileIdentity {
    fn new(metadata: &fs::Metadata, number: u64) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            number,
        }
    }
}

#[cfg(not(windows))]
impl FileIdentity {
    pub fn of_file(file: &File) -> io::Result<Self> {
        Ok(Self::from_metadata(&file.metadata()?))
    }

    pub fn of_path(path: &Path) -> io::Result<Self> {
        Ok(Self::from_metadata(&fs::metadata(path)?))
    }

    fn from_metadata(metadata: &fs::Metadata) -> Self {
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(metadata);
        #[cfg(not(unix))]
        let number = 0;
        Self::new(metadata, number)
    }
}

#[cfg(windows)]
impl FileIdentity {
    pub fn of_file(file: &File) -> io::Result<Self> {
        let number = winapi_util::file::information(file)?.file_index();
        Ok(Self::new(&file.metadata()?, number))
    }

    pub fn of_path(path: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;

        // With no access asked for, the file opens whatever other programs are doing with it.
        Self::of_file(&File::options().access_mode(0).open(path)?)
    }
}
