//! From a scene to a world at tick 0.

use std::num::NonZeroU16;

use bitfall::time::Retime;
use bitfall::{Command, Error, Limits, Mask, Outcome, Scalar, Setup, Store, Terrain, World};

use super::bodies::Actor;
use super::script::Ids;
use super::{Scene, SceneError, Script, limits};
use crate::HeapStorage;

/// What a run changes about a scene. Start from the default and set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many ticks to run, at the rate of the run. By default, the scene's length in seconds.
    pub ticks: Option<u32>,
    /// In place of the scene's seed.
    pub seed: Option<u64>,
    /// Ticks a second. The scene's speeds, forces and times are scaled to it.
    pub rate_hz: Option<NonZeroU16>,
    /// Whether to [lock](World::lock_terrain) the terrain. No event may then change it.
    pub read_only: bool,
    /// Room for things of your own, on top of the scene's limits.
    pub spare: Option<Limits>,
    /// Whether its terrain is to take every kind, even if the scene has none.
    pub paintable: bool,
}

/// A scene that is ready to run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Start<'a> {
    /// Holds the world at tick 0.
    pub storage: HeapStorage,
    /// The scene's events.
    pub script: Script<'a>,
    /// How many ticks to run.
    pub ticks: u32,
    /// Ticks a second.
    pub rate_hz: u16,
    /// The seed of the run.
    pub seed: u64,
    /// How many of the first particles found no room within the limits, or no free pixel.
    pub dropped: u64,
}

impl Scene {
    /// Builds its world. Fails, before allocating it, if the scene needs more than a world holds.
    pub fn start(&self, options: &Options) -> Result<Start<'_>, SceneError> {
        let refuse = |error: Error| SceneError::new(&self.name, error);
        let rate_hz = options.rate_hz.map_or(self.rate_hz, NonZeroU16::get);
        let retime = Retime::new(self.rate_hz, rate_hz).expect("neither rate is 0");
        let ticks = options.ticks.unwrap_or(retime.ticks(self.ticks));
        let limits = limits::of_run(self, retime, ticks)?;
        let spare = options.spare.unwrap_or(Limits::NONE);
        let limits = Limits::STORES.iter().fold(limits, |sum, &it| sum.plus(it, spare.of(it)));
        let limits = limits.with_rotation(limits.rotation || spare.rotation);
        let terrain = match self.terrain() {
            Terrain::Writable(mask) if options.paintable => Terrain::Kinds(mask),
            Terrain::None | Terrain::Blank if options.paintable => Terrain::Kinds(Mask::EMPTY),
            terrain => terrain,
        };
        let setup = Setup::new(self.size.0, self.size.1, limits)
            .with_edges(self.edges)
            .with_seed(options.seed.unwrap_or(self.seed))
            .with_terrain(terrain);
        let mut storage = HeapStorage::new(&setup).map_err(refuse)?;
        let (mut world, mut dropped) = (storage.world(), 0);
        let mut ids = self.build(&mut world, retime).map_err(refuse)?;
        self.rig(&mut world, retime, &mut ids)?;
        for &command in &self.opening {
            dropped += match world.apply(retime.command(command, &world)) {
                Ok(Outcome::Dropped(count)) => count.into(),
                Ok(_) => 0,
                Err(Error::Full(Store::Particles)) => 1,
                Err(error) => return Err(refuse(error)),
            };
        }
        if options.read_only {
            if self.has_kinds() {
                let cause = "its terrain cannot be read-only, since it has rock, sand or water";
                return Err(SceneError::new(&self.name, cause));
            }
            if self.paints() {
                let cause = "its terrain cannot be read-only, since its events carve or fill";
                return Err(SceneError::new(&self.name, cause));
            }
            world.lock_terrain();
        }
        Ok(Start {
            storage,
            script: Script::new(self, retime, ids),
            ticks,
            rate_hz,
            seed: setup.seed,
            dropped,
        })
    }

    /// Adds all that particles meet, and returns the ids of the bodies and shapes.
    fn build(&self, world: &mut World<'_>, retime: Retime) -> Result<Ids, Error> {
        let mut shapes = Vec::new();
        self.lay_kinds(world)?;
        for &command in &self.rules {
            if let Outcome::Shape(shape) = world.apply(retime.command(command, world))? {
                shapes.push(shape);
            }
        }
        for &segment in &self.segments {
            world.add_segment(segment)?;
        }
        let spawn = |actor: &Actor| {
            let body = retime.body(actor.body_with(&shapes), world);
            let id = match &actor.sprite {
                Some(sprite) => world.spawn_sprite(body, sprite.mask())?,
                None => world.spawn_body(body)?,
            };
            world.set_walk(id, actor.walk.map(|walk| retime.walk(walk))).map(|()| Some(id))
        };
        let bodies =
            self.actors[..self.opening_actors].iter().map(spawn).collect::<Result<_, _>>()?;
        Ok(Ids { bodies, joints: Vec::new(), shapes })
    }

    /// Adds the joints and chains that it starts with.
    fn rig(&self, world: &mut World<'_>, retime: Retime, ids: &mut Ids) -> Result<(), SceneError> {
        const GONE: Error = Error::Unknown(Store::Bodies);
        let refuse =
            |key, number, error| SceneError::new(&self.name, format!("{key}[{number}]: {error}"));
        let (links, ropes) = self.rigging.opening;
        for (number, link) in self.rigging.links[..links].iter().enumerate() {
            let id = link
                .joint(&ids.bodies, world)
                .ok_or(GONE)
                .and_then(|joint| world.add_joint(retime.joint(joint)));
            ids.joints.push(Some(id.map_err(|error| refuse("joint", number, error))?));
        }
        for (number, rope) in self.rigging.ropes[..ropes].iter().enumerate() {
            let command = rope.chain(&ids.bodies, world).map(Command::AddChain).ok_or(GONE);
            let added = command.and_then(|command| world.apply(retime.command(command, world)));
            added.map_err(|error| refuse("chain", number, error))?;
        }
        Ok(())
    }

    /// Whether an event changes the terrain.
    fn paints(&self) -> bool {
        self.commands().any(|command| match command {
            Command::Explode(blast) => self.mask.is_some() && blast.radius > Scalar::ZERO,
            _ => matches!(
                command,
                Command::Carve(_) | Command::Fill(_) | Command::FillWith(..) | Command::Stamp(_)
            ),
        })
    }

    pub(super) fn terrain(&self) -> Terrain<'_> {
        match self.mask.as_ref().and_then(|bytes| Mask::new(self.size.0, self.size.1, bytes)) {
            mask if self.has_kinds() => Terrain::Kinds(mask.unwrap_or(Mask::EMPTY)),
            Some(mask) => Terrain::Writable(mask),
            None if self.paints() => Terrain::Blank,
            None => Terrain::None,
        }
    }
}
