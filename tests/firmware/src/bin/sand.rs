//! A sand toy of 64 x 64 px: sand and water around a rock, on a board that is tilted.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Error, Gravity, Kind, Limits, Mask, Region, Scalar, Setup, Terrain, Vec2, World};
use bitfall_firmware::measure::{cost, report};
use bitfall_firmware::{host, program};

type Storage = bitfall::storage_for!(SETUP);

const SETUP: Setup<'_> = Setup::new(64, 64, Limits::NONE).with_terrain(Terrain::Kinds(Mask::EMPTY));
/// Left, top, width and height.
const FILLS: [([u8; 4], Kind); 3] =
    [([0, 0, 64, 12], Kind::Sand), ([0, 56, 64, 8], Kind::Water), ([24, 28, 16, 8], Kind::Rock)];
const TICKS: u32 = 512;

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    play(storage).is_err().into()
}

fn play(storage: &mut Storage) -> Result<(), Error> {
    // Hidden from the optimiser, so that no code is dropped for being unused by this scene.
    let mut world = World::create(storage, black_box(&SETUP))?;
    for &([x, y, width, height], kind) in black_box(&FILLS) {
        let (origin, size) =
            (Vec2::from_int(x.into(), y.into()), Vec2::from_int(width.into(), height.into()));
        world.fill_with(Region::Rect { origin, size }, kind)?;
    }
    let gravity = world.add_force(Gravity::DEFAULT)?;
    let (mut cycles, mut stack) = (0, 0);
    for tick in 0..TICKS as i32 {
        // From straight down to a little above the left.
        let pull = Vec2::from_raw(-38 * tick, 16_384 - 38 * tick);
        world.set_force(gravity, Gravity::new(pull, Scalar::ONE))?;
        let (used, took) = cost(&mut || {
            if world.step_terrain().is_err() {
                host::exit(1);
            }
        });
        (cycles, stack) = (cycles + took, used.max(stack));
    }
    let (kinds, mut sand, mut on_the_left) = (world.kinds(), 0, 0);
    for pixel in (0..64 * 64).filter(|pixel| kinds.at(pixel % 64, pixel / 64) == Kind::Sand) {
        (sand, on_the_left) = (sand + 1, on_the_left + u32::from(pixel % 64 < 32));
    }
    report(c"ram", size_of::<Storage>() as u32 + stack);
    report(c"cycles_a_tick", cycles / TICKS);
    report(c"sand", sand);
    report(c"on_the_left", on_the_left);
    Ok(())
}
