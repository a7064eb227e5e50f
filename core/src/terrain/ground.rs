//! A mask together with the world's edges: everything fixed that is made of pixels.

use super::trace::{Crossing, walk};
use super::{Edges, Mask, PixelBox};
use crate::handle::Surface;
use crate::math::{Normal, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<'a> {
    /// As large as the world, or empty.
    pub(crate) mask: Mask<'a>,
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) edges: Edges,
}

impl Ground<'_> {
    #[inline]
    pub(crate) fn size(&self) -> (u16, u16) {
        (self.width, self.height)
    }

    #[inline]
    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        (x as u32) < u32::from(self.width) && (y as u32) < u32::from(self.height)
    }

    /// Whether a pixel is in the world and not solid.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn is_free(&self, x: i32, y: i32) -> bool {
        self.contains(x, y) && !self.mask.is_solid(x, y)
    }

    /// The nearest place to `center` where a box of twice `half` is within the walls.
    pub(crate) fn keep_within(&self, center: Vec2, half: Vec2) -> Vec2 {
        let PixelBox { left, top, right, bottom } = self.edges.walled(self.size());
        let (first, last) =
            (Vec2::from_int(left, top) + half, Vec2::from_int(right + 1, bottom + 1) - half);
        Vec2::new(center.x.min(last.x).max(first.x), center.y.min(last.y).max(first.y))
    }

    /// What a crossing that [`trace`](Self::trace) gave leads into.
    #[inline]
    pub(crate) fn kind(&self, hit: Crossing) -> Surface {
        if self.contains(hit.x, hit.y) { Surface::Terrain } else { Surface::Edge }
    }

    /// The first crossing into a solid pixel or out of the world, from a point within it.
    #[inline(always)]
    pub(crate) fn trace(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        debug_assert!(self.contains(from.x.floor(), from.y.floor()));
        if cfg!(small_cpu) || !self.mask.bytes().is_empty() {
            return self.obstacle(from, path);
        }
        let end = from.plus(path);
        if self.contains(end.x.floor(), end.y.floor()) { None } else { self.exit(from, path) }
    }

    #[inline(always)]
    fn obstacle(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        let end = from.plus(path);
        if cfg!(small_cpu) && (end.x.floor(), end.y.floor()) == (from.x.floor(), from.y.floor()) {
            return None;
        }
        self.first_pixel(from, path, false)
    }

    /// The first crossing into a pixel that is `free`, or else into one that is not.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn first_pixel(&self, from: Vec2, path: Vec2, free: bool) -> Option<Crossing> {
        walk(from, path, |x, y| (self.contains(x, y) && !self.mask.is_solid(x, y)) == free)
    }

    /// Walks only the paths that do leave the world.
    #[inline(never)]
    fn exit(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        self.obstacle(from, path)
    }

    /// The normal at a crossing that [`trace`](Self::trace) gave. `None` at an open edge.
    #[inline]
    pub(crate) fn surface(&self, hit: Crossing) -> Option<Normal> {
        if self.contains(hit.x, hit.y) {
            Some(self.mask.surface(hit))
        } else {
            matches!(self.edges, Edges::Wall).then_some(hit.face)
        }
    }
}

#[cfg(any(small_cpu, test, feature = "simd"))]
impl Ground<'_> {
    /// A move of up to this on each axis lies within two bytes of a row.
    pub(crate) const SHORT: crate::Scalar = crate::Scalar::from_int(8);

    /// Whether the box around a [short](Self::SHORT) move from a point in the world is known to be
    /// in it and free. That is quicker to see than to trace the move.
    #[inline]
    pub(crate) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        debug_assert!((to - from).max_abs() <= Self::SHORT);
        let (x, y) = (to.x.floor(), to.y.floor());
        // A row that is not in the world is not among the bytes.
        if x as u32 >= u32::from(self.width) {
            return false;
        }
        let sorted = |a: i32, b: i32| if a < b { (a, b - a) } else { (b, a - b) };
        let ((left, across), (top, down)) = (sorted(x, from.x.floor()), sorted(y, from.y.floor()));
        let (bytes, stride) = (self.mask.bytes(), self.mask.stride());
        // The box's pixels among the sixteen from the start of a byte.
        let wanted = (0xffff_8000u32 >> across & 0xffff) >> (left & 7);
        let start = (top as usize).wrapping_mul(stride).wrapping_add(left as usize / 8);
        match bytes.get(start..start.wrapping_add(down as usize * stride + 2)) {
            Some(rows) => solid_in_any(rows, stride) & wanted == 0,
            None => bytes.is_empty() && self.contains(x, y),
        }
    }
}

/// Which of their first sixteen pixels are solid in any row.
#[cfg(any(small_cpu, test, feature = "simd"))]
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
fn solid_in_any(rows: &[u8], stride: usize) -> u32 {
    let (mut at, mut highs, mut lows) = (0, 0, 0);
    let ([_, later @ ..], [earlier @ .., _]) = (rows, rows) else { return 0 };
    while let (Some(&high), Some(&low)) = (earlier.get(at), later.get(at)) {
        (at, highs, lows) = (at + stride, highs | u32::from(high), lows | u32::from(low));
    }
    highs << 8 | lows
}
