//! Which tiles a client still needs.
//!
//! A mirror holds the terrain as last seen. A tile in which the world differs from it becomes
//! *due*, and due tiles take turns in the frames. Each sending is noted as a *flight*, which a change
//! to its tile makes void. A tile is due until the frame of one of its flights is acknowledged. So
//! a client has the mirror's tile wherever none is due.

use crate::client::frame::storage::fill;
use crate::client::frame::{TILE_SIDE, Tile, TileMap};
use crate::terrain::PixelBox;
use crate::{Mask, Scalar, Vec2, WorldRef};

/// The most tiles in a frame, which pass over the stack.
pub(super) const TILES_A_FRAME: usize = 128;
/// The most flights. At that count no more tiles are sent until the client answers.
const IN_FLIGHT: usize = 2048;
/// How many bytes each frame compares besides those that the world says have changed. That also
/// catches up with a world whose storage was swapped for another.
const PATROL_BYTES: usize = 1 << 15;
/// Tiles within this many of the client's body go first.
const NEAR: usize = 16;

/// A frame's number and a tile's index.
type Flight = [u8; 8];

/// The tiles in a row, and in all.
const fn tile_counts(width: u16, height: u16) -> (usize, usize) {
    let across = (width as usize).div_ceil(TILE_SIDE);
    (across, across * (height as usize).div_ceil(TILE_SIDE))
}

/// The bytes that a [`Connection`](super::Connection) needs to send terrain of this size: those of
/// its mask, two bits for each tile, and at most 16 KiB more.
pub const fn terrain_bytes(width: u16, height: u16) -> usize {
    let tiles = tile_counts(width, height).1;
    // As many full frames fit, whatever the size.
    let flights = if tiles < TILES_A_FRAME { IN_FLIGHT / TILES_A_FRAME * tiles } else { IN_FLIGHT };
    Mask::byte_len(width, height) + 2 * tiles.div_ceil(8) + flights * size_of::<Flight>()
}

/// The book-keeping that has a fixed size.
#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub(super) size: (u16, u16),
    /// The world's count of changes when it was last compared.
    seen: Option<u32>,
    pub(super) due: usize,
    in_flight: usize,
    /// The tile that the search for due ones goes on from.
    next_tile: usize,
    /// How many of the tiles last taken went ahead of that search.
    out_of_turn: usize,
    /// The first row of the next patrol.
    next_row: i32,
}

impl Ledger {
    /// For a client that holds `terrain`, of this size, or nothing solid if that is empty. `bytes`
    /// are [`terrain_bytes`] or more.
    pub(super) fn new(size: (u16, u16), terrain: &[u8], bytes: &mut [u8]) -> Self {
        let bytes = bytes.get_mut(..terrain_bytes(size.0, size.1)).unwrap_or_default();
        // Only read, where it can be: fresh pages of a large world then stay unmapped.
        for page in bytes.chunks_mut(4096).filter(|page| page.iter().fold(0, |a, b| a | b) != 0) {
            page.fill(0);
        }
        bytes.iter_mut().zip(terrain).for_each(|(to, from)| *to = *from);
        Self { size, seen: None, due: 0, in_flight: 0, next_tile: 0, out_of_turn: 0, next_row: 0 }
    }

    pub(super) fn open<'a>(&'a mut self, bytes: &'a mut [u8]) -> Ground<'a> {
        let (width, height) = self.size;
        let (across, tiles) = tile_counts(width, height);
        let mut rest = bytes.get_mut(..terrain_bytes(width, height)).unwrap_or_default();
        let mirror = rest.split_off_mut(..Mask::byte_len(width, height)).unwrap_or_default();
        let [due, unsent] =
            [(); 2].map(|()| rest.split_off_mut(..tiles.div_ceil(8)).unwrap_or_default());
        Ground {
            ledger: self,
            across: across.max(1),
            mirror,
            due,
            unsent,
            flights: rest.as_chunks_mut().0,
        }
    }
}

/// A ledger with its bytes.
pub(super) struct Ground<'a> {
    ledger: &'a mut Ledger,
    across: usize,
    mirror: &'a mut [u8],
    /// A bit for each tile, row by row.
    due: &'a mut [u8],
    /// The same for those that have changed since they were last sent.
    unsent: &'a mut [u8],
    /// Oldest first.
    flights: &'a mut [Flight],
}

