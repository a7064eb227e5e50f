//! The client's latest inputs.

use super::message::Message;
use super::{Controls, INPUT_MAX_BYTES};
use crate::client::steer::{self, SEQ_MAX};

/// Numbers a client's inputs, and repeats them in its messages until the server has applied them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputLog {
    /// Input `n` is at `n % KEPT`.
    ring: [Controls; Self::KEPT as usize],
    newest: u32,
    applied: u32,
}

impl Default for InputLog {
    fn default() -> Self {
        Self::new()
    }
}

impl InputLog {
    /// How many inputs it keeps.
    pub const KEPT: u32 = 128;

    /// For a new connection.
    pub const fn new() -> Self {
        Self { ring: [Controls::IDLE; Self::KEPT as usize], newest: 0, applied: 0 }
    }

    /// Adds the input of the next tick. After [`SEQ_MAX`] of them it does nothing.
    pub fn push(&mut self, controls: Controls) {
        let input = Controls { vector: steer::clamp(controls.vector), ..controls };
        let input = input.after(&self.get(self.newest));
        if self.newest < SEQ_MAX {
            self.newest += 1;
            let place = self.ring.get_mut((self.newest % Self::KEPT) as usize);
            place.into_iter().for_each(|place| *place = input);
        }
    }

    /// Notes a frame's [`steer`](crate::frame::Header::steer): the last input that was applied.
    pub fn acknowledge(&mut self, sequence: u32) {
        self.applied = self.applied.max(sequence.min(self.newest));
    }

    /// The bytes to send after a [`push`](Self::push). `ack` is the number of the newest frame.
    pub fn message<'a>(&self, ack: u32, out: &'a mut [u8; INPUT_MAX_BYTES]) -> &'a [u8] {
        let first = (self.settled() + 1).min(self.newest).max(1);
        let inputs = (first..=self.newest).rev().map(|sequence| self.get(sequence));
        Message::new(self.newest, ack, inputs).write(out)
    }

    /// The sequence number of the newest input, counted from 1.
    pub const fn newest(&self) -> u32 {
        self.newest
    }

    /// The last input that is applied, or too old to be told from the one before it.
    pub(crate) fn settled(&self) -> u32 {
        self.applied.max(self.newest.saturating_sub(Self::KEPT - 1))
    }

    pub(crate) fn get(&self, sequence: u32) -> Controls {
        self.ring.get((sequence % Self::KEPT) as usize).copied().unwrap_or_default()
    }
}
