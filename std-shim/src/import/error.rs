//! What went wrong, and in which file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::memory::Shortage;

pub(super) type Result<T> = std::result::Result<T, ImportError>;

/// Returns an error of a kind, with a formatted cause.
macro_rules! fail {
    ($kind:ident, $($cause:tt)*) => {
        return Err($crate::import::ImportError::new(
            $crate::import::ErrorKind::$kind,
            format!($($cause)*),
        ))
    };
}
pub(super) use fail;

/// The broad cause of an [`ImportError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read.
    Read,
    /// A file is cut or damaged, or does not fit the options.
    Invalid,
    /// A file is of a format, or uses a feature, that is not read.
    Unsupported,
    /// A file is past one of the limits.
    TooLarge,
    /// The system has not the memory that a file needs.
    Memory,
}

/// Why a level could not be read. It prints as `cave.tmx: rock.tsx: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    kind: ErrorKind,
    path: Option<PathBuf>,
    message: String,
}

impl ImportError {
    pub(super) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, path: None, message }
    }

    /// Says where the fault lies. Outer places are added last.
    pub(super) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.into());
        self.within(path.display())
    }

    /// Whether the fault ends with the part that has it, so that a level can do without that part.
    pub(super) fn is_local(&self) -> bool {
        !matches!(self.kind, ErrorKind::TooLarge | ErrorKind::Memory)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, which may be one that the level refers to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

impl From<Shortage> for ImportError {
    fn from(shortage: Shortage) -> Self {
        Self::new(ErrorKind::Memory, format!("reading it {shortage}"))
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Messages quote files, whose control characters must not reach a terminal.
        crate::printable::Printable(&self.message).fmt(f)
    }
}

impl std::error::Error for ImportError {}
