//! A fountain, with the core alone and no heap: `cargo run --example fountain`.

use bitfall::{
    Emitter, Gravity, Limits, Material, Scalar, Setup, Spray, StaticStorage, Vec2, World,
};

fn main() -> Result<(), bitfall::Error> {
    let mut storage = StaticStorage::<64>::new();
    let mut world =
        World::create(&mut storage, &Setup::new(32, 32, Limits::new().with_particles(64)))?;
    world.add_force(Gravity::DEFAULT)?;
    let water = world.add_material(Material::new().with_life(30, 30))?;
    let jet = Spray::new(Vec2::from_int(16, 31), water).with_velocity(Vec2::from_int(0, -3));
    world.set_emitter(0, Emitter::new(jet.with_spread(Scalar::ONE), Scalar::ONE))?;
    (0..120).try_for_each(|_| world.step().map(drop))?;
    println!("{} drops, digest {:016x}", world.particles().len(), world.digest());
    Ok(())
}
