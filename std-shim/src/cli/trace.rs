//! The CSV trace.

use std::io::Write;

use bitfall::{Scalar, Vec2, World};

use crate::destination::Destination;
use crate::failure::Result;
use crate::runner::Output;

const HEADER: &[u8] = b"tick,kind,id,x,y,vx,vy,angle,alpha\n";

/// How much text is gathered for one write.
const CHUNK: usize = 1 << 17;

/// One thing at one tick.
pub(crate) struct Row {
    pub(crate) tick: u32,
    pub(crate) kind: &'static str,
    pub(crate) id: u32,
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    /// In turns.
    pub(crate) angle: Scalar,
    pub(crate) alpha: Scalar,
}

pub(crate) struct Trace {
    file: Destination,
    text: Vec<u8>,
}

impl Trace {
    pub(crate) fn new(file: Destination) -> Self {
        Self { file, text: HEADER.into() }
    }

    #[inline]
    pub(crate) fn row(&mut self, row: &Row) -> Result<()> {
        let Row { tick, kind, id, position, velocity, angle, alpha } = *row;
        let text = &mut self.text;
        push_whole(text, tick);
        text.push(b',');
        text.extend_from_slice(kind.as_bytes());
        text.push(b',');
        push_whole(text, id);
        for number in [position.x, position.y, velocity.x, velocity.y, angle, alpha] {
            text.push(b',');
            push_exact(text, number);
        }
        text.push(b'\n');
        if text.len() >= CHUNK { self.drain() } else { Ok(()) }
    }

    fn drain(&mut self) -> Result<()> {
        self.file.write_all(&self.text).map_err(|error| self.file.failure(&error))?;
        self.text.clear();
        Ok(())
    }
}

impl Output for Trace {
    fn state(&mut self, world: &World<'_>) -> Result<()> {
        world.particles().zip(0..).try_for_each(|(particle, id)| {
            self.row(&Row {
                tick: world.tick(),
                kind: "particle",
                id,
                position: particle.position,
                velocity: particle.velocity,
                angle: Scalar::ZERO,
                alpha: particle.alpha.to_scalar(),
            })
        })?;
        world.bodies().try_for_each(|(id, body)| {
            self.row(&Row {
                tick: world.tick(),
                kind: "body",
                id: id.index.into(),
                position: body.position,
                velocity: body.velocity,
                angle: body.angle.turns(),
                alpha: Scalar::ONE,
            })
        })
    }

    fn finish(mut self: Box<Self>, _world: &World<'_>) -> Result<Destination> {
        self.drain().map(|()| self.file)
    }
}

/// The four digits of each number below 10,000.
static QUADS: [[u8; 4]; 10_000] = {
    let (mut quads, mut index) = ([[b'0'; 4]; 10_000], 0);
    while index < 40_000 {
        quads[index / 4][index % 4] += (index / 4 / [1000, 100, 10, 1][index % 4] % 10) as u8;
        index += 1;
    }
    quads
};

#[inline]
fn push_whole(text: &mut Vec<u8>, number: u32) {
    let low = QUADS[number as usize % 10_000];
    if number >= 10_000 {
        push_whole(text, number / 10_000);
        return text.extend_from_slice(&low);
    }
    // Copies of a fixed length are single moves, so all four bytes go in and the spare ones come off.
    let zeros = [10, 100, 1000].iter().filter(|&&power| number < power).count();
    text.extend_from_slice(&(u32::from_le_bytes(low) >> (8 * zeros)).to_le_bytes());
    text.truncate(text.len() - zeros);
}

/// The exact value. Each binary place takes one decimal place, so there are at most 16.
#[inline]
fn push_exact(text: &mut Vec<u8>, number: Scalar) {
    if number < Scalar::ZERO {
        text.push(b'-');
    }
    let size = number.raw().unsigned_abs();
    push_whole(text, size >> 16);
    let mut rest = size & 0xffff;
    if rest != 0 {
        let zeros = rest.trailing_zeros() as usize;
        text.push(b'.');
        let quads: [_; 4] = std::array::from_fn(|_| {
            rest = (rest & 0xffff) * 10_000;
            QUADS[rest as usize >> 16]
        });
        text.extend_from_slice(quads.as_flattened());
        text.truncate(text.len() - zeros);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fraction_prints_as_its_exact_value() {
        for raw in (-70_000..70_000).chain((-i32::MAX..=i32::MAX).step_by(99_991)) {
            let (number, mut text) = (Scalar::from_raw(raw), Vec::new());
            push_exact(&mut text, number);
            let exact = format!("{:.16}", number.to_f64());
            assert_eq!(text, exact.trim_end_matches('0').trim_end_matches('.').as_bytes());
        }
    }

    #[test]
    fn whole_numbers_of_every_length_print_as_usual() {
        for number in (0..10).flat_map(|power| [10u32.pow(power) - 1, 10u32.pow(power), u32::MAX]) {
            let mut text = Vec::new();
            push_whole(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
        }
    }
}
