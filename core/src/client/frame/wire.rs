//! The tags, scales and columns that encoder and decoder share.

use super::bits::{self, Reader, Writer, unzigzag, zigzag};
use super::table::{ROW_MAX_BITS, WIDTH_BITS};
use super::{Exact, FrameBody, FrameError, FrameEvent, FrameParticle, Header, Name, VERSION};
use crate::math::{Angle, Scalar, Share, Vec2};

/// The tags of a whole frame and of a delta, in each version from 1.
pub(super) const TAGS: [[u8; 2]; VERSION as usize] = [[0xb1, 0xb2], [0xb4, 0xb5]];

// The bits of the contents byte, in the order of their sections.
pub(super) const HAS_STEER: u32 = 1 << 0;
pub(super) const HAS_OMITTED: u32 = 1 << 1;
pub(super) const HAS_EXACT: u32 = 1 << 2;
pub(super) const HAS_EVENTS: u32 = 1 << 3;
pub(super) const HAS_TILES: u32 = 1 << 4;
pub(super) const HAS_PARTICLES: u32 = 1 << 5;
pub(super) const HAS_RECORDS: u32 = 1 << 6;
pub(super) const HAS_FIRST_EVENT: u32 = 1 << 7;

// The widest that each column may be.
pub(super) const RECORD_COLUMNS: [u8; 12] = [16, 16, 32, 32, 16, 1, 32, 32, 8, 8, 32, 6];
pub(super) const PARTICLE_COLUMNS: [u8; 4] = [32, 32, 8, 8];
pub(super) const EVENT_COLUMNS: [u8; 6] = [32, 32, 32, 8, 32, 32];
pub(super) const EXACT_COLUMNS: [u8; 6] = [16, 16, 32, 32, 32, 32];
pub(super) const RECORD_ID: usize = 0;
/// 0 keeps the baseline's name; otherwise one more than the name's length.
pub(super) const RECORD_NAME: usize = 11;

const _: () = assert!(
    fits(&RECORD_COLUMNS)
        && fits(&PARTICLE_COLUMNS)
        && fits(&EVENT_COLUMNS)
        && fits(&EXACT_COLUMNS)
);

const fn fits(mut columns: &[u8]) -> bool {
    let mut sum = 0;
    while let [width, rest @ ..] = columns {
        (sum, columns) = (sum + *width as usize, rest);
    }
    sum <= ROW_MAX_BITS
}

/// How many fraction bits the wire keeps. Rounding is to nearest, so the error is half a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precision {
    position: u8,
    angle: u8,
    velocity: u8,
}

impl Precision {
    /// 1/16 px, 1/256 turn and 1/256 px a tick.
    pub const DEFAULT: Self = Self { position: 4, angle: 8, velocity: 8 };
    /// Nothing is rounded.
    pub const EXACT: Self = Self { position: 16, angle: 16, velocity: 16 };
    pub(super) const ZERO: Self = Self { position: 0, angle: 0, velocity: 0 };

    /// Steps of 2^-`position` px, 2^-`angle` turn and 2^-`velocity` px a tick. None is above 16.
    pub const fn new(position: u8, angle: u8, velocity: u8) -> Result<Self, FrameError> {
        if position > 16 || angle > 16 || velocity > 16 {
            return Err(FrameError::OutOfRange);
        }
        Ok(Self { position, angle, velocity })
    }

    /// The fraction bits of positions, angles and velocities.
    pub const fn bits(self) -> [u8; 3] {
        [self.position, self.angle, self.velocity]
    }

    /// x, y, angle, vx and vy, in steps.
    #[inline]
    fn motion(self, body: &FrameBody) -> [i32; 5] {
        let [x, y] = to_steps(body.position, self.position);
        let [vx, vy] = to_steps(body.velocity.unwrap_or(Vec2::ZERO), self.velocity);
        [x, y, self.angle_steps(body.angle), vx, vy]
    }

    #[inline]
    fn angle_steps(self, angle: Angle) -> i32 {
        let shift = 16 - self.angle;
        ((u32::from(angle.raw()) + (1 << shift >> 1)) >> shift & bits::mask(self.angle)) as i32
    }

