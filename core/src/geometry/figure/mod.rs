//! A placed shape of any kind, as the rounded boxes that it is made of.

mod turned;

pub(crate) use turned::{Turned, Turning, TurningCode};

use super::{Bounds, Found, Rounded, Sweep};
use crate::math::{Share, Vec2};
use crate::terrain::{Mask, PixelBox};

/// A long sweep searches a mask in stages of this many pixels, and stops at the first with a touch.
const STAGE: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure<'a> {
    Convex(Rounded),
    /// A sprite, or terrain.
    Pixels {
        origin: Vec2,
        mask: Mask<'a>,
    },
    /// A box or a polygon that rotates.
    Turned(Turned<'a>),
}

impl Figure<'_> {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(shape) => shape.bounds(),
            Self::Pixels { origin, mask } => {
                Bounds::of_pixels(PixelBox::of_size(mask.width(), mask.height())).moved(*origin)
            }
            Self::Turned(own) => own.code.bounds(own),
        }
    }

    pub(crate) fn moved(&self, by: Vec2) -> Self {
        match *self {
            Self::Convex(shape) => Self::Convex(Rounded { center: shape.center + by, ..shape }),
            Self::Pixels { origin, mask } => Self::Pixels { origin: origin + by, mask },
            Self::Turned(own) => Self::Turned(Turned { center: own.center + by, ..own }),
        }
    }

    /// Itself, or the upright box around it.
    pub(crate) fn convex(&self) -> Rounded {
        match self {
            Self::Convex(shape) => *shape,
            Self::Pixels { .. } | Self::Turned(_) => Rounded::filling(self.bounds()),
        }
    }

    /// Shows `visit` at least those of its parts that meet `area`. A mask's are its runs of solid
    /// pixels, cut off out of reach of the area. What is turned has none.
    #[inline]
    pub(crate) fn parts(&self, area: Bounds, visit: impl FnMut(&Rounded)) {
        self.each_part(area, shared!(visit(part: &Rounded)));
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn each_part(&self, area: Bounds, mut visit: impl FnMut(&Rounded)) {
        let (origin, mask) = match *self {
            Self::Convex(ref shape) => return visit(shape),
            Self::Pixels { origin, mask } => (origin, mask),
            Self::Turned(_) => return,
        };
        let all = PixelBox::of_size(mask.width(), mask.height());
        let area = area.moved(-origin).pixels().clipped(all);
        for y in area.top..area.bottom + 1 {
            let mut x = area.left - 1;
            while let Some(left) = mask.first(true, y, x, area.right + 1) {
                x = mask
                    .first(false, y, left, area.right + 1)
                    .unwrap_or((area.right + 1).min(all.right) + 1);
                let run = Bounds::of_pixels(PixelBox { left, top: y, right: x - 1, bottom: y });
                visit(&Rounded::filling(run.moved(origin)));
            }
        }
    }

    /// Whether a point is inside it.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        match *self {
            Self::Convex(shape) => Rounded::point(point).overlaps(&shape, 0),
            Self::Pixels { origin, mask } => {
                mask.is_solid((point.x - origin.x).floor(), (point.y - origin.y).floor())
            }
            Self::Turned(ref own) => own.code.contains(own, point),
        }
    }

    /// Whether the two overlap by more than `depth` raw units.
    pub(crate) fn overlaps(&self, other: &Self, depth: i32) -> bool {
        if let (Self::Turned(own), other) | (other, Self::Turned(own)) = (self, other) {
            return own.code.overlaps(own, other, depth);
        }
        let mut found = false;
        self.parts(other.bounds(), |own| {
            other.parts(own.bounds(), |theirs| found |= own.overlaps(theirs, depth));
        });
        found
    }

    /// The first touch of this one, in motion, on `other`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn sweep(&self, other: &Self, sweep: &Sweep) -> Found {
        match (self, other) {
            (Self::Convex(own), Self::Convex(theirs)) => own.sweep(theirs, sweep),
            (_, Self::Turned(theirs)) => theirs.code.sweep_of(theirs, self, sweep),
            (Self::Turned(own), _) => own.code.sweep(own, other, sweep),
            _ => self.sweep_by_parts(other, sweep),
        }
    }

    #[inline(never)]
    fn sweep_by_parts(&self, other: &Self, sweep: &Sweep) -> Found {
        let path = sweep.path();
        let stages = path.max_abs().floor() as u32 / STAGE + 1;
        let (mut found, mut from) = (Found::Nothing, Vec2::ZERO);
        for stage in 1..stages + 1 {
            let share = Share::from_ratio(stage, stages);
            let leg = path.part(share) - from;
            self.parts(other.bounds().moved(-from).swept(-leg), |own| {
                let area = own.bounds().moved(from).swept(leg);
                other.parts(area, |theirs| found.merge(own.sweep(theirs, sweep)));
            });
            match found {
                Found::Inside => break,
                Found::Touch(touch) if touch.time < sweep.span * share => break,
                _ => from += leg,
            }
        }
        found
    }
}
