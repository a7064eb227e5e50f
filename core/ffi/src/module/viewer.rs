//! Playback that blends straight into columns, and keeps a client's world up to date.

use core::ffi::c_void;

use bitfall::frame::{FrameBody, Slices};
use bitfall::playback::Playback;
use bitfall::{Angle, BodyId, World, predict};

use super::columns::{Table, pixels, radians};
use crate::block::{self, Resident, resident, with};
use crate::frame::room::bf_room;
use crate::frame::values::{Item, bf_frame_body, bf_frame_event};
use crate::online::predictor::bf_predictor;
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_NO_FRAME, BF_ERROR_SHORT_BLOCK, Fault, attempt, bf_status};
use crate::world::bf_world;
use crate::world::body::{body_id, packed};

struct Viewer {
    playback: Playback<Slices<'static>>,
    /// Those of the last view, at the front.
    events: &'static mut [bf_frame_event],
    frames: u32,
}

impl Resident for Viewer {
    const KIND: u8 = 24;
}

/// Makes a viewer in a block of `BF_ROOM_BYTES`. The delays are the start of `bf_playback_settings`.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_viewer_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    delays_ms: *const [u32; 2],
    viewer: *mut *mut Viewer,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (room, [least, most]) = (read(room)?, read(delays_ms)?);
        if room.frames < 3 {
            return Err(Fault::Range("frames"));
        }
        block::settle((block, size), room.bytes()?, viewer, |rest| {
            let lists =
                room.slices(rest).zip(rest.take(room.events as usize, bf_frame_event::default()));
            let (frames, events) = lists.ok_or(BF_ERROR_SHORT_BLOCK)?;
            let mut playback = Playback::new(frames);
            (playback.settings.min_delay_ms, playback.settings.max_delay_ms) = (least, most);
            Ok(Viewer { playback, events, frames: room.frames })
        })
    })
}

/// Keeps a frame, and puts its tiles into `world`. Gives the number to acknowledge, and whether the
/// frame had terrain.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_viewer_receive(
    viewer: *mut Viewer,
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
    now_ms: u32,
    ack: *mut u32,
    paints: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(viewer, |Viewer { playback, .. }| {
            let mut world = World::open(resident(world)?);
            let tiles = playback.receive(items(bytes, length)?, now_ms)?.tiles;
            Out::required(paints)?.give((tiles.len() > 0).into())?;
            predict::apply_tiles(&mut world, tiles)?;
            Out::required(ack)?.give(playback.ack())
        })
    }
}

/// Writes the view's columns, and into `head`: its time, whether it has stalled, the delay, the
/// counts of bodies, particles and events, and the row of the predicted body or -1.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_viewer_view(
    viewer: *mut Viewer,
    predictor: *mut bf_predictor,
    world: *mut bf_world,
    now_ms: u32,
    bodies: *mut f64,
    body_rows: usize,
    particles: *mut f64,
    particle_rows: usize,
    head: *mut [u32; 7],
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(viewer, |Viewer { playback, events, .. }| {
            let (table, delay_ms) = (Table::new(bodies, body_rows)?, playback.delay_ms());
            let (view, older, fraction) =
                playback.view_unblended(now_ms).ok_or(BF_ERROR_NO_FRAME)?;
            blend(&table, older, view.bodies, fraction.to_f64());

            let mut own = u32::MAX;
            let bf_predictor(predictor) = resident(predictor)?;
            if let Some((id, at)) = predictor.server_body().zip(predictor.position())
                && let Ok(row) = view.bodies.binary_search_by_key(&id.index, |body| body.id)
                && let Some(body) =
                    view.bodies.get(row).filter(|body| body.generation == id.generation)
            {
                let world = World::read(resident(world)?);
                let angle = predictor
                    .body()
                    .and_then(|id| world.body(id).ok())
                    .map_or(body.angle, |it| it.angle);
                table.set(row, [pixels(at.x), pixels(at.y), radians(angle)], words(body));
                own = row as u32;
            }

            let table = Table::new(particles, particle_rows)?;
            for (row, it) in view.particles.iter().enumerate() {
                table.set(
                    row,
                    [pixels(it.position.x), pixels(it.position.y), it.alpha.to_f64()],
                    [it.tag.into()],
                );
            }
            events.iter_mut().zip(view.events).for_each(|(to, from)| *to = Item::of(from));
            let [bodies, particles, events] =
                [view.bodies.len(), view.particles.len(), view.events.len()]
                    .map(|count| count as u32);
            Out::required(head)?.give([
                view.time_ms,
                view.stalled.into(),
                delay_ms,
                bodies,
                particles,
                events,
                own,
            ])
        })
    }
}

#[inline(always)]
fn words(body: &FrameBody) -> [u32; 3] {
    let id = packed(BodyId { index: body.id, generation: body.generation });
    [id, body.flags.into(), u32::from_le_bytes(body.user)]
}

/// The core's linear blend, without its rounding to fixed point.
fn blend(table: &Table<3, 3>, mut older: &[FrameBody], newer: &[FrameBody], fraction: f64) {
    let way = |from: f64, to: f64| from + (to - from) * fraction;
    for (row, new) in newer.iter().enumerate() {
        while let [old, rest @ ..] = older
            && old.id < new.id
        {
            older = rest;
        }
        let mark = |body: &FrameBody| (body.id, body.generation, body.teleports);
        let old = older.first().filter(|old| mark(old) == mark(new)).unwrap_or(new);
        let turn = radians(Angle::from_raw(new.angle.raw().wrapping_sub(old.angle.raw())));
        let x = way(pixels(old.position.x), pixels(new.position.x));
        let y = way(pixels(old.position.y), pixels(new.position.y));
        table.set(row, [x, y, radians(old.angle) + turn * fraction], words(new));
    }
}

/// Writes the first events of the last view.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_viewer_events(
    viewer: *mut Viewer,
    events: *mut bf_frame_event,
    count: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(viewer, |viewer| {
            Out::array(events, count).map(|out| _ = out.fill(viewer.events.iter().copied()))
        })
    }
}

/// Gives a body as the newest frame that lists it has it, or else one with no name.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_viewer_body(
    viewer: *mut Viewer,
    id: u32,
    body: *mut bf_frame_body,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(viewer, |Viewer { playback, frames, .. }| {
            let (id, ack) = (body_id(id), playback.ack());
            let numbers = (ack.saturating_sub(2 * *frames)..=ack).rev();
            let mut listed =
                numbers.filter_map(|number| playback.receiver().frame(number)?.body(id.index));
            let found = listed.find(|body| body.generation == id.generation);
            Out::required(body)?.give(found.map(Item::of).unwrap_or_default())
        })
    }
}
