//! Finding the bodies near a place, and the pairs that are near each other.
//!
//! The grid is rebuilt in each step, from scratch memory. What it finds depends on the bodies' areas
//! alone, so its layout never decides a result.

use super::area::Area;
use crate::terrain::PixelBox;

/// Scratch room for one body in a world's storage.
#[derive(Clone, Copy, Debug)]
pub struct BodyScratch {
    /// The entry of this rank, in order of buckets.
    entry: Entry,
    /// The area under which the body of this index was sorted, its bucket, and its entry's rank.
    home: Area,
    bucket: u16,
    rank: u16,
    /// Whether its area has since left the cells in which it is looked for.
    is_stray: bool,
    /// An item of the list of such bodies.
    stray: u16,
    /// The ranks at which two buckets start.
    starts: [u16; 2],
}

#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Entry {
    area: Area,
    body: u16,
    bucket: u16,
}

impl BodyScratch {
    /// Unused, and all zero.
    pub const EMPTY: Self = Self {
        entry: Entry { area: Area::ZERO, body: 0, bucket: 0 },
        home: Area::ZERO,
        bucket: 0,
        rank: 0,
        is_stray: false,
        stray: 0,
        starts: [0; 2],
    };
}

/// A hashed grid with cells of several sizes, sorted by counting. A body is listed once, among cells
/// that are no smaller than it, at the top left of four that hold it. Neighbours in a row of cells
/// are neighbours in memory.
pub(crate) struct Grid<'a> {
    slots: &'a mut [BodyScratch],
    layout: Layout,
    /// A bit for each level that holds a body.
    levels: u32,
    entries: usize,
    strays: usize,
}

#[derive(Clone, Copy)]
struct Layout {
    /// One less than the count of buckets, which is a power of two.
    last: u32,
    /// From a cell's bucket to that of the cell below.
    stride: u32,
    /// The finest level in use. Bodies of about one size then share a level.
    finest: u32,
}

/// One of the squares that are `1 << level` pixels wide.
struct Cell {
    level: u32,
    column: i32,
    row: i32,
}

fn level_for(side: i32) -> u32 {
    (side.max(2) as u32 - 1).ilog2() + 1
}

impl Layout {
    /// The first of the four cells around the middle of `area`.
    #[inline(always)]
    fn cell(&self, PixelBox { left, top, right, bottom }: PixelBox) -> Cell {
        let side = (right - left).max(bottom - top);
        let level = if side <= 1 << self.finest { self.finest } else { level_for(side) };
        let place = |sum: i32| (sum - (1 << level)) >> (level + 1);
        Cell { level, column: place(left + right), row: place(top + bottom) }
    }

    #[inline(always)]
    fn bucket(&self, Cell { level, column, row }: Cell) -> u32 {
        let row = (row as u32).wrapping_add(level.wrapping_mul(997));
        row.wrapping_mul(self.stride).wrapping_add(column as u32) & self.last
    }
}

/// Hits wait here, so that looking for them takes no branch that is hard to foretell.
struct Hits<'a> {
    /// For each, the body that was looked for and the one that was found.
    seekers: [u16; HITS],
    found: [u16; HITS],
    len: usize,
    visit: &'a mut dyn FnMut(&[u16], &[u16]),
}

const HITS: usize = 64;

impl<'a> Hits<'a> {
    #[inline(always)]
    fn new(visit: &'a mut dyn FnMut(&[u16], &[u16])) -> Self {
        Self { seekers: [0; HITS], found: [0; HITS], len: 0, visit }
    }

    /// Keeps those of the entries that meet `area`.
    #[inline(always)]
    fn sift<const N: usize>(&mut self, seeker: u16, area: Area, entries: &[BodyScratch; N]) {
        if self.len > HITS - N {
            self.flush();
        }
        let room = |hits| <[u16]>::get_mut(hits, self.len..)?.first_chunk_mut::<N>();
        if let (Some(seekers), Some(found)) = (room(&mut self.seekers), room(&mut self.found)) {
            *seekers = [seeker; N];
            let mut count = 0;
            for BodyScratch { entry, .. } in entries {
                found.get_mut(count).into_iter().for_each(|found| *found = entry.body);
                count += usize::from(area.meets(entry.area));
            }
            self.len += count;
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        let len = core::mem::take(&mut self.len).min(HITS);
        (self.visit)(self.seekers.split_at(len).0, self.found.split_at(len).0);
    }
}

impl<'a> Grid<'a> {
    /// An empty grid with a slot for each body.
    pub(crate) fn new(slots: &'a mut [BodyScratch]) -> Self {
        let bits = (slots.len().max(1).ilog2() + 1).min(16);
        // The golden ratio keeps rows apart, however wide the crowd is.
        let layout = Layout { last: (1 << bits) - 1, stride: 0x9e37 >> (16 - bits) | 1, finest: 1 };
        Self { slots, layout, levels: 0, entries: 0, strays: 0 }
    }

