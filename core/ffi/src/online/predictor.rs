//! A client's own body, shown at once.

use core::ffi::c_void;

use bitfall::World;
use bitfall::predict::{self, PredictError, Predictor};

use super::{BF_INPUT_MAX_BYTES, bf_controls};
use crate::block::{self, Resident, resident, with};
use crate::frame::values::{Item, bf_tile};
use crate::number::{bf_bool, bf_vec2, narrow};
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_REFUSED, BF_ERROR_SHORT_BUFFER, Fault, attempt, bf_status};
use crate::world::bf_world;
use crate::world::body::{bf_body_id, packed};

/// The size of a predictor's block.
pub const BF_PREDICTOR_BYTES: usize = 4096;

const _: () = assert!(block::head_bytes::<bf_predictor>() <= BF_PREDICTOR_BYTES);

/// Plays a client's inputs at once in a world of its own, and again from each frame.
pub struct bf_predictor(pub(crate) Predictor);

impl Resident for bf_predictor {
    const KIND: u8 = 22;
}

/// One tick for the client's world to play.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_turn {
    /// Whether there is one.
    pub due: bf_bool,
    /// The player's body in the client's world.
    pub body: bf_body_id,
    /// Whether the input has been played before. If so, make no sound.
    pub replayed: bf_bool,
    /// What to apply to the body before the step.
    pub controls: bf_controls,
    /// Zero.
    pub reserved: [u32; 5],
}

/// What a predictor makes of the player's body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_prediction {
    /// Whether there is a body.
    pub has_body: bf_bool,
    /// Its id in the client's world.
    pub body: bf_body_id,
    /// Its id on the server, and so in frames.
    pub server_body: bf_body_id,
    /// Where to draw it.
    pub position: bf_vec2,
    /// How often a frame has moved the prediction.
    pub corrections: u32,
    /// The ticks from an input to the first frame that shows it: the round trip and the wait at the server.
    pub round_trip: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

/// Makes a predictor for a server that steps `rate_hz` times a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_init(
    block: *mut c_void,
    size: usize,
    rate_hz: u32,
    predictor: *mut *mut bf_predictor,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let rate_hz = narrow(rate_hz, "the rate").ok().filter(|&rate| rate > 0);
        let core = Predictor::new(rate_hz.ok_or(Fault::Range("the rate"))?);
        block::settle((block, size), BF_PREDICTOR_BYTES as u64, predictor, |_| {
            Ok(bf_predictor(core))
        })
    })
}

/// Puts the player's body into the client's `world`, where a frame has it. Give it each frame that
/// playback has taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_receive(
    predictor: *mut bf_predictor,
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(predictor, |predictor| {
            match predictor
                .0
                .receive(&mut World::open(resident(world)?.replaced()?), items(bytes, length)?)
            {
                Err(PredictError::Frame(error)) => Err(error.into()),
                Err(PredictError::World(error)) => Err(error.into()),
                other => other.or(Err(BF_ERROR_REFUSED.into())),
            }
        })
    }
}

/// Gives how many inputs to push by `now_ms`, which is any steady clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_due(
    predictor: *mut bf_predictor,
    now_ms: u32,
    count: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(predictor, |predictor| Out::required(count)?.give(predictor.0.due(now_ms))) }
}

/// Adds the input of the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_push(
    predictor: *mut bf_predictor,
    controls: *const bf_controls,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(predictor, |predictor| read(controls)?.to_core().map(|it| predictor.0.inputs.push(it)))
    }
}

/// Writes the message to send after a push, of up to `BF_INPUT_MAX_BYTES`. `ack` is the number of the
/// newest frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_message(
    predictor: *mut bf_predictor,
    ack: u32,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(predictor, |predictor| {
            let (length, mut room) = (Out::required(length)?, [0; BF_INPUT_MAX_BYTES]);
            let message = predictor.0.inputs.message(ack, &mut room);
            if capacity < message.len() {
                return Err(BF_ERROR_SHORT_BUFFER.into());
            }
            length.give(Out::array(bytes, capacity)?.fill(message.iter().copied()))
        })
    }
}

/// Gives the next tick to play: apply its controls as the server does, and step `world`. Call it
/// until none is due, after frames or inputs have come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_next_turn(
    predictor: *mut bf_predictor,
    world: *mut bf_world,
    turn: *mut bf_turn,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(predictor, |predictor| {
            let (out, world) = (Out::required(turn)?, World::read(resident(world)?));
            out.give(predictor.0.next_turn(&world).map_or(bf_turn::default(), |turn| bf_turn {
                due: 1,
                body: packed(turn.body),
                replayed: turn.replayed.into(),
                controls: turn.controls.into(),
                reserved: [0; 5],
            }))
        })
    }
}

/// Gives where to draw the player's body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_read(
    predictor: *mut bf_predictor,
    prediction: *mut bf_prediction,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(predictor, |bf_predictor(core)| {
            Out::required(prediction)?.give(bf_prediction {
                has_body: core.position().is_some().into(),
                body: core.body().map_or(0, packed),
                server_body: core.server_body().map_or(0, packed),
                position: core.position().unwrap_or_default().into(),
                corrections: core.corrections(),
                round_trip: core.round_trip(),
                reserved: [0; 5],
            })
        })
    }
}

/// Puts a frame's tiles into the terrain of a client's world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_predictor_apply_tiles(
    world: *mut bf_world,
    tiles: *const bf_tile,
    count: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let tiles = items(tiles, count)?.iter().map(|tile| tile.to_core());
            tiles.clone().try_for_each(|tile| tile.map(drop))?;
            Ok(predict::apply_tiles(&mut World::open(world), tiles.flatten())?)
        })
    }
}
