//! What each side of a world is.

use super::PixelBox;
use crate::value::wire::{Input, Value, Visitor, Wire};

/// How far a thing may go beyond a [free](Edge::Free) side, in pixels. Further out it is removed.
pub const FREE_REACH: i32 = 4096;

/// Beyond any coordinate, in pixels.
const FAR: i32 = 1 << 15;

/// What one side of a world is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Edge {
    /// A flat wall. It goes on past a free side next to it.
    #[default]
    Wall,
    /// What leaves is removed.
    Open,
    /// Things may leave, by up to [`FREE_REACH`], and come back.
    Free,
    /// It is joined to the opposite side, which must wrap too.
    Wrap,
}

/// What the four sides of a world are.
///
/// Any but [`Wall`](Self::Wall) and [`Open`](Self::Open) need storage with room for them, as
/// [`storage_for!`](crate::storage_for) gives. Other storage links none of their code.
///
/// ```
/// use bitfall::{Edge, Edges};
///
/// const PIPE: Edges = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall);
/// assert_eq!(PIPE.sides()[2], Edge::Free);
/// assert_eq!(Edges::all(Edge::Open), Edges::Open);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)] // So that `Wall` is all zero.
pub enum Edges {
    /// Flat walls.
    #[default]
    Wall,
    /// Nothing: particles that leave die.
    Open,
    /// Any other choice, as [`new`](Self::new) makes it.
    Each(EachEdge),
}

/// Four [sides](Edges::sides) that are neither all walls nor all open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EachEdge(
    /// Two bits for each, the left one lowest.
    u8,
);

impl core::fmt::Debug for EachEdge {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        Edges::Each(*self).sides().fmt(f)
    }
}

const ALL_OPEN: u8 = 0b0101_0101;

impl Edges {
    /// From each side.
    pub const fn new(left: Edge, right: Edge, top: Edge, bottom: Edge) -> Self {
        Self::from_bits(left as u8 | (right as u8) << 2 | (top as u8) << 4 | (bottom as u8) << 6)
    }

    /// Four of a kind.
    pub const fn all(edge: Edge) -> Self {
        Self::new(edge, edge, edge, edge)
    }

    /// Left, right, top and bottom.
    pub const fn sides(self) -> [Edge; 4] {
        [self.side(0), self.side(1), self.side(2), self.side(3)]
    }

    const fn from_bits(bits: u8) -> Self {
        match bits {
            0 => Self::Wall,
            ALL_OPEN => Self::Open,
            _ => Self::Each(EachEdge(bits)),
        }
    }

    #[inline]
    const fn bits(self) -> u8 {
        match self {
            Self::Wall => 0,
            Self::Open => ALL_OPEN,
            Self::Each(EachEdge(bits)) => bits,
        }
    }

    #[inline]
    const fn side(self, index: u8) -> Edge {
        match self.bits() >> (2 * index) & 3 {
            0 => Edge::Wall,
            1 => Edge::Open,
            2 => Edge::Free,
            _ => Edge::Wrap,
        }
    }

    #[inline]
    pub(crate) const fn is_each(self) -> bool {
        matches!(self, Self::Each(_))
    }

    /// The lower bit of each side that wraps.
    #[inline]
    const fn wrapping(self) -> u8 {
        if let Self::Each(EachEdge(bits)) = self { bits & bits >> 1 & ALL_OPEN } else { 0 }
    }

    /// Whether a side wraps, and the opposite one does not.
    #[inline]
    pub(crate) const fn wraps_alone(self) -> bool {
        (self.wrapping() ^ self.wrapping() >> 2) & 0x11 != 0
    }

    #[inline]
    pub(crate) const fn wraps(self) -> bool {
        self.wrapping() != 0
    }

    /// After how many pixels a world of this size repeats along each axis, or 0 if it does not.
    #[inline]
    pub(crate) fn period(self, (width, height): (u16, u16)) -> [i32; 2] {
        let wrapping = i32::from(self.wrapping());
        [i32::from(width) * (wrapping & 1), i32::from(height) * (wrapping >> 4 & 1)]
    }

    /// The pixels of a world of this size, and beyond each kind of side so many more.
    #[inline(never)]
    fn grow(self, (width, height): (u16, u16), more: &[i32; 4]) -> PixelBox {
        let more = |index| more.get(self.side(index) as usize).copied().unwrap_or(0);
        let PixelBox { right, bottom, .. } = PixelBox::of_size(width, height);
        PixelBox { left: -more(0), right: right + more(1), top: -more(2), bottom: bottom + more(3) }
    }

    /// The pixels on the inner side of all walls.
    pub(crate) fn walled(self, size: (u16, u16)) -> PixelBox {
        self.grow(size, &[0, FAR, FAR, FAR])
    }

    /// Where sand and water may go. Only an open side lets them out.
    pub(crate) fn holding(self, size: (u16, u16)) -> PixelBox {
        self.grow(size, &[0, FAR, 0, 0])
    }

    /// Where things are between steps.
    pub(crate) fn extent(self, size: (u16, u16)) -> PixelBox {
        self.grow(size, &[0, 0, FREE_REACH, 0])
    }

    /// Where they may go within a step, and stay in the world.
    pub(crate) fn range(self, size: (u16, u16)) -> PixelBox {
        self.grow(size, &[0, 0, FREE_REACH, FAR])
    }
}

impl Wire for Edges {
    fn put(&self, out: &mut impl Visitor) {
        match *self {
            Self::Wall => out.number([0], Value::Name("Wall")),
            Self::Open => out.number([1], Value::Name("Open")),
            Self::Each(EachEdge(bits)) => {
                out.version().need(2);
                out.number([2], Value::Name("Each"));
                out.field("sides", &bits);
            }
        }
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        match input.take::<u8>()? {
            0 => Some(Self::Wall),
            1 => Some(Self::Open),
            2 => {
                input.version().need(2);
                Some(Self::from_bits(input.take()?)).filter(|edges| edges.is_each())
            }
            _ => None,
        }
    }
}

#[cfg(feature = "serde")]
const _: () = {
    // Of the same name, which some formats write.
    mod plain {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) enum Edges {
            Wall,
            Open,
            Each([crate::terrain::Edge; 4]),
        }
    }

    crate::value::serde::by_way_of! {
        Edges as plain::Edges: |edges| match edges {
            Edges::Wall => plain::Edges::Wall,
            Edges::Open => plain::Edges::Open,
            Edges::Each(_) => plain::Edges::Each(edges.sides()),
        }, |plain| match plain {
            plain::Edges::Wall => Edges::Wall,
            plain::Edges::Open => Edges::Open,
            plain::Edges::Each([left, right, top, bottom]) => Edges::new(left, right, top, bottom),
        };
    }
};
