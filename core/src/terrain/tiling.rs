//! Terrain that repeats beyond the sides that wrap.

use super::trace::Crossing;
use super::{Ground, Mask, PixelBox, SURFACE_SPAN};
use crate::math::Normal;

/// Solid pixels: those of a mask, or of one that repeats.
pub(crate) trait Pixels: Copy {
    /// Holds all that are solid.
    fn all(&self) -> PixelBox;

    fn is_solid(&self, x: i32, y: i32) -> bool;

    /// As [`Mask::first`], within [`all`](Self::all).
    fn first(&self, solid: bool, y: i32, left: i32, right: i32) -> Option<i32>;
}

impl Pixels for Mask<'_> {
    #[inline]
    fn all(&self) -> PixelBox {
        PixelBox::of_size(self.width(), self.height())
    }

    #[inline]
    fn is_solid(&self, x: i32, y: i32) -> bool {
        Mask::is_solid(self, x, y)
    }

    #[inline]
    fn first(&self, solid: bool, y: i32, left: i32, right: i32) -> Option<i32> {
        Mask::first(self, solid, y, left, right)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tiling<'a> {
    mask: Mask<'a>,
    /// On each axis, its side if it repeats, or else 0.
    period: [i32; 2],
}

/// The side of the square that holds all that shapes the surface at its middle pixel.
const WINDOW: u16 = 2 * SURFACE_SPAN as u16 + 1;

impl<'a> Tiling<'a> {
    pub(crate) fn of(ground: &Ground<'a>) -> Self {
        Self { mask: ground.mask, period: ground.edges.period(ground.size()) }
    }

    /// A mask that does not repeat.
    pub(crate) fn once(mask: Mask<'a>) -> Self {
        Self { mask, period: [0; 2] }
    }

    /// The pixel of the mask that a pixel repeats, or else itself.
    #[inline]
    pub(crate) fn fold(&self, x: i32, y: i32) -> (i32, i32) {
        let fold = |at: i32, period: i32| match (0..period).contains(&at) {
            true => at,
            false => at.checked_rem_euclid(period).unwrap_or(at),
        };
        (fold(x, self.period[0]), fold(y, self.period[1]))
    }

    /// As [`Mask::surface`], or `None` if no seam is near enough to shape it.
    pub(crate) fn surface(&self, hit: Crossing) -> Option<Normal> {
        let (x, y) = self.fold(hit.x, hit.y);
        let is_near = |at: i32, period: i32| {
            period > 0 && !(SURFACE_SPAN..period - SURFACE_SPAN).contains(&at)
        };
        if !is_near(x, self.period[0]) && !is_near(y, self.period[1]) {
            return None;
        }
        let (left, right) = (x - SURFACE_SPAN, x + SURFACE_SPAN);
        let rows: [[u8; 4]; WINDOW as usize] = core::array::from_fn(|row| {
            let (y, mut from, mut bits) = (y - SURFACE_SPAN + row as i32, left, 0);
            while let Some(start) = self.first(true, y, from, right) {
                from = self.first(false, y, start, right).unwrap_or(right + 1);
                bits |= (u32::MAX >> (start - left)) & !(u32::MAX >> (from - left));
            }
            bits.to_be_bytes()
        });
        let window = Mask::new(WINDOW, WINDOW, rows.as_flattened())?;
        Some(window.surface(Crossing { x: SURFACE_SPAN, y: SURFACE_SPAN, ..hit }))
    }
}

impl Pixels for Tiling<'_> {
    fn all(&self) -> PixelBox {
        let (PixelBox { right, bottom, .. }, [across, down]) =
            (self.mask.all(), self.period.map(|it| it.min(1) << 15));
        PixelBox { left: -across, top: -down, right: right + across, bottom: bottom + down }
    }

    fn is_solid(&self, x: i32, y: i32) -> bool {
        let (x, y) = self.fold(x, y);
        self.mask.is_solid(x, y)
    }

    fn first(&self, solid: bool, y: i32, left: i32, right: i32) -> Option<i32> {
        let (all, (start, y)) = (self.mask.all(), self.fold(left, y));
        if self.period[0] == 0 {
            // A mask has no free pixels of its own beyond its last column.
            let beyond = (!solid && right > all.right).then_some(left.max(all.right + 1));
            return self.mask.first(solid, y, left, right).or(beyond);
        }
        let (shift, period) = (left - start, self.period[0]);
        let later = || self.mask.first(solid, y, 0, right - shift - period).map(|x| x + period);
        self.mask.first(solid, y, start, right - shift).or_else(later).map(|x| x + shift)
    }
}
