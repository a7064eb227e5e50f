//! Where two things first differ, in words.

use core::fmt;

use crate::value::version::Version;
use crate::value::wire::{Value, Visitor, Wire};

/// The most names that lead to a number.
const DEPTH: usize = 6;

/// Which of a world's things is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// There is only one, or all are meant.
    Whole,
    /// Counted from 0.
    Index(u32),
    /// At x and y.
    Pixel(u16, u16),
}

/// The first field in which two worlds or two commands differ. It prints as, say,
/// `particle 3, velocity.x: 1.5 against 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference {
    /// What kind of thing differs: `"world"`, `"particle"`, `"terrain"` and so on.
    pub thing: &'static str,
    /// Which one.
    pub place: Place,
    /// The field's contents in the first and in the second.
    pub values: [Value; 2],
    /// Unused names are empty.
    path: [&'static str; DEPTH],
}

impl Difference {
    /// The names that lead to the field, outermost first. There are none if the two things are of
    /// different kinds.
    pub fn field(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.path.into_iter().filter(|name| !name.is_empty())
    }

    pub(crate) fn new(
        thing: &'static str,
        place: Place,
        field: &'static str,
        values: [Value; 2],
    ) -> Self {
        let mut path = [""; DEPTH];
        path[0] = field;
        Self { thing, place, values, path }
    }

    pub(crate) fn between<T: Wire>(
        thing: &'static str,
        index: Option<u32>,
        items: [&T; 2],
    ) -> Option<Self> {
        let place = index.map_or(Place::Whole, Place::Index);
        // Up to the first difference, both have the same fields.
        (0..=u8::MAX)
            .map_while(|nth| Pick::of(items[0], nth).zip(Pick::of(items[1], nth)))
            .find(|(first, second)| first.1 != second.1)
            .map(|((mut path, first), (_, second))| {
                // A slot names what it holds, which `thing` has done already.
                if path[0] == thing && !path[1].is_empty() {
                    path[0] = "";
                }
                Self { thing, place, values: [first, second], path }
            })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.thing)?;
        match self.place {
            Place::Whole => {}
            Place::Index(index) => write!(f, " {index}")?,
            Place::Pixel(x, y) => write!(f, " pixel ({x}, {y})")?,
        }
        for (depth, name) in self.field().enumerate() {
            write!(f, "{}{name}", if depth == 0 { ", " } else { "." })?;
        }
        write!(f, ": {} against {}", self.values[0], self.values[1])
    }
}

/// Finds one of a value's numbers, with its names.
struct Pick {
    /// Numbers still to pass over.
    skip: i32,
    depth: usize,
    /// The newest, so that every field is shown.
    version: Version,
    path: [&'static str; DEPTH],
    found: Option<([&'static str; DEPTH], Value)>,
}

impl Pick {
    fn of(item: &impl Wire, nth: u8) -> Option<([&'static str; DEPTH], Value)> {
        let version = Version::new(u16::MAX);
        let mut pick = Self { skip: nth.into(), depth: 0, version, path: [""; DEPTH], found: None };
        item.put(&mut pick);
        pick.found
    }

    fn under(&mut self, name: &'static str, visit: impl FnOnce(&mut Self)) {
        let depth = self.depth;
        self.path.get_mut(depth).into_iter().for_each(|slot| *slot = name);
        self.depth += 1;
        visit(self);
        self.depth = depth;
        self.path.get_mut(depth).into_iter().for_each(|slot| *slot = "");
    }
}

impl Visitor for Pick {
    fn version(&mut self) -> &mut Version {
        &mut self.version
    }

    fn number<const N: usize>(&mut self, _: [u8; N], value: Value) {
        if self.skip == 0 {
            self.found = Some((self.path, value));
        }
        self.skip -= 1;
    }

    fn field(&mut self, name: &'static str, value: &impl Wire) {
        self.under(name, |pick| value.put(pick));
    }

    fn packed<const N: usize>(&mut self, _: [u8; N], parts: &[(&'static str, Value)]) {
        for &(name, value) in parts {
            self.under(name, |pick| pick.number([], value));
        }
    }
}
