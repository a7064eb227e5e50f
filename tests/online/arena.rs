//! A game for two, with bodies, particles, and terrain and segments that change.

use bitfall::rollback::{Game, Rollback, Slot};
use bitfall::{
    Body, BodyId, Debris, Error, Explosion, Gravity, Limits, MaterialId, Random, Region, Segment,
    Setup, Shape, Terrain, Vec2, World,
};
use bitfall_std::{HeapRollback, HeapStorage};
use bitfall_tests::shorthand::{s, surface, v};

/// One player's input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pad {
    pub(crate) steer: Vec2,
    pub(crate) action: u32,
}

impl Pad {
    pub(crate) fn random(random: &mut Random) -> Self {
        Self {
            steer: Vec2::new(random.spread(s(1)), random.spread(s(1))),
            action: random.below(24),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arena {
    players: [BodyId; 2],
    pub(crate) contacts: usize,
}

pub(crate) fn ring<G: Game>(game: G, storage: &HeapStorage, slots: usize) -> HeapRollback<G> {
    Rollback::new(game, vec![Slot::new(storage.clone()); slots])
}

impl Arena {
    pub(crate) fn start(seed: u64) -> (Self, HeapStorage) {
        let limits =
            Limits::new().with_particles(200).with_bodies(6).with_sprite_bytes(32).with_segments(4);
        let setup = Setup::new(157, 90, limits.with_events(64)).with_terrain(Terrain::Blank);
        let mut storage = HeapStorage::new(&setup.with_seed(seed)).unwrap();
        let mut world = storage.world();
        world.add_force(Gravity::DEFAULT).unwrap();
        let stuff = world.add_material(surface(0.5, 0.1).with_life(20, 20)).unwrap();
        world.fill(Region::Rect { origin: v(0, 60), size: v(157, 30) }).unwrap();
        let players = [(Shape::Disc(s(4)), 60), (Shape::Box(v(7, 7)), 90)].map(|(shape, x)| {
            world.spawn_body(Body::new(shape, v(x, 50), stuff).with_thrust(s(0.5))).unwrap()
        });
        (Self { players, contacts: 0 }, storage)
    }
}

impl Game for Arena {
    type Input = [Pad; 2];

    fn step(&mut self, world: &mut World<'_>, pads: &[Pad; 2]) -> Result<(), Error> {
        let (stuff, debris) = (MaterialId::default(), Debris::new(MaterialId::default(), s(3)));
        for (player, pad) in self.players.into_iter().zip(pads) {
            world.steer(player, pad.steer)?;
            let at = world.body(player)?.position;
            let (far, last) = (v(157, 90) - at, world.bodies().skip(2).last().map(|(id, _)| id));
            // A full store refuses some of these, the same for everyone.
            match (pad.action, last) {
                (1 | 2, _) => _ = world.explode(Explosion::new(at, s(10)).with_debris(debris))?,
                (3, _) => world.fill(Region::Disc { center: far, radius: s(5) })?,
                (4, _) => {
                    _ = world.spawn_body(Body::new(
                        Shape::Sprite { width: 5, height: 6 },
                        far,
                        stuff,
                    ))
                }
                (5, Some(last)) => _ = world.shatter(last, debris)?,
                (6, _) => _ = world.add_segment(Segment::new(far, far + v(20, 3))),
                (7, _) => world.clear_segments(),
                _ => {}
            }
        }
        world.step()?;
        self.contacts += world.contacts().count();
        Ok(())
    }

    fn diff(&self, other: &Self) -> Option<&'static str> {
        (self.contacts != other.contacts).then_some("contacts")
    }
}

/// The digest and the game at each tick, from 0, of a run with no rollback.
pub(crate) fn clean_run(seed: u64, inputs: &[[Pad; 2]]) -> Vec<(u64, Arena)> {
    let (mut game, mut storage) = Arena::start(seed);
    let mut world = storage.world();
    let mut states = vec![(world.digest(), game.clone())];
    for pads in inputs {
        game.step(&mut world, pads).unwrap();
        states.push((world.digest(), game.clone()));
    }
    states
}

pub(crate) fn random_inputs(seed: u64, ticks: usize) -> Vec<[Pad; 2]> {
    let random = &mut Random::new(seed);
    (0..ticks).map(|_| [Pad::random(random), Pad::random(random)]).collect()
}
