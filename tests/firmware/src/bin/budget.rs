//! The firmware that the Cortex-M0 budgets are held on: a fountain over rough ground.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Air, Emitter, Error, Event, Gravity, Limits, Mask, Material, MaterialId, Particle};
use bitfall::{Scalar, Setup, Share, Spray, StaticStorage, Terrain, Vec2, World};
use bitfall_firmware::measure::{cost, report};
use bitfall_firmware::{host, program};

type Storage = bitfall::storage_for!(SETUP);

/// A flat floor, a steep slope on the left, a gentle one on the right, and a round peg.
const GROUND: [u8; 512] = {
    let (mut bytes, mut pixel) = ([0; 512], 0);
    while pixel < 64 * 64 {
        let (x, y) = (pixel % 64, pixel / 64);
        let peg = (x - 40) * (x - 40) + (y - 36) * (y - 36) <= 16;
        if y >= 60 || y >= 46 + x || 3 * y >= 224 - x || peg {
            bytes[pixel as usize / 8] |= 0x80 >> (x % 8);
        }
        pixel += 1;
    }
    bytes
};

const SETUP: Setup<'_> = Setup::new(
    64,
    64,
    Limits::new().with_particles(128).with_materials(1).with_emitters(1).with_events(32),
)
.with_terrain(Terrain::ReadOnly(Mask::new(64, 64, &GROUND).unwrap()));
const AIR: Air = Air::new(Share::from_ratio(1, 256));
const RUBBER: Material = Material::new()
    .with_bounce(Share::from_f64(0.9))
    .with_friction(Share::from_f64(0.02))
    .with_life(88, 40);
const JET: Spray = Spray::new(Vec2::from_int(28, 20), MaterialId(0))
    .with_velocity(Vec2::from_int(0, -1))
    .with_spread(Scalar::from_f64(1.5));
const TILTED: Gravity = Gravity::new(Vec2::from_f64(-0.2, 0.15), Scalar::from_int(2));

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    measure(storage).is_err().into()
}

fn measure(storage: &mut Storage) -> Result<(), Error> {
    // Hidden from the optimiser, so that no code is dropped for being unused by this scene.
    let mut world = World::create(storage, black_box(&SETUP))?;
    world.add_force(AIR)?;
    let gravity = world.add_force(Gravity::DEFAULT)?;
    let rubber = world.add_material(RUBBER)?;
    world.set_emitter(0, Emitter::new(JET, Scalar::ONE))?;

    let (mut moving, mut hits, mut cycles, mut worst, mut stack) = (0, 0, 0, 0, 0);
    for tick in 0..900 {
        // The last third counts for the stack alone. It takes the rarer and deeper paths.
        let counted = tick < 600;
        if !counted {
            world.set_force(gravity, TILTED)?;
            let _ = world.spawn(Particle::new(Vec2::from_int(40, 62), Vec2::ZERO, rubber));
        }
        let awake = world.particles().filter(|particle| !particle.resting).count() as u32;
        let (used, took) = cost(&mut || {
            if world.step().is_err() {
                host::exit(1);
            }
        });
        stack = used.max(stack);
        if counted {
            hits += world.events().iter().filter(|event| matches!(event, Event::Hit(_))).count();
            (moving, cycles, worst) = (moving + awake, cycles + took, took.max(worst));
        }
    }
    const RAM: usize = (size_of::<StaticStorage<1024>>() - size_of::<StaticStorage<0>>()) / 1024;
    report(c"particle_bytes", RAM as u32);
    report(c"particle_ticks", moving);
    report(c"hits", hits as u32);
    report(c"cycles", cycles);
    report(c"worst_cycles", worst);
    report(c"stack", stack);
    Ok(())
}
