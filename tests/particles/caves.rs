//! What must hold on any terrain, at any speed.

use bitfall::{
    Air, Attractor, Force, Limits, Material, MaterialId, Particle, Scalar, Share, Spray, Vec2, Wind,
};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

const SIDE: u16 = 64;
const COUNT: u32 = 200;

fn populate(caves: &Drawing, material: Material, speed: f64, forces: &[Force]) -> HeapStorage {
    let mut storage = caves.storage(Limits::new().with_particles(COUNT));
    let mut world = storage.world();
    for &force in forces {
        world.add_force(force).unwrap();
    }
    let spray = Spray::new(Vec2::ZERO, world.add_material(material).unwrap());
    world.spray(spray.with_size(v(SIDE, SIDE)).with_spread(s(speed)), COUNT).unwrap();
    storage
}

fn snapshot(storage: &mut HeapStorage) -> Vec<Particle> {
    storage.world().particles().collect()
}

/// Steps, and shows each particle to `check` as it was before and after each tick.
fn watch(
    storage: &mut HeapStorage,
    ticks: u32,
    mut check: impl FnMut(usize, &Particle, &Particle),
) {
    for _ in 0..ticks {
        let before = snapshot(storage);
        storage.world().step().unwrap();
        let after = snapshot(storage);
        assert_eq!(after.len(), COUNT as usize);
        before.iter().zip(&after).enumerate().for_each(|(index, (a, b))| check(index, a, b));
    }
}

fn speed() -> impl Strategy<Value = f64> {
    prop_oneof![0.05..3.0, 3.0..200.0]
}

fn material() -> impl Strategy<Value = Material> {
    let share = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    (share(), share()).prop_map(|(bounce, friction)| surface(bounce, friction))
}

