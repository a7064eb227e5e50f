//! Which tiles of terrain are awake, and when each last changed.
//!
//! A tile is a word wide. Only those that are awake are looked at, and each row of tiles, a *band*,
//! has a record that sums up its own, so that a still part of the world costs next to nothing.

use super::WORD;
use crate::terrain::PixelBox;

/// A tile's height. Nothing slides further, and no pixel shapes a surface from further away.
pub(crate) const ROWS: i32 = 16;

/// The rounds for which a tile is woken: that one and two more, since some moves take turns.
pub(crate) const WAKEFUL: u8 = 3;

/// The rounds left to it, its flags, two spare bytes, and its stamp: the world's count of changes when
/// it was last awake. Only the first decides results and is saved.
pub(crate) type Record = [u8; 8];

/// Something in it moved in this round.
pub(super) const STIRRED: u8 = 1;
/// Something in it moved in this tick.
pub(crate) const MOVED: u8 = 2;
/// Something in it or in a neighbour did.
pub(crate) const SHAKEN: u8 = 4;
/// This round's landing has found still sand in it, or no still water.
pub(super) const SAND: u8 = 8;
pub(super) const NO_WATER: u8 = 16;
/// The search through water has left marks in it.
pub(super) const SEARCHED: u8 = 32;
/// The clearance map has all of it as solid.
#[cfg(feature = "simd")]
pub(crate) const COVERED: u8 = 64;
/// This round's landing has found something that falls or stops in it.
pub(super) const UNSETTLED: u8 = 128;

/// The records after those of the bands. One sums up the world, and one has the stamp of its start.
const WORLD: usize = 0;
const START: usize = 1;

/// How many tiles a world has.
pub(crate) const fn count(width: u16, height: u16) -> u32 {
    width.div_ceil(WORD as u16) as u32 * height.div_ceil(ROWS as u16) as u32
}

/// How many records come before those of the tiles.
pub(super) const fn summaries(height: u16) -> usize {
    height.div_ceil(ROWS as u16) as usize + START + 1
}

pub(super) const fn records(width: u16, height: u16) -> usize {
    summaries(height) + count(width, height) as usize
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    pub(crate) column: i32,
    pub(crate) band: i32,
}

impl Tile {
    #[inline]
    pub(crate) fn of(x: i32, y: i32) -> Self {
        Self { column: x >> WORD.ilog2(), band: y >> ROWS.ilog2() }
    }

    /// It may reach past the world's right and bottom.
    #[inline]
    pub(crate) fn pixels(self) -> PixelBox {
        let (left, top) = (self.column * WORD, self.band * ROWS);
        PixelBox { left, top, right: left + WORD - 1, bottom: top + ROWS - 1 }
    }

    /// The `nth` of its rows, from the top or `backwards`.
    #[inline]
    pub(super) fn row(self, nth: i32, backwards: bool) -> i32 {
        self.band * ROWS + if backwards { ROWS - 1 - nth } else { nth }
    }
}

/// A walk over the tiles in reading order, or against it. It sees those that change ahead of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Walk {
    backwards: bool,
    /// How many it has passed.
    bands: i32,
    columns: i32,
}

