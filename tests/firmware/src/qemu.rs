//! The host, reached by semihosting.

use core::fmt;

use bitfall::state::{FormatError, Source};
use semihosting::fs::File;
use semihosting::io::Read;
pub use semihosting::process::exit;

/// Writes to standard output.
pub fn print(text: fmt::Arguments<'_>) {
    semihosting::print!("{text}");
}

/// The file `input` in the host's working folder.
pub fn input() -> impl Source {
    let mut file = File::open(c"input");
    move |buffer: &mut [u8]| {
        let read = file.as_mut().ok().and_then(|file| file.read(buffer).ok());
        read.ok_or(FormatError::ReadFailed)
    }
}
