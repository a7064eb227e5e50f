//! `bitfall replay`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bitfall::record::{self, Player, ReplayError};
use bitfall::state::{Kind, SliceSource};
use bitfall::{Command, World};
use bitfall_std::{HeapStorage, Style};
use lexopt::Parser;

use crate::failure::{Failure, Result};
use crate::outputs::{self, Wanted};
use crate::runner::{self, Runner, Source};
use crate::{Subcommand, args, print, tell};

pub(crate) const SUBCOMMAND: Subcommand =
    Subcommand { name: "replay", about: "play a recording, and check its digests", main };

const HELP: &str = "\
Plays a recording. Exits with status 1 at the first digest that differs.

Usage: bitfall replay RECORDING [OPTIONS]

Options:
  --rate HZ      the ticks a second at which a GIF plays (default: 60)";

const EXAMPLE: &str = "\
Example:
  bitfall run crates --record crates.bfr
  bitfall replay crates.bfr --gif crates.gif";

fn main(parser: &mut Parser) -> Result<()> {
    let (mut runner, mut wanted, mut rate_hz) = (Runner::default(), Wanted::default(), 60);
    let paths = args::read(parser, ["RECORDING"], |name, parser| {
        if name == "--rate" {
            rate_hz = args::number(parser, name, 1..=u16::MAX)?;
            return Ok(true);
        }
        Ok(runner.option(name, parser)? || wanted.option(name, parser)?)
    })?;
    let Some(paths) = paths else {
        return print(format!("{HELP}\n{}\n{}\n\n{EXAMPLE}", runner::HELP, outputs::HELP));
    };
    let bytes = read(&paths[0])?;
    let (mut replay, mut storage) = Replay::open(&paths[0], &bytes)?;
    let mut world = storage.world();
    let outputs = wanted.open(&paths)?.begin(&world, &Style::default(), rate_hz)?;
    runner
        .run(&mut world, replay.ticks, &mut replay, outputs)?
        .print(&world, wanted.json.then_some(&""))
}

/// The bytes of a state or a recording. Of any other file, only enough to refuse it.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.by_ref().take(4).read_to_end(&mut bytes)?;
        Kind::of(&bytes).map_or(Ok(0), |_| file.read_to_end(&mut bytes))
    });
    read.map_err(|error| Failure::input(format!("{}: cannot be read: {error}", path.display())))?;
    Ok(bytes)
}

/// A recording whose bytes have all been checked, as it is played.
pub(crate) struct Replay<'a> {
    path: &'a Path,
    player: Player<SliceSource<'a>>,
    pub(crate) ticks: u32,
    /// Whether it is from earlier rules, and a digest has differed.
    has_strayed: bool,
}

impl<'a> Replay<'a> {
    /// Also returns the starting state.
    pub(crate) fn open(path: &'a Path, bytes: &'a [u8]) -> Result<(Self, HeapStorage)> {
        let refuse = |error| failure(path, error);
        let summary = record::inspect(bytes).map_err(refuse)?;
        let ticks = summary.ticks.try_into().map_err(|_| {
            Failure::input(format!("{}: it is longer than {} ticks", path.display(), u32::MAX))
        })?;
        let mut storage = HeapStorage::restore(summary.state).map_err(|e| refuse(e.into()))?;
        let player =
            Player::start(SliceSource::new(bytes), &mut storage.world()).map_err(refuse)?;
        Ok((Self { path, player, ticks, has_strayed: false }, storage))
    }
}

fn failure(path: &Path, error: ReplayError) -> Failure {
    let message = format!("{}: {error}", path.display());
    match error {
        ReplayError::Mismatch { .. } => Failure::mismatch(message),
        _ => Failure::input(message),
    }
}

impl Source for Replay<'_> {
    fn next_due(&mut self, _world: &World<'_>) -> Result<Option<Command>> {
        self.player.next_command().map_err(|error| failure(self.path, error))
    }

    fn check(&mut self, world: &World<'_>) -> Result<()> {
        match self.player.check(world) {
            Err(error @ ReplayError::Rules { .. }) => {
                if !std::mem::replace(&mut self.has_strayed, true) {
                    let (path, tick) = (self.path.display(), world.tick());
                    tell(format!(
                        "warning: {path}: by tick {tick} it has taken another course: {error}"
                    ));
                }
                Ok(())
            }
            result => result.map_err(|error| failure(self.path, error)),
        }
    }

    fn is_recording(&self) -> bool {
        true
    }
}
