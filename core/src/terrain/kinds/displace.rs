//! Water that sand is about to sink into goes round that sand, if it can come out lower than its top.
//!
//! A fall alone would lift it through the whole column, and so up a stream to where that is poured from.

use super::Step;
use super::flow::{Flow, barred, start};
use super::planes::{FALLING_SAND, Planes, take_first};
use super::tiles::{ROWS, Tile, Walk};
use crate::value::kind::Kind;

/// How far it goes sideways, in pixels.
const WIDEST: i32 = 64;

impl Flow<'_> {
    pub(super) fn displace(&mut self, fall: Step, mirrored: bool) {
        let aside = if mirrored { -fall.turned() } else { fall.turned() };
        let mut walk = Walk::default();
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            for y in (0..ROWS).map(|nth| tile.row(nth, false)) {
                let (origin, mut cells) = (start(tile.column, y), self.pressed(tile, y, fall));
                while let Some(x) = take_first(&mut cells) {
                    self.go_round(origin + Step { x, y: 0 }, fall, aside);
                }
            }
        }
    }

    /// The water in a word that two grains or more are about to sink into.
    #[inline(always)]
    fn pressed(&self, Tile { column, .. }: Tile, y: i32, fall: Step) -> u64 {
        let mut cells = self.planes.word(column, y).water();
        for behind in 1..3 {
            if cells == 0 {
                return 0;
            }
            cells &= self.planes.beside(column, y, fall * -behind).sand();
        }
        if cells == 0 {
            return 0;
        }
        cells & !barred(self.barriers, start(column, y) + -fall, fall, cells)
    }

    /// Takes the lower of the ways out to either side. Water that is in free fall stays.
    #[inline(never)]
    fn go_round(&mut self, from: Step, fall: Step, aside: Step) -> Option<()> {
        let mut foot = from;
        while let Some((ahead, [solid, loose, mark])) = self.next(foot, fall) {
            (solid || loose).then_some(())?;
            if !(loose && mark) {
                break;
            }
            foot = ahead;
        }
        let to = match [aside, -aside].map(|aside| self.way_out(from, -fall, aside)) {
            [Some(one), Some(other)] if other.dot(fall) > one.dot(fall) => other,
            [one, other] => one.or(other)?,
        };
        for (at, kind) in [(from, Kind::Free), (to, Kind::Water)] {
            self.planes.put(at.x >> 6, at.y, Planes::bit(at), kind);
            self.tiles.stir(Tile::of(at.x, at.y), self.now);
        }
        Some(())
    }

    /// The first free cell with no sand over it, on a path that goes `aside` out of sand where it can,
    /// and else `up`. It does not cross still sand, which may be a dam.
    #[inline(never)]
    fn way_out(&self, from: Step, up: Step, aside: Step) -> Option<Step> {
        // `column` is in the sand above `from`, a step higher than the path.
        let (mut at, mut column, mut left) = (from, from + up, WIDEST);
        // Each turn uses up a step aside or a cell of the column.
        loop {
            let is_in_sand = match self.kind(at) {
                Kind::Free if self.kind(at + up) != Kind::Sand => {
                    return self.contains(at).then_some(at);
                }
                Kind::Sand => true,
                Kind::Free | Kind::Water => false,
                _ => return None,
            };
            match self.next(at, aside) {
                Some((next, FALLING_SAND | [false, ..])) if is_in_sand && left > 0 => {
                    (at, left) = (next, left - 1);
                }
                _ => {
                    column = self.next(column, up).filter(|it| it.1[0] && it.1[1])?.0;
                    at = self.next(at, up)?.0;
                }
            }
        }
    }
}
