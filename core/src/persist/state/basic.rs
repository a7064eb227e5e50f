//! The sections for forces, materials, emitters and particles.

use core::ops::RangeInclusive;

use super::head::Head;
use super::section::{Section, Seen};
use super::writer::Writer;
use crate::dynamics::force::{Force, MAX_FORCES};
use crate::dynamics::particle::source::EmitterSlot;
use crate::dynamics::particle::store::{ColumnsMut, Row, Status};
use crate::value::wire::{Input, Value, Visitor, Wire, wire};
use crate::{Emitter, Material, MaterialId, World, WorldRef};

impl Seen<'_> {
    #[inline]
    pub(crate) fn has_material(&self, id: MaterialId) -> bool {
        u32::from(id.0) < self.count::<Materials>()
    }
}

pub(crate) struct Forces;

impl Section for Forces {
    const TAG: u8 = 1;
    const SINCE: u16 = 1;
    const THING: &'static str = "force";
    type Item = Force;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.forces().len() as u32
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Force> {
        world.forces().get(index as usize).copied()
    }

    fn counts(_: &Head) -> RangeInclusive<u32> {
        0..=MAX_FORCES as u32
    }

    fn store(world: &mut World<'_>, _: u32, force: Force) {
        // The count was checked.
        let _ = world.memory.header.forces.push(force);
    }
}

pub(crate) struct Materials;

impl Section for Materials {
    const TAG: u8 = 2;
    const SINCE: u16 = 1;
    const THING: &'static str = "material";
    type Item = Material;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.materials
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Material> {
        world.material_slots().get(index as usize).map(|slot| slot.material)
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.materials
    }

    fn store(world: &mut World<'_>, _: u32, material: Material) {
        // The count was checked.
        let _ = world.add_material(material);
    }
}

/// Every slot, with nothing of an emitter that has stopped.
pub(crate) struct Emitters;

#[derive(PartialEq)]
pub(crate) struct Running {
    emitter: Emitter,
    owed: u16,
}

wire! { struct Running { emitter, owed } }

impl Section for Emitters {
    const TAG: u8 = 3;
    const SINCE: u16 = 1;
    const THING: &'static str = "emitter slot";
    type Item = Option<Running>;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.limits().emitters
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Self::Item> {
        let &EmitterSlot { emitter, running, owed } = world.memory.emitters.get(index as usize)?;
        Some(running.then_some(Running { emitter, owed }))
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        head.limits.emitters..=head.limits.emitters
    }

    fn is_valid(slot: &Self::Item, seen: &Seen<'_>) -> bool {
        slot.as_ref().is_none_or(|Running { emitter, .. }| {
            seen.has_material(emitter.spray.material) && emitter.ticks != Some(0)
        })
    }

    fn store(world: &mut World<'_>, index: u32, item: Self::Item) {
        if let (Some(slot), Some(Running { emitter, owed })) =
            (world.memory.emitters.get_mut(index as usize), item)
        {
            *slot = EmitterSlot { emitter, running: true, owed };
        }
    }
}

pub(crate) struct Particles;

wire! { struct Row { position, velocity, status } }

/// One word, whose parts a difference names.
impl Wire for Status {
    #[inline]
    fn put(&self, out: &mut impl Visitor) {
        let parts = [
            ("ticks", Value::Whole(self.ticks().into())),
            ("material", Value::Whole(self.material().0.into())),
            ("resting", Value::Flag(self.is_resting())),
            ("tag", Value::Whole(self.tag().into())),
        ];
        out.packed(self.0.to_le_bytes(), &parts);
    }

    #[inline]
    fn take(input: &mut impl Input) -> Option<Self> {
        input.array().map(i32::from_le_bytes).map(Self)
    }
}

impl Section for Particles {
    const TAG: u8 = 4;
    const SINCE: u16 = 1;
    const THING: &'static str = "particle";
    const ITEM_BYTES: Option<u32> = Some(20);
    type Item = Row;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.particles
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Row> {
        world.particle_columns().get(index as usize)
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.particles
    }

    #[inline]
    fn is_valid(row: &Row, seen: &Seen<'_>) -> bool {
        row.is_valid(seen.head.extent(), seen.count::<Materials>())
    }

    #[inline]
    fn store(world: &mut World<'_>, index: u32, row: Row) {
        world.memory.header.particles = index + 1;
        ColumnsMut::of(world.memory.particles, index as usize + 1).set(index as usize, row);
    }

    fn save(world: &WorldRef<'_>, out: &mut Writer<'_>) {
        world.particle_columns().rows().for_each(|row| row.put(out));
    }
}
