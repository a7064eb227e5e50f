//! What bodies move among, and when one of them touches some of it.

use super::Solver;
use crate::dynamics::body::Shape;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::rotor::Outlines;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::force::{Driven, Field, MaterialSlot};
use crate::geometry::manifold::{Manifold, Reach, unit_normal};
use crate::geometry::segment::{SegmentCode, Segments};
use crate::geometry::{
    Bounds, Figure, Found, Hollow, Rounded, SLOP, Sweep, Touch, is_on_top, sweep_discs,
};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};
use crate::terrain::{Edges, Ground, PixelBox};

/// All that a step of the bodies cannot change.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) segments: Segments<'a>,
    /// `None` in a storage with no room for those.
    pub(crate) segment_code: Option<&'static SegmentCode>,
    pub(crate) sprites: Outlines<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    /// `None` unless the terrain has kinds.
    pub(crate) water: Option<Water<'a>>,
    /// `None` unless the world wraps.
    pub(crate) seams: Option<&'static Seams>,
}

/// A body with its index.
pub(super) type Party<'a> = (usize, &'a BodySlot);
pub(super) type VisitPair<'a> = dyn FnMut(&Rounded, Manifold) + 'a;
pub(super) type VisitFixed<'a> = dyn FnMut(Surface, &Rounded, Manifold) + 'a;

/// What stands in for some of its methods in a world that wraps. It is the code in `seam.rs`,
/// which only storage with room for such edges links.
#[derive(Debug)]
pub(crate) struct Seams {
    /// Once the grid is filled, and once all bodies have come to the end of the tick.
    pub(super) start: fn(&mut Solver<'_, '_>),
    pub(crate) finish: fn(&mut Solver<'_, '_>),
    pub(super) nearest: fn(&Scenery<'_>, Vec2, Vec2) -> Vec2,
    pub(super) sweep_level: fn(&Scenery<'_>, &Figure<'_>, Vec2, Share) -> First,
    pub(super) sweep_slopes: fn(&Scenery<'_>, &Figure<'_>, &Sweep) -> Found,
    pub(super) level_manifolds: fn(&Scenery<'_>, &Figure<'_>, &Reach, bool, &mut VisitFixed<'_>),
    pub(super) sweep_body: fn(&Scenery<'_>, &BodySlot, Vec2, &BodySlot, Share, &Sweep) -> Found,
    pub(super) pair_manifolds: fn(&Scenery<'_>, Party<'_>, Party<'_>, i32, &mut VisitPair<'_>),
}

/// The code for bodies in water. It is behind pointers, so that only storage with room for kinds links it.
#[derive(Debug)]
pub(crate) struct Float {
    /// Changes the velocity that the forces have given a body that is being launched.
    pub(crate) launch: fn(&mut BodySlot, &Scenery<'_>, &Field<'_>),
    /// Changes any other that they would give it. `None` if it is dry.
    pub(crate) drive: fn(&BodySlot, &Scenery<'_>, &Field<'_>, &mut Driven) -> Option<()>,
    pub(crate) lift: fn(&BodySlot, &Scenery<'_>, &Field<'_>) -> Option<Lift>,
}

/// What water does to a body in a tick.
pub(crate) struct Lift {
    /// The change of velocity, before drag.
    pub(super) buoyancy: Vec2,
    /// From the body's centre to that of the part in water.
    pub(super) arm: Vec2,
    /// What drag leaves of its velocity and its spin.
    pub(super) kept: Share,
    /// Whether it is light and at the surface, where the water is like a stiff spring.
    pub(super) bobs: bool,
}

/// The world's array of kinds, and that code.
#[derive(Clone, Copy)]
pub(crate) struct Water<'a> {
    pub(crate) kinds: &'a [u8],
    pub(crate) float: &'static Float,
}

/// The first of several things found, and what it is on.
pub(crate) struct First(pub(crate) Surface, pub(crate) Found);

impl First {
    pub(crate) const NOTHING: Self = Self(Surface::Terrain, Found::Nothing);

    /// Of equal touches, that on the lowest surface wins, whatever the order of the offers.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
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

impl<'a> Scenery<'a> {
    /// The figures of two bodies, each at a place. That of the second is its image nearest to the first.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn figures(&self, [own, other]: [(&BodySlot, Vec2); 2]) -> [Figure<'a>; 2] {
        [
            own.0.figure(own.1, self.sprites),
            other.0.figure(self.nearest(other.1, own.1), self.sprites),
        ]
    }

    /// `None` if there are none.
    #[inline]
    pub(crate) fn code_for_segments(&self) -> Option<&'static SegmentCode> {
        self.segment_code.filter(|_| !self.segments.0.is_empty())
    }

    /// The world if nothing fixed is in it, or else nowhere.
    pub(crate) fn open_area(&self) -> Area {
        match self.segments.0.is_empty() && self.ground.mask.bytes().is_empty() {
            true => Area::new(PixelBox::of_size(self.ground.width, self.ground.height)),
            false => Area::NOWHERE,
        }
    }

    /// The image of a point that is nearest to `near`: the point itself, unless the world wraps.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn nearest(&self, point: Vec2, near: Vec2) -> Vec2 {
        self.seams.map_or(point, |seams| (seams.nearest)(self, point, near))
    }

