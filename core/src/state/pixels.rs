//! The section for terrain: the bytes of its mask.

use core::ops::RangeInclusive;

use super::head::{Head, TerrainKind};
use super::section::{Load, Section};
use super::wire::Wire;
use super::writer::Writer;
use super::{Difference, Place, Value};
use crate::storage::TerrainHome;
use crate::{Mask, World};

pub(crate) struct Pixels;

/// The bits of a row's last byte that lie past the width. They are saved as zeros.
const fn padding(width: u16) -> u8 {
    !(0xff << (width.wrapping_neg() % 8))
}

impl Section for Pixels {
    const TAG: u8 = 5;
    const THING: &'static str = "terrain byte";
    const ITEM_BYTES: Option<u32> = Some(1);
    type Item = u8;

    fn count(world: &World<'_>) -> u32 {
        world.terrain().bytes().len() as u32
    }

    fn get(world: &World<'_>, index: u32) -> Option<u8> {
        let mask = world.terrain();
        let ends_row = (index as usize + 1).checked_rem(mask.stride())? == 0;
        let byte = *mask.bytes().get(index as usize)?;
        Some(if ends_row { byte & !padding(mask.width()) } else { byte })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        let len = match head.terrain {
            TerrainKind::None => 0,
            _ => Mask::byte_len(head.width, head.height) as u32,
        };
        len..=len
    }

    #[inline]
    fn store(world: &mut World<'_>, index: u32, byte: u8) {
        world.memory.terrain.get_mut(index as usize).into_iter().for_each(|to| *to = byte);
    }

    fn save(world: &World<'_>, out: &mut Writer<'_>) {
        let mask = world.terrain();
        let (mut rest, padding) = (mask.bytes(), padding(mask.width()));
        if padding == 0 {
            return out.bytes(rest);
        }
        while let Some([front @ .., last]) = rest.split_off(..mask.stride()) {
            out.bytes(front);
            (last & !padding).put(out);
        }
    }

    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), u32> {
        let head = &load.seen.head;
        let mut target = load.world.as_deref_mut();
        if let (TerrainKind::ReadOnly, Some(world)) = (head.terrain, &mut target) {
            world.memory.header.terrain = TerrainHome::Locked;
            if let Some(all) = load.lasting {
                let rest = all.get(load.input.offset()..).unwrap_or_default();
                let bytes = rest.get(..count as usize).ok_or(0u32)?;
                world.memory.header.terrain = TerrainHome::ReadOnly(bytes);
                target = None;
            }
        }
        let stride = u32::from(head.width.div_ceil(8));
        let (mut index, mut row_end) = (0, stride);
        while index < count {
            let piece = load.input.piece((row_end - index) as usize).ok_or(index)?;
            if let Some(world) = &mut target {
                (index..).zip(piece).for_each(|(at, &byte)| Self::store(world, at, byte));
            }
            index += piece.len() as u32;
            if index == row_end {
                if piece.last().is_some_and(|last| last & padding(head.width) != 0) {
                    return Err(index - 1);
                }
                row_end += stride;
            }
        }
        Ok(())
    }

    fn explain(head: &Head, index: u32, bytes: [&u8; 2]) -> Option<Difference> {
        let stride = u32::from(head.width.div_ceil(8));
        let bit = (bytes[0] ^ bytes[1]).leading_zeros() % 8;
        let (x, y) = (index.checked_rem(stride)? * 8 + bit, index.checked_div(stride)?);
        let values = bytes.map(|byte| Value::Flag(byte << bit >= 0x80));
        Some(Difference::new("terrain", Place::Pixel(x as u16, y as u16), "solid", values))
    }
}