    /// Lists each body that has an `area`. Most should be up to `usual_side` across.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        usual_side: i32,
        mut area: impl FnMut(usize) -> Option<PixelBox>,
    ) {
        self.layout.finest = level_for(usual_side);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.home = area(index).map_or(Area::NOWHERE, Area::new);
            slot.starts = [0; 2];
        }
        self.sort();
    }

    /// Makes the entries from the homes. All starts must be zero.
    #[inline(never)]
    fn sort(&mut self) -> Option<()> {
        let (slots, layout, mut levels) = (&mut *self.slots, self.layout, 0);
        for index in 0..slots.len() {
            let slot = slots.get_mut(index)?;
            if slot.home != Area::NOWHERE {
                let cell = layout.cell(slot.home.pixels());
                levels |= 1 << cell.level;
                let bucket = layout.bucket(cell) as usize;
                (slot.bucket, slot.is_stray) = (bucket as u16, false);
                *slots.get_mut(bucket / 2)?.starts.get_mut(bucket % 2)? += 1;
            }
        }
        let mut end = 0;
        for BodyScratch { starts: [first, second], .. } in slots.iter_mut() {
            *first += end;
            *second += *first;
            end = *second;
        }
        for index in 0..slots.len() {
            let BodyScratch { home: area, bucket, .. } = *slots.get(index)?;
            if area != Area::NOWHERE {
                let pair = &mut slots.get_mut(usize::from(bucket / 2))?.starts;
                let start = pair.get_mut(usize::from(bucket % 2))?;
                *start -= 1;
                let rank = *start;
                slots.get_mut(usize::from(rank))?.entry =
                    Entry { area, body: index as u16, bucket };
                slots.get_mut(index)?.rank = rank;
            }
        }
        (self.levels, self.entries, self.strays) = (levels, end.into(), 0);
        slots.iter_mut().skip(end.into()).for_each(|slot| slot.entry.area = Area::NOWHERE);
        Some(())
    }

    /// Changes the area of a listed body.
    #[inline]
    pub(crate) fn place(&mut self, index: usize, area: PixelBox) -> Option<()> {
        let BodyScratch { home, rank, is_stray, .. } = *self.slots.get(index)?;
        self.slots.get_mut(usize::from(rank))?.entry.area = Area::new(area);
        let Cell { level, column, row } = self.layout.cell(home.pixels());
        let (x, y) = (column << level, row << level);
        let offsets = (area.left - x) | (area.right - x) | (area.top - y) | (area.bottom - y);
        if offsets >> (level + 1) != 0 && !is_stray { self.add_stray(index) } else { Some(()) }
    }

    /// Every search looks at every stray, so once they are many, all is sorted anew.
    #[cold]
    fn add_stray(&mut self, index: usize) -> Option<()> {
        self.slots.get_mut(index)?.is_stray = true;
        self.slots.get_mut(self.strays)?.stray = self.slots.get(index)?.rank;
        self.strays += 1;
        if self.strays.pow(2) > 4 * self.slots.len() {
            for rank in 0..self.entries {
                let Entry { area, body, .. } = self.slots.get(rank)?.entry;
                self.slots.get_mut(usize::from(body))?.home = area;
            }
            self.slots.iter_mut().for_each(|slot| slot.starts = [0; 2]);
            self.sort();
        }
        Some(())
    }

    /// The area that a body is listed under.
    #[inline]
    pub(crate) fn area(&self, index: usize) -> PixelBox {
        self.listed(index).pixels()
    }

    #[inline(always)]
    fn listed(&self, index: usize) -> Area {
        let slot = self.slots.get(index).filter(|slot| slot.home != Area::NOWHERE);
        let entry = slot.and_then(|slot| self.slots.get(usize::from(slot.rank)));
        entry.map_or(Area::NOWHERE, |slot| slot.entry.area)
    }

    #[inline(always)]
    fn start(&self, bucket: u32) -> usize {
        let pair = self.slots.get(bucket as usize / 2);
        pair.and_then(|slot| slot.starts.get(bucket as usize % 2))
            .map_or(self.entries, |&start| start.into())
    }

    /// Sifts the entries from rank `from` to the end of the bucket before `end`, which may lie in the
    /// next lap, and up to `N` more.
    #[inline(always)]
    fn scan<const N: usize>(
        &self,
        hits: &mut Hits<'_>,
        seeker: u16,
        area: Area,
        from: usize,
        end: u32,
    ) {
        let mut from = from;
        if let Some(entries) = self.slots.get(from..).and_then(<[_]>::first_chunk::<N>) {
            hits.sift(seeker, area, entries);
            from += N;
        }
        if end > self.layout.last || from < self.start(end) {
            self.scan_on(hits, seeker, area, from, end);
        }
    }

    #[inline(never)]
    fn scan_on(&self, hits: &mut Hits<'_>, seeker: u16, area: Area, from: usize, end: u32) {
        let lapped = self.start(end.saturating_sub(self.layout.last + 1));
        for ranks in [from..self.start(end), 0..lapped] {
            let (fours, rest) = self.slots.get(ranks).unwrap_or_default().as_chunks::<4>();
            fours.iter().for_each(|four| hits.sift(seeker, area, four));
            rest.iter().for_each(|one| hits.sift(seeker, area, core::array::from_ref(one)));
        }
    }

    /// Shows `visit` the index of each body whose area meets `area`: in any order, and at least once.
    #[inline]
    pub(crate) fn near(&self, area: PixelBox, mut visit: impl FnMut(usize)) {
        let mut visit =
            |_: &[u16], found: &[u16]| found.iter().for_each(|&body| visit(body.into()));
        let mut hits = Hits::new(&mut visit);
        self.search(&mut hits, 0, area);
        hits.flush();
    }

    /// As [`near`](Self::near), but by rising index and only once.
    pub(crate) fn near_in_order(&self, area: PixelBox, mut visit: impl FnMut(usize)) {
        let (mut sorted, mut fits) = (heapless::Vec::<u16, HITS>::new(), true);
        self.near(area, |index| {
            if fits && let Err(at) = sorted.binary_search(&(index as u16)) {
                fits = sorted.insert(at, index as u16).is_ok();
            }
        });
        let area = Area::new(area);
        match fits {
            true => sorted.iter().for_each(|&index| visit(index.into())),
            false => {
                (0..self.slots.len()).filter(|&at| area.meets(self.listed(at))).for_each(visit)
            }
        }
    }

    /// Apart from its visitors, which would crowd its loops out of the registers.
    #[inline(never)]
    fn search(&self, hits: &mut Hits<'_>, seeker: u16, area: PixelBox) {
        let (area, mut levels) = (Area::new(area), self.levels);
        let PixelBox { left, top, right, bottom } = area.pixels();
        while levels != 0 {
            let level = levels.trailing_zeros();
            levels &= levels - 1;
            let (column, row) = ((left >> level) - 1, (top >> level) - 1);
            // Most searches take two or three rows. Always taking three spares a guess.
            let (columns, rows) =
                ((right >> level) - column + 1, ((bottom >> level) - row + 1).max(3));
            // Over many cells, looking at every body is quicker.
            if columns * rows > self.slots.len() as i32 {
                return self.scan_on(hits, seeker, area, 0, self.layout.last + 1);
            }
            let mut first = self.layout.bucket(Cell { level, column, row });
            for _ in 0..rows {
                self.scan::<4>(hits, seeker, area, self.start(first), first + columns as u32);
                first = (first + self.layout.stride) & self.layout.last;
            }
        }
        for slot in self.slots.iter().take(self.strays) {
            let stray = self.slots.get(usize::from(slot.stray));
            stray.into_iter().for_each(|one| hits.sift(seeker, area, core::array::from_ref(one)));
        }
    }

    /// Shows `visit` each two bodies whose areas meet: in any order, and at least once. It may also be
    /// shown a body with itself.
    #[inline]
    pub(crate) fn pairs(&self, mut visit: impl FnMut(usize, usize)) {
        self.search_pairs(&mut Hits::new(&mut |seekers, found| {
            seekers.iter().zip(found).for_each(|(&a, &b)| visit(a.into(), b.into()));
        }));
    }

    #[inline(never)]
    fn search_pairs(&self, hits: &mut Hits<'_>) {
        let Layout { last, stride, finest } = self.layout;
        // Two on one level lie in cells that touch. Each looks to the right and in the row below.
        for (rank, slot) in self.slots.iter().enumerate().take(self.entries) {
            let Entry { area, body, bucket } = slot.entry;
            let (bucket, below) = (u32::from(bucket), (u32::from(bucket) + stride - 1) & last);
            self.scan::<3>(hits, body, area, rank + 1, bucket + 2);
            self.scan::<5>(hits, body, area, self.start(below), below + 3);
        }
        if self.levels != 1 << finest || self.strays > 0 {
            for (index, slot) in self.slots.iter().enumerate() {
                if slot.home != Area::NOWHERE
                    && (slot.is_stray || self.layout.cell(slot.home.pixels()).level != finest)
                {
                    self.search(hits, index as u16, self.area(index));
                }
            }
        }
        hits.flush();
    }
}
