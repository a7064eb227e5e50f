//! The leanest firmware: the fountain, set up in code, under upright gravity.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Error, Event, Gravity, MaterialId, Particle, Scalar, StaticStorage, Vec2, World};
use bitfall_firmware::fountain::{self, PULL, SETUP};
use bitfall_firmware::measure::report;
use bitfall_firmware::program;

type Storage = bitfall::storage_for!(SETUP);

const TILTED: Gravity = Gravity::new(Vec2::from_f64(-0.2, 0.15), Scalar::from_int(2));

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    measure(storage).is_err().into()
}

fn measure(storage: &mut Storage) -> Result<(), Error> {
    // Hidden from the optimiser, so that no code is dropped for being unused by this scene.
    let mut world = World::create(storage, black_box(&SETUP))?;
    fountain::start(&mut world, Gravity::DEFAULT)?;

    let (mut moving, mut hits, mut cycles, mut worst, mut stack) = (0, 0, 0, 0, 0);
    for tick in 0..900 {
        // The last third counts for the stack alone. It takes the rarer and deeper paths.
        let counted = tick < 600;
        if !counted {
            world.set_force(PULL, TILTED)?;
            let _ = world.spawn(Particle::new(Vec2::from_int(40, 62), Vec2::ZERO, MaterialId(0)));
        }
        let awake = fountain::awake(&world);
        let (used, took) = fountain::step(&mut world);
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
