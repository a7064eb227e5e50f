//! The cells that looks travel and are kept in: all of one size, and all zero while unused.

use super::{Corners, JointLook, JointLookKind, Look, Outline, SegmentLook};
use crate::client::frame::COUNT_MAX;
use crate::math::Vec2;
use crate::value::slice::{SliceReader, SliceWriter};
use crate::value::wire::{Input, Visitor, Wire, wire};

pub(crate) const CELL_BYTES: usize = 88;
/// What one cell holds of a sprite, and of segments.
pub(crate) const PAGE_BYTES: usize = 64;
pub(crate) const LINES: usize = 4;

pub(crate) type Cell = [u8; CELL_BYTES];

/// How many cells there are for each purpose, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) bodies: u32,
    pub(crate) ties: u32,
    pub(crate) lines: u32,
    pub(crate) pages: u32,
}

impl Layout {
    pub(crate) const NONE: Self = Self { bodies: 0, ties: 0, lines: 0, pages: 0 };
    /// The most of each, as a world's limits bound them.
    pub(crate) const MOST: [u32; 4] = [COUNT_MAX as u32, COUNT_MAX as u32, 1 << 22, 1 << 21];

    pub(crate) const fn first_line(&self) -> u32 {
        self.bodies + self.ties
    }

    pub(crate) const fn first_page(&self) -> u32 {
        self.first_line() + self.lines
    }

    pub(crate) const fn cells(&self) -> usize {
        (self.first_page() + self.pages) as usize
    }
}

/// A body's cell.
pub(crate) struct Dressed {
    pub(crate) generation: u16,
    pub(crate) look: Look,
    /// Among the cells for pages, the first of its sprite.
    pub(crate) first_page: u32,
}

/// A piece of a sprite.
pub(crate) struct Page {
    pub(crate) id: u16,
    pub(crate) generation: u16,
    pub(crate) number: u32,
    pub(crate) bytes: [u8; PAGE_BYTES],
}

/// Neighbouring segments. A cell that is not full is the last.
pub(crate) struct Lines(pub(crate) [Option<SegmentLook>; LINES]);

wire! {
    struct Dressed { generation, first_page, look }
    struct Look { material, rotates, data, outline }
    struct Page { id, generation, number, bytes }
    struct SegmentLook { from, to, encloses, one_way, round }
    struct JointLook { kind, a, b, from, to }
}

wire! {
    enum Outline {
        0 => Box(size), 1 => Disc(radius), 2 => Sprite { width, height }, 3 => Polygon(corners),
    }
    enum JointLookKind { 0 => Weld, 1 => Hinge, 2 => Rod, 3 => Rope, 4 => Spring }
}

impl Wire for Corners {
    fn put(&self, out: &mut impl Visitor) {
        self.len.put(out);
        self.iter().for_each(|point| point.put(out));
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        let mut corners = Self { len: input.take()?, points: [Vec2::ZERO; Self::MAX] };
        for point in corners.points.get_mut(..corners.len.into())? {
            *point = input.take()?;
        }
        Some(corners)
    }
}

impl Wire for Lines {
    fn put(&self, out: &mut impl Visitor) {
        self.0.iter().for_each(|line| line.put(out));
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        Some(Self([input.take()?, input.take()?, input.take()?, input.take()?]))
    }
}

pub(crate) fn write(value: Option<impl Wire>) -> Cell {
    let mut cell = [0; CELL_BYTES];
    let mut out = SliceWriter::new(&mut cell);
    value.put(&mut out);
    debug_assert!(out.finish().is_some());
    cell
}

/// `None` for a cell that is unused or makes no sense.
pub(crate) fn read<T: Wire>(cell: &[u8]) -> Option<T> {
    SliceReader::new(cell).take::<Option<T>>()?
}
