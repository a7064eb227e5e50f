//! A world and the commands of each of its ticks, written out or drawn from a seed.

use std::convert::Infallible;

use bitfall::memory::Access;
use bitfall::record::Recorder;
use bitfall::{BodyId, Command, Gravity, Kind, Limits, Mask, Random, Setup, Terrain, Vec2, World};
use bitfall_std::HeapStorage;

use crate::dice::Dice;

/// A run that can be repeated.
#[derive(Clone, Debug)]
pub struct Script {
    /// The world before any command.
    pub setup: Setup<'static>,
    /// For each tick, the commands before its step. Some may be refused.
    pub ticks: Vec<Vec<Command>>,
}

impl Script {
    /// So many ticks with no commands.
    pub fn new(setup: Setup<'static>, ticks: usize) -> Self {
        Self { setup, ticks: vec![Vec::new(); ticks] }
    }

    /// With more commands at a tick.
    #[must_use]
    pub fn at(mut self, tick: usize, commands: impl IntoIterator<Item = Command>) -> Self {
        self.ticks[tick].extend(commands);
        self
    }

    /// Every kind of command, in a world of up to 64 x 64 pixels, 128 particles and 6 bodies. With each
    /// fourth seed it has rotation, and then 64 particles and 4 bodies.
    pub fn random(seed: u64, ticks: usize) -> Self {
        let mut dice = Dice(Random::new(seed), 48.0);
        let (width, height) = (16 + dice.below(49) as u16, 16 + dice.below(49) as u16);
        let specks = (0..Mask::byte_len(width, height))
            .map(|_| if dice.below(8) == 0 { dice.0.next_u32() as u8 } else { 0 });
        let mask = Mask::new(width, height, specks.collect::<Vec<_>>().leak()).unwrap();
        let terrain = match dice.below(4) {
            0 => Terrain::None,
            1 => Terrain::ReadOnly(mask),
            // A micro:bit has no room to replay larger ones.
            _ if width <= 48 && height <= 48 => Terrain::Kinds(mask),
            _ => Terrain::Writable(mask),
        };
        let limits = Limits::new().with_particles(1 + dice.below(128)).with_events(dice.below(17));
        let solids = dice.below(4).min(1);
        let limits =
            limits.with_bodies(6 * solids).with_sprite_bytes(24 * solids).with_segments(5 * solids);
        let limits = limits.with_walkers(2 * solids).with_overlaps(3 * solids);
        let limits = limits.with_effects(6 * dice.below(3).min(1));
        let rotates = seed.is_multiple_of(4);
        let rotary =
            limits.with_particles(limits.particles.min(64)).with_bodies(4).with_rotation(true);
        let limits = if rotates { rotary.with_joints(2).with_polygons(2) } else { limits };
        let edges = dice.edges();
        let setup = Setup::new(width, height, limits).with_seed(dice.0.next_u64());
        let opening = [
            Command::AddMaterial(dice.material()),
            Command::AddMaterial(dice.material()),
            Command::AddForce(Gravity::DEFAULT.into()),
            Command::Spray(dice.spray(), 60),
            Command::SpawnBody(dice.body()),
            Command::SpawnBody(dice.body()),
            Command::SpawnBody(dice.body()),
            Command::SetWalk(BodyId::default(), Some(dice.walk())),
            Command::Steer(BodyId::default(), Vec2::from_int(1, 0)),
        ];
        let mut script = Self::new(setup.with_terrain(terrain).with_edges(edges), ticks);
        for commands in &mut script.ticks {
            commands.extend((0..dice.below(4).saturating_sub(1)).map(|_| dice.command()));
            commands.extend((rotates && dice.below(2) == 0).then(|| dice.rotary_command()));
        }
        let loose = [Kind::Sand, Kind::Water, Kind::Sand]
            .map(|kind| Command::FillWith(dice.region(), kind));
        script.ticks[0].splice(..0, opening.into_iter().chain(loose));
        script
    }

    /// Its world before any command.
    pub fn storage(&self) -> HeapStorage {
        HeapStorage::new(&self.setup).unwrap()
    }

    /// Takes a world from the tick that it is at to tick `end`.
    pub fn play(&self, world: &mut World<'_>, end: usize) {
        for commands in &self.ticks[world.tick() as usize..end] {
            for &command in commands {
                let _ = world.apply(command);
            }
            world.step().unwrap();
        }
    }

    /// Its world at a tick.
    pub fn storage_at(&self, tick: usize) -> HeapStorage {
        let mut storage = self.storage();
        self.play(&mut storage.world(), tick);
        storage
    }

    /// The bytes of its recording.
    pub fn record(&self, digest_every: u16) -> Vec<u8> {
        let (mut storage, mut bytes) = (self.storage(), Vec::new());
        let mut world = storage.world();
        let Ok(recorder) = Recorder::start(&world, append(&mut bytes));
        let mut recorder = recorder.with_digest_every(digest_every);
        for (tick, commands) in self.ticks.iter().enumerate() {
            let Ok(()) = commands.iter().try_for_each(|&command| recorder.applied(command));
            self.play(&mut world, tick + 1);
            let Ok(()) = recorder.stepped(&world);
        }
        let Ok(_) = recorder.finish(&world);
        bytes
    }
}

/// A writer onto the end of `bytes`.
pub fn append(bytes: &mut Vec<u8>) -> impl FnMut(&[u8]) -> Result<(), Infallible> {
    |piece| {
        bytes.extend(piece);
        Ok(())
    }
}

/// A world's saved state.
pub fn saved(world: &World<'_, impl Access>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let Ok(_) = world.save_with(append(&mut bytes));
    bytes
}
