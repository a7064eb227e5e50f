//! Drawing on any display of the `embedded-graphics` crates.

use core::marker::PhantomData;

use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::{DrawTarget, Drawable, PixelColor, Point, RgbColor, Size};
use embedded_graphics_core::primitives::Rectangle;

use super::Rgb;
use crate::world::memory::Access;
use crate::{MaterialId, World, WorldRef};

/// A world as a [`Drawable`]: its background, terrain and segments, fading particles, then bodies.
///
/// Colours are converted for the display, so a one-bit display shows what is at least half bright.
/// Of the particles in one pixel, the last is seen, however dim.
///
/// ```
/// use bitfall::draw::{Rgb, Sketch};
/// use embedded_graphics_core::{pixelcolor::Rgb565, prelude::*};
///
/// fn show<D: DrawTarget<Color = Rgb565>>(world: &bitfall::World, lcd: &mut D) -> Result<(), D::Error> {
///     Sketch::new(world).with_colors(&[Rgb::from_hex(0xffa000)]).with_zoom(4).draw(lcd)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sketch<'a, C> {
    /// Where the world's top left corner goes.
    pub origin: Point,
    /// The side of one of the world's pixels, in the display's.
    pub zoom: u8,
    /// What particles fade to.
    pub background: Rgb,
    /// Whether the world's rectangle is first filled with the background.
    pub clear: bool,
    /// Of solid pixels and segments. `None` leaves them out.
    pub terrain: Option<Rgb>,
    /// For each material. Those past the end are white.
    pub colors: &'a [Rgb],
    world: WorldRef<'a>,
    color: PhantomData<C>,
}

impl<'a, C> Sketch<'a, C> {
    /// White particles and grey terrain on black, at the display's origin and its scale.
    pub fn new(world: &'a World<'_, impl Access>) -> Self {
        Self {
            origin: Point::zero(),
            zoom: 1,
            background: Rgb::BLACK,
            clear: true,
            terrain: Some(Rgb::from_hex(0x90_9090)),
            colors: &[],
            world: world.to_ref(),
            color: PhantomData,
        }
    }

    builders! {
        with_origin(origin: Point);
        with_zoom(zoom: u8);
        with_background(background: Rgb);
        with_clear(clear: bool);
        with_terrain(terrain: Option<Rgb>);
        with_colors(colors: &'a [Rgb]);
    }
}

impl<C: PixelColor + From<Rgb888>> Drawable for Sketch<'_, C> {
    type Color = C;
    type Output = ();

    fn draw<D: DrawTarget<Color = C>>(&self, display: &mut D) -> Result<(), D::Error> {
        let zoom = u32::from(self.zoom);
        let mut fill = |x: u16, y: u16, (width, height): (u16, u16), color: Rgb| {
            let place = |origin: i32, at: u16| origin.saturating_add_unsigned(u32::from(at) * zoom);
            let corner = Point::new(place(self.origin.x, x), place(self.origin.y, y));
            let size = Size::new(u32::from(width) * zoom, u32::from(height) * zoom);
            display.fill_solid(&Rectangle::new(corner, size), Rgb888::from(color).into())
        };
        if self.clear {
            fill(0, 0, self.world.size(), self.background)?;
        }
        if let Some(color) = self.terrain {
            let mut runs = super::terrain(self.world.terrain()).chain(super::segments(&self.world));
            runs.try_for_each(|run| fill(run.x, run.y, (run.width, 1), color))?;
        }
        let lit = |material: MaterialId| {
            self.colors.get(usize::from(material.0)).copied().unwrap_or(Rgb888::WHITE.into())
        };
        for dot in super::particles(&self.world) {
            fill(dot.x, dot.y, (1, 1), self.background.blend(lit(dot.material), dot.brightness))?;
        }
        for figure in super::bodies(&self.world) {
            let color = lit(figure.body.material);
            figure.runs().try_for_each(|run| fill(run.x, run.y, (run.width, 1), color))?;
            figure
                .heading()
                .try_for_each(|run| fill(run.x, run.y, (run.width, 1), self.background))?;
        }
        Ok(())
    }
}

impl From<Rgb> for Rgb888 {
    fn from(color: Rgb) -> Self {
        Self::new(color.red, color.green, color.blue)
    }
}

impl From<Rgb888> for Rgb {
    fn from(color: Rgb888) -> Self {
        Self { red: color.r(), green: color.g(), blue: color.b() }
    }
}
