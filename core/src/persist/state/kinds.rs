//! The section for kinds: the loose plane, the plane of marks, and the rounds left to each tile.

use core::ops::RangeInclusive;

use super::head::{Head, TerrainKind};
use super::pixels::padding;
use super::section::{Load, Section};
use super::writer::Writer;
use super::{Difference, FormatError, Place, Value};
use crate::terrain::kinds;
use crate::terrain::kinds::tiles::{self, WAKEFUL};
use crate::value::wire::{Input, Wire};
use crate::{Mask, World, WorldRef};

pub(crate) struct Cells;

/// The bytes of both planes.
fn planes(width: u16, height: u16) -> u32 {
    2 * Mask::byte_len(width, height) as u32
}

fn len((width, height): (u16, u16)) -> u32 {
    planes(width, height) + tiles::count(width, height)
}

impl Section for Cells {
    const TAG: u8 = 13;
    const SINCE: u16 = 2;
    const THING: &'static str = "byte of kinds";
    const ITEM_BYTES: Option<u32> = Some(1);
    type Item = u8;

    fn count(world: &WorldRef<'_>) -> u32 {
        if world.has_kinds() { len(world.size()) } else { 0 }
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<u8> {
        world.memory.kinds.get(kinds::saved_byte(world.size(), index)).copied()
    }

    fn counts(&Head { width, height, terrain, .. }: &Head) -> RangeInclusive<u32> {
        let has_kinds = matches!(terrain, TerrainKind::Kinds | TerrainKind::Replica);
        let len = if has_kinds { len((width, height)) } else { 0 };
        len..=len
    }

    fn store(world: &mut World<'_>, index: u32, byte: u8) {
        let at = kinds::saved_byte(world.size(), index);
        world.memory.kinds.get_mut(at).into_iter().for_each(|to| *to = byte);
    }

    fn save(world: &WorldRef<'_>, out: &mut Writer<'_>) {
        let len = planes(world.size().0, world.size().1);
        out.bytes(world.memory.kinds.get(..len as usize).unwrap_or_default());
        (len..Self::count(world))
            .filter_map(|index| Self::get(world, index))
            .for_each(|it| it.put(out));
    }

    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        let Head { width, height, .. } = *load.seen.head;
        let (stride, mut row_end) = (u32::from(width.div_ceil(8)), 0);
        for index in 0..count {
            row_end += if index == row_end { stride } else { 0 };
            let is_valid = |&byte: &u8| match index < planes(width, height) {
                true => index + 1 < row_end || byte & padding(width) == 0,
                false => byte <= WAKEFUL,
            };
            let byte = load.input.take().filter(is_valid).ok_or(Self::invalid(index))?;
            // The world was reset, so all is zero.
            if let (Some(world), 1..) = (&mut load.world, byte) {
                Self::store(world, index, byte);
            }
        }
        if let (Some(world), 1..) = (&mut load.world, count) {
            world.memory.change_kinds().tiles.sum_up();
        }
        Ok(())
    }

    fn explain(head: &Head, index: u32, bytes: [&u8; 2]) -> Option<Difference> {
        let len = planes(head.width, head.height);
        if let Some(number) = index.checked_sub(len) {
            let values = bytes.map(|&rounds| Value::Whole(rounds.into()));
            return Some(Difference::new("tile", Place::Index(number), "awake", values));
        }
        let (field, index) =
            if index < len / 2 { ("loose", index) } else { ("marked", index - len / 2) };
        super::pixels::pixel_difference(head, field, index, bytes)
    }
}
