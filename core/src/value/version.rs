//! Versions of the byte format. Each block is written in the lowest one that holds its contents.

/// The newest version of the byte format of states and recordings that this build reads.
pub const VERSION: u16 = 2;

/// Unit tests make up the two versions to come.
pub(crate) const NEWEST: u16 = VERSION + if cfg!(test) { 2 } else { 0 };

/// The version of a block that is being written or read.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    /// That in which its bytes are laid out.
    pub(crate) stated: u16,
    /// The lowest that holds what has been met so far.
    pub(crate) needed: u16,
}

impl Version {
    pub(crate) const fn new(stated: u16) -> Self {
        Self { stated, needed: 1 }
    }

    /// Notes something that earlier versions cannot hold.
    #[inline]
    pub(crate) fn need(&mut self, since: u16) {
        if since > 1 {
            self.needed = self.needed.max(since);
        }
    }
}

/// Checks the version that brought something. Call it in a `const`.
pub(crate) const fn known(since: u16) -> u16 {
    assert!(1 <= since && since <= NEWEST, "raise `VERSION`, in value/version.rs");
    since
}
