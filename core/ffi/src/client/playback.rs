//! Smooth motion from frames that come late, twice, out of order or never.

use core::ffi::c_void;
use core::iter;

use bitfall::frame::{Frame, Received, Slices};
use bitfall::playback::{Playback, Settings};

use super::interpolate::{BF_CURVE_LINEAR, bf_curve, curve_of};
use super::receiver::bf_received;
use crate::block::{Resident, with};
use crate::frame::room::{Stage, bf_room, settle};
use crate::frame::values::{bf_exact, bf_frame, bf_frame_body, bf_frame_event, bf_frame_particle};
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

/// What a client predicts its own body from: the newest frame, with no delay.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_newest {
    /// Its number.
    pub number: u32,
    /// The sender's clock.
    pub time_ms: u32,
    /// The simulation's tick.
    pub tick: u32,
    /// The sequence number of the last steer applied, or 0.
    pub steer: u32,
    /// Zero.
    pub reserved: [u32; 8],
    /// The unrounded motion of the bodies that the client predicts.
    pub exact: *const bf_exact,
    /// How many.
    pub exact_length: usize,
}

/// What to draw. Its lists last until the playback is next used.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_view {
    /// The instant shown, on the sender's clock.
    pub time_ms: u32,
    /// Whether it stands at the newest frame, waiting for another.
    pub stalled: bf_bool,
    /// The delay that playback is steering for.
    pub delay_ms: u32,
    /// Zero.
    pub reserved: [u32; 13],
    /// The bodies at that instant, in order of id.
    pub bodies: *const bf_frame_body,
    /// How many.
    pub bodies_length: usize,
    /// The particles of the frame that it is heading for.
    pub particles: *const bf_frame_particle,
    /// How many.
    pub particles_length: usize,
    /// The events that have fallen due since the last view. Each is handed out once.
    pub events: *const bf_frame_event,
    /// How many.
    pub events_length: usize,
    /// The newest frame.
    pub newest: bf_newest,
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
        settle((block, size), room, 3, playback, |slices, stage| bf_playback {
            core: Playback::new(slices).with_max_tiles(stage.max_tiles()),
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

/// Checks and keeps a frame that arrived at `now_ms`.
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
            let Received { header, arrival, tiles, .. } = core.receive(bytes, now_ms)?;
            let frame = stage.export(&Frame::default().with_header(header), tiles);
            out.give(bf_received::of(arrival, core.ack(), &frame))
        })
    }
}

/// Keeps a frame that came in a format of your own, and that you numbered. Its tiles are
/// yours to apply. `received` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_playback_insert(
    playback: *mut bf_playback,
    frame: *const bf_frame,
    now_ms: u32,
    received: *mut bf_received,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(playback, |bf_playback { core, stage }| {
            let (out, (frame, _)) = (Out::optional(received)?, stage.import(frame)?);
            let arrival = core.insert(&frame, now_ms)?;
            out.give(bf_received::of(arrival, core.ack(), &bf_frame::of(&frame.header)))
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
            let shown = view
                .newest
                .with_bodies(view.bodies)
                .with_particles(view.particles)
                .with_events(view.events);
            let frame = stage.export(&shown, iter::empty());
            let bf_frame { number, time_ms, tick, steer, exact, exact_length, .. } = frame;
            out.give(bf_view {
                time_ms: view.time_ms,
                stalled: view.stalled.into(),
                delay_ms,
                reserved: [0; 13],
                bodies: frame.bodies,
                bodies_length: frame.bodies_length,
                particles: frame.particles,
                particles_length: frame.particles_length,
                events: frame.events,
                events_length: frame.events_length,
                newest: bf_newest {
                    number,
                    time_ms,
                    tick,
                    steer,
                    reserved: [0; 8],
                    exact,
                    exact_length,
                },
            })
        })
    }
}
