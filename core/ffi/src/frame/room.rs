//! Room for frames in a block, in the core's layout and in that of C.

use core::ffi::c_void;

use bitfall::frame::{
    Buffers, COUNT_MAX, Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, Section,
    Slices, Slot, Tile,
};

use super::values::{
    Item, bf_exact, bf_frame, bf_frame_body, bf_frame_event, bf_frame_particle, bf_tile,
};
use crate::block::{self, Resident, Rest};
use crate::number::{to_size, unused};
use crate::pointer::{Out, items, read};
use crate::status::{BF_ERROR_SHORT_BLOCK, Fault, Result, attempt, bf_status};

/// What a sender, receiver or playback takes of its block before any frame.
pub const BF_ROOM_BASE_BYTES: usize = 2048;
/// The unit in which their frames are measured.
pub const BF_ITEM_BYTES: usize = 40;

const _: () = {
    assert!(size_of::<Slot>() <= 2 * BF_ITEM_BYTES && size_of::<FrameBody>() <= 2 * BF_ITEM_BYTES);
    assert!(
        size_of::<FrameParticle>() <= BF_ITEM_BYTES && size_of::<FrameEvent>() <= BF_ITEM_BYTES
    );
    assert!(size_of::<Exact>() <= BF_ITEM_BYTES && size_of::<Tile>() <= BF_ITEM_BYTES);
    // What is left of three frames holds the layout of C.
    assert!(
        size_of::<bf_frame_body>() <= 4 * BF_ITEM_BYTES && size_of::<bf_tile>() <= BF_ITEM_BYTES
    );
    assert!(size_of::<bf_frame_particle>() <= 2 * BF_ITEM_BYTES);
    assert!(
        size_of::<bf_frame_event>() <= 2 * BF_ITEM_BYTES
            && size_of::<bf_exact>() <= 2 * BF_ITEM_BYTES
    );
};

/// How many frames are kept, and the most that each may list.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_room {
    /// At least 1 for a sender, 2 for a receiver and 3 for playback.
    pub frames: u32,
    /// Bodies.
    pub bodies: u32,
    /// Particles.
    pub particles: u32,
    /// Events.
    pub events: u32,
    /// Exact motions.
    pub exact: u32,
    /// Terrain tiles. A connection sends up to 128 in a frame.
    pub tiles: u32,
    /// Zero.
    pub reserved: [u32; 6],
}

impl bf_room {
    pub(crate) fn bytes(&self) -> Result<u64> {
        unused(&self.reserved)?;
        let counts =
            [self.frames, self.bodies, self.particles, self.events, self.exact, self.tiles];
        if counts.iter().any(|&count| count as usize > COUNT_MAX) {
            return Err(Fault::Range("room"));
        }
        let [frames, bodies, particles, events, exact, tiles] = counts.map(u64::from);
        // The three further frames pay for the `Stage`.
        let units = (frames + 3) * (2 + 2 * bodies + particles + events + exact) + 2 * tiles;
        Ok(BF_ROOM_BASE_BYTES as u64 + units * BF_ITEM_BYTES as u64)
    }

    pub(crate) fn slices(&self, rest: &mut Rest) -> Option<Slices<'static>> {
        let all = |count: u32| (self.frames as usize).saturating_mul(count as usize);
        Some(Buffers {
            slots: rest.take(all(1), Slot::EMPTY)?,
            bodies: rest.take(all(self.bodies), FrameBody::default())?,
            particles: rest.take(all(self.particles), FrameParticle::default())?,
            events: rest.take(all(self.events), FrameEvent::default())?,
            exact: rest.take(all(self.exact), Exact::default())?,
        })
    }
}

/// Makes a sender, receiver or playback, which needs at least `fewest` frames.
pub(crate) unsafe fn settle<T: Resident>(
    block: (*mut c_void, usize),
    room: *const bf_room,
    fewest: u32,
    handle: *mut *mut T,
    build: impl FnOnce(Slices<'static>, Stage) -> T,
) -> bf_status {
    const { assert!(block::head_bytes::<T>() <= BF_ROOM_BASE_BYTES) };
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let room = read(room)?;
        if room.frames < fewest {
            return Err(Fault::Range("frames"));
        }
        block::settle(block, room.bytes()?, handle, |rest| {
            let (slices, stage) =
                room.slices(rest).zip(Stage::new(&room, rest)).ok_or(BF_ERROR_SHORT_BLOCK)?;
            Ok(build(slices, stage))
        })
    })
}

