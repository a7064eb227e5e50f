//! `bitfall diff`.

use std::path::{Path, PathBuf};

use bitfall::state::{self, Kind};
use bitfall::{Command, World};
use lexopt::Parser;

use crate::failure::{Failure, Result};
use crate::replay::{CEILING_HELP, Ceiling, Replay, read};
use crate::runner::Source;
use crate::{Subcommand, args, print};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "diff",
    about: "name the first difference between two states or two recordings",
    main,
};

const HELP: &str = "\
Names the first tick, thing and field in which two saved states or two recordings differ.
Exits with status 1 if there is one.

Usage: bitfall diff A B [OPTIONS]

Options:";

const EXAMPLE: &str = "\
Example:
  bitfall run debris --seed 1 --save a.bfs
  bitfall run debris --seed 2 --save b.bfs
  bitfall diff a.bfs b.bfs";

fn main(parser: &mut Parser) -> Result<()> {
    let mut ceiling = Ceiling::default();
    let Some(paths) = args::read(parser, ["A", "B"], |name, parser| ceiling.option(name, parser))?
    else {
        return print(format!("{HELP}\n{CEILING_HELP}\n\n{EXAMPLE}"));
    };
    let files = [read(&paths[0], ceiling)?, read(&paths[1], ceiling)?];
    let [a, b] = paths.each_ref().map(|path| path.display());
    let found = match [kind(&paths[0], &files[0])?, kind(&paths[1], &files[1])?] {
        [Kind::State, Kind::State] => states(&paths, &files)?,
        [Kind::Recording, Kind::Recording] => recordings(&paths, &files, ceiling)?,
        [first, second] => {
            return Err(Failure::input(format!("{a} is a {first}, but {b} is a {second}")));
        }
    };
    if found.is_empty() {
        return print("no difference");
    }
    print(found.join("\n"))?;
    Err(Failure::mismatch(format!("{a} and {b} differ")))
}

fn kind(path: &Path, bytes: &[u8]) -> Result<Kind> {
    Kind::of(bytes).ok_or_else(|| {
        Failure::input(format!("{}: this is not a bitfall state or recording", path.display()))
    })
}

fn states(paths: &[PathBuf; 2], files: &[Vec<u8>; 2]) -> Result<Vec<String>> {
    let refuse = |path: &Path, error| Failure::input(format!("{}: {error}", path.display()));
    let tick = state::inspect(&files[0]).map_err(|error| refuse(&paths[0], error))?.tick;
    let found = state::diff(&files[0], &files[1]).map_err(|error| refuse(&paths[1], error))?;
    Ok(found.iter().map(|difference| format!("tick {tick}: {difference}")).collect())
}

/// Plays both side by side. Gives the first command that differs, and the first effect.
fn recordings(paths: &[PathBuf; 2], files: &[Vec<u8>; 2], ceiling: Ceiling) -> Result<Vec<String>> {
    let (mut first, mut first_storage) = Replay::open(&paths[0], &files[0], ceiling)?;
    let (mut second, mut second_storage) = Replay::open(&paths[1], &files[1], ceiling)?;
    let (mut a, mut b) = (first_storage.world(), second_storage.world());
    let (mut found, ticks) = (Vec::new(), first.ticks.min(second.ticks));
    for done in 0..=ticks {
        let tick = a.tick();
        let at_tick = |what: String| format!("tick {tick}: {what}");
        let mut effect = a.diff(&b);
        if effect.is_none() {
            first.check(&a).and_then(|()| second.check(&b))?;
            if done == ticks && first.ticks != second.ticks {
                let (first, second) = (first.ticks, second.ticks);
                found.push(at_tick(format!("recording, ticks: {first} against {second}")));
                break;
            }
            let commands = [apply(&mut first, &mut a)?, apply(&mut second, &mut b)?];
            if found.is_empty() {
                found.extend(first_command(&commands).map(at_tick));
            }
            effect = if commands[0] == commands[1] { None } else { a.diff(&b) };
        }
        if let Some(effect) = effect {
            found.push(at_tick(effect.to_string()));
            break;
        }
        if done == ticks {
            first.check(&a).and_then(|()| second.check(&b))?;
        } else {
            let stepped = a.step().and_then(|_| b.step());
            stepped.map_err(|error| Failure::input(format!("at tick {tick}: {error}")))?;
        }
    }
    Ok(found)
}

/// Applies the commands of a tick, and returns them.
fn apply(replay: &mut Replay<'_>, world: &mut World<'_>) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    while let Some(command) = replay.next_due(world)? {
        // A refusal changes nothing, here as when it was recorded.
        let _ = world.apply(command);
        let bytes = 2 * size_of_val(&*commands) as u64;
        commands.try_reserve(1).map_err(|_| Failure::memory("the commands of one tick", bytes))?;
        commands.push(command);
    }
    Ok(commands)
}

fn first_command([first, second]: &[Vec<Command>; 2]) -> Option<String> {
    match first.iter().zip(second).find_map(|(a, b)| a.diff(b)) {
        Some(difference) => Some(difference.to_string()),
        None => (first.len() != second.len())
            .then(|| format!("command, count: {} against {}", first.len(), second.len())),
    }
}
