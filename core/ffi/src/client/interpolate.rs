//! The picture between two frames.

use bitfall::Scalar;
use bitfall::frame::{Frame, FrameError};
use bitfall::interpolate::{Blend, Curve};

use crate::frame::values::{Item, bf_frame, bf_frame_body};
use crate::number::bf_scalar;
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_SHORT_BUFFER, Fault, Result, attempt, bf_status};

/// The path that a body takes between two frames.
pub type bf_curve = u32;
/// A straight line at a steady speed.
pub const BF_CURVE_LINEAR: bf_curve = 0;
/// A cubic that meets both frames' velocities.
pub const BF_CURVE_HERMITE: bf_curve = 1;

pub(super) fn curve_of(curve: bf_curve) -> Result<Curve> {
    match curve {
        BF_CURVE_LINEAR => Ok(Curve::Linear),
        BF_CURVE_HERMITE => Ok(Curve::Hermite),
        _ => Err(Fault::Range("curve")),
    }
}

/// A frame with no lists, and its checked bodies.
unsafe fn open<'a>(frame: *const bf_frame) -> Result<(Frame<'a>, &'a [bf_frame_body])> {
    // SAFETY: the caller keeps the header's rules for pointers.
    let (frame, bodies) =
        unsafe { read(frame).and_then(|f| Ok((f, items(f.bodies, f.bodies_length)?))) }?;
    let mut last = None;
    for body in bodies {
        let id = body.to_core()?.id;
        if last.replace(id) >= Some(id) {
            return Err(FrameError::Unsorted { id }.into());
        }
    }
    Ok((Frame::default().with_header(frame.header()?), bodies))
}

/// Blends a body at a time, so that no room is needed for frames in the core's layout.
unsafe fn blend(
    (older, newer): (*const bf_frame, *const bf_frame),
    instant: &dyn for<'a> Fn(Frame<'a>, Frame<'a>) -> Blend<'a>,
    curve: bf_curve,
    (bodies, capacity): (*mut bf_frame_body, usize),
) -> bf_status {
    attempt(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let ((older, before), (newer, after), out) =
            unsafe { (open(older)?, open(newer)?, Out::array(bodies, capacity)?) };
        let curve = curve_of(curve)?;
        if capacity < after.len() {
            return Err(BF_ERROR_SHORT_BUFFER.into());
        }
        out.fill(after.iter().filter_map(|body| {
            let place = before.binary_search_by_key(&body.id, |body| body.id).ok();
            let from = place.and_then(|place| before.get(place)?.to_core().ok());
            let to = [body.to_core().ok()?];
            let blend = instant(older.with_bodies(from.as_slice()), newer.with_bodies(&to));
            blend.with_curve(curve).bodies().next().as_ref().map(bf_frame_body::of)
        }));
        Ok(())
    })
}

/// Writes every body of `newer` as it is at `fraction` of the way, which is clamped to 0..1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_interpolate(
    older: *const bf_frame,
    newer: *const bf_frame,
    fraction: bf_scalar,
    curve: bf_curve,
    bodies: *mut bf_frame_body,
    capacity: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        blend(
            (older, newer),
            &|a, b| Blend::at_fraction(a, b, Scalar::from_raw(fraction)),
            curve,
            (bodies, capacity),
        )
    }
}

/// As `bf_interpolate`, at a time on the frames' own clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_interpolate_at(
    older: *const bf_frame,
    newer: *const bf_frame,
    time_ms: u32,
    curve: bf_curve,
    bodies: *mut bf_frame_body,
    capacity: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        blend((older, newer), &|a, b| Blend::at_time(a, b, time_ms), curve, (bodies, capacity))
    }
}
