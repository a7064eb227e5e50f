//! A copy of a world that is cheap to bring up to date, in either direction.

use core::mem::discriminant;

use super::kinds::copy_kinds;
use super::patches::{Patches, copy, mend};
use crate::dynamics::body::listing::Listing;
use crate::dynamics::particle::store::ColumnsMut;
use crate::terrain::PixelBox;
use crate::world::first;
use crate::world::memory::{Access, Header, Memory, Storage, TerrainHome};
use crate::world::stores::arrays;
use crate::{Error, Mask, Setup, Terrain, World, WorldRef};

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
            // The tiles of terrain with kinds never forget.
            if !world.has_kinds() {
                world.changed_since(Some(bond.terrain)).for_each(|area| bond.patches.add(area));
                bond.terrain = header.history.terrain;
            }
            bond.segments.take_if(|count| *count != header.history.segments);
        }
    }
}

/// A set-up that needs as much room as `world` may come to.
pub(super) fn needs(world: &WorldRef<'_>) -> Setup<'static> {
    let Header { width, height, limits, terrain, edges, .. } = *world.memory.header;
    let terrain = match terrain {
        TerrainHome::Writable | TerrainHome::Locked => Terrain::Blank,
        TerrainHome::Kinds => Terrain::Kinds(Mask::EMPTY),
        TerrainHome::None | TerrainHome::ReadOnly(_) => Terrain::None,
    };
    Setup::new(width, height, limits).with_terrain(terrain).with_edges(edges)
}

/// Makes `to` equal to `from`. Nothing is woken, since what rests did so on this very ground.
fn transfer(to: &mut World<'_>, from: &WorldRef<'_>, bond: Option<&Bond>) -> Result<(), Error> {
    to.check_room(&needs(from))?;
    if bond.is_none() {
        to.erase();
    }
    Transfer { to: &mut to.memory, from, bond }.arrays();
    let own = &mut *to.memory.header;
    *own = Header {
        #[cfg(feature = "simd")]
        stale: own.stale,
        listing: Listing::NONE,
        history: own.history.clone(),
        ..from.memory.header.clone()
    };
    Ok(())
}

/// Copies arrays, while `to` still has its old header.
struct Transfer<'a, 'to> {
    to: &'a mut Memory<'to>,
    from: &'a WorldRef<'a>,
    bond: Option<&'a Bond>,
}

macro_rules! transfer {
    ($($store:ident $room:tt {$(
        $name:ident: $slots:tt = $empty:expr, $role:ident $details:tt;
    )*})*) => {
        fn arrays(&mut self) {
            $($(transfer!(@self, $name, $role $details);)*)*
        }
    };
    (@$this:ident, $name:ident, list($count:ident => $section:ty)) => {
        transfer!(@$this, $name, output($count))
    };
    (@$this:ident, $name:ident, output($count:ident)) => {
        copy($this.to.$name, first($this.from.memory.$name, $this.from.memory.header.$count))
    };
    (@$this:ident, $name:ident, custom($($count:ident)? => $section:ty)) => { $this.$name() };
    (@$this:ident, $name:ident, scratch()) => {};
}

impl Transfer<'_, '_> {
    arrays!(transfer);

    fn particles(&mut self) {
        let old = self.from.particle_columns();
        let new = ColumnsMut::of(self.to.particles, old.x.len());
        copy(new.x, old.x);
        copy(new.y, old.y);
        copy(new.vx, old.vx);
        copy(new.vy, old.vy);
        copy(new.status, old.status);
    }

    fn emitters(&mut self) {
        copy(self.to.emitters, first(self.from.memory.emitters, self.from.limits().emitters));
    }

    fn rotors(&mut self) {
        copy(self.to.rotors, self.from.rotors());
    }

    fn sprites(&mut self) {
        copy(self.to.sprites, self.from.sprite_bytes());
    }

    fn segments(&mut self) {
        let (own, from) = (&mut *self.to.header, &self.from.memory);
        let old = first(self.to.segments, own.segments).iter().map(|slot| slot.segment);
        // Counting a change that is none would make every other snapshot copy them again.
        if !self.bond.is_some_and(|bond| bond.segments.is_some() || old.eq(self.from.segments())) {
            copy(self.to.segments, first(from.segments, from.header.segments));
            own.history.segments = own.history.segments.wrapping_add(1);
            own.mark_stale(PixelBox::of_size(from.header.width, from.header.height));
        }
    }

    fn kinds(&mut self) {
        if self.from.has_kinds() {
            let to_the_world = self.bond.is_some_and(|bond| bond.address != address(self.from));
            copy_kinds(self.to, self.from, self.bond.map(|bond| bond.terrain), to_the_world);
        }
    }

    fn terrain(&mut self) {
        let Header { width, height, terrain, .. } = *self.from.memory.header;
        let (TerrainHome::Writable | TerrainHome::Locked) = terrain else { return };
        let all = [PixelBox::of_size(width, height)];
        for &area in self.bond.map_or(&all[..], |bond| bond.patches.areas()) {
            let area = area.clipped(all[0]);
            if let Some(mended) = mend(self.to.terrain, self.from.memory.terrain, width, area) {
                self.to.header.history.note(mended);
                self.to.header.mark_stale(mended);
            }
        }
    }
}
