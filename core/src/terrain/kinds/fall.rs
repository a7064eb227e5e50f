//! Falling along an axis, and landing.

use super::Step;
use super::flow::{Barriers, Flow, barred, start};
use super::planes::Cells;
use super::tiles::{NO_WATER, ROWS, SAND, Tile, UNSETTLED, Walk};

impl Flow<'_> {
    /// Moves each loose cell a step on into a free one, and sand into water, which takes its place.
    /// The foremost go first, so a whole column falls as one. Without `still_too`, only what is
    /// falling already takes part.
    pub(super) fn fall(&mut self, step: Step, still_too: bool) {
        let mut walk = Walk::new(step.is_onward());
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            // The usual case gets code of its own.
            let moved = match (self.barriers_near(tile), step.x) {
                (None, 0) if !cfg!(small_cpu) => {
                    self.fall_in(tile, Step { x: 0, ..step }, still_too, None)
                }
                (barriers, _) => self.fall_in(tile, step, still_too, barriers),
            };
            if moved {
                self.tiles.stir(tile, self.now);
            }
        }
    }

    #[inline(always)]
    fn fall_in(
        &mut self,
        tile: Tile,
        step: Step,
        still_too: bool,
        barriers: Option<&dyn Barriers>,
    ) -> bool {
        let mut any = 0;
        for nth in 0..ROWS {
            let (column, y) = (tile.column, tile.row(nth, step.is_onward()));
            let here = self.planes.word(column, y);
            let mut loose = here.movable(still_too);
            if loose == 0 {
                continue;
            }
            let ahead = self.planes.beside(column, y, step);
            let (mut falls, mut sinks) = (loose & ahead.free(), loose & here.solid & ahead.water());
            if falls | sinks == 0 {
                continue;
            }
            loose &= !barred(barriers, start(column, y), step, loose & here.solid);
            falls = with_followers(falls & loose, loose, step);
            let sand = loose & here.solid & !falls;
            sinks = with_followers(sinks & sand, sand, step);
            let bits = Cells { solid: falls & here.solid | sinks, loose: falls, mark: 0 };
            self.planes.flip(column, y, bits);
            let mark = (falls | sinks) & !ahead.mark;
            self.planes.flip_beside(column, y, step, Cells { mark, ..bits });
            any |= falls | sinks;
        }
        any != 0
    }

    /// Stills what falls onto something still, and opens the cells that slides have closed. The
    /// hindmost go first, so a column comes to a stop one cell a round, and a stream keeps running.
    /// It wakes no tile, so that which of them it looks at does not depend on their order.
    pub(super) fn land(&mut self, step: Step) {
        let mut walk = Walk::new(!step.is_onward());
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            match (self.barriers_near(tile), step.x) {
                (None, 0) if !cfg!(small_cpu) => self.land_in(tile, Step { x: 0, ..step }, None),
                (barriers, _) => self.land_in(tile, step, barriers),
            }
        }
    }

    #[inline(always)]
    fn land_in(&mut self, tile: Tile, step: Step, barriers: Option<&dyn Barriers>) {
        let (mut any, mut sand, mut water) = (0, 0, 0);
        for nth in 0..ROWS {
            let (column, y) = (tile.column, tile.row(nth, !step.is_onward()));
            let here = self.planes.word(column, y);
            let mut mark = here.mark & here.free();
            if here.falling() != 0 {
                let ahead = self.planes.beside(column, y, step);
                let barred = barred(barriers, start(column, y), step, here.sand() & here.mark);
                mark |= here.landing_on(ahead) | here.falling() & barred;
            }
            if mark != 0 {
                self.planes.flip(column, y, Cells { mark, ..Cells::default() });
            }
            let still = here.loose & (here.mark ^ !mark);
            (any, sand, water) = (
                any | mark | here.falling(),
                sand | still & here.solid,
                water | still & !here.solid,
            );
        }
        let flag = |is: bool, flag: u8| if is { flag } else { 0 };
        let flags = flag(any != 0, UNSETTLED) | flag(sand != 0, SAND) | flag(water == 0, NO_WATER);
        self.tiles.set_flags(tile, flags, true);
    }

    /// Follows the landing.
    pub(super) fn stir_unsettled(&mut self) {
        let mut walk = Walk::default();
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            if self.tiles.has(tile, UNSETTLED) {
                self.tiles.stir(tile, self.now);
            }
        }
    }
}

/// The `leaders`, and those of `cells` that are in an unbroken line behind one in the same word.
#[inline(always)]
fn with_followers(leaders: u64, cells: u64, step: Step) -> u64 {
    if cfg!(small_cpu) {
        return with_followers_in_turn(leaders, cells, step);
    }
    // A carry runs through a line of bits towards the top one.
    let leftwards =
        |leaders: u64, cells: u64| (cells.wrapping_add(leaders) ^ cells) & cells | leaders;
    match step.x {
        0 => leaders,
        1.. => leftwards(leaders, cells),
        _ => leftwards(leaders.reverse_bits(), cells.reverse_bits()).reverse_bits(),
    }
}

/// The same, for a processor on which reversing a word takes 200 bytes of code.
#[inline(always)]
fn with_followers_in_turn(leaders: u64, cells: u64, step: Step) -> u64 {
    let (mut all, mut last) = (leaders, if step.x == 0 { 0 } else { leaders });
    while last != 0 {
        last = if step.x > 0 { last << 1 } else { last >> 1 } & cells & !all;
        all |= last;
    }
    all
}
