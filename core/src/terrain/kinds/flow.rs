//! One round of sand and water.

use super::down::Slide;
use super::planes::{Planes, WORD};
use super::tiles::{Record, Tile, Tiles};
use super::{Down, Parts, REACH, Step};
use crate::terrain::{Edges, PixelBox};
use crate::value::kind::Kind;

/// Segments and bodies, as the grid sees them. A word's cells start at `at`.
pub(crate) trait Barriers: Sync {
    /// False only if none is in an area.
    fn are_in(&self, area: PixelBox) -> bool;

    /// The cells from whose centres a step along an axis crosses a segment.
    fn crossed(&self, at: Step, step: Step) -> u64;

    /// Those of `cells` that a body reaches into.
    fn covered(&self, at: Step, cells: u64) -> u64;
}

/// The cells of a word that may not take a step: at a segment, or else `sand` at a body.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(super) fn barred(barriers: Option<&dyn Barriers>, at: Step, step: Step, sand: u64) -> u64 {
    barriers.map_or(0, |it| it.crossed(at, step) | it.covered(at + step, sand))
}

/// One walk over the tiles that are awake. A round is some of these, and two moves of water
/// that reach too far to be shared between threads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pass {
    Fall { step: Step, still_too: bool },
    Land(Step),
    Slide(Slide),
}

/// Terrain with kinds, lent to be changed.
pub(crate) struct Flow<'a> {
    pub(crate) planes: Planes<'a>,
    pub(crate) tiles: Tiles<&'a mut [Record]>,
    pub(crate) scratch: &'a mut [u8],
    pub(crate) barriers: Option<&'a dyn Barriers>,
    /// The stamp for what changes.
    pub(crate) now: u32,
}

impl<'a> Flow<'a> {
    /// Over a world's solid plane and its array of kinds, with no barriers.
    #[inline]
    pub(crate) fn new(
        solid: &'a mut [u8],
        array: &'a mut [u8],
        size: (u16, u16),
        edges: Edges,
        now: u32,
    ) -> Self {
        let Parts { loose, mark, tiles, scratch } = Parts::of_mut(array, size);
        Self {
            planes: Planes::new([solid, loose, mark], size, edges),
            tiles,
            scratch,
            barriers: None,
            now,
        }
    }

    #[inline]
    pub(super) fn all(&self) -> PixelBox {
        PixelBox::of_size(self.planes.width as u16, self.planes.height as u16)
    }

    #[inline]
    pub(crate) fn contains(&self, at: Step) -> bool {
        self.all().contains(at.x, at.y)
    }

    #[inline]
    pub(crate) fn kind(&self, at: Step) -> Kind {
        Kind::of(self.planes.cell(at))
    }

    /// The first cell along an axis that is not of the kinds to go `through`. `None` if that is out of
    /// reach, solid, outside the world or beyond a segment.
    pub(crate) fn beyond(
        &self,
        mut at: Step,
        step: Step,
        reach: i32,
        through: fn(Kind) -> bool,
    ) -> Option<Step> {
        // It ends at the world's edge, if not before.
        for _ in 0..reach {
            at = self.next(at, step).map(|it| it.0).filter(|&at| self.contains(at))?;
            match self.kind(at) {
                kind if through(kind) => {}
                Kind::Free | Kind::Water => return Some(at),
                _ => break,
            }
        }
        None
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, pass: Pass) {
        match pass {
            Pass::Fall { step, still_too } => self.fall(step, still_too),
            Pass::Land(step) => self.land(step),
            Pass::Slide(slide) => self.slide(&slide),
        }
    }

    /// `run` does as [`run`](Self::run) does.
    pub(crate) fn round(&mut self, down: &Down, round: u32, mut run: impl FnMut(&mut Self, Pass)) {
        if !self.tiles.any_awake() {
            return;
        }
        // The Thue-Morse sequence takes turns, and falls into step with no rhythm.
        let mirrored = round.count_ones() % 2 == 1;
        self.displace(down.fall(round), mirrored);
        run(self, Pass::Fall { step: down.fall(round), still_too: true });
        if let Some((step, is_steep)) = down.drift(round) {
            run(self, Pass::Fall { step, still_too: is_steep });
        }
        run(self, Pass::Land(down.fall(round)));
        self.stir_unsettled();
        self.level(down, round, mirrored);
        for side in if mirrored { [-1, 1] } else { [1, -1] } {
            if let Some(slide) = down.slide(side) {
                run(self, Pass::Slide(slide));
            }
        }
        self.tiles.end_round(self.now);
    }

    /// The barriers, if any is within a slide of a tile.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn barriers_near(&self, tile: Tile) -> Option<&'a dyn Barriers> {
        self.barriers.filter(|it| it.are_in(tile.pixels().grown(REACH)))
    }
}

/// The first cell of a word.
#[inline]
pub(super) fn start(column: i32, y: i32) -> Step {
    Step { x: column * WORD, y }
}