/// One list of a frame, in both layouts.
struct List<T: Item + 'static> {
    core: &'static mut [T::Core],
    c: &'static mut [T],
}

impl<T: Item> List<T> {
    fn new(count: u32, rest: &mut Rest) -> Option<Self> {
        let count = count as usize;
        Some(Self {
            core: rest.take(count, T::Core::default())?,
            c: rest.take(count, T::default())?,
        })
    }

    /// The caller's list in the core's layout.
    unsafe fn import(
        &mut self,
        start: *const T,
        len: usize,
        section: Section,
    ) -> Result<&[T::Core]> {
        let (needed, room) = (len.try_into().unwrap_or(u32::MAX), self.core.len() as u32);
        let list = self.core.get_mut(..len).ok_or(FrameError::StorageTooSmall {
            section,
            needed,
            room,
        })?;
        // SAFETY: the caller vouches for its list, which may be `self.c` but never `self.core`.
        for (to, from) in list.iter_mut().zip(unsafe { items(start, len) }?) {
            *to = from.to_core()?;
        }
        Ok(list)
    }

    fn export(&mut self, list: impl Iterator<Item = T::Core>) -> (*const T, usize) {
        let len = self.c.iter_mut().zip(list).map(|(to, from)| *to = T::of(&from)).count();
        (self.c.as_ptr(), len)
    }
}

/// Where one frame passes between the two layouts.
pub(crate) struct Stage {
    bodies: List<bf_frame_body>,
    particles: List<bf_frame_particle>,
    events: List<bf_frame_event>,
    exact: List<bf_exact>,
    tiles: List<bf_tile>,
}

impl Stage {
    fn new(room: &bf_room, rest: &mut Rest) -> Option<Self> {
        Some(Self {
            bodies: List::new(room.bodies, rest)?,
            particles: List::new(room.particles, rest)?,
            events: List::new(room.events, rest)?,
            exact: List::new(room.exact, rest)?,
            tiles: List::new(room.tiles, rest)?,
        })
    }

    pub(crate) unsafe fn import(&mut self, frame: *const bf_frame) -> Result<(Frame<'_>, &[Tile])> {
        // SAFETY: the caller keeps the header's rules for pointers.
        unsafe {
            let c = read(frame)?;
            let frame = Frame::default()
                .with_header(c.header()?)
                .with_bodies(self.bodies.import(c.bodies, c.bodies_length, Section::Bodies)?)
                .with_particles(self.particles.import(
                    c.particles,
                    c.particles_length,
                    Section::Particles,
                )?)
                .with_events(self.events.import(c.events, c.events_length, Section::Events)?)
                .with_exact(self.exact.import(c.exact, c.exact_length, Section::Exact)?);
            Ok((frame, self.tiles.import(c.tiles, c.tiles_length, Section::Tiles)?))
        }
    }

    pub(crate) fn max_tiles(&self) -> usize {
        self.tiles.c.len()
    }

    /// A frame whose lists lie here, until the next one is exported.
    pub(crate) fn export(
        &mut self,
        frame: &Frame<'_>,
        tiles: impl Iterator<Item = Tile>,
    ) -> bf_frame {
        let mut c = bf_frame::of(&frame.header);
        (c.bodies, c.bodies_length) = self.bodies.export(frame.bodies.iter().copied());
        (c.particles, c.particles_length) = self.particles.export(frame.particles.iter().copied());
        (c.events, c.events_length) = self.events.export(frame.events.iter().copied());
        (c.exact, c.exact_length) = self.exact.export(frame.exact.iter().copied());
        (c.tiles, c.tiles_length) = self.tiles.export(tiles);
        c
    }
}

/// Gives the size of the block of a sender, receiver or playback: `BF_ROOM_BYTES` at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_room_bytes(room: *const bf_room, bytes: *mut usize) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(bytes)?.give(to_size(read(room)?.bytes()?)?) })
}
