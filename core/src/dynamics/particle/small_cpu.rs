//! Free flight for processors with few registers. It gives the bits of [`Flight::advance`], to
//! which it leaves every particle that does anything else. It spares a Cortex-M0 two fifths of
//! a fountain's instructions, for 800 bytes of flash.

use super::flight::Flight;
use super::store::{ColumnsMut, Row};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::Gravity;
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
    let lane = Lane::of(flight);
    let mut index = 0;
    loop {
        if let Some(lane) = &lane {
            index = lane.run(flight, columns, index);
        }
        if in_full(flight, columns, index, events).is_none() {
            break;
        }
        index += 1;
    }
}

/// `None` past the last particle.
#[inline(never)]
fn in_full(
    flight: &Flight<'_>,
    columns: &mut ColumnsMut<'_>,
    index: usize,
    events: &mut EventQueue<'_>,
) -> Option<()> {
    let mut row = columns.get(index)?;
    flight.advance(&mut row, events);
    columns.set(index, row)
}

/// Air and then gravity, either of which may be missing, in a world with no bodies or segments.
#[derive(Clone, Copy)]
struct Lane {
    air: bool,
    pull: Vec2,
    /// The cap on the speed downwards.
    terminal: Scalar,
    /// While the sizes of its components add up to no more, a velocity meets no other cap.
    calm: i32,
}

impl Lane {
    fn of(flight: &Flight<'_>) -> Option<Self> {
        let (air, gravity) =
            flight.field.air_and_gravity().filter(|_| flight.obstacles.is_none())?;
        let weightless = Self { air, pull: Vec2::ZERO, terminal: Scalar::MAX, calm: BRISK };
        let under = |gravity: &Gravity| {
            let lane = Self { pull: gravity.acceleration(), ..weightless };
            match gravity.is_upright() {
                true => Self { terminal: gravity.terminal(), ..lane },
                false => Self { calm: gravity.terminal().raw().min(BRISK), ..lane },
            }
        };
        Some(gravity.map_or(weightless, under))
    }

    /// Moves particles from `start` on, and returns the index of the first that it cannot.
    #[inline(never)]
    fn run(&self, flight: &Flight<'_>, columns: &mut ColumnsMut<'_>, start: usize) -> usize {
        let len = columns.len();
        // One length for all five spares four checks on each particle.
        let (Some(x), Some(y), Some(vx), Some(vy)) = (
            columns.x.get_mut(..len),
            columns.y.get_mut(..len),
            columns.vx.get_mut(..len),
            columns.vy.get_mut(..len),
        ) else {
            return start;
        };
        let mut columns = ColumnsMut { x, y, vx, vy, status: columns.status };
        let mut index = start;
        while let Some(row) = columns.get(index).and_then(|row| self.glide(flight, row)) {
            columns.set(index, row);
            index += 1;
        }
        index
    }

    /// The particle after its tick, if it only ages, rests or flies through empty space.
    #[inline]
    fn glide(&self, flight: &Flight<'_>, mut row: Row) -> Option<Row> {
        match row.status.ticks() {
            0 => {}
            1 => return None,
            _ => row.status.0 -= 1,
        }
        if row.status.is_resting() {
            return flight.may_sleep.then_some(row);
        }
        if self.air {
            let slot = flight.materials.get(usize::from(row.status.material().0))?;
            row.velocity = slowed(row.velocity, slot.kept[0]);
        }
        let Vec2 { x, y } = row.velocity.plus(self.pull);
        row.velocity = Vec2::new(x, y.min(self.terminal));
        if x.raw().abs() + row.velocity.y.raw().abs() > self.calm {
            return None;
        }
        let from = row.position;
        row.position = from.plus(row.velocity);
        flight.ground.is_clear(from, row.position).then_some(row)
    }
}

#[inline]
fn slowed(velocity: Vec2, kept: Share) -> Vec2 {
    let part = |speed: Scalar| wide::scale_in_line(speed.raw(), kept.raw(), 0);
    Vec2::in_range(part(velocity.x), part(velocity.y))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dynamics::particle::{Batch, Executor};
    use crate::math::Random;
    use crate::{
        Air, CodePath, Force, Limits, Mask, Material, Setup, Spray, StaticStorage, Terrain, World,
    };

    struct SmallCpu;

    impl Executor for SmallCpu {
        fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
            advance(batch.flight, &mut batch.columns, events);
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
            let setup =
                Setup::new(width, 64, Limits::new().with_particles(99)).with_terrain(terrain);
            let mut storage = StaticStorage::<99, 512>::new();
            let mut world = World::create(&mut storage, &setup).unwrap();
            let aslant = Vec2::new(random.spread(Scalar::ONE), random.spread(Scalar::ONE));
            let pull = if seed % 2 == 0 { aslant } else { Gravity::DEFAULT.acceleration() };
            let gravity = Gravity::new(pull, Scalar::from_int(12) * random.share());
            for force in [Force::Air(Air::DEFAULT), gravity.into()] {
                if random.below(4) > 0 {
                    world.add_force(force).unwrap();
                }
            }
            for material in
                [Material::new(), Material::new().with_mass(Scalar::MAX).with_life(9, 9)]
            {
                let spray = Spray::new(Vec2::ZERO, world.add_material(material).unwrap());
                let spray = spray.with_size(Vec2::from_int(64, 64));
                world.spray(spray.with_spread(Scalar::from_int(9)), 49).unwrap();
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
