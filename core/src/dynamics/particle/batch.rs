//! Handing a step's work to vectors and threads.

use super::flight::Flight;
use super::store::ColumnsMut;
use crate::dynamics::event::EventQueue;
#[cfg(feature = "std")]
use crate::{dynamics::workers::Jobs, terrain::kinds::strip::Strip};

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

/// Work that is still to be done in this step: a run of particles or, with the `std` feature, of rows
/// of sand and water or of bodies.
pub struct Batch<'a>(pub(crate) Work<'a>);

pub(crate) enum Work<'a> {
    Particles(&'a Flight<'a>, ColumnsMut<'a>),
    #[cfg(feature = "std")]
    Terrain(Strip<'a>),
    #[cfg(feature = "std")]
    Bodies(Jobs<'a>),
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub(crate) fn particles(flight: &'a Flight<'a>, columns: ColumnsMut<'a>) -> Self {
        Self(Work::Particles(flight, columns))
    }

    /// How many particles it holds. Other work counts as about so many as would take as long.
    pub fn len(&self) -> usize {
        match &self.0 {
            Work::Particles(_, columns) => columns.len(),
            #[cfg(feature = "std")]
            Work::Terrain(strip) => strip.len(),
            #[cfg(feature = "std")]
            Work::Bodies(jobs) => jobs.len(),
        }
    }

    /// A number for its kind of work, so that `bitfall-std` can time each kind apart.
    #[doc(hidden)]
    pub fn kind(&self) -> usize {
        match self.0 {
            Work::Particles(..) => 0,
            #[cfg(feature = "std")]
            Work::Terrain(_) => 1,
            #[cfg(feature = "std")]
            Work::Bodies(Jobs { stage, .. }) => 2 + stage,
        }
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes up to `count` of its [length](Self::len) off the front, as a batch that any thread may run.
    #[must_use]
    pub fn take_front(&mut self, count: usize) -> Self {
        Self(match &mut self.0 {
            Work::Particles(flight, columns) => Work::Particles(flight, columns.take_front(count)),
            #[cfg(feature = "std")]
            Work::Terrain(strip) => Work::Terrain(strip.take_front(count)),
            #[cfg(feature = "std")]
            Work::Bodies(jobs) => Work::Bodies(jobs.take_front(count)),
        })
    }

    /// Does its work.
    #[cfg_attr(small_cpu, inline)]
    pub fn run(self, path: CodePath, events: &mut EventQueue<'_>) {
        #[allow(unused_mut, reason = "only the path for small processors borrows them")]
        let (flight, mut columns) = match self.0 {
            Work::Particles(flight, columns) => (flight, columns),
            #[cfg(feature = "std")]
            Work::Terrain(strip) => return strip.run(),
            #[cfg(feature = "std")]
            Work::Bodies(jobs) => return jobs.run(),
        };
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

/// Decides how a step's work is run: the place to bring in a thread pool or job system.
pub trait Executor {
    /// Runs all of `batch` once. Parts run elsewhere need queues of their own, which are then
    /// [appended](EventQueue::append) to `events` in the order of the parts. A step may call it many times.
    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>);

    /// How many threads it runs a batch on. To cut the bodies' work into parts has a cost, so it gets those
    /// only if this is more than 1.
    fn threads(&self) -> usize {
        1
    }
}

impl Executor for CodePath {
    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
        batch.run(*self, events);
    }
}
