//! Forces: what changes a velocity between contacts.

mod attractor;
mod drag;
mod gravity;

pub use attractor::Attractor;
pub use drag::{Air, Wind};
pub use gravity::Gravity;

use crate::dynamics::contact::{Material, MaterialId};
pub(crate) use crate::math::MAX_SPEED;
use crate::math::{Scalar, Share, Vec2};

/// How many forces a world holds.
pub const MAX_FORCES: usize = 8;

/// An entry in a world's list of forces, which are applied in order once a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Force {
    /// Drag towards rest.
    Air(Air),
    /// A steady pull.
    Gravity(Gravity),
    /// Drag towards a velocity.
    Wind(Wind),
    /// A pull towards a point, or a push from it.
    Attractor(Attractor),
    /// The [`UserForce`] of this index, among those handed to the step.
    User(u8),
}

macro_rules! into_force {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Force {
            fn from(force: $kind) -> Self {
                Self::$kind(force)
            }
        }
    )*};
}
into_force!(Air, Gravity, Wind, Attractor);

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

/// Room for one material in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaterialSlot {
    pub(crate) material: Material,
    pub(crate) id: MaterialId,
    /// For each force, the share of speed that its drag leaves. Kept here to spare a division.
    pub(crate) kept: [Share; MAX_FORCES],
}

impl MaterialSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self =
        Self { material: Material::UNUSED, id: MaterialId(0), kept: [Share::ZERO; MAX_FORCES] };

    /// The slot of a material, or an empty one if there is no such material.
    #[inline(always)]
    pub(crate) fn of(slots: &[Self], id: MaterialId) -> &Self {
        slots.get(usize::from(id.0)).unwrap_or(&Self::EMPTY)
    }

    /// Must follow every change to the material or the forces.
    pub(crate) fn refresh(&mut self, forces: &[Force]) {
        for (kept, force) in self.kept.iter_mut().zip(forces) {
            let density = match force {
                Force::Air(air) => air.density(),
                Force::Wind(wind) => wind.density(),
                _ => Share::ZERO,
            };
            *kept = drag::kept(density, self.material.mass());
        }
    }
}

/// The forces of one tick.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) forces: &'a [Force],
    pub(crate) user: &'a [&'a dyn UserForce],
    pub(crate) tick: u32,
}

/// A velocity on its way through the forces. Each adds at most [`MAX_SPEED`], so sums are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driven {
    pub(crate) velocity: Vec2,
    /// The change so far, without drag: that turns round in a bounce, and stores no energy.
    pub(crate) pull: Vec2,
}

impl Field<'_> {
    /// Whether the forces may change from tick to tick unannounced.
    pub(crate) fn is_restless(&self) -> bool {
        self.forces.iter().any(|force| matches!(force, Force::User(_)))
    }

    /// Applies every force, in order.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn drive(&self, position: Vec2, velocity: Vec2, slot: &MaterialSlot) -> Driven {
        let mut driven = Driven { velocity, pull: Vec2::ZERO };
        for (force, &kept) in self.forces.iter().zip(&slot.kept) {
            self.apply(force, kept, position, slot, &mut driven);
        }
        driven.velocity = driven.velocity.clamp_axes(MAX_SPEED);
        driven
    }

    /// The velocity that one tick gives to a still thing.
    #[inline(never)]
    pub(crate) fn push_at_rest(&self, position: Vec2, slot: &MaterialSlot) -> Vec2 {
        self.drive(position, Vec2::ZERO, slot).velocity
    }

    #[inline(always)]
    pub(crate) fn apply(
        &self,
        force: &Force,
        kept: Share,
        position: Vec2,
        slot: &MaterialSlot,
        driven: &mut Driven,
    ) {
        let velocity = driven.velocity;
        let change = match force {
            Force::Air(_) => return driven.velocity = velocity * kept,
            Force::Wind(wind) => return driven.velocity = wind.drag(velocity, kept),
            Force::Gravity(gravity) => {
                match gravity.capped(velocity.plus(gravity.acceleration())) {
                    Some(capped) => return driven.velocity = capped,
                    None => gravity.acceleration(),
                }
            }
            Force::Attractor(attractor) => attractor.acceleration(position, velocity),
            Force::User(index) => self.ask_user(*index, position, velocity, slot),
        };
        *driven = Driven { velocity: velocity.plus(change), pull: driven.pull.plus(change) };
    }

    #[inline(never)]
    fn ask_user(&self, index: u8, position: Vec2, velocity: Vec2, slot: &MaterialSlot) -> Vec2 {
        let (mass, material) = (slot.material.mass(), slot.id);
        let subject = Subject { position, velocity, mass, material, tick: self.tick };
        let code = self.user.get(usize::from(index));
        code.map_or(Vec2::ZERO, |code| code.acceleration(&subject).clamp_axes(MAX_SPEED))
    }
}
