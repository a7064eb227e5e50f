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

pub(crate) const CEILING_HELP: &str =
    "  --max-memory N refuse a file, or a world in it, that takes more than N MiB";

const EXAMPLE: &str = "\
Example:
  bitfall run crates --record crates.bfr
  bitfall replay crates.bfr --gif crates.gif";

fn main(parser: &mut Parser) -> Result<()> {
    let (mut runner, mut wanted, mut rate_hz) = (Runner::default(), Wanted::default(), 60);
    let mut ceiling = Ceiling::default();
    let paths = args::read(parser, ["RECORDING"], |name, parser| {
        if name == "--rate" {
            rate_hz = args::number(parser, name, 1..=u16::MAX)?;
            return Ok(true);
        }
        Ok(ceiling.option(name, parser)?
            || runner.option(name, parser)?
            || wanted.option(name, parser)?)
    })?;
    let Some(paths) = paths else {
        return print(format!(
            "{HELP}\n{CEILING_HELP}\n{}\n{}\n\n{EXAMPLE}",
            runner::HELP,
            outputs::HELP
        ));
    };
    let bytes = read(&paths[0], ceiling)?;
    let (mut replay, mut storage) = Replay::open(&paths[0], &bytes, ceiling)?;
    let mut world = storage.world();
    let outputs = wanted.open(&paths)?.begin(&world, &Style::default(), rate_hz)?;
    runner
        .run(&mut world, replay.ticks, &mut replay, outputs)?
        .print(&world, wanted.json.then_some(&""))
}

/// The most bytes that a file, or a world in it, may take.
#[derive(Clone, Copy)]
pub(crate) struct Ceiling(u64);

impl Default for Ceiling {
    fn default() -> Self {
        Self(u64::MAX)
    }
}

impl Ceiling {
    /// Takes an option, if it is that of [`CEILING_HELP`].
    pub(crate) fn option(&mut self, name: &str, parser: &mut Parser) -> Result<bool> {
        if name == "--max-memory" {
            self.0 = args::number(parser, name, 1..=u64::from(u32::MAX))? << 20;
        }
        Ok(name == "--max-memory")
    }
}

/// The bytes of a state or a recording. Of any other file, only enough to refuse it.
pub(crate) fn read(path: &Path, Ceiling(most): Ceiling) -> Result<Vec<u8>> {
    let unreadable = |error| Failure::input(format!("{}: cannot be read: {error}", path.display()));
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?.take(4), Vec::new());
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    if Kind::of(&bytes).is_none() {
        return Ok(bytes);
    }
    // That of a pipe is 0.
    let length = file.get_ref().metadata().map_err(unreadable)?.len();
    if length <= most {
        let refused = |_| Failure::memory(path.display(), length);
        bytes.try_reserve_exact(length.try_into().unwrap_or(usize::MAX)).map_err(refused)?;
        file.set_limit(most);
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if length.max(bytes.len() as u64) > most {
        let (path, mib) = (path.display(), most >> 20);
        return Err(Failure::input(format!("{path}: it is longer than --max-memory {mib}")));
    }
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
    pub(crate) fn open(
        path: &'a Path,
        bytes: &'a [u8],
        ceiling: Ceiling,
    ) -> Result<(Self, HeapStorage)> {
        let refuse = |error| failure(path, error);
        let summary = record::inspect(bytes).map_err(refuse)?;
        let ticks = summary.ticks.try_into().map_err(|_| {
            Failure::input(format!("{}: it is longer than {} ticks", path.display(), u32::MAX))
        })?;
        let mut storage =
            HeapStorage::restore_within(summary.state, ceiling.0).map_err(|e| refuse(e.into()))?;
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
