//! What bodies move among, and when one of them touches some of it.

use crate::dynamics::body::Shape;
use crate::dynamics::body::grid::Area;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::segment::Segments;
use crate::geometry::{Bounds, Figure, Found, Rounded, Sweep, Touch, sweep_discs};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::{Edges, Ground, PixelBox};

/// All that a step of the bodies cannot change.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) segments: Segments<'a>,
    pub(crate) sprites: &'a [u8],
}

/// The first of several things found, and what it is on.
pub(crate) struct First(pub(crate) Surface, pub(crate) Found);

impl First {
    pub(crate) const NOTHING: Self = Self(Surface::Terrain, Found::Nothing);

    /// Of equal touches, that on the lowest surface wins, whatever the order of the offers.
    #[inline]
    pub(crate) fn offer(&mut self, surface: Surface, found: Found) {
        let wins = match (&self.1, &found) {
            (Found::Inside, _) | (_, Found::Nothing) => false,
            (Found::Touch(kept), Found::Touch(new)) => new.beats(surface, kept, self.0),
            _ => true,
        };
        if wins {
            *self = Self(surface, found);
        }
    }
}

impl Scenery<'_> {
    /// The world if nothing fixed is in it, or else nowhere.
    pub(crate) fn open_area(&self) -> Area {
        match self.segments.0.is_empty() && self.ground.mask.bytes().is_empty() {
            true => Area::new(PixelBox::of_size(self.ground.width, self.ground.height)),
            false => Area::NOWHERE,
        }
    }

    /// Whether it is plain at once that nothing fixed is in an area.
    #[inline]
    pub(super) fn is_empty_in(&self, area: PixelBox) -> bool {
        let ground = &self.ground;
        let bare = |y| ground.mask.first(true, y, area.left, area.right).is_none();
        self.segments.0.is_empty()
            && ground.contains(area.left, area.top)
            && ground.contains(area.right, area.bottom)
            && (ground.mask.bytes().is_empty() || (area.top..area.bottom + 1).rev().all(bare))
    }

    /// The first touch on terrain or a segment.
    #[inline]
    pub(crate) fn sweep_level(&self, figure: &Figure<'_>, velocity: Vec2, span: Share) -> First {
        let mut first = First::NOTHING;
        if !self.ground.mask.bytes().is_empty() {
            let terrain = Figure::Pixels { origin: Vec2::ZERO, mask: self.ground.mask };
            first.1 = figure.sweep(&terrain, &Sweep { velocity, span, flush: true });
        }
        if !self.segments.0.is_empty() {
            let (index, found) =
                self.segments.sweep(figure, &Sweep { velocity, span, flush: false });
            first.offer(Surface::Segment(index), found);
        }
        first
    }

    /// The first touch on the world's walls. A sprite meets them with its whole rectangle.
    #[inline]
    fn sweep_walls(&self, bounds: Bounds, velocity: Vec2, span: Share) -> Found {
        let size = Vec2::from_int(self.ground.width.into(), self.ground.height.into());
        let end = bounds.moved(velocity.part(span));
        let inside =
            end.min.x.min(end.min.y) >= Scalar::ZERO && end.max.x <= size.x && end.max.y <= size.y;
        let mut found = Found::Nothing;
        if inside || self.ground.edges != Edges::Wall {
            return found;
        }
        let Rounded { center, half, .. } = Rounded::filling(bounds);
        let walls = [
            (Vec2::in_range(0, -1), size.y - bounds.max.y, velocity.y),
            (Vec2::in_range(0, 1), bounds.min.y, -velocity.y),
            (Vec2::in_range(-1, 0), size.x - bounds.max.x, velocity.x),
            (Vec2::in_range(1, 0), bounds.min.x, -velocity.x),
        ];
        for (outward, gap, speed) in walls {
            let gap = gap.raw().max(0);
            if span.of_round(speed.raw()) > gap {
                let time = Share::from_ratio(gap as u32, speed.raw() as u32).min(span);
                let side =
                    Vec2::in_range(half.x.raw() * outward.x.raw(), half.y.raw() * outward.y.raw());
                let point = center + velocity.part(time) - side;
                found.merge(Found::Touch(Touch { time, corner: false, outward, point }));
            }
        }
        found
    }

    /// The first touch of a body, from `center`, on anything fixed that stops it.
    #[inline]
    pub(super) fn sweep_fixed(
        &self,
        slot: &BodySlot,
        center: Vec2,
        velocity: Vec2,
        span: Share,
    ) -> First {
        let mut first = First::NOTHING;
        if slot.body.hits_terrain && !slot.body.is_ghost() {
            first = self.sweep_level(&slot.figure(center, self.sprites), velocity, span);
        }
        first.offer(Surface::Edge, self.sweep_walls(slot.bounds(center), velocity, span));
        first
    }

    /// The first touch of one body, from `center`, on another as it is at the share `time`.
    #[inline(always)]
    pub(super) fn sweep_body(
        &self,
        own: &BodySlot,
        center: Vec2,
        other: &BodySlot,
        time: Share,
        sweep: &Sweep,
    ) -> Found {
        let theirs = other.position_at(time);
        let found = match (own.body.shape, other.body.shape) {
            (Shape::Disc(own), Shape::Disc(other)) => {
                sweep_discs(center.plus(-theirs), own, (theirs, other), sweep)
            }
            _ => self.sweep_figures((own, center), (other, theirs), sweep),
        };
        let found = if other.body.one_way { found.one_way() } else { found };
        match own.body.one_way {
            true => found.touch().filter(|touch| touch.outward.y > Scalar::ZERO).into(),
            false => found,
        }
    }

    #[inline(never)]
    fn sweep_figures(
        &self,
        own: (&BodySlot, Vec2),
        other: (&BodySlot, Vec2),
        sweep: &Sweep,
    ) -> Found {
        own.0.figure(own.1, self.sprites).sweep(&other.0.figure(other.1, self.sprites), sweep)
    }

    /// The shortest move that parts one body from another that it overlaps.
    pub(super) fn way_out(
        &self,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        time: Share,
    ) -> Vec2 {
        let convex = |slot: &BodySlot| slot.figure(slot.position_at(time), self.sprites).convex();
        // The bits of their indices take the axes in turn, so that many on one spot part in a square.
        let bit = (own.0 ^ other.0).trailing_zeros() % 16;
        let (sign, down) = (2 * (own.0 >> bit & 1) as i32 - 1, bit as i32 % 2);
        convex(own.1)
            .way_out(&convex(other.1), Vec2::in_range(sign * (2 - down), sign * (1 + down)))
    }
}
