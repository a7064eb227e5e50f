//! Terrain that tests draw, and worlds on it.

use std::fmt;

use bitfall::{Limits, Mask, Random, Setup, Terrain};
use bitfall_std::HeapStorage;

/// An owned one-bit image. It prints as the rows that [`Drawing::rows`] reads.
#[derive(Clone, PartialEq, Eq)]
pub struct Drawing {
    width: u16,
    height: u16,
    bytes: Vec<u8>,
}

impl Drawing {
    /// Solid where `solid(x, y)` says so.
    pub fn new(width: u16, height: u16, mut solid: impl FnMut(i32, i32) -> bool) -> Self {
        let mut bytes = vec![0; Mask::byte_len(width, height)];
        for (y, row) in bytes.chunks_mut(width.div_ceil(8).max(1).into()).enumerate() {
            for x in (0..usize::from(width)).filter(|&x| solid(x as i32, y as i32)) {
                row[x / 8] |= 0x80 >> (x % 8);
            }
        }
        Self { width, height, bytes }
    }

    /// From rows of text, in which `#` is solid.
    pub fn rows(rows: &[&str]) -> Self {
        let solid = |x: i32, y: i32| rows[y as usize].as_bytes()[x as usize] == b'#';
        Self::new(rows[0].len() as u16, rows.len() as u16, solid)
    }

    /// Rough caves: crooked one-pixel walls, many of them joined only at corners, and grit.
    pub fn caves(seed: u64, side: u16) -> Self {
        let mut random = Random::new(seed);
        let mut solid = std::collections::HashSet::new();
        let mut below = |bound: u16| random.below(bound.into()) as i32;
        for _ in 0..side / 4 {
            let (mut x, mut y, mut heading) = (below(side), below(side), below(8));
            for _ in 0..side {
                solid.insert((x, y));
                heading = (heading + [0, 0, 0, 0, 1, 7][below(6) as usize]) % 8;
                x += [1, 1, 0, -1, -1, -1, 0, 1][heading as usize];
                y += [0, 1, 1, 1, 0, -1, -1, -1][heading as usize];
            }
        }
        Self::new(side, side, |x, y| below(100) == 0 || solid.contains(&(x, y)))
    }

    /// Left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let last = i32::from(self.width) - 1;
        Self::new(self.width, self.height, |x, y| self.mask().is_solid(last - x, y))
    }

    /// As the core reads it.
    pub fn mask(&self) -> Mask<'_> {
        Mask::new(self.width, self.height, &self.bytes).unwrap()
    }

    /// A walled world with this as its writable terrain.
    pub fn setup(&self, limits: Limits) -> Setup<'_> {
        Setup::new(self.width, self.height, limits).with_terrain(Terrain::Writable(self.mask()))
    }

    /// Storage that holds the world of [`setup`](Self::setup).
    pub fn storage(&self, limits: Limits) -> HeapStorage {
        HeapStorage::new(&self.setup(limits)).unwrap()
    }

    /// Numbers the rooms by flood fill, and gives the room of a pixel, or `None` if it is not free.
    pub fn rooms(&self) -> impl Fn(i32, i32) -> Option<u16> + use<> {
        let (width, height) = (i32::from(self.width), i32::from(self.height));
        let index = move |x, y| {
            ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
        };
        // 0 is no room.
        let (mut rooms, mut count, mut open) = (vec![0; (width * height) as usize], 0, Vec::new());
        for start in 0..width * height {
            let room = count + 1;
            open.push((start % width, start / width));
            while let Some((x, y)) = open.pop() {
                if let Some(index) = index(x, y)
                    && rooms[index] == 0
                    && !self.mask().is_solid(x, y)
                {
                    (rooms[index], count) = (room, room);
                    open.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
        }
        move |x, y| Some(rooms[index(x, y)?]).filter(|&room| room > 0)
    }
}

impl From<Mask<'_>> for Drawing {
    fn from(mask: Mask<'_>) -> Self {
        Self::new(mask.width(), mask.height(), |x, y| mask.is_solid(x, y))
    }
}

impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.height.into()).try_for_each(|y| {
            let pixel = |x| if self.mask().is_solid(x, y) { '#' } else { '.' };
            write!(f, "\n{}", (0..self.width.into()).map(pixel).collect::<String>())
        })
    }
}
