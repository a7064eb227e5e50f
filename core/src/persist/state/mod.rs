//! Saved states: a world as bytes that are the same on every machine.
//!
//! Nothing here needs a heap, or puts a copy of a world on the stack. `docs/formats.md` specifies
//! the bytes.
//!
//! ```
//! use bitfall::{Limits, Setup, StaticStorage, World};
//!
//! let (mut here, mut there) = (StaticStorage::<8>::new(), StaticStorage::<99>::new());
//! let mut world = World::create(&mut here, &Setup::new(32, 32, Limits::new().with_particles(8)))?;
//! let mut buffer = [0; 256];
//! let saved = world.save(&mut buffer)?;
//!
//! let mut copy = World::open(&mut there);
//! copy.restore(saved)?;
//! assert_eq!(copy.digest(), world.digest());
//!
//! world.step()?;
//! assert_eq!(world.diff(&copy).unwrap().to_string(), "world, tick: 1 against 0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod difference;
mod error;
mod hash;
mod head;
mod pixels;
pub(crate) mod reader;
pub(crate) mod restore;
pub(crate) mod save;
pub(crate) mod section;
mod solids;
mod source;
mod stores;
pub(crate) mod types;
pub(crate) mod wire;
pub(crate) mod writer;

pub use compare::diff;
pub use difference::{Difference, Place, Value};
pub use error::{FormatError, Kind};
pub use restore::{Summary, inspect};
use section::Codec;
pub use source::{SliceSource, Source};

use crate::world::World;
use crate::world::memory::Access;

/// The newest version of the byte format of states and recordings that this build reads.
pub const VERSION: u16 = 1;

/// The bytes that pass through the stack at a time. It decides no result.
const BUFFER: usize = if cfg!(target_os = "none") { 64 } else { 2048 };

/// Lists all [sections](section::Section) in the order of their tags, in named groups. A firmware
/// links the code of a group only if [`World::codecs`](crate::World::codecs) can return it.
macro_rules! sections {
    ($($group:ident = [$($section:ty),*];)*) => {
        $(pub(crate) const $group: &[Codec] = &[$(Codec::of::<$section>()),*];)*

        const ALL: Codecs = [$($group),*];

        /// For each group, its codecs, or none if the storage has no room for what they hold.
        type Codecs = [&'static [Codec]; [$(stringify!($group)),*].len()];

        fn compare_sections(
            head: &head::Head,
            first: &mut compare::Side<'_, '_>,
            second: &mut compare::Side<'_, '_>,
        ) -> core::ops::ControlFlow<Difference> {
            $($(compare::section::<$section>(head, first, second)?;)*)*
            core::ops::ControlFlow::Continue(())
        }
    };
}

sections! {
    BASIC = [stores::Forces, stores::Materials, stores::Emitters, stores::Particles, pixels::Pixels];
    SOLID = [solids::Bodies, solids::Sprites, solids::Segments];
}

impl<M: Access> World<'_, M> {
    /// The sections that its storage can hold.
    fn codecs(&self) -> Codecs {
        let solid = self.memory.shared().codecs.and_then(|codecs| codecs.downcast_ref().copied());
        [BASIC, solid.unwrap_or_default()]
    }
}
