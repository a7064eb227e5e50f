//! Segments and bodies, as sand and water meet them.

use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::listing::Listing;
use crate::dynamics::body::rotor::Outlines;
use crate::dynamics::body::slot::{BodyScratch, BodySlot};
use crate::geometry::segment::{SegmentSlot, Segments};
use crate::geometry::{Bounds, Figure, Ring, Rounded, Segment, cross};
use crate::math::{Angle, Vec2, wide};
use crate::terrain::PixelBox;
use crate::terrain::kinds::{Barriers, Flow, REACH, Step, WORD, span, take_first};
use crate::world::first;
use crate::world::memory::Header;

pub(super) struct Solids<'a> {
    bodies: &'a [BodySlot],
    listing: &'a Listing,
    scratch: &'a [BodyScratch],
    segments: Segments<'a>,
    sprites: Outlines<'a>,
}

pub(super) fn holds_sand(slot: &BodySlot) -> bool {
    slot.live && slot.body.hits_terrain && !slot.body.sensor
}

/// The pixels from the first to the last of some cells of a word.
fn pixels(at: Step, cells: u64) -> PixelBox {
    let (first, last) = (cells.leading_zeros() as i32, 63 - cells.trailing_zeros() as i32);
    PixelBox { left: at.x + first, top: at.y, right: at.x + last, bottom: at.y }
}

impl<'a> Solids<'a> {
    #[inline(always)]
    pub(super) fn new(
        header: &'a Header,
        bodies: &'a [BodySlot],
        scratch: &'a [BodyScratch],
        segments: &'a [SegmentSlot],
        sprites: Outlines<'a>,
    ) -> Self {
        let segments = Segments(first(segments, header.segments));
        Self {
            bodies: first(bodies, header.bodies),
            listing: &header.listing,
            scratch,
            segments,
            sprites,
        }
    }

    /// Wakes the sand around each body that has moved in this tick.
    pub(super) fn disturb(&self, flow: &mut Flow<'_>) {
        for slot in self.bodies.iter().filter(|slot| slot.course.active && holds_sand(slot)) {
            let way = slot.bounds_between(slot.course.start, slot.body.position);
            let turns = slot.body.is_turned() && slot.body.spin != Angle::ZERO;
            if slot.body.position != slot.course.start || turns {
                flow.wake_sand(way.pixels().grown(REACH));
            }
        }
    }

    /// Shows `visit` each body that holds sand and may meet an area, at least once.
    #[inline]
    fn bodies(&self, area: PixelBox, mut visit: impl FnMut(&BodySlot)) {
        let bounds = Bounds::of_pixels(area);
        let mut offer = |index: usize| {
            if let Some(slot) = self.bodies.get(index).filter(|slot| holds_sand(slot))
                && slot.bounds(slot.body.position).meets(&bounds)
            {
                visit(slot);
            }
        };
        match self.listing.near_unmoved(self.scratch, Area::new(area), &mut offer) {
            Some(()) => self.listing.moved(self.bodies).for_each(offer),
            None => (0..self.bodies.len()).for_each(offer),
        }
    }

    pub(super) fn figure(&self, slot: &BodySlot) -> Figure<'a> {
        slot.figure(slot.body.position, self.sprites)
    }

    /// Those of some cells of a word that a body reaches into.
    pub(super) fn covered_by(&self, slot: &BodySlot, at: Step, cells: u64) -> u64 {
        let figure = self.figure(slot);
        let PixelBox { left, right, .. } = figure.bounds().pixels();
        let (mut rest, mut covered) = (cells & span(left - at.x, right - at.x), 0);
        while let Some(x) = take_first(&mut rest) {
            let pixel = Rounded::filling(Bounds::of_pixels(pixels(at, span(x, x))));
            if figure.overlaps(&Figure::Convex(pixel), 0) {
                covered |= span(x, x);
            }
        }
        covered
    }

    /// Whether a segment is between two points.
    pub(super) fn separate(&self, from: Vec2, to: Vec2) -> bool {
        self.segments.cross(from, to - from).is_some()
    }
}

impl Barriers for Solids<'_> {
    fn are_in(&self, area: PixelBox) -> bool {
        let mut any = false;
        self.segments.near(Bounds::of_pixels(area), |_, _| any = true);
        if !any {
            self.bodies(area, |_| any = true);
        }
        any
    }

    fn crossed(&self, at: Step, step: Step) -> u64 {
        let (area, mut cells) = (pixels(at, u64::MAX).joined(pixels(at + step, u64::MAX)), 0);
        self.segments.near(Bounds::of_pixels(area), |_, slot| {
            cells |= match slot.segment.ring() {
                Some(ring) => inside(ring, at) ^ inside(ring, at + step),
                None => crossed(&slot.segment, at, step),
            }
        });
        cells
    }

    fn covered(&self, at: Step, cells: u64) -> u64 {
        let mut covered = 0;
        if cells != 0 {
            self.bodies(pixels(at, cells), |slot| {
                covered |= self.covered_by(slot, at, cells & !covered)
            });
        }
        covered
    }
}

/// The cells of a word whose centres are inside a circle.
fn inside(Ring { center, radius }: Ring, at: Step) -> u64 {
    let offset = center - at.center();
    let room = i64::from(radius.raw()).pow(2) - i64::from(offset.y.raw()).pow(2);
    let Ok(room) = u64::try_from(room) else { return 0 };
    let (middle, reach) = (i64::from(offset.x.raw()), i64::from(wide::root(room)));
    span(((middle - reach + 0xffff) >> 16) as i32, ((middle + reach) >> 16) as i32)
}

/// The cells of a word from whose centres a step crosses a segment. A centre counts as being a hair
/// higher than it is, and less than that to the right. So none is on a segment, and joints are tight.
fn crossed(&Segment { from, to, one_way, .. }: &Segment, at: Step, step: Step) -> u64 {
    let (from, to) = if (from.x, from.y) < (to.x, to.y) { (from, to) } else { (to, from) };
    let edge = to - from;
    let spanned = if step.x == 0 {
        let first_from = |end: Vec2| ((end.x.raw() + 0x7fff) >> 16) - at.x;
        span(first_from(from), first_from(to) - 1)
    } else if (from.y < at.center().y) != (to.y < at.center().y) {
        u64::MAX
    } else {
        0
    };
    if spanned == 0 {
        return 0;
    }
    // The cells above it, or right of it if it is upright. A row changes sides at most once.
    let above = |at: Step| {
        let (start, slope) = (cross(edge, at.center() - from), -i64::from(edge.y.raw()) << 16);
        let is_above = |x: i32| start + slope * i64::from(x) <= 0;
        let mut same = 0;
        for half in (0..WORD.ilog2()).rev().map(|bit| 1 << bit) {
            same += if is_above(same + half) == is_above(0) { half } else { 0 };
        }
        if is_above(0) { span(0, same) } else { !span(0, same) }
    };
    let (before, after) = (above(at), above(at + step));
    match one_way {
        false => spanned & (before ^ after),
        true if from.x == to.x => 0,
        true => spanned & before & !after,
    }
}
