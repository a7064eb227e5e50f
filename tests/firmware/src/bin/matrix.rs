//! A 32 x 32 LED matrix whose tilt sets gravity. Under QEMU the frames are printed as text.

#![no_std]
#![no_main]

use core::convert::Infallible;

use bitfall::draw::{Rgb, Sketch};
use bitfall::{Angle, Emitter, Error, Gravity, Limits, Material, Region, Scalar, Setup, Spray};
use bitfall::{StaticStorage, Terrain, Vec2, World};
use bitfall_firmware::{host, println, program};
use embedded_graphics_core::pixelcolor::Gray8;
use embedded_graphics_core::prelude::*;

type Storage = StaticStorage<128, 128>;

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    pour(storage).inspect_err(|error| println!("{error}")).is_err().into()
}

fn pour(storage: &mut Storage) -> Result<(), Error> {
    let setup = Setup::new(32, 32, Limits::new().with_particles(128)).with_terrain(Terrain::Blank);
    let mut world = World::create(storage, &setup)?;
    world.fill(Region::Disc { center: Vec2::from_int(16, 18), radius: Scalar::from_int(4) })?;
    let gravity = world.add_force(Gravity::DEFAULT)?;
    let sand = world.add_material(Material::new().with_life(30, 60))?;
    let spout = Spray::new(Vec2::from_int(16, 4), sand).with_spread(Scalar::from_ratio(1, 2));
    world.set_emitter(0, Emitter::new(spout, Scalar::ONE))?;

    let mut matrix = Matrix([[0; 32]; 32]);
    for _ in 0..3 * 120 {
        world.set_force(gravity, Gravity::new(tilt(world.tick()), Scalar::from_int(2)))?;
        world.step()?;
        let Ok(()) =
            Sketch::new(&world).with_terrain(Some(Rgb::from_hex(0x101010))).draw(&mut matrix);
        if world.tick().is_multiple_of(120) {
            println!("tick {}", world.tick());
            matrix.show();
        }
    }
    Ok(())
}

/// In place of an accelerometer: upright, then on its left side, then on its right.
fn tilt(tick: u32) -> Vec2 {
    let degrees = [90, 170, 10][tick as usize / 120 % 3];
    Vec2::from_angle(Angle::from_degrees(degrees), Scalar::from_ratio(1, 16))
}

/// In place of a panel's driver.
struct Matrix([[u8; 32]; 32]);

impl Matrix {
    fn show(&self) {
        for row in self.0 {
            let text = row.map(|level| b" .:-=+*#@"[usize::from(level).div_ceil(32)]);
            host::print(format_args!("|{}|\n", str::from_utf8(&text).unwrap()));
        }
    }
}

impl OriginDimensions for Matrix {
    fn size(&self) -> Size {
        Size::new(32, 32)
    }
}

impl DrawTarget for Matrix {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, color) in pixels {
            if let Some(led) =
                self.0.get_mut(at.y as usize).and_then(|row| row.get_mut(at.x as usize))
            {
                *led = color.luma();
            }
        }
        Ok(())
    }
}
