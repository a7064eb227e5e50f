//! Bodies that rotate: a plank hinged to a driven wheel, and two crates that fall on them.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{Body, Error, Gravity, Joint, JointKind, Limits, Material, Motor, Scalar};
use bitfall::{Setup, Shape, Vec2, World};
use bitfall_firmware::measure::{instructions, report};
use bitfall_firmware::{fountain, program};

const SETUP: Setup<'_> = {
    let mut setup = fountain::SETUP;
    setup.limits = Limits::new().with_bodies(4).with_joints(1);
    setup
};
const MOTOR: Motor = Motor::new(Scalar::from_ratio(1, 200), Scalar::from_int(2));

type Storage = bitfall::storage_for!(SETUP);

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    measure(storage).is_err().into()
}

fn measure(storage: &mut Storage) -> Result<(), Error> {
    let mut world = World::create(storage, black_box(&SETUP))?;
    world.add_force(Gravity::DEFAULT)?;
    let wood = world.add_material(Material::new())?;
    let mut add = |shape, x, y| {
        world.spawn_body(Body::new(shape, Vec2::from_int(x, y), wood).with_rotates(true))
    };
    let wheel = add(Shape::Disc(Scalar::from_int(4)), 30, 50)?;
    let plank = add(Shape::Box(Vec2::from_int(16, 2)), 24, 50)?;
    add(Shape::Box(Vec2::from_int(6, 6)), 22, 30)?;
    add(Shape::Box(Vec2::from_int(6, 6)), 37, 10)?;
    let axle = Joint::hinge(wheel, Some(plank), Vec2::from_int(30, 50));
    let axle = world.add_joint(axle.with_kind(JointKind::hinge(None, Some(MOTOR))))?;

    let (mut moving, mut cycles, mut worst, mut stack) = (0, 0, 0, 0);
    for _ in 0..200 {
        moving += world.bodies().filter(|(_, body)| !body.resting).count() as u32;
        let (used, took) = fountain::step(&mut world);
        (cycles, worst, stack) = (cycles + took, took.max(worst), used.max(stack));
    }
    report(c"ram", size_of::<Storage>() as u32);
    report(c"stack", stack);
    report(c"body_tick", instructions(cycles, moving));
    report(c"worst_tick", instructions(worst, 1));
    report(c"hundredths_of_turns", (world.joint(axle)?.angle.raw() as u32).wrapping_mul(100) >> 16);
    Ok(())
}
