//! A player's controls, one for each tick, from client to server.
//!
//! Where a [`Steer`](crate::steer::Steer) holds until the next one comes, each input is applied on a
//! tick of its own. That is what lets a [`Predictor`](crate::predict::Predictor) know the result.
//!
//! ```
//! use bitfall::Vec2;
//! use bitfall::input::{Controls, INPUT_MAX_BYTES, InputLog, InputQueue};
//!
//! let (mut client, mut server) = (InputLog::new(), InputQueue::new().with_delay(0));
//! client.push(Controls::new(Vec2::from_int(1, 0)).with_buttons(1)); // its message is lost
//! client.push(Controls::new(Vec2::from_int(0, 1)));
//! server.accept(client.message(0, &mut [0; INPUT_MAX_BYTES]))?;
//!
//! assert_eq!(server.take().pressed, 1);
//! assert_eq!(server.take().released, 1);
//! # Ok::<(), bitfall::steer::SteerError>(())
//! ```

mod log;
mod message;
mod queue;

pub use log::InputLog;
pub use message::INPUT_MAX_BYTES;
pub(crate) use message::TAG;
pub use queue::InputQueue;

use crate::math::Vec2;

/// What a player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Controls {
    /// Where to go. Both ends shorten it to the unit disc.
    pub vector: Vec2,
    /// Yours: a point or a direction. A client may send any.
    pub aim: Vec2,
    /// Yours: a bit for each button that is held.
    pub buttons: u16,
    /// The buttons that went down since the tick before. Each end works these out for itself.
    pub pressed: u16,
    /// Those that went up.
    pub released: u16,
}

impl Controls {
    /// With no aim and no buttons.
    pub const fn new(vector: Vec2) -> Self {
        Self { vector, aim: Vec2::ZERO, buttons: 0, pressed: 0, released: 0 }
    }

    builders! {
        with_aim(aim: Vec2);
        with_buttons(buttons: u16);
    }

    const IDLE: Self = Self::new(Vec2::ZERO);

    /// With the edges that it has when it follows `before`.
    pub(crate) const fn after(self, before: &Self) -> Self {
        let changed = self.buttons ^ before.buttons;
        Self { pressed: changed & self.buttons, released: changed & before.buttons, ..self }
    }

    /// Whether a tick in which `before` was merely held can stand for this one.
    pub(crate) fn repeats(&self, before: &Self) -> bool {
        (self.vector, self.buttons) == (before.vector, before.buttons)
    }
}