    #[inline]
    fn set_motion(self, body: &mut FrameBody, [x, y, angle, vx, vy]: [i32; 5]) {
        body.position = from_steps([x, y], self.position);
        body.angle = Angle::from_raw((angle << (16 - self.angle)) as u16);
        body.velocity = body.velocity.map(|_| from_steps([vx, vy], self.velocity));
    }

    /// The zigzag change of each part of a body's motion. The angle goes the short way. Both
    /// have a velocity, or neither.
    #[inline]
    pub(super) fn moves(self, old: &FrameBody, new: &FrameBody) -> [u32; 5] {
        let by = |from: i32, to: i32| zigzag(to.wrapping_sub(from));
        let [from, to] =
            [to_steps(old.position, self.position), to_steps(new.position, self.position)];
        let shift = 16 - self.angle;
        let turn = (self.angle_steps(new.angle) - self.angle_steps(old.angle)) << shift;
        let (mut vx, mut vy) = (0, 0);
        if let (Some(old), Some(new)) = (old.velocity, new.velocity) {
            let [from, to] = [to_steps(old, self.velocity), to_steps(new, self.velocity)];
            (vx, vy) = (by(from[0], to[0]), by(from[1], to[1]));
        }
        [by(from[0], to[0]), by(from[1], to[1]), zigzag(i32::from(turn as i16) >> shift), vx, vy]
    }

    #[inline]
    pub(super) fn apply_moves(self, body: &mut FrameBody, moves: [u32; 5]) {
        let mut motion = self.motion(body);
        motion.iter_mut().zip(moves).for_each(|(at, by)| *at = at.wrapping_add(unzigzag(by)));
        self.set_motion(body, motion);
    }

    #[inline]
    pub(super) fn record_row(self, body: &FrameBody, named: bool) -> [u32; 12] {
        let [x, y, angle, vx, vy] = self.motion(body);
        [
            body.id.into(),
            body.generation.into(),
            zigzag(x),
            zigzag(y),
            angle as u32,
            body.velocity.is_some().into(),
            zigzag(vx),
            zigzag(vy),
            body.flags.into(),
            body.teleports.into(),
            u32::from_le_bytes(body.user),
            if named { body.name.as_bytes().len() as u32 + 1 } else { 0 },
        ]
    }

    /// The body of a row, with no name yet.
    #[inline]
    pub(super) fn record(self, row: [u32; 12]) -> FrameBody {
        let [id, generation, x, y, angle, has_velocity, vx, vy, flags, teleports, user, _] = row;
        let mut body = FrameBody {
            id: id as u16,
            generation: generation as u16,
            position: Vec2::ZERO,
            velocity: (has_velocity != 0).then_some(Vec2::ZERO),
            angle: Angle::ZERO,
            flags: flags as u8,
            teleports: teleports as u8,
            user: user.to_le_bytes(),
            name: Name::EMPTY,
        };
        let motion = [unzigzag(x), unzigzag(y), angle as i32, unzigzag(vx), unzigzag(vy)];
        self.set_motion(&mut body, motion);
        body
    }

    pub(super) fn particle_row(self, particle: &FrameParticle) -> [u32; 4] {
        let [x, y] = to_steps(particle.position, self.position).map(zigzag);
        [x, y, particle.alpha.of_round(255) as u32, particle.tag.into()]
    }

    pub(super) fn particle(self, [x, y, alpha, tag]: [u32; 4]) -> FrameParticle {
        FrameParticle {
            position: from_steps([x, y].map(unzigzag), self.position),
            // alpha * 2^31 / 255, rounded up, with no division.
            alpha: Share::from_raw((alpha * 0x0101_0101).div_ceil(2)),
            tag: tag as u8,
        }
    }
}

impl Default for Precision {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Header {
    pub(super) fn event_row(&self, event: &FrameEvent) -> [u32; 6] {
        let [x, y] = to_steps(event.position, self.precision.position).map(zigzag);
        let (age, data) = (self.tick.wrapping_sub(event.tick), u64::from_le_bytes(event.data));
        [age, x, y, event.kind.into(), data as u32, (data >> 32) as u32]
    }

