//! What a client needs to draw besides motion: shapes, sprites, segments and joints.
//!
//! A [`Session`](crate::server::Session) sends each when it changes or comes into view, and repeats
//! it until it is acknowledged. Looks are not delayed as a view is.

pub(crate) mod cell;

use core::ops::Deref;

use crate::client::frame::extension::{self, Bytes};
use crate::client::frame::{FrameBody, FrameError, Section};
use crate::math::{Scalar, Vec2};
use crate::value::wire::Wire;
use cell::{CELL_BYTES, Cell, Dressed, Layout, Lines, PAGE_BYTES, Page};

/// A cell, and the number of the frame that last changed it.
pub(crate) const KEPT_BYTES: usize = 4 + CELL_BYTES;

/// How a body looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Look {
    /// Its shape.
    pub outline: Outline,
    /// Whether its angle turns that shape.
    pub rotates: bool,
    /// The index of its material in the server's world.
    pub material: u8,
    /// The game's own: see [`Label`](crate::server::Label).
    pub data: [u8; 8],
}

/// A body's shape, about its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outline {
    /// A box of this width and height.
    Box(Vec2),
    /// A disc of this radius.
    Disc(Scalar),
    /// A mask, which [`Looks::sprite`] gives.
    Sprite {
        /// In pixels.
        width: u16,
        /// In pixels.
        height: u16,
    },
    /// A convex polygon.
    Polygon(Corners),
}

/// The corners of a polygon, as a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corners {
    pub(crate) len: u8,
    pub(crate) points: [Vec2; Self::MAX],
}

impl Corners {
    /// The most that there are.
    pub const MAX: usize = 8;
}

impl Deref for Corners {
    type Target = [Vec2];

    fn deref(&self) -> &[Vec2] {
        self.points.get(..self.len.into()).unwrap_or_default()
    }
}

/// A [`Segment`](crate::Segment) of the server's world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SegmentLook {
    /// One end.
    pub from: Vec2,
    /// The other.
    pub to: Vec2,
    /// Whether it is a side of a clockwise polygon.
    pub encloses: bool,
    /// Whether it stops only what comes down on it.
    pub one_way: bool,
    /// Whether it stands for the circle about `from` whose rightmost point is `to`.
    pub round: bool,
}

/// A joint of the server's world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct JointLook {
    /// What it holds.
    pub kind: JointLookKind,
    /// The id of the first body.
    pub a: u16,
    /// That of the second, or `None` for the world.
    pub b: Option<u16>,
    /// The first body's point, from its position. [Turn](Vec2::rotated) it by the angle if the body [rotates](Look::rotates).
    pub from: Vec2,
    /// The same of the second, or a point in the world.
    pub to: Vec2,
}

/// What a joint holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointLookKind {
    /// Two points together, and the angle.
    Weld,
    /// Two points together.
    Hinge,
    /// A distance.
    Rod,
    /// A distance, within a range.
    Rope,
    /// A distance, softly.
    Spring,
}