impl Walk {
    pub(crate) fn new(backwards: bool) -> Self {
        Self { backwards, bands: 0, columns: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tiles<R> {
    /// Those of a strip end with its bands.
    summaries: R,
    records: R,
    columns: i32,
    bands: i32,
}

#[inline]
fn get(records: &[Record], index: usize) -> &Record {
    records.get(index).unwrap_or(&[0; _])
}

#[inline]
fn change(records: &mut [Record], index: usize, change: impl FnOnce(&mut Record)) {
    if let Some(record) = records.get_mut(index) {
        change(record);
    }
}

fn stamp(&[.., a, b, c, d]: &Record) -> u32 {
    u32::from_le_bytes([a, b, c, d])
}

impl<R: AsRef<[Record]>> Tiles<R> {
    pub(super) fn new([summaries, records]: [R; 2], width: u16, height: u16) -> Self {
        let (columns, bands) = (width.div_ceil(WORD as u16), height.div_ceil(ROWS as u16));
        Self { summaries, records, columns: columns.into(), bands: bands.into() }
    }

    /// Past the records for a tile outside the world.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn index(&self, Tile { column, band }: Tile) -> usize {
        let inside = (column as u32) < self.columns as u32 && (band as u32) < self.bands as u32;
        if inside { (band * self.columns + column) as usize } else { usize::MAX }
    }

    #[inline]
    fn record(&self, tile: Tile) -> &Record {
        get(self.records.as_ref(), self.index(tile))
    }

    /// [`WORLD`] or [`START`].
    #[inline]
    fn whole(&self, which: usize) -> &Record {
        get(self.summaries.as_ref(), self.bands as usize + which)
    }

    /// Those that reach into an area, in reading order.
    #[inline]
    pub(crate) fn within(&self, area: PixelBox) -> impl Iterator<Item = Tile> + use<R> {
        let (first, last) = (Tile::of(area.left, area.top), Tile::of(area.right, area.bottom));
        let (left, right) = (first.column.max(0), last.column.min(self.columns - 1));
        let bands = if left <= right { self.bands.min(last.band + 1) } else { 0 };
        let mut next = Tile { column: left, band: first.band.max(0) };
        core::iter::from_fn(move || {
            let tile @ Tile { column, band } = next;
            next = if column < right {
                Tile { column: column + 1, band }
            } else {
                Tile { column: left, band: band + 1 }
            };
            (band < bands).then_some(tile)
        })
    }

    /// False only if all sleep.
    #[inline]
    pub(crate) fn any_awake(&self) -> bool {
        self.whole(WORLD)[0] != 0
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn rounds_left(&self, tile: Tile) -> u8 {
        self.record(tile)[0]
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn has(&self, tile: Tile, flag: u8) -> bool {
        self.record(tile)[1] & flag != 0
    }

    /// The next tile of which, and of whose band, `wanted` is true.
    #[inline]
    fn next(&self, walk: &mut Walk, wanted: impl Fn(&Record) -> bool) -> Option<Tile> {
        let place = |passed: i32, all: i32| if walk.backwards { all - 1 - passed } else { passed };
        while walk.bands < self.bands {
            let band = place(walk.bands, self.bands);
            while walk.columns < self.columns && wanted(get(self.summaries.as_ref(), band as usize))
            {
                let tile = Tile { column: place(walk.columns, self.columns), band };
                walk.columns += 1;
                if wanted(self.record(tile)) {
                    return Some(tile);
                }
            }
            (walk.bands, walk.columns) = (walk.bands + 1, 0);
        }
        None
    }

    #[inline(never)]
    pub(crate) fn next_awake(&self, walk: &mut Walk) -> Option<Tile> {
        self.next(walk, |record| record[0] != 0)
    }

    /// The next tile that was awake after the count of changes read `seen`. It reads `now`.
    pub(crate) fn next_changed(&self, walk: &mut Walk, seen: u32, now: u32) -> Option<Tile> {
        let is_later = |record: &Record| is_between(seen, stamp(record), now);
        self.next(is_later(self.whole(WORLD)).then_some(walk)?, is_later)
    }

    /// The next tile that is awake, or has been since the count read `now`.
    pub(crate) fn next_recent(&self, walk: &mut Walk, now: u32) -> Option<Tile> {
        let is_recent = |record: &Record| record[0] != 0 || stamp(record) == now;
        self.next(is_recent(self.whole(WORLD)).then_some(walk)?, is_recent)
    }

    /// Whether the stamps tell all that has changed since then.
    pub(crate) fn reach_back(&self, seen: u32, now: u32) -> bool {
        !is_between(seen, stamp(self.whole(START)), now)
    }
}

/// Whether `count` is after `seen` and no later than `now`, where counts wrap.
#[inline]
fn is_between(seen: u32, count: u32, now: u32) -> bool {
    now.wrapping_sub(count) < now.wrapping_sub(seen)
}

impl Tiles<&mut [Record]> {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn set_flags(&mut self, tile: Tile, flags: u8, on: bool) {
        let index = self.index(tile);
        change(self.records, index, |it| it[1] = if on { it[1] | flags } else { it[1] & !flags });
    }

    /// Notes that all of the terrain is new.
    pub(crate) fn start(&mut self, now: u32) {
        change(self.summaries, self.bands as usize + START, |[_, _, _, _, stamp @ ..]| {
            *stamp = now.to_le_bytes()
        });
    }

    /// As [`start`](Self::start), for records that were copied from another world's.
    pub(crate) fn start_anew(&mut self, now: u32) {
        let [a, b, c, d] = now.to_le_bytes();
        let all = self.summaries.iter_mut().chain(&mut *self.records);
        all.for_each(|record| *record = [record[0], 0, 0, 0, a, b, c, d]);
    }

    /// Follows a change to the tiles' own records. The next round finds which bands sleep.
    pub(crate) fn sum_up(&mut self) {
        self.summaries.iter_mut().for_each(|record| record[0] = 1);
    }

    /// Sets the rounds that are left to a tile, and stamps it.
    #[inline(never)]
    pub(crate) fn set(&mut self, tile: Tile, rounds: u8, now: u32) {
        let index = self.index(tile);
        let Some([left, _, _, _, stamp @ ..]) = self.records.get_mut(index) else { return };
        (*left, *stamp) = (rounds, now.to_le_bytes());
        for index in [tile.band as usize, self.bands as usize + WORLD] {
            change(self.summaries, index, |[left, _, _, _, stamp @ ..]| {
                (*left, *stamp) = (*left | rounds, now.to_le_bytes());
            });
        }
    }

    /// Notes that something has moved in a tile, which wakes it and its neighbours.
    #[inline(never)]
    pub(crate) fn stir(&mut self, tile: Tile, now: u32) {
        if !self.has(tile, STIRRED) {
            self.note_move(tile);
            self.shake(tile, now);
        }
    }

    #[inline(always)]
    pub(super) fn note_move(&mut self, tile: Tile) {
        self.set_flags(tile, STIRRED | MOVED, true);
    }

    #[inline(always)]
    pub(super) fn shake(&mut self, tile: Tile, now: u32) {
        for band in tile.band - 1..tile.band + 2 {
            for column in tile.column - 1..tile.column + 2 {
                let near = Tile { column, band };
                if self.rounds_left(near) != WAKEFUL || !self.has(near, SHAKEN) {
                    self.set(near, WAKEFUL, now);
                    self.set_flags(near, SHAKEN, true);
                }
            }
        }
    }

    /// Forgets what has moved in a tile in this tick. Returns the flags that it had.
    pub(crate) fn end_tick(&mut self, tile: Tile) -> u8 {
        let flags = self.record(tile)[1];
        self.set_flags(tile, STIRRED | MOVED | SHAKEN, false);
        flags
    }

    /// Counts a round off each tile that is awake.
    pub(super) fn end_round(&mut self, now: u32) {
        change(self.summaries, self.bands as usize + WORLD, |record| record[0] = 0);
        for band in 0..self.bands {
            if get(self.summaries, band as usize)[0] == 0 {
                continue;
            }
            change(self.summaries, band as usize, |record| record[0] = 0);
            for tile in (0..self.columns).map(|column| Tile { column, band }) {
                if let Some(left) = self.rounds_left(tile).checked_sub(1) {
                    self.set(tile, left, now);
                    self.set_flags(tile, STIRRED | SAND | NO_WATER | UNSETTLED, false);
                }
            }
        }
    }
}

#[cfg(feature = "std")]
impl Tiles<&mut [Record]> {
    /// Its columns and bands.
    pub(super) fn size(&self) -> (i32, i32) {
        (self.columns, self.bands)
    }

    /// How many tiles of some bands are awake, and have all of these flags.
    pub(super) fn count_awake(&self, bands: core::ops::Range<i32>, flags: u8) -> usize {
        let columns = self.columns as usize;
        let awake = bands.map(|band| band as usize).filter(|&it| get(self.summaries, it)[0] != 0);
        let rows = awake.filter_map(|band| self.records.get(band * columns..)?.get(..columns));
        rows.map(|row| row.iter().filter(|it| it[0] != 0 && it[1] & flags == flags).count()).sum()
    }

    /// All of it as a strip, which leaves the world's own summary as it is.
    pub(super) fn lend(&mut self) -> Tiles<&mut [Record]> {
        let summaries = self.summaries.get_mut(..self.bands as usize).unwrap_or_default();
        Tiles { summaries, records: self.records, columns: self.columns, bands: self.bands }
    }

    /// Takes some bands off the top of a strip. Both parts count theirs from 0.
    pub(super) fn take_top(&mut self, bands: i32) -> Self {
        self.bands -= bands;
        let records = self.records.split_off_mut(..(bands * self.columns) as usize);
        let summaries = self.summaries.split_off_mut(..bands as usize).unwrap_or_default();
        Self { summaries, records: records.unwrap_or_default(), columns: self.columns, bands }
    }
}
