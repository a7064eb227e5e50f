//! Forces that a game brings.

use super::{Driven, Field, Law, MAX_SPEED, MaterialSlot, Site};
use crate::dynamics::contact::MaterialId;
use crate::math::{Retime, Scalar, Vec2};

/// A force of your own. Closures implement it.
///
/// It may be asked about things in any order, more than once, and from several threads, so its
/// answer must depend on the [`Subject`] alone. While a world lists one, nothing in it sleeps.
///
/// ```
/// use bitfall::{Scalar, Subject, UserForce, Vec2};
///
/// /// Water below y = 100 lifts what is in it.
/// struct Water;
///
/// impl UserForce for Water {
///     fn acceleration(&self, subject: &Subject) -> Vec2 {
///         let under = subject.position.y.floor() >= 100;
///         if under { Vec2::new(Scalar::ZERO, -Scalar::ONE / subject.mass) } else { Vec2::ZERO }
///     }
/// }
/// ```
pub trait UserForce: Sync {
    /// The change of velocity in this tick. Each axis is clamped to [`MAX_SPEED`].
    fn acceleration(&self, subject: &Subject) -> Vec2;
}

impl<F: Fn(&Subject) -> Vec2 + Sync> UserForce for F {
    fn acceleration(&self, subject: &Subject) -> Vec2 {
        self(subject)
    }
}

/// What a [`UserForce`] is told of a particle or body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Subject {
    /// At the start of the tick.
    pub position: Vec2,
    /// After the forces listed earlier.
    pub velocity: Vec2,
    /// Its material's mass.
    pub mass: Scalar,
    /// Its material.
    pub material: MaterialId,
    /// The tick that the step leads from.
    pub tick: u32,
}

/// The index that [`Force::User`](super::Force::User) holds.
impl Law for u8 {
    #[inline]
    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        driven.accelerate(ask(site.field, *self, site.position, driven.velocity, site.slot));
    }

    fn retimed(self, _: &Retime) -> Self {
        self
    }
}

#[inline(never)]
fn ask(field: &Field<'_>, index: u8, position: Vec2, velocity: Vec2, slot: &MaterialSlot) -> Vec2 {
    let (mass, material) = (slot.material.mass(), slot.id);
    let subject = Subject { position, velocity, mass, material, tick: field.tick };
    let code = field.user.get(usize::from(index));
    code.map_or(Vec2::ZERO, |code| code.acceleration(&subject).clamp_axes(MAX_SPEED))
}
