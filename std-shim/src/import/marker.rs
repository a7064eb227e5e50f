//! The named and typed objects of a map, and their properties.

use std::collections::BTreeMap;

use bitfall::outline::{Fine, Point, Transform};
use bitfall::{Angle, Scalar, Vec2};

use super::{Result, Warnings, fail};
use crate::memory;

/// The memory of all markers of a level, which templates and tiles can multiply.
const MAX_BYTES: usize = 128 << 20;

pub(super) type Properties = BTreeMap<String, Property>;

/// A place that a map names: an object of Tiled that has a name or a type, or an entity of LDtk.
/// Places are in the level's pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// Of an entity, its field `name`. It may be empty.
    pub name: String,
    /// Its type or class, or the identifier of an entity. It may be empty.
    pub class: String,
    /// Tiled's `id` or LDtk's `iid`, by which properties refer to it.
    pub id: String,
    /// The name of its layer.
    pub layer: String,
    /// The point that the editor places it by, such as a corner or a pivot.
    pub position: Vec2,
    /// The middle of its box.
    pub center: Vec2,
    /// Of its box, before that is turned. A point has none.
    pub size: Vec2,
    /// From +x towards +y.
    pub angle: Angle,
    /// With those of its template and its tile.
    pub properties: BTreeMap<String, Property>,
}

/// The value of a marker's property or field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A field that is not set.
    Null,
    /// True or false.
    Flag(bool),
    /// An integer, a finite decimal, or the id of an object of Tiled.
    Number(f64),
    /// A string, a colour, a file's name or the value of an enum.
    Text(String),
    /// An array.
    List(Vec<Property>),
    /// The members of a class, or the parts of LDtk's points and references.
    Table(BTreeMap<String, Property>),
}

// No importer gives a NaN.
impl Eq for Property {}

impl Property {
    /// Text that is no finite number stays text.
    pub(super) fn number(text: &str) -> Self {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.map_or_else(|| Self::Text(text.into()), Self::Number)
    }

    /// At least the memory that it takes.
    fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => 64 + text.len(),
            Self::List(items) => 64 + items.iter().map(Self::bytes).sum::<usize>(),
            Self::Table(members) => table_bytes(members),
            _ => 64,
        }
    }
}

fn table_bytes(members: &Properties) -> usize {
    let entries = members.iter().map(|(name, value)| 96 + name.len() + value.bytes());
    // A tree's first node has room for eleven.
    entries.reduce(|a, b| a + b).map_or(64, |sum| sum + 640)
}

/// Where a marker is, before the level's origin is known.
pub(super) struct Place {
    pub(super) position: Point,
    /// Clockwise, about the position.
    pub(super) degrees: Fine,
    /// The top left and the bottom right of its box, from the position.
    pub(super) corners: [Point; 2],
}

#[derive(Default)]
pub(super) struct Markers {
    list: Vec<(Marker, Place)>,
    bytes: usize,
}

impl Markers {
    pub(super) fn add(&mut self, marker: Marker, place: Place) -> Result<()> {
        let texts = [&marker.name, &marker.class, &marker.id, &marker.layer];
        let before = self.bytes;
        self.bytes += 384 + texts.map(String::len).iter().sum::<usize>();
        self.bytes += table_bytes(&marker.properties);
        if self.bytes > MAX_BYTES {
            fail!(TooLarge, "its markers and their properties take over {} MiB", MAX_BYTES >> 20);
        }
        if before >> 20 != self.bytes >> 20 {
            memory::probe((2 << 20) + self.bytes - before)?;
        }
        Ok(memory::push(&mut self.list, (marker, place))?)
    }

    /// The markers as seen from `origin`.
    pub(super) fn finish(self, origin: Point, warnings: &mut Warnings) -> Result<Vec<Marker>> {
        let placed = self.list.into_iter().filter_map(|(marker, place)| {
            let Place { position, degrees, corners: [low, high] } = place;
            let position = position - origin;
            let center = position + Transform::rotate(degrees).apply((low + high) * Fine::HALF);
            let [Some(position), Some(center), Some(size)] =
                [position, center, high - low].map(Point::to_vec2)
            else {
                let place = format_args!("marker \"{:.40}\" (id {:.40})", marker.name, marker.id);
                warnings.add(place, "left out, as more than 32767 px from the level's corner");
                return None;
            };
            let turns = degrees / Fine::from_int(360) * Fine::from_int(1 << 16);
            let angle = Angle::from_turns(Scalar::from_raw(turns.round() as i32));
            Some(Marker { position, center, size, angle, ..marker })
        });
        Ok(memory::collect(placed)?)
    }
}
