//! Handing a step's particles to vectors and threads.

use super::flight::Flight;
use super::store::ColumnsMut;
use crate::dynamics::event::EventQueue;

/// Which code moves particles. Both give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodePath {
    /// One at a time.
    Scalar,
    /// Free flight in SIMD. Without the `simd` feature it is the scalar path.
    #[default]
    Vector,
}

/// A run of particles that still have to be moved in this step.
pub struct Batch<'a> {
    pub(crate) flight: &'a Flight<'a>,
    pub(crate) columns: ColumnsMut<'a>,
}

impl Batch<'_> {
    /// How many particles it holds.
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes up to `count` particles off the front, as a batch that any thread may run.
    #[must_use]
    pub fn take_front(&mut self, count: usize) -> Self {
        Self { flight: self.flight, columns: self.columns.take_front(count) }
    }

    /// Moves its particles through the tick.
    #[cfg_attr(small_cpu, inline)]
    pub fn run(self, path: CodePath, events: &mut EventQueue<'_>) {
        #[allow(unused_mut, reason = "only the path for small processors borrows them")]
        let Self { flight, mut columns } = self;
        match path {
            #[cfg(feature = "simd")]
            CodePath::Vector => super::vector::advance(flight, columns, events),
            #[cfg(all(feature = "simd", not(small_cpu)))]
            CodePath::Scalar => Flight { cache: None, ..*flight }.advance_all(columns, events),
            #[cfg(small_cpu)]
            _ => super::small_cpu::advance(flight, &mut columns, events),
            #[cfg(not(any(feature = "simd", small_cpu)))]
            _ => flight.advance_all(columns, events),
        }
    }
}

impl core::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Batch").field("len", &self.len()).finish()
    }
}

/// Decides how a step's particles are run: the place to bring in a thread pool or job system.
pub trait Executor {
    /// Runs every particle of `batch` once. Parts run elsewhere need queues of their own, which
    /// are then [appended](EventQueue::append) to `events` in the order of the parts.
    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>);
}

impl Executor for CodePath {
    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
        batch.run(*self, events);
    }
}
