//! The three planes, read and changed 64 cells at a time.

use core::ops::Range;

use super::{Kinds, Step};
use crate::terrain::{Edges, PixelBox};
use crate::value::kind::Kind;

/// The cells in a word. The leftmost is the top bit.
pub(crate) const WORD: i32 = 64;

/// A cell's bits, as [`Planes::cell`] gives them.
pub(super) const FREE: [bool; 3] = [false, false, false];
pub(super) const FALLING_WATER: [bool; 3] = [false, true, true];
pub(super) const FALLING_SAND: [bool; 3] = [true, true, true];
/// Water that a search has been through.
pub(super) const VISITED: [bool; 3] = [false, false, true];

/// The bits of the cells from `first` to `last`, counted from a word's left. Either may lie outside it.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn span(first: i32, last: i32) -> u64 {
    let from = |cell: i32| u64::MAX.unbounded_shr(cell.max(0) as u32);
    from(first) & !from(last.saturating_add(1))
}

/// Takes the leftmost cell out of a word, and gives its place in that.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn take_first(cells: &mut u64) -> Option<i32> {
    let first = (*cells != 0).then(|| cells.leading_zeros() as i32)?;
    *cells &= span(first + 1, WORD);
    Some(first)
}

/// A word of each plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cells {
    pub(super) solid: u64,
    pub(super) loose: u64,
    pub(super) mark: u64,
}

impl Cells {
    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { solid: change(self.solid), loose: change(self.loose), mark: change(self.mark) }
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            solid: join(self.solid, other.solid),
            loose: join(self.loose, other.loose),
            mark: join(self.mark, other.mark),
        }
    }

    #[inline]
    pub(crate) fn free(self) -> u64 {
        !self.solid & !self.loose
    }

    #[inline]
    pub(crate) fn sand(self) -> u64 {
        self.solid & self.loose
    }

    #[inline]
    pub(crate) fn water(self) -> u64 {
        !self.solid & self.loose
    }

    #[inline]
    pub(crate) fn rock(self) -> u64 {
        self.solid & !self.loose & self.mark
    }

    #[inline]
    pub(super) fn falling(self) -> u64 {
        self.loose & self.mark
    }

    /// Those that fall, if they have room.
    #[inline(always)]
    pub(super) fn movable(self, still_too: bool) -> u64 {
        if still_too { self.loose } else { self.falling() }
    }

    /// Those that stop by falling onto what is `ahead`.
    #[inline(always)]
    pub(super) fn landing_on(self, ahead: Self) -> u64 {
        self.falling() & (ahead.solid | ahead.loose & !self.solid) & !ahead.falling()
    }
}

/// A world's planes, each laid out as a [`Mask`](crate::Mask). Outside them all is free where the
/// edge is open, and otherwise solid.
pub(crate) struct Planes<'a> {
    solid: &'a mut [u8],
    loose: &'a mut [u8],
    mark: &'a mut [u8],
    pub(super) width: i32,
    pub(super) height: i32,
    stride: usize,
    /// The cells that are not beyond a wall.
    open: PixelBox,
}

impl<'a> Planes<'a> {
    pub(crate) fn new(
        [solid, loose, mark]: [&'a mut [u8]; 3],
        (width, height): (u16, u16),
        edges: Edges,
    ) -> Self {
        let stride = width.div_ceil(8).into();
        Self {
            solid,
            loose,
            mark,
            width: width.into(),
            height: height.into(),
            stride,
            open: edges.holding((width, height)),
        }
    }

    /// Where a word starts, if all of it is in the world.
    #[inline(always)]
    fn whole(&self, column: i32, y: i32) -> Option<usize> {
        let inside = (column as u32) < self.width as u32 / 64 && (y as u32) < self.height as u32;
        (inside && !cfg!(small_cpu)).then(|| y as usize * self.stride + column as usize * 8)
    }

    /// The bytes of a word that are in the world, and its cells that are.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn part(&self, column: i32, y: i32) -> (Range<usize>, u64) {
        let cells = (self.width - column * WORD).min(WORD);
        if column < 0 || cells <= 0 || y as u32 >= self.height as u32 {
            return (0..0, 0);
        }
        let start = y as usize * self.stride + column as usize * 8;
        (
            start..start + (cells as usize).div_ceil(8),
            if cells == WORD { u64::MAX } else { span(0, cells - 1) },
        )
    }

    /// The cells of row `y` from `WORD * column` on.
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn word(&self, column: i32, y: i32) -> Cells {
        let Some(at) = self.whole(column, y) else { return self.word_at_edge(column, y) };
        let read = |plane: &[u8]| {
            plane
                .get(at..at + 8)
                .and_then(<[u8]>::first_chunk)
                .map_or(0, |&it| u64::from_be_bytes(it))
        };
        Cells { solid: read(self.solid), loose: read(self.loose), mark: read(self.mark) }
    }

    #[inline(never)]
    fn word_at_edge(&self, column: i32, y: i32) -> Cells {
        let (bytes, inside) = self.part(column, y);
        let read = |plane| read_part(plane, &bytes);
        let (PixelBox { left, right, .. }, x) = (self.open, column * WORD);
        let has_ends = inside != u64::MAX && self.open.contains(0, y);
        let walls = !if has_ends { span(left - x, right - x) } else { inside };
        Cells { solid: read(self.solid) | walls, loose: read(self.loose), mark: read(self.mark) }
    }

