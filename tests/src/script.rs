//! A world and the commands of each of its ticks, written by hand or drawn from a seed.

use std::convert::Infallible;

use bitfall::math::Random;
use bitfall::record::Recorder;
use bitfall::{
    Air, Attractor, Burst, Command, Edges, Emitter, Force, Gravity, Limits, Mask, Material,
    MaterialId, Particle, Region, Scalar, Setup, Spray, Terrain, Vec2, Wind, World,
};
use bitfall_std::HeapStorage;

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

    /// Every kind of command, in a world of up to 64 x 64 pixels and 128 particles.
    pub fn random(seed: u64, ticks: usize) -> Self {
        let mut dice = Dice(Random::new(seed));
        let (width, height) = (16 + dice.below(49) as u16, 16 + dice.below(49) as u16);
        let specks = (0..Mask::byte_len(width, height))
            .map(|_| if dice.below(8) == 0 { dice.0.next_u32() as u8 } else { 0 });
        let mask = Mask::new(width, height, specks.collect::<Vec<_>>().leak()).unwrap();
        let terrain = match dice.below(4) {
            0 => Terrain::None,
            1 => Terrain::ReadOnly(mask),
            _ => Terrain::Writable(mask),
        };
        let limits = Limits::new(1 + dice.below(128)).with_events(dice.below(17));
        let edges = if dice.below(4) == 0 { Edges::Open } else { Edges::Wall };
        let setup = Setup::new(width, height, limits).with_seed(dice.0.next_u64());
        let opening = [
            Command::AddMaterial(dice.material()),
            Command::AddMaterial(dice.material()),
            Command::AddForce(Gravity::DEFAULT.into()),
            Command::Spray(dice.spray(), 60),
        ];
        let mut script = Self::new(setup.with_terrain(terrain).with_edges(edges), ticks);
        for commands in &mut script.ticks {
            commands.extend((0..dice.below(4).saturating_sub(1)).map(|_| dice.command()));
        }
        script.ticks[0].splice(..0, opening);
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
pub fn saved(world: &World<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let Ok(_) = world.save_with(append(&mut bytes));
    bytes
}

struct Dice(Random);

impl Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }

    /// From 0 to `most`, and once in a while far beyond.
    fn size(&mut self, most: f64) -> Scalar {
        let most = if self.below(16) == 0 { Scalar::MAX } else { Scalar::from_f64(most) };
        most * self.0.share()
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.size(48.0), self.size(48.0))
    }

    fn vector(&mut self, most: f64) -> Vec2 {
        let size = self.size(most);
        Vec2::new(self.0.spread(size), self.0.spread(size))
    }

    fn id(&mut self) -> MaterialId {
        MaterialId(self.below(3) as u8)
    }

    fn material(&mut self) -> Material {
        let material = Material::new().with_mass(self.size(4.0)).with_grip(self.size(2.0));
        let material = material.with_bounce(self.0.share()).with_friction(self.0.share());
        match self.below(2) {
            0 => material,
            _ => material.with_life(self.below(40) as u16, self.below(40) as u16),
        }
    }

    fn force(&mut self) -> Force {
        match self.below(4) {
            0 => Air::new(self.0.share() * self.0.share()).into(),
            1 => Gravity::new(self.vector(0.5), self.size(8.0)).into(),
            2 => Wind::new(self.vector(3.0), self.0.share() * self.0.share()).into(),
            _ => Attractor::new(self.point(), self.vector(1.0).x, self.size(40.0)).into(),
        }
    }

    fn spray(&mut self) -> Spray {
        let spray = Spray::new(self.point() / Scalar::from_int(3), self.id());
        let spray = spray.with_size(self.point()).with_velocity(self.vector(3.0));
        spray.with_spread(self.size(4.0)).with_tag(self.below(256) as u8)
    }

    fn region(&mut self) -> Region {
        match self.below(2) {
            0 => Region::Disc { center: self.point(), radius: self.size(8.0) },
            _ => Region::Rect { origin: self.point(), size: self.vector(16.0) },
        }
    }

    fn command(&mut self) -> Command {
        match self.below(13) {
            0 => Command::AddForce(self.force()),
            1 => Command::SetForce(self.below(3) as u8, self.force()),
            2 => Command::RemoveForce(self.below(3) as u8),
            3 => Command::AddMaterial(self.material()),
            4 => Command::SetMaterial(self.id(), self.material()),
            5 => {
                let ticks = self.below(30).checked_sub(10);
                let emitter = Emitter::new(self.spray(), self.size(2.0)).with_ticks(ticks);
                Command::SetEmitter(self.below(2) as u16, emitter)
            }
            6 => Command::StopEmitter(self.below(3) as u16),
            7 => Command::Spawn(Particle::new(self.point(), self.vector(40.0), self.id())),
            8 => Command::Spray(self.spray(), self.below(20)),
            9 => {
                let burst = Burst::new(self.point()).with_push(self.size(30.0), self.size(6.0));
                Command::Burst(burst.with_sparks(self.below(20), self.size(5.0), self.id()))
            }
            10 => Command::ClearParticles(self.region()),
            11 => Command::Carve(self.region()),
            _ => Command::Fill(self.region()),
        }
    }
}
