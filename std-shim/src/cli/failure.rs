//! Why the command stopped, and with what exit status.

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use bitfall_std::scene::SceneError;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Asks for `bytes` and gives them back, before work that takes at most that many and would abort.
pub(crate) fn check_memory(what: &str, bytes: usize) -> Result<()> {
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(bytes).map_err(|_| Failure::memory(what, bytes as u64))?;
    std::hint::black_box(room);
    Ok(())
}

#[derive(Debug)]
pub(crate) struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// Bad input, or a failed read or write.
    pub(crate) fn input(message: impl Display) -> Self {
        Self { message: message.to_string(), status: 2 }
    }

    /// Two things that should be the same are not.
    pub(crate) fn mismatch(message: impl Display) -> Self {
        Self { message: message.to_string(), status: 1 }
    }

    /// Bad arguments.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::input(format!("{message}; see `bitfall --help`"))
    }

    pub(crate) fn memory(what: impl Display, bytes: u64) -> Self {
        let mib = bytes.div_ceil(1 << 20);
        Self::input(format!("{what}: needs {mib} MiB of memory, which the system refused"))
    }

    pub(crate) fn write(file: impl Display, error: &io::Error) -> Self {
        Self::input(format!("{file}: cannot be written: {error}"))
    }

    pub(crate) fn status(&self) -> ExitCode {
        self.status.into()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<lexopt::Error> for Failure {
    fn from(error: lexopt::Error) -> Self {
        Self::usage(error)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::input(error)
    }
}
