//! What a user should know of a file that was read.

use std::fmt::Display;

use crate::printable::Printable;

/// How many causes are told, and how many places of each.
const MAX_CAUSES: usize = 32;
const MAX_PLACES: usize = 4;

/// One line for each cause, however many things have it.
#[derive(Default)]
pub(super) struct Warnings {
    causes: Vec<Cause>,
    untold: usize,
}

struct Cause {
    text: String,
    places: Vec<String>,
    has_more: bool,
}

impl Warnings {
    /// Of the file as a whole.
    pub(super) fn say(&mut self, cause: &str) {
        self.add("", cause);
    }

    pub(super) fn add(&mut self, place: impl Display, cause: &str) {
        let is_full = self.causes.len() == MAX_CAUSES;
        match self.causes.iter_mut().find(|known| known.text == cause) {
            Some(known) if known.has_more => {}
            Some(known) => match place.to_string() {
                place if known.places.contains(&place) => {}
                _ if known.places.len() == MAX_PLACES => known.has_more = true,
                place => known.places.push(place),
            },
            None if is_full => self.untold += 1,
            None => {
                let places = vec![place.to_string()];
                self.causes.push(Cause { text: cause.into(), places, has_more: false });
            }
        }
    }

    /// Takes over the warnings of a file that this one refers to.
    pub(super) fn adopt(&mut self, file: impl Display, inner: Self) {
        for Cause { text, .. } in inner.causes {
            self.add(&file, &text);
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let line = |Cause { text, places, has_more }: &Cause| {
            let (places, more) = (places.join(", "), if *has_more { " and more" } else { "" });
            let colon = if places.is_empty() { "" } else { ": " };
            Printable(&format!("{places}{more}{colon}{text}")).to_string()
        };
        let rest = (self.untold > 0).then(|| format!("{} more warnings are left out", self.untold));
        self.causes.iter().map(line).chain(rest)
    }
}
