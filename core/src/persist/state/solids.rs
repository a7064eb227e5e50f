//! The sections for bodies, their sprites, contacts and overlaps, and segments.

use core::ops::RangeInclusive;

use super::FormatError;
use super::head::Head;
use super::section::{Load, Section, Seen};
use super::writer::Writer;
use crate::dynamics::body::contact::{CONTACTS_PER_BODY, ContactSlot, FIXED};
use crate::dynamics::body::overlap::Overlap;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::Bounds;
use crate::geometry::segment::SegmentSlot;
use crate::value::wire::{Input, wire};
use crate::world::first;
use crate::{Body, Normal, Scalar, Segment, Vec2, World, WorldRef};

/// Every slot that holds a body or once did.
pub(crate) struct Bodies;

#[derive(PartialEq)]
pub(crate) struct Place {
    generation: u16,
    body: Option<Body>,
}

wire! { struct Place { generation, body } }

impl Section for Bodies {
    const TAG: u8 = 6;
    const SINCE: u16 = 1;
    const THING: &'static str = "body";
    type Item = Place;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.bodies
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Place> {
        let slot = world.body_slots().get(index as usize)?;
        Some(Place { generation: slot.generation, body: slot.live.then_some(slot.body) })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.bodies
    }

    fn is_valid(place: &Place, seen: &Seen<'_>) -> bool {
        let world = Bounds::of_pixels(seen.head.extent());
        place.body.is_none_or(|mut body| {
            body.shape.is_valid()
                && body.clamp()
                && (!body.rotates
                    || (seen.head.limits.allows_rotation() && body.shape.sprite_bytes() == 0))
                && seen.has_material(body.material)
                && !(body.resting && body.velocity != Vec2::ZERO)
                && Bounds::around(body.position, body.half()).meets(&world)
                && seen.sprite_bytes + body.shape.sprite_bytes() <= seen.head.limits.sprite_bytes
        })
    }

    fn note(place: &Place, seen: &mut Seen<'_>) {
        seen.sprite_bytes += place.body.as_ref().map_or(0, |body| body.shape.sprite_bytes());
    }

    fn store(world: &mut World<'_>, index: u32, Place { generation, body }: Place) {
        let sprite_at = world.sprite_bytes().len() as u32;
        if let Some(slot) = world.memory.bodies.get_mut(index as usize) {
            *slot = BodySlot { generation, sprite_at, ..BodySlot::EMPTY };
            (slot.live, slot.body) = (body.is_some(), body.unwrap_or(slot.body));
            world.memory.header.bodies = index + 1;
        }
    }
}

/// The lasting contacts of the bodies that are awake.
pub(crate) struct Contacts;

#[derive(PartialEq)]
pub(crate) struct WarmStart {
    body: u16,
    other: u16,
    normal_x: i16,
    normal_y: i16,
    normal_impulse: Scalar,
    tangent_impulse: Scalar,
}

wire! { struct WarmStart { body, other, normal_x, normal_y, normal_impulse, tangent_impulse } }

impl Section for Contacts {
    const TAG: u8 = 9;
    const SINCE: u16 = 2;
    const THING: &'static str = "contact";
    type Item = WarmStart;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.contacts
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<WarmStart> {
        let contact = first(world.memory.contacts, Self::count(world)).get(index as usize)?;
        let ContactSlot { body, other, normal, normal_impulse, tangent_impulse, .. } = *contact;
        let Normal { x: normal_x, y: normal_y } = normal;
        let [normal_impulse, tangent_impulse] =
            [normal_impulse, tangent_impulse].map(Scalar::from_raw);
        Some(WarmStart { body, other, normal_x, normal_y, normal_impulse, tangent_impulse })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.bodies * CONTACTS_PER_BODY as u32
    }

    fn is_valid(item: &WarmStart, seen: &Seen<'_>) -> bool {
        let is_body = |index: u16| u32::from(index) < seen.count::<Bodies>();
        is_body(item.body) && (is_body(item.other) || item.other == FIXED)
    }

    fn store(world: &mut World<'_>, index: u32, item: WarmStart) {
        if let Some(slot) = world.memory.contacts.get_mut(index as usize) {
            (slot.body, slot.other) = (item.body, item.other);
            slot.normal = Normal { x: item.normal_x, y: item.normal_y };
            (slot.normal_impulse, slot.tangent_impulse) =
                (item.normal_impulse.raw(), item.tangent_impulse.raw());
            world.memory.header.contacts = index + 1;
        }
    }
}

/// Any will do: one that does not hold ends in the next step.
pub(crate) struct Overlaps;

wire! { struct Overlap { is_crush, body, other } }

impl Section for Overlaps {
    const TAG: u8 = 11;
    const SINCE: u16 = 2;
    const THING: &'static str = "overlap";
    type Item = Overlap;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.overlaps
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Overlap> {
        world.memory.overlaps.get(index as usize).copied()
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.overlaps
    }

    fn store(world: &mut World<'_>, index: u32, overlap: Overlap) {
        if let Some(slot) = world.memory.overlaps.get_mut(index as usize) {
            (*slot, world.memory.header.overlaps) = (overlap, index + 1);
        }
    }
}

/// The masks of all sprites, end to end. Bits past a width are kept as they were given.
pub(crate) struct Sprites;

impl Section for Sprites {
    const TAG: u8 = 7;
    const SINCE: u16 = 1;
    const THING: &'static str = "sprite byte";
    const ITEM_BYTES: Option<u32> = Some(1);
    type Item = u8;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.sprite_bytes().len() as u32
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<u8> {
        world.sprite_bytes().get(index as usize).copied()
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.sprite_bytes
    }

    fn store(world: &mut World<'_>, index: u32, byte: u8) {
        world.memory.sprites.get_mut(index as usize).into_iter().for_each(|to| *to = byte);
    }

    fn save(world: &WorldRef<'_>, out: &mut Writer<'_>) {
        out.bytes(world.sprite_bytes());
    }

    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        if count != load.seen.sprite_bytes {
            return Err(FormatError::invalid("count"));
        }
        for index in 0..count {
            let byte = load.input.take().ok_or(Self::invalid(index))?;
            load.world.iter_mut().for_each(|world| Self::store(world, index, byte));
        }
        Ok(())
    }
}

pub(crate) struct Segments;

impl Section for Segments {
    const TAG: u8 = 8;
    const SINCE: u16 = 1;
    const THING: &'static str = "segment";
    type Item = Segment;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.segments
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Segment> {
        world.memory.segments.get(index as usize).map(|slot| slot.segment)
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.segments
    }

    fn is_valid(segment: &Segment, _: &Seen<'_>) -> bool {
        segment.is_valid()
    }

    fn store(world: &mut World<'_>, index: u32, segment: Segment) {
        let new = SegmentSlot::new(segment, first(world.memory.segments, index));
        if let Some(slot) = world.memory.segments.get_mut(index as usize) {
            (*slot, world.memory.header.segments) = (new, index + 1);
        }
    }
}
