//! From a scene to a world at tick 0, and the script of what follows.

use std::num::NonZeroU16;

use bitfall::time::Retime;
use bitfall::{Command, Error, Mask, Outcome, Segment, Setup, Store, Terrain, World};

use super::{Cue, Scene, SceneError, limits};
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
    /// How many of the first particles found no room within the limits, or no free pixel.
    pub dropped: u64,
}

/// The events of a scene that are still to come.
#[derive(Clone, Debug)]
pub struct Script<'a> {
    cues: &'a [Cue],
    retime: Retime,
}

impl Script<'_> {
    /// Whether no events are left.
    pub fn is_empty(&self) -> bool {
        self.cues.is_empty()
    }

    /// The next command that is due before `world` steps, at the rate of the run. Apply it before
    /// asking for another: how a command is retimed depends on the forces of the moment.
    pub fn next_due(&mut self, world: &World<'_>) -> Option<Command> {
        let (cue, later) = self.cues.split_first()?;
        (self.retime.ticks(cue.tick) <= world.tick()).then(|| {
            self.cues = later;
            self.retime.command(cue.command, world)
        })
    }
}

impl Scene {
    /// Builds its world. Fails, before allocating it, if the scene needs more than a world holds.
    pub fn start(&self, options: &Options) -> Result<Start<'_>, SceneError> {
        let refuse = |error: Error| SceneError::new(&self.name, error);
        let rate_hz = options.rate_hz.map_or(self.rate_hz, NonZeroU16::get);
        let retime = Retime::new(self.rate_hz, rate_hz).expect("neither rate is 0");
        let ticks = options.ticks.unwrap_or(retime.ticks(self.ticks));
        let mut limits = limits::of_run(self, retime, ticks)?;
        limits.segments += self.segments().count() as u32;
        let setup = Setup::new(self.size.0, self.size.1, limits)
            .with_edges(self.edges)
            .with_seed(options.seed.unwrap_or(self.seed))
            .with_terrain(self.terrain());
        let mut storage = HeapStorage::new(&setup).map_err(refuse)?;
        let (mut world, mut dropped) = (storage.world(), 0);
        for segment in self.segments() {
            world.add_segment(segment).map_err(refuse)?;
        }
        for &command in &self.opening {
            dropped += match world.apply(retime.command(command, &world)) {
                Ok(Outcome::Dropped(count)) => count.into(),
                Ok(_) => 0,
                Err(Error::Full(Store::Particles)) => 1,
                Err(error) => return Err(refuse(error)),
            };
        }
        if options.read_only {
            if self.paints() {
                let cause = "its terrain cannot be read-only, since its events carve or fill";
                return Err(SceneError::new(&self.name, cause));
            }
            world.lock_terrain();
        }
        Ok(Start { storage, script: Script { cues: &self.cues, retime }, ticks, rate_hz, dropped })
    }

    /// The sides of the level's outlines.
    fn segments(&self) -> impl Iterator<Item = Segment> {
        self.outlines.iter().flat_map(|outline| {
            let polygon = outline.closed.then(|| Segment::polygon(&outline.points));
            let polyline = (!outline.closed).then(|| Segment::polyline(&outline.points));
            polygon.into_iter().flatten().chain(polyline.into_iter().flatten())
        })
    }

    fn paints(&self) -> bool {
        self.cues.iter().any(|cue| matches!(cue.command, Command::Carve(_) | Command::Fill(_)))
    }

    fn terrain(&self) -> Terrain<'_> {
        match self.mask.as_ref().and_then(|bytes| Mask::new(self.size.0, self.size.1, bytes)) {
            Some(mask) => Terrain::Writable(mask),
            None if self.paints() => Terrain::Blank,
            None => Terrain::None,
        }
    }
}
