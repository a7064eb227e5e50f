//! Parting a body from what it overlaps, after a spawn, a teleport, a fill or a crush.

use super::Solver;
use super::report::Pass;
use super::scenery::First;
use crate::body::grid::Area;
use crate::body::slot::BodySlot;
use crate::event::Surface;
use crate::geometry::{Found, SLOP};
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::ESCAPE_REACH;

/// How far a body moves in a tick to leave another, if that is more than a quarter of the way.
const PARTING_SPEED: Scalar = Scalar::from_int(2);

/// Halving alone would never finish.
const OVERSHOOT: Scalar = Scalar::from_raw(SLOP);

impl Solver<'_, '_> {
    /// Moves a tangled body towards the open, at the end of the tick, and reports what it overlaps.
    #[inline]
    pub(super) fn untangle(&mut self, index: usize) -> Option<()> {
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
            let way = self.way_out_of_others(index, &pass)?;
            center + self.part_along(index, center, way)
        };
        let slot = self.slots.get_mut(index)?;
        (slot.body.position, slot.body.resting, slot.course.active) = (freed, false, true);
        slot.course.end = freed;
        self.grid.place(index, slot.area())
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

    /// The sum of the ways out of all bodies that it overlaps, which are marked as tangled too.
    #[cold]
    fn way_out_of_others(&mut self, index: usize, pass: &Pass) -> Option<Vec2> {
        let slot = self.slots.get_mut(index)?;
        slot.course.reported = true;
        let own = *slot;
        let figure = own.figure(pass.center, self.scenery.sprites);
        let mut sum = None;
        self.grid.near_in_order(Area::new(figure.bounds().pixels()), |other_index| {
            if let Some(other) = self.slots.get_mut(other_index)
                && other_index != index
                && own.body.stops(&other.body)
                && !(own.body.one_way || other.body.one_way)
                && figure.overlaps(&other.figure(other.body.position, self.scenery.sprites), 0)
            {
                let way = self.scenery.way_out((index, &own), (other_index, other), Share::ONE);
                // A dynamic body does half of the parting.
                let way = if other.body.kinematic {
                    way
                } else {
                    way * Share::HALF + way.with_length(OVERSHOOT)
                };
                let [x, y] = sum.get_or_insert([0i64; 2]);
                (*x, *y) = (*x + i64::from(way.x.raw()), *y + i64::from(way.y.raw()));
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
        sum.map(|[x, y]| Vec2::new(Scalar::from_wide(x), Scalar::from_wide(y)))
    }

    /// A tick's share of `way`, as far as fixed and kinematic things allow. It may push into other
    /// dynamic bodies, which then move on in turn, so that a crowd spreads out from its middle.
    fn part_along(&self, index: usize, center: Vec2, way: Vec2) -> Vec2 {
        let quarter = way.length() * Share::from_ratio(1, 4);
        let way = way.clamp_length(quarter.max(PARTING_SPEED).min(crate::MAX_SPEED));
        let across = Vec2::new(way.y.abs(), way.x.abs());
        let allowed =
            |path: Vec2| match self.probe(index, center, path, |other| other.body.kinematic) {
                Found::Touch(touch) => path.part(touch.time),
                _ => path,
            };
        // Where that way is shut, it tries to the side.
        [way, -across, across]
            .map(allowed)
            .into_iter()
            .find(|&path| path != Vec2::ZERO)
            .unwrap_or_default()
    }
}
