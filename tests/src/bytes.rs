//! The rules of sand and water as a plain loop over a byte a cell: the reference for the tests, and
//! the peer of `sand-vs-bytes` and `water-vs-bytes`.
//!
//! It has walls, gravity along an axis, no tiles that sleep, and no bound on a search through water.

use bitfall::{Kind, World};

const FREE: u8 = Kind::Free as u8;
const SOLID: u8 = Kind::Solid as u8;
const SAND: u8 = Kind::Sand as u8;
const WATER: u8 = Kind::Water as u8;
/// Added to sand or water that falls. Alone, it is a cell that sand has just left.
const FALLS: u8 = 8;
const FALLING_SAND: u8 = SAND | FALLS;
const FALLING_WATER: u8 = WATER | FALLS;
/// Water that a search has been through.
const VISITED: u8 = 16;

/// A cell, and which way its row goes on.
type Place = (usize, i32);

/// The cells of a world, with a wall around them.
#[derive(Clone)]
pub struct Bytes {
    cells: Vec<u8>,
    width: usize,
    height: usize,
    /// One step of a fall.
    down: [i32; 2],
    round: u32,
    /// Whether it has both sand and water.
    is_mixed: bool,
}

impl Bytes {
    /// A copy of a world at tick 0, in which things fall by this step.
    pub fn new(world: &World<'_>, down: [i32; 2]) -> Self {
        let (width, height) = (usize::from(world.size().0), usize::from(world.size().1));
        let is_mixed = [Kind::Sand, Kind::Water].iter().all(|&it| world.kinds().count(it) > 0);
        let cells = vec![SOLID; (width + 2) * (height + 2)];
        let mut copy = Self { cells, width, height, down, round: 0, is_mixed };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let at = copy.index(x, y);
            copy.cells[at] = world.kinds().at(x as i32, y as i32) as u8;
        }
        copy
    }

    /// What a pixel is.
    pub fn at(&self, x: usize, y: usize) -> Kind {
        Kind::ALL[usize::from(self.cells[self.index(x, y)] & 7)]
    }

    /// The first pixel in which a world differs.
    pub fn differs(&self, world: &World<'_>) -> Option<(usize, usize)> {
        let mut pixels = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        pixels.find(|&(x, y)| self.at(x, y) != world.kinds().at(x as i32, y as i32))
    }

    /// One round. Gravity 0.25 takes two in a tick.
    pub fn round(&mut self) {
        let mirrored = self.round.count_ones() % 2 == 1;
        self.displace(if mirrored { -self.across() } else { self.across() });
        self.fall();
        let (has_sand, has_water) = self.land();
        if has_water {
            self.level(mirrored);
        }
        for side in if mirrored { [1, -1] } else { [-1, 1] }.into_iter().filter(|_| has_sand) {
            self.slide(side * self.across());
        }
        self.round += 1;
    }

    fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * (self.width + 2) + x + 1
    }

    /// The differences of index to the cell below, and to that a quarter turn on.
    fn below(&self) -> i32 {
        self.down[0] + self.down[1] * (self.width as i32 + 2)
    }

    fn across(&self) -> i32 {
        -self.down[1] + self.down[0] * (self.width as i32 + 2)
    }

    /// Shows `visit` each cell of water, in the order of tiles of 64 x 16.
    #[inline(always)]
    fn each_water(&mut self, backwards: bool, mut visit: impl FnMut(&mut Self, usize)) {
        let columns = self.width.div_ceil(64);
        each(columns * self.height.div_ceil(16), backwards, |tile| {
            let (left, top) = (tile % columns * 64, tile / columns * 16);
            each(16.min(self.height - top), backwards, |y| {
                let first = self.index(left, top + y);
                each(64.min(self.width - left), backwards, |x| {
                    if self.cells[first + x] & 7 == WATER {
                        visit(self, first + x);
                    }
                });
            });
        });
    }

    /// Water under sand takes the lower of the ways out, unless it is in free fall.
    fn displace(&mut self, aside: i32) {
        if !self.is_mixed {
            return;
        }
        let below = self.below();
        self.each_water(false, |all, at| {
            let line = |step| (1..).map(move |steps| plus(at, steps * step));
            let grains = line(-below).take_while(|&at| all.cells[at] & 7 == SAND).count();
            let is_still = |&cell: &u8| !matches!(cell, FALLING_SAND | FALLING_WATER);
            if grains < 2 || line(below).map(|at| all.cells[at]).find(is_still).unwrap() & 7 == FREE
            {
                return;
            }
            let ways = [aside, -aside].map(|aside| all.way_out(at, aside, grains - 1));
            if let Some(to) = ways.into_iter().flatten().min_by_key(|&to| -all.depth(to)) {
                (all.cells[at], all.cells[to]) = (FREE, WATER);
            }
        });
    }

    /// Sideways out of sand and through that which falls, for 64 steps, and else up.
    fn way_out(&self, mut at: usize, aside: i32, rise: usize) -> Option<usize> {
        let mut width = 0..64;
        for _ in 0..rise {
            at = plus(at, -self.below());
            while self.cells[at] & 7 == SAND
                && matches!(
                    self.cells[plus(at, aside)],
                    FREE | FALLS | WATER | FALLING_WATER | FALLING_SAND
                )
                && width.next().is_some()
            {
                at = plus(at, aside);
            }
            match self.cells[at] & 7 {
                FREE if self.cells[plus(at, -self.below())] & 7 != SAND => return Some(at),
                FREE | SAND | WATER => {}
                _ => break,
            }
        }
        None
    }

    fn fall(&mut self) {
        let (below, cells) = (self.below(), &mut self.cells[..]);
        each(cells.len(), below > 0, |at| {
            if matches!(cells[at] & 7, SAND | WATER) {
                let (own, to) = (cells[at], plus(at, below));
                let ahead = cells[to] & 7;
                if ahead == FREE || (own & 7, ahead) == (SAND, WATER) {
                    (cells[to], cells[at]) = (own | FALLS, ahead | own & FALLS);
                }
            }
        });
    }

    /// Returns whether any sand, and any water, is still.
    fn land(&mut self) -> (bool, bool) {
        let (below, cells, mut any) = (self.below(), &mut self.cells[..], (false, false));
        each(cells.len(), below < 0, |at| {
            let lands = match cells[at] {
                FALLS => true,
                FALLING_SAND => matches!(cells[plus(at, below)], SOLID..=SAND),
                FALLING_WATER => matches!(cells[plus(at, below)], SOLID..=WATER),
                _ => false,
            };
            cells[at] &= if lands { 7 } else { 0xff };
            any = (any.0 | (cells[at] == SAND), any.1 | (cells[at] == WATER));
        });
        any
    }

    /// A grain goes a step aside and one down. On odd lines, it may go two aside.
    fn slide(&mut self, aside: i32) {
        let (below, stride, cells) = (self.below(), self.width + 2, &mut self.cells[..]);
        for at in 0..cells.len() {
            if cells[at] != SAND {
                continue;
            }
            let line = || if self.down[0] == 0 { at / stride - 1 } else { at % stride - 1 };
            for steps in 1..=2 {
                let over = plus(at, steps * aside);
                if !matches!(cells[over], FREE | WATER | FALLING_SAND)
                    || (steps == 2 && line() % 2 == 0)
                {
                    break;
                }
                if let displaced @ (FREE | WATER) = cells[plus(over, below)] {
                    (cells[plus(over, below)], cells[at]) = (FALLING_SAND, displaced | FALLS);
                    break;
                }
            }
        }
    }

    /// Searches each body of still water.
    fn level(&mut self, mirrored: bool) {
        let mut visited = Vec::new();
        self.each_water(mirrored, |all, at| {
            if all.cells[at] == WATER {
                all.search(at, mirrored, &mut visited);
            }
        });
        for at in visited {
            self.cells[at] = if self.cells[at] == VISITED { WATER } else { self.cells[at] };
        }
    }

    fn search(&mut self, seed: usize, mirrored: bool, visited: &mut Vec<usize>) {
        let (below, across, mut next) = (self.below(), self.across(), visited.len());
        let (mut sources, mut sinks) = (Vec::new(), Vec::new());
        self.cells[seed] = VISITED;
        visited.push(seed);
        while let Some(&at) = visited.get(next) {
            next += 1;
            for (step, side) in [(across, 1), (-across, -1), (-below, 0), (below, 0)] {
                match self.cells[plus(at, step)] {
                    WATER => {
                        self.cells[plus(at, step)] = VISITED;
                        visited.push(plus(at, step));
                    }
                    FREE | FALLING_WATER
                        if side != 0 || (step != below && self.round.is_multiple_of(2)) =>
                    {
                        sources.push((at, -side));
                        self.find_sinks(at, step, side, &mut sinks);
                    }
                    _ => {}
                }
            }
        }
        for (places, sign) in [(&mut sources, 1), (&mut sinks, -1)] {
            let order = if mirrored { -1 } else { 1 };
            places.sort_unstable_by_key(|&(at, side)| {
                (sign * self.depth(at), order * at as i32, order * side)
            });
            places.truncate((self.width + self.height) / 8 + 2);
        }
        self.pour(&sources, &sinks, visited);
    }

    fn depth(&self, at: usize) -> i32 {
        let stride = self.width + 2;
        ((at % stride) as i32 - 1) * self.down[0] + ((at / stride) as i32 - 1) * self.down[1]
    }

    /// The first free cell past any water that falls.
    fn next_free(&self, at: usize, step: i32) -> Option<usize> {
        let mut cells = (1..=12).map(|steps| plus(at, steps * step));
        cells.find(|&at| self.cells[at] != FALLING_WATER).filter(|&at| self.cells[at] == FREE)
    }

    /// The free cell beside water and, for a film on the ground, the first drop beyond that.
    fn find_sinks(&self, at: usize, step: i32, side: i32, sinks: &mut Vec<Place>) {
        let Some(free) = self.next_free(at, step).filter(|&it| side != 0 || it == plus(at, step))
        else {
            return;
        };
        sinks.push((free, side));
        if side != 0 && matches!(self.cells[plus(at, self.below())] & 7, SOLID..=SAND) {
            let film = (0..64)
                .map(|steps| plus(free, steps * step))
                .take_while(|&at| self.cells[at] == FREE);
            let drop = film.map(|at| plus(at, self.below())).find(|&at| self.cells[at] == FREE);
            sinks.extend(drop.map(|at| (at, 0)));
        }
    }

    /// Moves the highest water to the lowest places, more of a row the further it is from the middle.
    fn pour(&mut self, sources: &[Place], sinks: &[Place], visited: &mut Vec<usize>) -> Option<()> {
        let twice_middle = self.depth(sources.first()?.0) + self.depth(sinks.first()?.0);
        let row = |&(at, side): &Place| {
            let head = (2 * self.depth(at) - twice_middle).abs() / 8;
            (at, side * self.across(), if side == 0 { 1 } else { 6.min(1 + head) })
        };
        let [mut sources, mut sinks] =
            [sources, sinks].map(|it| it.iter().map(row).collect::<Vec<_>>().into_iter());
        let (mut from, mut to) = (sources.next()?, sinks.next()?);
        loop {
            if from.2 == 0 || self.cells[from.0] != VISITED {
                from = sources.next()?;
            } else if to.2 == 0 || self.cells[to.0] != FREE {
                to = sinks.next()?;
            } else if self.depth(from.0) >= self.depth(to.0) {
                return None;
            } else {
                (self.cells[from.0], self.cells[to.0]) = (FREE, VISITED);
                visited.push(to.0);
                from = (plus(from.0, from.1), from.1, from.2 - 1);
                to = self.next_free(to.0, to.1).map_or((to.0, 0, 0), |at| (at, to.1, to.2 - 1));
            }
        }
    }
}

#[inline(always)]
fn plus(at: usize, step: i32) -> usize {
    at.wrapping_add_signed(step as isize)
}

#[inline(always)]
fn each(count: usize, backwards: bool, visit: impl FnMut(usize)) {
    if backwards { (0..count).rev().for_each(visit) } else { (0..count).for_each(visit) }
}
