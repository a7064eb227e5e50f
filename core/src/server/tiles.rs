//! Which tiles a client still needs.
//!
//! A mirror holds the terrain as last seen. A tile in which the world differs from it becomes
//! *dirty*, and dirty tiles take turns in the frames. A tile that was sent is *in flight*
//! until it changes again, and dirty until a frame in which it is in flight is acknowledged. So a
//! client has the mirror's tile wherever none is dirty.

use crate::client::frame::storage::fill;
use crate::client::frame::{KindMap, TILE_SIDE, Tile, TileMap};
use crate::terrain::PixelBox;
use crate::{Kind, Mask, Scalar, Vec2, WorldRef};

/// The most tiles in a frame, which pass over the stack.
pub(super) const TILES_A_FRAME: usize = 128;
/// The most tiles in flight. At that count no more tiles are sent until the client answers.
const MAX_IN_FLIGHT: usize = 2048;
/// How many bytes each frame compares besides those that the world says have changed. That also
/// catches up with a world whose storage was swapped for another.
const RESCAN_BYTES: usize = 1 << 15;
/// Tiles within this many of the client's body go first.
const NEAR: usize = 16;

/// A frame's number and a tile's index.
type InFlight = [u8; 8];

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
    let sent_log =
        if tiles < TILES_A_FRAME { MAX_IN_FLIGHT / TILES_A_FRAME * tiles } else { MAX_IN_FLIGHT };
    Mask::byte_len(width, height) + 2 * tiles.div_ceil(8) + sent_log * size_of::<InFlight>()
}

/// As [`terrain_bytes`], for a connection that also sends rock, sand and water: two masks more.
pub const fn terrain_bytes_with_kinds(width: u16, height: u16) -> usize {
    terrain_bytes(width, height) + 2 * Mask::byte_len(width, height)
}

/// The book-keeping that has a fixed size.
#[derive(Clone, Debug)]
pub(super) struct TileState {
    pub(super) size: (u16, u16),
    /// Whether the mirror has the planes of a [`KindMap`], and whether those are in use.
    has_planes: bool,
    sends_kinds: bool,
    /// The world's count of changes when it was last compared.
    seen: Option<u32>,
    pub(super) dirty: usize,
    in_flight: usize,
    /// The tile that the search for dirty ones goes on from.
    next_tile: usize,
    /// How many of the tiles last taken went ahead of that search.
    out_of_turn: usize,
    /// The first row of the next rescan.
    next_row: i32,
}

impl TileState {
    /// For a client that holds `terrain`, of this size, or nothing solid if that is empty. `bytes`
    /// are [`terrain_bytes`] or more.
    pub(super) fn new(size: (u16, u16), terrain: &[u8], bytes: &mut [u8]) -> Self {
        let has_planes = bytes.len() >= terrain_bytes_with_kinds(size.0, size.1);
        let len = if has_planes { terrain_bytes_with_kinds } else { terrain_bytes }(size.0, size.1);
        let bytes = bytes.get_mut(..len).unwrap_or_default();
        // Only read, where it can be: fresh pages of a large world then stay unmapped.
        for page in bytes.chunks_mut(4096).filter(|page| page.iter().fold(0, |a, b| a | b) != 0) {
            page.fill(0);
        }
        bytes.iter_mut().zip(terrain).for_each(|(to, from)| *to = *from);
        Self {
            size,
            has_planes,
            sends_kinds: false,
            seen: None,
            dirty: 0,
            in_flight: 0,
            next_tile: 0,
            out_of_turn: 0,
            next_row: 0,
        }
    }

    pub(super) fn open<'a>(&'a mut self, bytes: &'a mut [u8]) -> TileSync<'a> {
        let (width, height) = self.size;
        let (across, tiles) = tile_counts(width, height);
        let (plane, more) = (Mask::byte_len(width, height), if self.has_planes { 2 } else { 0 });
        let mut rest =
            bytes.get_mut(..terrain_bytes(width, height) + more * plane).unwrap_or_default();
        let mirror = rest.split_off_mut(..(1 + more) * plane).unwrap_or_default();
        let [dirty, unsent] =
            [(); 2].map(|()| rest.split_off_mut(..tiles.div_ceil(8)).unwrap_or_default());
        TileSync {
            state: self,
            across: across.max(1),
            mirror,
            dirty,
            unsent,
            sent_log: rest.as_chunks_mut().0,
        }
    }
}

