//! The wire form of the latest inputs: runs of equal ones, newest first.

use super::Controls;
use crate::client::steer::{self, SEQ_MAX, SteerError};
use crate::math::Vec2;

/// No message of inputs is longer.
pub const INPUT_MAX_BYTES: usize = 9 + RUNS * 17;

pub(crate) const TAG: u8 = 0xb6;
/// The most runs in a message, and the most inputs in a run.
const RUNS: usize = 12;
const RUN_MAX: u8 = 32;

// What a run holds. The rest is as in the run before it, or zero in the first.
const HAS_VECTOR: u8 = 1 << 5;
const HAS_BUTTONS: u8 = 1 << 6;
const HAS_AIM: u8 = 1 << 7;

/// A message that has been checked.
pub(super) struct Message {
    /// Of the newest input, or 0 if there is none.
    pub(super) sequence: u32,
    pub(super) ack: u32,
    runs: heapless::Vec<(u8, Controls), RUNS>,
}

impl Message {
    /// Of as many of `inputs` as fit. They come newest first.
    pub(super) fn new(sequence: u32, ack: u32, inputs: impl Iterator<Item = Controls>) -> Self {
        let mut runs = heapless::Vec::<(u8, Controls), RUNS>::new();
        for input in inputs {
            let input = Controls { pressed: 0, released: 0, ..input };
            match runs.last_mut() {
                Some((count @ ..RUN_MAX, held)) if *held == input => *count += 1,
                _ => {
                    let Ok(()) = runs.push((1, input)) else { break };
                }
            }
        }
        Self { sequence, ack, runs }
    }

    /// Newest first.
    pub(super) fn inputs(&self) -> impl Iterator<Item = Controls> {
        self.runs.iter().flat_map(|&(count, input)| core::iter::repeat_n(input, count.into()))
    }

    pub(super) fn write<'a>(&self, out: &'a mut [u8; INPUT_MAX_BYTES]) -> &'a [u8] {
        let (mut len, mut before) = (0, Controls::IDLE);
        let mut put = |bytes: &[u8]| {
            out.iter_mut().skip(len).zip(bytes).for_each(|(to, from)| *to = *from);
            len += bytes.len();
        };
        put(&[TAG]);
        put(&self.sequence.to_le_bytes());
        put(&self.ack.to_le_bytes());
        for &(count, input) in &self.runs {
            let vector = u8::from(input.vector != before.vector) * HAS_VECTOR;
            let buttons = u8::from(input.buttons != before.buttons) * HAS_BUTTONS;
            let aim = u8::from(input.aim != before.aim) * HAS_AIM;
            put(&[(count - 1) | vector | buttons | aim]);
            let bytes = |it: Vec2| [it.x, it.y].map(|part| part.raw().to_le_bytes());
            if vector != 0 {
                bytes(input.vector).iter().for_each(|[low @ .., _]| put(low));
            }
            if buttons != 0 {
                put(&input.buttons.to_le_bytes());
            }
            if aim != 0 {
                put(bytes(input.aim).as_flattened());
            }
            before = input;
        }
        out.get(..len).unwrap_or_default()
    }

    pub(super) fn parse(mut bytes: &[u8]) -> Result<Self, SteerError> {
        let from = &mut bytes;
        let [tag] = take(from)?;
        if tag != TAG {
            return Err(SteerError::UnknownTag(tag));
        }
        let [sequence, ack] = [take(from)?, take(from)?].map(u32::from_le_bytes);
        let (mut runs, mut input, mut total) = (heapless::Vec::new(), Controls::IDLE, 0);
        while let Ok([head]) = take(from) {
            if head & HAS_VECTOR != 0 {
                let parts = [take(from)?, take(from)?];
                let [x, y] = parts.map(|[a, b, c]| i32::from_le_bytes([0, a, b, c]) >> 8);
                input.vector = steer::clamp(Vec2::from_raw(x, y));
            }
            if head & HAS_BUTTONS != 0 {
                input.buttons = u16::from_le_bytes(take(from)?);
            }
            if head & HAS_AIM != 0 {
                let [x, y] = [take(from)?, take(from)?].map(i32::from_le_bytes);
                input.aim = Vec2::from_raw(x, y);
            }
            let count = head % RUN_MAX + 1;
            runs.push((count, input)).map_err(|_| SteerError::Padded)?;
            total += u32::from(count);
        }
        if !(total..=SEQ_MAX).contains(&sequence) {
            return Err(SteerError::BadSequence(sequence));
        } else if total == 0 && sequence != 0 {
            return Err(SteerError::Truncated);
        }
        Ok(Self { sequence, ack, runs })
    }
}

fn take<const N: usize>(from: &mut &[u8]) -> Result<[u8; N], SteerError> {
    let (bytes, rest) = from.split_first_chunk().ok_or(SteerError::Truncated)?;
    *from = rest;
    Ok(*bytes)
}
