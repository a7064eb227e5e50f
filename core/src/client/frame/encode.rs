//! From values to bytes, within a budget.

use core::iter::repeat_n;

use super::bits::{self, Writer};
use super::budget::{self, Queue};
use super::changes::{Change, Changes};
use super::table::Layout;
use super::wire::{self, Code, Mark};
use super::{COUNT_MAX, DEFAULT_BUDGET, Exact, Frame, FrameError, Omitted, Tile, VERSION};

/// No larger budget is used, which keeps counts of bits far from overflow on any target.
const BUDGET_MAX: usize = 1 << 24;
/// The lists that share a budget.
const LISTS: usize = 5;

/// A number for each list of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Counts {
    /// Of bodies.
    pub bodies: usize,
    /// Of particles.
    pub particles: usize,
    /// Of events.
    pub events: usize,
    /// Of exact motions.
    pub exact: usize,
    /// Of terrain tiles.
    pub tiles: usize,
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sent {
    /// The bytes written, from the start of the buffer.
    pub len: usize,
    /// The frame's number.
    pub number: u32,
    /// The number of its baseline, if it is a delta.
    pub baseline: Option<u32>,
    /// How many items did not fit. Events and tiles are left out from the end of their lists, for
    /// the caller to offer again. The others take turns by themselves.
    pub left_out: Counts,
    /// The ids of the bodies that did not fit.
    pub omitted: Omitted,
}

/// What a session adds to a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extra<'a> {
    /// Whole extensions, as they go on the wire.
    pub(crate) extensions: &'a [u8],
    /// Whether the other lists get only what the bodies leave.
    pub(crate) bodies_first: bool,
}

/// Writes frames, and remembers whose turn it is among the items that did not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoder {
    /// The most bytes in a frame. A shorter buffer lowers it.
    pub budget: usize,
    /// The most particles in a frame: set it to the client's capacity.
    pub max_particles: usize,
    /// The most events in a frame: set it to the client's capacity.
    pub max_events: usize,
    /// The newest version of frames that the client reads: its [`VERSION`]. Frames are written in
    /// the newest that both ends know. By default 1, which every client reads.
    pub version: u32,
    next_body: u16,
    next_particle: usize,
    next_exact: usize,
    turn: usize,
}

impl Default for Encoder {
    fn default() -> Self {
        Self::new()
    }
}

impl Encoder {
    /// An encoder with a budget of [`DEFAULT_BUDGET`].
    pub const fn new() -> Self {
        Self {
            budget: DEFAULT_BUDGET,
            max_particles: COUNT_MAX,
            max_events: COUNT_MAX,
            version: 1,
            next_body: 0,
            next_particle: 0,
            next_exact: 0,
            turn: 0,
        }
    }

    /// Writes as much of `frame` and `tiles` as fits to the start of `out`.
    ///
    /// `baseline` is an earlier frame as the client decoded it. Without one, or if its precision
    /// differs, the frame is whole.
    pub fn encode(
        &mut self,
        frame: &Frame<'_>,
        baseline: Option<&Frame<'_>>,
        tiles: &[Tile],
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        self.encode_with(frame, baseline, (tiles, Extra::default()), out)
    }

    pub(crate) fn encode_with(
        &mut self,
        frame: &Frame<'_>,
        baseline: Option<&Frame<'_>>,
        (tiles, extra): (&[Tile], Extra<'_>),
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        frame.check()?;
        let baseline = baseline.filter(|old| old.header.precision == frame.header.precision);
        if let Some(old) = baseline {
            old.check()?;
            if old.header.number >= frame.header.number {
                return Err(FrameError::BadNumber);
            }
        }
        let budget = self.budget.min(out.len()).min(BUDGET_MAX);
        let mut plan = Plan { extra, ..Plan::new(self, frame, baseline, tiles) };
        let mut len = plan.write(out.get_mut(..budget).unwrap_or_default());
        if len > budget {
            plan.trim(budget, self.next_body, self.turn)?;
            len = plan.write(out);
            debug_assert!(len <= budget);
            self.turn = if self.turn + 1 < LISTS { self.turn + 1 } else { 0 };
        }
        let Plan { counts, omitted, .. } = plan;
        let after = |start, count, all| if count < all { wrap(start + count, all) } else { 0 };
        self.next_particle = after(plan.first_particle, counts.particles, frame.particles.len());
        self.next_exact = after(plan.first_exact, counts.exact, frame.exact.len());
        self.next_body = omitted.first;
        let left_out = Counts {
            bodies: frame.bodies.len() - counts.bodies,
            particles: frame.particles.len() - counts.particles,
            events: frame.events.len() - counts.events,
            exact: frame.exact.len() - counts.exact,
            tiles: tiles.len() - counts.tiles,
        };
        Ok(Sent { len, number: frame.header.number, baseline: plan.baseline, left_out, omitted })
    }
}

fn wrap(index: usize, len: usize) -> usize {
    if index < len { index } else { index - len }
}

/// `count` items from `first` on, going round.
fn cycle<T>(items: &[T], first: usize, count: usize) -> impl Iterator<Item = &T> {
    items.iter().skip(first).chain(items).take(count)
}

/// What one frame will hold, and in which widths.
struct Plan<'a> {
    frame: &'a Frame<'a>,
    version: u32,
    baseline: Option<u32>,
    tiles: &'a [Tile],
    extra: Extra<'a>,
    changes: Changes<'a>,
    counts: Counts,
    record_count: usize,
    omitted: Omitted,
    first_particle: usize,
    first_exact: usize,
    exact: Layout<6>,
    events: Layout<6>,
    particles: Layout<4>,
    records: Layout<12>,
}

