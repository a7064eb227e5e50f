//! How many things a world may hold: as the fields of a struct, or as a list that has no end.

use bitfall::storage::slot_bytes;
use bitfall::{Limits, Setup, Store};

use super::{
    BF_BODY_BYTES, BF_EFFECT_BYTES, BF_OVERLAP_BYTES, BF_PARTICLE_BYTES, BF_SLOT_BYTES,
    BF_WALKER_BYTES,
};
use super::{BF_JOINT_BYTES, BF_POLYGON_BYTES, BF_ROTATION_BYTES};
use crate::number::bf_bool;
use crate::status::{Fault, Result};

/// How many things a world may hold. These alone decide what is dropped.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_limits {
    /// Live particles.
    pub particles: u32,
    /// Materials.
    pub materials: u32,
    /// Emitter slots.
    pub emitters: u32,
    /// Events kept from one step.
    pub events: u32,
    /// Live bodies.
    pub bodies: u32,
    /// The bytes of all live bodies' masks.
    pub sprite_bytes: u32,
    /// Segments.
    pub segments: u32,
    /// Bodies that walk.
    pub walkers: u32,
    /// Bodies in sensors, and crushed ones, at one time. With 0 there are no events for those.
    pub overlaps: u32,
    /// Effects.
    pub effects: u32,
    /// Live joints.
    pub joints: u16,
    /// Different polygons.
    pub polygons: u16,
    /// Whether bodies may rotate. Room for joints or polygons allows that too.
    pub rotation: bf_bool,
}

impl From<Limits> for bf_limits {
    fn from(limits: Limits) -> Self {
        let Limits {
            particles,
            materials,
            emitters,
            events,
            bodies,
            sprite_bytes,
            segments,
            walkers,
            overlaps,
            effects,
            joints,
            polygons,
            rotation,
            ..
        } = limits;
        Self {
            particles,
            materials,
            emitters,
            events,
            bodies,
            sprite_bytes,
            segments,
            walkers,
            overlaps,
            effects,
            joints: joints as u16,
            polygons: polygons as u16,
            rotation: rotation.into(),
        }
    }
}

impl bf_limits {
    pub(super) fn to_core(self) -> Limits {
        Limits::new()
            .with_particles(self.particles)
            .with_materials(self.materials)
            .with_emitters(self.emitters)
            .with_events(self.events)
            .with_bodies(self.bodies)
            .with_sprite_bytes(self.sprite_bytes)
            .with_segments(self.segments)
            .with_walkers(self.walkers)
            .with_overlaps(self.overlaps)
            .with_effects(self.effects)
            .with_joints(self.joints.into())
            .with_polygons(self.polygons.into())
            .with_rotation(self.rotation != 0)
    }
}

/// What changes the limits of a set-up. It is code, so that a firmware that gives no list links none for one.
pub(super) type Amend<'a> = &'a dyn Fn(&mut Limits) -> Result;

pub(super) const AS_GIVEN: Amend<'static> = &|_| Ok(());

/// Replaces the limits that `list` gives.
pub(super) fn replacing(list: &[bf_limit]) -> impl Fn(&mut Limits) -> Result {
    move |limits| {
        for limit in list {
            if limit.store == BF_STORE_ROTATION {
                limits.rotation = limit.count != 0;
                continue;
            }
            let row = STORES.iter().find(|row| row.0 == limit.store);
            *row.ok_or(Fault::Range("store"))?.1(limits) = limit.count;
        }
        Ok(())
    }
}

