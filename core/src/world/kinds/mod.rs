//! Terrain with kinds in a world: asking and filling, and its code as the rest reaches that through
//! its links.

mod barriers;
#[cfg(feature = "simd")]
pub(super) mod cache;
mod grains;
mod helpers;
mod load;
mod step;

use super::memory::{Access, Header, Memory, TerrainHome};
use super::{Dropped, Error, Setup, World};
use crate::dynamics::body::solver::{Float, buoyancy};
use crate::math::list;
use crate::terrain::kinds::tiles::{Record, Tiles, Walk};
use crate::terrain::kinds::{self, Brush, Flow, Kinds, Parts};
use crate::terrain::{Mask, PixelBox, Region, SURFACE_SPAN, Span};
use crate::value::kind::Kind;
pub(super) use helpers::Helpers;

type Lift = fn(&mut World<'_>);

/// `reset`, `wake` and `step` are called in any world, which spares a firmware without kinds the test.
#[derive(Debug)]
pub(crate) struct KindsCode {
    pub(super) bytes: fn(&Setup<'_>) -> usize,
    /// Makes all that is solid plain.
    pub(crate) reset: fn(&mut Memory<'_>),
    /// Returns whether any pixel changed.
    pub(super) paint: fn(&mut Memory<'_>, Span, Brush) -> bool,
    /// The flag says whether pixels have changed there.
    pub(super) wake: fn(&mut Memory<'_>, PixelBox, bool),
    pub(super) step: fn(&mut World<'_>, &mut Dropped, Helpers<'_>),
    /// Before the bodies move, and as they do.
    pub(super) bodies: Option<(Lift, &'static Float)>,
}

impl KindsCode {
    /// For storage with or without room for particles, for solids and for rotation.
    pub(super) const fn of(particles: bool, solids: bool, rotation: bool) -> &'static Self {
        match (particles, solids, rotation) {
            (false, false, _) => const { &Self::new::<false, false, false>() },
            (false, true, false) => const { &Self::new::<false, true, false>() },
            (false, true, true) => const { &Self::new::<false, true, true>() },
            (true, false, _) => const { &Self::new::<true, false, false>() },
            (true, true, false) => const { &Self::new::<true, true, false>() },
            (true, true, true) => const { &Self::new::<true, true, true>() },
        }
    }

    const fn new<const PARTICLES: bool, const SOLIDS: bool, const ROTATION: bool>() -> Self {
        let float = const { &buoyancy::float::<ROTATION>() };
        let bodies = if SOLIDS { Some((load::lift_loads as _, float)) } else { None };
        Self {
            bytes: |setup| setup.kind_bytes(),
            reset,
            paint,
            wake,
            step: step::step::<PARTICLES, SOLIDS>,
            bodies,
        }
    }
}

impl Header {
    /// `terrain` and `kinds` are the storage's arrays, and the world has kinds.
    #[inline(never)]
    pub(crate) fn flow<'a>(&self, terrain: &'a mut [u8], kinds: &'a mut [u8]) -> Flow<'a> {
        Flow::new(terrain, kinds, (self.width, self.height), self.edges, self.history.terrain)
    }

    /// `kinds` is the storage's array.
    pub(crate) fn tiles<'a>(&self, kinds: &'a [u8]) -> Option<Tiles<&'a [Record]>> {
        (self.terrain == TerrainHome::Kinds)
            .then(|| Parts::of(kinds, (self.width, self.height)).tiles)
    }
}

impl Memory<'_> {
    /// The code for its kinds, if it has any.
    #[inline]
    pub(super) fn kinds_code(&self) -> Option<&'static KindsCode> {
        self.links.kinds.filter(|_| self.header.terrain == TerrainHome::Kinds)
    }

    /// Counts a change, and lends the terrain for it.
    #[inline(never)]
    pub(crate) fn change_kinds(&mut self) -> Flow<'_> {
        self.header.count_change();
        self.header.flow(self.terrain, self.kinds)
    }
}

