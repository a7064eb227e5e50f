//! The broad phase: where the bodies are, sorted by place.
//!
//! The grid is rebuilt in each step that moves a body, from scratch memory. What it finds depends on the bodies' areas
//! alone, so its layout decides no result but how a [crowd](Grid::crowds) thins.

mod area;
mod seam;
mod search;

use core::ops::Deref;

pub(crate) use area::Area;
use area::BOTH;
use seam::{Seam, WRAPS};

/// A hashed grid with cells of several sizes, sorted by counting, so that neighbours in a row of cells
/// are neighbours in memory.
///
/// A body is listed once, in the cell of its middle, among cells that are larger than it. It then lies
/// within that cell's block, which reaches half a cell further each way.
pub(crate) struct Grid<W> {
    /// In order of buckets, each entry's [`Area`].
    areas: W,
    /// For each of those, the index of its body, with its bucket above 16 bits.
    labels: W,
    /// For each body, the [`Area`] by which it was sorted and the rank of its entry.
    homes: W,
    /// For each bucket and one more, the rank of its first entry.
    starts: W,
    /// The ranks of those whose areas have since left their blocks. Their homes are nowhere.
    strays: W,
    stray_count: usize,
    layout: Layout,
    /// A bit for each level above the finest that holds a body, and maybe [`WRAPS`].
    coarse: u32,
    seam: Option<Seam>,
}

/// The rank of a body that is not listed, and the label of an entry that is not used.
const UNUSED: u64 = u64::MAX;

/// The cells of a level are `1 << level` pixels wide.
#[derive(Clone, Copy)]
struct Layout {
    /// One less than the count of buckets, which is a power of two.
    last: u32,
    /// From a cell's bucket to that of the cell below.
    stride: u32,
    /// The finest level in use. Bodies of about one size then share a level.
    finest: u32,
}

impl Layout {
    /// The middle of an area, as a pair, if it suits the finest level.
    #[inline(always)]
    fn fine_middle(&self, area: Area) -> Option<u32> {
        let (low, high) = area.corners();
        let fits = high.wrapping_sub(low) & !((BOTH << self.finest) - BOTH) == 0;
        fits.then(|| middle(area))
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn level(&self, area: Area) -> u32 {
        let (low, high) = area.corners();
        let sides = high - low;
        (16 - ((sides | sides >> 16) as u16).leading_zeros()).max(self.finest)
    }

    /// Of the cell that a pair is in.
    #[inline(always)]
    fn bucket_at(&self, level: u32, pair: u32) -> usize {
        self.bucket((pair & 0xffff) >> level, pair >> 16 >> level)
    }

    #[inline(always)]
    fn bucket(&self, column: u32, row: u32) -> usize {
        (row.wrapping_mul(self.stride).wrapping_add(column) & self.last) as usize
    }

    /// The bucket of the cell that is so many columns and rows on from that of `bucket`.
    #[inline(always)]
    fn beside(&self, bucket: usize, columns: i32, rows: i32) -> usize {
        self.bucket((bucket as u32).wrapping_add_signed(columns), rows as u32)
    }

    /// The home of an area before sorting, which holds a bucket in place of a rank.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn home(&self, area: Area, coarse: &mut u32) -> [u64; 2] {
        let bucket = match self.fine_middle(area) {
            Some(middle) => self.bucket_at(self.finest, middle),
            None if area == Area::NOWHERE => return [area.0, UNUSED],
            None => {
                core::hint::cold_path();
                *coarse |= 1 << self.level(area);
                self.bucket_at(self.level(area), middle(area))
            }
        };

        [area.0, bucket as u64]
    }
}

#[inline(always)]
fn middle(area: Area) -> u32 {
    let (low, high) = area.corners();
    (low + high) >> 1 & (0x7fff * BOTH)
}

/// Whether `area` is within the block of the cell that `middle` is in.
#[inline(always)]
fn is_in_block(area: Area, level: u32, middle: u32) -> bool {
    let (cell, (low, high)) = (BOTH << level, area.corners());
    // A lane that comes out negative is far too large, whatever it does to the other.
    let start = (middle & !(cell - BOTH)).wrapping_sub(cell / 2);
    (low.wrapping_sub(start) | high.wrapping_sub(start)) & !((cell - BOTH) << 1 | BOTH) == 0
}

/// The scratch words that it needs for each body.
pub(crate) const WORDS: usize = 7;

/// What a grid knows beside its words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sorting {
    coarse: u32,
    stray_count: u16,
    finest: u8,
}

impl Sorting {
    pub(super) const NONE: Self = Self { coarse: 0, stray_count: 0, finest: 0 };
}

impl<W> Grid<W> {
    pub(super) fn sorting(&self) -> Sorting {
        Sorting {
            coarse: self.coarse,
            stray_count: self.stray_count as u16,
            finest: self.layout.finest as u8,
        }
    }

    /// Takes up the grid that left these same words and `sorting`.
    pub(super) fn resume(&mut self, sorting: Sorting) {
        (self.layout.finest, self.coarse) = (sorting.finest.into(), sorting.coarse);
        self.stray_count = sorting.stray_count.into();
    }

