//! Ropes and bridges, as rows of hinged links.

use super::joint::JointError;
use super::{Body, Shape};
use crate::dynamics::contact::MaterialId;
use crate::handle::BodyId;
use crate::math::{Scalar, Share, Vec2};

/// What an end of a [`Chain`] hangs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Anchor {
    /// Nothing.
    Free,
    /// Its place in the world.
    World,
    /// A body.
    Body(BodyId),
}

/// A rope or a bridge: rotating boxes, each hinged to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Chain {
    /// Where it starts.
    pub from: Vec2,
    /// Where it ends.
    pub to: Vec2,
    /// What holds its start. By default the world.
    pub start: Anchor,
    /// What holds its end. By default nothing.
    pub end: Anchor,
    /// How many links it has.
    pub links: u16,
    /// Of a link, in pixels. By default 2.
    pub thickness: Scalar,
    /// How far its middle lies below the straight line. A bridge needs some, or it bears a huge tension.
    pub sag: Scalar,
    /// Of each link.
    pub material: MaterialId,
    /// Of each link, in place of the material's.
    pub mass: Option<Scalar>,
    /// Of each hinge: see [`Joint::break_at`](crate::Joint::break_at).
    pub break_at: Option<Scalar>,
    /// Of each link: see [`Body::layers`].
    pub layers: u16,
    /// Of each link: see [`Body::mask`].
    pub mask: u16,
}

impl Chain {
    /// A rope that hangs from the world at `from`.
    pub const fn new(from: Vec2, to: Vec2, links: u16, material: MaterialId) -> Self {
        Self {
            from,
            to,
            start: Anchor::World,
            end: Anchor::Free,
            links,
            thickness: Scalar::from_int(2),
            sag: Scalar::ZERO,
            material,
            mass: None,
            break_at: None,
            layers: 1,
            mask: u16::MAX,
        }
    }

    builders! {
        with_start(start: Anchor);
        with_end(end: Anchor);
        with_thickness(thickness: Scalar);
        with_sag(sag: Scalar);
        with_mass(mass: Option<Scalar>);
        with_break_at(break_at: Option<Scalar>);
        with_layers(layers: u16);
        with_mask(mask: u16);
    }

    /// Where link `index` starts, on a parabola.
    pub(crate) fn pin(&self, index: u16) -> Vec2 {
        let along = Share::from_ratio(index.into(), self.links.max(1).into());
        let dip = self.sag * along * along.complement() * Scalar::from_int(4);
        let to =
            if index == self.links { self.to } else { self.from + (self.to - self.from) * along };
        to + Vec2::new(Scalar::ZERO, dip)
    }

    pub(crate) fn link(&self, index: u16) -> Body {
        let (from, way) = (self.pin(index), self.pin(index + 1) - self.pin(index));
        let shape = Shape::Box(Vec2::new(way.length(), self.thickness));
        Body {
            rotates: true,
            angle: way.angle(),
            mass: self.mass,
            layers: self.layers,
            mask: self.mask,
            ..Body::new(shape, from + way * Share::HALF, self.material)
        }
    }

    pub(crate) fn check(&self) -> Result<(), JointError> {
        if self.links == 0 || (0..self.links).any(|index| !self.link(index).shape.is_valid()) {
            return Err(JointError::Links);
        }
        if self.break_at.is_some_and(|load| load < Scalar::ZERO) {
            Err(JointError::Negative)
        } else {
            Ok(())
        }
    }
}