impl Ground<'_> {
    /// Brings the mirror up to date with a world of its size.
    pub(super) fn observe(&mut self, world: &WorldRef<'_>) {
        let (terrain, (width, height)) = (world.terrain(), self.ledger.size);
        let rows = (PATROL_BYTES / usize::from(width.div_ceil(8)).max(1)) as i32;
        let (all, top) = (PixelBox::of_size(width, height), self.ledger.next_row);
        let patrol = PixelBox { top, bottom: top + rows - 1, ..all };
        for area in world.changed_since(self.ledger.seen).chain([patrol]) {
            self.compare(terrain, area.clipped(all));
        }
        self.ledger.next_row = if patrol.bottom < all.bottom { patrol.bottom + 1 } else { 0 };
        self.ledger.seen = Some(world.memory.header.history.terrain);
        let unsent = &*self.unsent;
        retain(self.flights, &mut self.ledger.in_flight, |_, tile| !is_set(unsent, tile));
    }

    /// An empty `terrain` is all free.
    fn compare(&mut self, terrain: Mask<'_>, area: PixelBox) {
        let stride = usize::from(self.ledger.size.0.div_ceil(8));
        let (left, right) = (area.left as usize / 8, area.right as usize / 8);
        for y in (area.top..=area.bottom).map(|y| y as usize) {
            let span = y * stride + left..y * stride + right + 1;
            let Some(old) = self.mirror.get_mut(span.clone()) else { return };
            let new = terrain.bytes().get(span).unwrap_or_default();
            if old == new {
                continue;
            }
            for (at, old) in old.iter_mut().enumerate() {
                let new = new.get(at).copied().unwrap_or(0);
                if *old != new {
                    *old = new;
                    let tile = y / TILE_SIDE * self.across + (left + at) / (TILE_SIDE / 8);
                    self.ledger.due += usize::from(turn(self.due, tile, true));
                    turn(self.unsent, tile, true);
                }
            }
        }
    }

    /// Fills the front of `tiles` with due ones, and counts them: first those `near` a place, then
    /// the next in turn.
    pub(super) fn take(&mut self, near: Option<Vec2>, tiles: &mut [Tile]) -> usize {
        let Self { ledger, across, mirror, due, flights, .. } = self;
        let wanted = ledger.due.min(flights.len() - ledger.in_flight);
        let map = TileMap::new(ledger.size.0, ledger.size.1, &**mirror);
        let Some(map) = map.ok().filter(|_| wanted > 0) else { return 0 };
        let (across, due, next) = (*across, &**due, ledger.next_tile);
        let around = |at: Scalar| {
            let tile = at.floor().max(0) as usize / TILE_SIDE;
            tile.saturating_sub(NEAR)..tile + NEAR + 1
        };
        let (columns, rows) = near.map_or((0..0, 0..0), |near| (around(near.x), around(near.y)));
        let nearby = rows
            .clone()
            .flat_map(|y| y * across + columns.start..y * across + columns.end.min(across));
        let is_due = |at: &usize| is_set(due, *at);
        let nearby = nearby.filter(is_due);
        ledger.out_of_turn = nearby.clone().count();
        let from = |first: usize| {
            let bytes = due.iter().enumerate().skip(first / 8).filter(|(_, bits)| **bits != 0);
            bytes.flat_map(|(at, _)| 8 * at..8 * at + 8).filter(move |&at| at >= first)
        };
        let far = from(next).chain(from(0).take_while(|&at| at < next)).filter(is_due);
        let far =
            far.filter(|at| !(columns.contains(&(at % across)) && rows.contains(&(at / across))));
        let found = nearby.chain(far).take(wanted);
        fill(tiles, found.map(|at| map.tile((at % across) as u16, (at / across) as u16))) as usize
    }

    /// Notes that frame `number` held these, the first of the tiles taken.
    pub(super) fn settle(&mut self, sent: &[Tile], number: u32) {
        let Self { ledger, across, unsent, flights, .. } = self;
        let index = |tile: &Tile| usize::from(tile.y) * *across + usize::from(tile.x);
        for (tile, flight) in sent.iter().zip(flights.iter_mut().skip(ledger.in_flight)) {
            *flight = (u64::from(number) << 32 | index(tile) as u64).to_le_bytes();
            ledger.in_flight += 1;
            turn(unsent, index(tile), false);
        }
        if let Some([.., last]) = sent.get(ledger.out_of_turn..) {
            ledger.next_tile = index(last) + 1;
        }
    }

    /// Notes that frame `number` was the client's newest, so that it took that frame's tiles. Of
    /// earlier frames that it has not named, nothing more will be learnt.
    pub(super) fn acknowledge(&mut self, number: u32) {
        let Self { ledger, due, flights, .. } = self;
        retain(flights, &mut ledger.in_flight, |frame, tile| {
            ledger.due -= usize::from(frame == number && turn(due, tile, false));
            frame > number
        });
    }
}

/// Keeps those of the first `len` flights for whose frame and tile `keep` is true.
fn retain(flights: &mut [Flight], len: &mut usize, mut keep: impl FnMut(u32, usize) -> bool) {
    for at in 0..core::mem::take(len) {
        let Some(&flight) = flights.get(at) else { break };
        let both = u64::from_le_bytes(flight);
        if keep((both >> 32) as u32, both as u32 as usize)
            && let Some(place) = flights.get_mut(*len)
        {
            (*place, *len) = (flight, *len + 1);
        }
    }
}

fn is_set(bits: &[u8], index: usize) -> bool {
    bits.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
}

/// Sets or clears a bit, and returns whether that changed it.
fn turn(bits: &mut [u8], index: usize, on: bool) -> bool {
    let Some(byte) = bits.get_mut(index / 8) else { return false };
    let changes = (*byte >> (index % 8) & 1 != 0) != on;
    *byte ^= u8::from(changes) << (index % 8);
    changes
}
