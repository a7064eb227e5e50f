//! Stepping on several threads.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, io, iter, thread};

use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{CodePath, Event};

/// The fewest particles that are worth handing to another thread.
const MIN_SHARE: usize = 4096;

/// The least work in a step that repays waking the pool.
const MIN_WORK: Duration = Duration::from_micros(40);

/// How long a thread stays awake for more work. A step has many short batches, and a thread that has gone to sleep
/// joins them late.
const STANDBY: Duration = Duration::from_millis(1);

/// The smallest part, and what all are multiples of: whole blocks of vectors.
const GRAIN: usize = 512;

/// Shares a step's particles, islands of bodies, sand and water between the calling thread and a pool. Results and events are those
/// of one thread. A step that is too short to gain stays on the calling thread. After its work, the pool
/// spins for up to a millisecond.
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
    /// Room for the events of each part, made when it first needs any.
    events: Vec<Vec<Event>>,
    /// For each kind of work, about how long its last long batch would have taken one thread.
    last_work: Vec<Duration>,
    /// Counts the batches that the pool was given.
    batches: Arc<AtomicUsize>,
}

impl Threads {
    /// `count` threads in all, each running `path`. Fails if the system refuses to start them.
    pub fn new(count: NonZeroUsize, path: CodePath) -> io::Result<Self> {
        let pool = (count.get() > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(count.get() - 1).build())
            .transpose()
            .map_err(io::Error::other)?;
        Ok(Self { pool, path, events: Vec::new(), last_work: Vec::new(), batches: Arc::default() })
    }
}

impl Executor for Threads {
    fn threads(&self) -> usize {
        self.pool.as_ref().map_or(0, rayon::ThreadPool::current_num_threads) + 1
    }

    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let (path, room) = (self.path, events.room());
        let Some(pool) = self.pool.as_ref().filter(|_| batch.len() >= 2 * MIN_SHARE) else {
            return batch.run(path, events);
        };
        self.last_work.resize(self.last_work.len().max(batch.kind() + 1), MIN_WORK);
        let last_work = &mut self.last_work[batch.kind()];
        if *last_work < MIN_WORK {
            let start = Instant::now();
            batch.run(path, events);
            *last_work = start.elapsed();
            return;
        }
        let threads = (pool.current_num_threads() + 1).min(batch.len() / MIN_SHARE);
        let shares = divide(batch, threads);
        let parts = shares.iter().map(Vec::len).sum();
        self.events.resize(self.events.len().max(parts), Vec::new());
        let mut queues: Vec<Option<EventQueue<'_>>> = (0..parts).map(|_| None).collect();
        let mut places = self.events.iter_mut().zip(&mut queues);
        let shares: Vec<_> = (shares.into_iter())
            .map(|share| Mutex::new(share.into_iter().zip(&mut places).collect::<VecDeque<_>>()))
            .collect();
        // A thread works through its own share from the front, so that from tick to tick a particle
        // mostly stays in one core's cache. Then it helps with the others from the back.
        let work = |own: usize| {
            run_in_a_row(path, room, iter::from_fn(|| lock(&shares[own]).pop_front()));
            for other in shares[own + 1..].iter().chain(&shares[..own]) {
                for part in iter::from_fn(|| lock(other).pop_back()) {
                    run_in_a_row(path, room, iter::once(part));
                }
            }
        };
        let (work, busy) = (&work, &AtomicUsize::new(threads - 1));
        pool.in_place_scope(|scope| {
            for own in 1..threads {
                scope.spawn(move |_| {
                    work(own);
                    busy.fetch_sub(1, Relaxed);
                });
            }
            self.batches.fetch_add(1, Relaxed);
            let start = Instant::now();
            work(0);
            *last_work = start.elapsed() * threads as u32;
            linger(busy);
        });
        let (batches, done) = (Arc::clone(&self.batches), self.batches.load(Relaxed));
        pool.spawn_broadcast(move |_| stand_by(|| batches.load(Relaxed) == done));
        drop(shares);
        queues.iter().flatten().for_each(|queue| events.append(queue));
    }
}

/// Cuts a batch into a share for each thread, and each share into parts that shrink to its end, so
/// that the threads finish close together.
fn divide(mut batch: Batch<'_>, threads: usize) -> Vec<Vec<Batch<'_>>> {
    let share_len = batch.len().div_ceil(threads).next_multiple_of(GRAIN);
    let shares = (0..threads).map(|_| {
        let mut rest = batch.take_front(share_len);
        let next = || {
            let len = (rest.len() / 3 + 1).next_multiple_of(GRAIN);
            (!rest.is_empty()).then(|| rest.take_front(len))
        };
        iter::from_fn(next).collect()
    });
    shares.collect()
}

/// Some particles, with room for their events and the place for the queue of those.
type Part<'a, 'q> = (Batch<'a>, (&'q mut Vec<Event>, &'a mut Option<EventQueue<'q>>));

/// Runs parts that follow each other. The first one's queue takes the events of all.
fn run_in_a_row<'a, 'q: 'a>(
    path: CodePath,
    room: usize,
    mut parts: impl Iterator<Item = Part<'a, 'q>>,
) {
    let Some((first, (slots, place))) = parts.next() else { return };
    slots.resize(room, Event::EMPTY);
    // On this thread's stack, where no other's writes share its cache line.
    let mut queue = EventQueue::new(slots);
    first.run(path, &mut queue);
    parts.for_each(|(part, _)| part.run(path, &mut queue));
    *place = Some(queue);
}

/// Waits a moment for the `busy` threads. The end of a scope would wait by going to sleep, and
/// waking takes longer than a last part does.
fn linger(busy: &AtomicUsize) {
    /// For a thread to sign off from the scope.
    const LAST_SPINS: u32 = 16;
    stand_by(|| busy.load(Relaxed) > 0);
    (0..LAST_SPINS).for_each(|_| hint::spin_loop());
}

fn stand_by(is_waiting: impl Fn() -> bool) {
    let start = Instant::now();
    while is_waiting() && start.elapsed() < STANDBY {
        thread::yield_now();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
