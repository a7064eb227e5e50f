//! What a body will meet first.

use super::{Scenery, Solver};
use crate::body::slot::BodySlot;
use crate::event::Surface;
use crate::geometry::{Bounds, Figure, Found, Rounded, Sweep, Touch};
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::{Edges, PixelBox};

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
    /// Whether it is plain at once that nothing fixed is in an area.
    #[inline]
    fn is_empty_in(&self, area: PixelBox) -> bool {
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
    #[inline]
    pub(super) fn sweep_body(
        &self,
        own: &BodySlot,
        center: Vec2,
        other: &BodySlot,
        time: Share,
        sweep: &Sweep,
    ) -> Found {
        let theirs = other.figure(other.position_at(time), self.sprites);
        let found = own.figure(center, self.sprites).sweep(&theirs, sweep);
        let found = if other.body.one_way { found.one_way() } else { found };
        match own.body.one_way {
            true => found.touch().filter(|touch| touch.outward.y > Scalar::ZERO).into(),
            false => found,
        }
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

impl Solver<'_, '_> {
    /// Finds a body's next contact and enters it in the agenda. In the `first_round`, each pair of
    /// bodies is looked at by only one of them.
    pub(super) fn foresee(&mut self, index: usize, first_round: bool) -> Option<()> {
        let (own, now, scenery) = (self.slots.get(index)?, self.now, &self.scenery);
        // From where its course began: rounding then never takes it past a wall.
        let since = own.course.since;
        let (area, mut first) = (self.grid.area(index), First::NOTHING);
        if !scenery.is_empty_in(area) {
            first =
                scenery.sweep_fixed(own, own.body.position, own.course.motion, since.complement());
        }
        if let Found::Touch(touch) = &mut first.1 {
            touch.time = Share::from_raw(since.raw() + touch.time.raw()).max(now);
        }
        let mut tangled = first.1 == Found::Inside;
        if tangled {
            first = First::NOTHING;
            if own.course.motion != Vec2::ZERO {
                // Held fast until the end of the tick frees it.
                let slot = self.catch_up(index)?;
                slot.body.velocity -= slot.course.pull;
                slot.body.velocity = slot.body.velocity.clamp_axes(crate::MAX_SPEED);
                slot.course.halted = true;
                self.redirect(index);
                return self.foresee(index, false);
            }
        }

        // Dynamic bodies look out for kinematic ones, which may have very many on them.
        if !own.body.sensor && (!own.body.kinematic || own.course.contacts > 0) {
            let center = own.position_at(now);
            self.grid.near(area, |other_index| {
                let Some(other) = self.slots.get(other_index) else { return };
                let seen = first_round
                    && other_index < index
                    && other.course.active
                    && !other.body.kinematic;
                if seen
                    || other_index == index
                    || !own.body.meets(&other.body)
                    || !own.body.stops(&other.body)
                {
                    return;
                }
                let velocity = own.course.motion.plus(-other.course.motion);
                let sweep = Sweep { velocity, span: now.complement(), flush: false };
                let mut found = scenery.sweep_body(own, center, other, now, &sweep);
                if found == Found::Inside {
                    // They are parted later. Until then neither goes deeper.
                    tangled = true;
                    let outward = scenery.way_out((index, own), (other_index, other), now);
                    let touch = Touch { outward, point: center, ..Touch::NONE };
                    found = (outward.dot_wide(velocity) < 0).then_some(touch).into();
                }
                // Neither of the two can yield: the dynamic one is being crushed.
                let yields = |slot: &BodySlot| !slot.body.kinematic && !slot.course.halted;
                if let Found::Touch(mut touch) = found
                    && (yields(own) || yields(other))
                {
                    touch.point += other.course.motion.part(touch.time);
                    touch.time = Share::from_raw(now.raw() + touch.time.raw());
                    first.offer(Surface::Body(other.id(other_index)), Found::Touch(touch));
                }
            });
        }

        let revision = match first.0 {
            Surface::Body(id) => self.slots.get(usize::from(id.index))?.course.revision,
            _ => 0,
        };
        let course = &mut self.slots.get_mut(index)?.course;
        course.tangled |= tangled;
        let rank = first.1.touch().map(|touch| {
            course.next = (first.0, revision, touch);
            // At one time, fixed things go first, so that support spreads up from the ground.
            u64::from(touch.time.raw()) << 2
                | u64::from(touch.corner) << 1
                | u64::from(matches!(first.0, Surface::Body(_)))
        });
        self.grid.schedule(index, rank)
    }

    /// What stops a body on a path from `center`, with all others held where they are now.
    /// `heeds` chooses among those.
    pub(super) fn probe(
        &self,
        index: usize,
        center: Vec2,
        path: Vec2,
        heeds: fn(&BodySlot) -> bool,
    ) -> Found {
        let Some(own) = self.slots.get(index) else { return Found::Nothing };
        let mut found = self.scenery.sweep_fixed(own, center, path, Share::ONE).1;
        self.grid.near(own.bounds(center).swept(path).pixels(), |other_index| {
            if let Some(other) = self.slots.get(other_index)
                && other_index != index
                && heeds(other)
                && own.body.meets(&other.body)
                && own.body.stops(&other.body)
            {
                let sweep = Sweep { velocity: path, span: Share::ONE, flush: false };
                // One that it already overlaps is no obstacle.
                found.merge(
                    self.scenery.sweep_body(own, center, other, self.now, &sweep).touch().into(),
                );
            }
        });
        found
    }
}
