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

// Programs may cast `Edges` to a number, so no variant can have a field. Each other choice is a hidden one.
macro_rules! declare_edges {
    ($(#[$doc:meta])* $($other:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u8)] // So that `Wall` is all zero.
        pub enum Edges {
            /// Flat walls.
            #[default]
            Wall,
            /// Nothing: particles that leave die.
            Open,
            $(#[doc(hidden)] $other,)*
        }

        impl Edges {
            /// It compiles to nothing.
            #[inline]
            #[allow(non_upper_case_globals, reason = "they are named for the variants")]
            const fn from_number(number: u8) -> Self {
                $(const $other: u8 = Edges::$other as u8;)*
                match number {
                    0 => Self::Wall,
                    1 => Self::Open,
                    $($other => Self::$other,)*
                }
            }
        }
    };
}

declare_edges! {
    /// What the four sides of a world are.
    ///
    /// [`new`](Self::new) makes any other choice. Those need storage with room for them, as
    /// [`storage_for!`](crate::storage_for) gives. Other storage links none of their code.
    ///
    /// ```
    /// use bitfall::{Edge, Edges};
    ///
    /// const PIPE: Edges = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall);
    /// assert_eq!(PIPE.sides()[2], Edge::Free);
    /// assert_eq!(Edges::all(Edge::Open), Edges::Open);
    /// ```
    E2 E3 E4 E5 E6 E7 E8 E9 E10 E11 E12 E13 E14 E15 E16 E17 E18 E19 E20 E21 E22 E23 E24 E25 E26 E27
    E28 E29 E30 E31 E32 E33 E34 E35 E36 E37 E38 E39 E40 E41 E42 E43 E44 E45 E46 E47 E48 E49 E50 E51
    E52 E53 E54 E55 E56 E57 E58 E59 E60 E61 E62 E63 E64 E65 E66 E67 E68 E69 E70 E71 E72 E73 E74 E75
    E76 E77 E78 E79 E80 E81 E82 E83 E84 E85 E86 E87 E88 E89 E90 E91 E92 E93 E94 E95 E96 E97 E98 E99
    E100 E101 E102 E103 E104 E105 E106 E107 E108 E109 E110 E111 E112 E113 E114 E115 E116 E117 E118
    E119 E120 E121 E122 E123 E124 E125 E126 E127 E128 E129 E130 E131 E132 E133 E134 E135 E136 E137
    E138 E139 E140 E141 E142 E143 E144 E145 E146 E147 E148 E149 E150 E151 E152 E153 E154 E155 E156
    E157 E158 E159 E160 E161 E162 E163 E164 E165 E166 E167 E168 E169 E170 E171 E172 E173 E174 E175
    E176 E177 E178 E179 E180 E181 E182 E183 E184 E185 E186 E187 E188 E189 E190 E191 E192 E193 E194
    E195 E196 E197 E198 E199 E200 E201 E202 E203 E204 E205 E206 E207 E208 E209 E210 E211 E212 E213
    E214 E215 E216 E217 E218 E219 E220 E221 E222 E223 E224 E225 E226 E227 E228 E229 E230 E231 E232
    E233 E234 E235 E236 E237 E238 E239 E240 E241 E242 E243 E244 E245 E246 E247 E248 E249 E250 E251
    E252 E253 E254 E255
}

impl core::fmt::Debug for Edges {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Wall => f.write_str("Wall"),
            Self::Open => f.write_str("Open"),
            _ => f.debug_tuple("Each").field(&self.sides()).finish(),
        }
    }
}

/// Turns a variant's number into its sides, and back. Those are two bits each, the left one lowest.
#[inline]
const fn recode(byte: u8) -> u8 {
    byte ^ ((byte & 1) * (ALL_OPEN - 1))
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
        Self::from_number(recode(bits))
    }

    #[inline]
    const fn bits(self) -> u8 {
        recode(self as u8)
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
        self as u8 > 1
    }

    /// The lower bit of each side that wraps.
    #[inline]
    const fn wrapping(self) -> u8 {
        if self.is_each() { self.bits() & self.bits() >> 1 & ALL_OPEN } else { 0 }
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
            _ => {
                out.version().need(2);
                out.number([2], Value::Name("Each"));
                out.field("sides", &self.bits());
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
            _ => plain::Edges::Each(edges.sides()),
        }, |plain| match plain {
            plain::Edges::Wall => Edges::Wall,
            plain::Edges::Open => Edges::Open,
            plain::Edges::Each([left, right, top, bottom]) => Edges::new(left, right, top, bottom),
        };
    }
};
