//! Points and areas, given in numbers or as a marker of the terrain's map.

use std::collections::BTreeMap;

use bitfall::{Angle, Scalar, Vec2};
use unicode_normalization::UnicodeNormalization;

use super::error::{Result, excerpt, hint};
use super::value::{COORDINATE, Value};
use crate::import::Marker;

pub(super) struct Places {
    markers: Vec<Marker>,
    /// By name, by type and by `#id`: the first marker that has it, and how many do.
    indices: [BTreeMap<String, (usize, usize)>; 3],
}

impl Places {
    pub(super) fn new(markers: Vec<Marker>) -> Self {
        Self { markers, indices: Default::default() }
    }

    pub(super) fn into_markers(self) -> Vec<Marker> {
        self.markers
    }

    pub(super) fn point(&mut self, value: Value<'_>) -> Result<Vec2> {
        self.marker(value)?.map_or_else(|| value.vector(COORDINATE), |marker| Ok(marker.center))
    }

    /// A rectangle's top left corner and its size.
    pub(super) fn area(&mut self, value: Value<'_>) -> Result<(Vec2, Vec2)> {
        let Some(&Marker { center, size, angle, .. }) = self.marker(value)? else {
            return value.area();
        };
        if angle != Angle::ZERO && size != Vec2::ZERO {
            return Err(value.fault("the marker is turned, and an area cannot be; use `position`"));
        }
        let half = |length: Scalar| Scalar::from_raw(length.raw() / 2);
        let size = Vec2::new(size.x.abs(), size.y.abs());
        Ok((center - Vec2::new(half(size.x), half(size.y)), size))
    }

    /// `None` if the value is not a name.
    fn marker(&mut self, value: Value<'_>) -> Result<Option<&Marker>> {
        let Some(name) = value.as_text() else { return Ok(None) };
        if self.markers.is_empty() {
            return Err(value.must_be("a list of numbers, as the terrain has no markers to name"));
        }
        if self.indices.iter().all(BTreeMap::is_empty) {
            self.index(value)?;
        }
        match self.indices.iter().find_map(|index| index.get(&composed(name))) {
            Some(&(first, 1)) => Ok(Some(&self.markers[first])),
            Some(&(first, count)) => Err(value.fault(format!(
                "{count} markers are called `{}`; name one in the map, or give its id, such as \
                 \"#{}\"",
                excerpt(name),
                excerpt(&self.markers[first].id)
            ))),
            None => {
                let known = self.indices[..2].iter().flat_map(BTreeMap::keys).map(String::as_str);
                let hint = hint(name, known);
                Err(value.fault(format!("no marker is called `{}`; {hint}", excerpt(name))))
            }
        }
    }

    fn index(&mut self, value: Value<'_>) -> Result<()> {
        let bytes = |it: &Marker| 400 + it.name.len() + it.class.len() + it.id.len();
        crate::memory::probe(self.markers.iter().map(bytes).sum()).map_err(|it| value.fault(it))?;
        for (number, Marker { name, class, id, .. }) in self.markers.iter().enumerate() {
            let id = if id.is_empty() { String::new() } else { format!("#{id}") };
            for (index, key) in self.indices.iter_mut().zip([composed(name), composed(class), id]) {
                if !key.is_empty() {
                    index.entry(key).or_insert((number, 0)).1 += 1;
                }
            }
        }
        Ok(())
    }
}

/// Editors differ in whether an accent is a character of its own.
fn composed(name: &str) -> String {
    name.nfc().collect()
}
