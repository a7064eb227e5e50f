//! Room for a number of frames, and the ways to own it.

use super::{
    Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, Header, Precision, Section,
};
use crate::math::{Share, Vec2};

/// The memory behind a sender, receiver, playback or connection: [`StaticFrames`], `HeapFrames` of
/// the `bitfall-std` crate, or a `&mut` to one.
///
/// It is not for other types to implement, since the layout of frames may change in any release.
pub trait FrameStorage {
    /// The lists, to read.
    #[doc(hidden)]
    fn slices(&self) -> SlicesRef<'_>;

    /// The lists, to write.
    #[doc(hidden)]
    fn slices_mut(&mut self) -> Slices<'_>;
}

/// The book-keeping for one stored frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Number 0 marks an empty slot.
    pub(crate) header: Header,
    pub(crate) bodies: u32,
    pub(crate) particles: u32,
    pub(crate) events: u32,
    pub(crate) exact: u32,
    /// How many of the events playback has handed out.
    pub(crate) events_shown: u32,
    /// Whether playback passes over the frame's bodies.
    pub(crate) hidden: bool,
}

impl Slot {
    /// Holds no frame. All its bytes are zero.
    pub const EMPTY: Self = Self {
        header: Header { number: 0, precision: Precision::ZERO, ..Header::FIRST },
        bodies: 0,
        particles: 0,
        events: 0,
        exact: 0,
        events_shown: 0,
        hidden: false,
    };
}

impl Default for Slot {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Storage of a size chosen at compile time: `FRAMES` frames, each with lists of these lengths.
///
/// A sender stores only bodies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StaticFrames<
    const FRAMES: usize,
    const BODIES: usize,
    const PARTICLES: usize = 0,
    const EVENTS: usize = 0,
    const EXACT: usize = 0,
> {
    slots: [Slot; FRAMES],
    bodies: [[FrameBody; BODIES]; FRAMES],
    particles: [[FrameParticle; PARTICLES]; FRAMES],
    events: [[FrameEvent; EVENTS]; FRAMES],
    exact: [[Exact; EXACT]; FRAMES],
}

impl<const F: usize, const B: usize, const P: usize, const E: usize, const X: usize>
    StaticFrames<F, B, P, E, X>
{
    /// Empty storage, fit for a `static`.
    pub const fn new() -> Self {
        let position = Vec2::ZERO;
        Self {
            slots: [Slot::EMPTY; F],
            bodies: [[FrameBody::new(0, position); B]; F],
            particles: [[FrameParticle { position, alpha: Share::ZERO, tag: 0 }; P]; F],
            events: [[FrameEvent::new(0, position, 0); E]; F],
            exact: [[Exact::new(0, position, Vec2::ZERO); X]; F],
        }
    }
}

impl<const F: usize, const B: usize, const P: usize, const E: usize, const X: usize> Default
    for StaticFrames<F, B, P, E, X>
{
    fn default() -> Self {
        Self::new()
    }
}

impl<const F: usize, const B: usize, const P: usize, const E: usize, const X: usize> FrameStorage
    for StaticFrames<F, B, P, E, X>
{
    fn slices(&self) -> SlicesRef<'_> {
        Buffers {
            slots: &self.slots,
            bodies: self.bodies.as_flattened(),
            particles: self.particles.as_flattened(),
            events: self.events.as_flattened(),
            exact: self.exact.as_flattened(),
        }
    }

    fn slices_mut(&mut self) -> Slices<'_> {
        Buffers {
            slots: &mut self.slots,
            bodies: self.bodies.as_flattened_mut(),
            particles: self.particles.as_flattened_mut(),
            events: self.events.as_flattened_mut(),
            exact: self.exact.as_flattened_mut(),
        }
    }
}

/// Storage of a size chosen at run time, in slices, boxes or vectors. Each list is split evenly
/// among the slots, which must start [empty](Slot::EMPTY).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buffers<S, B, P, E, X> {
    /// A [`Slot`] for each frame.
    pub slots: S,
    /// [`FrameBody`] values.
    pub bodies: B,
    /// [`FrameParticle`] values.
    pub particles: P,
    /// [`FrameEvent`] values.
    pub events: E,
    /// [`Exact`] values.
    pub exact: X,
}

/// Borrowed storage.
pub type Slices<'a> = Buffers<
    &'a mut [Slot],
    &'a mut [FrameBody],
    &'a mut [FrameParticle],
    &'a mut [FrameEvent],
    &'a mut [Exact],
>;

/// Borrowed storage, to read.
pub type SlicesRef<'a> =
    Buffers<&'a [Slot], &'a [FrameBody], &'a [FrameParticle], &'a [FrameEvent], &'a [Exact]>;

impl<S, B, P, E, X> FrameStorage for Buffers<S, B, P, E, X>
where
    S: AsRef<[Slot]> + AsMut<[Slot]>,
    B: AsRef<[FrameBody]> + AsMut<[FrameBody]>,
    P: AsRef<[FrameParticle]> + AsMut<[FrameParticle]>,
    E: AsRef<[FrameEvent]> + AsMut<[FrameEvent]>,
    X: AsRef<[Exact]> + AsMut<[Exact]>,
{
    fn slices(&self) -> SlicesRef<'_> {
        Buffers {
            slots: self.slots.as_ref(),
            bodies: self.bodies.as_ref(),
            particles: self.particles.as_ref(),
            events: self.events.as_ref(),
            exact: self.exact.as_ref(),
        }
    }

    fn slices_mut(&mut self) -> Slices<'_> {
        Buffers {
            slots: self.slots.as_mut(),
            bodies: self.bodies.as_mut(),
            particles: self.particles.as_mut(),
            events: self.events.as_mut(),
            exact: self.exact.as_mut(),
        }
    }
}

