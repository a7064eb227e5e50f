//! Drawing for LED matrices and strips.

use core::slice;

use bitfall::draw::{self, Layout, Leds, Rgb};

use super::kinds::{self, bf_kind};
use super::{bf_world, with};
use crate::number::{bf_bool, narrow, unused};
use crate::pointer::{bytes_mut, items, read};
use crate::status::{BF_ERROR_SHORT_BUFFER, Fault, Result, bf_status};

/// Every second line runs back the way that the one before came.
pub const BF_WIRING_SERPENTINE: u32 = 1;
/// The chain runs along columns, and not rows.
pub const BF_WIRING_BY_COLUMNS: u32 = 2;
/// The first LED is on the right.
pub const BF_WIRING_FROM_RIGHT: u32 = 4;
/// The first LED is at the bottom.
pub const BF_WIRING_FROM_BOTTOM: u32 = 8;

/// The colours that a particle goes through as it fades to black.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_led_ramp {
    /// How many there are, up to 5.
    pub count: u8,
    /// Red, green and blue of each.
    pub colors: [[u8; 3]; 5],
}

impl AsRef<[Rgb]> for bf_led_ramp {
    fn as_ref(&self) -> &[Rgb] {
        let count = self.colors.len().min(self.count.into());
        // SAFETY: an `Rgb` is three bytes in this order, as `repr(C)` makes it.
        unsafe { slice::from_raw_parts(self.colors.as_ptr().cast(), count) }
    }
}

/// How a world is drawn on LEDs. Start from zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_leds {
    /// In LEDs.
    pub width: u32,
    /// In LEDs: 1 for a strip.
    pub height: u32,
    /// A sum of `BF_WIRING_` flags. With none, rows run from the top, each from the left.
    pub wiring: u32,
    /// How much of the last picture stays, in 256ths up to 255: the length of trails.
    pub kept: u32,
    /// The colours of each material. Those past the end are white.
    pub materials: *const bf_led_ramp,
    /// How many.
    pub materials_length: usize,
    /// The colours of each tag from 1, which win over those of the material.
    pub tags: *const bf_led_ramp,
    /// How many.
    pub tags_length: usize,
    /// Whether a particle lights only the LED of its pixel, and not the four nearest.
    pub sharp: bf_bool,
    /// The column of the world that the left LEDs show.
    pub left: u32,
    /// The row that the top ones show.
    pub top: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

impl bf_leds {
    unsafe fn to_core<'a>(self) -> Result<Leds<'a, bf_led_ramp>> {
        unused(&self.reserved)?;
        unused(&[self.wiring >> 4])?;
        let layout = Layout::matrix(narrow(self.width, "width")?, narrow(self.height, "height")?)
            .with_serpentine(self.wiring & BF_WIRING_SERPENTINE != 0)
            .with_by_columns(self.wiring & BF_WIRING_BY_COLUMNS != 0)
            .with_from_right(self.wiring & BF_WIRING_FROM_RIGHT != 0)
            .with_from_bottom(self.wiring & BF_WIRING_FROM_BOTTOM != 0);
        // SAFETY: the caller vouches for both lists.
        let (materials, tags) = unsafe {
            (items(self.materials, self.materials_length)?, items(self.tags, self.tags_length)?)
        };
        Ok(Leds::new(layout, materials)
            .with_tags(tags)
            .with_kept(narrow(self.kept, "kept")?)
            .with_smooth(self.sharp == 0)
            .with_origin((narrow(self.left, "left")?, narrow(self.top, "top")?)))
    }
}

/// Runs `draw` on the world, the settings and the buffer.
unsafe fn with_leds(
    (world, leds): (*mut bf_world, *const bf_leds),
    (rgb, length): (*mut u8, usize),
    draw: impl FnOnce(&bitfall::World<'_>, &Leds<'_, bf_led_ramp>, &mut [[u8; 3]]) -> Result,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let buffer = bytes_mut(rgb, length)?.as_chunks_mut().0;
            draw(world, &read(leds)?.to_core()?, buffer)
        })
    }
}

impl From<draw::TooFewLeds> for Fault {
    fn from(_: draw::TooFewLeds) -> Self {
        BF_ERROR_SHORT_BUFFER.into()
    }
}

/// Dims the last picture in `rgb`, and adds the light of each particle. `rgb` is `length` bytes: red,
/// green and blue for each LED of the chain, as FastLED keeps them. They start as zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_leds_draw(
    world: *mut bf_world,
    leds: *const bf_leds,
    rgb: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_leds((world, leds), (rgb, length), |world, leds, buffer| Ok(leds.draw(world, buffer)?))
    }
}

/// Paints the solid pixels over the picture, in a `color` of `0xRRGGBB`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_leds_paint_terrain(
    world: *mut bf_world,
    leds: *const bf_leds,
    color: u32,
    rgb: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_leds((world, leds), (rgb, length), |world, leds, buffer| {
            Ok(leds.paint(draw::terrain(world.terrain()), Rgb::from_hex(color), buffer)?)
        })
    }
}

/// Paints the pixels of one kind over the picture: sand or water, say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_leds_paint_kind(
    world: *mut bf_world,
    leds: *const bf_leds,
    kind: bf_kind,
    color: u32,
    rgb: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_leds((world, leds), (rgb, length), |world, leds, buffer| {
            Ok(leds.paint(
                draw::kind(world.kinds(), kinds::kind(kind)?),
                Rgb::from_hex(color),
                buffer,
            )?)
        })
    }
}

/// Paints segments in `color` over the picture, and each body in the first colour of its material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_leds_paint_solids(
    world: *mut bf_world,
    leds: *const bf_leds,
    color: u32,
    rgb: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_leds((world, leds), (rgb, length), |world, leds, buffer| {
            leds.paint(draw::segments(world), Rgb::from_hex(color), buffer)?;
            draw::bodies(world).try_for_each(|figure| {
                let color = Rgb::BLACK.along(leds.colors(figure.body.material), u8::MAX);
                Ok(leds.paint(figure.runs(), color, buffer)?)
            })
        })
    }
}

/// Paints a line for each joint over the picture: a rope, say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_leds_paint_joints(
    world: *mut bf_world,
    leds: *const bf_leds,
    color: u32,
    rgb: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_leds((world, leds), (rgb, length), |world, leds, buffer| {
            Ok(leds.paint(draw::joints(world), Rgb::from_hex(color), buffer)?)
        })
    }
}
