//! Free flight for processors with few registers. It gives the bits of [`Flight::advance`], to
//! which it leaves every particle that does anything else. It spares a Cortex-M0 two fifths of
//! a fountain's instructions, for 800 bytes of flash.

use super::flight::{Flight, Obstacles};
use super::store::{ColumnsMut, Row};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::{Driven, Gravity, MAX_SPEED, MaterialSlot};
use crate::geometry::Bounds;
use crate::math::{Scalar, Share, Vec2, wide};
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
    /// While the sizes of its components add up to no more, a velocity is brisk and meets no cap.
    calm: i32,
    /// Holds all that there is to meet besides pixels.
    crowd: Option<&'a Bounds>,
}

impl<'a> Lane<'a> {
    fn of(flight: &'a Flight<'_>) -> Self {
        let (air, gravity) = flight.field.air_and_gravity().unzip();
        let gravity = gravity.flatten().unwrap_or(&const { Gravity::new(Vec2::ZERO, MAX_SPEED) });
        let (calm, crowd) =
            (gravity.terminal().raw().min(BRISK), flight.obstacles.map(Obstacles::bounds));
        Self { index: 0, driven: None, air, gravity, calm, crowd }
    }

    /// Moves on the particles that only age, rest or fly through empty space, and stops at the first
    /// that does not. `None` past the last.
    #[inline(never)]
    fn run(&mut self, flight: &Flight<'_>, columns: &mut ColumnsMut<'_>) -> Option<()> {
        let len = columns.len();
        // One length for all five spares four checks on each particle.
        let (x, y) = (columns.x.get_mut(..len)?, columns.y.get_mut(..len)?);
        let (vx, vy) = (columns.vx.get_mut(..len)?, columns.vy.get_mut(..len)?);
        let mut columns = ColumnsMut { x, y, vx, vy, status: columns.status };
        let mut index = self.index;
        loop {
            let Row { position: from, velocity, mut status } = columns.get(index)?;
            if status.ticks() == 1 {
                break;
            }
            status.0 -= i32::from(status.ticks() != 0);
            if status.is_resting() {
                if !flight.may_sleep || self.is_blocked(flight, from, from) {
                    break;
                }
                *columns.status.get_mut(index)? = status.0;
            } else {
                let Some(slot) = flight.materials.get(usize::from(status.material().0)) else {
                    break;
                };
                let (velocity, pull, brisk) = self.drive(flight, from, velocity, slot);
                let position = from.plus(velocity);
                if !brisk
                    || self.is_blocked(flight, from, position)
                    || !flight.ground.is_clear(from, position)
                {
                    self.index = index;
                    self.driven = Some(Driven { velocity: velocity.clamp_axes(MAX_SPEED), pull });
                    return Some(());
                }
                columns.set(index, Row { position, velocity, status });
            }
            index += 1;
        }
        (self.index, self.driven) = (index, None);
        Some(())
    }

    /// The velocity and the pull of `Field::drive`, and whether the velocity is brisk.
    #[inline]
    fn drive(
        &self,
        flight: &Flight<'_>,
        position: Vec2,
        mut velocity: Vec2,
        slot: &MaterialSlot,
    ) -> (Vec2, Vec2, bool) {
        let mut pull = self.gravity.acceleration();
        if let Some(air) = self.air {
            if air {
                velocity = slowed(velocity, slot.kept[0]);
            }
            velocity = velocity.plus(pull);
            if size(velocity) <= self.calm {
                return (velocity, pull, true);
            }
            if let Some(capped) = self.gravity.braked(velocity) {
                (velocity, pull) = (capped, Vec2::ZERO);
            }
        } else {
            Driven { velocity, pull } = flight.field.drive(position, velocity, slot);
        }
        (velocity, pull, size(velocity) <= BRISK)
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
fn size(velocity: Vec2) -> i32 {
    velocity.x.raw().abs() + velocity.y.raw().abs()
}

#[inline]
fn slowed(velocity: Vec2, kept: Share) -> Vec2 {
    let part = |speed: Scalar| wide::scale_in_line(speed.raw(), kept.raw(), 0);
    Vec2::in_range(part(velocity.x), part(velocity.y))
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
