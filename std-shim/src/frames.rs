//! Frames on the heap.

use bitfall::frame::{
    Buffers, Exact, FrameBody, FrameEvent, FrameParticle, FrameStorage, Slices, SlicesRef, Slot,
};

/// Storage for the frames of a connection, sender, receiver or playback, sized at run time.
///
/// ```
/// use bitfall::playback::Playback;
/// use bitfall_std::HeapFrames;
///
/// let playback = Playback::new(HeapFrames::new(9).with_bodies(500).with_events(8));
/// assert_eq!(playback.ack(), 0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapFrames(Lists);

type Lists = Buffers<Vec<Slot>, Vec<FrameBody>, Vec<FrameParticle>, Vec<FrameEvent>, Vec<Exact>>;

impl HeapFrames {
    /// Room for so many frames, which list nothing yet.
    pub fn new(frames: usize) -> Self {
        Self(Buffers { slots: vec![Slot::EMPTY; frames], ..Buffers::default() })
    }

    /// With room for so many bodies in each frame.
    #[must_use]
    pub fn with_bodies(mut self, count: usize) -> Self {
        self.0.bodies = self.list(count);
        self
    }

    /// With room for so many particles in each frame.
    #[must_use]
    pub fn with_particles(mut self, count: usize) -> Self {
        self.0.particles = self.list(count);
        self
    }

    /// With room for so many events in each frame.
    #[must_use]
    pub fn with_events(mut self, count: usize) -> Self {
        self.0.events = self.list(count);
        self
    }

    /// With room for so many exact motions in each frame.
    #[must_use]
    pub fn with_exact(mut self, count: usize) -> Self {
        self.0.exact = self.list(count);
        self
    }

    fn list<T: Clone + Default>(&self, count: usize) -> Vec<T> {
        vec![T::default(); self.0.slots.len().saturating_mul(count)]
    }
}

impl FrameStorage for HeapFrames {
    fn slices(&self) -> SlicesRef<'_> {
        self.0.slices()
    }

    fn slices_mut(&mut self) -> Slices<'_> {
        self.0.slices_mut()
    }
}
