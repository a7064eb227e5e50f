//! A style as at most 256 colours.

use bitfall::MaterialId;
use bitfall::draw::{Dot, Rgb};

use crate::Style;

pub(super) const BACKGROUND: u8 = 0;
pub(super) const TERRAIN: u8 = 1;
pub(super) const RIM: u8 = 2;
/// In an animation: as in the frame before.
pub(super) const UNCHANGED: u8 = 3;
/// The overlay's segments and normals.
pub(super) const SHAPE: u8 = 4;
pub(super) const NORMAL: u8 = 5;
pub(super) const ROCK: u8 = 6;
pub(super) const SAND: u8 = 7;
pub(super) const SHADED_SAND: u8 = 8;
pub(super) const WATER: u8 = 9;
pub(super) const FOAM: u8 = 10;
/// Particles follow, dimmest level first, so that the higher index is the one to show.
const FIRST_PARTICLE: usize = 11;

const ROOM: usize = 256 - FIRST_PARTICLE;
const MAX_LEVELS: usize = 12;
const STOCK: [u32; 8] =
    [0xffc857, 0x5cd6ff, 0xff6b81, 0x8cf08c, 0xc9a0ff, 0xff9a4d, 0xf2f2f2, 0x4de0c0];

#[derive(Clone, Debug)]
pub(super) struct Palette {
    colors: Vec<Rgb>,
    /// How many ramps there are, and how many levels of brightness each has.
    ramps: usize,
    levels: usize,
    /// The ramp of each material and of each tag.
    of_material: [u8; 256],
    of_tag: [u8; 256],
}

impl Palette {
    pub(super) fn new(style: &Style) -> Self {
        let mut ramps: Vec<Vec<Rgb>> = STOCK.iter().map(|&hex| vec![Rgb::from_hex(hex)]).collect();
        let mut place = |ramp: Option<&Vec<Rgb>>, index: usize| match ramp {
            Some(ramp) if !ramp.is_empty() && ramps.len() < ROOM => {
                ramps.push(ramp.clone());
                (ramps.len() - 1) as u8
            }
            _ => (index % STOCK.len()) as u8,
        };
        let of_material =
            std::array::from_fn(|id| place(style.materials.get(id).and_then(Option::as_ref), id));
        let of_tag = std::array::from_fn(|tag| place(style.tags.get(tag.wrapping_sub(1)), tag));
        let levels = (ROOM / ramps.len()).min(MAX_LEVELS);
        let mut colors = vec![style.background, style.terrain, style.rim, style.background];
        colors.extend([0xff4fd8, 0xffe14f].map(Rgb::from_hex));
        let (shaded, foam) =
            (style.sand.blend(Rgb::BLACK, 28), style.water.blend(Rgb::from_hex(0xffffff), 120));
        colors.extend([style.rock, style.sand, shaded, style.water, foam]);
        for level in 1..=levels {
            let brightness = (level * 255 / levels) as u8;
            colors.extend(ramps.iter().map(|ramp| style.background.along(ramp, brightness)));
        }
        Self { colors, ramps: ramps.len(), levels, of_material, of_tag }
    }

    /// Red, green and blue of each entry.
    pub(super) fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| [color.red, color.green, color.blue]).collect()
    }

    pub(super) fn particle(&self, dot: &Dot) -> u8 {
        match dot.tag {
            0 => self.material(dot.material, dot.brightness),
            tag => self.shade(self.of_tag[usize::from(tag)], dot.brightness),
        }
    }

    pub(super) fn material(&self, material: MaterialId, brightness: u8) -> u8 {
        self.shade(self.of_material[usize::from(material.0)], brightness)
    }

    fn shade(&self, ramp: u8, brightness: u8) -> u8 {
        let level = usize::from(brightness) * self.levels / 256;
        (FIRST_PARTICLE + level * self.ramps) as u8 + ramp
    }
}