fn squared_speed(particle: &Particle) -> i64 {
    i64::from(particle.velocity.x.raw()).pow(2) + i64::from(particle.velocity.y.raw()).pow(2)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn nothing_leaks_or_ends_in_a_solid(seed: u64, material in material(), speed in speed(), falls: bool) {
        let caves = Drawing::caves(seed, SIDE);
        let rooms = caves.rooms();
        let room = |particle: &Particle| rooms(particle.position.x.floor(), particle.position.y.floor());
        let forces = [FREE_FALL.into()];
        watch(&mut populate(&caves, material, speed, &forces[..falls.into()]), 60, |_, before, after| {
            assert!(room(after).is_some() && room(after) == room(before), "{before:?} {after:?}{caves:?}");
        });
    }

    #[test]
    fn with_no_force_nothing_speeds_up_or_jumps(seed: u64, material in material(), speed in speed()) {
        let caves = Drawing::caves(seed, SIDE);
        watch(&mut populate(&caves, material, speed, &[]), 60, |_, before, after| {
            assert!(squared_speed(after) <= squared_speed(before), "{before:?} {after:?}{caves:?}");
            // Stepping out of a stair may add a little.
let (moved, speed) = (norm(after.position - before.position), norm(before.velocity));
assert!(moved <= speed + speed.min(1.0), "{before:?} {after:?}{caves:?}");
        });
    }

    #[test]
    fn an_elastic_particle_never_slows_or_freezes(seed: u64, speed in speed()) {
        let caves = Drawing::caves(seed, SIDE);
        let mut still_for = [0; COUNT as usize];
        // Slow enough that no turn of a velocity meets the limit on an axis.
        watch(&mut populate(&caves, surface(1.0, 0.0), speed.min(180.0), &[]), 60, |index, before, after| {
            assert!(norm(after.velocity) > norm(before.velocity) - 0.0005, "{before:?} {after:?}{caves:?}");
            let still = norm(after.position - before.position) < 0.001 * norm(before.velocity).min(1.0);
            // A free orbit can be just one tick long. What is stuck is on a face.
let on_face = [after.position.x, after.position.y].iter().any(|part| (part.raw() + 1) & 0xffff < 2);
still_for[index] = if still && on_face { still_for[index] + 1 } else { 0 };
            assert!(still_for[index] < 3, "{before:?} {after:?}{caves:?}");
        });
    }

    #[test]
    fn under_gravity_nothing_gains_energy(seed: u64, material in material(), speed in 0.0..6.0, smooth: bool) {
        let bowl = |x: i32, y: i32| f64::from(x - 32).hypot(f64::from(y - 24)) > 31.0;
        let level = if smooth { Drawing::new(SIDE, SIDE, bowl) } else { Drawing::caves(seed, SIDE) };
        // As the height that it would reach, in pixels. Velocities lag by half a tick.
        let height = |particle: &Particle| norm(particle.velocity + v(0, 0.125)).powi(2) / 0.5 - particle.position.y.to_f64();
        let mut storage = populate(&level, material, speed, &[FREE_FALL.into()]);
        let mut lowest: Vec<f64> = snapshot(&mut storage).iter().map(height).collect();
        watch(&mut storage, 300, |index, before, after| {
            lowest[index] = lowest[index].min(height(before));
            assert!(height(after) <= lowest[index] + 0.5, "{} {before:?} {after:?}{level:?}", height(after) - lowest[index]);
        });
    }

    #[test]
    fn a_mirrored_scene_gives_mirrored_motion(seed: u64, material in material(), speed in speed(), on_grid: bool) {
        let flip = |vector: Vec2| Vec2::new(-vector.x, vector.y);
        let mirror = |point: Vec2| Vec2::new(s(SIDE) - Scalar::EPSILON, Scalar::ZERO) + flip(point);
        let forces = |wind: Vec2, center: Vec2| -> [Force; 4] {
            let wind = Wind::new(wind, Share::from_f64(0.01));
            [Air::DEFAULT.into(), FREE_FALL.into(), wind.into(), Attractor::new(center, s(0.3), s(20)).into()]
        };
        // Whole numbers make paths through exact corners. Some particles start inside solids.
        let caves = Drawing::caves(seed, SIDE);
        let snap = |vector: Vec2| if on_grid { v(vector.x.floor(), vector.y.floor()) } else { vector };
        let starts = snapshot(&mut populate(&Drawing::caves(!seed, SIDE), material, speed, &[]));
        let [mut left, mut right] = [&caves, &caves.mirrored()].map(|caves| caves.storage(Limits::new().with_particles(COUNT)));
        let (mut left, mut right) = (left.world(), right.world());
        for (a, b) in forces(v(1, 0), v(20, 30)).into_iter().zip(forces(v(-1, 0), mirror(v(20, 30)))) {
            if !on_grid {
                left.add_force(a).and(right.add_force(b)).unwrap();
            }
        }
        left.add_material(material).and(right.add_material(material)).unwrap();
        for start in starts {
            let (position, velocity) = (snap(start.position), snap(start.velocity));
            left.spawn(Particle::new(position, velocity, MaterialId(0))).unwrap();
            right.spawn(Particle::new(mirror(position), flip(velocity), MaterialId(0))).unwrap();
        }
        for _ in 0..60 {
            left.step().and(right.step()).unwrap();
            for (a, b) in left.particles().zip(right.particles()) {
                prop_assert_eq!((mirror(a.position), flip(a.velocity), a.resting), (b.position, b.velocity, b.resting));
            }
        }
    }

    #[test]
    fn lossy_particles_all_come_to_rest(seed: u64, bounce in 0.0..0.8, friction in 0.1..1.0) {
        let caves = Drawing::caves(seed, SIDE);
        let mut storage = populate(&caves, surface(bounce, friction), 4.0, &[FREE_FALL.into()]);
        run(&mut storage.world(), 1500);
        let moving: Vec<_> = storage.world().particles().filter(|particle| !particle.resting).collect();
        prop_assert!(moving.is_empty(), "{:?}{:?}", moving, caves);
    }
}