impl<'a> Plan<'a> {
    /// A plan to send everything.
    fn new(
        encoder: &Encoder,
        frame: &'a Frame<'a>,
        baseline: Option<&Frame<'a>>,
        tiles: &'a [Tile],
    ) -> Self {
        let (header, precision) = (&frame.header, frame.header.precision);
        let changes = Changes::new(baseline.map_or(&[], |old| old.bodies), frame.bodies, precision);
        // Of a great cloud, look only at as many as could fit at a byte each.
        let most_particles = encoder.max_particles.min(encoder.budget).min(COUNT_MAX);
        let counts = Counts {
            bodies: frame.bodies.len(),
            particles: frame.particles.len().min(most_particles),
            events: frame.events.len().min(encoder.max_events).min(COUNT_MAX),
            exact: frame.exact.len().min(COUNT_MAX),
            tiles: tiles.len().min(COUNT_MAX),
        };
        let start = |next, len| if next < len { next } else { 0 };
        let first_particle = start(encoder.next_particle, frame.particles.len());
        let first_exact = start(encoder.next_exact, frame.exact.len());
        let particles = cycle(frame.particles, first_particle, counts.particles);
        let mut record_count = 0;
        let records = Layout::fitting(changes.filter_map(|(_, change)| {
            let Change::Record(body, named) = change else { return None };
            record_count += 1;
            Some(precision.record_row(body, named))
        }));
        Self {
            frame,
            version: encoder.version.clamp(1, VERSION),
            baseline: baseline.map(|old| old.header.number),
            tiles,
            extra: Extra::default(),
            changes,
            counts,
            record_count,
            omitted: Omitted::NONE,
            first_particle,
            first_exact,
            exact: Layout::fitting(frame.exact.iter().map(Exact::row)),
            events: Layout::fitting(frame.events.iter().map(|event| header.event_row(event))),
            particles: Layout::fitting(particles.map(|particle| precision.particle_row(particle))),
            records,
        }
    }

    /// Cuts the lists down to `budget` bytes. Bodies are taken in turn from `first_id`.
    fn trim(&mut self, budget: usize, first_id: u16, turn: usize) -> Result<(), FrameError> {
        let (counts, code) = (self.counts, self.changes.code);
        let mut start = Writer::new(&mut []);
        self.write_start(&mut start);
        // The run of omitted ids is three varints, of three bytes at most.
        let marks = if self.baseline.is_some() { Code::BITS + 7 } else { 0 };
        let fixed = (start.len() + 9) * 8 + marks;

        let row_bits = self.records.row_bits();
        let mut table_bits = self.records.overhead_bits(self.record_count);
        let bodies = &mut self.changes.cycle_from(first_id).map(|(_, change)| {
            let opens = matches!(change, Change::Record(..));
            change.bits(code, row_bits) + if opens { core::mem::take(&mut table_bits) } else { 0 }
        });
        let exact = &mut repeat_n(self.exact.row_bits(), counts.exact);
        let events = &mut repeat_n(self.events.row_bits(), counts.events);
        let particles = &mut repeat_n(self.particles.row_bits(), counts.particles);
        let tiles = &mut Tile::costs(self.tiles).take(counts.tiles);
        let mut queues: [_; LISTS] = [
            Queue::new(1, self.exact.overhead_bits(counts.exact), exact),
            Queue::new((!self.extra.bodies_first).into(), 0, bodies),
            Queue::new(2, self.events.overhead_bits(counts.events), events),
            Queue::new(2, bits::varint_bits(counts.tiles as u32), tiles),
            Queue::new(4, self.particles.overhead_bits(counts.particles), particles),
        ];
        let too_small =
            |bits: usize| FrameError::Budget { needed: (fixed + bits).div_ceil(8) as u32 };
        budget::share(&mut queues, (budget * 8).saturating_sub(fixed), turn).map_err(too_small)?;
        if budget * 8 < fixed {
            return Err(too_small(0));
        }
        let [exact, ids, events, tiles, particles] = queues.map(|queue| queue.taken);

        self.omitted = match self.changes.cycle_from(first_id).nth(ids) {
            None => Omitted::NONE,
            Some((first, _)) if ids == 0 => Omitted { first, span: 1 << 16 },
            Some((first, _)) => Omitted { first, span: first_id.wrapping_sub(first).into() },
        };
        let bodies =
            self.included().filter(|change| !matches!(change, Change::Mark(Mark::Gone, _)));
        self.counts = Counts { bodies: bodies.count(), particles, events, exact, tiles };
        self.record_count = self.included().filter(|c| matches!(c, Change::Record(..))).count();
        Ok(())
    }

