//! A sample world, and blocks with right checksums around any bytes.

use bitfall::{
    Air, Attractor, Body, BodyId, Burst, Command, Debris, Emitter, Explosion, Gravity, Limits,
    Material, MaterialId, Particle, Region, Scalar, Segment, Setup, Shape, Share, Spray,
    StaticStorage, Terrain, Vec2, Wind, World,
};

pub type Storage = StaticStorage<16, 128, 4, 16, 2>;

/// A world with something in every section, and the commands that made it.
pub fn sample() -> (Storage, [Command; 19]) {
    let (at, id, three) = (Vec2::from_int(5, 5), MaterialId(0), Scalar::from_int(3));
    let spray = Spray::new(at, id).with_size(at).with_spread(three);
    let body = |shape, x| Command::SpawnBody(Body::new(shape, Vec2::from_int(x, 9), id));
    let first = BodyId::default();
    let commands = [
        Command::AddMaterial(Material::new().with_life(9, 9)),
        Command::AddForce(Air::DEFAULT.into()),
        Command::AddForce(Gravity::DEFAULT.into()),
        Command::AddForce(Wind::new(at, Share::HALF).into()),
        Command::AddForce(Attractor::new(at, three, three).into()),
        Command::Fill(Region::Disc { center: at, radius: three }),
        Command::Carve(Region::Rect { origin: at, size: at }),
        Command::SetEmitter(0, Emitter::new(spray, Scalar::ONE).with_ticks(Some(3))),
        Command::Spawn(Particle::new(at, at, id)),
        Command::Spray(spray, 1),
        Command::Burst(Burst::new(at).with_sparks(1, three, id).with_push(three, three)),
        body(Shape::Box(at), 3),
        body(Shape::Disc(Scalar::ONE), 7),
        body(Shape::Sprite { width: 3, height: 2 }, 11),
        Command::Steer(first, at),
        Command::Impulse(first, at),
        Command::Teleport(first, at),
        Command::AddSegment(Segment::new(Vec2::ZERO, at)),
        Command::Explode(Explosion::new(at, Scalar::ONE).with_debris(Debris::new(id, three))),
    ];
    let mut storage = Storage::new();
    let limits =
        Limits::new().with_particles(16).with_bodies(4).with_sprite_bytes(16).with_segments(2);
    let setup = Setup::new(13, 12, limits).with_terrain(Terrain::Blank);
    let mut world = World::create(&mut storage, &setup).unwrap();
    for command in commands {
        world.apply(command).unwrap();
    }
    (storage, commands)
}

pub fn state_of(world: &World<'_>) -> Vec<u8> {
    world.save(&mut vec![0; world.saved_len()]).unwrap().to_vec()
}

/// A block of these contents, after `preamble`.
pub fn seal(preamble: &[u8], seed: u64, contents: &[u8]) -> Vec<u8> {
    let length = contents.len() as u32;
    let guard = !(length ^ length >> 16) as u16;
    let mut block = [preamble, &guard.to_le_bytes(), &length.to_le_bytes(), contents].concat();
    block.extend(xxhash_rust::xxh64::xxh64(&block, seed).to_le_bytes());
    block
}
