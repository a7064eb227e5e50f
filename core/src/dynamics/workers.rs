//! The threads among which the bodies' solver shares its work.
//!
//! Without the `std` feature there is one, which the compiler knows, so no code for more is linked.

#[cfg(feature = "std")]
use core::ops::Range;

pub(crate) const MOST_PARTS: usize = 16;

/// The fewest bodies that are worth a part.
const FEWEST_BODIES: usize = 64;

/// Each thread gets a few parts, so that one that is done can help another.
const PARTS_PER_THREAD: usize = 4;

/// Some of the parts of a piece of work. Each is as long as [`Self::LEN`] particles, and is run by whoever holds its start.
#[cfg(feature = "std")]
pub(crate) struct Jobs<'a> {
    /// How many pieces came before it in the step.
    pub(crate) stage: usize,
    work: &'a (dyn Fn(usize) + Sync),
    span: Range<usize>,
}

#[cfg(feature = "std")]
impl Jobs<'_> {
    const LEN: usize = 4096;

    pub(crate) fn len(&self) -> usize {
        self.span.len()
    }

    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        let span = self.span.start..self.span.start + count.min(self.len());
        self.span.start = span.end;
        Self { span, ..*self }
    }

    pub(crate) fn run(self) {
        (self.span.start.div_ceil(Self::LEN)..self.span.end.div_ceil(Self::LEN))
            .for_each(self.work);
    }
}

/// How many threads an executor has.
#[derive(Clone, Copy)]
pub(crate) struct Headcount(#[cfg(feature = "std")] pub(crate) usize);

#[cfg(feature = "std")]
pub(crate) struct Workers<'a> {
    pub(crate) threads: Headcount,
    pub(crate) execute: &'a mut dyn FnMut(Jobs<'_>),
    pub(crate) stage: usize,
}

#[cfg(not(feature = "std"))]
pub(crate) struct Workers<'a>(pub(crate) core::marker::PhantomData<&'a Headcount>);

impl Workers<'_> {
    #[inline(always)]
    fn threads(&self) -> usize {
        #[cfg(feature = "std")]
        return self.threads.0.min(MOST_PARTS);
        #[cfg(not(feature = "std"))]
        1
    }

    /// Into how many parts to cut the work on so many bodies.
    #[inline(always)]
    pub(crate) fn parts_for(&self, bodies: usize) -> usize {
        match self.threads() {
            ..=1 => 1,
            threads => {
                (bodies / FEWEST_BODIES).min(threads * PARTS_PER_THREAD).clamp(1, MOST_PARTS)
            }
        }
    }

    /// The length of a part of so many bodies, which is not 0.
    #[inline(always)]
    pub(crate) fn part_len(&self, bodies: usize) -> usize {
        bodies.div_ceil(self.parts_for(bodies)).max(1)
    }

    /// Does `work` on each of at most [`MOST_PARTS`], in any order.
    pub(crate) fn each<T: Send + Sync>(
        &mut self,
        parts: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        #[cfg(feature = "std")]
        {
            // Unlike a mutex, this lock allocates on no platform.
            let parts: heapless::Vec<_, MOST_PARTS> =
                parts.take(MOST_PARTS).map(|part| std::sync::RwLock::new(Some(part))).collect();
            let work = &|at: usize| {
                parts
                    .get(at)
                    .and_then(|part| part.write().ok()?.take())
                    .into_iter()
                    .for_each(&work);
            };
            (self.execute)(Jobs { stage: self.stage, work, span: 0..parts.len() * Jobs::LEN });
            self.stage += 1;
        }
        #[cfg(not(feature = "std"))]
        parts.for_each(work);
    }
}
