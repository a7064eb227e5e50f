//! Finds what the options name: the layers to read, and the things that are given a role.

use std::collections::BTreeSet;

use super::{Options, Result, Role, fail};

/// How many of a file's names an error lists.
const LISTED: usize = 24;

pub(super) struct Picker<'a> {
    options: &'a Options,
    wanted: BTreeSet<&'a str>,
    layers: Search<'a>,
    roles: Search<'a>,
}

/// The names that have matched, and the first few of the file.
#[derive(Default)]
struct Search<'a> {
    found: BTreeSet<&'a str>,
    seen: Vec<String>,
}

impl<'a> Search<'a> {
    fn note(&mut self, name: &str, found: Option<&'a str>, is_needed: bool) {
        self.found.extend(found);
        if is_needed && self.seen.len() < LISTED && !name.is_empty() {
            let quoted = format!("\"{name:.40}\"");
            if !self.seen.contains(&quoted) {
                self.seen.push(quoted);
            }
        }
    }

    fn finish(&self, mut asked: impl Iterator<Item = &'a String>, lack: &str) -> Result<()> {
        if let Some(name) = asked.find(|name| !self.found.contains(name.as_str())) {
            let more = if self.seen.len() == LISTED { ", ..." } else { "" };
            let seen = self.seen.join(", ");
            fail!(Invalid, "{lack} named \"{name:.200}\"; its names are [{seen}{more}]");
        }
        Ok(())
    }
}

impl<'a> Picker<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let wanted = options.layers.iter().map(String::as_str).collect();
        Self { options, wanted, layers: Search::default(), roles: Search::default() }
    }

    /// Whether visible layers at the top are read without being named.
    pub(super) fn takes_all(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Whether the options name anything, which may be hidden.
    pub(super) fn has_names(&self) -> bool {
        !self.wanted.is_empty() || !self.options.roles.is_empty()
    }

    /// Notes a layer of the file, and tells whether it was asked for.
    pub(super) fn picks(&mut self, name: &str) -> bool {
        let found = self.wanted.get(name).copied();
        self.layers.note(name, found, !self.wanted.is_empty());
        found.is_some()
    }

    /// Notes the names of one thing, and gives the role of the first that has one.
    pub(super) fn role<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Option<Role> {
        let mut first = None;
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let entry = self.options.roles.get_key_value(name);
            self.roles.note(
                name,
                entry.map(|(name, _)| name.as_str()),
                !self.options.roles.is_empty(),
            );
            first = first.or(entry.map(|(_, &role)| role));
        }
        first
    }

    /// Fails if a name matched nothing.
    pub(super) fn finish(&self) -> Result<()> {
        self.layers.finish(self.options.layers.iter(), "it has no layer")?;
        self.roles.finish(self.options.roles.keys(), "for `roles`, it has nothing")
    }
}
