//! Free flight for processors with few registers. It gives the bits of [`Flight::advance`], to
//! which it leaves every particle that does anything else.

use super::flight::{Flight, Obstacles};
use super::store::{ColumnsMut, Status};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::{Driven, Gravity, MAX_SPEED, MaterialSlot};
use crate::geometry::Bounds;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::Ground;

/// The fastest that is dealt with here, in raw units.
const BRISK: i32 = Ground::SHORT.raw();

#[inline(never)]
pub(super) fn advance(
    flight: &Flight<'_>,
    columns: &mut ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    let mut lane = Lane::of(flight);
    // The two take turns, so that their frames are never on the stack together.
    while lane.run(flight, columns).is_some() {
        in_full(flight, columns, &lane, events);
        lane.index += 1;
    }
}

#[inline(never)]
fn in_full(
    flight: &Flight<'_>,
    columns: &mut ColumnsMut<'_>,
    lane: &Lane<'_>,
    events: &mut EventQueue<'_>,
) -> Option<()> {
    let mut row = columns.get(lane.index)?;
    flight.advance_driven(&mut row, lane.driven.as_ref(), events);
    columns.set(lane.index, row)
}

/// The way through a batch.
struct Lane<'a> {
    /// The next particle.
    index: usize,
    /// What the forces did to it, if that is known.
    driven: Option<Driven>,
    /// Whether there is air, if the forces are air and then gravity, either of which may be missing.
    air: Option<bool>,
    gravity: &'a Gravity,
    /// While its [rough fall](Gravity::rough_fall) is no more than this, a velocity meets no cap.
    calm: i32,
    /// The last particle that did meet one.
    capped: usize,
    /// Holds all that there is to meet besides pixels.
    crowd: Option<&'a Bounds>,
}

impl<'a> Lane<'a> {
    fn of(flight: &'a Flight<'_>) -> Self {
        let (air, gravity) = flight.field.air_and_gravity().unzip();
        let gravity = gravity.flatten().unwrap_or(&const { Gravity::new(Vec2::ZERO, MAX_SPEED) });
        let crowd = flight.obstacles.map(Obstacles::bounds);
        let calm = gravity.rough_terminal();
        Self { index: 0, driven: None, air, gravity, calm, capped: usize::MAX, crowd }
    }

    /// Moves on the particles that only age, rest or fly through empty space, and stops at the first
    /// that does not. `None` past the last.
    #[inline(never)]
    fn run(&mut self, flight: &Flight<'_>, columns: &mut ColumnsMut<'_>) -> Option<()> {
        let ColumnsMut { x, y, vx, vy, status: statuses } = columns;
        let len = statuses.len();
        // One length for all five spares four checks on each particle.
        if x.len() != len || y.len() != len || vx.len() != len || vy.len() != len {
            return None;
        }
        let mut index = self.index;
        loop {
            // Else the compiler steps a pointer for each column, and has no registers for those.
            index = core::hint::black_box(index);
            let mut status = Status(*statuses.get(index)?);
            match status.ticks() {
                0 => {}
                1 => break,
                _ => status.0 -= 1,
            }
            let (x, y) = (x.get_mut(index)?, y.get_mut(index)?);
            if status.is_resting() {
                let at = Vec2::in_range(*x, *y);
                if !flight.may_sleep || self.is_blocked(flight, at, at) {
                    break;
                }
            } else {
                let (vx, vy) = (vx.get_mut(index)?, vy.get_mut(index)?);
                let Some(slot) = flight.materials.get(usize::from(status.material().0)) else {
                    break;
                };
                let (from, velocity) = (|| Vec2::in_range(*x, *y), Vec2::in_range(*vx, *vy));
                let Some(velocity) = self.drive(flight, (index, from), velocity, slot) else {
                    break;
                };
                let (from, to) = (from(), from().plus(velocity));
                if self.is_blocked(flight, from, to) || !flight.ground.is_clear(from, to) {
                    self.stop(index, velocity);
                    return Some(());
                }
                (*x, *y, *vx, *vy) = (to.x.raw(), to.y.raw(), velocity.x.raw(), velocity.y.raw());
            }
            *statuses.get_mut(index)? = status.0;
            index += 1;
        }
        (self.index, self.driven) = (index, None);
        Some(())
    }

    /// The velocity of `Field::drive`. `None` leaves the particle to that, if it is not brisk.
    #[inline]
    fn drive(
        &mut self,
        flight: &Flight<'_>,
        (index, from): (usize, impl Fn() -> Vec2),
        velocity: Vec2,
        slot: &MaterialSlot,
    ) -> Option<Vec2> {
        let velocity = match self.air {
            Some(true) => slowed(velocity, slot.kept[0])?,
            Some(false) => velocity,
            None => {
                return brisk(
                    self.driven.insert(flight.field.drive(from(), velocity, slot)).velocity,
                );
            }
        };
        let velocity = brisk(velocity.plus(self.gravity.acceleration()))?;
        if self.gravity.rough_fall(velocity) > self.calm
            && let Some(velocity) = self.gravity.braked(velocity)
        {
            self.capped = index;
            return brisk(velocity);
        }
        Some(velocity)
    }

