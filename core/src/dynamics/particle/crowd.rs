//! A quick answer to whether a particle's move may meet any body. It only ever spares work.

#[cfg(all(not(feature = "simd"), small_cpu))]
pub(super) use boxes::*;
#[cfg(any(feature = "simd", not(small_cpu)))]
pub(super) use cells::*;

use crate::geometry::Bounds;
use crate::math::{Scalar, Vec2};
use crate::terrain::Ground;

/// Wider than a sweep's own tolerance.
#[cfg(any(small_cpu, test))]
pub(super) const MARGIN: Scalar = Scalar::from_raw(1 << 12);

#[cfg(any(feature = "simd", not(small_cpu)))]
mod cells {
    use super::*;

    /// A particle no faster than this on either axis, and not near a body, meets none in its tick.
    pub(crate) const NEAR: Scalar = Scalar::from_int(8);

    /// The world in 64 x 64 cells, each `1 << shift` raw units wide: a bit for those near a body.
    pub(crate) struct Crowd {
        rows: [u64; 64],
        shift: u32,
    }

    impl Crowd {
        /// `areas` are all that each body covered in the tick.
        pub(crate) fn new(ground: &Ground<'_>, areas: impl Iterator<Item = Bounds>) -> Self {
            let side = u32::from(ground.width.max(ground.height)).max(64);
            let (mut rows, shift) = ([0; 64], (side - 1).ilog2() - 5);
            for area in areas {
                let area = area.grown(NEAR).pixels();
                let cell = |pixel: i32| (pixel >> shift).clamp(0, 63) as usize;
                let bits = u64::MAX << cell(area.left) & u64::MAX >> (63 - cell(area.right));
                let covered = rows.iter_mut().take(cell(area.bottom) + 1).skip(cell(area.top));
                covered.for_each(|row| *row |= bits);
            }
            Self { rows, shift: shift + 16 }
        }

        #[inline]
        pub(crate) fn is_near(&self, point: Vec2) -> bool {
            let [x, y] = [point.x, point.y].map(|part| (part.raw() >> self.shift) as usize);
            // The cells do not reach far beyond the world.
            self.rows.get(y).filter(|_| x < 64).is_none_or(|row| row >> x & 1 != 0)
        }

        #[inline]
        pub(crate) fn may_meet(&self, from: Vec2, to: Vec2) -> bool {
            to.plus(-from).max_abs() > NEAR || self.is_near(from)
        }
    }
}

#[cfg(all(not(feature = "simd"), small_cpu))]
mod boxes {
    use super::*;

    /// For a small stack and a few bodies: a box round each. Further bodies share the boxes.
    pub(crate) struct Crowd(heapless::Vec<Bounds, 4, u8>);

    impl Crowd {
        pub(crate) fn new(_: &Ground<'_>, areas: impl Iterator<Item = Bounds>) -> Self {
            let mut boxes = heapless::Vec::new();
            for (index, area) in areas.enumerate() {
                let area = area.grown(MARGIN);
                if let (Err(area), Some(shared)) = (boxes.push(area), boxes.get_mut(index % 4)) {
                    *shared = area.joined(*shared);
                }
            }
            Self(boxes)
        }

        #[inline(never)]
        pub(crate) fn may_meet(&self, from: Vec2, to: Vec2) -> bool {
            self.0.iter().any(|area| area.spans(from, to))
        }
    }
}
