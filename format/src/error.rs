//! The errors that decoding can give.

/// The result of decoding.
pub type Result<T> = std::result::Result<T, Error>;

/// A file that cannot be read as part of a pack.
// Boxed so that a `Result` on the lookup path fits in registers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {}", .0.file, .0.fault)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: String,
    fault: Fault,
}

impl Error {
    #[cold]
    pub(crate) fn new(file: &str, fault: Fault) -> Self {
        let file = file.to_owned();
        Self(Box::new(Details { file, fault }))
    }

    /// The name under which the file was opened.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// What is wrong with the file.
    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each variant's message explains it and its fields"
)]
pub enum Fault {
    #[error("is not a lorepack file")]
    NotAPack,
    #[error("is a {found} file, where a {expected} file is needed")]
    WrongKind {
        expected: crate::FileKind,
        found: crate::FileKind,
    },
    #[error(
        "has format version {found}, and this reader knows versions up to {known}: update lorepack"
    )]
    NewerVersion { found: u16, known: u16 },
    #[error("needs features that this reader lacks ({bits:#x}): update lorepack")]
    UnknownFeatures { bits: u32 },
    #[error("is damaged: it has {found} bytes instead of {expected}")]
    WrongLength { expected: u64, found: u64 },
    #[error("is damaged: the page at byte {offset} fails its checksum")]
    Checksum { offset: usize },
    #[error("is damaged near byte {offset}: {what}")]
    Malformed { offset: usize, what: &'static str },
}
