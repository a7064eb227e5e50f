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
const STIRRED: u8 = 1;
/// Something in it moved in this tick.
pub(crate) const MOVED: u8 = 2;
/// Something in it or in a neighbour did.
pub(crate) const SHAKEN: u8 = 4;
/// In this round, it is known to have no still sand, or no still water.
pub(super) const NO_SAND: u8 = 8;
pub(super) const NO_WATER: u8 = 16;
/// The search through water has left marks in it.
pub(super) const SEARCHED: u8 = 32;
/// The clearance map has all of it as solid.
#[cfg(feature = "simd")]
pub(crate) const COVERED: u8 = 64;

/// The records before those of the bands. One sums up the world, and one has the stamp of its start.
const WORLD: usize = 0;
const START: usize = 1;
const BANDS: usize = 2;

/// How many tiles a world has.
pub(crate) const fn count(width: u16, height: u16) -> u32 {
    width.div_ceil(WORD as u16) as u32 * height.div_ceil(ROWS as u16) as u32
}

/// How many records come before those of the tiles.
pub(super) const fn summaries(height: u16) -> usize {
    BANDS + height.div_ceil(ROWS as u16) as usize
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
    records: R,
    columns: i32,
    bands: i32,
}

fn stamp(&[.., a, b, c, d]: &Record) -> u32 {
    u32::from_le_bytes([a, b, c, d])
}

impl<R: AsRef<[Record]>> Tiles<R> {
    pub(super) fn new(records: R, width: u16, height: u16) -> Self {
        let (columns, bands) = (width.div_ceil(WORD as u16), height.div_ceil(ROWS as u16));
        Self { records, columns: columns.into(), bands: bands.into() }
    }

    /// Past the records for a tile outside the world.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn index(&self, Tile { column, band }: Tile) -> usize {
        let inside = (column as u32) < self.columns as u32 && (band as u32) < self.bands as u32;
        if inside {
            BANDS + (self.bands + band * self.columns + column) as usize
        } else {
            usize::MAX
        }
    }

    #[inline]
    fn record(&self, index: usize) -> &Record {
        self.records.as_ref().get(index).unwrap_or(&[0; _])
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
        self.record(WORLD)[0] != 0
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn rounds_left(&self, tile: Tile) -> u8 {
        self.record(self.index(tile))[0]
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn has(&self, tile: Tile, flag: u8) -> bool {
        self.record(self.index(tile))[1] & flag != 0
    }

    /// The next tile of which, and of whose band, `wanted` is true.
    #[inline]
    fn next(&self, walk: &mut Walk, wanted: impl Fn(&Record) -> bool) -> Option<Tile> {
        let place = |passed: i32, all: i32| if walk.backwards { all - 1 - passed } else { passed };
        while walk.bands < self.bands {
            let band = place(walk.bands, self.bands);
            while walk.columns < self.columns && wanted(self.record(BANDS + band as usize)) {
                let tile = Tile { column: place(walk.columns, self.columns), band };
                walk.columns += 1;
                if wanted(self.record(self.index(tile))) {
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
        self.next(is_later(self.record(WORLD)).then_some(walk)?, is_later)
    }

    /// The next tile that is awake, or has been since the count read `now`.
    pub(crate) fn next_recent(&self, walk: &mut Walk, now: u32) -> Option<Tile> {
        let is_recent = |record: &Record| record[0] != 0 || stamp(record) == now;
        self.next(is_recent(self.record(WORLD)).then_some(walk)?, is_recent)
    }

    /// Whether the stamps tell all that has changed since then.
    pub(crate) fn reach_back(&self, seen: u32, now: u32) -> bool {
        !is_between(seen, stamp(self.record(START)), now)
    }
}

/// Whether `count` is after `seen` and no later than `now`, where counts wrap.
#[inline]
fn is_between(seen: u32, count: u32, now: u32) -> bool {
    now.wrapping_sub(count) < now.wrapping_sub(seen)
}

impl Tiles<&mut [Record]> {
    #[inline]
    fn change(&mut self, index: usize, change: impl FnOnce(&mut Record)) {
        if let Some(record) = self.records.get_mut(index) {
            change(record);
        }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn set_flags(&mut self, tile: Tile, flags: u8, on: bool) {
        self.change(self.index(tile), |it| it[1] = if on { it[1] | flags } else { it[1] & !flags });
    }

    /// Notes that all of the terrain is new.
    pub(crate) fn start(&mut self, now: u32) {
        self.change(START, |[_, _, _, _, stamp @ ..]| *stamp = now.to_le_bytes());
    }

    /// As [`start`](Self::start), for records that were copied from another world's.
    pub(crate) fn start_anew(&mut self, now: u32) {
        let [a, b, c, d] = now.to_le_bytes();
        self.records.iter_mut().for_each(|record| *record = [record[0], 0, 0, 0, a, b, c, d]);
    }

    /// Follows a change to the tiles' own records. The next round finds which bands sleep.
    pub(crate) fn sum_up(&mut self) {
        self.records.iter_mut().take(BANDS + self.bands as usize).for_each(|record| record[0] = 1);
    }

    /// Sets the rounds that are left to a tile, and stamps it.
    #[inline(never)]
    pub(crate) fn set(&mut self, tile: Tile, rounds: u8, now: u32) {
        let index = self.index(tile);
        if index != usize::MAX {
            self.change(index, |record| record[0] = 0);
            for index in [index, BANDS + tile.band as usize, WORLD] {
                self.change(index, |[left, _, _, _, stamp @ ..]| {
                    (*left, *stamp) = (*left | rounds, now.to_le_bytes());
                });
            }
        }
    }

    /// Notes that something has moved in a tile, which wakes it and its neighbours.
    #[inline(never)]
    pub(crate) fn stir(&mut self, tile: Tile, now: u32) {
        if self.has(tile, STIRRED) {
            return;
        }
        self.set_flags(tile, STIRRED | MOVED, true);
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
        let flags = self.record(self.index(tile))[1];
        self.set_flags(tile, STIRRED | MOVED | SHAKEN, false);
        flags
    }

    /// Counts a round off each tile that is awake.
    pub(super) fn end_round(&mut self, now: u32) {
        self.change(WORLD, |record| record[0] = 0);
        for band in 0..self.bands {
            if self.record(BANDS + band as usize)[0] == 0 {
                continue;
            }
            self.change(BANDS + band as usize, |record| record[0] = 0);
            for tile in (0..self.columns).map(|column| Tile { column, band }) {
                if let Some(left) = self.rounds_left(tile).checked_sub(1) {
                    self.set(tile, left, now);
                    self.set_flags(tile, STIRRED | NO_SAND | NO_WATER, false);
                }
            }
        }
    }
}
