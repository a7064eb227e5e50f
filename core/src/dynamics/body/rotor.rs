//! What a world with rotation keeps beside each body, and of each contact that lasts.

use super::slot::BodySlot;
use super::{Body, Shape};
use crate::geometry::polygon::{Outline, PolygonSlot};
use crate::geometry::{Bounds, Figure, Rounded, Turned, Turning};
use crate::math::{Angle, MAX_SPEED, Scalar, Vec2};
use crate::terrain::{Ground, Mask};

/// The fastest spin of a box or a polygon. A disc's is just under half a turn in a tick.
pub const MAX_SPIN: Angle = Angle::from_raw(1 << 13);

/// The room for manifolds that comes with room for a body.
pub(crate) const MANIFOLDS_PER_BODY: usize = 4;

/// Room for one body's rotation in a world's storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rotor {
    /// What its [`Angle`]s leave over, in 2^-32 of a turn.
    pub(crate) angle: i16,
    pub(crate) spin: i16,
    pub(crate) torque: Scalar,
    /// Whether it has a joint, or shared an island with one that has or that rotates.
    pub(crate) tied: bool,
    /// How far it has moved and turned while it waits to sleep, as three signed bytes.
    pub(crate) creep: [u8; 3],
}

impl Rotor {
    pub(crate) const EMPTY: Self =
        Self { angle: 0, spin: 0, torque: Scalar::ZERO, tied: false, creep: [0; 3] };

    /// An angle with what it leaves over, in 2^-32 of a turn.
    pub(crate) fn fine(coarse: Angle, rest: i16) -> i32 {
        (i32::from(coarse.raw()) << 16).wrapping_add(rest.into())
    }

    /// The other way. Halves round away from zero, but for the one that leaves too much over.
    pub(crate) fn split(fine: i32) -> (Angle, i16) {
        let rest = (fine as i16).max(-i16::MAX);
        let rest = if fine as i16 == i16::MIN && fine < 0 { i16::MAX } else { rest };
        (Angle::from_raw((fine.wrapping_sub(rest.into()).wrapping_add(2) >> 16) as u16), rest)
    }
}

/// The impulses of one manifold, kept for the next tick. Those of sleeping bodies stay, so that a pile
/// does not sag when it wakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Impulses {
    /// The index of the body that keeps it. They are in the order of this.
    pub(crate) body: u16,
    /// Another's index, or `FIXED`.
    pub(crate) other: u16,
    pub(crate) features: [u16; 2],
    pub(crate) normal: [i32; 2],
    pub(crate) tangent: i32,
    pub(crate) rolling: i32,
}

// What a snapshot copies for a body in a pile.
const _: () = assert!(size_of::<(BodySlot, Rotor, [Impulses; MANIFOLDS_PER_BODY])>() <= 400);

impl Impulses {
    pub(crate) const EMPTY: Self =
        Self { body: 0, other: 0, features: [0; 2], normal: [0; 2], tangent: 0, rolling: 0 };
}

/// Names a polygon in its world's table. It goes stale if that takes another in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PolygonId {
    pub(crate) index: u16,
    pub(crate) generation: u16,
    /// From its centre of mass to its farthest point.
    pub(crate) reach: Scalar,
}

#[doc(hidden)]
impl PolygonId {
    /// As one number that is never 0, for other languages.
    pub const fn to_bits(self) -> u32 {
        (self.generation as u32) << 16 | self.index.wrapping_add(1) as u32
    }

    /// One that a world completes when it is given it.
    pub const fn from_bits(bits: u32) -> Self {
        Self {
            index: (bits as u16).wrapping_sub(1),
            generation: (bits >> 16) as u16,
            reach: Scalar::ZERO,
        }
    }
}

/// What gives bodies their figures.
#[derive(Clone, Copy)]
pub(crate) struct Outlines<'a> {
    /// Of all sprites, end to end.
    pub(crate) bytes: &'a [u8],
    pub(crate) polygons: &'a [PolygonSlot],
    /// `None` in storage that has no room for rotation.
    pub(crate) turning: Option<&'static dyn Turning>,
}

