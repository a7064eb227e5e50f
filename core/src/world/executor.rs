//! Running a step on threads or jobs of your own.
//!
//! A [`Batch`] can be split anywhere, and its parts run in any order, with the same result.
//! `Threads` of the `bitfall-std` crate is an [`Executor`] that is ready to use.
//!
//! ```
//! use bitfall::executor::{Batch, EventQueue, Executor};
//! use bitfall::{CodePath, Event, Limits, Setup, StaticStorage, World};
//!
//! struct TwoThreads;
//!
//! impl Executor for TwoThreads {
//!     fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
//!         let front = batch.take_front(batch.len() / 2);
//!         let mut room = vec![Event::EMPTY; events.room()];
//!         let mut later = EventQueue::new(&mut room);
//!         std::thread::scope(|scope| {
//!             scope.spawn(|| batch.run(CodePath::Vector, &mut later));
//!             front.run(CodePath::Vector, events);
//!         });
//!         events.append(&later);
//!     }
//! }
//!
//! let mut storage = StaticStorage::<64>::new();
//! let setup = Setup::new(32, 32, Limits::new().with_particles(64));
//! World::create(&mut storage, &setup)?.step_with(&[], &mut TwoThreads)?;
//! # Ok::<(), bitfall::Error>(())
//! ```

pub use crate::dynamics::event::EventQueue;
pub use crate::dynamics::particle::{Batch, Executor};
