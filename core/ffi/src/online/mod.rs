//! An online game: rosters and sessions on the server, predictors and looks on the client.

pub mod roster;

pub mod session;

pub mod predictor;

pub mod looks;

use bitfall::input::{Controls, INPUT_MAX_BYTES};

use crate::number::{bf_vec2, narrow, unused};
use crate::status::Result;

/// No message of inputs is longer.
pub const BF_INPUT_MAX_BYTES: usize = 213;

const _: () = assert!(BF_INPUT_MAX_BYTES == INPUT_MAX_BYTES);

/// What a roster, session, predictor or looks takes of its block before any list.
const BASE_BYTES: usize = 4096;

/// What a player does in one tick.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_controls {
    /// Where to go. Both ends shorten it to the unit disc.
    pub vector: bf_vec2,
    /// Yours: a point or a direction. A client may send any.
    pub aim: bf_vec2,
    /// Yours: a bit for each of 16 buttons that is held.
    pub buttons: u32,
    /// The buttons that went down since the tick before. Each end works these out.
    pub pressed: u32,
    /// Those that went up.
    pub released: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

impl bf_controls {
    fn to_core(self) -> Result<Controls> {
        unused(&self.reserved)?;
        let buttons = narrow(self.buttons, "buttons")?;
        Ok(Controls::new(self.vector.into()).with_aim(self.aim.into()).with_buttons(buttons))
    }
}

impl From<Controls> for bf_controls {
    fn from(Controls { vector, aim, buttons, pressed, released, .. }: Controls) -> Self {
        let [buttons, pressed, released] = [buttons, pressed, released].map(u32::from);
        Self {
            vector: vector.into(),
            aim: aim.into(),
            buttons,
            pressed,
            released,
            reserved: [0; 5],
        }
    }
}
