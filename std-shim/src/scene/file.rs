//! Where a scene's text comes from.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::Fault;
use super::{BuiltIn, SceneError};
use crate::memory;

pub(super) const MAX_BYTES: u64 = 64 << 20;
pub(super) const TOO_LONG: &str = "it is longer than the limit of 64 MiB";

/// Decides what a scene is called, and where the files that it names are.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    File(&'a Path),
    BuiltIn(&'a BuiltIn),
    Memory,
    /// Its name, and the files that it may name.
    Bytes(&'a str, &'a [(&'a str, &'a [u8])]),
}

impl Origin<'_> {
    pub(super) fn name(self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::BuiltIn(scene) => scene.name.into(),
            Self::Bytes(name, _) => name.into(),
            Self::Memory => "scene".into(),
        }
    }
}

/// The text of a file or a pipe. It stops reading one byte past the limit.
pub(super) fn read(path: &Path) -> Result<String, SceneError> {
    let refuse = |cause: &str| SceneError::new(path.display(), cause);
    let unreadable = |error| refuse(&format!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    let length = file.metadata().map_err(unreadable)?.len();
    if length <= MAX_BYTES {
        memory::reserve(&mut bytes, length as usize)
            .map_err(|it| refuse(&format!("reading it {it}")))?;
    }
    if length > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES
    {
        return Err(refuse(TOO_LONG));
    }
    text(bytes, Origin::File(path))
}

pub(super) fn text(bytes: Vec<u8>, origin: Origin<'_>) -> Result<String, SceneError> {
    let refuse = |cause: &str| SceneError::new(origin.name(), cause);
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, ..]) {
        return Err(refuse("it is UTF-16 or not text; save a scene as UTF-8"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let offset = Some(error.utf8_error().valid_up_to());
        let cause = "it is not UTF-8 text; a scene is a TOML file".into();
        Fault { offset, key: String::new(), cause }.in_file(&origin.name(), error.as_bytes())
    })
}
