//! Drives a world by any source of commands, and shows each tick to a list of outputs.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::thread;

use bitfall::{CodePath, Command, Error, Outcome, Store, World};
use bitfall_std::Threads;
use lexopt::Parser;

use crate::destination::{self, Destination};
use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::{args, print, tell};

pub(crate) const HELP: &str = "  \
  --scalar       step without vectors; the result is the same
  --threads N    step on N threads; the result is the same (default: by the scene's size)";

const MAX_THREADS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

/// The particles, the bodies, and the pixels of terrain with kinds, that make one more thread pay.
const PARTICLES_PER_THREAD: usize = 16_384;
const BODIES_PER_THREAD: usize = 512;
const PIXELS_PER_THREAD: usize = 1 << 19;

/// Where the commands of a run come from.
pub(crate) trait Source {
    /// The next command to apply before `world` steps. It is asked until it has none.
    fn next_due(&mut self, world: &World<'_>) -> Result<Option<Command>>;

    /// Sees each state, the first and last included. An error ends the run, and no file is kept.
    fn check(&mut self, _world: &World<'_>) -> Result<()> {
        Ok(())
    }

    /// A recording may hold commands that the world refuses, and commands after its last step.
    fn is_recording(&self) -> bool {
        false
    }
}

/// Something that is written as a run goes.
pub(crate) trait Output {
    /// Sees each state, the first and last included, before the commands of its tick.
    fn state(&mut self, world: &World<'_>) -> Result<()>;

    /// Sees each command, as it is about to be applied.
    fn command(&mut self, _command: &Command) -> Result<()> {
        Ok(())
    }

    /// Writes what is left, and hands back the file. `world` is the last state.
    fn finish(self: Box<Self>, world: &World<'_>) -> Result<Destination>;
}

/// How a world is stepped. None of it changes a result.
#[derive(Default)]
pub(crate) struct Runner {
    path: CodePath,
    threads: Option<NonZeroUsize>,
}

impl Runner {
    /// Takes an option, if it is one of [`HELP`].
    pub(crate) fn option(&mut self, name: &str, parser: &mut Parser) -> Result<bool> {
        match name {
            "--scalar" => self.path = CodePath::Scalar,
            "--threads" => {
                self.threads = Some(args::number(parser, name, NonZeroUsize::MIN..=MAX_THREADS)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes `ticks` steps. The outputs' files appear only if all goes well.
    pub(crate) fn run(
        &self,
        world: &mut World<'_>,
        ticks: u32,
        source: &mut dyn Source,
        mut outputs: Vec<Box<dyn Output>>,
    ) -> Result<Report> {
        let count = self.threads.unwrap_or_else(|| threads_for(world));
        let mut threads = Threads::new(count, self.path)
            .map_err(|error| Failure::input(format!("cannot start {count} threads: {error}")))?;
        let mut report = Report { ticks, ..Report::default() };
        let mut progress = Progress::new(ticks);
        for done in 0..=ticks {
            source.check(world)?;
            outputs.iter_mut().try_for_each(|output| output.state(world))?;
            if done == ticks && !source.is_recording() {
                break;
            }
            let tick = world.tick();
            let refused = |error| Failure::input(format!("at tick {tick}: {error}"));
            while let Some(command) = source.next_due(world)? {
                outputs.iter_mut().try_for_each(|output| output.command(&command))?;
                match world.apply(command) {
                    Ok(Outcome::Dropped(count)) => report.dropped_particles += u64::from(count),
                    Ok(_) => {}
                    Err(Error::Full(Store::Particles)) => report.dropped_particles += 1,
                    Err(_) if source.is_recording() => {}
                    Err(error) => return Err(refused(error)),
                }
            }
            if done == ticks {
                source.check(world)?;
                break;
            }
            let dropped = world.step_with(&[], &mut threads).map_err(refused)?;
            report.dropped_particles += u64::from(dropped.particles);
            report.dropped_events += u64::from(dropped.events);
            report.dropped_contacts += u64::from(dropped.contacts);
            progress.show(done + 1);
        }
        let files = outputs.into_iter().map(|output| output.finish(world));
        destination::commit(files.collect::<Result<_>>()?)?;
        Ok(report)
    }
}

fn threads_for(world: &World<'_>) -> NonZeroUsize {
    let (width, height) = world.size();
    let pixels = if world.has_kinds() { usize::from(width) * usize::from(height) } else { 0 };
    let particles = world.limits().particles as usize;
    let bodies = world.limits().bodies as usize / BODIES_PER_THREAD;
    match NonZeroUsize::new(
        (particles / PARTICLES_PER_THREAD).max(pixels / PIXELS_PER_THREAD).max(bodies),
    ) {
        Some(useful) => thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(useful),
        None => NonZeroUsize::MIN,
    }
}

/// What a run came to.
#[derive(Default)]
pub(crate) struct Report {
    ticks: u32,
    pub(crate) dropped_particles: u64,
    dropped_events: u64,
    dropped_contacts: u64,
}

impl Report {
    /// Prints the result for `world`, the last state, and warns of what was dropped. `json` asks
    /// for JSON, and holds any further members.
    pub(crate) fn print(&self, world: &World<'_>, json: Option<&dyn Display>) -> Result<()> {
        let Self { ticks, dropped_particles: dropped, dropped_events, dropped_contacts } = *self;
        let limits = world.limits();
        // A world with no room for events has not asked for any.
        let dropped_events = if limits.events > 0 { dropped_events } else { 0 };
        if dropped > 0 {
            tell(format_args!(
                "warning: particles dropped: {dropped}. They found no free pixel in their area, \
                 or no room within limits.particles = {}",
                limits.particles
            ));
        }
        if dropped_events > 0 {
            tell(format_args!(
                "warning: events dropped: {dropped_events}. They found no room within \
                 limits.events = {}",
                limits.events
            ));
        }
        if dropped_contacts > 0 {
            tell(format_args!(
                "warning: contacts dropped: {dropped_contacts}, so bodies may have overlapped. \
                 Their room grows with limits.bodies = {}",
                limits.bodies
            ));
        }
        let (digest, particles) = (world.digest(), world.particles().len());
        let (bodies, segments) = (world.bodies().count(), world.segments().len());
        if let Some(more) = json {
            let joints = world.joints().count();
            return print(format_args!(
                "{{\"digest\":\"{digest:016x}\",\"ticks\":{ticks},\"particles\":{particles},\
                 \"bodies\":{bodies},\"segments\":{segments},\"joints\":{joints},\
                 \"particles_dropped\":{dropped},\"events_dropped\":{dropped_events},\
                 \"contacts_dropped\":{dropped_contacts}{more}}}"
            ));
        }
        let bodies = if limits.bodies > 0 { format!("bodies {bodies}\n") } else { String::new() };
        print(format_args!("ticks {ticks}\nparticles {particles}\n{bodies}digest {digest:016x}"))
    }
}
