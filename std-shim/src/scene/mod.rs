//! Scene files: a world's set-up, and the commands that play out in it.
//!
//! ```
//! use bitfall_std::scene::{Options, Scene};
//!
//! let scene = Scene::parse("size = [64, 64]\nticks = 10\n[[cloud]]\ncount = 100")?;
//! let mut start = scene.start(&Options::default())?;
//! let mut world = start.storage.world();
//! while world.tick() < start.ticks {
//!     while let Some(command) = start.script.next_due(&world) {
//!         world.apply(command)?;
//!     }
//!     world.step()?;
//! }
//! assert_eq!(world.particles().len(), 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bodies;
mod built_in;
mod debris;
mod edges;
mod effects;
mod error;
mod events;
mod family;
mod file;
mod forces;
mod joints;
mod kinds;
mod level;
mod limits;
mod look;
mod materials;
mod places;
mod rain;
mod read;
mod script;
mod shapes;
mod sprites;
mod start;
mod terrain;
mod things;
mod tree;
mod value;
mod walk;

use std::path::{Path, PathBuf};

use bitfall::{Command, Edges, Segment};

use crate::Style;
use crate::import::{self, Format, Marker};

pub use built_in::BuiltIn;
pub use error::SceneError;
use file::Origin;
pub use script::Script;
pub use start::{Options, Start};

/// A scene that has been read and checked. [`start`](Self::start) makes a world of it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What messages call it.
    name: String,
    sources: level::Sources,
    markers: Vec<Marker>,
    default_layers: Vec<String>,
    size: (u16, u16),
    edges: Edges,
    rate_hz: u16,
    ticks: u32,
    seed: u64,
    mask: Option<Vec<u8>>,
    planes: kinds::Planes,
    segments: Vec<Segment>,
    /// Its bodies, by number, and how many of them are there at tick 0.
    actors: Vec<bodies::Actor>,
    opening_actors: usize,
    rigging: joints::Rigging,
    limits: limits::Chosen,
    /// Its forces, materials, effects and polygons.
    rules: Vec<Command>,
    /// Its particles and emitters at tick 0.
    opening: Vec<Command>,
    /// In the order of their ticks.
    cues: Vec<Cue>,
    style: Style,
}

/// What is done before the step that leads from `tick` to the next.
#[derive(Clone, Copy, Debug)]
struct Cue {
    tick: u32,
    action: Action,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    World(Command),
    /// To the body of this number, whose id is not known before the run.
    Body(usize, bodies::Order),
    /// The same for a joint.
    Joint(usize, joints::JointOrder),
    /// Adds the chain of this number.
    Chain(usize),
}

impl Scene {
    /// Reads a scene file, and the terrain and sprites that it names.
    ///
    /// An image, a map or a drawing in its place gives a scene that rains particles on that level.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        if rain::is_level(path) {
            return rain::of_file(path);
        }
        read::scene(&file::read(path)?, Origin::File(path))
    }

    /// Reads a scene from memory. It opens no file, so the scene can name no image.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        read::scene(text, Origin::Memory)
    }

    /// As [`load`](Self::load), from the contents of a file. `name` is for messages, and `files` are
    /// those that it may name, each with its contents.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        files: &[(&str, &[u8])],
    ) -> Result<Self, SceneError> {
        if Format::of(bytes).is_some() {
            let level = import::parse(bytes, &import::Options::default());
            return rain::scene(
                name.into(),
                level.map_err(|it| SceneError::new(name, it))?,
                Vec::new(),
            );
        }
        let origin = Origin::Bytes(name, files);
        read::scene(&file::text(bytes.into(), origin)?, origin)
    }

    /// The files that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.sources.files
    }

    /// What may not be as its author meant, with the key that settles each.
    pub fn warnings(&self) -> &[String] {
        &self.sources.warnings
    }

    /// The markers of its terrain's map.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The layers of that map that were taken as solid, unless the scene chose them by `layers`.
    #[doc(hidden)]
    pub fn default_layers(&self) -> &[String] {
        &self.default_layers
    }

    /// The number of the body that has this name, or that this text is the number of.
    pub fn body_number(&self, name: &str) -> Option<usize> {
        let named = self.actors.iter().position(|actor| actor.name.as_deref() == Some(name));
        named.or(name.parse().ok().filter(|&number| number < self.actors.len()))
    }

    /// How pictures of it look.
    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The commands of its events, but for those that name a body or a joint.
    fn commands(&self) -> impl Iterator<Item = Command> {
        self.cues.iter().filter_map(|cue| match cue.action {
            Action::World(command) => Some(command),
            _ => None,
        })
    }
}