    /// For each cell of a word, the one that is `by` away, which is less than a word sideways.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn beside(&self, column: i32, y: i32, by: Step) -> Cells {
        let (column, y, shift) = (column + (by.x >> 6), y + by.y, by.x as u32 % 64);
        let left = self.word(column, y);
        if shift == 0 {
            return left;
        }
        left.zip(self.word(column + 1, y), |left, right| left << shift | right >> (64 - shift))
    }

    /// Inverts these bits of a word. What lies outside the world is dropped.
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn flip(&mut self, column: i32, y: i32, bits: Cells) {
        let Some(at) = self.whole(column, y) else { return self.flip_at_edge(column, y, bits) };
        let flip = |plane: &mut [u8], bits: u64| {
            if let Some(word) = plane.get_mut(at..at + 8).and_then(<[u8]>::first_chunk_mut) {
                *word = (u64::from_ne_bytes(*word) ^ bits.to_be()).to_ne_bytes();
            }
        };
        flip(self.solid, bits.solid);
        flip(self.loose, bits.loose);
        flip(self.mark, bits.mark);
    }

    #[inline(never)]
    fn flip_at_edge(&mut self, column: i32, y: i32, bits: Cells) {
        let (bytes, inside) = self.part(column, y);
        let flip = |plane: &mut [u8], bits| flip_part(plane, &bytes, bits & inside);
        flip(self.solid, bits.solid);
        flip(self.loose, bits.loose);
        flip(self.mark, bits.mark);
    }

    /// As [`flip`](Self::flip), for the cells that [`beside`](Self::beside) gives.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn flip_beside(&mut self, column: i32, y: i32, by: Step, bits: Cells) {
        let (column, y, shift) = (column + (by.x >> 6), y + by.y, by.x as u32 % 64);
        self.flip(column, y, bits.map(|bits| bits >> shift));
        if shift != 0 {
            self.flip(column + 1, y, bits.map(|bits| bits << (64 - shift)));
        }
    }

    /// One cell's bit in each plane: solid, loose and mark.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn cell(&self, at: Step) -> [bool; 3] {
        if at.x as u32 >= self.width as u32 || at.y as u32 >= self.height as u32 {
            return [!self.open.contains(at.x, at.y), false, false];
        }
        let index = at.y as usize * self.stride + at.x as usize / 8;
        let bit = |plane: &[u8]| plane.get(index).is_some_and(|byte| byte << (at.x % 8) >= 0x80);
        [bit(self.solid), bit(self.loose), bit(self.mark)]
    }

    /// A cell's place in its word.
    #[inline]
    pub(super) fn bit(at: Step) -> u64 {
        1 << (63 - at.x as u32 % 64)
    }

    /// Makes a word that of other planes of the same size.
    pub(crate) fn copy_word(&mut self, column: i32, y: i32, from: &Kinds<'_>) {
        let (bytes, _) = self.part(column, y);
        let planes = [&mut *self.solid, &mut *self.loose, &mut *self.mark];
        for (to, from) in planes.into_iter().zip([from.solid, from.loose, from.mark]) {
            if let Some((to, from)) = to.get_mut(bytes.clone()).zip(from.bytes().get(bytes.clone()))
            {
                to.copy_from_slice(from);
            }
        }
    }

    /// Makes some cells of a word, all in the world, of a kind. Returns whether any was of another.
    pub(crate) fn put(&mut self, column: i32, y: i32, cells: u64, kind: Kind) -> bool {
        let [solid, loose, mark] = kind.bits();
        let all = |set: bool| if set { u64::MAX } else { 0 };
        let (old, new) =
            (self.word(column, y), Cells { solid: all(solid), loose: all(loose), mark: all(mark) });
        let differ = (old.solid ^ new.solid) | (old.loose ^ new.loose) | (old.rock() ^ new.mark);
        self.flip(column, y, old.zip(new, |old, new| (old ^ new) & differ & cells));
        differ & cells != 0
    }
}

/// Up to a word's bytes, from its left.
#[inline(never)]
fn read_part(plane: &[u8], bytes: &Range<usize>) -> u64 {
    let bytes = plane.get(bytes.clone()).unwrap_or_default();
    match bytes.first_chunk() {
        Some(&whole) => u64::from_be_bytes(whole),
        None => bytes.iter().rfold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

#[inline(never)]
fn flip_part(plane: &mut [u8], bytes: &Range<usize>, mut bits: u64) {
    for byte in plane.get_mut(bytes.clone()).filter(|_| bits != 0).unwrap_or_default() {
        (*byte, bits) = (*byte ^ (bits >> 56) as u8, bits << 8);
    }
}

#[cfg(feature = "std")]
impl Planes<'_> {
    pub(super) fn lend(&mut self) -> Planes<'_> {
        Planes { solid: self.solid, loose: self.loose, mark: self.mark, ..*self }
    }

    /// Takes some rows off the top. Both parts count theirs from 0, and find a wall at the cut if it
    /// is `sealed`, or else free cells.
    pub(super) fn take_top(&mut self, rows: i32, sealed: bool) -> Self {
        let (open, beyond, len) = (self.open, i32::from(!sealed), rows as usize * self.stride);
        let [solid, loose, mark] = [&mut self.solid, &mut self.loose, &mut self.mark]
            .map(|plane| plane.split_off_mut(..len).unwrap_or_default());
        self.height -= rows;
        self.open = PixelBox { top: -beyond, bottom: open.bottom - rows, ..open };
        let open = PixelBox { bottom: rows - 1 + beyond, ..open };
        Self { solid, loose, mark, height: rows, open, ..*self }
    }
}