/// A kind of thing that has a limit. Later versions add kinds that `bf_limits` has no field for.
pub type bf_store = u32;
/// Each takes `BF_PARTICLE_BYTES`.
pub const BF_STORE_PARTICLES: bf_store = 0;
/// Each takes `BF_SLOT_BYTES`.
pub const BF_STORE_MATERIALS: bf_store = 1;
/// Each takes `BF_SLOT_BYTES`.
pub const BF_STORE_EMITTERS: bf_store = 2;
/// Each takes `BF_SLOT_BYTES`.
pub const BF_STORE_EVENTS: bf_store = 3;
/// Each takes `BF_BODY_BYTES`.
pub const BF_STORE_BODIES: bf_store = 4;
/// Each takes a byte.
pub const BF_STORE_SPRITE_BYTES: bf_store = 5;
/// Each takes `BF_SLOT_BYTES`.
pub const BF_STORE_SEGMENTS: bf_store = 6;
/// Each takes `BF_WALKER_BYTES`.
pub const BF_STORE_WALKERS: bf_store = 7;
/// Each takes `BF_OVERLAP_BYTES`.
pub const BF_STORE_OVERLAPS: bf_store = 8;
/// Each takes `BF_EFFECT_BYTES`.
pub const BF_STORE_EFFECTS: bf_store = 9;
/// Each takes `BF_JOINT_BYTES`.
pub const BF_STORE_JOINTS: bf_store = 10;
/// Each takes `BF_POLYGON_BYTES`.
pub const BF_STORE_POLYGONS: bf_store = 11;
/// 0 or 1. With this or either of the last two, each body takes `BF_ROTATION_BYTES` more.
pub const BF_STORE_ROTATION: bf_store = 12;

/// A store, and its limit in the core.
type Row = (bf_store, fn(&mut Limits) -> &mut u32);

const STORES: &[Row] = &[
    (BF_STORE_PARTICLES, |limits| &mut limits.particles),
    (BF_STORE_MATERIALS, |limits| &mut limits.materials),
    (BF_STORE_EMITTERS, |limits| &mut limits.emitters),
    (BF_STORE_EVENTS, |limits| &mut limits.events),
    (BF_STORE_BODIES, |limits| &mut limits.bodies),
    (BF_STORE_SPRITE_BYTES, |limits| &mut limits.sprite_bytes),
    (BF_STORE_SEGMENTS, |limits| &mut limits.segments),
    (BF_STORE_WALKERS, |limits| &mut limits.walkers),
    (BF_STORE_OVERLAPS, |limits| &mut limits.overlaps),
    (BF_STORE_EFFECTS, |limits| &mut limits.effects),
    (BF_STORE_JOINTS, |limits| &mut limits.joints),
    (BF_STORE_POLYGONS, |limits| &mut limits.polygons),
];

/// The bytes of a block that each thing of a store takes.
const BYTES: [(Store, u16); STORES.len() + 3] = [
    fits(Store::Particles, BF_PARTICLE_BYTES),
    fits(Store::Materials, BF_SLOT_BYTES),
    fits(Store::Emitters, BF_SLOT_BYTES),
    fits(Store::Events, BF_SLOT_BYTES),
    fits(Store::Bodies, BF_BODY_BYTES),
    fits(Store::SpriteBytes, 1),
    fits(Store::Segments, BF_SLOT_BYTES),
    fits(Store::Walkers, BF_WALKER_BYTES),
    fits(Store::Overlaps, BF_OVERLAP_BYTES),
    fits(Store::Effects, BF_EFFECT_BYTES),
    fits(Store::Joints, BF_JOINT_BYTES),
    fits(Store::Polygons, BF_POLYGON_BYTES),
    fits(Store::Rotation, BF_ROTATION_BYTES),
    fits(Store::Terrain, 1),
    fits(Store::Kinds, 1),
];

/// Programs hold these sizes, so the core must go on fitting them.
const fn fits(store: Store, bytes: usize) -> (Store, u16) {
    assert!(slot_bytes(store) <= bytes && bytes <= u16::MAX as usize);
    (store, bytes as u16)
}

const _: () = assert!(
    size_of::<Limits>() == (STORES.len() + 1) * size_of::<u32>(),
    "each limit of the core needs a BF_STORE_ constant, and a row in STORES"
);

/// One limit, of any store.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_limit {
    /// What is limited.
    pub store: bf_store,
    /// How many a world may hold.
    pub count: u32,
}

/// Every limit, in the order of stores.
pub(super) fn listed(mut limits: Limits) -> impl Iterator<Item = bf_limit> + Clone {
    let rotation = bf_limit { store: BF_STORE_ROTATION, count: limits.rotation.into() };
    STORES
        .iter()
        .map(move |&(store, field)| bf_limit { store, count: *field(&mut limits) })
        .chain([rotation])
}

/// What the things and the terrain take of a block.
pub(super) fn bytes(setup: &Setup<'_>) -> u64 {
    BYTES.iter().map(|&(store, each)| setup.room(store) as u64 * u64::from(each)).sum()
}