fn reset(memory: &mut Memory<'_>) {
    if memory.header.terrain != TerrainHome::Kinds {
        return;
    }
    let len = kinds::bytes(memory.header.width, memory.header.height);
    // Only read, where it can be: fresh pages of a large world then stay unmapped.
    for page in memory.kinds.get_mut(..len).unwrap_or_default().chunks_mut(4096) {
        if cfg!(small_cpu) || page.iter().fold(0, |any, byte| any | byte) != 0 {
            list::clear(page);
        }
    }
    let Flow { mut tiles, now, .. } = memory.change_kinds();
    tiles.start(now);
}

fn paint(memory: &mut Memory<'_>, span: Span, brush: Brush) -> bool {
    memory.header.flow(memory.terrain, memory.kinds).paint(span, brush)
}

fn wake(memory: &mut Memory<'_>, area: PixelBox, changed: bool) {
    if memory.header.terrain == TerrainHome::Kinds {
        memory.change_kinds().wake(area.grown(SURFACE_SPAN), changed);
    }
}

impl<M: Access> World<'_, M> {
    /// What each pixel is. Terrain that was not set up [with kinds](super::Terrain::Kinds) is only
    /// solid or free.
    pub fn kinds(&self) -> Kinds<'_> {
        let (solid, memory) = (self.terrain(), self.memory.shared());
        match self.has_kinds() {
            true => Kinds::new(solid, memory.kinds),
            false => Kinds { solid, loose: Mask::EMPTY, mark: Mask::EMPTY },
        }
    }

    /// Whether its terrain was set up [with kinds](super::Terrain::Kinds).
    pub fn has_kinds(&self) -> bool {
        self.memory.shared().header.terrain == TerrainHome::Kinds
    }

    /// Whether any sand or water may still move. Once none does, the terrain costs a step nothing.
    pub fn is_flowing(&self) -> bool {
        let memory = self.memory.shared();
        let tiles = memory.header.tiles(memory.kinds).filter(|_| !memory.header.is_replica);
        tiles.is_some_and(|tiles| tiles.next_awake(&mut Walk::default()).is_some())
    }
}

impl World<'_> {
    /// Makes the pixels of a region of a kind, whatever they were. So [`Kind::Free`] removes rock too.
    ///
    /// Fails unless the terrain is writable and, for rock, sand or water, has [kinds](super::Terrain::Kinds).
    ///
    /// ```
    /// use bitfall::*;
    ///
    /// const SETUP: Setup = Setup::new(64, 64, Limits::new()).with_terrain(Terrain::Kinds(Mask::EMPTY));
    /// let mut storage = <storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// world.add_force(Gravity::DEFAULT)?;
    /// let cloud = Region::Rect { origin: Vec2::from_int(8, 8), size: Vec2::from_int(16, 8) };
    /// world.fill_with(cloud, Kind::Water)?;
    /// while world.is_flowing() {
    ///     world.step()?;
    /// }
    /// assert!((0..64).all(|x| world.kinds().at(x, 62) == Kind::Water));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn fill_with(&mut self, region: Region, kind: Kind) -> Result<(), Error> {
        self.check_holds(kind)?;
        self.paint(&region, Brush::Fill(kind))
    }

    /// As [`step`](Self::step), for a world whose limits allow no particles, emitters or bodies. A
    /// firmware that calls only this links none of their code.
    ///
    /// Fails in any other world.
    pub fn step_terrain(&mut self) -> Result<(), Error> {
        let header = &mut *self.memory.header;
        if header.limits.particles | header.limits.emitters | header.limits.bodies != 0 {
            return Err(Error::NotOnlyTerrain);
        }
        header.tick = header.tick.wrapping_add(1);
        self.memory
            .links
            .kinds
            .into_iter()
            .for_each(|kinds| (kinds.step)(self, &mut Dropped::default(), Helpers::NONE));
        Ok(())
    }

    /// Whether its terrain can be given pixels of a kind.
    pub(super) fn check_holds(&self, kind: Kind) -> Result<(), Error> {
        match (kind, self.memory.header.terrain) {
            (Kind::Free | Kind::Solid, TerrainHome::Writable) | (_, TerrainHome::Kinds) => Ok(()),
            (_, TerrainHome::Writable) => Err(Error::NoKinds(kind)),
            _ => Err(Error::TerrainNotWritable),
        }
    }
}
