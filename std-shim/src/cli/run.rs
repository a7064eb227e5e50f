//! `bitfall run`.

use std::num::NonZeroU16;

use bitfall::{Command, World};
use bitfall_std::scene::{Options, Script};
use lexopt::Parser;

use crate::failure::Result;
use crate::level::Members;
use crate::outputs::{self, Wanted};
use crate::runner::{self, Runner, Source};
use crate::{Subcommand, args, print, scenes_help};

pub(crate) const SUBCOMMAND: Subcommand =
    Subcommand { name: "run", about: "run a scene, and print the digest of its last state", main };

const HELP: &str = "\
Runs a scene, and prints the digest of its last state.

Usage: bitfall run SCENE [OPTIONS]

SCENE is a TOML file or, if there is no such file, the name of a built-in scene.
A level in its place (PNG, PCX, Tiled, LDtk or SVG) gets rain, which shows what is solid.

Options:
  --ticks N      run N ticks, in place of the scene's length";

pub(crate) const SCENE_HELP: &str = "  \
  --seed S       use this seed, in place of the scene's
  --rate HZ      run at another tick rate; speeds, forces and times are scaled
  --read-only    make the terrain read-only, so that firmware can leave it in flash";

pub(crate) const EXAMPLES: &str = "\
Examples:
  bitfall run debris --gif debris.gif
  bitfall run feathers --ticks 90 --png feathers.png
  bitfall run level.png --gif level.gif
  bitfall run cave.toml --seed 7 --rate 120 --trace cave.csv";

fn main(parser: &mut Parser) -> Result<()> {
    let (mut options, mut runner, mut wanted) = <(Options, Runner, Wanted)>::default();
    let paths = args::read(parser, ["SCENE"], |name, parser| {
        Ok(scene_option(&mut options, name, parser)?
            || runner.option(name, parser)?
            || wanted.option(name, parser)?)
    })?;
    let Some([path]) = paths else {
        let (runner, outputs, scenes) = (runner::HELP, outputs::HELP, scenes_help());
        return print(format!("{HELP}\n{SCENE_HELP}\n{runner}\n{outputs}\n\n{scenes}\n{EXAMPLES}"));
    };

    let scene = args::scene(&path)?;
    let files = wanted.open(scene.files())?;
    let mut start = scene.start(&options)?;
    let mut world = start.storage.world();
    let outputs = files.begin(&world, scene.style(), start.rate_hz)?;
    let mut report = runner.run(&mut world, start.ticks, &mut start.script, outputs)?;
    report.dropped_particles += start.dropped;
    report.print(&world, wanted.json.then_some(&Members(&scene)))
}

/// Takes an option, if it is `--ticks` or one of [`SCENE_HELP`].
pub(crate) fn scene_option(options: &mut Options, name: &str, parser: &mut Parser) -> Result<bool> {
    match name {
        "--ticks" => options.ticks = Some(args::number(parser, name, 0..=u32::MAX)?),
        "--seed" => options.seed = Some(args::number(parser, name, 0..=u64::MAX)?),
        "--rate" => {
            options.rate_hz = Some(args::number(parser, name, NonZeroU16::MIN..=NonZeroU16::MAX)?);
        }
        "--read-only" => options.read_only = true,
        _ => return Ok(false),
    }
    Ok(true)
}

impl Source for Script<'_> {
    fn next_due(&mut self, world: &World<'_>) -> Result<Option<Command>> {
        let (told, command) = (self.skipped().len(), Script::next_due(self, world));
        self.skipped()[told..]
            .iter()
            .for_each(|warning| crate::tell(format_args!("warning: {warning}")));
        Ok(command)
    }
}
