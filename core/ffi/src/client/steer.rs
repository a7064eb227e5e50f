//! A player's steering, from a pointer or keys to the server.

use core::ffi::c_char;

use bitfall::steer::{self, Input, Keys, Outbox, Steer};
use bitfall::{Scalar, Share};

use crate::frame::messages::bf_steer;
use crate::number::{bf_scalar, bf_share, bf_vec2};
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_SHORT_BUFFER, attempt, bf_status};

/// A set of held keys, a bit for each.
pub type bf_keys = u32;
/// The up arrow.
pub const BF_KEY_UP: bf_keys = 1;
/// The left arrow.
pub const BF_KEY_LEFT: bf_keys = 2;
/// The down arrow.
pub const BF_KEY_DOWN: bf_keys = 4;
/// The right arrow.
pub const BF_KEY_RIGHT: bf_keys = 8;
/// W.
pub const BF_KEY_W: bf_keys = 16;
/// A.
pub const BF_KEY_A: bf_keys = 32;
/// S.
pub const BF_KEY_S: bf_keys = 64;
/// D.
pub const BF_KEY_D: bf_keys = 128;

/// A dead zone that suits a finger or a mouse: the share 1/16.
pub const BF_DEAD_ZONE: bf_share = 134217728;

const _: () = {
    assert!(BF_DEAD_ZONE == steer::DEAD_ZONE.raw());
    assert!(BF_KEY_UP == Keys::UP.bits() as u32);
    assert!(BF_KEY_LEFT == Keys::LEFT.bits() as u32);
    assert!(BF_KEY_DOWN == Keys::DOWN.bits() as u32);
    assert!(BF_KEY_RIGHT == Keys::RIGHT.bits() as u32);
    assert!(BF_KEY_W == Keys::W.bits() as u32);
    assert!(BF_KEY_A == Keys::A.bits() as u32);
    assert!(BF_KEY_S == Keys::S.bits() as u32);
    assert!(BF_KEY_D == Keys::D.bits() as u32);
};

/// The steering vector of a drag: nothing within the `dead_zone` share of `reach`, and then rising
/// evenly to length 1 at `reach`.
#[unsafe(no_mangle)]
pub extern "C" fn bf_steer_from_drag(
    offset: bf_vec2,
    reach: bf_scalar,
    dead_zone: bf_share,
) -> bf_vec2 {
    let drag = Input::Drag { offset: offset.into(), reach: Scalar::from_raw(reach) };
    steer::vector(drag, Share::from_raw(dead_zone)).into()
}

/// The steering vector of held keys.
#[unsafe(no_mangle)]
pub extern "C" fn bf_steer_from_keys(keys: bf_keys) -> bf_vec2 {
    steer::vector(Input::Keys(Keys::from_bits(keys as u8)), Share::ZERO).into()
}

/// Gives the bit of a browser's key code, such as `ArrowUp` or `KeyW`, or 0 for any other key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_key_from_code(
    code: *const c_char,
    length: usize,
    key: *mut bf_keys,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let code = str::from_utf8(items(code.cast(), length)?).unwrap_or_default();
        Out::required(key)?.give(Keys::from_code(code).bits().into())
    })
}

/// The steer after that of number `last`, which is 0 at first. Its vector is the one that the
/// server will apply.
#[unsafe(no_mangle)]
pub extern "C" fn bf_steer_next(last: u32, vector: bf_vec2, ack: u32) -> bf_steer {
    Outbox::after(last).next(vector.into(), ack).into()
}

/// Writes the `BF_STEER_MAX_BYTES` of a steer, with its vector and sequence number clamped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_steer_encode(
    steer: *const bf_steer,
    bytes: *mut u8,
    capacity: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let wire = read(steer)?.to_core()?.to_bytes();
        if capacity < wire.len() {
            return Err(BF_ERROR_SHORT_BUFFER.into());
        }
        Out::array(bytes, capacity)?.fill(wire);
        Ok(())
    })
}

/// Reads a steer, and clamps its vector whatever the client sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_steer_parse(
    bytes: *const u8,
    length: usize,
    steer: *mut bf_steer,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(steer)?.give(Steer::parse(items(bytes, length)?)?.into()) })
}
