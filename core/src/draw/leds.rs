//! Drawing into the buffer of an LED matrix or strip.

use core::fmt;

use super::{Rgb, Run};
use crate::dynamics::contact::MaterialId;
use crate::math::{Scalar, Vec2};
use crate::terrain::Edge;
use crate::world::World;
use crate::world::memory::Access;

/// Which LED of a chain shows which pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// In LEDs.
    pub width: u16,
    /// In LEDs.
    pub height: u16,
    /// Whether every second line runs back the way that the one before came.
    pub serpentine: bool,
    /// Whether the chain runs along columns, and not rows.
    pub by_columns: bool,
    /// Whether the first LED is on the right.
    pub from_right: bool,
    /// Whether it is at the bottom.
    pub from_bottom: bool,
}

impl Layout {
    /// Rows from the top, each from the left.
    pub const fn matrix(width: u16, height: u16) -> Self {
        Self {
            width,
            height,
            serpentine: false,
            by_columns: false,
            from_right: false,
            from_bottom: false,
        }
    }

    /// One row, for a world one pixel high.
    pub const fn strip(length: u16) -> Self {
        Self::matrix(length, 1)
    }

    builders! {
        with_serpentine(serpentine: bool);
        with_by_columns(by_columns: bool);
        with_from_right(from_right: bool);
        with_from_bottom(from_bottom: bool);
    }

    /// How many LEDs it has.
    pub const fn count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The place in the chain of the LED in a column and row, if there is one.
    pub fn index(&self, x: i32, y: i32) -> Option<usize> {
        let counted = |at: i32, side: u16, backwards: bool| {
            let (at, side) = (at as usize, usize::from(side));
            (at < side).then(|| (if backwards { side - 1 - at } else { at }, side))
        };
        let (x, y) =
            (counted(x, self.width, self.from_right)?, counted(y, self.height, self.from_bottom)?);
        let ((along, length), (line, _)) = if self.by_columns { (y, x) } else { (x, y) };
        Some(
            line * length
                + if self.serpentine && line % 2 == 1 { length - 1 - along } else { along },
        )
    }
}

/// A buffer that has fewer LEDs than its layout. It was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TooFewLeds {
    /// How many the layout has.
    pub needed: usize,
}

impl fmt::Display for TooFewLeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the buffer has room for fewer than the layout's {} LEDs", self.needed)
    }
}

impl core::error::Error for TooFewLeds {}

/// How a world is drawn into a buffer of red, green and blue bytes: as light that adds up.
///
/// `R` is a list of colours, which a particle goes through [as it fades](Rgb::along).
///
/// ```
/// use bitfall::draw::{Layout, Leds, Rgb};
/// use bitfall::{Limits, Material, Particle, Setup, StaticStorage, Vec2, World};
///
/// let mut storage = StaticStorage::<1>::new();
/// let mut world = World::create(&mut storage, &Setup::new(4, 1, Limits::new().with_particles(1)))?;
/// let ember = world.add_material(Material::new())?;
/// world.spawn(Particle::new(Vec2::from_f64(1.75, 0.5), Vec2::ZERO, ember))?;
///
/// let mut buffer = [[0; 3]; 4];
/// Leds::new(Layout::strip(4), &[[Rgb::from_hex(0xc86400)]]).draw(&world, &mut buffer).unwrap();
/// assert_eq!(buffer, [[0, 0, 0], [150, 75, 0], [50, 25, 0], [0, 0, 0]]);
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Leds<'a, R = &'a [Rgb]> {
    /// How the LEDs are chained.
    pub layout: Layout,
    /// The colours of each material. Those past the end are white.
    pub materials: &'a [R],
    /// The colours of each tag from 1, which win over those of the material.
    pub tags: &'a [R],
    /// How much of the last picture stays, in 256ths: the length of trails. What stays ends at black.
    pub kept: u8,
    /// Whether a particle's light is shared by the four nearest LEDs, or goes to that of its pixel.
    pub smooth: bool,
    /// The pixel of the world that the top left LED shows.
    pub origin: (u16, u16),
}

impl<'a, R: AsRef<[Rgb]>> Leds<'a, R> {
    /// Smooth, with no trails.
    pub const fn new(layout: Layout, materials: &'a [R]) -> Self {
        Self { layout, materials, tags: &[], kept: 0, smooth: true, origin: (0, 0) }
    }