/// A [`TileState`] with its bytes.
pub(super) struct TileSync<'a> {
    state: &'a mut TileState,
    across: usize,
    mirror: &'a mut [u8],
    /// A bit for each tile, row by row.
    dirty: &'a mut [u8],
    /// The same for those that have changed since they were last sent.
    unsent: &'a mut [u8],
    /// Oldest first.
    sent_log: &'a mut [InFlight],
}

impl TileSync<'_> {
    /// Brings the mirror up to date with a world of its size, for a client that may `know_kinds`.
    pub(super) fn observe(&mut self, world: &WorldRef<'_>, thorough: bool, know_kinds: bool) {
        let (kinds, (width, height)) = (world.kinds(), self.state.size);
        let sends_kinds = know_kinds && self.state.has_planes && world.has_kinds();
        let sent_kinds = core::mem::replace(&mut self.state.sends_kinds, sends_kinds);
        self.state.seen.take_if(|_| sent_kinds != sends_kinds);
        let bytes = if thorough { RESCAN_BYTES } else { RESCAN_BYTES / 64 };
        let rows = (bytes / usize::from(width.div_ceil(8)).max(1)).max(1) as i32;
        let (all, top) = (PixelBox::of_size(width, height), self.state.next_row);
        let rescan = PixelBox { top, bottom: top + rows - 1, ..all };
        for area in world.changed_since(self.state.seen).chain([rescan]) {
            let area = area.clipped(all);
            self.compare(0, kinds.solid, area, |_| 0xff);
            if sends_kinds || sent_kinds {
                let wanted = if sends_kinds { 0xff } else { 0 };
                self.compare(1, kinds.loose, area, |_| wanted);
                self.compare(2, kinds.mark, area, |at| kinds.byte(Kind::Rock, at) & wanted);
            }
        }
        self.state.next_row = if rescan.bottom < all.bottom { rescan.bottom + 1 } else { 0 };
        self.state.seen = Some(world.memory.header.history.terrain);
        let unsent = &*self.unsent;
        retain(self.sent_log, &mut self.state.in_flight, |_, tile| !is_set(unsent, tile));
    }

    /// Mirrors the `wanted` bits of each byte of a plane. An empty `terrain` is all free.
    fn compare(
        &mut self,
        plane: usize,
        terrain: Mask<'_>,
        area: PixelBox,
        wanted: impl Fn(usize) -> u8,
    ) {
        let stride = usize::from(self.state.size.0.div_ceil(8));
        let start = plane * stride * usize::from(self.state.size.1);
        let (left, right) = (area.left as usize / 8, area.right as usize / 8);
        for y in (area.top..=area.bottom).map(|y| y as usize) {
            let span = y * stride + left..y * stride + right + 1;
            let Some(old) = self.mirror.get_mut(start + span.start..start + span.end) else {
                return;
            };
            let new = terrain.bytes().get(span.clone()).unwrap_or_default();
            if old == new && (plane == 0 || new.iter().all(|&byte| byte == 0)) {
                continue;
            }
            for (at, old) in old.iter_mut().enumerate() {
                let new = new.get(at).map_or(0, |byte| byte & wanted(span.start + at));
                if *old != new {
                    *old = new;
                    let tile = y / TILE_SIDE * self.across + (left + at) / (TILE_SIDE / 8);
                    self.state.dirty += usize::from(set_bit(self.dirty, tile, true));
                    set_bit(self.unsent, tile, true);
                }
            }
        }
    }

    /// Fills the front of `tiles` with dirty ones, and counts them: first those `near` a place, then
    /// the next in turn.
    pub(super) fn take(&mut self, near: Option<Vec2>, tiles: &mut [Tile]) -> usize {
        let Self { state, across, mirror, dirty, sent_log, .. } = self;
        debug_assert!(state.in_flight <= sent_log.len());
        let wanted = state.dirty.min(sent_log.len() - state.in_flight);
        let kinds =
            KindMap::new(state.size.0, state.size.1, &**mirror).ok().filter(|_| state.sends_kinds);
        let map = TileMap::new(state.size.0, state.size.1, &**mirror);
        let Some(map) = map.ok().filter(|_| wanted > 0) else { return 0 };
        let (across, dirty, next) = (*across, &**dirty, state.next_tile);
        let around = |at: Scalar| {
            let tile = at.floor().max(0) as usize / TILE_SIDE;
            tile.saturating_sub(NEAR)..tile + NEAR + 1
        };
        let (columns, rows) = near.map_or((0..0, 0..0), |near| (around(near.x), around(near.y)));
        let nearby = rows
            .clone()
            .flat_map(|y| y * across + columns.start..y * across + columns.end.min(across));
        let is_dirty = |at: &usize| is_set(dirty, *at);
        let nearby = nearby.filter(is_dirty);
        state.out_of_turn = nearby.clone().count();
        let from = |first: usize| {
            let bytes = dirty.iter().enumerate().skip(first / 8).filter(|(_, bits)| **bits != 0);
            bytes.flat_map(|(at, _)| 8 * at..8 * at + 8).filter(move |&at| at >= first)
        };
        let far = from(next).chain(from(0).take_while(|&at| at < next)).filter(is_dirty);
        let far =
            far.filter(|at| !(columns.contains(&(at % across)) && rows.contains(&(at / across))));
        let found =
            nearby.chain(far).take(wanted).map(|at| ((at % across) as u16, (at / across) as u16));
        let count = match kinds {
            Some(kinds) => fill(tiles, found.flat_map(|(x, y)| kinds.tiles(x, y))),
            None => fill(tiles, found.map(|(x, y)| map.tile(x, y))),
        };
        // A square's layers do not go without it.
        tiles
            .iter()
            .take(count as usize)
            .rposition(|tile| !tile.is_layer())
            .map_or(0, |last| last + 1)
    }

    /// Notes that frame `number` held these, the first of the tiles taken.
    pub(super) fn mark_sent(&mut self, sent: &[Tile], number: u32) {
        let Self { state, across, unsent, sent_log, .. } = self;
        let index = |tile: &Tile| usize::from(tile.y) * *across + usize::from(tile.x);
        let squares = sent.iter().filter(|tile| !tile.is_layer());
        for (tile, entry) in squares.clone().zip(sent_log.iter_mut().skip(state.in_flight)) {
            *entry = (u64::from(number) << 32 | index(tile) as u64).to_le_bytes();
            state.in_flight += 1;
            set_bit(unsent, index(tile), false);
        }
        if let Some(last) = squares.skip(state.out_of_turn).last() {
            state.next_tile = index(last) + 1;
        }
    }

    /// Notes that frame `number` was the client's newest, so that it took that frame's tiles. Of
    /// earlier frames that it has not named, nothing more will be learnt.
    pub(super) fn acknowledge(&mut self, number: u32) {
        let Self { state, dirty, sent_log, .. } = self;
        retain(sent_log, &mut state.in_flight, |frame, tile| {
            state.dirty -= usize::from(frame == number && set_bit(dirty, tile, false));
            frame > number
        });
    }
}

/// Keeps those of the first `len` tiles in flight for whose frame and tile `keep` is true.
fn retain(sent_log: &mut [InFlight], len: &mut usize, mut keep: impl FnMut(u32, usize) -> bool) {
    for at in 0..core::mem::take(len) {
        let Some(&entry) = sent_log.get(at) else { break };
        let both = u64::from_le_bytes(entry);
        if keep((both >> 32) as u32, both as u32 as usize)
            && let Some(place) = sent_log.get_mut(*len)
        {
            (*place, *len) = (entry, *len + 1);
        }
    }
}

fn is_set(bits: &[u8], index: usize) -> bool {
    bits.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
}

/// Sets or clears a bit, and returns whether that changed it.
fn set_bit(bits: &mut [u8], index: usize, on: bool) -> bool {
    let Some(byte) = bits.get_mut(index / 8) else { return false };
    let changes = (*byte >> (index % 8) & 1 != 0) != on;
    *byte ^= u8::from(changes) << (index % 8);
    changes
}
