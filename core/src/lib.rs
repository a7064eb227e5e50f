//! A headless 2D simulation kernel that computes the same bits on every machine.
//!
//! All arithmetic is fixed point, in pixels and ticks, with y growing downwards. Nothing allocates
//! or panics. A [`World`] is a view of a [`Storage`] that you own.
//!
//! ```
//! use bitfall::{Gravity, Limits, Material, Particle, Setup, StaticStorage, Vec2, World};
//!
//! let mut storage = StaticStorage::<64>::new();
//! let mut world = World::create(&mut storage, &Setup::new(32, 32, Limits::new().with_particles(64)))?;
//! world.add_force(Gravity::DEFAULT)?;
//! let sand = world.add_material(Material::new())?;
//! world.spawn(Particle::new(Vec2::from_int(4, 4), Vec2::from_int(1, 0), sand))?;
//! for _ in 0..120 {
//!     world.step()?;
//! }
//! assert!(world.particles().all(|grain| grain.resting && grain.position.y.floor() == 31));
//! # Ok::<(), bitfall::Error>(())
//! ```
//!
//! The crate's root holds a world and all that is in it. Around that:
//!
//! | To | Use |
//! |---|---|
//! | show a world | [`draw`], and [`time`] for the host's clock |
//! | save, compare and replay it | [`state`], [`record`] |
//! | play against peers | [`rollback`] |
//! | serve it | [`server`] |
//! | be a client, with no physics | [`frame`], [`playback`], [`interpolate`], [`looks`], [`steer`], [`input`] |
//! | show a client its own body at once | [`predict`] |
//! | step it on your own threads | [`executor`] |
//!
//! # Numbers
//!
//! A [`Scalar`] has 16 fraction bits, a [`Share`] runs from 0 to 1, and an [`Angle`] wraps. A *raw
//! unit* is the smallest step of a type. Rounding is symmetric about zero, and overflow saturates.
//!
//! # Errors
//!
//! Each error prints its whole cause. One that wraps another prints as that one does, so it names
//! no [`source`](core::error::Error::source): match on it to get at the inner one.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `simd` | Free flight in vectors, of the kind that the build targets. |
//! | `std` | Threads for bodies, sand and water. With `simd`, the best kind that the processor has, chosen at run time. |
//! | `float` | Angles in radians. |
//! | `mint` | [`Vec2`] to and from the vectors of `mint` 0.5. |
//! | `serde` | Serde for numbers, commands, events and steers, with raw integers for numbers. |
//! | `embedded-graphics` | `draw::Sketch`, which draws a world on any display of `embedded-graphics-core` 0.4. |
//! | `defmt` | `defmt::Format` for worlds, their things, events and errors. |

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, clippy::return_self_not_must_use)]
// The core never panics, so nothing that can is let in.
#![cfg_attr(
    not(test),
    deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)
)]

#[cfg(feature = "std")]
extern crate std;

#[cfg(target_pointer_width = "16")]
compile_error!("bitfall's targets are 32-bit and up");

/// Writes `const fn with_field(self, field) -> Self` for each line `with_field(field: Type);`.
macro_rules! builders {
    ($($method:ident($field:ident: $type:ty);)*) => {$(
        #[doc = concat!("With [`", stringify!($field), "`](Self::", stringify!($field), ") set.")]
        #[must_use]
        pub const fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

/// On a small processor, puts a closure behind a pointer, so that what takes it is compiled only once.
macro_rules! shared {
    ($visit:ident($($name:ident: $type:ty),*)) => {
        cfg_select! {
            small_cpu => &mut {
                let mut visit = $visit;
                // In line, the table behind the pointer would hold a second copy.
                core::convert::identity(#[inline(never)] move |$($name: $type),*| visit($($name),*))
            } as &mut dyn FnMut($($type),*),
            _ => $visit,
        }
    };
}

mod client;
pub mod draw;
mod dynamics;
mod geometry;
mod interop;
mod math;
mod persist;
pub mod predict;
pub mod server;
mod terrain;
mod value;
mod world;

pub use client::{frame, input, interpolate, looks, playback, steer};
pub use dynamics::body::chain::{Anchor, Chain};
pub use dynamics::body::joint::{Joint, JointError, JointKind, JointState, Motor, Spring};
pub use dynamics::body::rotor::{MAX_SPIN, PolygonId};
pub use dynamics::body::walker::{Footing, Walk, WalkError, Walker};
pub use dynamics::body::{Body, MAX_BODY_SIDE, MAX_CONTACTS, MAX_STEP_HEIGHT, Shape, Sides};
pub use dynamics::contact::{Material, MaterialId};
pub use dynamics::effect::{Cone, Effect};
pub use dynamics::event::{Cause, Contact, Death, Event, Hit};
pub use dynamics::force::{
    Air, Attractor, Force, Gravity, MAX_FORCES, Subject, Turbulence, UserForce, Vortex, Wind,
};
pub use dynamics::particle::{Burst, CodePath, Columns, Emitter, MAX_BOUNCES, Particle, Spray};
pub use geometry::Segment;
pub use geometry::polygon::{Polygon, PolygonError};
// For the importers of `bitfall-std`. No part of the API.
#[doc(hidden)]
pub use geometry::outline;
pub use math::{Angle, MAX_SPEED, Normal, Random, Scalar, Share, Vec2};
pub use persist::{record, rollback, state};
// What the storage of `bitfall-std` and of the C library is made of. No part of the API.
#[doc(hidden)]
pub use persist::storage;
pub use persist::storage::StaticStorage;
pub use terrain::kinds::Kinds;
pub use terrain::{ESCAPE_REACH, Edge, Edges, FREE_REACH, MAX_SIDE, Mask, RayHit, Region};
use value::handle;
pub use value::handle::{BodyId, JointId, Surface};
pub use value::kind::Kind;
pub use world::{
    Command, Debris, Dropped, Error, Explosion, Limits, Outcome, Setup, ShapeHit, SpritePatch,
    StampPatch, Storage, Store, Terrain, World, WorldRef, access as memory, executor, time,
};
