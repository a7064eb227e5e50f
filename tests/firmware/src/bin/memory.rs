//! The stack that a static world of 2,048 particles needs to be set up, saved and restored.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Limits, Material, Setup, Spray, StaticStorage, Vec2, World};
use bitfall_firmware::measure::{cost, report};
use bitfall_firmware::program;

type Held = ([StaticStorage<2048>; 2], [u8; 42_000]);

program!(run, Held = ([const { StaticStorage::new() }; 2], [0; 42_000]));

fn run(held: &mut Held) -> i32 {
    report(c"fixed_bytes", size_of::<StaticStorage<0>>() as u32);
    let mut same = None;
    report(c"stack", cost(&mut || same = copy(held)).0);
    (same != Some(true)).into()
}

fn copy(([first, second], buffer): &mut Held) -> Option<bool> {
    let mut world =
        World::create(first, black_box(&Setup::new(99, 99, Limits::new().with_particles(2048))))
            .ok()?;
    let spray = Spray::new(Vec2::ZERO, world.add_material(Material::new()).ok()?);
    world.spray(spray.with_size(Vec2::from_int(99, 99)), 2048).ok()?;
    let mut copy = World::open(second);
    copy.restore(world.save(buffer).ok()?).ok()?;
    Some(copy.particles().len() == 2048 && copy.digest() == world.digest())
}
