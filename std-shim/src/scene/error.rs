//! What is wrong with a scene, and where.

use std::fmt;

use crate::memory::Shortage;

/// Why a scene was refused. It prints as `cave.toml:12: material.spark.mass: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    file: String,
    line: Option<usize>,
    key: String,
    cause: String,
}

impl SceneError {
    /// A fault of the file as a whole.
    pub(super) fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, key: String::new(), cause: cause.to_string() }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The key at fault, such as `cloud[0].speed`.
    pub fn key(&self) -> Option<&str> {
        Some(self.key.as_str()).filter(|key| !key.is_empty())
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let key = self.key().map(|key| format!(" {key}:")).unwrap_or_default();
        let message = format!("{}{line}:{key} {}", self.file, self.cause);
        write!(f, "{}", crate::printable::Printable(&message))
    }
}

impl std::error::Error for SceneError {}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// A [`SceneError`] that does not know its file yet.
#[derive(Debug)]
pub(super) struct Fault {
    /// In bytes from the start of the text.
    pub(super) offset: Option<usize>,
    pub(super) key: String,
    pub(super) cause: String,
}

impl From<Shortage> for Fault {
    fn from(shortage: Shortage) -> Self {
        Self { offset: None, key: String::new(), cause: format!("reading it {shortage}") }
    }
}

impl Fault {
    pub(super) fn in_file(self, file: &str, text: &[u8]) -> SceneError {
        let line = |offset| 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        let Self { offset, key, cause } = self;
        SceneError { file: file.into(), line: offset.map(line), key, cause }
    }
}

/// The user's text, cut to a length that suits a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The end of a message about a name that is none of `known`.
pub(super) fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let name = excerpt(name).to_lowercase();
    let distance = |other| (strsim::osa_distance(&name, &excerpt(other)), other);
    match known.clone().map(distance).min() {
        Some((distance, near)) if distance <= name.len().div_ceil(4) => {
            format!("did you mean `{}`?", excerpt(near))
        }
        Some(_) => format!("known: {}", known.take(24).map(excerpt).collect::<Vec<_>>().join(", ")),
        None => "the scene defines none".into(),
    }
}
