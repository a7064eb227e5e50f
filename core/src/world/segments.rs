//! A world's authored lines.

use super::memory::Access;
use super::{Error, Store, World, first};
use crate::dynamics::particle::obstacles::{ESCAPE, Escape};
use crate::geometry::Segment;
use crate::geometry::segment::{SegmentSlot, Segments};
use crate::terrain::{PixelBox, SURFACE_SPAN};

/// The code for segments that lies above their geometry.
#[derive(Debug)]
pub(crate) struct SegmentCalls {
    pub(super) add: fn(&mut World<'_>, Segment) -> Result<u32, Error>,
    pub(super) escape: Escape,
}

pub(super) static SEGMENT_CALLS: SegmentCalls =
    SegmentCalls { add: |world, segment| world.add_segment(segment), escape: ESCAPE };

impl<M: Access> World<'_, M> {
    /// Its segments, in the order of their indices.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        self.segment_tree().0.iter().map(|slot| slot.segment)
    }

    pub(super) fn segment_tree(&self) -> Segments<'_> {
        Segments(first(self.memory.shared().segments, self.memory.shared().header.segments))
    }
}

impl World<'_> {
    /// Adds a segment, and returns its index. Add those of one outline in a row: the search for
    /// segments is quickest where neighbours in the list are neighbours in space.
    ///
    /// Fails if it has no length or an end out of range, or if the world is at its limit.
    ///
    /// ```
    /// use bitfall::{Limits, Segment, Setup, Vec2, World};
    ///
    /// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_segments(3));
    /// let mut storage = <bitfall::storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// let ramp = [(0, 32), (64, 64), (0, 64)].map(|(x, y)| Vec2::from_int(x, y));
    /// for side in Segment::polygon(&ramp) {
    ///     world.add_segment(side)?;
    /// }
    /// assert!(world.is_solid(Vec2::from_int(10, 50)));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn add_segment(&mut self, segment: Segment) -> Result<u32, Error> {
        let index = self.memory.header.segments;
        if index >= self.limits().segments {
            return Err(Error::Full(Store::Segments));
        }
        if !segment.is_valid() {
            return Err(if segment.round { Error::BadCircle } else { Error::BadSegment });
        }
        let new = SegmentSlot::new(segment, self.segment_tree().0);
        *self.memory.segments.get_mut(index as usize).ok_or(Error::Full(Store::Segments))? = new;
        self.memory.header.segments += 1;
        #[cfg(feature = "simd")]
        self.cache_segment(&new);
        self.segments_changed(segment.bounds().pixels().grown(1));
        Ok(index)
    }

    /// Removes all segments. What rested on them falls.
    pub fn clear_segments(&mut self) {
        let (width, height) = self.size();
        if core::mem::take(&mut self.memory.header.segments) > 0 {
            self.memory.header.mark_stale(PixelBox::of_size(width, height));
            self.segments_changed(PixelBox::of_size(width, height));
        }
    }

    fn segments_changed(&mut self, area: PixelBox) {
        let count = &mut self.memory.header.history.segments;
        *count = count.wrapping_add(1);
        self.wake(area.grown(SURFACE_SPAN));
    }
}
