//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};
use crate::interrupt;

/// Where an output goes. A regular file is written beside its place and renamed by [`commit`].
/// Devices and pipes are written as they are.
pub(crate) struct Destination {
    name: String,
    file: BufWriter<File>,
    draft: Option<Draft>,
}

/// A temporary file, which is removed unless it has been renamed.
struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = interrupt::drafts();
        if let Some(index) = drafts.iter().position(|path| *path == self.path) {
            let _ = fs::remove_file(drafts.swap_remove(index));
        }
    }
}

/// Opens outputs. No two may be one file, and none may be one of `inputs`.
pub(crate) fn open<'a>(
    paths: impl IntoIterator<Item = &'a Path>,
    inputs: &[PathBuf],
) -> Result<Vec<Destination>> {
    let inputs = inputs.iter().filter_map(|path| path.canonicalize().ok());
    let mut taken: Vec<_> = inputs.map(|path| (path, "an input")).collect();
    let open = |path: &Path| {
        let file =
            Destination::open(path).map_err(|error| Failure::write(path.display(), &error))?;
        if let Some(Draft { target, .. }) = &file.draft {
            if let Some((_, other)) = taken.iter().find(|(path, _)| path == target) {
                let name = &file.name;
                return Err(Failure::input(format!(
                    "{name}: cannot be written: it is also {other}"
                )));
            }
            taken.push((target.clone(), "another output"));
        }
        Ok(file)
    };
    paths.into_iter().map(open).collect()
}

/// Puts finished files in their places. None is moved until all have been written out.
pub(crate) fn commit(mut files: Vec<Destination>) -> Result<()> {
    for file in &mut files {
        file.write_out().map_err(|error| file.failure(&error))?;
    }
    // Held throughout, so that an interrupt cannot come between two renames.
    let mut drafts = interrupt::drafts();
    for file in &files {
        if let Some(Draft { path, target }) = &file.draft {
            fs::rename(path, target).map_err(|error| file.failure(&error))?;
            drafts.retain(|draft| draft != path);
        }
    }
    Ok(())
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        let (file, draft) = match fs::metadata(path) {
            Ok(old) if let Some(stream) = standard_stream(&old) => (stream, None),
            // A folder fails here, with the system's own words.
            Ok(old)
                if !old.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc") =>
            {
                (File::options().append(true).open(path)?, None)
            }
            Ok(old) => {
                // A rename would replace even a file that is read-only.
                File::options().append(true).open(path)?;
                let (file, draft) = Draft::create(path)?;
                // Some file systems have no permissions to keep.
                let _ = file.set_permissions(old.permissions());
                (file, Some(draft))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Draft::create(path).map(|(file, draft)| (file, Some(draft)))?
            }
            Err(error) => return Err(error),
        };
        Ok(Self { name: path.display().to_string(), file: BufWriter::new(file), draft })
    }

    fn write_out(&mut self) -> io::Result<()> {
        self.flush()?;
        if self.draft.is_none() {
            return Ok(());
        }
        // A network file system or a quota may report a full disk only now.
        match self.file.get_ref().sync_data() {
            Err(error)
                if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) =>
            {
                Ok(())
            }
            result => result,
        }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn failure(&self, error: &io::Error) -> Failure {
        Failure::write(&self.name, error)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Draft {
    fn create(path: &Path) -> io::Result<(File, Self)> {
        let target = resolve(path)?;
        interrupt::watch()?;
        let mut drafts = interrupt::drafts();
        let mut attempt = 0;
        loop {
            let path = target.with_file_name(format!(".bitfall-{}-{attempt}", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                file => {
                    let file = file?;
                    drafts.push(path.clone());
                    return Ok((file, Self { path, target }));
                }
            }
        }
    }
}

/// The full path of the file that `path` leads to, through any links. It need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    // The system has just followed these links, so they hold no loop.
    while let Ok(next) = fs::read_link(&path) {
        path.pop();
        path.push(next);
    }
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !is_folder => Ok(folder.canonicalize()?.join(name)),
        _ => Err(ErrorKind::IsADirectory.into()),
    }
}

/// Standard output or error, if that is what `file` is. Sharing the descriptor keeps what is
/// written in order, even where the stream leads to a regular file.
#[cfg(unix)]
fn standard_stream(file: &fs::Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let is_it = |other: fs::Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
    [io::stdout().as_fd(), io::stderr().as_fd()]
        .into_iter()
        .filter_map(|stream| stream.try_clone_to_owned().ok().map(File::from))
        .find(|stream| stream.metadata().is_ok_and(is_it))
}

#[cfg(not(unix))]
fn standard_stream(_file: &fs::Metadata) -> Option<File> {
    None
}
