//! Heaps of bodies, and a watch over them while they settle.

use bitfall::{
    Body, Gravity, Limits, MAX_SPEED, Material, MaterialId, Random, Setup, Shape, Share, Vec2,
    World,
};
use bitfall_std::HeapStorage;

use crate::drawing::Drawing;
use crate::invariants::{Stalls, energy, unsupported};
use crate::model::tightest;
use crate::shorthand::{s, surface, v};

const STUFF: MaterialId = MaterialId(0);

/// A walled world with room for `count` bodies, and gravity with no cap.
pub fn pit(
    (width, height): (u16, u16),
    count: u32,
    material: Material,
    [x, y]: [f64; 2],
) -> HeapStorage {
    let limits = Limits::new().with_bodies(count).with_sprite_bytes(8 * count).with_segments(2);
    let mut storage = HeapStorage::new(&Setup::new(width, height, limits)).unwrap();
    storage.world().add_material(material).unwrap();
    storage.world().add_force(Gravity::new(v(x, y), MAX_SPEED)).unwrap();
    storage
}

/// Sets `count` bodies of up to 8 px on a loose grid, from the top of the world down.
pub fn drop_in(
    world: &mut World<'_>,
    seed: u64,
    count: u32,
    mut make: impl FnMut(&mut Random) -> Body,
) {
    let (mut random, columns) = (Random::new(seed), u32::from(world.size().0 - 2) / 10);
    for place in 0..count {
        let mut body = make(&mut random);
        let mut jitter = || 1.8 * random.share().to_f64() - 0.9;
        body.position = v(f64::from(6 + place % columns * 10) + jitter(), 6 + place / columns * 10);
        let id = world.spawn_body(body.with_velocity(v(jitter(), jitter()))).unwrap();
        let _ =
            world.set_sprite(id, Drawing::rows(&["##..##", "######", "######", ".####."]).mask());
    }
}

/// A box, a disc or a sprite, with a mass from 1 to `heaviest`.
pub fn mixed(random: &mut Random, heaviest: f64) -> Body {
    let mut between = |low: f64, high: f64| low + (high - low) * random.share().to_f64();
    let size = v(between(2.0, 8.0), between(2.0, 8.0));
    let shapes =
        [Shape::Box(size), Shape::Disc(size.x * s(0.5)), Shape::Sprite { width: 6, height: 4 }];
    let shape = shapes[between(0.0, 2.3) as usize];
    Body::new(shape, Vec2::ZERO, STUFF).with_mass(Some(s(heaviest.powf(between(0.0, 1.0)))))
}

/// Steps until all rest, or for `most` ticks. Energy must stay within 2% of its start, velocity must be
/// movement, and what rests in the end must be supported.
pub fn settle(world: &mut World<'_>, gravity: [f64; 2], most: u32) -> Result<(), String> {
    let (start, mut stalls) = (energy(world, gravity), Stalls::new(world));
    // What is elastic may truly rattle in a gap.
    let is_lossy = world.material(STUFF).unwrap().bounce() < Share::ONE;
    for _ in 0..most {
        let dropped = world.step().unwrap().contacts;
        let (tick, gain) = (world.tick(), energy(world, gravity) / start);
        if dropped > 0 || gain > 1.02 {
            return Err(format!(
                "tick {tick}: {gain} of the energy, and {dropped} contacts dropped"
            ));
        }
        if let Some(id) = stalls.check(world).filter(|_| is_lossy) {
            return Err(format!("tick {tick}: {id:?} has a speed and stands still"));
        }
        if world.bodies().all(|(_, body)| body.resting) {
            return unsupported(world, gravity)
                .map_or(Ok(()), |id| Err(format!("{id:?} hangs in the air")));
        }
    }
    Ok(())
}

/// Drops a lossy heap of mixed shapes and masses, all chosen by `seed`. It must settle, and rest with
/// no overlap over 1/16 px, or 1/2 px where masses differ.
pub fn play(seed: u64) -> Result<(), String> {
    let mut random = Random::new(seed);
    let mut between = |low: f64, high: f64| low + (high - low) * random.share().to_f64();
    let gravity =
        if between(0.0, 1.0) < 0.5 { [0.0, 0.25] } else { [between(-0.2, 0.2), between(0.1, 0.4)] };
    let material = surface(between(0.0, 0.6), between(0.1, 0.9));
    let heaviest = [1.0, 100.0, 1000.0][between(0.0, 2.99) as usize];
    let mut storage = pit((52, 110), 35, material, gravity);
    let mut world = storage.world();
    drop_in(&mut world, seed, 35, |random| mixed(random, heaviest));
    settle(&mut world, gravity, 3000)?;
    match (world.bodies().all(|(_, body)| body.resting), tightest(&world)) {
        (true, gap) if gap >= if heaviest > 1.0 { -0.5 } else { -1.0 / 16.0 } => Ok(()),
        (rests, gap) => Err(format!("of masses up to {heaviest}, rests: {rests}; least gap {gap}")),
    }
}
