//! A copy of a world that is cheap to bring up to date, in either direction.

use core::mem::discriminant;

use super::patches::{Patches, mend};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::particle::store::{Columns, ColumnsMut};
use crate::terrain::PixelBox;
use crate::world::first;
use crate::world::memory::{Access, Header, Memory, MemoryRef, Storage, TerrainHome};
use crate::{Error, Setup, Terrain, World, WorldRef};

/// One moment of one world, in a second storage with room for the same limits.
///
/// Taking and restoring copy what is alive. Terrain and segments are copied the first time, and
/// after that only where they have changed. If you replace the world's storage by another in the
/// same place, call [`forget`](Self::forget).
///
/// ```
/// use bitfall::rollback::Snapshot;
/// use bitfall::{Limits, Setup, StaticStorage, World};
///
/// let mut storage = StaticStorage::<8>::new();
/// let mut world = World::create(&mut storage, &Setup::new(32, 32, Limits::new().with_particles(8)))?;
/// let mut snapshot = Snapshot::new(StaticStorage::<8>::new());
/// snapshot.take(&world)?;
/// world.step()?;
/// snapshot.restore(&mut world)?;
/// assert_eq!(world.tick(), 0);
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot<S> {
    storage: S,
    /// `None` where anything may differ.
    bond: Option<Bond>,
}

/// What is known of how a snapshot differs from its world. It decides speed alone.
#[derive(Clone, Debug)]
struct Bond {
    /// Where the world's header is, which tells worlds apart.
    address: usize,
    /// The world's count of changes to terrain that `patches` allow for.
    terrain: u32,
    patches: Patches,
    /// The world's count of changes to segments, or `None` once they may differ.
    segments: Option<u32>,
}

impl Bond {
    /// For a world that equals the snapshot.
    fn to(world: &WorldRef<'_>) -> Self {
        let history = &world.memory.header.history;
        let (terrain, segments) = (history.terrain, Some(history.segments));
        Self { address: address(world), terrain, patches: Patches::NONE, segments }
    }
}

fn address(world: &WorldRef<'_>) -> usize {
    core::ptr::from_ref::<Header>(world.memory.header).addr()
}

impl<S: Storage> Snapshot<S> {
    /// A snapshot of whatever world `storage` holds.
    pub const fn new(storage: S) -> Self {
        Self { storage, bond: None }
    }

    /// Becomes a copy of `world`. Fails, with nothing changed, if there is too little room.
    pub fn take(&mut self, world: &World<'_, impl Access>) -> Result<(), Error> {
        let world = &world.to_ref();
        self.follow(world);
        transfer(&mut World::open(&mut self.storage), world, self.bond.as_ref())?;
        self.bond = Some(Bond::to(world));
        Ok(())
    }

    /// Makes `world` what it was, its last step's events included. Fails, with nothing changed, if
    /// the snapshot holds no world or there is too little room.
    pub fn restore(&mut self, world: &mut World<'_>) -> Result<(), Error> {
        self.follow(&world.to_ref());
        transfer(world, &self.world(), self.bond.as_ref())?;
        self.bond = Some(Bond::to(&world.to_ref()));
        Ok(())
    }

    /// The world as it was, to read, hash or save.
    pub fn world(&self) -> WorldRef<'_> {
        World::read(&self.storage)
    }

    /// Assumes nothing of the next world that it meets.
    pub const fn forget(&mut self) {
        self.bond = None;
    }

    pub(super) fn open(&mut self) -> World<'_> {
        World::open(&mut self.storage)
    }

    /// Notes where the world's terrain has changed, while the world still remembers.
    pub(super) fn follow(&mut self, world: &WorldRef<'_>) {
        let (own, header) = (self.storage.lend_ref().header, world.memory.header);
        let same_home = match (own.terrain, header.terrain) {
            // No patch tells how two of these differ.
            (TerrainHome::ReadOnly(own), TerrainHome::ReadOnly(other)) => core::ptr::eq(own, other),
            (own, other) => discriminant(&own) == discriminant(&other),
        };
        let alike = same_home && (own.width, own.height) == world.size();
        self.bond.take_if(|bond| !alike || bond.address != address(world));
        if let Some(bond) = &mut self.bond {
            world.changed_since(Some(bond.terrain)).for_each(|area| bond.patches.add(area));
            bond.terrain = header.history.terrain;
            bond.segments.take_if(|count| *count != header.history.segments);
        }
    }
}

/// A set-up that needs as much room as `world` may come to.
pub(super) fn needs(world: &WorldRef<'_>) -> Setup<'static> {
    let Header { width, height, limits, terrain, .. } = *world.memory.header;
    let stored = matches!(terrain, TerrainHome::Writable | TerrainHome::Locked);
    let terrain = if stored { Terrain::Blank } else { Terrain::None };
    Setup::new(width, height, limits).with_terrain(terrain)
}

/// Makes `to` equal to `from`. Nothing is woken, since what rests did so on this very ground.
fn transfer(to: &mut World<'_>, from: &WorldRef<'_>, bond: Option<&Bond>) -> Result<(), Error> {
    to.check_room(&needs(from))?;
    if bond.is_none() {
        to.erase();
    }
    let (to, sprites, from) = (&mut to.memory, from.sprite_bytes(), &from.memory);
    let (header, own) = (from.header, &mut *to.header);
    let (old_segments, segments) =
        (first(to.segments, own.segments), first(from.segments, header.segments));
    // Counting a change that is none would make every other snapshot copy them again.
    let same_segments = bond.is_some_and(|bond| {
        bond.segments.is_some()
            || old_segments
                .iter()
                .map(|slot| slot.segment)
                .eq(segments.iter().map(|slot| slot.segment))
    });
    *own = Header { stale: own.stale, history: own.history.clone(), ..header.clone() };
    copy_things(to, from);
    copy(to.sprites, sprites);

    let all = [PixelBox::of_size(header.width, header.height)];
    if !same_segments {
        copy(to.segments, segments);
        to.header.history.segments = to.header.history.segments.wrapping_add(1);
        to.header.stale = (true, all[0]);
    }
    if let TerrainHome::Writable | TerrainHome::Locked = header.terrain {
        for &area in bond.map_or(&all[..], |bond| bond.patches.areas()) {
            if let Some(mended) = mend(to.terrain, from.terrain, header.width, area.clipped(all[0]))
            {
                to.header.history.note(mended);
                to.header.mark_stale(mended);
            }
        }
    }
    Ok(())
}

fn copy_things(to: &mut Memory<'_>, from: &MemoryRef<'_>) {
    let header = from.header;
    let old = Columns::of(from.particles, header.particles as usize);
    let new = ColumnsMut::of(to.particles, header.particles as usize);
    copy(new.x, old.x);
    copy(new.y, old.y);
    copy(new.vx, old.vx);
    copy(new.vy, old.vy);
    copy(new.status, old.status);
    copy(to.materials, first(from.materials, header.materials));
    copy(to.emitters, first(from.emitters, header.limits.emitters));
    copy(to.events, first(from.events, header.events));
    for (to, from) in to.bodies.iter_mut().zip(first(from.bodies, header.bodies)) {
        let BodySlot { body, live, generation, sprite_at, .. } = *from;
        (to.body, to.live, to.generation, to.sprite_at) = (body, live, generation, sprite_at);
    }
}

/// Copies to the front of `to`, which has room.
#[inline]
pub(super) fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    if let Some(front) = to.get_mut(..from.len()) {
        front.copy_from_slice(from);
    }
}