    /// Whether it is plain at once that nothing fixed is in an area.
    #[inline]
    pub(super) fn is_empty_in(&self, area: PixelBox) -> bool {
        self.segments.0.is_empty() && self.is_bare_in(area)
    }

    /// Whether an area is within the world, and has no solid pixel.
    #[inline]
    pub(super) fn is_bare_in(&self, area: PixelBox) -> bool {
        let ground = &self.ground;
        let bare = |y| ground.mask.first(true, y, area.left, area.right).is_none();
        ground.contains(area.left, area.top)
            && ground.contains(area.right, area.bottom)
            && (ground.mask.bytes().is_empty() || (area.top..area.bottom + 1).rev().all(bare))
    }

    /// The first touch on terrain or a segment.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn sweep_level(&self, figure: &Figure<'_>, velocity: Vec2, span: Share) -> First {
        if let Some(seams) = self.seams {
            return (seams.sweep_level)(self, figure, velocity, span);
        }
        let mut first = First::NOTHING;
        if !self.ground.mask.bytes().is_empty() {
            let terrain = Figure::Pixels { origin: Vec2::ZERO, mask: self.ground.mask };
            first.1 = figure.sweep(&terrain, &Sweep { velocity, span, flush: true });
        }
        if let Some(code) = self.code_for_segments() {
            let (index, found) =
                (code.sweep)(&self.segments, figure, &Sweep { velocity, span, flush: false });
            first.offer(Surface::Segment(index), found);
        }
        first
    }

    /// The inside of the circle that a surface is, if that is where a body is.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn hollow(&self, surface: Surface, slot: &BodySlot) -> Option<Hollow> {
        let radius = if let Shape::Disc(radius) = slot.body.shape { radius } else { Scalar::ZERO };
        let ring = self.segments.ring(surface)?;
        (self.segment_code?.hollow)(&ring, self.nearest(slot.body.position, ring.center), radius)
    }

    /// A body that climbs steps takes a staircase as it is, unless it walks.
    fn has_slopes_for(&self, slot: &BodySlot) -> bool {
        !self.ground.mask.bytes().is_empty()
            && (slot.body.step_height == Scalar::ZERO || slot.walks)
    }

    /// The first touch on the world's walls. A sprite meets them with its whole rectangle.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn sweep_walls(&self, bounds: Bounds, velocity: Vec2, span: Share) -> Found {
        let size = Vec2::from_int(self.ground.width.into(), self.ground.height.into());
        let end = bounds.moved(velocity.part(span));
        let inside =
            end.min.x.min(end.min.y) >= Scalar::ZERO && end.max.x <= size.x && end.max.y <= size.y;
        let mut found = Found::Nothing;
        if inside || self.ground.edges == Edges::Open {
            return found;
        }
        let Rounded { center, half, .. } = Rounded::filling(bounds);
        for (outward, gap) in self.walls(bounds) {
            let speed = Scalar::in_range(-outward.dot_wide(velocity) as i32);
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
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn sweep_fixed(
        &self,
        slot: &BodySlot,
        center: Vec2,
        velocity: Vec2,
        span: Share,
    ) -> First {
        let mut first = self.sweep_solid(slot, center, velocity, span);
        first.offer(Surface::Edge, self.sweep_walls(slot.bounds(center), velocity, span));
        first
    }

    /// The same, but for the world's walls.
    #[inline]
    pub(crate) fn sweep_solid(
        &self,
        slot: &BodySlot,
        center: Vec2,
        velocity: Vec2,
        span: Share,
    ) -> First {
        let mut first = First::NOTHING;
        if slot.body.hits_terrain && !slot.body.is_ghost() {
            let figure = slot.figure(center, self.sprites);
            first = self.sweep_level(&figure, velocity, span);
            if self.has_slopes_for(slot) && velocity != Vec2::ZERO && first.1 != Found::Inside {
                let span = first
                    .1
                    .touch()
                    .map_or(span, |touch| touch.time.max(Share::from_ratio(1, 256)).min(span));
                let sweep = Sweep { velocity, span, flush: false };
                let found = match self.seams {
                    Some(seams) => (seams.sweep_slopes)(self, &figure, &sweep),
                    None => figure.sweep_slopes(self.ground.mask, &sweep),
                };
                first.offer(Surface::Terrain, found);
            }
        }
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
        match self.seams {
            Some(seams) => (seams.sweep_body)(self, own, center, other, time, sweep),
            None => self.sweep_flat_body(own, center, other, time, sweep),
        }
    }

    /// The same, with no regard to seams.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn sweep_flat_body(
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
            true => found.touch().filter(|touch| is_on_top(-touch.outward, touch.corner)).into(),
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

    /// Where one body would go more than `depth` raw units into another, which it touches on its way.
    #[inline(never)]
    pub(super) fn sinking(
        &self,
        own: &BodySlot,
        other: &BodySlot,
        (time, touch): (Share, &Touch),
        sweep: &Sweep,
        depth: i32,
    ) -> Found {
        let (center, mut found) = (own.position_at(time), Found::Nothing);
        // The image that it touches need not be the one that is nearest now.
        let image = self.nearest(other.position_at(time), center + sweep.velocity.part(touch.time));
        let (own, other) = (own.figure(center, self.sprites), other.figure(image, self.sprites));
        own.parts(other.bounds().swept(-sweep.path()), |part| {
            found.merge(Figure::Convex(part.shrunk(depth)).sweep(&other, sweep));
        });
        found
    }

    /// The shortest move that parts one body from another that it overlaps.
    pub(super) fn way_out(
        &self,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        time: Share,
    ) -> Vec2 {
        let [first, second] = self.figures([own.1, other.1].map(|it| (it, it.position_at(time))));
        first.convex().way_out(&second.convex(), tie(own.0, other.0))
    }

    /// As [`way_out`](Self::way_out). A sprite that is not deep in may be caught at several pixels, whatever its
    /// bounds say, so this is out of the one that `velocity` most leads into.
    #[inline(never)]
    pub(super) fn way_back(
        &self,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        time: Share,
        velocity: Vec2,
    ) -> Vec2 {
        let [first, second] = self.figures([own.1, other.1].map(|it| (it, it.position_at(time))));
        let ((first, second), tie) = (first.hulls_if_deep(second), tie(own.0, other.0));
        let mut best = None::<Normal>;
        // What is slower is left to the next tick's contacts.
        if velocity.max_abs() > Scalar::ONE
            && !matches!((&first, &second), (Figure::Convex(_), Figure::Convex(_)))
        {
            let reach = Reach { gap: 0, graze: SLOP, tie };
            first.manifolds_by_parts(&second, &reach, &mut |_, Manifold { normal, .. }| {
                best = best.filter(|it| it.of(velocity) <= normal.of(velocity)).or(Some(normal));
            });
        }
        best.map_or_else(|| first.convex().way_out(&second.convex(), tie), Normal::as_vector)
    }

    /// Shows `visit` each part of a body that is within its skin of something fixed. Slopes come
    /// before the pixels that they cover.
    pub(super) fn fixed_manifolds(
        &self,
        slot: &BodySlot,
        visit: impl FnMut(Surface, &Rounded, Manifold),
    ) {
        let figure = slot.figure(slot.body.position, self.sprites);
        self.fixed_manifolds_within(slot, &figure, slot.skin(), visit);
    }

    /// The same for any figure in the body's place, and a gap of up to `skin`.
    #[inline(always)]
    pub(super) fn fixed_manifolds_within(
        &self,
        slot: &BodySlot,
        figure: &Figure<'_>,
        skin: i32,
        mut visit: impl FnMut(Surface, &Rounded, Manifold),
    ) {
        let center = slot.body.position;
        let reach = Reach { gap: skin, graze: 0, tie: Vec2::in_range(1, -1) };
        if slot.body.hits_terrain && !slot.body.is_ghost() {
            let slopes = self.has_slopes_for(slot);
            match self.seams {
                Some(seams) => (seams.level_manifolds)(self, figure, &reach, slopes, &mut visit),
                None => self.flat_level_manifolds(figure, &reach, slopes, &mut visit),
            }
        }
        let bounds = figure.bounds();
        for (outward, gap) in self.walls(bounds).into_iter().filter(|&(_, gap)| gap <= skin) {
            let own = Rounded::filling(bounds);
            let side = Vec2::in_range(
                own.half.x.raw() * outward.x.raw(),
                own.half.y.raw() * outward.y.raw(),
            );
            let part = Rounded::point(center - side);
            visit(
                Surface::Edge,
                &own,
                Manifold { normal: unit_normal(outward).0, gap, corner: false, part },
            );
        }
    }

    /// Shows `visit` a point of each wall that reaches into an area, and the way out of it.
    pub(super) fn wall_planes(&self, area: Bounds, mut visit: impl FnMut(Vec2, Normal)) {
        let Bounds { min, max } = Bounds::of_pixels(self.ground.edges.walled(self.ground.size()));
        for (outward, gap) in self.walls(area) {
            if gap == 0 {
                let is_far = (outward.x + outward.y).raw() < 0;
                visit(if is_far { max } else { min }, unit_normal(outward).0);
            }
        }
    }

    /// The same for a figure on terrain, on its `slopes` too, and on segments, with no regard to seams.
    #[inline]
    pub(super) fn flat_level_manifolds(
        &self,
        figure: &Figure<'_>,
        reach: &Reach,
        slopes: bool,
        visit: &mut impl FnMut(Surface, &Rounded, Manifold),
    ) {
        let mask = self.ground.mask;
        if slopes {
            figure
                .slope_manifolds(mask, reach.gap, |own, found| visit(Surface::Terrain, own, found));
        }
        if !mask.bytes().is_empty() {
            let terrain = Figure::Pixels { origin: Vec2::ZERO, mask };
            figure.manifolds(&terrain, reach, |own, found| visit(Surface::Terrain, own, found));
        }
        if let Some(code) = self.code_for_segments() {
            (code.manifolds)(&self.segments, figure, reach.gap, &mut |index, own, found| {
                visit(Surface::Segment(index), own, found)
            });
        }
    }

    /// The way out of each wall, and the gap to it in raw units. Any other side is a wall far away.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn walls(&self, bounds: Bounds) -> [(Vec2, i32); 4] {
        let Bounds { min, max } = Bounds::of_pixels(self.ground.edges.walled(self.ground.size()));
        [
            (Vec2::in_range(0, -1), max.y - bounds.max.y),
            (Vec2::in_range(0, 1), bounds.min.y - min.y),
            (Vec2::in_range(-1, 0), max.x - bounds.max.x),
            (Vec2::in_range(1, 0), bounds.min.x - min.x),
        ]
        .map(|(outward, gap)| (outward, gap.raw().max(0)))
    }
}

/// Stands for the offset between two bodies on one spot. The bits of their indices take the axes in
/// turn, so that many part in a square.
pub(super) fn tie(own: usize, other: usize) -> Vec2 {
    let bit = (own ^ other).trailing_zeros() % 16;
    let (sign, down) = (2 * (own >> bit & 1) as i32 - 1, bit as i32 % 2);
    Vec2::in_range(sign * (2 - down), sign * (1 + down))
}
