//! The tree that XML and JSON are both read into.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use bitfall::outline::{Fine, Point};

use super::{Result, fail, file};
use crate::memory;

/// How deep elements, groups and clones may nest.
const MAX_DEPTH: usize = 64;
pub(super) const MAX_ELEMENTS: usize = 1 << 21;
pub(super) const MAX_ATTRIBUTES: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Element {
    pub(super) name: String,
    pub(super) attributes: Vec<(Box<str>, Box<str>)>,
    pub(super) children: Vec<Element>,
    pub(super) text: String,
    /// In XML, counted from 1.
    pub(super) line: usize,
}

impl Element {
    /// A new element, which `count` adds to those of its file.
    pub(super) fn counted(name: &str, count: &mut usize) -> Result<Self> {
        *count += 1;
        if *count > MAX_ELEMENTS {
            fail!(TooLarge, "it has more than {MAX_ELEMENTS} elements");
        }
        Ok(Self { name: name.into(), ..Self::default() })
    }

    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if self.attributes.len() == MAX_ATTRIBUTES {
            fail!(TooLarge, "<{}> has more than {MAX_ATTRIBUTES} attributes", self.name);
        }
        if self.get(key).is_some() {
            fail!(Invalid, "<{}> gives `{key}` twice", self.name);
        }
        self.attributes.push((key.into(), value.into()));
        Ok(())
    }

    /// As [`set`](Self::set), in place of any value that it has.
    pub(super) fn replace(&mut self, key: &str, value: &str) {
        self.attributes.retain(|(its, _)| **its != *key);
        self.attributes.push((key.into(), value.into()));
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(its, _)| **its == *key).map(|(_, value)| &**value)
    }

    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// An attribute as a `T`, which `expected` describes to the user.
    pub(super) fn parsed<T: FromStr>(&self, key: &str, expected: &str) -> Result<Option<T>> {
        let Some(text) = self.get(key) else { return Ok(None) };
        match text.trim().parse() {
            Ok(value) => Ok(Some(value)),
            Err(_) => fail!(Invalid, "`{key}` is \"{text:.40}\", which is not {expected}"),
        }
    }

    pub(super) fn whole(&self, key: &str) -> Result<Option<i64>> {
        Ok(self.parsed(key, "a whole number below 2^31")?.map(|Whole::<i32>(value)| value.into()))
    }

    /// A whole number that has to be there.
    pub(super) fn required(&self, key: &str) -> Result<i64> {
        let Some(value) = self.whole(key)? else { fail!(Invalid, "`{key}` is missing") };
        Ok(value)
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<Fine>> {
        self.parsed(key, "a number")?.map(fine).transpose()
    }

    /// Two attributes as a point, each with its default.
    pub(super) fn point(&self, [x, y]: [&str; 2], default: Point) -> Result<Point> {
        Ok(Point::new(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub(super) fn flag(&self, key: &str, default: bool) -> Result<bool> {
        match self.get(key).map(str::trim) {
            None => Ok(default),
            Some("1" | "true") => Ok(true),
            Some("0" | "false") => Ok(false),
            Some(text) => fail!(Invalid, "`{key}` is \"{text:.40}\", which is not true or false"),
        }
    }
}

/// A whole number, which scripts that write JSON may spell `16.0`.
pub(super) struct Whole<T>(pub(super) T);

impl<T: FromStr> FromStr for Whole<T> {
    type Err = T::Err;
    fn from_str(text: &str) -> std::result::Result<Self, T::Err> {
        text.strip_suffix(".0").unwrap_or(text).parse().map(Self)
    }
}

/// Parsing a decimal is exactly specified, and this conversion is the last step taken in floats.
pub(super) fn fine(value: f64) -> Result<Fine> {
    if value.is_nan() || value.abs() > 1e9 {
        fail!(TooLarge, "the number {value:e} is outside -1e9 to 1e9");
    }
    Ok(Fine::from_f64(value))
}

pub(super) fn point(x: f64, y: f64) -> Result<Point> {
    Ok(Point::new(fine(x)?, fine(y)?))
}

/// A list of coordinates, set apart by commas or spaces.
pub(super) fn points<E: Display>(
    numbers: impl Iterator<Item = std::result::Result<f64, E>>,
) -> Result<Vec<Point>> {
    let mut values = Vec::new();
    for number in numbers {
        match number {
            Ok(value) => memory::push(&mut values, fine(value)?)?,
            Err(error) => fail!(Invalid, "`points` is damaged: {error}"),
        }
    }
    let (pairs, []) = values.as_chunks() else { fail!(Invalid, "`points` ends in half a point") };
    Ok(memory::collect(pairs.iter().map(|&[x, y]| Point::new(x, y)))?)
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        fail!(TooLarge, "it nests more than {MAX_DEPTH} deep");
    }
    Ok(())
}

/// A file's text: UTF-16 after its byte-order mark, else UTF-8, or failing that Latin-1.
pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    file::check_length(bytes.len() as u64, file::MAX_TEXT_BYTES)?;
    if !bytes.is_ascii() {
        memory::probe(4 * bytes.len())?;
    }
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = char::decode_utf16(rest.as_chunks().0.iter().copied().map(unit));
        units.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    Ok(match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => text.into(),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    })
}