impl<'a> Outlines<'a> {
    pub(crate) fn polygon(&self, id: PolygonId) -> Option<&'a PolygonSlot> {
        let slot = self.polygons.get(usize::from(id.index));
        slot.filter(|slot| slot.generation == id.generation)
    }

    /// Of a box or a polygon. A polygon that a forged state lacks is a square.
    pub(crate) fn outline(&self, shape: Shape) -> Option<Outline<'a>> {
        match shape {
            Shape::Box(_) => Some(Outline::Box(shape.half())),
            Shape::Polygon(id) => {
                Some(self.polygon(id).filter(|slot| slot.reach == id.reach.raw()).map_or(
                    Outline::Box(Vec2::in_range(id.reach.raw() / 2, id.reach.raw() / 2)),
                    Outline::Polygon,
                ))
            }
            Shape::Disc(_) | Shape::Sprite { .. } => None,
        }
    }

    #[inline(never)]
    fn turned(&self, body: &Body, center: Vec2) -> Figure<'a> {
        match (self.outline(body.shape), self.turning) {
            (Some(outline), Some(code)) => {
                Figure::Turned(Turned { center, angle: body.angle, outline, code })
            }
            _ => Figure::Convex(Rounded { half: body.half(), ..Rounded::point(center) }),
        }
    }
}

impl Body {
    /// In 2^-32 of a turn.
    pub(crate) fn top_spin(&self) -> i32 {
        i32::from(if matches!(self.shape, Shape::Disc(_)) { 0x7f00 } else { MAX_SPIN.raw() }) << 16
    }

    /// The least upright box around it, with the centre at `center`.
    #[inline]
    pub(crate) fn tight_bounds(&self, center: Vec2, outlines: Outlines<'_>) -> Bounds {
        match self.is_turned() {
            true => outlines.turned(self, center).bounds(),
            false => Bounds::around(center, self.shape.half()),
        }
    }

    /// The nearest place to `center` at which it sticks out through no wall.
    pub(crate) fn within_walls(
        &self,
        center: Vec2,
        ground: &Ground<'_>,
        outlines: Outlines<'_>,
    ) -> Vec2 {
        let Rounded { center: middle, half, .. } = match self.rotates {
            // A paddle may dip into a wall.
            true if self.kinematic => Rounded::point(center),
            true => Rounded::filling(self.tight_bounds(center, outlines)),
            false => Rounded { half: self.shape.half(), ..Rounded::point(center) },
        };
        center + (ground.keep_within(middle, half) - middle)
    }

    /// The velocity that its spin gives the part of it that is at a point. Beyond its reach, that of its rim.
    #[inline]
    pub(crate) fn swing_at(&self, point: Vec2) -> Vec2 {
        self.swing_by(self.spin, point)
    }

    /// The same for any spin.
    #[inline]
    pub(crate) fn swing_by(&self, spin: Angle, point: Vec2) -> Vec2 {
        if self.rotates && spin != Angle::ZERO { self.swing(spin, point) } else { Vec2::ZERO }
    }

    #[inline(never)]
    fn swing(&self, spin: Angle, point: Vec2) -> Vec2 {
        const TAU: Scalar = Scalar::from_raw(411_775);
        let arm = (point - self.position).clamp_axes(self.half().x);
        (Vec2::new(-arm.y, arm.x) * Angle::ZERO.turns_to(spin) * TAU).clamp_axes(MAX_SPEED)
    }
}

impl BodySlot {
    /// Its shape, with the centre at `center`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn figure<'a>(&self, center: Vec2, outlines: Outlines<'a>) -> Figure<'a> {
        let (shape, point) = (self.body.shape, Rounded::point(center));
        match shape {
            Shape::Box(_) if !self.body.rotates => {
                Figure::Convex(Rounded { half: shape.half(), ..point })
            }
            Shape::Disc(radius) => Figure::Convex(Rounded { radius, ..point }),
            Shape::Sprite { .. } => Figure::Pixels {
                origin: center - shape.half(),
                mask: self.sprite(outlines.bytes).unwrap_or(Mask::EMPTY),
            },
            Shape::Box(_) | Shape::Polygon(_) => outlines.turned(&self.body, center),
        }
    }
}
