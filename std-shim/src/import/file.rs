//! Reads files within limits, and finds the files that they refer to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{ErrorKind, Format, ImportError, Result, fail};
use crate::memory;

pub(super) const MAX_TEXT_BYTES: u64 = 64 << 20;
const MAX_IMAGE_BYTES: u64 = 1 << 30;

/// Where a file's references start from. A level in memory has none.
pub(super) type Folder<'a> = Option<&'a Path>;

/// The local file that a reference names.
pub(super) fn resolve(folder: Folder, link: &str) -> Result<PathBuf> {
    let link = link.replace('\\', "/");
    // On Windows, opening //host/share would reach out to that host.
    if link.contains("://") || link.starts_with("//") || link.starts_with("/??/") {
        fail!(Unsupported, "it refers to \"{link:.200}\"; nothing is fetched from a network");
    }
    let Some(folder) = folder else {
        fail!(Read, "it refers to \"{link:.200}\", but was not itself read from a file");
    };
    Ok(folder.join(link))
}

/// The bytes of a regular file, if it is no longer than its format may be.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable =
        |error: io::Error| ImportError::new(ErrorKind::Read, format!("cannot be read: {error}"));
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        fail!(Read, "cannot be read: it is not a regular file");
    }
    let mut file = File::open(path).map_err(unreadable)?.take(4);
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    let is_image = Format::of(&bytes).is_some_and(Format::is_image);
    let limit = if is_image { MAX_IMAGE_BYTES } else { MAX_TEXT_BYTES };
    check_length(metadata.len(), limit)?;
    memory::reserve(&mut bytes, metadata.len() as usize)?;
    file.set_limit(metadata.len());
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub(super) fn check_length(length: u64, limit: u64) -> Result<()> {
    if length > limit {
        fail!(TooLarge, "it is {length} bytes long; the limit is {} MiB", limit >> 20);
    }
    Ok(())
}
