//! The fountain with upright discs: one that is still, out of the jet's way and then in it, and
//! four that fall on each other.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Body, Error, Gravity, Material, MaterialId, Scalar, Setup, Shape, Vec2, World};
use bitfall_firmware::fountain::{self, PULL, flow, tilted};
use bitfall_firmware::measure::report;
use bitfall_firmware::program;

const SETUP: Setup<'_> = {
    let mut setup = fountain::SETUP;
    setup.limits = setup.limits.with_bodies(4).with_materials(2);
    setup
};

type Storage = bitfall::storage_for!(SETUP);

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    measure(storage).is_err().into()
}

fn measure(storage: &mut Storage) -> Result<(), Error> {
    let (mut stack, mut world) = (0, with_body(storage, disc(4, 4).with_kinematic(true))?);
    report(c"one_body", flow(&mut world, 600, &mut stack));

    // On the floor, where the jet comes down.
    let mut world = with_body(storage, disc(24, 57))?;
    report(c"one_body_hit", flow(&mut world, 600, &mut stack));
    for x in [21, 23, 25] {
        world.spawn_body(disc(x, 8))?;
        flow(&mut world, 10, &mut stack);
    }
    for gravity in const { [tilted(0, 4), tilted(53, 2), tilted(-70, 4)] } {
        world.set_force(PULL, gravity)?;
        flow(&mut world, 200, &mut stack);
    }
    report(c"stack", stack);
    Ok(())
}

fn disc(x: i32, y: i32) -> Body {
    Body::new(Shape::Disc(Scalar::from_int(3)), Vec2::from_int(x, y), MaterialId(1))
}

fn with_body(storage: &mut Storage, body: Body) -> Result<World<'_>, Error> {
    let mut world = World::create(storage, black_box(&SETUP))?;
    fountain::start(&mut world, Gravity::DEFAULT)?;
    world.add_material(Material::new())?;
    world.spawn_body(body)?;
    Ok(world)
}
