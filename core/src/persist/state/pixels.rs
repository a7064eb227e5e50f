//! The section for terrain: the bytes of its mask.

use core::ops::RangeInclusive;

use super::head::{Head, TerrainKind};
use super::section::{Home, Load, Section};
use super::writer::Writer;
use super::{Difference, FormatError, Place, Value};
use crate::value::wire::Wire;
use crate::world::memory::TerrainHome;
use crate::{Error, Mask, Store, World, WorldRef};

pub(crate) struct Pixels;

/// Lets a world with terrain in flash go back to a state of its own.
pub(crate) fn own_terrain(world: &World<'_>, head: &Head) -> Option<Home> {
    let TerrainHome::ReadOnly(mask) = world.memory.header.terrain else { return None };
    let room = world.memory.terrain.len();
    (world.size() == (head.width, head.height) && room < mask.len())
        .then_some(Home::Own { mask, room: room as u32 })
}

/// The bits of a row's last byte that lie past the width. They are saved as zeros.
pub(super) const fn padding(width: u16) -> u8 {
    !(0xff << (width.wrapping_neg() % 8))
}

impl Section for Pixels {
    const TAG: u8 = 5;
    const SINCE: u16 = 1;
    const THING: &'static str = "terrain byte";
    const ITEM_BYTES: Option<u32> = Some(1);
    type Item = u8;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.terrain().bytes().len() as u32
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<u8> {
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

    fn save(world: &WorldRef<'_>, out: &mut Writer<'_>) {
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

    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        let head = load.seen.head;
        let home = if head.terrain == TerrainKind::ReadOnly { load.home } else { Home::Storage };
        if let (TerrainKind::ReadOnly, Some(world)) = (head.terrain, &mut load.world) {
            world.memory.header.terrain = match home {
                Home::Storage => TerrainHome::Locked,
                Home::Own { mask, .. } => TerrainHome::ReadOnly(mask),
                Home::InState(state) => {
                    let rest = state.get(load.input.offset()..).unwrap_or_default();
                    TerrainHome::ReadOnly(rest.get(..count as usize).unwrap_or_default())
                }
            };
        }
        let stride = u32::from(head.width.div_ceil(8));
        let (mut index, mut row_end) = (0, stride);
        while index < count {
            let piece = load.input.piece((row_end - index) as usize).ok_or(Self::invalid(index))?;
            let bytes = (index..).zip(piece.iter().copied());
            let ignored = |at: u32| if at + 1 == row_end { padding(head.width) } else { 0 };
            index += piece.len() as u32;
            if piece.last().is_some_and(|last| last & ignored(index - 1) != 0) {
                return Err(Self::invalid(index - 1));
            }
            match (home, &mut load.world) {
                (Home::Storage, Some(world)) => {
                    bytes.for_each(|(at, byte)| Self::store(world, at, byte));
                }
                (Home::Own { mask, room }, _) => {
                    let own = |at: u32| mask.get(at as usize).map(|byte| byte & !ignored(at));
                    if !{ bytes }.all(|(at, byte)| own(at) == Some(byte)) {
                        let (store, needed) = (Store::Terrain, count);
                        let refusal = Error::StorageTooSmall { store, needed, room };
                        return Err(FormatError::Refused(refusal));
                    }
                }
                _ => {}
            }
            if index == row_end {
                row_end += stride;
            }
        }
        Ok(())
    }

    fn explain(head: &Head, index: u32, bytes: [&u8; 2]) -> Option<Difference> {
        pixel_difference(head, "solid", index, bytes)
    }
}

/// The first pixel in which two bytes of a plane differ.
pub(super) fn pixel_difference(
    head: &Head,
    plane: &'static str,
    index: u32,
    bytes: [&u8; 2],
) -> Option<Difference> {
    let stride = u32::from(head.width.div_ceil(8));
    let bit = (bytes[0] ^ bytes[1]).leading_zeros() % 8;
    let (x, y) = (index.checked_rem(stride)? * 8 + bit, index.checked_div(stride)?);
    let values = bytes.map(|byte| Value::Flag(byte << bit >= 0x80));
    Some(Difference::new("terrain", Place::Pixel(x as u16, y as u16), plane, values))
}
