//! Stamping a mask into terrain, or out of it.

use super::{Error, World};
use crate::math::Vec2;
use crate::terrain::kinds::Brush;
use crate::terrain::{MAX_SIDE, Mask, PixelBox, Region};
use crate::value::kind::Kind;

/// A square of a [stamp](World::stamp) that is small enough for a [`Command`](crate::Command).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StampPatch {
    /// Its top left pixel in the world.
    pub(crate) x: i16,
    pub(crate) y: i16,
    pub(crate) kind: Kind,
    /// A mask of [`SIDE`] pixels each way.
    pub(crate) bytes: [u8; 32],
}

const SIDE: u16 = 16;

impl StampPatch {
    /// What it makes its pixels.
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// The patches that together do what [`World::stamp`] does with these arguments.
    pub fn split(
        mask: Mask<'_>,
        (x, y): (i32, i32),
        kind: Kind,
    ) -> impl Iterator<Item = Self> + Clone {
        // The squares along one axis that can reach a world.
        let starts = |origin: i32, side: u16| {
            let all = (0..side)
                .step_by(SIDE.into())
                .map(move |at| (at, origin.saturating_add(at.into())));
            all.filter(|(_, place)| (-i32::from(SIDE)..MAX_SIDE.into()).contains(place))
        };
        let squares = starts(y, mask.height()).flat_map(move |(top, y)| {
            starts(x, mask.width()).map(move |(left, x)| {
                let pixel = |byte: usize, bit: i32| {
                    let (across, down) = (8 * (byte as i32 % 2) + bit, byte as i32 / 2);
                    u8::from(mask.is_solid(i32::from(left) + across, i32::from(top) + down))
                };
                let bytes = core::array::from_fn(|byte| {
                    (0..8).fold(0, |bits, bit| bits << 1 | pixel(byte, bit))
                });
                Self { x: x as i16, y: y as i16, kind, bytes }
            })
        });
        squares.filter(|patch| patch.bytes != [0; 32])
    }
}

impl World<'_> {
    /// Makes the terrain of a kind under the solid pixels of a mask whose top left pixel is `at`.
    /// It replaces whatever was there, and fails, as [`fill_with`](World::fill_with) does.
    ///
    /// ```
    /// use bitfall::{Kind, Limits, Setup, Terrain, World, mask};
    ///
    /// const SETUP: Setup = Setup::new(16, 16, Limits::new()).with_terrain(Terrain::Blank);
    /// let mut storage = <bitfall::storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// world.stamp(mask! { "###" "#.#" }, (4, 9), Kind::Solid)?;
    /// assert!(world.terrain().is_solid(6, 10) && !world.terrain().is_solid(5, 10));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn stamp(&mut self, mask: Mask<'_>, at: (i32, i32), kind: Kind) -> Result<(), Error> {
        self.check_holds(kind)?;
        StampPatch::split(mask, at, kind).try_for_each(|patch| self.stamp_patch(&patch))
    }

    pub(super) fn stamp_patch(&mut self, patch: &StampPatch) -> Result<(), Error> {
        self.check_holds(patch.kind)?;
        let brush = Brush::Fill(patch.kind);
        let mask = Mask::new(SIDE, SIDE, &patch.bytes).unwrap_or_default();
        let mut changed: Option<PixelBox> = None;
        for y in 0..SIDE.into() {
            let mut x = 0;
            while let Some(left) = mask.first(true, y, x, SIDE.into()) {
                x = mask.first(false, y, left, SIDE.into()).unwrap_or(SIDE.into());
                let origin = Vec2::from_int(i32::from(patch.x) + left, i32::from(patch.y) + y);
                let run = Region::Rect { origin, size: Vec2::from_int(x - left, 1) };
                let painted = self.paint_pixels(&run, brush);
                changed = changed.into_iter().chain(painted).reduce(PixelBox::joined);
            }
        }
        if let Some(changed) = changed {
            let near = self.note_paint(changed);
            self.wake(near);
        }
        Ok(())
    }
}
