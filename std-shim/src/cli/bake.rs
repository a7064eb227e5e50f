//! `bitfall bake`.

use bitfall::{Mask, Setup, Store, Terrain};
use bitfall_std::scene::Options;
use lexopt::Parser;

use crate::failure::{Failure, Result};
use crate::{Subcommand, args, destination, outputs, print, run, scenes_help, tell};

pub(crate) const SUBCOMMAND: Subcommand =
    Subcommand { name: "bake", about: "turn a scene into bytes for firmware", main };

const HELP: &str = "\
Saves a scene's world at tick 0, for `include_bytes!` and `World::restore_in_place`.

Usage: bitfall bake SCENE -o FILE [OPTIONS]

Options:
  -o FILE        where to write it; also --output
  --ticks N      leave room for the particles of N ticks, in place of the scene's length";

const EXAMPLE: &str = "\
Example:
  bitfall bake feathers --read-only -o feathers.bfs";

fn main(parser: &mut Parser) -> Result<()> {
    let (mut options, mut output) = (Options::default(), None);
    let paths = args::read(parser, ["SCENE"], |name, parser| {
        if !matches!(name, "-o" | "--output") {
            return run::scene_option(&mut options, name, parser);
        }
        match output.replace(args::path(parser, name)?) {
            None => Ok(true),
            Some(_) => Err(Failure::usage(format!("{name} is given twice"))),
        }
    })?;
    let Some([path]) = paths else {
        return print(format!("{HELP}\n{}\n\n{}\n{EXAMPLE}", run::SCENE_HELP, scenes_help()));
    };
    let output = output.ok_or_else(|| Failure::usage("-o FILE is missing"))?;

    let scene = args::scene(&path)?;
    let files = destination::open([output.as_path()], scene.files())?;
    let mut start = scene.start(&options)?;
    let world = start.storage.world();
    let files = files.into_iter().map(|file| outputs::save(&world, file));
    destination::commit(files.collect::<Result<_>>()?)?;
    if !start.script.is_empty() {
        tell("warning: a state holds no events. `bitfall run --record` keeps them");
    }
    if start.dropped > 0 {
        tell(format_args!("warning: particles dropped: {}", start.dropped));
    }
    let terrain = match !options.read_only && world.terrain() != Mask::EMPTY {
        true if world.has_kinds() => Terrain::Kinds(Mask::EMPTY),
        true => Terrain::Blank,
        false => Terrain::None,
    };
    let setup = Setup::new(world.size().0, world.size().1, world.limits());
    let setup = setup.with_edges(world.edges()).with_terrain(terrain);
    let (bytes, digest) = (world.saved_len(), world.digest());
    print(format_args!("bytes {bytes}\nstorage {}\ndigest {digest:016x}", storage_type(&setup)))
}

/// The parameters after the first eight default to 0, and are left out while they are.
fn storage_type(setup: &Setup<'_>) -> String {
    let mut rooms: Vec<_> = Store::PARAMETERS.iter().map(|&store| setup.room(store)).collect();
    while rooms.len() > 8 && rooms.ends_with(&[0]) {
        rooms.pop();
    }
    format!("StaticStorage<{}>", rooms.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
}