    /// Over `len` words, which `split` cuts in two at a place.
    #[cfg_attr(small_cpu, inline(never))]
    fn over(words: W, len: usize, split: impl Fn(W, usize) -> (W, W)) -> Self {
        let bodies = len / WORDS;
        let (areas, rest) = split(words, bodies);
        let (labels, rest) = split(rest, bodies);
        let (homes, rest) = split(rest, 2 * bodies);
        // More than one bucket for each body, and at most two.
        let buckets: usize = bodies.checked_ilog2().map_or(0, |bits| 2 << bits);
        let (starts, strays) = split(rest, (buckets + 1).min(len - 4 * bodies));
        // The golden ratio keeps rows apart, however wide the crowd is.
        let stride = ((buckets as u64 * 0x9e37) >> 16) as u32 | 1;
        let layout = Layout { last: buckets.saturating_sub(1) as u32, stride, finest: 1 };
        Self { areas, labels, homes, starts, strays, stray_count: 0, layout, coarse: 0, seam: None }
    }
}

impl<W: Deref<Target = [u64]>> Grid<W> {
    #[inline(always)]
    fn homes(&self) -> &[[u64; 2]] {
        self.homes.as_chunks().0
    }

    /// The area that a body is listed under.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn area(&self, index: usize) -> Area {
        let area = self.homes().get(index).and_then(|&[_, rank]| self.areas.get(rank as usize));
        area.map_or(Area::NOWHERE, |&area| Area(area))
    }
}

impl<'a> Grid<&'a [u64]> {
    pub(super) fn shared(words: &'a [u64]) -> Self {
        Self::over(words, words.len(), |words, at| words.split_at_checked(at).unwrap_or_default())
    }
}

impl<'a> Grid<&'a mut [u64]> {
    /// A grid that must be [filled](Self::fill) before use.
    pub(crate) fn new(words: &'a mut [u64]) -> Self {
        let len = words.len();
        Self::over(words, len, |words, at| words.split_at_mut_checked(at).unwrap_or_default())
    }

    /// Lists each body that is somewhere. Most should be less than `1 << level` pixels across.
    #[inline(always)]
    pub(crate) fn fill<T>(
        &mut self,
        level: u32,
        bodies: &mut [T],
        mut area: impl FnMut(usize, &mut T) -> Area,
    ) {
        self.layout.finest = level.clamp(1, 12);

        let (layout, mut coarse) = (self.layout, 0);
        for (index, (home, body)) in self.homes.as_chunks_mut().0.iter_mut().zip(bodies).enumerate()
        {
            *home = layout.home(area(index, body), &mut coarse);
        }
        self.sort(coarse);
    }

    /// Makes the entries, from homes that hold buckets.
    #[inline(never)]
    fn sort(&mut self, coarse: u32) {
        let (mut end, starts, areas) = (0, &mut *self.starts, &mut *self.areas);
        let labels = self.labels.get_mut(..areas.len()).unwrap_or_default();
        starts.fill(0);
        for &[_, bucket] in self.homes.as_chunks().0.iter() {
            starts.get_mut(bucket as usize).into_iter().for_each(|count| *count += 1);
        }
        let mut add = |start: &mut u64| {
            end += *start;
            *start = end;
        };
        let (eights, rest) = starts.as_chunks_mut::<8>();
        eights.iter_mut().for_each(|eight| eight.iter_mut().for_each(&mut add));
        rest.iter_mut().for_each(add);
        for (index, home) in self.homes.as_chunks_mut().0.iter_mut().enumerate() {
            let [own, bucket] = *home;
            if let Some(start) = starts.get_mut(bucket as usize)
                && let rank = (*start as usize).wrapping_sub(1)
                && let (Some(area), Some(label)) = (areas.get_mut(rank), labels.get_mut(rank))
            {
                (*area, *label) = (own, bucket << 16 | index as u64);
                (*start, home[1]) = (rank as u64, rank as u64);
            }
        }
        for (area, label) in areas.iter_mut().zip(labels).skip(end as usize) {
            (*area, *label) = (Area::NOWHERE.0, UNUSED);
        }
        (self.coarse, self.stray_count) = (coarse, 0);
    }

    /// Changes the area of a listed body.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn place(&mut self, index: usize, area: Area) -> Option<()> {
        let [home, rank] = *self.homes().get(index)?;
        *self.areas.get_mut(rank as usize)? = area.0;
        match self.layout.fine_middle(Area(home)) {
            Some(middle) if is_in_block(area, self.layout.finest, middle) => Some(()),
            _ => self.check_stray(index, area),
        }
    }

    /// Every search looks at every stray, so once they are many, all is sorted anew.
    #[inline(never)]
    fn check_stray(&mut self, index: usize, area: Area) -> Option<()> {
        self.seam.iter_mut().for_each(|seam| seam.hull = seam.hull.joined(area));
        let [home, rank] = self.homes.as_chunks_mut().0.get_mut(index)?;
        let old = Area(*home);
        if old == Area::NOWHERE || is_in_block(area, self.layout.level(old), middle(old)) {
            return Some(());
        }
        if self.stray_count.pow(2) < 4 * self.areas.len()
            && let Some(stray) = self.strays.get_mut(self.stray_count)
        {
            (*stray, *home, self.stray_count) = (*rank, Area::NOWHERE.0, self.stray_count + 1);
            return Some(());
        }

        let mut coarse = self.coarse & WRAPS;
        for home in self.homes.as_chunks_mut().0.iter_mut() {
            if let Some(&area) = self.areas.get(home[1] as usize) {
                self.seam.iter_mut().for_each(|seam| seam.hull = seam.hull.joined(Area(area)));
                *home = self.layout.home(Area(area), &mut coarse);
            }
        }
        self.sort(coarse);
        Some(())
    }
}

#[cfg(test)]
mod tests;
