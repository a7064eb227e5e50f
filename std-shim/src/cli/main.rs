//! The `bitfall` command.

mod args;
mod bake;
mod destination;
mod diff;
mod failure;
mod interrupt;
mod level;
mod link;
mod outputs;
mod progress;
mod recording;
mod replay;
mod run;
mod runner;
mod trace;

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::process::ExitCode;

use bitfall_std::scene::BuiltIn;
use failure::{Failure, Result};
use lexopt::{Arg, Parser};

/// One of the things that the command does.
struct Subcommand {
    name: &'static str,
    /// Its line in the main help.
    about: &'static str,
    /// Reads the rest of the arguments, and does the work.
    main: fn(&mut Parser) -> Result<()>,
}

const SUBCOMMANDS: &[Subcommand] =
    &[run::SUBCOMMAND, replay::SUBCOMMAND, diff::SUBCOMMAND, bake::SUBCOMMAND, link::SUBCOMMAND];

fn main() -> ExitCode {
    match dispatch(&mut Parser::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            tell(format_args!("error: {failure}"));
            failure.status()
        }
    }
}

fn dispatch(parser: &mut Parser) -> Result<()> {
    let name = match parser.next()? {
        Some(Arg::Value(name)) if name != "help" => name,
        Some(Arg::Value(_) | Arg::Short('h') | Arg::Long("help")) => {
            let Ok(name) = parser.value() else { return print(help()) };
            *parser = Parser::from_args(["--help"]);
            name
        }
        Some(Arg::Short('V') | Arg::Long("version")) => {
            return print(concat!("bitfall ", env!("CARGO_PKG_VERSION")));
        }
        Some(other) => return Err(other.unexpected().into()),
        None => return Err(Failure::input(format!("no command was given\n\n{}", help()))),
    };
    match SUBCOMMANDS.iter().find(|subcommand| name == subcommand.name) {
        Some(subcommand) => (subcommand.main)(parser),
        None => Err(Failure::usage(format!("{name:?} is not a command"))),
    }
}

fn help() -> String {
    let mut text = String::from(
        "Runs 2D scenes of particles and bodies, with the same bits on every machine.\n\n\
         Usage: bitfall COMMAND [OPTIONS]\n\nCommands:\n",
    );
    for Subcommand { name, about, .. } in SUBCOMMANDS {
        let _ = writeln!(text, "  {name:<10}{about}");
    }
    format!(
        "{text}\n{}\n{}\n\n`bitfall COMMAND --help` lists a command's options.\n\
         `bitfall --version` prints the version.\n\
         Exit status: 0 done, 1 a mismatch was found, 2 bad input or a failed read or write.",
        scenes_help(),
        run::EXAMPLES
    )
}

fn scenes_help() -> String {
    let lines = BuiltIn::ALL.iter().map(|scene| format!("  {:<10}{}\n", scene.name, scene.about));
    format!("Built-in scenes:\n{}", lines.collect::<String>())
}

/// Writes a line to standard output. Unlike `println!`, it does not panic on a closed pipe.
fn print(line: impl Display) -> Result<()> {
    // Short texts go in one write, so that a reader of the first line alone does not make the rest
    // fail.
    let mut stdout = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    (writeln!(stdout, "{line}").and_then(|()| stdout.flush()))
        .map_err(|error| Failure::write("standard output", &error))
}

/// Writes a line to standard error, if there is one.
fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