    /// Stops at a particle that has been driven to `velocity`.
    #[inline]
    fn stop(&mut self, index: usize, velocity: Vec2) {
        self.index = index;
        if self.air.is_some() {
            let pull = if self.capped == index { Vec2::ZERO } else { self.gravity.acceleration() };
            self.driven = Some(Driven { velocity, pull });
        }
    }

    #[inline(always)]
    fn is_blocked(&self, flight: &Flight<'_>, from: Vec2, to: Vec2) -> bool {
        self.crowd.is_some_and(|crowd| crowd.spans(from, to) && !is_clear(flight, from, to))
    }
}

#[inline(never)]
fn is_clear(flight: &Flight<'_>, from: Vec2, to: Vec2) -> bool {
    flight.obstacles.is_none_or(|obstacles| obstacles.is_clear(from, to))
}

#[inline]
fn brisk(velocity: Vec2) -> Option<Vec2> {
    const { assert!(BRISK.count_ones() == 1) };
    let bits = (velocity.x.raw() + BRISK) | (velocity.y.raw() + BRISK);
    (0..2 * BRISK).contains(&bits).then_some(velocity)
}

/// `velocity * kept`, if three multiplies on each axis are enough for that.
#[inline]
fn slowed(Vec2 { x, y }: Vec2, kept: Share) -> Option<Vec2> {
    let (fine, middle, coarse) = (kept.raw() & 0xff, kept.raw() >> 8 & 0xfff, kept.raw() >> 20);
    let part = |speed: Scalar| {
        let (size, sign) = (speed.raw().unsigned_abs(), speed.raw() >> 31);
        let size = (((((size * fine) >> 8) + size * middle) >> 12) + size * coarse) >> 11;
        (size as i32 ^ sign) - sign
    };
    ((x.raw().abs() | y.raw().abs()) >> 20 == 0).then(|| Vec2::in_range(part(x), part(y)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dynamics::particle::{Batch, Executor, Work};
    use crate::math::Random;
    use crate::{
        Air, Attractor, Body, CodePath, Force, Limits, Mask, Material, MaterialId, Segment, Setup,
        Shape, Spray, StaticStorage, Terrain, World,
    };

    struct SmallCpu;

    impl Executor for SmallCpu {
        fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
            match batch.0 {
                Work::Particles(flight, mut columns) => advance(flight, &mut columns, events),
                #[cfg(feature = "std")]
                other => Batch(other).run(CodePath::Scalar, events),
            }
        }
    }

    #[test]
    fn it_equals_the_scalar_path() {
        for seed in 0..400 {
            let mut random = Random::new(seed);
            let width = 1 + random.below(64) as u16;
            let bytes = [(); 512].map(|()| u8::from(random.below(9) == 0) << random.below(8));
            let mask = Mask::new(width, 64, &bytes[..Mask::byte_len(width, 64)]).unwrap();
            let terrain = if seed % 5 == 0 { Terrain::None } else { Terrain::Writable(mask) };
            let setup = Setup::new(
                width,
                64,
                Limits::new().with_particles(99).with_bodies(6).with_segments(1),
            )
            .with_terrain(terrain);
            let mut storage = StaticStorage::<99, 512, 6, 0, 1>::new();
            let mut world = World::create(&mut storage, &setup).unwrap();
            let aslant = Vec2::new(random.spread(Scalar::ONE), random.spread(Scalar::ONE));
            let pull = if seed % 2 == 0 { aslant } else { Gravity::DEFAULT.acceleration() };
            let pull = if seed % 7 == 0 { pull * Share::from_ratio(1, 64) } else { pull };
            let gravity = Gravity::new(pull, Scalar::from_int(12) * random.share());
            for force in [Force::Air(Air::DEFAULT), gravity.into()] {
                if random.below(4) > 0 {
                    world.add_force(force).unwrap();
                }
            }
            if seed % 13 == 0 {
                let attractor =
                    Attractor::new(Vec2::from_int(9, 30), Scalar::ONE, Scalar::from_int(40));
                world.add_force(attractor).unwrap();
            }
            for material in
                [Material::new(), Material::new().with_mass(Scalar::MAX).with_life(9, 9)]
            {
                let spray = Spray::new(Vec2::ZERO, world.add_material(material).unwrap());
                let spray = spray.with_size(Vec2::from_int(64, 64));
                world.spray(spray.with_spread(Scalar::from_int(9)), 49).unwrap();
            }
            let mut point =
                || Vec2::from_int(random.below(width.into()) as i32, random.below(64) as i32);
            for _ in 0..seed % 3 * 3 {
                let disc = Shape::Disc(Scalar::from_int(3));
                world.spawn_body(Body::new(disc, point(), MaterialId(0))).unwrap();
            }
            if seed % 11 == 0 {
                world.add_segment(Segment::new(point(), Vec2::from_int(70, 30))).unwrap();
            }
            let mut twin = storage.clone();
            let (mut world, mut twin) = (World::open(&mut storage), World::open(&mut twin));
            for _ in 0..40 {
                world.step_with(&[], &mut CodePath::Scalar).unwrap();
                twin.step_with(&[], &mut SmallCpu).unwrap();
                assert_eq!((world.diff(&twin), world.events()), (None, twin.events()), "{seed}");
            }
        }
    }
}
