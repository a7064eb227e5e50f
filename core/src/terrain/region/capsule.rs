//! The points within a distance of a line, and the pixels that they cover.

use super::{PixelBox, around};
use crate::math::{Scalar, Share, Vec2, wide};

/// The range of each coordinate of a line's ends, in which no product overflows.
pub(crate) const LINE_RANGE: [Scalar; 2] = [Scalar::from_int(-4096), Scalar::from_int(20_480)];

pub(super) struct Capsule {
    /// The higher end first, so that either order of the two rounds alike.
    ends: [Vec2; 2],
    radius: Scalar,
    /// Its radius times its length, in squared raw units.
    width: i64,
}

impl Capsule {
    #[inline(never)]
    pub(super) fn new(from: Vec2, to: Vec2, radius: Scalar) -> Self {
        let clamp = |part: Scalar| part.max(LINE_RANGE[0]).min(LINE_RANGE[1]);
        let ends = if from.y <= to.y { [from, to] } else { [to, from] };
        let ends = ends.map(|end| Vec2::new(clamp(end.x), clamp(end.y)));
        let axis = ends[1] - ends[0];
        let length = wide::root(axis.dot_wide(axis) as u64);
        Self { ends, radius, width: i64::from(radius.raw()) * i64::from(length) }
    }

    #[inline(never)]
    pub(super) fn contains(&self, point: Vec2) -> bool {
        let [from, to] = self.ends;
        let (axis, offset) = (to - from, point - from);
        let nearest = match offset.dot_wide(axis) {
            ..=0 => offset,
            along if along >= axis.dot_wide(axis) => point - to,
            _ => return offset.dot_wide(Vec2::new(axis.y, -axis.x)).abs() <= self.width,
        };
        self.radius >= Scalar::ZERO
            && nearest.dot_wide(nearest) <= i64::from(self.radius.raw()).pow(2)
    }

    pub(super) fn bounds(&self) -> PixelBox {
        let ([from, to], reach) = (self.ends, self.radius.raw().into());
        PixelBox {
            left: around(from.x.min(to.x), reach).0,
            top: around(from.y, reach).0,
            right: around(from.x.max(to.x), reach).1,
            bottom: around(to.y, reach).1,
        }
    }

    /// The first and last covered pixel of a row. With none, the last is before the first.
    #[inline(never)]
    pub(super) fn span(&self, y: i32) -> (i32, i32) {
        let ([from, to], bounds) = (self.ends, self.bounds());
        let center = |pixel: i32| Scalar::from_wide((i64::from(pixel) << 16) + (1 << 15));
        // The row is nearest to the line here, so what it has of the capsule is one run about that.
        let down = Share::from_ratio(
            (center(y) - from.y).raw().max(0) as u32,
            (to.y - from.y).raw().max(1) as u32,
        );
        let (next, _) = around(from.x + (to.x - from.x) * down, 0);
        let last_covered = |mut inside: i32, mut outside: i32| {
            while inside.abs_diff(outside) > 1 {
                let middle = (inside + outside) >> 1;
                let is_covered = self.contains(Vec2::new(center(middle), center(y)));
                *(if is_covered { &mut inside } else { &mut outside }) = middle;
            }
            inside
        };
        let is_covered = |x: &i32| self.contains(Vec2::new(center(*x), center(y)));
        match [next - 1, next, next + 1].into_iter().find(is_covered) {
            Some(x) => (last_covered(x, bounds.left - 1), last_covered(x, bounds.right + 1)),
            None => (0, -1),
        }
    }
}
