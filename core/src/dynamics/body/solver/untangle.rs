//! Parting a body from what it overlaps, after a spawn, a teleport, a fill or a crush.

use super::Solver;
use super::report::Pass;
use super::scenery::First;
use crate::dynamics::body::Sides;
use crate::dynamics::body::grid::Area;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::{Found, SLOP};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::ESCAPE_REACH;

/// How far a body moves in a tick to leave another, if that is more than a quarter of the way.
const PARTING_SPEED: Scalar = Scalar::from_int(2);

/// Halving alone would never finish.
const OVERSHOOT: Scalar = Scalar::from_raw(SLOP);

/// Once in so many ticks, both of two bodies yield whatever holds them. That breaks up the rare cycle.
const EVEN_SHARES_EVERY: u32 = 17;

impl Solver<'_, '_> {
    /// Moves the tangled bodies towards the open, at the end of the tick. All choose their ways before any
    /// moves. Otherwise the first of two would do all of a small parting, and could go to and fro for ever.
    #[inline(never)]
    pub(super) fn untangle(&mut self) {
        (0..self.slots.len()).for_each(|index| _ = self.choose_way_out(index));
        for (index, slot) in
            self.slots.iter_mut().enumerate().filter(|(_, slot)| slot.course.tangled)
        {
            slot.body.position = slot.course.end;
            self.grid.place(index, slot.area());
        }
    }

    /// Sets the end of a tangled body's course, and reports what it overlaps.
    fn choose_way_out(&mut self, index: usize) -> Option<()> {
        let own =
            self.slots.get(index).filter(|slot| slot.course.tangled && !slot.body.kinematic)?;
        let center = own.body.position;
        let pass =
            Pass { body: own.id(index), from: Share::ZERO, center, velocity: own.body.velocity };
        let First(surface, found) = self.scenery.sweep_fixed(own, center, Vec2::ZERO, Share::ZERO);
        let freed = if found == Found::Inside {
            self.events.push(pass.event(surface, found, Vec2::ZERO)?);
            self.nearest_open(own)?
        } else {
            let (way, is_first) = self.way_out_of_others(index, &pass)?;
            center + self.part_along(index, center, way, is_first)
        };
        let slot = self.slots.get_mut(index)?;
        (slot.course.end, slot.body.resting, slot.course.active) = (freed, false, true);
        Some(())
    }

    /// The nearest place, along an axis or a diagonal, where a body is in nothing fixed.
    #[cold]
    fn nearest_open(&self, own: &BodySlot) -> Option<Vec2> {
        let (center, bounds) = (own.body.position, own.bounds(own.body.position));
        // Each move lines the trailing side up with the pixel grid.
        let shift = |sign: i32, pixels: i32, low: Scalar, high: Scalar| {
            let trailing = if sign < 0 { high.raw() } else { -low.raw() };
            sign * ((pixels << 16) + ((trailing - 1) & 0xffff) + 1)
        };
        let ways = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        (0..ESCAPE_REACH).find_map(|pixels| {
            let shifts = ways.iter().map(|&(x, y)| {
                Vec2::in_range(
                    shift(x, pixels, bounds.min.x, bounds.max.x),
                    shift(y, pixels, bounds.min.y, bounds.max.y),
                )
            });
            let open = shifts.filter(|&shift| {
                let place = center + shift;
                self.scenery.ground.keep_within(place, own.body.shape.half()) == place
                    && self.scenery.sweep_fixed(own, place, Vec2::ZERO, Share::ZERO).1
                        != Found::Inside
            });
            open.min_by_key(|shift| shift.dot_wide(*shift)).map(|shift| center + shift)
        })
    }

    /// The sum of the ways out of all bodies that it overlaps, which are marked as tangled too. Also
    /// whether it is the first of them to choose.
    #[cold]
    fn way_out_of_others(&mut self, index: usize, pass: &Pass) -> Option<(Vec2, bool)> {
        let slot = self.slots.get_mut(index)?;
        slot.course.reported = true;
        let own = *slot;
        let figure = own.figure(pass.center, self.scenery.sprites);
        let (mut sum, mut is_first) = (None, true);
        self.grid.near_in_order(Area::new(figure.bounds().pixels()), |other_index| {
            if let Some(other) = self.slots.get_mut(other_index)
                && other_index != index
                && own.body.stops(&other.body)
                && !(own.body.one_way || other.body.one_way)
                && figure.overlaps(&other.figure(other.body.position, self.scenery.sprites), 0)
            {
                let way = self.scenery.way_out((index, &own), (other_index, other), Share::ONE);
                // Each does half of the parting, unless only one of them is held from behind.
                let is_held = |slot: &BodySlot, way: Vec2| {
                    slot.body.blocked.contains(Sides::towards(way))
                        && !self.field.tick.is_multiple_of(EVEN_SHARES_EVERY)
                };
                let way = match (is_held(&own, way), is_held(other, -way)) {
                    _ if other.body.kinematic => way,
                    (false, true) => way,
                    (true, false) => Vec2::ZERO,
                    _ => way * Share::HALF + way.with_length(OVERSHOOT),
                };
                let [x, y] = sum.get_or_insert([0i64; 2]);
                (*x, *y) = (*x + i64::from(way.x.raw()), *y + i64::from(way.y.raw()));
                is_first &= !other.course.reported;
                if !other.course.reported {
                    let surface = Surface::Body(other.id(other_index));
                    pass.event(surface, Found::Inside, Vec2::ZERO)
                        .into_iter()
                        .for_each(|event| self.events.push(event));
                }
                if !other.body.kinematic {
                    (other.course.tangled, other.body.resting) = (true, false);
                }
            }
        });
        sum.map(|[x, y]| (Vec2::new(Scalar::from_wide(x), Scalar::from_wide(y)), is_first))
    }

    /// A tick's share of `way`, as far as fixed and kinematic things allow. It may push into other
    /// dynamic bodies, which then move on in turn, so that a crowd spreads out from its middle.
    fn part_along(&self, index: usize, center: Vec2, way: Vec2, is_first: bool) -> Vec2 {
        let quarter = way.length() * Share::from_ratio(1, 4);
        let way = way.clamp_length(quarter.max(PARTING_SPEED).min(crate::MAX_SPEED));
        // Only one of two steps aside, or both would go the same way.
        let across = if is_first { Vec2::new(way.y.abs(), way.x.abs()) } else { Vec2::ZERO };
        let allowed =
            |path: Vec2| match self.probe(index, center, path, |other| other.body.kinematic) {
                Found::Touch(touch) => path.part(touch.time),
                _ => path,
            };
        // Where that way is shut, it slides along an axis, or else tries to the side.
        let (along_x, along_y) = (Vec2::new(way.x, Scalar::ZERO), Vec2::new(Scalar::ZERO, way.y));
        [way, along_x, along_y, -across, across]
            .into_iter()
            .map(allowed)
            .find(|&path| path != Vec2::ZERO)
            .unwrap_or_default()
    }
}
