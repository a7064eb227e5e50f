//! A release's samples are never renewed.

use std::fs;
use std::path::Path;

use twox_hash::XxHash64;

/// A hash of the names and contents of all that is under `path`.
fn hash(path: &Path, seed: u64) -> u64 {
    let seed = XxHash64::oneshot(seed, path.file_name().unwrap().as_encoded_bytes());
    if path.is_file() {
        return XxHash64::oneshot(seed, &fs::read(path).unwrap());
    }
    let mut entries: Vec<_> = fs::read_dir(path).unwrap().map(|e| e.unwrap().path()).collect();
    entries.sort();
    entries.iter().fold(seed, |seed, entry| hash(entry, seed))
}

#[test]
fn the_files_are_those_of_the_release() {
    let found = hash(&super::path(""), 0);
    assert_eq!(
        found, 16239237009241448895,
        "restore tests/samples/0.1, and mend what no longer reads it"
    );
}
