//! Smooth motion from frames that come late, twice, out of order or never.

use core::ffi::c_void;
use core::iter;

use bitfall::frame::Slices;
use bitfall::playback::{Playback, Settings};

use super::interpolate::{BF_CURVE_LINEAR, bf_curve, curve_of};
use super::receiver::{arrival_of, bf_arrival, bf_received};
use crate::block::{Resident, with};
use crate::frame::room::{Stage, bf_room, settle};
use crate::frame::values::bf_frame;
use crate::number::{bf_bool, unused};
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_NO_FRAME, bf_status};

/// A buffer of frames, and a clock that plays them a little behind their arrival.
pub struct bf_playback {
    core: Playback<Slices<'static>>,
    stage: Stage,
}

impl Resident for bf_playback {
    const KIND: u8 = 5;
}

/// The choices that playback leaves to you.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_playback_settings {
    /// The delay is at least this, and at least two send intervals.
    pub min_delay_ms: u32,
    /// Jitter and loss raise the delay no further than this.
    pub max_delay_ms: u32,
    /// The path between two frames.
    pub curve: bf_curve,
    /// Zero.
    pub reserved: [u32; 5],
}

/// What to draw. Its lists last until the playback is next used.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_view {
    /// Whether it stands at the newest frame, waiting for another.
    pub stalled: bf_bool,
    /// The delay that playback is steering for.
    pub delay_ms: u32,
    /// Zero.
    pub reserved: [u32; 4],
    /// The time shown, its bodies and particles, and the events that fell due. All else is the
    /// newest frame's.
    pub frame: bf_frame,
}

/// A delay of 0 to 450 ms, and straight lines.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_playback_settings() -> bf_playback_settings {
    let Settings { min_delay_ms, max_delay_ms, .. } = Settings::DEFAULT;
    bf_playback_settings { min_delay_ms, max_delay_ms, curve: BF_CURVE_LINEAR, reserved: [0; 5] }
}

/// Makes playback with the default settings in a block of `BF_ROOM_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    playback: *mut *mut bf_playback,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        settle((block, size), room, 3, playback, |shelf, stage| bf_playback {
            core: Playback::new(shelf).with_max_tiles(stage.max_tiles()),
            stage,
        })
    }
}

/// Changes the settings. New delays take effect with the next frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_configure(
    playback: *mut bf_playback,
    settings: *const bf_playback_settings,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(playback, |playback| {
            let (given, settings) = (read(settings)?, &mut playback.core.settings);
            unused(&given.reserved)?;
            settings.curve = curve_of(given.curve)?;
            (settings.min_delay_ms, settings.max_delay_ms) =
                (given.min_delay_ms, given.max_delay_ms);
            Ok(())
        })
    }
}

/// As `bf_receiver_receive`, for a frame that arrived at `now_ms`. Of its lists, it gives only
/// the tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_receive(
    playback: *mut bf_playback,
    bytes: *const u8,
    length: usize,
    now_ms: u32,
    received: *mut bf_received,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(playback, |bf_playback { core, stage }| {
            let (out, bytes) = (Out::required(received)?, items(bytes, length)?);
            let received = core.receive(bytes, now_ms)?;
            out.give(bf_received::of(received, None, core.ack(), stage))
        })
    }
}

/// Keeps a frame that came in a format of your own, and that you numbered. `arrival` is
/// optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_insert(
    playback: *mut bf_playback,
    frame: *const bf_frame,
    now_ms: u32,
    arrival: *mut bf_arrival,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(playback, |bf_playback { core, stage }| {
            Out::optional(arrival)?.give(arrival_of(core.insert(&stage.import(frame)?.0, now_ms)?))
        })
    }
}

/// Advances to `now_ms` and gives what to draw, or `BF_ERROR_NO_FRAME` before the first frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_view(
    playback: *mut bf_playback,
    now_ms: u32,
    view: *mut bf_view,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(playback, |bf_playback { core, stage }| {
            let (out, delay_ms) = (Out::required(view)?, core.delay_ms());
            let view = core.view(now_ms).ok_or(BF_ERROR_NO_FRAME)?;
            let mut shown = view
                .newest
                .with_bodies(view.bodies)
                .with_particles(view.particles)
                .with_events(view.events);
            shown.header.time_ms = view.time_ms;
            let frame = stage.export(&shown, iter::empty());
            out.give(bf_view { stalled: view.stalled.into(), delay_ms, reserved: [0; 4], frame })
        })
    }
}
