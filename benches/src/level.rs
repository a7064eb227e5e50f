//! An invaders level: five rows of eleven, four shields, a tank and the ground.

use bitfall::Mask;

const INVADERS: [[&str; 8]; 2] = [
    [
        "....###....",
        "..#######..",
        ".##..#..##.",
        "###########",
        "#.#######.#",
        "..#.....#..",
        ".#.#...#.#.",
        "#...#.#...#",
    ],
    [
        "#....#....#",
        ".#..###..#.",
        "..#######..",
        ".###.#.###.",
        ".#########.",
        "...#####...",
        "..##.#.##..",
        ".#...#...#.",
    ],
];

/// The level's pixels.
#[derive(Debug)]
pub struct Level(Vec<u8>);

impl Level {
    /// In pixels.
    pub const WIDTH: u16 = 224;
    /// In pixels.
    pub const HEIGHT: u16 = 256;

    /// Draws it.
    pub fn draw() -> Self {
        let width = i32::from(Self::WIDTH);
        let byte = |at: i32| {
            (at..at + 8).fold(0, |byte, at| byte << 1 | u8::from(solid(at % width, at / width)))
        };
        Self((0..width * i32::from(Self::HEIGHT)).step_by(8).map(byte).collect())
    }

    /// As the core reads it.
    pub fn mask(&self) -> Mask<'_> {
        Mask::new(Self::WIDTH, Self::HEIGHT, &self.0).expect("a byte for each eight pixels")
    }
}

fn solid(x: i32, y: i32) -> bool {
    match y {
        64..144 if (24..200).contains(&x) => {
            let row = INVADERS[(y / 16 % 2) as usize].get((y % 16) as usize);
            row.is_some_and(|row| row.as_bytes().get(((x - 24) % 16) as usize) == Some(&b'#'))
        }
        192..208 if (32..190).contains(&x) => {
            // Twice the distance from a shield's middle: it has cut corners and an arch.
            let (across, down) = ((2 * ((x - 32) % 45) - 21).abs(), y - 192);
            across < 22.min(14 + 2 * down) && across + 2 * (15 - down) > 14
        }
        216..224 => (x - 112).abs() <= [0, 1, 1, 5, 6, 6, 6, 6][(y - 216) as usize],
        _ => y >= 240,
    }
}