impl<T: FrameStorage + ?Sized> FrameStorage for &mut T {
    fn slices(&self) -> SlicesRef<'_> {
        T::slices(self)
    }

    fn slices_mut(&mut self) -> Slices<'_> {
        T::slices_mut(self)
    }
}

/// The room for one slot in a list.
fn stride<T>(list: &[T], slots: usize) -> usize {
    list.len().checked_div(slots).unwrap_or(0)
}

fn part<T>(list: &[T], slots: usize, index: usize, len: u32) -> &[T] {
    list.get(stride(list, slots) * index..).and_then(|rest| rest.get(..len as usize)).unwrap_or(&[])
}

/// The room of the slots before `index`, of that slot, and of those after it.
fn around<T>(list: &mut [T], slots: usize, index: usize) -> (&mut [T], &mut [T], &mut [T]) {
    let stride = stride(list, slots);
    let list = list.get_mut(..stride * slots).unwrap_or_default();
    let (before, rest) = list.split_at_mut_checked(stride * index).unwrap_or_default();
    let (own, after) = rest.split_at_mut_checked(stride).unwrap_or_default();
    (before, own, after)
}

/// Copies as many items as fit and counts them.
pub(crate) fn fill<T>(list: &mut [T], items: impl Iterator<Item = T>) -> u32 {
    list.iter_mut().zip(items).map(|(place, item)| *place = item).count() as u32
}

impl<'a> SlicesRef<'a> {
    pub(crate) fn frame(&self, index: usize) -> Option<Frame<'a>> {
        let (slot, slots) = (self.slots.get(index)?, self.slots.len());
        (slot.header.number != 0).then(|| Frame {
            header: slot.header,
            bodies: part(self.bodies, slots, index, slot.bodies),
            particles: part(self.particles, slots, index, slot.particles),
            events: part(self.events, slots, index, slot.events),
            exact: part(self.exact, slots, index, slot.exact),
        })
    }

    /// The slots that hold a frame, with their indices.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (usize, &'a Slot)> + Clone + use<'a> {
        self.slots.iter().enumerate().filter(|(_, slot)| slot.header.number != 0)
    }

    pub(crate) fn index_of(&self, number: u32) -> Option<usize> {
        self.occupied().find(|(_, slot)| slot.header.number == number).map(|(index, _)| index)
    }

    pub(crate) fn find(&self, number: u32) -> Option<Frame<'a>> {
        self.frame(self.index_of(number)?)
    }

    /// Fails unless one slot has room for this many bodies, particles, events and exact motions.
    pub(crate) fn check_room(&self, counts: [usize; 4]) -> Result<(), FrameError> {
        let ([bodies, particles, events, exact], slots) = (counts, self.slots.len());
        Section::Bodies.check(bodies, stride(self.bodies, slots))?;
        Section::Particles.check(particles, stride(self.particles, slots))?;
        Section::Events.check(events, stride(self.events, slots))?;
        Section::Exact.check(exact, stride(self.exact, slots))
    }

    /// The slot to reuse: an empty one, or else the oldest but for frame `keep`.
    pub(crate) fn evictable(&self, keep: Option<u32>) -> usize {
        let others = self.slots.iter().enumerate().filter(|(_, s)| Some(s.header.number) != keep);
        others.min_by_key(|(_, slot)| slot.header.number).map_or(0, |(index, _)| index)
    }
}

impl<'a> Slices<'a> {
    /// The slots before `index`, that slot alone, and those after it.
    pub(crate) fn split(self, index: usize) -> [Self; 3] {
        let count = self.slots.len();
        let (s, b) = (around(self.slots, count, index), around(self.bodies, count, index));
        let (p, e) = (around(self.particles, count, index), around(self.events, count, index));
        let x = around(self.exact, count, index);
        [
            Self { slots: s.0, bodies: b.0, particles: p.0, events: e.0, exact: x.0 },
            Self { slots: s.1, bodies: b.1, particles: p.1, events: e.1, exact: x.1 },
            Self { slots: s.2, bodies: b.2, particles: p.2, events: e.2, exact: x.2 },
        ]
    }

    /// Gives up the right to write.
    pub(crate) fn into_ref(self) -> SlicesRef<'a> {
        let Self { slots, bodies, particles, events, exact } = self;
        Buffers { slots, bodies, particles, events, exact }
    }

    /// Slot `index` to write, and frame `number` from another slot to read.
    pub(crate) fn open(self, index: usize, number: Option<u32>) -> (Self, Option<Frame<'a>>) {
        let [before, own, after] = self.split(index);
        (own, number.and_then(|n| before.into_ref().find(n).or(after.into_ref().find(n))))
    }

    /// Completes the first slot, whose first `bodies` bodies are in place.
    pub(crate) fn store(
        &mut self,
        header: Header,
        bodies: usize,
        particles: impl Iterator<Item = FrameParticle>,
        events: impl Iterator<Item = FrameEvent>,
        exact: impl Iterator<Item = Exact>,
    ) {
        debug_assert!(header.number != 0 && bodies <= self.bodies.len());
        if let Some(slot) = self.slots.first_mut() {
            *slot = Slot {
                header,
                bodies: bodies as u32,
                particles: fill(self.particles, particles),
                events: fill(self.events, events),
                exact: fill(self.exact, exact),
                ..Slot::EMPTY
            };
        }
    }
}