    pub(super) fn event(&self, [age, x, y, kind, low, high]: [u32; 6]) -> FrameEvent {
        FrameEvent {
            tick: self.tick.wrapping_sub(age),
            position: from_steps([x, y].map(unzigzag), self.precision.position),
            kind: kind as u8,
            data: (u64::from(high) << 32 | u64::from(low)).to_le_bytes(),
        }
    }
}

impl Exact {
    pub(super) fn row(&self) -> [u32; 6] {
        let parts = [self.position.x, self.position.y, self.velocity.x, self.velocity.y];
        let [x, y, vx, vy] = parts.map(|part| zigzag(part.raw()));
        [self.id.into(), self.generation.into(), x, y, vx, vy]
    }

    pub(super) fn from_row([id, generation, x, y, vx, vy]: [u32; 6]) -> Self {
        Self {
            id: id as u16,
            generation: generation as u16,
            position: Vec2::from_raw(unzigzag(x), unzigzag(y)),
            velocity: Vec2::from_raw(unzigzag(vx), unzigzag(vy)),
        }
    }
}

/// To nearest, halves away from zero, and no further out than a scalar can hold.
#[inline]
fn to_steps(value: Vec2, fraction_bits: u8) -> [i32; 2] {
    let shift = 16 - fraction_bits;
    let steps = |part: Scalar| {
        let size = (part.raw().unsigned_abs() + (1 << shift >> 1)).min(i32::MAX as u32) >> shift;
        if part.raw() < 0 { -(size as i32) } else { size as i32 }
    };
    [steps(value.x), steps(value.y)]
}

#[inline]
fn from_steps([x, y]: [i32; 2], fraction_bits: u8) -> Vec2 {
    let shift = 16 - fraction_bits;
    let limit = i32::MAX >> shift;
    Vec2::from_raw(x.min(limit).max(-limit) << shift, y.min(limit).max(-limit) << shift)
}

/// What a delta says of a baseline's body that no record replaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Still,
    Moved,
    Gone,
}

/// The prefix code of one delta's marks, and the widths of its moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Code {
    /// Whether `Moved`, and not `Still`, has the one-bit codeword.
    pub(super) mostly_moved: bool,
    /// Of the changes of position, angle and velocity.
    pub(super) widths: [u8; 3],
}

impl Code {
    pub(super) const BITS: usize = 1 + 3 * WIDTH_BITS as usize;

    pub(super) fn write(self, out: &mut Writer<'_>) {
        out.bits(self.mostly_moved.into(), 1);
        self.widths.iter().for_each(|&width| out.bits(width.into(), WIDTH_BITS));
    }

    pub(super) fn read(from: &mut Reader<'_>) -> Result<Self, FrameError> {
        let mostly_moved = from.bits(1)? != 0;
        let mut width = |max| from.bounded(WIDTH_BITS, max).map(|width| width as u8);
        Ok(Self { mostly_moved, widths: [width(32)?, width(16)?, width(32)?] })
    }

    #[inline]
    pub(super) fn move_widths(self) -> [u8; 5] {
        let [position, angle, velocity] = self.widths;
        [position, position, angle, velocity, velocity]
    }

    #[inline]
    pub(super) fn move_bits(self) -> usize {
        self.move_widths().into_iter().map(usize::from).sum()
    }

    /// A mark's value and width.
    #[inline]
    pub(super) fn codeword(self, mark: Mark) -> (u32, u8) {
        match mark {
            Mark::Gone => (0b11, 2),
            _ if (mark == Mark::Moved) == self.mostly_moved => (0, 1),
            _ => (0b01, 2),
        }
    }

    #[inline]
    pub(super) fn read_mark(self, from: &mut Reader<'_>) -> Result<Mark, FrameError> {
        let long = from.bits(1)? != 0;
        Ok(if long && from.bits(1)? != 0 {
            Mark::Gone
        } else if long != self.mostly_moved {
            Mark::Moved
        } else {
            Mark::Still
        })
    }
}
