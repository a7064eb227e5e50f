//! A sample world, and blocks with right checksums around any bytes.

use bitfall::*;

const LIMITS: Limits = Limits::new()
    .with_particles(16)
    .with_bodies(8)
    .with_sprite_bytes(16)
    .with_segments(2)
    .with_walkers(1)
    .with_overlaps(4)
    .with_effects(2)
    .with_joints(6)
    .with_polygons(2);

const SETUP: Setup = Setup::new(29, 24, LIMITS).with_terrain(Terrain::Kinds(Mask::EMPTY));

pub type Storage = storage_for!(SETUP);

/// A world with something in every section, and the commands that made it.
pub fn sample() -> (Storage, Vec<Command>) {
    let (at, id, three) = (Vec2::from_int(5, 5), MaterialId(0), Scalar::from_int(3));
    let spray = Spray::new(at, id).with_size(at).with_spread(three);
    let body = |shape, x| Command::SpawnBody(Body::new(shape, Vec2::from_int(x, 9), id));
    let first = BodyId::default();
    let [own, other] = [3, 4].map(|index| BodyId { index, ..first });
    let (pin, joint) = (Vec2::from_int(20, 9), JointId::default());
    let spring = Spring::new(three, three);
    let motor = Some(Motor::new(Scalar::from_ratio(1, 50), three));
    let rotor = |shape, x| Body::new(shape, Vec2::from_int(x, 9), id).with_rotates(true);
    let triangle = Polygon::new(&[Vec2::ZERO, at, Vec2::from_int(0, 4)]).unwrap();
    let mut commands = vec![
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
        Command::FillWith(Region::Disc { center: pin + at, radius: three }, Kind::Sand),
        Command::FillWith(Region::Rect { origin: Vec2::from_int(9, 18), size: at }, Kind::Water),
        Command::SetWalk(first, Some(Walk::new(Scalar::ONE))),
        Command::Jump(first, three),
        Command::AddPolygon(triangle),
        Command::SpawnBody(rotor(Shape::Box(at), 18)),
        Command::SpawnBody(rotor(Shape::Disc(three), 23)),
        Command::AddJoint(Joint::hinge(own, Some(other), pin).with_break_at(Some(three))),
        Command::AddJoint(Joint::drag(other, pin, spring)),
        Command::AddJoint(Joint::weld(own, None, pin)),
        Command::AddChain(Chain::new(at, pin, 2, id)),
        Command::SetMotor(joint, motor),
        Command::SetTorque(own, three),
        Command::ImpulseAt(other, at, pin),
    ];
    let mut storage = Storage::new();
    let mut world = World::create(&mut storage, &SETUP).unwrap();
    for &command in &commands {
        world.apply(command).unwrap();
    }
    let shape = world.add_polygon(triangle).unwrap();
    commands.push(Command::SpawnBody(rotor(shape, 14)));
    world.spawn_body(rotor(shape, 14)).unwrap();
    // For contacts that last.
    world.step().unwrap();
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
