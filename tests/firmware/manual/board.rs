//! The board of the program in `docs/firmware.md`, which `tests/manual.sh` runs under QEMU. It
//! prints the rows that are lit in the first frame and in the 600th, as bits.

use core::convert::Infallible;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::*;

static LIT_ROWS: AtomicU32 = AtomicU32::new(0);
static FRAMES: AtomicU32 = AtomicU32::new(0);

pub struct Panel;

pub fn display() -> Panel {
    Panel
}

pub fn wait_for_the_next_frame() {
    let frames = FRAMES.load(Relaxed) + 1;
    if frames == 1 || frames == 600 {
        semihosting::println!("{:08x}", LIT_ROWS.load(Relaxed));
    }
    if frames == 600 {
        semihosting::process::exit(0);
    }
    FRAMES.store(frames, Relaxed);
    LIT_ROWS.store(0, Relaxed);
}

impl OriginDimensions for Panel {
    fn size(&self) -> Size {
        Size::new(32, 32)
    }
}

impl DrawTarget for Panel {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<BinaryColor>>,
    {
        for Pixel(at, _) in pixels.into_iter().filter(|pixel| pixel.1.is_on()) {
            LIT_ROWS.store(LIT_ROWS.load(Relaxed) | 1 << at.y, Relaxed);
        }
        Ok(())
    }
}
