//! Recordings: a starting state, the commands of each tick, and digests along the way.
//!
//! Both directions are streamed, with no heap. Every entry has its own checksum, so nothing
//! damaged is ever played, and a recording that a crash cut short plays up to the cut.
//!
//! ```
//! use bitfall::record::{Player, Recorder};
//! use bitfall::state::SliceSource;
//! use bitfall::{Command, Gravity, Limits, Setup, StaticStorage, World};
//!
//! let (mut here, mut there) = (StaticStorage::<8>::new(), StaticStorage::<8>::new());
//! let mut world = World::create(&mut here, &Setup::new(32, 32, Limits::new().with_particles(8)))?;
//! let mut file = Vec::new();
//! let mut recorder = Recorder::start(&world, |bytes| std::io::Write::write_all(&mut file, bytes))?;
//! let command = Command::AddForce(Gravity::DEFAULT.into());
//! world.apply(command)?;
//! recorder.applied(command)?;
//! world.step()?;
//! recorder.stepped(&world)?;
//! recorder.finish(&world)?;
//!
//! let mut copy = World::open(&mut there);
//! let mut player = Player::start(SliceSource::new(&file), &mut copy)?;
//! while player.advance(&mut copy)? {}
//! assert_eq!(copy.digest(), world.digest());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod player;
mod recorder;
mod tape;

pub use error::ReplayError;
pub use player::Player;
pub use recorder::Recorder;
pub use tape::{Summary, inspect};

use crate::Command;
use crate::value::wire::wire;

/// The version of the simulation rules. It rises whenever the same state and commands can lead to
/// other bits. A recording from earlier rules still plays, and one from later rules is refused.
pub const RULES: u32 = 2;

/// One block of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    /// The last one, with the final digest.
    End {
        digest: u64,
    },
    Apply {
        command: Command,
    },
    /// So many steps, and the digest after the last of them.
    Step {
        ticks: u16,
        digest: Option<u64>,
    },
}

wire! { enum Entry { 0 => End { digest }, 1 => Apply { command }, 2 => Step { ticks, digest } } }
