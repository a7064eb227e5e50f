//! Sprites and materials. A material gives a body its colour, and the body's debris too.

use bitfall::draw::Rgb;
use bitfall::{Mask, Material, MaterialId, Share, mask};
use bitfall_std::Style;

pub(crate) const STEEL: MaterialId = MaterialId(0);
pub(crate) const BRICK: MaterialId = MaterialId(1);
pub(crate) const SOIL: MaterialId = MaterialId(2);
pub(crate) const FIRE: MaterialId = MaterialId(3);
pub(crate) const PLASMA: MaterialId = MaterialId(4);
/// Of the first breed of invader. The others follow.
pub(crate) const CHITIN: MaterialId = MaterialId(5);

const RUBBLE: Material = Material::new().with_life(50, 40);
const SPARK: Material = Material::new().with_life(2, 30);

/// By id, each with the colours that it fades through.
pub(crate) const MATERIALS: [(Material, &[u32]); 8] = [
    (RUBBLE.with_bounce(Share::ZERO), &[0xe8f0ff]),
    (RUBBLE, &[0x4de0a0]),
    (RUBBLE, &[0x8797c9]),
    (SPARK, &[0xfff6d0, 0xffc23d, 0xe8481c]),
    (SPARK, &[0xff5c7a]),
    (RUBBLE, &[0xc9a0ff]),
    (RUBBLE, &[0x5cd6ff]),
    (RUBBLE, &[0xffb35c]),
];

pub(crate) fn style() -> Style {
    let mut style = Style::default();
    let ramp = |colors: &[u32]| Some(colors.iter().copied().map(Rgb::from_hex).collect());
    style.materials = MATERIALS.iter().map(|(_, colors)| ramp(colors)).collect();
    style
}

pub(crate) const TANK: Mask = mask! {
    ".......#......."
    ".......#......."
    "......###......"
    "....###.###...."
    ".#..#######..#."
    "###############"
    "##.##.###.##.##"
    ".#############."
};

pub(crate) const SHIELD: Mask = mask! {
    "###..###..###..###..###"
    "###..###..###..###..###"
    "#######################"
    "#######################"
    ".#####################."
    "..###################.."
    "..###################.."
    "..###################.."
    "..###################.."
    "..#####..#####..#####.."
    "..####....###....####.."
};

pub(crate) const BULLET: Mask = mask! { "#" "#" "#" "#" };

pub(crate) const LASER: Mask = mask! { ".#." "###" ".#." "###" ".#." ".#." };

/// The two poses of each breed: a jellyfish, a moth and a scorpion.
pub(crate) const INVADERS: [[Mask; 2]; 3] = [
    [
        mask! {
            "....#####...."
            "..#########.."
            ".####...####."
            ".####.#.####."
            ".####...####."
            "..#########.."
            "..#..#.#..#.."
            ".#..#...#..#."
            ".#..#...#..#."
        },
        mask! {
            "....#####...."
            "..#########.."
            ".####...####."
            ".####.#.####."
            ".####...####."
            "..#########.."
            "..#..#.#..#.."
            "..#..#.#..#.."
            "...#.#.#.#..."
        },
    ],
    [
        mask! {
            "##..#...#..##"
            "###..#.#..###"
            "#.##.###.##.#"
            "#####.#.#####"
            ".###########."
            "...#######..."
            "..##.###.##.."
            ".##...#...##."
            "......#......"
        },
        mask! {
            "....#...#...."
            ".....#.#....."
            "..##.###.##.."
            ".####.#.####."
            "#.#########.#"
            "#############"
            "##.#.###.#.##"
            "...#..#..#..."
            "......#......"
        },
    ],
    [
        mask! {
            ".##.......##."
            "#...........#"
            "##..#...#..##"
            ".###########."
            "...#.###.#..."
            "...#######..."
            "..#.#####.#.."
            ".#...###...#."
            "......#......"
        },
        mask! {
            "..##.....##.."
            ".#.........#."
            ".##.#...#.##."
            "..#########.."
            "...#.###.#..."
            "...#######..."
            ".###########."
            "#....###....#"
            "......#......"
        },
    ],
];
