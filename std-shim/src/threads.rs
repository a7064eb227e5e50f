//! Stepping on several threads.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{CodePath, Event};

/// The fewest particles that are worth handing to another thread.
const MIN_PART: usize = 4096;

/// Several parts for each thread even out the work where some particles cost more than others.
const PARTS_PER_THREAD: usize = 8;

/// Shares a step's particles between the calling thread and a pool. Results and events are those
/// of one thread.
///
/// ```
/// use bitfall::{CodePath, Limits, Setup};
/// use bitfall_std::{HeapStorage, Threads};
///
/// let mut storage = HeapStorage::new(&Setup::new(640, 480, Limits::new().with_particles(100_000)))?;
/// let mut threads = Threads::new(std::thread::available_parallelism()?, CodePath::Vector)?;
/// storage.world().step_with(&[], &mut threads)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Threads {
    /// All threads but the caller's.
    pool: Option<rayon::ThreadPool>,
    path: CodePath,
    /// Room for the events of each part.
    events: Vec<Vec<Event>>,
}

impl Threads {
    /// `count` threads in all, each running `path`. Fails if the system refuses to start them.
    pub fn new(count: NonZeroUsize, path: CodePath) -> io::Result<Self> {
        let pool = (count.get() > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(count.get() - 1).build())
            .transpose()
            .map_err(io::Error::other)?;
        Ok(Self { pool, path, events: Vec::new() })
    }
}

impl Executor for Threads {
    fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let path = self.path;
        let Some(pool) = self.pool.as_ref().filter(|_| batch.len() >= 2 * MIN_PART) else {
            return batch.run(path, events);
        };
        let helpers = pool.current_num_threads();
        let parts = (batch.len() / MIN_PART).min((helpers + 1) * PARTS_PER_THREAD);
        // Whole cache lines and whole vectors.
        let part_len = batch.len().div_ceil(parts).next_multiple_of(64);
        self.events.resize(parts, Vec::new());
        let mut queues: Vec<_> = (self.events.iter_mut())
            .map(|slots| {
                slots.resize(events.room(), Event::EMPTY);
                Apart(EventQueue::new(slots))
            })
            .collect();
        let work: Vec<_> =
            queues.iter_mut().map(|queue| (batch.take_front(part_len), queue)).collect();
        let work = Mutex::new(work.into_iter());
        // The caller works from the front and the pool from the back, so that from tick to tick a
        // particle mostly stays in one core's cache.
        let drain = |from_back: bool| {
            while let Some((part, queue)) = take(&work, from_back) {
                part.run(path, &mut queue.0);
            }
        };
        pool.in_place_scope(|scope| {
            (0..helpers.min(parts - 1)).for_each(|_| scope.spawn(|_| drain(true)));
            drain(false);
        });
        drop(work);
        queues.iter().for_each(|queue| events.append(&queue.0));
    }
}

/// Keeps what different threads write on different cache lines.
#[repr(align(128))]
struct Apart<T>(T);

fn take<I: DoubleEndedIterator>(work: &Mutex<I>, from_back: bool) -> Option<I::Item> {
    let mut work = work.lock().unwrap_or_else(PoisonError::into_inner);
    if from_back { work.next_back() } else { work.next() }
}
