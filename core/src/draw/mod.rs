//! A world as pixels, for any display.
//!
//! Draw the [`terrain`], or each [`kind`] of it, and the [`segments`], then the [`particles`] and
//! [`bodies`]. Which colour stands for what is up to you.
//!
//! For a chain of LEDs, [`Leds`] does it for you.
//!
//! ```
//! use bitfall::draw::{self, Rgb};
//! use bitfall::{Limits, Material, Particle, Setup, StaticStorage, Vec2, World};
//!
//! let mut storage = StaticStorage::<8>::new();
//! let mut world = World::create(&mut storage, &Setup::new(8, 8, Limits::new().with_particles(8)))?;
//! let ember = world.add_material(Material::new().with_life(0, 2))?;
//! world.spawn(Particle::new(Vec2::from_f64(3.5, 1.5), Vec2::ZERO, ember))?;
//! world.step()?;
//!
//! let mut leds = [[Rgb::BLACK; 8]; 8];
//! for dot in draw::particles(&world) {
//!     let color = Rgb::BLACK.blend(Rgb::from_hex(0xff8000), dot.brightness);
//!     leds[usize::from(dot.y)][usize::from(dot.x)] = color;
//! }
//! assert_eq!(leds[1][3], Rgb::from_hex(0x804000));
//! # Ok::<(), bitfall::Error>(())
//! ```

mod color;
#[cfg(feature = "embedded-graphics")]
mod graphics;
mod leds;
mod solids;

pub use color::Rgb;
#[cfg(feature = "embedded-graphics")]
pub use graphics::Sketch;
pub use leds::{Layout, Leds, TooFewLeds};
pub use solids::{Figure, bodies, images, joints, line, segments};

use crate::dynamics::contact::MaterialId;
use crate::dynamics::particle::Particle;
use crate::terrain::Mask;
use crate::terrain::kinds::Kinds;
use crate::value::kind::Kind;
use crate::world::World;
use crate::world::memory::Access;

/// The pixel that a particle lights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dot {
    /// Its column.
    pub x: u16,
    /// Its row.
    pub y: u16,
    /// From 255 down to 1 as the particle fades. One beyond a free side has 0, and the nearest pixel.
    pub brightness: u8,
    /// The particle's material.
    pub material: MaterialId,
    /// The particle's tag.
    pub tag: u8,
}

/// Pixels side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Run {
    /// The column of the leftmost.
    pub x: u16,
    /// Their row.
    pub y: u16,
    /// How many there are: at least 1.
    pub width: u16,
}

/// A dot for each live particle, in the order of [`World::particles`].
pub fn particles<'a>(
    world: &'a World<'_, impl Access>,
) -> impl ExactSizeIterator<Item = Dot> + Clone + 'a {
    let (width, height) = world.size();
    world.particles().map(move |particle| {
        let place = (particle.position.x.floor(), particle.position.y.floor());
        let (x, y) =
            (place.0.min(i32::from(width) - 1).max(0), place.1.min(i32::from(height) - 1).max(0));
        let brightness = if (x, y) == place { brightness(&particle) } else { 0 };
        Dot { x: x as u16, y: y as u16, brightness, material: particle.material, tag: particle.tag }
    })
}

fn brightness(particle: &Particle) -> u8 {
    (particle.alpha.raw() >> 23).clamp(1, 255) as u8
}

/// The solid pixels of a mask, such as [`World::terrain`], as whole runs in reading order.
pub fn terrain(mask: Mask<'_>) -> impl Iterator<Item = Run> + Clone {
    runs(mask, move |solid, x, y| mask.first(solid, y, x, i32::MAX))
}

/// The pixels of one kind, such as those of [`World::kinds`], as whole runs in reading order.
pub fn kind(kinds: Kinds<'_>, kind: Kind) -> impl Iterator<Item = Run> + Clone {
    runs(kinds.solid, move |wanted, x, y| kinds.first(kind, wanted, x, y))
}

/// `first` finds the first pixel of a row, from a column on, that is or is not in a run.
fn runs(
    mask: Mask<'_>,
    first: impl Fn(bool, i32, i32) -> Option<i32> + Copy,
) -> impl Iterator<Item = Run> + Clone {
    (0..mask.height()).flat_map(move |y| {
        let next = move |inside, from: u16| Some(first(inside, from.into(), y.into())? as u16);
        let mut end = 0;
        core::iter::from_fn(move || {
            let x = next(true, end)?;
            end = next(false, x).unwrap_or(mask.width());
            Some(Run { x, y, width: end - x })
        })
    })
}
