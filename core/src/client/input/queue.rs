//! The server's jitter buffer of one client's inputs.

use super::Controls;
use super::message::Message;
use crate::client::steer::SteerError;

/// The most inputs that wait.
const ROOM: u32 = 64;
/// A client is taken to be silent after this many ticks of guesses.
const PATIENCE: u8 = 90;

/// Hands out a client's inputs in order, one for each tick, however their messages came.
///
/// While the next input is missing, the last one is held, with no new press. When the late ones
/// come, those that change nothing count as done, so the client falls no further behind. After 90
/// such ticks all is let go. A client that sends too fast gains nothing: its oldest inputs are
/// passed over, but for their presses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputQueue {
    /// For how many ticks the first input waits, which covers as much jitter. By default 4.
    pub delay: u8,
    /// Input `n` is at `n % ROOM`.
    ring: [Controls; ROOM as usize],
    applied: u32,
    newest: u32,
    /// What was last handed out.
    held: Controls,
    /// The presses of inputs that were passed over.
    carried: u16,
    /// The ticks of guesses that no input has been counted against yet.
    guessed: u8,
    /// The ticks for which the first input has waited, or `None` once it is applied.
    waited: Option<u8>,
    /// The fewest inputs that were to spare since the last report.
    spare: Option<i8>,
}

impl Default for InputQueue {
    fn default() -> Self {
        Self::new()
    }
}

impl InputQueue {
    /// For a new connection.
    pub const fn new() -> Self {
        Self {
            delay: 4,
            ring: [Controls::IDLE; ROOM as usize],
            applied: 0,
            newest: 0,
            held: Controls::IDLE,
            carried: 0,
            guessed: 0,
            waited: Some(0),
            spare: None,
        }
    }

    builders! { with_delay(delay: u8); }

    /// Takes a message, and returns the frame that it acknowledges. One that comes late or twice
    /// is no error. After an error nothing has changed.
    pub fn accept(&mut self, bytes: &[u8]) -> Result<u32, SteerError> {
        let message = Message::parse(bytes)?;
        if message.sequence > self.newest {
            // What no message told of is taken to have been held.
            let mut inputs = message.inputs();
            let last = if self.newest > self.applied { self.get(self.newest) } else { self.held };
            self.pass_over(message.sequence.saturating_sub(ROOM));
            for sequence in (self.newest.max(self.applied) + 1..=message.sequence).rev() {
                let (place, input) = (self.ring.get_mut((sequence % ROOM) as usize), inputs.next());
                place.into_iter().for_each(|place| *place = input.unwrap_or(last));
            }
            self.newest = message.sequence;
        }
        Ok(message.ack)
    }

    /// The controls of this tick. Call it once before each step.
    pub fn take(&mut self) -> Controls {
        let input = if self.is_running() { self.next_input() } else { self.held };
        let (mut input, carried) = (input.after(&self.held), core::mem::take(&mut self.carried));
        input.pressed |= carried;
        input.released |= carried & !input.buttons;
        self.held = input;
        input
    }

    /// The sequence number of the last input applied: a frame's
    /// [`steer`](crate::frame::Header::steer).
    pub const fn applied(&self) -> u32 {
        self.applied
    }

    /// The guesses that inputs still owe, and the fewest inputs to spare since it was last asked.
    pub(crate) fn report(&mut self) -> (u8, Option<i8>) {
        (self.guessed, self.spare.take())
    }

    fn is_running(&mut self) -> bool {
        let (delay, waiting) = (u32::from(self.delay), self.newest - self.applied);
        match self.waited {
            None => return true,
            Some(_) if waiting == 0 => return false,
            Some(ticks) if ticks < self.delay && waiting <= delay => self.waited = Some(ticks + 1),
            Some(_) => self.waited = None,
        }
        // What piled up in a silence is stale.
        if waiting > delay + 16 {
            self.pass_over(self.newest - delay - 1);
        }
        self.waited.is_none()
    }

    fn next_input(&mut self) -> Controls {
        while self.guessed > 0
            && self.applied < self.newest
            && self.get(self.applied + 1).repeats(&self.held)
        {
            (self.applied, self.guessed) = (self.applied + 1, self.guessed - 1);
            self.held.aim = self.get(self.applied).aim;
        }
        let spare = (self.newest - self.applied) as i8 - 1 - self.guessed as i8;
        self.spare = Some(self.spare.map_or(spare, |fewest| fewest.min(spare)));
        if self.applied < self.newest {
            self.applied += 1;
            self.get(self.applied)
        } else if self.guessed < PATIENCE {
            self.guessed += 1;
            self.held
        } else {
            (self.guessed, self.waited, self.spare) = (0, Some(0), None);
            Controls::IDLE.with_aim(self.held.aim)
        }
    }

    /// Counts the inputs up to `last` as applied.
    fn pass_over(&mut self, last: u32) {
        let mut before = self.held;
        for sequence in self.applied + 1..=last.min(self.newest) {
            before = self.get(sequence).after(&before);
            self.carried |= before.pressed;
        }
        let count = u8::try_from(last.saturating_sub(self.applied)).unwrap_or(u8::MAX);
        (self.applied, self.guessed) = (self.applied.max(last), self.guessed.saturating_sub(count));
    }

    fn get(&self, sequence: u32) -> Controls {
        self.ring.get((sequence % ROOM) as usize).copied().unwrap_or_default()
    }
}