    /// The changes that the frame holds.
    fn included(&self) -> impl Iterator<Item = Change<'a>> + use<'a> {
        let omitted = self.omitted;
        self.changes.filter(move |(id, _)| !omitted.contains(*id)).map(|(_, change)| change)
    }

    fn write_start(&self, out: &mut Writer<'_>) {
        let header = &self.frame.header;
        let [whole, delta] = wire::TAGS.get(self.version as usize - 1).copied().unwrap_or_default();
        out.bits(if self.baseline.is_some() { delta } else { whole }.into(), 8);
        out.varint(header.number);
        out.bits(header.time_ms, 32);
        out.varint(header.tick);
        match self.baseline {
            Some(number) => out.varint(header.number - number),
            None => header.precision.bits().iter().for_each(|&bits| out.bits(bits.into(), 8)),
        }
        let contents = [
            (wire::HAS_STEER, header.steer != 0),
            (wire::HAS_OMITTED, !self.omitted.is_empty()),
            (wire::HAS_EXACT, self.counts.exact != 0),
            (wire::HAS_EVENTS, self.counts.events != 0),
            (wire::HAS_TILES, self.counts.tiles != 0),
            (wire::HAS_PARTICLES, self.counts.particles != 0),
            (wire::HAS_RECORDS, self.record_count != 0),
            (wire::HAS_FIRST_EVENT, header.first_event != 0),
        ];
        out.bits(contents.iter().filter(|(_, has)| *has).map(|(bit, _)| bit).sum(), 8);
        for number in [header.steer, header.first_event].into_iter().filter(|&number| number != 0) {
            out.varint(number);
        }
        if self.version > 1 {
            self.extra.extensions.iter().for_each(|&byte| out.bits(byte.into(), 8));
            // The end of the extensions.
            out.bits(0, 8);
        }
    }

    /// Returns the frame's length, which may be more than `out` took.
    fn write(&self, out: &mut [u8]) -> usize {
        let (out, frame, counts) = (&mut Writer::new(out), self.frame, self.counts);
        let (header, precision, code) = (&frame.header, frame.header.precision, self.changes.code);
        self.write_start(out);
        if !self.omitted.is_empty() {
            out.varint(self.omitted.first.into());
            out.varint(self.omitted.span);
            out.varint((frame.bodies.len() - counts.bodies) as u32);
        }
        let exact = cycle(frame.exact, self.first_exact, counts.exact);
        self.exact.write(out, counts.exact, exact.map(Exact::row));
        self.events.write(out, counts.events, frame.events.iter().map(|e| header.event_row(e)));
        if counts.tiles != 0 {
            out.varint(counts.tiles as u32);
            self.tiles.iter().take(counts.tiles).for_each(|tile| tile.write(out));
        }
        let particles = cycle(frame.particles, self.first_particle, counts.particles);
        self.particles.write(out, counts.particles, particles.map(|p| precision.particle_row(p)));

        let records = || {
            let records = self.included().filter_map(|change| match change {
                Change::Record(body, named) => Some((body, named)),
                Change::Mark(..) => None,
            });
            records.take(self.record_count)
        };
        let rows = records().map(|(body, named)| precision.record_row(body, named));
        self.records.write(out, self.record_count, rows);
        let with_names = if self.records.is_used(wire::RECORD_NAME) { usize::MAX } else { 0 };
        for (body, _) in records().take(with_names).filter(|(_, named)| *named) {
            body.name.as_bytes().iter().for_each(|&byte| out.bits(byte.into(), 8));
        }
        if self.baseline.is_some() {
            code.write(out);
            for change in self.included() {
                let Change::Mark(mark, moves) = change else { continue };
                let (value, width) = code.codeword(mark);
                out.bits(value, width);
                if mark == Mark::Moved {
                    moves.iter().zip(code.move_widths()).for_each(|(&by, bits)| out.bits(by, bits));
                }
            }
            out.align();
        }
        out.len()
    }
}
