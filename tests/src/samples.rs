//! What each version wrote and read, in `tests/samples`.

use std::fs;
use std::path::{Path, PathBuf};

use twox_hash::XxHash64;

/// The folder of the version that is being built.
pub const CURRENT: &str =
    concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));

/// Each released version with the [`hash`] of its folder, oldest first.
pub fn releases() -> impl Iterator<Item = (&'static str, u64)> {
    let rows = include_str!("../samples/releases.txt").lines().filter(|row| !row.starts_with('#'));
    rows.map(|row| match row.split(' ').collect::<Vec<_>>()[..] {
        [version, _commit, hash] => (version, hash.parse().unwrap()),
        _ => panic!("releases.txt has the row `{row}`"),
    })
}

/// The folder of a version.
pub fn folder(version: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(version)
}

/// One of its files.
pub fn read(version: &str, name: &str) -> Vec<u8> {
    fs::read(folder(version).join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// A hash of the names and contents of all that is under `path`.
pub fn hash(path: &Path, seed: u64) -> u64 {
    let seed = XxHash64::oneshot(seed, path.file_name().unwrap().as_encoded_bytes());
    if path.is_file() {
        return XxHash64::oneshot(seed, &fs::read(path).unwrap());
    }
    let mut entries: Vec<_> = fs::read_dir(path).unwrap().map(|e| e.unwrap().path()).collect();
    entries.sort();
    entries.iter().fold(seed, |seed, entry| hash(entry, seed))
}
