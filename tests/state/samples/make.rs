//! Writes the samples, once.

use std::{fs, io};

use super::{frames, path, recordings, states};

const HEADER: &str = include_str!("../../../core/ffi/include/bitfall.h");

/// Fails if the folder exists.
fn write_new(folder: &std::path::Path, files: &[(&str, Vec<u8>)]) -> io::Result<()> {
    fs::create_dir(folder)?;
    files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
}

#[test]
#[ignore = "it writes the samples, and is run once for a release"]
fn all() {
    assert!(env!("CARGO_PKG_VERSION").starts_with("0.1."), "only release 0.1 may write these");
    let code = HEADER.lines().filter(|line| !line.is_empty() && !line.trim().starts_with("//"));
    let header = code.flat_map(|line| [line, "\n"]).collect::<String>().into_bytes();
    let files = [states::make(), recordings::make(), frames::make(), vec![("bitfall.h", header)]];
    write_new(&path("made"), &files.concat()).expect("samples are never overwritten");
}

#[test]
fn nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let made = folder.path().join("made");
    write_new(&made, &[("a", vec![1])]).unwrap();
    assert!(write_new(&made, &[("a", vec![2])]).is_err());
    assert_eq!(fs::read(made.join("a")).unwrap(), [1]);
}