    builders! {
        with_tags(tags: &'a [R]);
        with_kept(kept: u8);
        with_smooth(smooth: bool);
        with_origin(origin: (u16, u16));
    }

    /// Dims the last picture, and adds the light of each particle. Each channel stops at 255.
    pub fn draw(
        &self,
        world: &World<'_, impl Access>,
        buffer: &mut [[u8; 3]],
    ) -> Result<(), TooFewLeds> {
        let buffer = self.own(buffer)?;
        buffer
            .as_flattened_mut()
            .iter_mut()
            .for_each(|level| *level = dimmed(*level, self.kept.into()));
        let (size, [left, _, top, _]) = (world.size(), world.edges().sides());
        for particle in world.particles() {
            let tagged =
                usize::from(particle.tag).checked_sub(1).and_then(|tag| self.tags.get(tag));
            let colors = tagged.map_or_else(|| self.colors(particle.material), AsRef::as_ref);
            let Rgb { red, green, blue } = Rgb::BLACK.along(colors, super::brightness(&particle));
            let Vec2 { x, y } = particle.position;
            let (columns, rows) = (
                self.nearest(x, size.0, left == Edge::Wrap),
                self.nearest(y, size.1, top == Edge::Wrap),
            );
            for (y, light) in rows.share([red, green, blue]) {
                for (x, light) in columns.share(light) {
                    if let Some(led) = self.led(buffer, x, y) {
                        led.iter_mut()
                            .zip(light)
                            .for_each(|(level, more)| *level = level.saturating_add(more));
                    }
                }
            }
        }
        Ok(())
    }

    /// Paints over the picture: the [`terrain`](super::terrain), say, or a [body](super::Figure::runs).
    pub fn paint(
        &self,
        runs: impl IntoIterator<Item = Run>,
        color: Rgb,
        buffer: &mut [[u8; 3]],
    ) -> Result<(), TooFewLeds> {
        let buffer = self.own(buffer)?;
        for Run { x, y, width } in runs {
            for x in i32::from(x)..i32::from(x) + i32::from(width) {
                self.led(buffer, x, y.into())
                    .into_iter()
                    .for_each(|led| *led = [color.red, color.green, color.blue]);
            }
        }
        Ok(())
    }

    /// The colours of a material.
    pub fn colors(&self, material: MaterialId) -> &[Rgb] {
        const WHITE: &[Rgb] = &[Rgb::from_hex(0xff_ffff)];
        self.materials.get(usize::from(material.0)).map_or(WHITE, AsRef::as_ref)
    }

    fn own<'b>(&self, buffer: &'b mut [[u8; 3]]) -> Result<&'b mut [[u8; 3]], TooFewLeds> {
        let needed = self.layout.count();
        buffer.get_mut(..needed).ok_or(TooFewLeds { needed })
    }

    fn led<'b>(&self, buffer: &'b mut [[u8; 3]], x: i32, y: i32) -> Option<&'b mut [u8; 3]> {
        let (left, top) = (i32::from(self.origin.0), i32::from(self.origin.1));
        buffer.get_mut(self.layout.index(x - left, y - top)?)
    }

    /// Along one axis of a world. What would fall past its side stays in it, or crosses a seam.
    fn nearest(&self, at: Scalar, side: u16, wraps: bool) -> Pair {
        let (side, from_middle) = (i32::from(side), at.raw() - (1 << 15));
        let (first, weight) = (from_middle >> 16, (from_middle >> 8 & 0xff) as u16);
        match (0..side - 1).contains(&first) {
            true if self.smooth => Pair { pixels: [first, first + 1], weight },
            false if self.smooth && wraps => Pair { pixels: [side - 1, 0], weight },
            _ => Pair { pixels: [at.floor(); 2], weight: 0 },
        }
    }
}

/// Two pixels side by side, and the second's share in 256ths.
struct Pair {
    pixels: [i32; 2],
    weight: u16,
}

impl Pair {
    /// The two parts add up to the whole exactly, so that what moves does not flicker.
    fn share(&self, light: [u8; 3]) -> [(i32, [u8; 3]); 2] {
        let [red, green, blue] = light.map(|level| dimmed(level, self.weight));
        let rest = [light[0] - red, light[1] - green, light[2] - blue];
        [(self.pixels[0], rest), (self.pixels[1], [red, green, blue])]
    }
}

/// `share` is in 256ths. It truncates.
fn dimmed(level: u8, share: u16) -> u8 {
    ((u16::from(level) * share) >> 8) as u8
}
