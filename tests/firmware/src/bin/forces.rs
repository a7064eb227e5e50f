//! What a particle costs under other forces than steady, upright gravity.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Attractor, Error, Force, Gravity, Material, Random, Scalar, Spray, Vec2, World};
use bitfall_firmware::fountain::{self, PULL, SETUP, tilted};
use bitfall_firmware::measure::{cost, instructions, report};
use bitfall_firmware::{host, program};

type Storage = bitfall::storage_for!(SETUP);

/// All round, at the default terminal speed.
const TILTS: [Gravity; 4] = [tilted(15, 4), tilted(-45, 4), tilted(75, 4), tilted(-135, 4)];
/// Most falls reach this terminal speed, and then slide, so there are twice the contacts.
const SLIDE: Gravity = tilted(53, 2);
/// It reaches the whole world, and the jet's particles swing through its centre.
const ATTRACTOR: Attractor =
    Attractor::new(Vec2::from_int(32, 32), Scalar::from_ratio(1, 4), Scalar::from_int(64));

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    measure(storage).is_err().into()
}

fn measure(storage: &mut Storage) -> Result<(), Error> {
    report(c"attractor", flowing(storage, ATTRACTOR.into())?);
    let mut worst = 0;
    for gravity in TILTS {
        worst = flowing(storage, gravity.into())?.max(worst);
    }
    report(c"tilted_flying", worst);
    report(c"tilted", flowing(storage, SLIDE.into())?.max(worst));
    report(c"settled_noisy", settled(storage)?);
    Ok(())
}

/// The instructions of a moving particle's tick in the fountain.
fn flowing(storage: &mut Storage, pull: Force) -> Result<u32, Error> {
    let mut world = World::create(storage, black_box(&SETUP))?;
    fountain::start(&mut world, pull)?;
    Ok(fountain::flow(&mut world, 600, &mut 0))
}

/// The instructions of a tick of sand that has settled, while a sensor sets gravity each tick, up
/// to 1% off on each axis. Setting it is counted too.
fn settled(storage: &mut Storage) -> Result<u32, Error> {
    let mut world = World::create(storage, black_box(&SETUP))?;
    fountain::start(&mut world, Gravity::DEFAULT)?;
    world.stop_emitter(0)?;
    let sand = Spray::new(Vec2::ZERO, bitfall::MaterialId(0)).with_size(Vec2::from_int(64, 40));
    world.set_material(sand.material, Material::new())?;
    world.spray(sand, 128)?;
    let (mut random, mut cycles) = (Random::new(1), 0);
    for tick in 0..600 {
        let [x, y] = [(); 2].map(|()| random.spread(const { Scalar::from_ratio(1, 400) }));
        let sensed = Gravity::DEFAULT.acceleration() + Vec2::new(x, y);
        let (_, took) = cost(&mut || {
            let gravity = Gravity::new(sensed, Gravity::DEFAULT.terminal());
            if world.set_force(PULL, gravity).and_then(|()| world.step()).is_err() {
                host::exit(1);
            }
        });
        cycles += if tick < 300 { 0 } else { took };
    }
    Ok(instructions(cycles, 300 * 128))
}
