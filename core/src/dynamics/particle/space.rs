//! Where a spray may put particles, and the search for such a place where chance finds none.

use crate::geometry::Bounds;
use crate::geometry::segment::Segments;
use crate::math::Vec2;
use crate::terrain::trace::nearest_in_pixel;
use crate::terrain::{Ground, MAX_SIDE, PixelBox};

/// Whether there is stack and flash for the search by rows.
const IS_HOST: bool = cfg!(feature = "simd");

pub(crate) struct Space<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) segments: Segments<'a>,
    /// Whether a point is inside a polygon.
    pub(crate) enclosed: &'a dyn Fn(Vec2) -> bool,
}

/// A bit for each row in which a spray's rectangle was found to be all terrain, so that the spray
/// reads it once and not for each particle. It is cleared only when first needed.
#[derive(Default)]
pub(crate) struct SolidRows(Option<[u64; if IS_HOST { MAX_SIDE as usize / 64 } else { 0 }]>);

impl SolidRows {
    fn word(&mut self, y: i32) -> Option<&mut u64> {
        if self.0.is_none() {
            self.0 = Some([0; _]);
        }
        self.0.as_mut()?.get_mut(y as usize / 64)
    }
}

impl Space<'_> {
    #[inline]
    pub(super) fn is_open(&self, point: Vec2) -> bool {
        !self.ground.mask.is_solid(point.x.floor(), point.y.floor()) && !(self.enclosed)(point)
    }

    /// The first open pixel of `area` in reading order after `start`, going round.
    #[cold]
    pub(super) fn next_open(
        &self,
        area: PixelBox,
        start: Vec2,
        solid: &mut SolidRows,
    ) -> Option<Vec2> {
        if !IS_HOST {
            return self.next_open_by_pixels(area, start);
        }
        let first_row = start.y.floor();
        let (mut left, mut y) = (start.x.floor() + 1, first_row);
        for bottom in [area.bottom, first_row] {
            while y <= bottom {
                let known = solid.word(y).map_or(0, |word| (*word >> (y % 64)).trailing_ones());
                if known == 0 {
                    let free = self.ground.mask.first_free(y, left, area.right);
                    if let (None, Some(word)) = (free, solid.word(y)) {
                        *word |= u64::from(left == area.left) << (y % 64);
                    }
                    if let Some(point) = self.first_open(start, y, free, area.right) {
                        return Some(point);
                    }
                }
                (left, y) = (area.left, y + known.max(1) as i32);
            }
            y = area.top;
        }
        None
    }

    /// The same result in less code.
    fn next_open_by_pixels(&self, area: PixelBox, start: Vec2) -> Option<Vec2> {
        let (mut x, mut y) = (start.x.floor(), start.y.floor());
        for _ in 0..(area.right - area.left + 1) * (area.bottom - area.top + 1) {
            x += 1;
            if x > area.right {
                (x, y) = (area.left, if y == area.bottom { area.top } else { y + 1 });
            }
            let point = nearest_in_pixel(start, x, y);
            if self.is_open(point) {
                return Some(point);
            }
        }
        None
    }

    /// In a row, from its first `free` pixel to `right`.
    fn first_open(&self, start: Vec2, y: i32, mut free: Option<i32>, right: i32) -> Option<Vec2> {
        let point = |x| nearest_in_pixel(start, x, y);
        while let Some(x) = free {
            if !(self.enclosed)(point(x)) {
                return Some(point(x));
            }
            free = self.ground.mask.first_free(y, self.past_a_side(point, x, right), right);
        }
        None
    }

    /// The first pixel after `left` whose `point` is on another side of some segment than that of
    /// `left`, or else the one after `right`. Up to there, the same polygons wind round each.
    fn past_a_side(&self, point: impl Fn(i32) -> Vec2, left: i32, right: i32) -> i32 {
        let mut next = right + 1;
        self.segments.near(Bounds::between(point(left), point(right)), |_, slot| {
            let (from, edge) = (slot.segment.from, slot.segment.to - slot.segment.from);
            let side = |x| Vec2::new(-edge.y, edge.x).dot_wide(point(x) - from).signum();
            let (own, mut same) = (side(left), left);
            if side(next - 1) == own {
                return;
            }
            while same + 1 < next {
                let middle = same.midpoint(next);
                *(if side(middle) == own { &mut same } else { &mut next }) = middle;
            }
        });
        next
    }
}

#[cfg(all(test, feature = "simd"))]
mod tests {
    use super::*;
    use crate::geometry::Segment;
    use crate::geometry::segment::SegmentSlot;
    use crate::math::Random;
    use crate::terrain::{Edges, Mask};

    #[test]
    fn the_search_by_rows_equals_that_by_pixels() {
        let mut outcomes = [0; 2];
        for seed in 0..600 {
            let random = &mut Random::new(seed);
            let (width, height) = (1 + random.below(200) as u16, 1 + random.below(150) as u16);
            let mut bytes = [0xff; 3750];
            let len = Mask::byte_len(width, height);
            for _ in 0..[2, 30, 9000][seed as usize % 3] {
                bytes[random.below(len as u32) as usize] &= !(1 << random.below(8));
            }
            let mask = Mask::new(width, height, &bytes[..len]).filter(|_| seed % 7 != 0);
            let ground =
                Ground { mask: mask.unwrap_or(Mask::EMPTY), width, height, edges: Edges::Wall };
            // On whole pixels, sides run through the very points that are tested.
            let lattice = -1 << (seed % 2 * 16);
            let mut point = |area: PixelBox| {
                let mut between = |low: i32, high: i32| {
                    (low << 16) + (random.below(((high + 1 - low) << 16) as u32) as i32 & lattice)
                };
                Vec2::in_range(between(area.left, area.right), between(area.top, area.bottom))
            };
            let all = PixelBox::of_size(width, height);
            let mut slots = heapless::Vec::<SegmentSlot, 6>::new();
            for side in Segment::polygon(&[(); 6].map(|()| point(all.grown(150)))) {
                slots.push(SegmentSlot::new(side, &slots)).unwrap();
            }
            let segments = Segments(&slots);
            let space = Space { ground, segments, enclosed: &|point| segments.enclose(point) };
            let (area, mut solid) =
                (Bounds::between(point(all), point(all)).pixels(), SolidRows::default());
            for _ in 0..8 {
                let start = point(area);
                let found = space.next_open(area, start, &mut solid);
                assert_eq!(found, space.next_open_by_pixels(area, start), "seed {seed}");
                outcomes[usize::from(found.is_some())] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
    }
}
