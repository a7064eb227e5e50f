//! JSON, taken apart one level at a time. Numbers stay text until they are needed, and so round
//! exactly as they do in XML.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::element::{self, Whole};
use super::{ErrorKind, ImportError, Property, Result, fail};
use crate::memory;

/// An object's members.
pub(super) struct Fields<'a>(pub(super) BTreeMap<String, &'a RawValue>);

/// The root of a file.
pub(super) fn parse(text: &str) -> Result<Fields<'_>> {
    check_cost(text)?;
    match serde_json::from_str(text) {
        Ok(fields) => Ok(Fields(fields)),
        // A number that the end of the file breaks off counts as a syntax error.
        Err(error) if error.is_eof() || text.ends_with(['.', 'e', 'E', '+', '-']) => {
            fail!(Invalid, "the JSON is cut short at line {}", error.line())
        }
        Err(error) => Err(explain(error)),
    }
}

/// Refuses deep nesting at once, and asks for the memory of a tree of all that the text holds.
fn check_cost(text: &str) -> Result<()> {
    let mut cost = 2 * text.len();
    for (mark, depth) in marks(text) {
        // A group is an object in a list, and a property may nest as deep again.
        element::check_depth(depth / 4)?;
        cost = cost.saturating_add(match mark {
            b':' => 112,
            b'{' | b'[' => 256,
            _ => 0,
        });
    }
    Ok(memory::probe(cost)?)
}

/// The bytes outside strings, each with the number of brackets that are open after it.
fn marks(text: &str) -> impl Iterator<Item = (u8, usize)> {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    text.bytes().filter_map(move |byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        (!in_string).then_some((byte, depth))
    })
}

fn explain(error: serde_json::Error) -> ImportError {
    ImportError::new(ErrorKind::Invalid, format!("the JSON is damaged: {:.200}", error.to_string()))
}

/// A string's content, or any other value as it is written.
pub(super) fn string(value: &RawValue) -> Result<String> {
    match value.get() {
        text if text.starts_with('"') => serde_json::from_str(text).map_err(explain),
        text => Ok(text.into()),
    }
}

pub(super) fn object<'a>(key: &str, value: &'a RawValue) -> Result<Fields<'a>> {
    let Ok(fields) = serde_json::from_str(value.get()) else {
        fail!(Invalid, "`{key}` holds {:.40} where an object belongs", value.get());
    };
    Ok(Fields(fields))
}

pub(super) fn list<'a>(key: &str, value: &'a RawValue) -> Result<Vec<&'a RawValue>> {
    let text = value.get();
    // A short list is not worth counting.
    if text.len() > 1 << 16 {
        memory::probe(32 * marks(text).filter(|&mark| mark == (b',', 1)).count())?;
    }
    let Ok(items) = serde_json::from_str(text) else { fail!(Invalid, "`{key}` is not a list") };
    Ok(items)
}

/// Any value, `depth` deep in a property.
pub(super) fn property(value: &RawValue, depth: usize) -> Result<Property> {
    element::check_depth(depth)?;
    let inner = |value| property(value, depth + 1);
    Ok(match value.get().as_bytes()[0] {
        b'n' => Property::Null,
        first @ (b't' | b'f') => Property::Flag(first == b't'),
        b'"' => Property::Text(string(value)?),
        b'[' => {
            let items = list("value", value)?;
            memory::probe(96 * items.len())?;
            Property::List(items.into_iter().map(inner).collect::<Result<_>>()?)
        }
        b'{' => {
            let members = object("value", value)?.0.into_iter();
            Property::Table(
                members.map(|(name, value)| Ok((name, inner(value)?))).collect::<Result<_>>()?,
            )
        }
        _ => Property::number(value.get()),
    })
}

impl<'a> Fields<'a> {
    /// A member, unless it is missing or null.
    pub(super) fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|value| value.get() != "null")
    }

    /// Empty if it is missing.
    pub(super) fn text(&self, key: &str) -> Result<String> {
        self.get(key).map_or(Ok(String::new()), string)
    }

    pub(super) fn whole(&self, key: &str) -> Result<Option<i64>> {
        let parse = |value: &RawValue| match value.get().parse() {
            Ok(Whole::<i32>(whole)) => Ok(whole.into()),
            Err(_) => {
                fail!(Invalid, "`{key}` is {:.40}, not a whole number below 2^31", value.get())
            }
        };
        self.get(key).map(parse).transpose()
    }

    pub(super) fn required(&self, key: &str) -> Result<i64> {
        let Some(value) = self.whole(key)? else { fail!(Invalid, "`{key}` is missing") };
        Ok(value)
    }

    /// The objects of a list, which may be missing.
    pub(super) fn objects(
        &self,
        key: &'static str,
    ) -> Result<impl Iterator<Item = Result<Self>> + use<'a>> {
        let items = self.get(key).map_or(Ok(Vec::new()), |value| list(key, value))?;
        Ok(items.into_iter().map(move |item| object(key, item)))
    }
}