/// A client's copy of the looks of a world, in [`looks_bytes`](crate::server::looks_bytes) of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Looks<B> {
    bytes: B,
    layout: Layout,
    /// The numbers of the last frame with any looks, and of the last that changed a segment.
    frame: u32,
    segments_revision: u32,
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Looks<B> {
    /// For a new connection. The bytes may hold anything.
    pub const fn new(bytes: B) -> Self {
        Self { bytes, layout: Layout::NONE, frame: 0, segments_revision: 0 }
    }

    /// Takes the looks in a frame. Give it each one that playback has taken; a late one is passed
    /// over. After an error nothing has changed.
    pub fn receive(&mut self, frame: &[u8]) -> Result<(), FrameError> {
        let (header, Some(mut from)) = extension::find(frame, extension::LOOKS)? else {
            return Ok(());
        };
        let [bodies, ties, lines, pages] = Layout::MOST.map(|most| from.varint(most));
        let layout = Layout { bodies: bodies?, ties: ties?, lines: lines?, pages: pages? };
        let len = layout.cells() * KEPT_BYTES;
        Section::Looks.check(len, self.bytes.as_ref().len())?;
        each_cell(from, &layout, |_, _| {})?;
        if header.number <= self.frame {
            return Ok(());
        }
        if core::mem::replace(&mut self.layout, layout) != layout {
            self.bytes.as_mut().iter_mut().take(len).for_each(|byte| *byte = 0);
        }
        self.frame = header.number;
        each_cell(from, &layout, |index, cell| self.put(index, &cell))
    }

    fn put(&mut self, index: u32, new: &Cell) {
        let (layout, revision) = (self.layout, self.frame.to_le_bytes());
        let kept = self.bytes.as_mut().as_chunks_mut::<KEPT_BYTES>().0;
        let Some([_, _, _, _, old @ ..]) = kept.get_mut(index as usize) else { return };
        if core::mem::replace(old, *new) == *new {
            return;
        }
        let owner = match cell::read::<Page>(new) {
            Some(page) if index >= layout.first_page() => page.id.into(),
            _ => index,
        };
        if (layout.first_line()..layout.first_page()).contains(&index) {
            self.segments_revision = self.frame;
        } else if let Some(place) = kept.get_mut(owner as usize).and_then(|it| it.first_chunk_mut())
        {
            *place = revision;
        }
    }

    /// A body's look, once that has come.
    pub fn body(&self, body: &FrameBody) -> Option<Look> {
        self.dressed(body).map(|it| it.look)
    }

    /// A number that changes when the look or the sprite of this id does: the key for a cache.
    pub fn revision(&self, id: u16) -> u32 {
        let kept = self.kept(id.into()).filter(|_| u32::from(id) < self.layout.bodies);
        kept.map_or(0, |&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]))
    }

    /// Copies a sprite's mask, as damaged as it now is, to the start of `out`. While any of it is
    /// on its way, or if `out` is too short, there is none: draw the last one.
    pub fn sprite<'a>(&self, body: &FrameBody, out: &'a mut [u8]) -> Option<&'a [u8]> {
        let Dressed { look, first_page, .. } = self.dressed(body)?;
        let Outline::Sprite { width, height } = look.outline else { return None };
        let out = out.get_mut(..usize::from(width.div_ceil(8)) * usize::from(height))?;
        let first = self.layout.first_page().checked_add(first_page)?;
        for (number, piece) in (0..).zip(out.chunks_mut(PAGE_BYTES)) {
            let page: Page = self.read(first.checked_add(number)?)?;
            if (page.id, page.generation, page.number) != (body.id, body.generation, number) {
                return None;
            }
            piece.iter_mut().zip(page.bytes).for_each(|(to, from)| *to = from);
        }
        Some(out)
    }

    /// The segments that have come, in order.
    pub fn segments(&self) -> impl Iterator<Item = SegmentLook> {
        let cells = self.layout.first_line()..self.layout.first_page();
        cells.filter_map(|index| self.read::<Lines>(index)).flat_map(|lines| lines.0).flatten()
    }

    /// A number that changes when the segments do.
    pub const fn segments_revision(&self) -> u32 {
        self.segments_revision
    }

    /// The joints whose bodies are all in the newest frames. A delayed view may still lack one of those.
    pub fn joints(&self) -> impl Iterator<Item = JointLook> {
        (self.layout.bodies..self.layout.first_line()).filter_map(|index| self.read(index))
    }

    fn dressed(&self, body: &FrameBody) -> Option<Dressed> {
        let found: Dressed = self.read(body.id.into())?;
        let is_its = u32::from(body.id) < self.layout.bodies && found.generation == body.generation;
        is_its.then_some(found)
    }

    fn kept(&self, index: u32) -> Option<&[u8; KEPT_BYTES]> {
        self.bytes.as_ref().as_chunks().0.get(..self.layout.cells())?.get(index as usize)
    }

    fn read<T: Wire>(&self, index: u32) -> Option<T> {
        cell::read(self.kept(index)?.get(4..)?)
    }
}

/// Shows `visit` each cell that follows the layout in an extension.
pub(crate) fn each_cell(
    mut from: Bytes<'_>,
    layout: &Layout,
    mut visit: impl FnMut(u32, Cell),
) -> Result<(), FrameError> {
    while !from.is_empty() {
        let last = (layout.cells() as u32).checked_sub(1).ok_or(FrameError::OutOfRange)?;
        visit(from.varint(last)?, from.packed()?);
    }
    Ok(())
}
