//! Bodies and particles as columns of numbers, which the module hands on as typed arrays.

use core::f64::consts::PI;

use bitfall::{Angle, Scalar, Shape};

use crate::pointer::{Out, check};
use crate::status::{Result, bf_status};
use crate::world::body::packed;
use crate::world::{bf_world, with};

/// Room for `rows` rows: `F` columns of floats, and then `W` of words.
pub(super) struct Table<const F: usize, const W: usize> {
    start: *mut f64,
    rows: usize,
}

impl<const F: usize, const W: usize> Table<F, W> {
    pub(super) unsafe fn new(start: *mut f64, rows: usize) -> Result<Self> {
        check(start).map(|()| Self { start, rows })
    }

    /// Does nothing past the last row.
    #[inline(always)]
    pub(super) fn set(&self, row: usize, floats: [f64; F], words: [u32; W]) {
        if row >= self.rows {
            return;
        }
        // SAFETY: the maker of `self` vouched for all of the columns.
        unsafe {
            let after = self.start.add(F * self.rows).cast::<u32>();
            for (column, &float) in floats.iter().enumerate() {
                self.start.add(column * self.rows + row).write(float);
            }
            for (column, &word) in words.iter().enumerate() {
                after.add(column * self.rows + row).write(word);
            }
        }
    }
}

#[inline(always)]
pub(super) fn pixels(value: Scalar) -> f64 {
    f64::from(value.raw()) * (1.0 / 65536.0)
}

#[inline(always)]
pub(super) fn radians(angle: Angle) -> f64 {
    f64::from(angle.raw() as i16) * (PI / 32768.0)
}

/// Writes as many bodies as fit, and counts them all. `columns.js` names the columns.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_body_columns(
    world: *mut bf_world,
    table: *mut f64,
    rows: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let (table, mut row) = (Table::new(table, rows)?, 0);
            for (id, body) in world.bodies() {
                let (at, velocity, size) = (body.position, body.velocity, body.shape.size());
                let [x, y, vx, vy, width, height] =
                    [at.x, at.y, velocity.x, velocity.y, size.x, size.y].map(pixels);
                let shape = match body.shape {
                    Shape::Box(_) => 0,
                    Shape::Disc(_) => 1,
                    Shape::Sprite { .. } => 2,
                    _ => 3,
                };
                let polygon = if let Shape::Polygon(it) = body.shape { it.to_bits() } else { 0 };
                let [material, flags, resting, rotates] =
                    [body.material.0, body.flags, body.resting.into(), body.rotates.into()]
                        .map(u32::from);
                let user = u32::from_le_bytes(body.user);
                let words = [packed(id), shape, material, flags, user, resting, rotates, polygon];
                table.set(row, [x, y, vx, vy, radians(body.angle), width, height], words);
                row += 1;
            }
            Out::required(count)?.give(row)
        })
    }
}

/// The same for particles.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_particle_columns(
    world: *mut bf_world,
    table: *mut f64,
    rows: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let table = Table::new(table, rows)?;
            for (row, it) in world.particles().take(rows).enumerate() {
                let (at, velocity) = (it.position, it.velocity);
                let floats = [
                    pixels(at.x),
                    pixels(at.y),
                    pixels(velocity.x),
                    pixels(velocity.y),
                    it.alpha.to_f64(),
                ];
                table.set(row, floats, [it.material.0.into(), it.tag.into()]);
            }
            Out::required(count)?.give(world.particles().len())
        })
    }
}
