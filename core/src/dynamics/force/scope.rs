//! Forces that act only in some places or on some materials, and those that come with effects.

use super::{Driven, Field, Force, MAX_SPEED, MaterialSlot, Site};
use crate::dynamics::contact::MaterialId;
use crate::dynamics::effect::Effect;
use crate::math::{Scalar, Share, Vec2};

/// What a [`Field`] needs for those. It brings their code, so that only a storage with room for effects
/// links it.
#[derive(Clone, Copy)]
pub(crate) struct Scopes<'a> {
    pub(crate) effects: &'a [Effect],
    pub(crate) drive: Drive,
}

/// As [`Field::drive`].
pub(crate) type Drive = fn(&Field<'_>, Vec2, Vec2, &MaterialSlot) -> Driven;

impl<'a> Scopes<'a> {
    /// `None` if the forces can do without.
    pub(crate) fn of(forces: &[Force], effects: &'a [Effect]) -> Option<Self> {
        let is_needed = forces.iter().any(Force::is_effect)
            || effects.iter().any(|effect| effect.named().force.is_some());
        is_needed.then_some(Self { effects, drive })
    }
}

impl Field<'_> {
    /// A bit for each force that does not act on a material at a place.
    #[inline]
    pub(crate) fn spared(&self, position: Vec2, id: MaterialId) -> u8 {
        let [mut placed, mut here, mut choosy, mut chosen] = [0u8; 4];
        for effect in self.scopes.map_or(&[][..], |scopes| scopes.effects) {
            if let Effect::ForceArea { force, origin, size } = *effect {
                let within = |at: Scalar, from, length| at >= from && at - from < length;
                let inside =
                    within(position.x, origin.x, size.x) && within(position.y, origin.y, size.y);
                (placed, here) = (placed | 1 << force, here | u8::from(inside) << force);
            } else if let Effect::ForceMaterial { force, material } = *effect {
                (choosy, chosen) =
                    (choosy | 1 << force, chosen | u8::from(material == id) << force);
            }
        }
        placed & !here | choosy & !chosen
    }

    /// Applies a force of any kind.
    pub(crate) fn apply_any(
        &self,
        force: &Force,
        kept: Share,
        position: Vec2,
        slot: &MaterialSlot,
        driven: &mut Driven,
    ) {
        force.apply::<true>(Site { field: self, position, slot, kept }, driven);
    }
}

fn drive(field: &Field<'_>, position: Vec2, velocity: Vec2, slot: &MaterialSlot) -> Driven {
    let (mut driven, spared) =
        (Driven { velocity, pull: Vec2::ZERO }, field.spared(position, slot.id));
    for (index, (force, &kept)) in field.forces.iter().zip(&slot.kept).enumerate() {
        if spared >> index & 1 == 0 {
            field.apply_any(force, kept, position, slot, &mut driven);
        }
    }
    Driven { velocity: driven.velocity.clamp_axes(MAX_SPEED), ..driven }
}
