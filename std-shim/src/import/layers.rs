//! Picks layers by name.

use super::{Result, fail};

/// How many of a file's names an error lists.
const LISTED: usize = 24;

pub(super) struct Picker<'a> {
    wanted: &'a [String],
    found: Vec<bool>,
    seen: Vec<String>,
}

impl<'a> Picker<'a> {
    pub(super) fn new(wanted: &'a [String]) -> Self {
        Self { wanted, found: vec![false; wanted.len()], seen: Vec::new() }
    }

    /// Whether visible layers at the top are read without being named.
    pub(super) fn takes_all(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Notes a layer of the file, and tells whether it was asked for.
    pub(super) fn picks(&mut self, name: &str) -> bool {
        if self.seen.len() < LISTED && !name.is_empty() {
            self.seen.push(format!("\"{name:.40}\""));
        }
        let matches = self.wanted.iter().zip(&mut self.found).filter(|(its, _)| *its == name);
        matches.map(|(_, found)| *found = true).count() > 0
    }

    /// Fails if a name matched nothing.
    pub(super) fn finish(&self) -> Result<()> {
        if let Some((name, _)) = self.wanted.iter().zip(&self.found).find(|(_, found)| !**found) {
            let more = if self.seen.len() == LISTED { ", ..." } else { "" };
            let seen = self.seen.join(", ");
            fail!(Invalid, "it has no layer named \"{name}\"; its names are [{seen}{more}]");
        }
        Ok(())
    }
}
