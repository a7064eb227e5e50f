//! The options that ask for outputs, and the outputs that are states and pictures.

use std::io::Write;
use std::path::PathBuf;

use bitfall::{Segment, World};
use bitfall_std::Style;
use bitfall_std::picture::{Gif, Picture, write_terrain};
use lexopt::Parser;

use crate::destination::{self, Destination};
use crate::failure::{Failure, Result, check_memory};
use crate::runner::Output;
use crate::trace::Trace;
use crate::{args, recording};

pub(crate) const HELP: &str = "  \
  --trace F.csv  write a row for each live thing at each tick
  --png F        write a picture of the last state
  --gif F        write an animation of the run, in real time
  --terrain F    write the last terrain as an indexed PNG, which a scene can read
  --overlay      in pictures, mark shapes and the normals of all surfaces
  --record F     write a recording, for `bitfall replay`
  --save F       write the last state
  --json         print the result as one JSON object";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Trace,
    Png,
    Gif,
    Terrain,
    Record,
    Save,
}

/// The outputs that the arguments ask for.
#[derive(Default)]
pub(crate) struct Wanted {
    files: Vec<(Kind, PathBuf)>,
    pub(crate) json: bool,
    overlay: bool,
}

impl Wanted {
    /// Takes an option, if it is one of [`HELP`].
    pub(crate) fn option(&mut self, name: &str, parser: &mut Parser) -> Result<bool> {
        let kind = match name {
            "--trace" => Kind::Trace,
            "--png" => Kind::Png,
            "--gif" => Kind::Gif,
            "--terrain" => Kind::Terrain,
            "--record" => Kind::Record,
            "--save" => Kind::Save,
            "--overlay" => {
                self.overlay = true;
                return Ok(true);
            }
            "--json" => {
                self.json = true;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        if self.files.iter().any(|file| file.0 == kind) {
            return Err(Failure::usage(format!("{name} is given twice")));
        }
        self.files.push((kind, args::path(parser, name)?));
        Ok(true)
    }

    /// Opens the files, so that one that cannot be written is found before any work is done.
    /// None may be one of `inputs`.
    pub(crate) fn open(&self, inputs: &[PathBuf]) -> Result<Opened> {
        let files = destination::open(self.files.iter().map(|file| file.1.as_path()), inputs)?;
        Ok(Opened(self.files.iter().map(|file| file.0).zip(files).collect(), self.overlay))
    }
}

/// Files that wait for a world, and whether pictures get the overlay.
pub(crate) struct Opened(Vec<(Kind, Destination)>, bool);

impl Opened {
    pub(crate) fn begin(
        self,
        world: &World<'_>,
        style: &Style,
        rate_hz: u16,
    ) -> Result<Vec<Box<dyn Output>>> {
        let pictures = self.0.iter().filter(|(kind, _)| matches!(kind, Kind::Png | Kind::Gif));
        check_room(world, pictures.count())?;
        let mut style = style.clone();
        style.overlay |= self.1;
        let begin = |(kind, file): (Kind, Destination)| -> Result<Box<dyn Output>> {
            let picture = || Picture::new(world.size(), &style);
            Ok(match kind {
                Kind::Trace => Box::new(Trace::new(file)),
                Kind::Record => recording::begin(world, file)?,
                Kind::Save => Box::new(Save(file)),
                Kind::Terrain => Box::new(Ground { style: style.clone(), file }),
                Kind::Png => Box::new(Still { picture: picture(), file }),
                Kind::Gif => {
                    let name = file.name().to_owned();
                    let gif = Gif::new(file, picture(), rate_hz);
                    Box::new(Film {
                        gif: gif.map_err(|error| Failure::write(&name, &error))?,
                        name,
                    })
                }
            })
        };
        self.0.into_iter().map(begin).collect()
    }
}

/// Fails unless there is memory for buffers and for so many pictures, each of which keeps a copy of
/// the terrain and the segments.
pub(crate) fn check_room(world: &World<'_>, pictures: usize) -> Result<()> {
    let segments = 2 * size_of::<Segment>() * world.limits().segments as usize;
    let picture = (16 << 20) + world.terrain().bytes().len() + segments;
    check_memory("writing the outputs", (1 << 20) + pictures * picture)
}

/// Writes a saved state, and hands back the file.
pub(crate) fn save(world: &World<'_>, mut file: Destination) -> Result<Destination> {
    world.save_with(|bytes| file.write_all(bytes)).map_err(|error| file.failure(&error))?;
    Ok(file)
}

struct Save(Destination);

impl Output for Save {
    fn state(&mut self, _world: &World<'_>) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, world: &World<'_>) -> Result<Destination> {
        save(world, self.0)
    }
}

struct Still {
    picture: Picture,
    file: Destination,
}

impl Output for Still {
    fn state(&mut self, _world: &World<'_>) -> Result<()> {
        Ok(())
    }

    fn finish(mut self: Box<Self>, world: &World<'_>) -> Result<Destination> {
        self.picture.draw(world);
        self.picture.write_png(&mut self.file).map_err(|error| self.file.failure(&error))?;
        Ok(self.file)
    }
}

struct Ground {
    style: Style,
    file: Destination,
}

impl Output for Ground {
    fn state(&mut self, _world: &World<'_>) -> Result<()> {
        Ok(())
    }

    fn finish(mut self: Box<Self>, world: &World<'_>) -> Result<Destination> {
        write_terrain(world, &self.style, &mut self.file)
            .map_err(|error| self.file.failure(&error))?;
        Ok(self.file)
    }
}

struct Film {
    gif: Gif<Destination>,
    name: String,
}

impl Output for Film {
    fn state(&mut self, world: &World<'_>) -> Result<()> {
        self.gif
            .add(|picture| picture.draw(world))
            .map_err(|error| Failure::write(&self.name, &error))
    }

    fn finish(self: Box<Self>, world: &World<'_>) -> Result<Destination> {
        let Self { gif, name } = *self;
        gif.finish(|picture| picture.draw(world)).map_err(|error| Failure::write(name, &error))
    }
}
