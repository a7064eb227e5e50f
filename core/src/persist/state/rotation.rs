//! The sections of a world with rotation, and the fields of its values.

use core::ops::RangeInclusive;

use super::FormatError;
use super::head::Head;
use super::section::{Load, Section, Seen};
use super::solids::Bodies;
use crate::dynamics::body::contact::FIXED;
use crate::dynamics::body::joint::{JointSlot, Tie};
use crate::dynamics::body::rotor::{Impulses, MANIFOLDS_PER_BODY, Rotor};
use crate::geometry::polygon::PolygonSlot;
use crate::value::wire::{Input, Visitor, Wire, wire};
use crate::world::first;
use crate::{
    Anchor, Chain, Joint, JointId, JointKind, Motor, Polygon, PolygonId, Scalar, Spring, Store,
    Vec2, World, WorldRef,
};

wire! {
    struct PolygonId { index, generation, reach }
    struct JointId { index, generation }
    struct Motor { spin, torque }
    struct Spring { period, damping }
    struct Joint { kind, a, b, from, to, break_at, collides }
    struct Chain { from, to, start, end, links, thickness, sag, material, mass, break_at, layers, mask }
    struct Rotor { angle, spin, torque, tied, creep }
    struct Impulses { body, other, features, normal, tangent, rolling }
    struct Tie { kind, bodies, anchors, break_at, collides, reference, angle, load, impulses }
    struct JointPlace { generation, joint }
    struct PolygonPlace { generation, polygon }
}

wire! {
    enum JointKind { 0 => Weld, 1 => Hinge { limits, motor }, 2 => Distance { length, spring } }
    enum Anchor { 0 => Free, 1 => World, 2 => Body(id) }
}

macro_rules! lists {
    ($($item:ty: $($name:ident),+;)*) => {$(
        impl Wire for [$item; [$(stringify!($name)),+].len()] {
            fn put(&self, out: &mut impl Visitor) {
                let [$($name),+] = self;
                $(out.field(stringify!($name), $name);)+
            }

            fn take(input: &mut impl Input) -> Option<Self> {
                $(let $name = input.take()?;)+
                Some([$($name),+])
            }
        }
    )*};
}

lists! {
    Scalar: least, most;
    Vec2: first, second;
    u16: first, second;
    i32: first, second;
    i32: x, y, motor, limit;
}

/// One for each body slot.
pub(crate) struct Rotors;

impl Section for Rotors {
    const TAG: u8 = 14;
    const SINCE: u16 = 2;
    const THING: &'static str = "rotation of body";
    type Item = Rotor;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.rotors().len() as u32
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Rotor> {
        world.rotors().get(index as usize).copied()
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.of(Store::Rotation)
    }

    fn store(world: &mut World<'_>, index: u32, rotor: Rotor) {
        world.memory.rotors.get_mut(index as usize).into_iter().for_each(|it| *it = rotor);
    }

    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        match count == load.seen.count::<Bodies>().min(load.seen.head.limits.of(Store::Rotation)) {
            true => Self::load_each(load, count),
            false => Err(FormatError::invalid("count")),
        }
    }
}

/// The impulses of the lasting contacts in islands with rotation.
pub(crate) struct Manifolds;

impl Section for Manifolds {
    const TAG: u8 = 15;
    const SINCE: u16 = 2;
    const THING: &'static str = "manifold";
    type Item = Impulses;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.impulses
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Impulses> {
        first(world.memory.impulses, Self::count(world)).get(index as usize).copied()
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.of(Store::Rotation) * MANIFOLDS_PER_BODY as u32
    }

    fn is_valid(item: &Impulses, seen: &Seen<'_>) -> bool {
        let is_body = |index: u16| u32::from(index) < seen.count::<Bodies>();
        is_body(item.body) && (is_body(item.other) || item.other == FIXED)
    }

    fn store(world: &mut World<'_>, index: u32, item: Impulses) {
        if let Some(slot) = world.memory.impulses.get_mut(index as usize) {
            (*slot, world.memory.header.impulses) = (item, index + 1);
        }
    }
}

/// Every slot that holds a joint or once did.
pub(crate) struct Joints;

#[derive(PartialEq)]
pub(crate) struct JointPlace {
    generation: u16,
    joint: Option<Tie>,
}

impl Section for Joints {
    const TAG: u8 = 16;
    const SINCE: u16 = 2;
    const THING: &'static str = "joint";
    type Item = JointPlace;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.joints
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<JointPlace> {
        let slot = world.joint_slots().get(index as usize)?;
        Some(JointPlace { generation: slot.generation, joint: slot.live.then_some(slot.tie) })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.joints
    }

    fn is_valid(place: &JointPlace, seen: &Seen<'_>) -> bool {
        place.joint.is_none_or(|tie| tie.is_valid(seen.count::<Bodies>()))
    }

    fn store(world: &mut World<'_>, index: u32, JointPlace { generation, joint }: JointPlace) {
        if let Some(slot) = world.memory.joints.get_mut(index as usize) {
            let tie = joint.unwrap_or(JointSlot::EMPTY.tie);
            (*slot, world.memory.header.joints) =
                (JointSlot { tie, live: joint.is_some(), generation }, index + 1);
        }
    }
}

pub(crate) struct Polygons;

#[derive(PartialEq)]
pub(crate) struct PolygonPlace {
    generation: u16,
    polygon: Polygon,
}

impl Section for Polygons {
    const TAG: u8 = 17;
    const SINCE: u16 = 2;
    const THING: &'static str = "polygon";
    type Item = PolygonPlace;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.polygons
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<PolygonPlace> {
        let PolygonSlot { generation, polygon, .. } =
            *world.outlines().polygons.get(index as usize)?;
        Some(PolygonPlace { generation, polygon })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.polygons
    }

    fn store(
        world: &mut World<'_>,
        index: u32,
        PolygonPlace { generation, polygon }: PolygonPlace,
    ) {
        if let Some(slot) = world.memory.polygons.get_mut(index as usize) {
            (*slot, world.memory.header.polygons) =
                (PolygonSlot::new(polygon, generation), index + 1);
        }
    }
}
